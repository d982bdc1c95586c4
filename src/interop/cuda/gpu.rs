//! The handle of an NVIDIA GPU.

use core::any::Any;
use core::fmt::{self, Debug, Formatter};
use core::ops::Deref;
use std::sync::Arc;

use cudarc::driver::{CudaContext, CudaStream};

use crate::device::{Device, Error, Kernel};
use crate::drivers::cuda::{self, open};
use crate::drivers::interpreter::Interpreter;
use crate::runtime::Runtime;
use crate::runtime::journal::Journal;

impl Device {
    /// Returns a stand-in for a GPU that needs no driver, for reading kernels and for tests.
    ///
    /// It records each body and prints its kernel as an NVIDIA GPU would, then interprets the
    /// program on the CPU: with the same bits, and very slowly. Each is a device of its own.
    #[must_use]
    pub fn simulated() -> Self {
        Self::of(Runtime::new(Journal::new(Interpreter::new(cuda::lower))))
    }
}

/// A [`Device`] that is an NVIDIA GPU, real or simulated, with what only CUDA has.
///
/// It dereferences to that device, and converts with `From` and `TryFrom`:
///
/// ```
/// use alinea::cuda::{Error, Gpu};
/// use alinea::device::Device;
///
/// assert_eq!(Gpu::try_from(Device::cpu()).unwrap_err(), Error::OnCpu);
/// let gpu = Gpu::try_from(Device::simulated())?;
/// assert_eq!(gpu.upload(&[1.0_f32, 2.0])?.len(), 2);
/// assert!(!Device::from(gpu).is_cpu());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Gpu(Device);

impl Gpu {
    /// Opens the GPU with this number, as [`Device::cuda`] does.
    pub fn new(ordinal: usize) -> Result<Self, Error> {
        Device::cuda(ordinal).map(Self)
    }

    /// Returns the number of GPUs. It is an error if there is no driver.
    pub fn count() -> Result<usize, Error> {
        open::count()
    }

    /// Works in a context that other cudarc code made, so that its slices can be borrowed.
    #[must_use]
    pub fn from_context(context: &Arc<CudaContext>) -> Self {
        Self(Device::of(open::in_context(context)))
    }

    /// Returns [`Device::simulated`], which has streams and PTX but no context.
    #[must_use]
    pub fn simulated() -> Self {
        Self(Device::simulated())
    }

    /// Like [`Device::with_launch_limit`].
    #[must_use]
    pub fn with_launch_limit(&self, elements: usize) -> Self {
        Self(self.0.with_launch_limit(elements))
    }

    /// Borrows cudarc's context. It is an error if the GPU is simulated.
    pub fn context(&self) -> Result<&Arc<CudaContext>, Error> {
        Ok(self.stream()?.context())
    }

    /// Borrows the stream that kernels run on: the default one. It is an error if the GPU is simulated.
    pub fn stream(&self) -> Result<&Arc<CudaStream>, Error> {
        stream_of(self)
    }

    pub(super) fn runtime(&self) -> &Runtime {
        self.0.runtime.as_deref().expect("it is no CPU")
    }
}

pub(super) fn stream_of(device: &Device) -> Result<&Arc<CudaStream>, Error> {
    let driver = device.runtime.as_ref().ok_or(Error::OnCpu)?.driver();
    let is_simulated = (driver as &dyn Any).is::<Interpreter>();
    open::stream_of(driver).ok_or(if is_simulated { Error::Simulated } else { Error::OtherDriver })
}

impl Deref for Gpu {
    type Target = Device;

    fn deref(&self) -> &Device {
        &self.0
    }
}

impl From<Gpu> for Device {
    fn from(gpu: Gpu) -> Self {
        gpu.0
    }
}

impl TryFrom<Device> for Gpu {
    type Error = Error;

    /// It is an error if the device is the CPU, or wgpu's.
    fn try_from(device: Device) -> Result<Self, Error> {
        match stream_of(&device) {
            Ok(_) | Err(Error::Simulated) => Ok(Self(device)),
            Err(error) => Err(error),
        }
    }
}

impl Debug for Gpu {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Kernel {
    /// Borrows the text that NVIDIA's driver assembles. It is the same for every such GPU.
    #[must_use]
    pub fn ptx(&self) -> &str {
        self.source()
    }
}
