//! Elements that a call needs for a while.
#![allow(unsafe_code)]

use core::ops::Deref;
use std::boxed::Box;
use std::vec::Vec;

use super::driver::{Bound, Buffer};
use super::gpu::Runtime;
use super::place::{GpuMemory, OnGpu, bind};
use crate::batch::span::Span;
use crate::batch::view::zeroed_vec;
use crate::batch::{Aos, Element, Strides, View, ViewMut};
use crate::fuse::error::Error;
use crate::number::Primitive;

/// Elements that lie whole, for the runtime's own kernels.
pub type GpuSlice<'a, E> = ViewMut<'a, E, Aos, OnGpu<'a>>;

/// Memory from a GPU's pool, which starts with elements of no particular value. `R` points to the runtime.
pub struct Pooled<R: Deref<Target = Runtime>, E> {
    runtime: R,
    /// Only its end takes it.
    memory: Option<GpuMemory>,
    span: Span<E, Aos>,
}

/// The scratch memory of one call.
pub type Temporary<'a, E> = Pooled<&'a Runtime, E>;

impl<R: Deref<Target = Runtime>, E: Element> Pooled<R, E> {
    pub fn new(runtime: R, len: usize) -> Result<Self, Error> {
        let buffer = runtime.pool.lend((len, size_of::<E>()), |bytes| runtime.allocate(bytes))?;
        Ok(Self::holding(runtime, buffer, len))
    }

    /// Panics unless the buffer has room for so many.
    pub fn holding(runtime: R, buffer: Box<dyn Buffer>, len: usize) -> Self {
        assert!(len <= buffer.bytes() / size_of::<E>());
        let (memory, span) =
            GpuMemory::holding(buffer, len, Strides::of_whole::<E>(size_of::<E>()));
        Self { runtime, memory: Some(memory), span }
    }

    /// Keeps the memory from the pool.
    pub fn into_buffer(mut self) -> Box<dyn Buffer> {
        self.memory.take().expect("it has not been dropped").into_buffer()
    }

    pub const fn runtime(&self) -> &R {
        &self.runtime
    }

    pub fn truncate(&mut self, len: usize) {
        self.span = Span::new(self.span.base(), len.min(self.span.len()), self.span.strides());
    }

    fn place(&self) -> OnGpu<'_> {
        self.memory.as_ref().expect("it has not been dropped").scratch_place(&self.runtime)
    }

    pub fn view(&self) -> View<'_, E, Aos, OnGpu<'_>> {
        // SAFETY: the memory holds that many elements, which take any bits, and is borrowed.
        unsafe { View::from_span(self.span, self.place()) }
    }

    pub fn all(&mut self) -> GpuSlice<'_, E> {
        // SAFETY: as in `view`, and the borrow is exclusive.
        unsafe { ViewMut::from_span(self.span, self.place()) }
    }

    /// Panics if there are fewer than `len`.
    pub fn first(&mut self, len: usize) -> GpuSlice<'_, E> {
        self.all().slice(..len).expect("there are enough")
    }

    /// Returns the elements for a launch, which may write them.
    pub fn bound(&self) -> Bound<'_> {
        bind(self.view(), false).1
    }
}

impl<R: Deref<Target = Runtime>, P: Primitive> Pooled<R, P> {
    /// Waits for the kernels so far, and copies the numbers to the CPU. It is an error if they are spoiled.
    pub fn download(&self) -> Result<Vec<P>, Error> {
        let mut numbers = zeroed_vec(self.span.len())?;
        self.place().read(self.span.base().addr(), bytemuck::cast_slice_mut(&mut numbers))?;
        self.place().check(self.span).map(|()| numbers)
    }
}

impl<R: Deref<Target = Runtime>, E> Drop for Pooled<R, E> {
    fn drop(&mut self) {
        self.memory
            .take()
            .into_iter()
            .for_each(|memory| self.runtime.pool.take_back(memory.into_buffer()));
    }
}
