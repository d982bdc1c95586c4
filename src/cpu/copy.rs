//! The methods of batches and views that copy elements: all of them, by the loop, or some.

use std::vec::Vec;

use super::sweep::copy;
use crate::batch::error::equal_lengths;
use crate::batch::owned::or_panic;
use crate::batch::view::zeroed_vec;
use crate::batch::{Arrangement, Batch, BitMask, Element, Error, Padding, Storage, View, ViewMut};

/// Copies the elements whose bit is set to the start of `target`, from `source` or else from itself.
pub fn keep_ones<E: Element>(
    mut target: ViewMut<'_, E, impl Arrangement>,
    source: Option<View<'_, E, impl Arrangement>>,
    words: &[u64],
) {
    let mut kept = 0;
    for (number, mut word) in words.iter().copied().enumerate() {
        while word != 0 {
            let index = 64 * number + word.trailing_zeros() as usize;
            let element = source.map_or_else(|| target.get(index), |source| source.get(index));
            target.set(kept, element.expect("a mask is as long as its batch"));
            (kept, word) = (kept + 1, word & (word - 1));
        }
    }
}

/// Sets each element for which `element` gives one. The first has the index `start`.
#[cfg_attr(not(feature = "rayon"), allow(unused_variables))]
pub fn fill_with<E: Element, S: Arrangement>(
    mut target: ViewMut<'_, E, S>,
    start: usize,
    may_share: bool,
    element: &(impl Fn(usize) -> Option<E> + Sync),
) {
    #[cfg(feature = "rayon")]
    if may_share && target.len() > 1 << 13 && super::pool::threads() > 1 {
        let middle = (target.len() / 2).next_multiple_of(64);
        let (left, right) = target.split_at(middle).expect("the middle is within");
        rayon::join(
            || fill_with(left, start, true, element),
            || fill_with(right, start + middle, true, element),
        );
        return;
    }
    for index in 0..target.len() {
        element(start + index).into_iter().for_each(|element| target.set(index, element));
    }
}

impl<E: Element, S: Arrangement> View<'_, E, S> {
    /// Copies the elements into a `Vec`. Panics if the memory cannot be had.
    #[must_use]
    pub fn to_vec(&self) -> Vec<E> {
        self.try_to_vec().unwrap_or_else(|_| {
            panic!("cannot allocate {} elements of {} bytes", self.len(), size_of::<E>())
        })
    }

    pub(crate) fn try_to_vec(&self) -> Result<Vec<E>, Error> {
        let mut elements = zeroed_vec(self.len())?;
        copy(ViewMut::from(&mut elements[..]), *self);
        Ok(elements)
    }

    /// Copies the elements into a batch of any storage. Panics if the memory cannot be had.
    #[must_use]
    pub fn to_batch<T: Storage>(&self) -> Batch<E, T> {
        or_panic(self.try_to_batch())
    }

    pub(crate) fn try_to_batch<T: Storage>(&self) -> Result<Batch<E, T>, Error> {
        let mut batch = Batch::zeros_with_padding(self.len(), Padding::default())?;
        copy(batch.view_mut(), *self);
        Ok(batch)
    }

    /// Copies the elements whose bit is set. It is an error if the lengths differ.
    pub fn filter<T: Storage>(&self, mask: &BitMask) -> Result<Batch<E, T>, Error> {
        let mut kept = Batch::new();
        self.filter_into(mask, &mut kept).map(|()| kept)
    }

    /// Like [`filter`](Self::filter), in the memory of `target`, which gets the length that it needs.
    pub fn filter_into<T: Storage>(
        &self,
        mask: &BitMask,
        target: &mut Batch<E, T>,
    ) -> Result<(), Error> {
        equal_lengths(["batch", "mask"], [self.len(), mask.len()])?;
        let count = mask.count_ones();
        target.try_reserve(count.saturating_sub(target.len()))?;
        target.clear();
        keep_ones(target.grow(count), Some(*self), mask.words());
        Ok(())
    }
}

impl<E: Element, S: Arrangement> ViewMut<'_, E, S> {
    /// Copies the elements into a `Vec`. Panics if the memory cannot be had.
    #[must_use]
    pub fn to_vec(&self) -> Vec<E> {
        self.view().to_vec()
    }

    /// Copies the elements into a batch of any storage. Panics if the memory cannot be had.
    #[must_use]
    pub fn to_batch<T: Storage>(&self) -> Batch<E, T> {
        self.view().to_batch()
    }

    /// Copies `source`, in any arrangement, over the elements. It is an error if the lengths differ.
    pub fn copy_from<T: Arrangement>(&mut self, source: View<'_, E, T>) -> Result<(), Error> {
        equal_lengths(["target", "source"], [self.len(), source.len()])?;
        copy(self.view_mut(), source);
        Ok(())
    }
}

impl<E: Element, S: Storage> Batch<E, S> {
    /// Copies a slice.
    #[must_use]
    pub fn from_slice(elements: &[E]) -> Self {
        View::from(elements).to_batch()
    }

    /// Copies the elements into a `Vec`.
    #[must_use]
    pub fn to_vec(&self) -> Vec<E> {
        self.view().to_vec()
    }

    /// Copies the elements into a batch of any storage, with the default padding.
    #[must_use]
    pub fn to_batch<T: Storage>(&self) -> Batch<E, T> {
        self.view().to_batch()
    }

    /// Copies the elements whose bit is set. It is an error if the lengths differ.
    #[doc(alias("compact", "cull"))]
    pub fn filter(&self, mask: &BitMask) -> Result<Self, Error> {
        self.view().filter(mask)
    }

    /// Like [`filter`](Self::filter), in the memory of `target`, which gets the length that it needs.
    pub fn filter_into<T: Storage>(
        &self,
        mask: &BitMask,
        target: &mut Batch<E, T>,
    ) -> Result<(), Error> {
        self.view().filter_into(mask, target)
    }

    /// Keeps the elements whose bit is set, in order. It is an error if the lengths differ.
    pub fn retain(&mut self, mask: &BitMask) -> Result<(), Error> {
        equal_lengths(["batch", "mask"], [self.len(), mask.len()])?;
        keep_ones(self.view_mut(), None::<View<'_, E, S>>, mask.words());
        self.truncate(mask.count_ones());
        Ok(())
    }

    /// Appends copies of `elements`.
    pub fn extend_from_slice(&mut self, elements: &[E]) {
        copy(self.grow(elements.len()), elements.into());
    }
}

impl<E: Element, S: Storage> From<&[E]> for Batch<E, S> {
    fn from(elements: &[E]) -> Self {
        Self::from_slice(elements)
    }
}

impl<E: Element, S: Storage> From<Vec<E>> for Batch<E, S> {
    /// Copies the elements, since a batch's storage is aligned more strictly.
    fn from(elements: Vec<E>) -> Self {
        Self::from_slice(&elements)
    }
}

impl<E: Element, S: Storage, const N: usize> From<[E; N]> for Batch<E, S> {
    fn from(elements: [E; N]) -> Self {
        Self::from_slice(&elements)
    }
}

impl<E: Element, S: Storage, T: Storage> From<&Batch<E, T>> for Batch<E, S> {
    fn from(batch: &Batch<E, T>) -> Self {
        batch.to_batch()
    }
}
