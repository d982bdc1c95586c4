//! The methods of batches and views that copy all their elements, by the loop.

use std::vec::Vec;

use super::sweep::copy;
use crate::batch::error::equal_lengths;
use crate::batch::owned::or_panic;
use crate::batch::view::zeroed_vec;
use crate::batch::{Arrangement, Batch, Element, Error, Padding, Storage, View, ViewMut};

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
