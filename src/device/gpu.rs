//! What only a GPU has: a cudarc context, and kernels.

use std::sync::Arc;
use std::vec::Vec;

use cudarc::driver::{CudaContext, CudaStream};

use super::{Device, Error};
use crate::cuda::Kernel;
use crate::cuda::card::Card;

impl Device {
    /// The same as [`cuda`](Self::cuda), for code that writes `Gpu::new(0)`.
    pub fn new(ordinal: usize) -> Result<Self, Error> {
        Self::cuda(ordinal)
    }

    /// Returns the number of GPUs. It is an error if there is no driver.
    pub fn count() -> Result<usize, Error> {
        Card::count()
    }

    /// Works in a context that other cudarc code made, so that its slices can be borrowed.
    #[must_use]
    pub fn from_context(context: &Arc<CudaContext>) -> Self {
        Self { card: Some(Card::new(Some(context.default_stream())).into()) }
    }

    /// Returns a stand-in for a GPU that needs no driver, for reading PTX and for tests.
    ///
    /// It records each body and prints its kernel as a real GPU would, then interprets the
    /// recording on the CPU: with the same bits, and very slowly. Each is a device of its own.
    #[must_use]
    pub fn simulated() -> Self {
        Self { card: Some(Card::new(None).into()) }
    }

    /// Returns a device of the same GPU that splits each call into launches of at most so many
    /// elements, or of one block. No result changes. The CPU stays as it is.
    ///
    /// A GPU that reports a display's watchdog splits long calls by itself. This is for one that does
    /// not, or is shared. A call follows the device of its first batch.
    #[must_use]
    pub fn with_launch_limit(&self, elements: usize) -> Self {
        Self { card: self.card.as_ref().map(|card| card.with_launch_limit(elements).into()) }
    }

    /// Borrows cudarc's context. It is an error unless this is a real GPU.
    pub fn context(&self) -> Result<&Arc<CudaContext>, Error> {
        Ok(self.stream()?.context())
    }

    /// Borrows the stream that kernels run on. It is an error unless this is a real GPU.
    pub fn stream(&self) -> Result<&Arc<CudaStream>, Error> {
        self.card.as_ref().ok_or(Error::OnCpu)?.stream.as_ref().ok_or(Error::Simulated)
    }

    /// Returns the kernels compiled so far, oldest first. The CPU has none.
    #[must_use]
    pub fn kernels(&self) -> Vec<Kernel> {
        self.card.as_deref().map(Card::kernels).unwrap_or_default()
    }

    /// Returns the kernel of the latest `fuse!` or conversion, on whichever thread.
    #[must_use]
    pub fn last_kernel(&self) -> Option<Kernel> {
        self.card.as_ref()?.last_kernel()
    }
}
