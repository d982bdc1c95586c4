//! Opening a GPU.

use core::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, Weak};
use std::vec::Vec;

use cudarc::driver::sys::CUresult;
use cudarc::driver::{CudaContext, CudaStream, DriverError};

use super::driver::{has_driver, keep_freed_memory, lock};
use super::journal::Journal;
use super::kernel::Cache;
use super::scratch::Pool;
use super::watchdog::Watchdog;
use super::{Error, Kernel, ptx};

/// A GPU, real or simulated, with the kernels compiled for it so far.
pub struct Card {
    /// `None` if the GPU is simulated.
    pub stream: Option<Arc<CudaStream>>,
    pub(super) kernels: Mutex<Cache>,
    pub scratch: Pool,
    /// The scratch memory that a scatter-add keeps to, since more could not be had.
    pub(super) scatter_limit: AtomicUsize,
    pub journal: Arc<Journal>,
    pub(super) watchdog: Option<Watchdog>,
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
        let is_new = open.is_none();
        let context = open.map_or_else(|| CudaContext::new(ordinal), Ok)?;
        let capability = context.compute_capability()?;
        if capability < (7, 0) {
            let refusal = Error::TooOld { name: context.name()?.leak(), capability };
            contexts[ordinal] = Err(refusal);
            return Err(refusal);
        }
        if is_new {
            check_compiler(&context).map_err(Error::CannotCompile)?;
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
        let watchdog = stream.as_ref().and_then(|stream| Watchdog::of(stream.context()));
        Self::with(Journal::of(stream.as_ref()), stream, watchdog)
    }

    /// Returns the same GPU with no kernels yet, whose launches take so many elements at most.
    pub fn with_launch_limit(&self, elements: usize) -> Self {
        let own = self.stream.as_ref().and_then(|stream| Watchdog::of(stream.context()));
        Self::with(
            self.journal.clone(),
            self.stream.clone(),
            Some(Watchdog::limited(own, elements)),
        )
    }

    fn with(
        journal: Arc<Journal>,
        stream: Option<Arc<CudaStream>>,
        watchdog: Option<Watchdog>,
    ) -> Self {
        Self {
            stream,
            kernels: Mutex::new(Cache::new(watchdog)),
            scratch: Pool::default(),
            scatter_limit: usize::MAX.into(),
            journal,
            watchdog,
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
        Arc::ptr_eq(&self.journal, &other.journal)
    }
}

/// Fails unless the driver can compile PTX.
fn check_compiler(context: &Arc<CudaContext>) -> Result<(), DriverError> {
    context.load_module(ptx::print_one_instruction("ret").into())?;
    // That may have come from a cache on disk. Only a compiler can tell that a kernel is wrong.
    match context.load_module(ptx::print_one_instruction("unknown").into()) {
        Err(DriverError(CUresult::CUDA_ERROR_INVALID_PTX)) => Ok(()),
        other => other.map(drop),
    }
}
