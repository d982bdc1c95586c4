//! Opening a device.

use core::fmt::{self, Debug, Formatter};
use std::string::String;
use std::sync::{Arc, Mutex, Weak};
use std::vec::Vec;

use cudarc::driver::sys::CUresult;
use cudarc::driver::{CudaContext, CudaStream, DriverError};

use super::driver::{Allocation, has_driver, lock};
use super::kernel::Cache;
use super::{Error, Kernel};

/// A GPU, with the kernels compiled for it so far. Clones share both, and may go to other threads.
///
/// Kernels and plain copies run in the order in which they are asked for, on CUDA's default
/// stream. `fuse!` returns once its kernel is queued; a reduction or a download waits for it.
#[derive(Clone)]
pub struct Gpu(pub(super) Arc<Shared>);

pub(super) struct Shared {
    /// `None` if the GPU is simulated.
    pub stream: Option<Arc<CudaStream>>,
    pub kernels: Mutex<Cache>,
    /// Room for the totals that a reduction leaves, kept from one to the next.
    pub scratch: Mutex<Option<Allocation>>,
}

impl Gpu {
    /// Opens the GPU with this number, counted from 0. Batches of two `Gpu`s with one number mix.
    ///
    /// It is an error if there is no driver, no such device, or its compute capability is below 7.0.
    pub fn new(ordinal: usize) -> Result<Self, Error> {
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
        contexts[ordinal] = Ok(Arc::downgrade(&context));
        Ok(Self::from_context(&context))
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

    /// Works in a context that other cudarc code made, so that its slices can be borrowed.
    #[must_use]
    pub fn from_context(context: &Arc<CudaContext>) -> Self {
        Self::with_stream(Some(context.default_stream()))
    }

    /// Returns a stand-in that needs no driver, for reading PTX and for tests.
    ///
    /// It records each body and prints its kernel as a real GPU would, then interprets the
    /// recording on the CPU: with the same bits, and very slowly. Each is a device of its own.
    #[must_use]
    pub fn simulated() -> Self {
        Self::with_stream(None)
    }

    fn with_stream(stream: Option<Arc<CudaStream>>) -> Self {
        Self(Arc::new(Shared { stream, kernels: Mutex::default(), scratch: Mutex::default() }))
    }

    /// Returns the model, such as `NVIDIA H100 80GB HBM3`.
    pub fn name(&self) -> Result<String, Error> {
        self.context().map_or(Ok("simulated GPU".into()), |context| Ok(context.name()?))
    }

    /// Borrows cudarc's context. It is an error if the GPU is simulated.
    pub fn context(&self) -> Result<&Arc<CudaContext>, Error> {
        Ok(self.stream()?.context())
    }

    /// Borrows the stream that kernels run on. It is an error if the GPU is simulated.
    pub fn stream(&self) -> Result<&Arc<CudaStream>, Error> {
        self.0.stream.as_ref().ok_or(Error::Simulated)
    }

    /// Waits for every kernel and copy, on every stream.
    pub fn synchronize(&self) -> Result<(), Error> {
        self.context().map_or(Ok(()), |context| Ok(context.synchronize()?))
    }

    /// Returns the kernels compiled so far, oldest first.
    #[must_use]
    pub fn kernels(&self) -> Vec<Kernel> {
        lock(&self.0.kernels).all.clone()
    }

    /// Returns the kernel of the latest `fuse!` or conversion, on whichever thread.
    #[must_use]
    pub fn last_kernel(&self) -> Option<Kernel> {
        lock(&self.0.kernels).last.clone()
    }

    pub(super) fn check_same_device(&self, other: &Self) -> Result<(), Error> {
        let is_same = match (self.context(), other.context()) {
            (Ok(a), Ok(b)) => Arc::ptr_eq(a, b),
            _ => Arc::ptr_eq(&self.0, &other.0),
        };
        is_same.then_some(()).ok_or(Error::TwoDevices)
    }
}

impl Debug for Gpu {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.context() {
            Ok(context) => write!(f, "Gpu({})", context.ordinal()),
            Err(_) => f.write_str("Gpu(simulated)"),
        }
    }
}
