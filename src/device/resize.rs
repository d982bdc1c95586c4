//! Changing the length of a device's batch. With an error, each method changes nothing.

use super::{DeviceBatch, DeviceView, DeviceViewMut, Error};
use crate::batch::{self, Element, Storage};

impl<E: Element, S: Storage> DeviceBatch<E, S> {
    /// Reserves capacity for `additional` more elements. It is an error if the memory cannot be had.
    pub fn reserve(&mut self, additional: usize) -> Result<(), Error> {
        self.reserve_for(self.len().checked_add(additional).ok_or(batch::Error::Overflow)?)
    }

    pub(crate) fn reserve_for(&mut self, len: usize) -> Result<(), Error> {
        if len <= self.capacity() {
            return Ok(());
        }
        let ample = len.max(self.capacity() + self.capacity() / 2);
        self.reallocate(ample).or_else(|_| self.reallocate(len))
    }

    /// Gives back the capacity beyond the length.
    pub fn shrink_to_fit(&mut self) -> Result<(), Error> {
        if self.capacity() > self.len() { self.reallocate(self.len()) } else { Ok(()) }
    }

    fn reallocate(&mut self, capacity: usize) -> Result<(), Error> {
        let mut moved = self.device().zeros_with_padding(capacity, self.padding())?;
        moved.truncate(self.len());
        if !self.is_empty() {
            moved.view_mut().copy_from(self.view())?;
        }
        *self = moved;
        Ok(())
    }

    /// Keeps at most the first `len` elements, and the capacity.
    pub fn truncate(&mut self, len: usize) {
        self.set_len(len.min(self.len()));
    }

    /// Removes every element, and keeps the capacity.
    pub fn clear(&mut self) {
        self.set_len(0);
    }

    /// Shortens the batch to `len`, or lengthens it with copies of `value`.
    pub fn resize(&mut self, len: usize, value: E) -> Result<(), Error> {
        let kept = len.min(self.len());
        self.resized(len)?.slice(kept..)?.fill(value)
    }

    /// Sets the length, and returns all the elements. The caller writes the new ones.
    pub(crate) fn resized(&mut self, len: usize) -> Result<DeviceViewMut<'_, E, S>, Error> {
        self.reserve_for(len)?;
        self.set_len(len);
        Ok(self.view_mut())
    }

    /// Appends copies of elements that are on the same device, in any storage.
    pub fn extend_from<T: Storage>(&mut self, source: DeviceView<'_, E, T>) -> Result<(), Error> {
        let kept = self.len();
        self.device().check_same_device(source.device())?;
        self.reserve(source.len())?;
        self.set_len(kept + source.len());
        self.slice_mut(kept..)?.copy_from(source)
    }
}
