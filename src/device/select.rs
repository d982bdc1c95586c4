//! Copying the elements at some indices, or under a mask.

use super::input::Input;
use super::{Device, DeviceBatch, DeviceMask, DeviceView, Error};
use crate::batch::error::equal_lengths;
use crate::batch::view::Host;
use crate::batch::{self, Arrangement, Batch, Element, Padding, Storage, View, ViewMut};
use crate::cpu::copy::{fill_with, keep_ones};
#[cfg(feature = "cuda")]
use crate::cuda::{queue::Temporary, scan::Ranked};

fn check_indices<S: Storage>(indices: View<'_, u32, S>, len: usize) -> Result<(), batch::Error> {
    // The greatest is found many at a time.
    match indices.iter().max() {
        Some(greatest) if greatest as usize >= len => {
            let mut indices = indices.iter().map(|index| index as usize).enumerate();
            let (element, index) = indices.find(|&(_, index)| index >= len).expect("one is");
            Err(batch::Error::IndexOutOfRange { table: "source", element, index, len })
        }
        _ => Ok(()),
    }
}

/// Sets each element of `target` to what `make` gives for the element at its index, which is in range.
pub(crate) fn take_on_cpu<E: Element, F: Element>(
    target: ViewMut<'_, F, impl Arrangement>,
    source: View<'_, E, impl Arrangement>,
    indices: View<'_, u32, impl Storage>,
    may_share: bool,
    make: impl Fn(E) -> F + Sync,
) {
    let element = |at| source.get(indices.get(at)? as usize).map(&make);
    fill_with(target, 0, may_share, &element);
}

impl<E: Element, S: Arrangement> View<'_, E, S> {
    /// Copies the elements at `indices`, which may repeat. It is an error if one is out of range.
    pub fn take<T: Storage>(
        &self,
        indices: impl Input<Element = u32, Home = Host>,
    ) -> Result<Batch<E, T>, batch::Error> {
        let mut taken = Batch::new();
        self.take_into(indices, &mut taken).map(|()| taken)
    }

    /// Like [`take`](Self::take), in the memory of `target`, which gets the length of `indices`.
    pub fn take_into<T: Storage>(
        &self,
        indices: impl Input<Element = u32, Home = Host>,
        target: &mut Batch<E, T>,
    ) -> Result<(), batch::Error> {
        let indices = indices.device_view().into_host();
        check_indices(indices, self.len())?;
        target.try_reserve(indices.len().saturating_sub(target.len()))?;
        target.clear();
        take_on_cpu(target.grow(indices.len()), *self, indices, false, |element| element);
        Ok(())
    }
}

impl<E: Element, S: Storage> Batch<E, S> {
    /// Copies the elements at `indices`, which may repeat. It is an error if one is out of range.
    #[doc(alias("gather", "permute", "reorder"))]
    pub fn take(
        &self,
        indices: impl Input<Element = u32, Home = Host>,
    ) -> Result<Self, batch::Error> {
        self.view().take(indices)
    }

    /// Like [`take`](Self::take), in the memory of `target`, which gets the length of `indices`.
    pub fn take_into<T: Storage>(
        &self,
        indices: impl Input<Element = u32, Home = Host>,
        target: &mut Batch<E, T>,
    ) -> Result<(), batch::Error> {
        self.view().take_into(indices, target)
    }
}

