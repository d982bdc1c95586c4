//! What device batches and views do without leaving the device.

use core::fmt::{self, Debug, Formatter};
use core::ops::RangeBounds;

use super::dispatch::on;
use super::{Device, DeviceBatch, DeviceView, DeviceViewMut, Error};
use crate::batch::error::equal_lengths;
use crate::batch::{Element, Storage};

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

    /// Sets every element to `value`.
    pub fn fill(&mut self, value: E) -> Result<(), Error> {
        self.view_mut().fill(value)
    }

    /// Copies the elements, on the device, into a batch with the same padding. A copy of spoiled
    /// elements is spoiled. It is an error if the memory cannot be had.
    pub fn try_clone(&self) -> Result<Self, Error> {
        let mut copy = self.device().zeros_with_padding(self.len(), self.padding())?;
        copy.view_mut().copy_from(self.view()).map(|()| copy)
    }

    /// Returns the failure that spoiled the elements, if any. See [`DeviceView::check`].
    pub fn check(&self) -> Result<(), Error> {
        self.view().check()
    }

    /// Like [`check`](Self::check), but leaves a failure for later reads where nothing may wait.
    pub(crate) fn check_if_able(&self) -> Result<(), Error> {
        match self.check() {
            Err(Error::WouldWait { .. }) => Ok(()),
            outcome => outcome,
        }
    }

    /// Copies the elements, on the device, into a batch of any storage with the default padding.
    pub fn to_batch<T: Storage>(&self) -> Result<DeviceBatch<E, T>, Error> {
        self.view().to_batch()
    }
}

impl<E: Element, S: Storage> Clone for DeviceBatch<E, S> {
    /// Panics where [`try_clone`](Self::try_clone) gives an error.
    fn clone(&self) -> Self {
        self.try_clone().unwrap_or_else(|error| panic!("cannot clone a `DeviceBatch`: {error}"))
    }
}

impl<'a, E: Element, S: Storage> DeviceView<'a, E, S> {
    /// Borrows the device that holds the elements.
    #[must_use]
    pub const fn device(&self) -> &'a Device {
        self.place().device
    }

    /// Copies the elements, on the device, into a batch of any storage with the default padding.
    pub fn to_batch<T: Storage>(&self) -> Result<DeviceBatch<E, T>, Error> {
        let mut batch = self.device().zeros(self.len())?;
        batch.view_mut().copy_from(*self)?;
        Ok(batch)
    }

    /// Returns the error that a download would, with no copy. It waits if a kernel that can fail
    /// went into the elements.
    ///
    /// On a GPU, a body that fails spoils the operands that it writes, and all that is computed from
    /// them, until they are overwritten. On the CPU the call itself returns the error.
    pub fn check(&self) -> Result<(), Error> {
        self.place().gpu.map_or(Ok(()), |gpu| gpu.wait_and_check(self.span()))
    }

    fn describe(&self, name: &str, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct(name)
            .field("device", self.device())
            .field("storage", &S::ARRANGED)
            .field("len", &self.len())
            .field("strides", &self.strides())
            .finish()
    }
}

impl<E: Element, S: Storage> DeviceViewMut<'_, E, S> {
    /// Sets every element to `value`.
    pub fn fill(&mut self, value: E) -> Result<(), Error> {
        on!(self.place().device, fill(self.view_mut(), value))
    }

    /// Copies `source`, in any storage, over the elements. It is an error if the lengths differ.
    pub fn copy_from<T: Storage>(&mut self, source: DeviceView<'_, E, T>) -> Result<(), Error> {
        equal_lengths(["target", "source"], [self.len(), source.len()])?;
        self.place().device.check_same_device(source.device())?;
        on!(source.device(), copy(self.view_mut(), source))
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
    /// Shows the strides, but no element: that would have to wait for the device.
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.view().describe("DeviceBatch", f)
    }
}
