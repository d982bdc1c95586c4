//! Opening a device.

use core::any::Any;

use crate::device::{Device, Error, Kernel, Subnormals, WgpuDevice};
use crate::drivers::wgpu::{self, Wgpu};
use crate::runtime::Runtime;
use crate::runtime::journal::Journal;

impl Device {
    /// Opens the fastest adapter that wgpu finds, with the highest limits that it has.
    ///
    /// The variables `WGPU_BACKEND`, `WGPU_POWER_PREF` and `WGPU_ADAPTER_NAME` choose another. Each call
    /// gives a device of its own. It is an error if there is no adapter, or if that fails its self-test.
    ///
    /// ```
    /// use alinea::device::{Device, Subnormals};
    /// use alinea::{Vec3, fuse};
    ///
    /// let device = Device::wgpu(Subnormals::Keep).unwrap_or(Device::cpu());
    /// let mut pos = device.upload(&[Vec3::new(3.0, 0.0, 4.0); 100])?;
    /// fuse!(|mut pos| pos = pos.normalize())?;
    /// assert_eq!(pos.get(0)?, Some(Vec3::new(3.0, 0.0, 4.0).normalize()));
    /// # Ok::<(), alinea::device::Error>(())
    /// ```
    #[doc(alias("vulkan", "metal", "webgpu", "direct3d"))]
    pub fn wgpu(subnormals: Subnormals) -> Result<Self, Error> {
        blocking("`Device::wgpu_async`", Self::wgpu_async(subnormals))
    }

    /// Like [`wgpu`](Self::wgpu), and does not block.
    pub async fn wgpu_async(subnormals: Subnormals) -> Result<Self, Error> {
        Wgpu::new(wgpu::open().await?, subnormals).await.map(Self::of_wgpu)
    }

    /// Runs on your own `wgpu::Device` and its queue, so that batches can be drawn.
    ///
    /// It needs only WebGPU's default limits, and no feature. With `SHADER_F64` and `SHADER_INT64`, `f64` is the
    /// hardware's. Each call gives a device of its own, so call it once and clone that.
    #[doc(alias = "bevy")]
    pub fn from_wgpu<D: WgpuDevice>(
        device: &D,
        queue: &D::Queue,
        subnormals: Subnormals,
    ) -> Result<Self, Error> {
        blocking("`Device::from_wgpu_async`", Self::from_wgpu_async(device, queue, subnormals))
    }

    /// Like [`from_wgpu`](Self::from_wgpu), and does not block.
    pub fn from_wgpu_async<D: WgpuDevice>(
        device: &D,
        queue: &D::Queue,
        subnormals: Subnormals,
    ) -> impl Future<Output = Result<Self, Error>> + Send + use<D> {
        let layer = device.layer(queue);
        async move { Wgpu::new(layer, subnormals).await.map(Self::of_wgpu) }
    }

    /// Borrows the `wgpu::Device` and its queue. It is an error if the device runs on none, or on another version's.
    pub fn wgpu_device<D: WgpuDevice>(&self) -> Result<(&D, &D::Queue), Error> {
        D::within(self.wgpu_driver()?.api()).ok_or(Error::OtherDriver)
    }

    fn of_wgpu(driver: Wgpu) -> Self {
        Self::of(Runtime::new(Journal::new(driver)))
    }

    pub(super) fn wgpu_driver(&self) -> Result<&Wgpu, Error> {
        let driver =
            self.runtime.as_ref().and_then(|runtime| (runtime.driver() as &dyn Any).downcast_ref());
        driver.ok_or(Error::OtherDriver)
    }
}

fn blocking(
    instead: &'static str,
    opening: impl Future<Output = Result<Device, Error>>,
) -> Result<Device, Error> {
    if cfg!(target_family = "wasm") {
        Err(Error::WouldWait { instead })
    } else {
        pollster::block_on(opening)
    }
}

impl Kernel {
    /// Borrows the shader of a kernel that runs through wgpu, as it is where no operands share a buffer.
    #[must_use]
    pub fn wgsl(&self) -> &str {
        self.source()
    }
}
