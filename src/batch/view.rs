//! Borrowed elements, with no copy.
#![allow(unsafe_code)]

use core::fmt::{self, Debug, Formatter};
use core::marker::PhantomData;
use core::ops::{Range, RangeBounds};
use std::vec::Vec;

use super::error::equal_lengths;
use super::span::Span;
use super::{
    Aos, Arrangement, Batch, BitMask, Element, Error, Soa, Storage, Strided, Strides, fuse,
};

/// Elements that something else owns: part of a batch, a slice, a field of structs, or bytes.
///
/// It can be an operand of [`fuse!`](crate::fuse).
pub struct View<'a, E, S = Soa> {
    /// Readable, and written by nothing, for `'a`.
    span: Span<E, S>,
    borrow: PhantomData<&'a [E]>,
}

/// A [`View`] that can be written.
pub struct ViewMut<'a, E, S = Soa> {
    /// Writable, reached by nothing else for `'a`, and with no two elements sharing a byte.
    span: Span<E, S>,
    borrow: PhantomData<&'a mut [E]>,
}

impl<E, S> Clone for View<'_, E, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E, S> Copy for View<'_, E, S> {}

impl<'a, E: Element> From<&'a [E]> for View<'a, E, Aos> {
    #[inline(always)]
    fn from(slice: &'a [E]) -> Self {
        let strides = Strides::of_whole::<E>(size_of::<E>());
        Self {
            span: Span::new(slice.as_ptr().cast_mut().cast(), slice.len(), strides),
            borrow: PhantomData,
        }
    }
}

impl<'a, E: Element> From<&'a mut [E]> for ViewMut<'a, E, Aos> {
    #[inline(always)]
    fn from(slice: &'a mut [E]) -> Self {
        let strides = Strides::of_whole::<E>(size_of::<E>());
        Self {
            span: Span::new(slice.as_mut_ptr().cast(), slice.len(), strides),
            borrow: PhantomData,
        }
    }
}

impl<'a, E: Element> View<'a, E, Strided> {
    /// Views `len` elements that start `offset` bytes in and lie `stride` bytes apart.
    ///
    /// Nothing needs to be aligned, and the elements may overlap. Bytes are in the CPU's order.
    /// It is an error if they reach past the end. For integers that stand for floats, see
    /// [`EncodedView`](super::EncodedView).
    pub fn from_bytes(
        bytes: &'a [u8],
        offset: usize,
        stride: usize,
        len: usize,
    ) -> Result<Self, Error> {
        let span = Span::in_bytes((bytes as *const [u8]).cast_mut(), offset, stride, len)?;
        Ok(Self { span, borrow: PhantomData })
    }
}

impl<'a, E: Element> ViewMut<'a, E, Strided> {
    /// Like [`View::from_bytes`], but it is also an error if the elements overlap.
    pub fn from_bytes(
        bytes: &'a mut [u8],
        offset: usize,
        stride: usize,
        len: usize,
    ) -> Result<Self, Error> {
        if len > 1 && stride < size_of::<E>() {
            return Err(Error::Overlap { stride, size: size_of::<E>() });
        }
        Ok(Self { span: Span::in_bytes(bytes, offset, stride, len)?, borrow: PhantomData })
    }
}

