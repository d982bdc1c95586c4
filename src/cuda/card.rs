//! Opening a GPU.

use core::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::vec::Vec;

use cudarc::driver::sys::CUresult;
use cudarc::driver::{CudaContext, CudaStream, DriverError};

use super::driver::{Mailbox, has_driver, keep_freed_memory, lock};
use super::kernel::Cache;
use super::scratch::Pool;
use super::{Error, Kernel};

/// A GPU, real or simulated, with the kernels compiled for it so far.
pub struct Card {
    /// `None` if the GPU is simulated.
    pub stream: Option<Arc<CudaStream>>,
    pub(super) kernels: Mutex<Cache>,
    pub scratch: Pool,
    /// Where kernels report a failure. It is made for the first that can fail.
    mailbox: OnceLock<Mailbox>,
    /// The same word, if the GPU is simulated.
    pub(super) simulated_mailbox: AtomicU64,
}

impl Card {
    pub fn open(ordinal: usize) -> Result<Self, Error> {
        // cudarc orders the streams of each of its context objects, so a device gets only one.
        // A refusal is kept too, so that its name is leaked once.
        static CONTEXTS: Mutex<Vec<Result<Weak<CudaContext>, Error>>> = Mutex::new(Vec::new());

        let count = Self::count()?;
        if ordinal >= count {
            return Err(Error::NoDevice { ordinal, count });
        }
        let mut contexts = lock(&CONTEXTS);
        contexts.resize(count, Ok(Weak::new()));
        let open = contexts[ordinal].clone()?.upgrade();
        let context = open.map_or_else(|| CudaContext::new(ordinal), Ok)?;
        let capability = context.compute_capability()?;
        if capability < (7, 0) {
            let refusal = Error::TooOld { name: context.name()?.leak(), capability };
            contexts[ordinal] = Err(refusal);
            return Err(refusal);
        }
        keep_freed_memory(&context)?;
        contexts[ordinal] = Ok(Arc::downgrade(&context));
        Ok(Self::new(Some(context.default_stream())))
    }

    /// Returns the number of GPUs. It is an error if there is no driver.
    pub fn count() -> Result<usize, Error> {
        if !has_driver() {
            return Err(Error::NoDriver);
        }
        match CudaContext::device_count() {
            Err(DriverError(CUresult::CUDA_ERROR_NO_DEVICE)) => Ok(0),
            Err(DriverError(CUresult::CUDA_ERROR_STUB_LIBRARY)) => Err(Error::NoDriver),
            count => Ok(count? as usize),
        }
    }

    pub fn new(stream: Option<Arc<CudaStream>>) -> Self {
        Self {
            stream,
            kernels: Mutex::default(),
            scratch: Pool::default(),
            mailbox: OnceLock::new(),
            simulated_mailbox: AtomicU64::new(0),
        }
    }

    /// Waits for every kernel and copy, on every stream.
    pub fn synchronize(&self) -> Result<(), Error> {
        self.stream.as_ref().map_or(Ok(()), |stream| stream.context().synchronize())?;
        self.report_fault()
    }

    /// Returns the address of the word in which kernels on `stream` report a failure.
    pub(super) fn mailbox_address(&self, stream: &Arc<CudaStream>) -> Result<usize, Error> {
        if let Some(mailbox) = self.mailbox.get() {
            return Ok(mailbox.address);
        }
        let new = Mailbox::new(stream)?;
        Ok(self.mailbox.get_or_init(|| new).address)
    }

    /// Returns the failure of a kernel that has finished, once. Every wait ends with this.
    pub fn report_fault(&self) -> Result<(), Error> {
        let simulated = || Ok(self.simulated_mailbox.swap(0, Ordering::SeqCst));
        match self.mailbox.get().map_or_else(simulated, Mailbox::take)? {
            0 => Ok(()),
            word => Err(lock(&self.kernels)
                .fault((word >> 32) as usize)
                .at(word as u32 as usize, crate::batch::message::Details::NONE)
                .into()),
        }
    }

    pub fn kernels(&self) -> Vec<Kernel> {
        lock(&self.kernels).all.clone()
    }

    pub fn last_kernel(&self) -> Option<Kernel> {
        lock(&self.kernels).last.clone()
    }

    /// Tests whether the two can reach each other's memory.
    pub fn is_same_gpu(&self, other: &Self) -> bool {
        match (&self.stream, &other.stream) {
            (Some(a), Some(b)) => Arc::ptr_eq(a.context(), b.context()),
            _ => core::ptr::eq(self, other),
        }
    }
}
