//! Taking, filtering and prefix sums, as methods. A batch only forwards to its view.

use super::dispatch::on;
use super::input::Input;
use super::{Device, DeviceBatch, DeviceMask, DeviceView, Error, Later};
use crate::batch::error::{equal_lengths, indexable};
use crate::batch::view::Host;
use crate::batch::{self, Arrangement, Batch, BitMask, Element, Padding, Storage, View, ViewMut};
use crate::cpu::{scan, select};
use crate::fuse;
use crate::number::Primitive;

impl<E: Element, S: Storage> Batch<E, S> {
    /// Gives the batch `len` elements for the caller to write, or else changes nothing.
    fn refilled(&mut self, len: usize) -> Result<ViewMut<'_, E, S>, batch::Error> {
        self.try_reserve(len.saturating_sub(self.len()))?;
        self.clear();
        Ok(self.grow(len))
    }

    /// Keeps the elements whose bit is set, in order. It is an error if the lengths differ.
    pub fn retain(&mut self, mask: &BitMask) -> Result<(), batch::Error> {
        equal_lengths(["batch", "mask"], [self.len(), mask.len()])?;
        select::keep_ones(self.view_mut(), None::<View<'_, E, S>>, mask.words());
        self.truncate(mask.count_ones());
        Ok(())
    }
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
        select::check_indices(indices, self.len())?;
        select::take(target.refilled(indices.len())?, *self, indices, false, |element| element);
        Ok(())
    }

    /// Copies the elements whose bit is set. It is an error if the lengths differ.
    pub fn filter<T: Storage>(&self, mask: &BitMask) -> Result<Batch<E, T>, batch::Error> {
        let mut kept = Batch::new();
        self.filter_into(mask, &mut kept).map(|()| kept)
    }

    /// Like [`filter`](Self::filter), in the memory of `target`, which gets the length that it needs.
    pub fn filter_into<T: Storage>(
        &self,
        mask: &BitMask,
        target: &mut Batch<E, T>,
    ) -> Result<(), batch::Error> {
        equal_lengths(["batch", "mask"], [self.len(), mask.len()])?;
        select::keep_ones(target.refilled(mask.count_ones())?, Some(*self), mask.words());
        Ok(())
    }
}

impl<P: Primitive, S: Arrangement> View<'_, P, S> {
    /// Returns zero, the first number, the sum of the first two, and so on up to the sum of all: one
    /// more than there are numbers. It is an error if an integer sum does not fit.
    ///
    /// Floats are added along one fixed tree, so their error grows with the logarithm of the length,
    /// and every device gives the same bits. Where no number is negative, the sums never fall.
    pub fn prefix_sums<T: Storage>(&self) -> Result<Batch<P, T>, batch::Error> {
        let mut sums = Batch::zeros_with_padding(self.len().saturating_add(1), Padding::default())?;
        scan::prefix_sums(sums.view_mut(), *self).map(|()| sums)
    }
}

impl<E: Element, S: Storage> DeviceBatch<E, S> {
    /// Keeps the elements whose bit is set, in order. It waits and fails as [`filter`](Self::filter) does.
    pub fn retain(&mut self, mask: &DeviceMask) -> Result<(), Error> {
        self.view().check_mask(mask)?;
        let count = on!(self.device(), retain(self.view_mut(), mask.words.view()))?;
        self.truncate(count);
        Ok(())
    }

    /// Filters with no wait. See [`DeviceView::filter_later`].
    #[doc(alias("indirect", "draw_indirect"))]
    pub fn filter_later<T: Storage>(
        &self,
        mask: &DeviceMask,
        target: &mut DeviceBatch<E, T>,
    ) -> Result<Later<u32>, Error> {
        self.view().filter_later(mask, target)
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
        on!(device, take(target, *self, indices))
    }

    fn check_mask(&self, mask: &DeviceMask) -> Result<(), Error> {
        self.device().check_same_device(mask.words.device())?;
        equal_lengths(["batch", "mask"], [self.len(), mask.len()])?;
        Ok(indexable(self.len())?)
    }

    /// Copies the elements whose bit is set. A GPU is waited for, since it knows how many they are.
    ///
    /// It is an error if the lengths differ.
    pub fn filter(&self, mask: &DeviceMask) -> Result<DeviceBatch<E, S>, Error> {
        let mut kept = self.device().zeros(0)?;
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
        on!(self.device(), filter(target, *self, mask.words.view()))
    }

    /// Like [`filter_into`](Self::filter_into), with no wait: the number of kept elements stays on the device.
    ///
    /// `target` gets the length of `self`, and is zero after the kept elements. The count is an operand of
    /// `fuse!`, which can write it into the arguments of an indirect draw.
    pub fn filter_later<T: Storage>(
        &self,
        mask: &DeviceMask,
        target: &mut DeviceBatch<E, T>,
    ) -> Result<Later<u32>, Error> {
        self.check_mask(mask)?;
        self.device().check_same_device(target.device())?;
        let count = fuse! { later sum |words = mask.words| words.bit_count() as u32 }?;
        on!(self.device(), filter_padded(target, *self, mask.words.view())).map(|()| count)
    }
}

impl<P: Primitive, S: Storage> DeviceView<'_, P, S> {
    /// Returns the sum before each number, and then that of all.
    ///
    /// They have the bits of [`View::prefix_sums`]. It is an error if an integer sum does not fit: a GPU
    /// does not wait, and gives that error when the sums are read.
    pub fn prefix_sums(&self) -> Result<DeviceBatch<P, S>, Error> {
        let mut sums = self.device().zeros(self.len() + 1)?;
        on!(self.device(), prefix_sums(sums.view_mut(), *self)).map(|()| sums)
    }
}

macro_rules! forward_to_view {
    ($($Batch:ident: $View:ident, in $Home:ty, by $Mask:ty, or $Error:ty;)+) => {$(
        impl<E: Element, S: Storage> $Batch<E, S> {
            #[doc = concat!("Copies the elements at `indices`. See [`", stringify!($View), "::take`].")]
            #[doc(alias("gather", "permute", "reorder"))]
            pub fn take(&self, indices: impl Input<Element = u32, Home = $Home>) -> Result<Self, $Error> {
                self.view().take(indices)
            }

            /// Like [`take`](Self::take), in the memory of `target`, which gets the length of `indices`.
            pub fn take_into<T: Storage>(
                &self,
                indices: impl Input<Element = u32, Home = $Home>,
                target: &mut $Batch<E, T>,
            ) -> Result<(), $Error> {
                self.view().take_into(indices, target)
            }

            #[doc = concat!("Copies the elements whose bit is set. See [`", stringify!($View), "::filter`].")]
            #[doc(alias("compact", "cull"))]
            pub fn filter(&self, mask: &$Mask) -> Result<Self, $Error> {
                self.view().filter(mask)
            }

            /// Like [`filter`](Self::filter), in the memory of `target`, which gets the length that it needs.
            pub fn filter_into<T: Storage>(&self, mask: &$Mask, target: &mut $Batch<E, T>) -> Result<(), $Error> {
                self.view().filter_into(mask, target)
            }
        }

        impl<P: Primitive, S: Storage> $Batch<P, S> {
            #[doc = concat!("Returns the sum before each number, and then that of all. See [`", stringify!($View), "::prefix_sums`].")]
            #[doc(alias("scan", "cumsum"))]
            pub fn prefix_sums(&self) -> Result<Self, $Error> {
                self.view().prefix_sums()
            }
        }
    )+};
}
forward_to_view! {
    Batch: View, in Host, by BitMask, or batch::Error;
    DeviceBatch: DeviceView, in Device, by DeviceMask, or Error;
}