macro_rules! either_view {
    ($($View:ident)+) => {$(
        impl<'a, E: Element, S: Arrangement> $View<'a, E, S> {
            /// # Safety
            /// The memory must be as the field `span` says.
            #[inline(always)]
            pub(crate) const unsafe fn from_span(span: Span<E, S>) -> Self {
                Self { span, borrow: PhantomData }
            }

            #[inline(always)]
            pub(crate) const fn span(&self) -> Span<E, S> {
                self.span
            }

            /// Returns the number of elements.
            #[inline]
            #[must_use]
            pub const fn len(&self) -> usize {
                self.span.len()
            }

            /// Tests for having no elements.
            #[inline]
            #[must_use]
            pub const fn is_empty(&self) -> bool {
                self.len() == 0
            }

            /// Returns the strides. A range keeps its parent's, and so do steps through columns.
            #[must_use]
            pub const fn strides(&self) -> Strides {
                self.span.strides()
            }

            /// Returns an element, or `None` past the end.
            #[inline]
            #[must_use]
            pub fn get(&self, index: usize) -> Option<E> {
                // SAFETY: the index is in range, and the view may read.
                (index < self.len()).then(|| unsafe { self.span.read(index) })
            }

            /// Narrows the view to `range`. It is an error if that is reversed or too long.
            pub fn slice(self, range: impl RangeBounds<usize>) -> Result<Self, Error> {
                Ok(Self { span: self.span.slice(range)?, borrow: PhantomData })
            }

            /// Narrows the view to elements 0, `step`, `2 * step` and so on. Zero is an error.
            pub fn step_by(self, step: usize) -> Result<$View<'a, E, S::Stepped>, Error> {
                Ok($View { span: self.span.step_by(step)?, borrow: PhantomData })
            }

            /// Returns the elements before `middle`, and the rest. Past the end is an error.
            pub fn split_at(self, middle: usize) -> Result<(Self, Self), Error> {
                let (before, rest) = (self.span.slice(..middle)?, self.span.slice(middle..)?);
                Ok((Self { span: before, borrow: PhantomData }, Self { span: rest, borrow: PhantomData }))
            }

            /// Copies the elements into a `Vec`. Panics if the memory cannot be had.
            #[must_use]
            pub fn to_vec(&self) -> Vec<E> {
                let Ok(mut elements) = bytemuck::try_zeroed_vec(self.len()) else {
                    panic!("cannot allocate {} elements of {} bytes", self.len(), size_of::<E>())
                };
                fuse::copy(ViewMut::from(&mut elements[..]), View { span: self.span, borrow: PhantomData });
                elements
            }

            /// Copies the elements into a batch of any storage. Panics if the memory cannot be had.
            #[must_use]
            pub fn to_batch<T: Storage>(&self) -> Batch<E, T> {
                let mut batch = Batch::zeros(self.len());
                fuse::copy(batch.view_mut(), View { span: self.span, borrow: PhantomData });
                batch
            }
        }

        impl<E: Element + Debug, S: Arrangement> Debug for $View<'_, E, S> {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                View { span: self.span, borrow: PhantomData }.describe(stringify!($View), f)
            }
        }
    )+};
}
either_view!(View ViewMut);

impl<'a, E: Element, S: Arrangement> View<'a, E, S> {
    /// Iterates over copies of the elements.
    #[inline]
    pub fn iter(&self) -> Iter<'a, E, S> {
        Iter { view: *self, indices: 0..self.len() }
    }

    /// Copies the elements whose bit is set. It is an error if the lengths differ.
    pub fn filter<T: Storage>(&self, mask: &BitMask) -> Result<Batch<E, T>, Error> {
        equal_lengths(["batch", "mask"], [self.len(), mask.len()])?;
        let mut kept = Batch::with_capacity(mask.count_ones());
        kept.extend(mask.iter_ones().filter_map(|index| self.get(index)));
        Ok(kept)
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
        fields.field("arrangement", &S::PATTERN).field("len", &self.len());
        fields.field("strides", &self.strides());
        if let (first, step) = self.span.positions()
            && (first, step) != (0, 1)
        {
            fields.field("first", &first).field("step", &step);
        }
        fields.field("elements", &elements).finish()
    }
}

impl<E: Element, S: Arrangement> ViewMut<'_, E, S> {
    /// Borrows the elements for reading.
    #[inline(always)]
    #[must_use]
    pub const fn view(&self) -> View<'_, E, S> {
        View { span: self.span, borrow: PhantomData }
    }

    /// Borrows the elements for a while, for a method that takes the view by value.
    #[inline(always)]
    #[must_use]
    pub const fn view_mut(&mut self) -> ViewMut<'_, E, S> {
        ViewMut { span: self.span, borrow: PhantomData }
    }

    /// Iterates over copies of the elements.
    #[inline]
    pub fn iter(&self) -> Iter<'_, E, S> {
        self.view().iter()
    }

    /// Replaces an element. Panics past the end.
    #[inline]
    #[track_caller]
    pub fn set(&mut self, index: usize, value: E) {
        assert!(index < self.len(), "index {index} is past the end of {} elements", self.len());
        // SAFETY: the index is in range, and the view may write.
        unsafe { self.span.write(index, value) }
    }

    /// Sets every element to `value`.
    pub fn fill(&mut self, value: E) {
        for index in 0..self.len() {
            self.set(index, value);
        }
    }

    /// Copies `source`, in any arrangement, over the elements. It is an error if the lengths differ.
    pub fn copy_from<T: Arrangement>(&mut self, source: View<'_, E, T>) -> Result<(), Error> {
        equal_lengths(["target", "source"], [self.len(), source.len()])?;
        fuse::copy(self.view_mut(), source);
        Ok(())
    }
}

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
