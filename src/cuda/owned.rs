//! The batch that owns elements on a GPU.

use core::fmt::{self, Debug, Formatter};
use core::ops::RangeBounds;
use std::vec::Vec;

use super::memory::{Home, Memory};
use super::{DeviceView, DeviceViewMut, Error, Gpu};
use crate::batch::span::Span;
use crate::batch::{Batch, Element, Padding, Soa, Storage, Strides};

/// A fixed number of elements on a GPU, laid out as a [`Batch`] of that length and padding is.
///
/// It is an operand of [`fuse!`](crate::fuse). Dropping it is safe while kernels still use it.
pub struct DeviceBatch<E, S = Soa> {
    pub(super) memory: Memory,
    gpu: Gpu,
    span: Span<E, S>,
    padding: Padding,
}

/// Returns the span of `len` elements at an address on a GPU, or in pinned memory.
pub(super) fn span_at<E: Element, S: Storage>(
    address: usize,
    len: usize,
    strides: Strides,
) -> Span<E, S> {
    Span::new(core::ptr::with_exposed_provenance_mut(address), len, strides)
}

impl Gpu {
    /// Allocates `len` elements that are all zero. It is an error if the memory cannot be had.
    pub fn zeros<E: Element, S: Storage>(&self, len: usize) -> Result<DeviceBatch<E, S>, Error> {
        self.zeros_with_padding(len, Padding::default())
    }

    /// Like [`zeros`](Self::zeros), with a choice of padding.
    pub fn zeros_with_padding<E: Element, S: Storage>(
        &self,
        len: usize,
        padding: Padding,
    ) -> Result<DeviceBatch<E, S>, Error> {
        let (strides, bytes) = Strides::plan::<E, S>(len, padding)?;
        let memory = Memory::zeros(self, bytes)?;
        let span = span_at(memory.address, len, strides);
        Ok(DeviceBatch { memory, gpu: self.clone(), span, padding })
    }
}

impl<E: Element, S: Storage> DeviceBatch<E, S> {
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

    /// Returns where each component lies.
    #[must_use]
    pub const fn strides(&self) -> Strides {
        self.span.strides()
    }

    /// Returns the padding that the batch was made with.
    #[must_use]
    pub const fn padding(&self) -> Padding {
        self.padding
    }

    /// Borrows the GPU that holds the elements.
    #[must_use]
    pub const fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Borrows the elements.
    #[must_use]
    pub fn view(&self) -> DeviceView<'_, E, S> {
        DeviceView { span: self.span, home: Home { gpu: &self.gpu, memory: &self.memory } }
    }

    /// Borrows the elements mutably.
    #[must_use]
    pub fn view_mut(&mut self) -> DeviceViewMut<'_, E, S> {
        DeviceViewMut(self.view())
    }

    /// Borrows a range, with the same strides. It is an error if that is reversed or too long.
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Result<DeviceView<'_, E, S>, Error> {
        self.view().slice(range)
    }

    /// Borrows a range mutably. See [`slice`](Self::slice).
    pub fn slice_mut(
        &mut self,
        range: impl RangeBounds<usize>,
    ) -> Result<DeviceViewMut<'_, E, S>, Error> {
        self.view_mut().slice(range)
    }

    /// Waits for the kernels so far, and copies the elements to a batch with the same padding.
    pub fn download(&self) -> Result<Batch<E, S>, Error> {
        let mut batch = Batch::zeros_with_padding(self.len(), self.padding)?;
        self.view().download_into(batch.view_mut())?;
        Ok(batch)
    }

    /// Waits for the kernels so far, and copies the elements into a `Vec`.
    pub fn to_vec(&self) -> Result<Vec<E>, Error> {
        self.view().to_vec()
    }

    /// Copies the elements, on the GPU, into a batch of any storage with the default padding.
    pub fn to_batch<T: Storage>(&self) -> Result<DeviceBatch<E, T>, Error> {
        self.view().to_batch()
    }
}

impl<E: Element, S: Storage> Debug for DeviceBatch<E, S> {
    /// Shows the strides, but no element: that would have to wait for the GPU.
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.view().describe("DeviceBatch", f)
    }
}