impl<E: Element, S: Storage> DeviceView<'_, E, S> {
    /// Copies the elements at `indices`, which may repeat.
    ///
    /// It is an error if one is out of range: a GPU does not wait, and gives it when the result is read.
    pub fn take(
        &self,
        indices: impl Input<Element = u32, Home = Device>,
    ) -> Result<DeviceBatch<E, S>, Error> {
        let mut taken = self.device().zeros(indices.device_view().len())?;
        self.take_into(indices, &mut taken).map(|()| taken)
    }

    /// Like [`take`](Self::take), in the memory of `target`, which gets the length of `indices`.
    pub fn take_into<T: Storage>(
        &self,
        indices: impl Input<Element = u32, Home = Device>,
        target: &mut DeviceBatch<E, T>,
    ) -> Result<(), Error> {
        let (indices, device) = (indices.device_view(), self.device());
        device.check_same_device(indices.device())?;
        device.check_same_device(target.device())?;
        if device.is_cpu() {
            check_indices(indices.into_host(), self.len())?;
        }
        #[cfg_attr(not(feature = "cuda"), allow(unused_mut))]
        let mut target = target.resized(indices.len())?;
        #[cfg(feature = "cuda")]
        if let (Some(mut taken), Some(source), Some(indices)) =
            (target.view_mut().into_gpu(), self.into_gpu(), indices.into_gpu())
        {
            return crate::fuse!(|mut taken, indices, table source| taken = source[indices as usize]);
        }
        take_on_cpu(target.into_host(), self.into_host(), indices.into_host(), true, |element| {
            element
        });
        Ok(())
    }

    fn check_mask(&self, mask: &DeviceMask) -> Result<(), Error> {
        self.device().check_same_device(mask.words.device())?;
        equal_lengths(["batch", "mask"], [self.len(), mask.len()])?;
        Ok(batch::error::indexable(self.len())?)
    }

    /// Copies the elements whose bit is set. A GPU is waited for, since it knows how many they are.
    ///
    /// It is an error if the lengths differ.
    pub fn filter(&self, mask: &DeviceMask) -> Result<DeviceBatch<E, S>, Error> {
        let mut kept = self.device().zeros_with_padding(0, Padding::default())?;
        self.filter_into(mask, &mut kept).map(|()| kept)
    }

    /// Like [`filter`](Self::filter), in the memory of `target`, which gets the length that it needs.
    pub fn filter_into<T: Storage>(
        &self,
        mask: &DeviceMask,
        target: &mut DeviceBatch<E, T>,
    ) -> Result<(), Error> {
        self.check_mask(mask)?;
        self.device().check_same_device(target.device())?;
        #[cfg(feature = "cuda")]
        if let Some((words, source)) = mask.words.view().into_gpu().zip(self.into_gpu()) {
            let (mut ranked, count) = Ranked::new(words)?;
            return ranked
                .filter(target.resized(count)?.into_gpu().ok_or(Error::TwoDevices)?, source);
        }
        let (kept, words) = (target.resized(mask.count_ones()?)?, mask.words.view().into_host());
        keep_ones(kept.into_host(), Some(self.into_host()), words.into_slice());
        Ok(())
    }
}

impl<E: Element, S: Storage> DeviceBatch<E, S> {
    /// Copies the elements at `indices`. See [`DeviceView::take`].
    #[doc(alias("gather", "permute", "reorder"))]
    pub fn take(&self, indices: impl Input<Element = u32, Home = Device>) -> Result<Self, Error> {
        self.view().take(indices)
    }

    /// Like [`take`](Self::take), in the memory of `target`, which gets the length of `indices`.
    pub fn take_into<T: Storage>(
        &self,
        indices: impl Input<Element = u32, Home = Device>,
        target: &mut DeviceBatch<E, T>,
    ) -> Result<(), Error> {
        self.view().take_into(indices, target)
    }

    /// Copies the elements whose bit is set. See [`DeviceView::filter`].
    #[doc(alias("compact", "cull"))]
    pub fn filter(&self, mask: &DeviceMask) -> Result<Self, Error> {
        self.view().filter(mask)
    }

    /// Like [`filter`](Self::filter), in the memory of `target`, which gets the length that it needs.
    pub fn filter_into<T: Storage>(
        &self,
        mask: &DeviceMask,
        target: &mut DeviceBatch<E, T>,
    ) -> Result<(), Error> {
        self.view().filter_into(mask, target)
    }

    /// Keeps the elements whose bit is set, in order. It waits and fails as [`filter`](Self::filter) does.
    pub fn retain(&mut self, mask: &DeviceMask) -> Result<(), Error> {
        self.view().check_mask(mask)?;
        #[cfg(feature = "cuda")]
        if let Some((words, mut all)) = mask.words.view().into_gpu().zip(self.view_mut().into_gpu())
        {
            let (mut ranked, count) = Ranked::new(words)?;
            let mut kept = Temporary::<E>::new(words.place().card, count)?;
            ranked.filter(kept.all(), all.view())?;
            crate::cuda::copy::copy(all.view_mut().slice(..count)?, kept.all().view())?;
            self.truncate(count);
            return Ok(());
        }
        let words = mask.words.view().into_host().into_slice();
        keep_ones(self.view_mut().into_host(), None::<View<'_, E, S>>, words);
        self.truncate(mask.count_ones()?);
        Ok(())
    }
}
