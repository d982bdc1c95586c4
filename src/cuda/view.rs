//! Borrowed elements on a GPU.

use core::fmt::{self, Debug, Formatter};
use core::ops::RangeBounds;

use super::memory::Home;
use super::{DeviceBatch, Error, Gpu};
use crate::batch::span::Span;
use crate::batch::{Element, Soa, Storage, Strides};
use crate::fuse;

/// Part or all of a [`DeviceBatch`], or a borrowed `CudaSlice`. It is an operand of `fuse!`.
#[derive(Clone, Copy)]
pub struct DeviceView<'a, E, S = Soa> {
    /// Lies in the memory of `home`, with each scalar on its own size. Nothing else writes it.
    pub(super) span: Span<E, S>,
    pub(super) home: Home<'a>,
}

/// A [`DeviceView`] that can be written.
pub struct DeviceViewMut<'a, E, S = Soa>(
    /// Reached by nothing else for `'a`.
    pub(super) DeviceView<'a, E, S>,
);

impl<'a, E: Element, S: Storage> DeviceView<'a, E, S> {
    /// Returns the number of elements.
    #[must_use]
    pub const fn len(&self) -> usize {
        self.span.len()
    }

    /// Tests for having no elements.
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns the strides. A range keeps its parent's.
    #[must_use]
    pub const fn strides(&self) -> Strides {
        self.span.strides()
    }

    /// Borrows the GPU that holds the elements.
    #[must_use]
    pub const fn gpu(&self) -> &'a Gpu {
        self.home.gpu
    }

    pub(super) const fn view(&self) -> Self {
        *self
    }

    /// Narrows the view to `range`. It is an error if that is reversed or too long.
    pub fn slice(self, range: impl RangeBounds<usize>) -> Result<Self, Error> {
        Ok(Self { span: self.span.slice(range)?, ..self })
    }

    /// Returns the elements before `middle`, and the rest. Past the end is an error.
    pub fn split_at(self, middle: usize) -> Result<(Self, Self), Error> {
        Ok((self.slice(..middle)?, self.slice(middle..)?))
    }

    /// Copies the elements, on the GPU, into a batch of any storage with the default padding.
    pub fn to_batch<T: Storage>(&self) -> Result<DeviceBatch<E, T>, Error> {
        let mut batch = self.gpu().zeros(self.len())?;
        batch.view_mut().copy_from(*self)?;
        Ok(batch)
    }

    pub(super) fn describe(&self, name: &str, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct(name)
            .field("gpu", self.gpu())
            .field("storage", &S::PATTERN)
            .field("len", &self.len())
            .field("strides", &self.strides())
            .finish()
    }
}

impl<E: Element, S: Storage> DeviceViewMut<'_, E, S> {
    /// Returns the number of elements.
    #[must_use]
    pub const fn len(&self) -> usize {
        self.0.len()
    }

    /// Tests for having no elements.
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Borrows the elements for reading.
    #[must_use]
    pub const fn view(&self) -> DeviceView<'_, E, S> {
        self.0
    }

    /// Borrows the elements for a while, for a method that takes the view by value.
    #[must_use]
    pub const fn view_mut(&mut self) -> DeviceViewMut<'_, E, S> {
        DeviceViewMut(self.0)
    }

    /// Narrows the view to `range`. It is an error if that is reversed or too long.
    pub fn slice(self, range: impl RangeBounds<usize>) -> Result<Self, Error> {
        self.0.slice(range).map(Self)
    }

    /// Returns the elements before `middle`, and the rest. Past the end is an error.
    pub fn split_at(self, middle: usize) -> Result<(Self, Self), Error> {
        let (before, rest) = self.0.split_at(middle)?;
        Ok((Self(before), Self(rest)))
    }

    /// Sets every element to `value`.
    pub fn fill(&mut self, value: E) -> Result<(), Error> {
        fuse!(|mut target = self, value| target = value)
    }

    /// Copies `source`, in any storage, over the elements. It is an error if the lengths differ.
    pub fn copy_from<T: Storage>(&mut self, source: DeviceView<'_, E, T>) -> Result<(), Error> {
        fuse!(|mut target = self, source| target = source)
    }
}

impl<E: Element, S: Storage> Debug for DeviceView<'_, E, S> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.describe("DeviceView", f)
    }
}

impl<E: Element, S: Storage> Debug for DeviceViewMut<'_, E, S> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.describe("DeviceViewMut", f)
    }
}
