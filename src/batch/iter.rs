//! Iterating over the elements of a view, and printing them.

use core::fmt::{self, Debug, Formatter};
use core::ops::Range;

use super::{Arrangement, Element, View, ViewMut};

/// An iterator over copies of the elements of a batch or a view.
#[derive(Clone)]
#[must_use]
pub struct Iter<'a, E, S> {
    view: View<'a, E, S>,
    indices: Range<usize>,
}

impl<E: Element, S: Arrangement> Iterator for Iter<'_, E, S> {
    type Item = E;

    #[inline]
    fn next(&mut self) -> Option<E> {
        self.view.get(self.indices.next()?)
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<E> {
        self.view.get(self.indices.nth(skipped)?)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indices.size_hint()
    }
}

impl<E: Element, S: Arrangement> DoubleEndedIterator for Iter<'_, E, S> {
    #[inline]
    fn next_back(&mut self) -> Option<E> {
        self.view.get(self.indices.next_back()?)
    }
}

impl<E: Element, S: Arrangement> ExactSizeIterator for Iter<'_, E, S> {}

impl<'a, E: Element, S: Arrangement> IntoIterator for View<'a, E, S> {
    type Item = E;
    type IntoIter = Iter<'a, E, S>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<E: Element, S: Arrangement> ViewMut<'_, E, S> {
    /// Iterates over copies of the elements.
    #[inline]
    pub fn iter(&self) -> Iter<'_, E, S> {
        self.view().iter()
    }
}

impl<'a, E: Element, S: Arrangement> View<'a, E, S> {
    /// Iterates over copies of the elements.
    #[inline]
    pub fn iter(&self) -> Iter<'a, E, S> {
        Iter { view: *self, indices: 0..self.len() }
    }

    pub(super) fn describe(&self, name: &str, f: &mut Formatter<'_>) -> fmt::Result
    where
        E: Debug,
    {
        const SHOWN: usize = 32;
        let elements = fmt::from_fn(|f| {
            let mut list = f.debug_list();
            list.entries(self.iter().take(SHOWN));
            if self.len() > SHOWN { list.finish_non_exhaustive() } else { list.finish() }
        });
        let mut fields = f.debug_struct(name);
        fields.field("arrangement", &S::ARRANGED).field("len", &self.len());
        fields.field("strides", &self.strides());
        if let (first, step) = self.span().positions()
            && (first, step) != (0, 1)
        {
            fields.field("first", &first).field("step", &step);
        }
        fields.field("elements", &elements).finish()
    }
}

impl<E: Element + Debug, S: Arrangement> Debug for View<'_, E, S> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.describe("View", f)
    }
}

impl<E: Element + Debug, S: Arrangement> Debug for ViewMut<'_, E, S> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.view().describe("ViewMut", f)
    }
}
