//! Sharing memory with kernels written by hand, and with other cudarc code.

use core::any::Any;
use core::ops::Deref;

use cudarc::driver::CudaViewMut;

use super::gpu::stream_of;
use crate::batch::{Element, KernelView, Storage};
use crate::device::memory::Memory;
use crate::device::{DeviceBatch, DeviceView, DeviceViewMut, Error, OnDevice};
use crate::drivers::cuda::ffi::Allocation;
use crate::number::Primitive;

/// A [`KernelView`] of borrowed elements. Launch on [`Gpu::stream`](super::Gpu::stream) before dropping it: the
/// kernel then takes its place among the copies of every [`Stream`](crate::cuda::Stream).
pub struct Lent<'a, E, S> {
    view: KernelView<E, S>,
    place: OnDevice<'a>,
}

impl<E, S> Deref for Lent<'_, E, S> {
    type Target = KernelView<E, S>;

    fn deref(&self) -> &Self::Target {
        &self.view
    }
}

impl<'a, E, S> Lent<'a, E, S> {
    fn new(view: KernelView<E, S>, place: OnDevice<'a>) -> Self {
        let lent = Self { view, place };
        lent.order(false);
        lent
    }

    fn order(&self, is_done: bool) {
        if let (Ok(stream), Some(gpu)) = (stream_of(self.place.device), self.place.gpu) {
            gpu.buffer.order(&**stream, is_done);
        }
    }
}

impl<E, S> Drop for Lent<'_, E, S> {
    fn drop(&mut self) {
        self.order(true);
    }
}

impl<'a, E: Element, S: Storage> DeviceView<'a, E, S> {
    /// Lends the elements for a kernel to read.
    #[must_use]
    pub fn lend(self) -> Lent<'a, E, S> {
        Lent::new(KernelView::new(self.span()), self.place())
    }
}

impl<'a, E: Element, S: Storage> DeviceViewMut<'a, E, S> {
    /// Lends the elements for a kernel to read and write.
    #[must_use]
    pub fn lend_mut(self) -> Lent<'a, E, S> {
        Lent::new(KernelView::new(self.span()), self.place())
    }
}

impl<E: Element<Scalar: Primitive>, S: Storage> DeviceBatch<E, S> {
    /// Lends the storage to cudarc, padding included; [`strides`](Self::strides) places each
    /// component in it. It is an error unless the device is a real GPU.
    pub fn as_cuda_view_mut(&mut self) -> Result<CudaViewMut<'_, E::Scalar>, Error> {
        stream_of(self.device())?;
        let Memory::Gpu(memory) = &mut self.memory else { unreachable!("the device is a GPU") };
        let allocation = (&mut *memory.buffer as &mut dyn Any).downcast_mut::<Allocation>();
        Ok(allocation.expect("its driver made the buffer").scalars_mut())
    }
}
