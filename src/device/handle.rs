//! Choosing a device.

use core::fmt::{self, Debug, Formatter};
use std::string::String;
use std::sync::Arc;

use super::{Error, Runtime};

/// Where batches live and `fuse!` runs: the CPU, or a GPU with the kernels compiled for it so far.
/// Clones are the same device, and may go to other threads.
///
/// On the CPU a call has finished when it returns. On a GPU, kernels and plain copies run in the
/// order in which they are asked for: `fuse!` returns once its kernel is
/// queued, and a reduction or a download waits for it.
#[derive(Clone)]
#[doc(alias = "Gpu")]
pub struct Device {
    /// `None` for the CPU.
    pub(crate) runtime: Option<Arc<Runtime>>,
}

impl Device {
    /// Returns the CPU, on which `fuse!` uses the best instruction set. With the feature `rayon`,
    /// a call that takes long enough uses its threads too. Batches of any two such devices mix.
    #[must_use]
    pub const fn cpu() -> Self {
        Self { runtime: None }
    }

    /// Opens the GPU with this number, counted from 0. Batches of two devices with one number mix.
    ///
    /// It is an error without the feature `cuda`, a driver or such a GPU, if its compute
    /// capability is below 7.0, and if the driver cannot compile PTX.
    pub fn cuda(ordinal: usize) -> Result<Self, Error> {
        cfg_select! {
            feature = "cuda" => crate::drivers::cuda::open::by_ordinal(ordinal).map(Self::of),
            _ => Err((Error::WithoutCuda, ordinal).0),
        }
    }

    /// Returns GPU 0 if it can be opened, and else the CPU.
    #[must_use]
    pub fn best() -> Self {
        Self::cuda(0).unwrap_or(Self::cpu())
    }

    /// Tests for the CPU. A simulated GPU is not.
    #[inline]
    #[must_use]
    pub const fn is_cpu(&self) -> bool {
        self.runtime.is_none()
    }

    /// Returns `CPU`, or a GPU's model, such as `NVIDIA H100 80GB HBM3`.
    pub fn name(&self) -> Result<String, Error> {
        self.runtime.as_deref().map_or(Ok("CPU".into()), Runtime::name)
    }

    /// Waits for every kernel and copy, on every stream. On the CPU there are none.
    ///
    /// If a body that this thread queued has failed, and no read has given the thread that error yet,
    /// it is returned here, once: the first of them, as the CPU's `fuse!` would have returned it.
    pub fn synchronize(&self) -> Result<(), Error> {
        self.runtime.as_deref().map_or(Ok(()), Runtime::synchronize)
    }

    pub(crate) fn check_same_device(&self, other: &Self) -> Result<(), Error> {
        let is_same = match (&self.runtime, &other.runtime) {
            (Some(a), Some(b)) => a.is_same_gpu(b),
            (a, b) => a.is_none() && b.is_none(),
        };
        is_same.then_some(()).ok_or(Error::TwoDevices)
    }
}

impl Debug for Device {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.runtime {
            Some(runtime) => runtime.fmt(f),
            None => f.write_str("Cpu"),
        }
    }
}
