//! Copies between the CPU's ordinary memory and a device. Each has finished when it returns.

use std::vec::Vec;

use super::{Device, DeviceBatch, DeviceView, DeviceViewMut, Error};
use crate::batch::error::equal_lengths;
use crate::batch::strides::Arranged;
use crate::batch::view::zeroed_vec;
use crate::batch::{Aos, Batch, Element, Padding, Storage, View, ViewMut};

/// What [`Device::upload`] takes: a batch, a view, a slice, an array, a `Vec` or a `BitMask`.
pub trait Upload {
    /// The same data on a device.
    type OnDevice;

    /// See [`Device::upload`].
    fn upload_to(&self, device: &Device) -> Result<Self::OnDevice, Error>;
}

impl Device {
    /// Copies data to the device. A batch keeps its storage and padding, and a slice becomes [`Aos`].
    ///
    /// It is an error if the memory cannot be had.
    pub fn upload<U: Upload + ?Sized>(&self, source: &U) -> Result<U::OnDevice, Error> {
        source.upload_to(self)
    }

    pub(crate) fn upload_padded<E: Element, S: Storage>(
        &self,
        source: View<'_, E, S>,
        padding: Padding,
    ) -> Result<DeviceBatch<E, S>, Error> {
        let mut batch = self.zeros_with_padding(source.len(), padding)?;
        batch.view_mut().upload_from(source)?;
        Ok(batch)
    }
}

macro_rules! uploads {
    ($([$($generics:tt)*] |$source:ident: $Type:ty| -> $S:ty { $view:expr, $padding:expr })+) => {$(
        impl<E: Element, $($generics)*> Upload for $Type {
            type OnDevice = DeviceBatch<E, $S>;

            fn upload_to(&self, device: &Device) -> Result<Self::OnDevice, Error> {
                let $source = self;
                device.upload_padded($view, $padding)
            }
        }
    )+};
}
uploads! {
    [S: Storage] |batch: Batch<E, S>| -> S { batch.view(), batch.padding() }
    [S: Storage] |view: View<'_, E, S>| -> S { *view, Padding::default() }
    [] |slice: [E]| -> Aos { slice.into(), Padding::default() }
    [] |vec: Vec<E>| -> Aos { vec[..].into(), Padding::default() }
    [const N: usize] |array: [E; N]| -> Aos { array[..].into(), Padding::default() }
}

impl<U: Upload + ?Sized> Upload for &U {
    type OnDevice = U::OnDevice;

    fn upload_to(&self, device: &Device) -> Result<U::OnDevice, Error> {
        U::upload_to(self, device)
    }
}

impl<E: Element, S: Storage> DeviceBatch<E, S> {
    /// Waits for the kernels so far, and copies the elements to a batch with the same padding.
    pub fn download(&self) -> Result<Batch<E, S>, Error> {
        let mut batch = Batch::zeros_with_padding(self.len(), self.padding())?;
        self.view().download_into(batch.view_mut())?;
        Ok(batch)
    }

    /// Waits for the kernels so far, and copies the elements into a `Vec`.
    pub fn to_vec(&self) -> Result<Vec<E>, Error> {
        self.view().to_vec()
    }

    /// Waits for the kernels so far, and returns one element, or `None` past the end.
    pub fn get(&self, index: usize) -> Result<Option<E>, Error> {
        self.view().get(index)
    }
}

impl<E: Element, S: Storage> DeviceView<'_, E, S> {
    /// Waits for the kernels so far, and copies the elements to a batch with the default padding.
    pub fn download(&self) -> Result<Batch<E, S>, Error> {
        let mut batch = Batch::zeros_with_padding(self.len(), Padding::default())?;
        self.download_into(batch.view_mut())?;
        Ok(batch)
    }

    /// Waits for the kernels so far, and copies the elements into a `Vec`.
    pub fn to_vec(&self) -> Result<Vec<E>, Error> {
        if S::ARRANGED != Arranged::Aos {
            return Ok(self.download()?.view().try_to_vec()?);
        }
        let mut elements = zeroed_vec(self.len())?;
        self.read_into(ViewMut::from(&mut elements[..]))?;
        Ok(elements)
    }

    /// Waits for the kernels so far, and returns one element, or `None` past the end.
    pub fn get(&self, index: usize) -> Result<Option<E>, Error> {
        let Ok(one) = self.slice(index..=index) else { return Ok(None) };
        Ok(one.download()?.get(0))
    }

    /// Waits for the kernels so far, and copies the elements over `target`.
    ///
    /// It is an error if the lengths differ.
    pub fn download_into(&self, mut target: ViewMut<'_, E, S>) -> Result<(), Error> {
        equal_lengths(["target", "source"], [target.len(), self.len()])?;
        if !self.read_into(target.view_mut())? {
            target.copy_from(self.to_batch::<S>()?.download()?.view())?;
        }
        Ok(())
    }
}

impl<E: Element, S: Storage> DeviceViewMut<'_, E, S> {
    /// Copies `source` over the elements. It is an error if the lengths differ.
    pub fn upload_from(&mut self, source: View<'_, E, S>) -> Result<(), Error> {
        equal_lengths(["target", "source"], [self.len(), source.len()])?;
        if !self.write_from(source)? {
            self.copy_from(self.place().device.upload(&source.try_to_batch::<S>()?)?.view())?;
        }
        Ok(())
    }
}
