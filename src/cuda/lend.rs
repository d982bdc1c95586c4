//! Sharing memory with kernels written by hand, and with other cudarc code.
#![allow(unsafe_code)]

use core::ops::Deref;
use std::sync::Arc;

use bytemuck::Pod;
use cudarc::driver::{CudaSlice, CudaViewMut};

use super::memory::{Exclusive, Home, address_of};
use super::owned::span_at;
use super::{DeviceBatch, DeviceView, DeviceViewMut, Error, Gpu, KernelView};
use crate::batch::element::Shape;
use crate::batch::span::Span;
use crate::batch::{self, Element, Padding, Storage, Strides};

/// The CUDA C++ header with the view that matches [`KernelView`], for NVRTC or a file.
pub const HEADER: &str = include_str!("alinea.cuh");

/// A [`KernelView`] of borrowed elements. Launch on [`Gpu::stream`] before dropping it: the
/// kernel then takes its place among the copies of every [`Stream`](super::Stream).
pub struct Lent<'a, E, S> {
    view: KernelView<E, S>,
    home: Home<'a>,
}

impl<E, S> Deref for Lent<'_, E, S> {
    type Target = KernelView<E, S>;

    fn deref(&self) -> &Self::Target {
        &self.view
    }
}

impl<E, S> Lent<'_, E, S> {
    fn order(&self, is_done: bool) {
        if let Ok(stream) = self.home.gpu.stream() {
            self.home.memory.order(stream, is_done);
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
        let lent = Lent { view: KernelView::new(self.span), home: self.home };
        lent.order(false);
        lent
    }
}

impl<'a, E: Element, S: Storage> DeviceViewMut<'a, E, S> {
    /// Lends the elements for a kernel to read and write.
    #[must_use]
    pub fn lend_mut(self) -> Lent<'a, E, S> {
        self.0.lend()
    }
}

impl<E: Element, S: Storage> DeviceBatch<E, S> {
    /// Lends the storage to cudarc, padding included; [`strides`](Self::strides) places each
    /// component in it. It is an error if the GPU is simulated.
    pub fn as_cuda_view_mut(&mut self) -> Result<CudaViewMut<'_, E::Scalar>, Error> {
        let len = self.memory.bytes / E::SCALAR;
        // SAFETY: the bytes are aligned, and any bits are a number.
        Ok(unsafe { self.memory.slice_mut()?.transmute_mut(len) }.expect("the scalars fit"))
    }
}

impl Gpu {
    /// Views the start of a cudarc slice as `len` elements, stored with [`Padding::NONE`].
    ///
    /// It is an error if the slice is too short, or is not of this GPU's [`context`](Self::context).
    pub fn borrow<'a, E: Element, S: Storage>(
        &'a self,
        slice: &'a CudaSlice<impl Pod>,
        len: usize,
    ) -> Result<DeviceView<'a, E, S>, Error> {
        Ok(DeviceView { span: self.span_in(slice, len)?, home: Home { gpu: self, memory: slice } })
    }

    /// Like [`borrow`](Self::borrow), for writing too.
    pub fn borrow_mut<'a, E: Element, S: Storage>(
        &'a self,
        slice: &'a mut CudaSlice<impl Pod>,
        len: usize,
    ) -> Result<DeviceViewMut<'a, E, S>, Error> {
        let span = self.span_in(slice, len)?;
        let home = Home { gpu: self, memory: Exclusive::from_mut(slice) };
        Ok(DeviceViewMut(DeviceView { span, home }))
    }

    fn span_in<E: Element, S: Storage, T>(
        &self,
        slice: &CudaSlice<T>,
        len: usize,
    ) -> Result<Span<E, S>, Error> {
        if !Arc::ptr_eq(slice.context(), self.context()?) {
            return Err(Error::TwoDevices);
        }
        let (strides, needed) = Strides::plan::<E, S>(len, Padding::NONE)?;
        match slice.num_bytes() {
            available if available < needed => {
                Err(batch::Error::OutOfBounds { needed, available }.into())
            }
            _ => Ok(span_at(address_of(slice), len, strides)),
        }
    }
}
