//! Batches as wgpu's buffers, and its buffers as operands.

use core::any::Any;
use core::ops::Range;

use crate::batch::{Aos, Element, Storage};
use crate::device::{
    Device, DeviceBatch, DeviceView, DeviceViewMut, Error, WgpuBuffer, WgpuDevice,
};
use crate::gpu_layout::{GpuLayout, Rules};

impl<'a, E: Element, S: Storage> DeviceView<'a, E, S> {
    /// Also returns the offset of the first element.
    fn lend_to<D: WgpuDevice>(self, device: &D) -> Result<(&'a D::Buffer, u64), Error> {
        let (driver, (own, _)) = (self.device().wgpu_driver()?, self.device().wgpu_device::<D>()?);
        let buffer = self.place().gpu.filter(|_| own == device).ok_or(Error::TwoDevices)?.buffer;
        let lent = driver.lend(buffer)?.map_or(buffer as &dyn Any, |handle| &**handle);
        Ok((
            lent.downcast_ref().ok_or(Error::OtherDriver)?,
            (self.span().base().addr() - buffer.address()) as u64,
        ))
    }
}

impl<'a, E: Element> DeviceView<'a, E, Aos> {
    fn lend_bytes<D: WgpuDevice>(self, device: &D) -> Result<(&'a D::Buffer, Range<u64>), Error> {
        let (buffer, start) = self.lend_to(device)?;
        Ok((buffer, start..start + (self.len() * size_of::<E>()) as u64))
    }

    /// Lends the elements as a vertex or index buffer. See [`DeviceBatch::wgpu_buffer`].
    pub fn wgpu_slice<D: WgpuDevice>(self, device: &D) -> Result<D::Slice<'a>, Error> {
        self.lend_bytes(device).map(|(buffer, bytes)| D::slice(buffer, bytes))
    }

    /// Lends the elements as a storage buffer. See [`DeviceBatch::wgpu_binding`].
    pub fn wgpu_binding<D: WgpuDevice>(self, device: &D) -> Result<D::Binding<'a>, Error>
    where
        E: GpuLayout,
    {
        const { E::LAYOUT.assert(Rules::Wgsl) };
        let (buffer, bytes) = self.lend_bytes(device)?;
        let refusal =
            "a binding needs an element, and a start on `min_storage_buffer_offset_alignment`";
        device.binding(buffer, bytes).ok_or(Error::Buffer(refusal))
    }
}

impl<E: Element, S: Storage> DeviceBatch<E, S> {
    /// Lends the `wgpu::Buffer` that holds the elements, in which [`strides`](Self::strides) places them. It
    /// serves for vertices, indices, storage, uniforms, indirect draws and copies.
    ///
    /// Your commands and alinea's calls then reach it in the order in which they are submitted and made. A batch
    /// that grows moves to another buffer. It is an error unless the batch is on `device`.
    #[doc(alias("vertex", "draw"))]
    pub fn wgpu_buffer<D: WgpuDevice>(&self, device: &D) -> Result<&D::Buffer, Error> {
        self.view().lend_to(device).map(|(buffer, _)| buffer)
    }
}

impl<E: Element> DeviceBatch<E, Aos> {
    /// Lends the elements as a `wgpu::BufferSlice`, for vertices or indices. See [`wgpu_buffer`](Self::wgpu_buffer).
    pub fn wgpu_slice<D: WgpuDevice>(&self, device: &D) -> Result<D::Slice<'_>, Error> {
        self.view().wgpu_slice(device)
    }

    /// Lends the elements as a `wgpu::BindingResource`, for a shader's `array` in storage. See
    /// [`wgpu_buffer`](Self::wgpu_buffer).
    ///
    /// It does not compile unless WGSL lays out such an array as Rust does. That of `Vec3` has other strides:
    ///
    /// ```compile_fail,E0080
    /// # use alinea::device::{Device, Subnormals};
    /// let device = Device::wgpu(Subnormals::Keep)?;
    /// let (gpu, _) = device.wgpu_device::<wgpu::Device>()?;
    /// device.upload(&[alinea::Vec3::X])?.wgpu_binding(gpu)?;
    /// # Ok::<(), alinea::device::Error>(())
    /// ```
    pub fn wgpu_binding<D: WgpuDevice>(&self, device: &D) -> Result<D::Binding<'_>, Error>
    where
        E: GpuLayout,
    {
        self.view().wgpu_binding(device)
    }
}

impl Device {
    /// Views the start of your own `wgpu::Buffer` as `len` elements, stored with
    /// [`Padding::NONE`](crate::batch::Padding::NONE). It is an operand of `fuse!`.
    ///
    /// It is an error if the buffer is too short, or lacks the usage `STORAGE`.
    pub fn borrow_wgpu<'a, E: Element, S: Storage>(
        &'a self,
        buffer: &'a impl WgpuBuffer,
        len: usize,
    ) -> Result<DeviceView<'a, E, S>, Error> {
        self.borrow_wgpu_mut(buffer, len).map(DeviceViewMut::into_view)
    }

    /// Like [`borrow_wgpu`](Self::borrow_wgpu), for writing too. As with wgpu's own calls, a shared borrow is enough.
    ///
    /// Such a buffer cannot remember that it is spoiled. So a call that writes to it waits if it can fail, or if
    /// its inputs may be spoiled, and returns that error itself. In a browser, `synchronize_async` gives it.
    pub fn borrow_wgpu_mut<'a, E: Element, S: Storage>(
        &'a self,
        buffer: &'a impl WgpuBuffer,
        len: usize,
    ) -> Result<DeviceViewMut<'a, E, S>, Error> {
        self.wgpu_driver()?.admit(buffer)?;
        self.view_of_foreign(buffer, len)
    }
}
