//! What device batches and views do without leaving the GPU.

use core::fmt::{self, Debug, Formatter};
use core::ops::RangeBounds;

use super::{DeviceBatch, DeviceView, DeviceViewMut, Error, Gpu};
use crate::batch::{Element, Storage};
use crate::fuse;

impl<E: Element, S: Storage> DeviceBatch<E, S> {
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

    /// Copies the elements, on the GPU, into a batch of any storage with the default padding.
    pub fn to_batch<T: Storage>(&self) -> Result<DeviceBatch<E, T>, Error> {
        self.view().to_batch()
    }
}

impl<'a, E: Element, S: Storage> DeviceView<'a, E, S> {
    /// Borrows the GPU that holds the elements.
    #[must_use]
    pub const fn gpu(&self) -> &'a Gpu {
        self.place().gpu
    }

    /// Copies the elements, on the GPU, into a batch of any storage with the default padding.
    pub fn to_batch<T: Storage>(&self) -> Result<DeviceBatch<E, T>, Error> {
        let mut batch = self.gpu().zeros(self.len())?;
        batch.view_mut().copy_from(*self)?;
        Ok(batch)
    }

    fn describe(&self, name: &str, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct(name)
            .field("gpu", self.gpu())
            .field("storage", &S::ARRANGED)
            .field("len", &self.len())
            .field("strides", &self.strides())
            .finish()
    }
}

impl<E: Element, S: Storage> DeviceViewMut<'_, E, S> {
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
        self.view().describe("DeviceViewMut", f)
    }
}

impl<E: Element, S: Storage> Debug for DeviceBatch<E, S> {
    /// Shows the strides, but no element: that would have to wait for the GPU.
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.view().describe("DeviceBatch", f)
    }
}
