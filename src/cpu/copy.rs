//! The methods of batches and views that copy between arrangements, which the loop does for them.

use std::vec::Vec;

use super::sweep::copy;
use crate::batch::error::equal_lengths;
use crate::batch::view::zeroed_vec;
use crate::batch::{Arrangement, Batch, Element, Error, Storage, View, ViewMut};

impl<E: Element, S: Arrangement> View<'_, E, S> {
    /// Copies the elements into a `Vec`. Panics if the memory cannot be had.
    #[must_use]
    pub fn to_vec(&self) -> Vec<E> {
        let Some(mut elements) = zeroed_vec(self.len()) else {
            panic!("cannot allocate {} elements of {} bytes", self.len(), size_of::<E>())
        };
        copy(ViewMut::from(&mut elements[..]), *self);
        elements
    }

    /// Copies the elements into a batch of any storage. Panics if the memory cannot be had.
    #[must_use]
    pub fn to_batch<T: Storage>(&self) -> Batch<E, T> {
        let mut batch = Batch::zeros(self.len());
        copy(batch.view_mut(), *self);
        batch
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
