//! The batch that owns its elements.

use core::fmt::{self, Debug, Formatter};
use core::marker::PhantomData;
use core::ops::RangeBounds;
use core::slice;
use std::vec::Vec;

use super::element::{Anatomy, LINE};
use super::span::Span;
use super::strides::Arranged;
use super::view::Host;
use super::{Aos, BLOCK, Element, Error, Iter, Padding, Soa, Storage, Strides, View, ViewMut};

/// A growable list of elements, like a `Vec`, stored as [`Soa`], [`Blocked`](super::Blocked) or
/// [`Aos`](super::Aos).
///
/// Elements go in and out by value, since in two of the three they do not lie in one piece.
/// A method that grows the batch panics, with nothing changed, if the memory cannot be had.
pub struct Batch<E, S = Soa> {
    /// Plain bytes, which the allocator can zero lazily; the storage starts on a line within them.
    buffer: Vec<u8>,
    start: usize,
    len: usize,
    capacity: usize,
    strides: Strides,
    padding: Padding,
    marker: PhantomData<(E, S)>,
}

#[track_caller]
pub(crate) fn or_panic<T>(result: Result<T, Error>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("cannot allocate a batch: {error}"),
    }
}

/// Reserves capacity for `len` items in all. Where `Vec` would abort, this gives an error.
pub(crate) fn reserve_for<T>(items: &mut Vec<T>, len: usize) -> Result<(), Error> {
    let refusal = Error::OutOfMemory { bytes: len.saturating_mul(size_of::<T>()) };
    items.try_reserve_exact(len.saturating_sub(items.len())).or(Err(refusal))
}

impl<E: Element, S: Storage> Batch<E, S> {
    /// Returns an empty batch, which allocates nothing.
    #[must_use]
    pub fn new() -> Self {
        Self::with_capacity(0)
    }

    /// Returns an empty batch that can hold `capacity` elements.
    #[must_use]
    #[track_caller]
    pub fn with_capacity(capacity: usize) -> Self {
        or_panic(Self::with_padding(capacity, Padding::default()))
    }

    /// Returns an empty batch that can hold `capacity` elements, which keeps `padding` as it grows.
    ///
    /// It is an error if the size overflows or the memory cannot be had.
    pub fn with_padding(capacity: usize, padding: Padding) -> Result<Self, Error> {
        let (strides, bytes) = Strides::plan::<E, S>(capacity, padding)?;
        let allocated = if bytes == 0 { 0 } else { bytes + LINE - 1 };
        let buffer: Vec<u8> =
            bytemuck::try_zeroed_vec(allocated).or(Err(Error::OutOfMemory { bytes }))?;
        let start = if bytes == 0 { 0 } else { buffer.as_ptr().addr().wrapping_neg() % LINE };
        Ok(Self { buffer, start, len: 0, capacity, strides, padding, marker: PhantomData })
    }

    /// Returns `len` elements that are all zero.
    #[must_use]
    #[track_caller]
    pub fn zeros(len: usize) -> Self {
        Self { len, ..Self::with_capacity(len) }
    }

    /// Like [`zeros`](Self::zeros), with the padding and the errors of [`with_padding`](Self::with_padding).
    pub fn zeros_with_padding(len: usize, padding: Padding) -> Result<Self, Error> {
        Ok(Self { len, ..Self::with_padding(len, padding)? })
    }

    /// Returns the number of elements.
    #[inline]
    #[must_use]
    pub const fn len(&self) -> usize {
        self.len
    }

    /// Tests for having no elements.
    #[inline]
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Returns how many elements fit before the batch must move.
    #[must_use]
    pub const fn capacity(&self) -> usize {
        self.capacity
    }

    /// Returns where each component lies in [`as_bytes`](Self::as_bytes). Growing may change it.
    #[must_use]
    pub const fn strides(&self) -> Strides {
        self.strides
    }

    /// Returns the padding that the batch was made with.
    #[must_use]
    pub const fn padding(&self) -> Padding {
        self.padding
    }

    /// Borrows the elements.
    #[inline(always)]
    #[must_use]
    #[allow(unsafe_code)]
    pub fn view(&self) -> View<'_, E, S> {
        let base = self.buffer.as_ptr().wrapping_add(self.start).cast_mut();
        // SAFETY: the buffer holds `capacity >= len` elements at these strides, and is borrowed.
        unsafe { View::from_span(Span::new(base, self.len, self.strides), Host) }
    }

    /// Borrows the elements mutably.
    #[inline(always)]
    #[must_use]
    #[allow(unsafe_code)]
    pub fn view_mut(&mut self) -> ViewMut<'_, E, S> {
        let base = self.buffer.as_mut_ptr().wrapping_add(self.start);
        // SAFETY: as in `view`; the borrow is exclusive, and planned strides never overlap.
        unsafe { ViewMut::from_span(Span::new(base, self.len, self.strides), Host) }
    }

    /// Borrows a range, with the same strides. It is an error if that is reversed or too long.
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Result<View<'_, E, S>, Error> {
        self.view().slice(range)
    }

    /// Borrows a range mutably. See [`slice`](Self::slice).
    pub fn slice_mut(
        &mut self,
        range: impl RangeBounds<usize>,
    ) -> Result<ViewMut<'_, E, S>, Error> {
        self.view_mut().slice(range)
    }

    /// Returns an element, or `None` past the end.
    #[inline]
    #[must_use]
    pub fn get(&self, index: usize) -> Option<E> {
        self.view().get(index)
    }

    /// Replaces an element. Panics past the end.
    #[inline]
    #[track_caller]
    pub fn set(&mut self, index: usize, value: E) {
        self.view_mut().set(index, value);
    }

    /// Iterates over copies of the elements.
    #[inline]
    pub fn iter(&self) -> Iter<'_, E, S> {
        self.view().iter()
    }

    #[inline]
    #[track_caller]
    fn element(&self, index: usize) -> E {
        let Some(element) = self.get(index) else {
            panic!("index {index} is past the end of {} elements", self.len)
        };
        element
    }

    /// Reserves capacity for `additional` more elements, or returns an error and changes nothing.
    pub fn try_reserve(&mut self, additional: usize) -> Result<(), Error> {
        let needed = self.len.checked_add(additional).ok_or(Error::Overflow)?;
        if needed > self.capacity {
            let ample = self.copy_with_capacity(needed.max(self.capacity.saturating_mul(2)));
            *self = ample.or_else(|_| self.copy_with_capacity(needed))?;
        }
        Ok(())
    }

    /// Reserves capacity for `additional` more elements.
    #[inline]
    #[track_caller]
    pub fn reserve(&mut self, additional: usize) {
        if additional > self.capacity - self.len {
            or_panic(self.try_reserve(additional));
        }
    }

    /// Frees the capacity beyond the length.
    pub fn shrink_to_fit(&mut self) {
        if self.capacity > self.len {
            *self = self.clone();
        }
    }

    fn copy_with_capacity(&self, capacity: usize) -> Result<Self, Error> {
        let mut copy = Self { len: self.len, ..Self::with_padding(capacity, self.padding)? };
        if self.is_empty() {
        } else if S::ARRANGED == Arranged::Soa {
            let (from, to) = (self.strides.row, copy.strides.row);
            let (source, target) = (self.as_bytes(), copy.storage_mut());
            E::for_each_component(|c| {
                let (column, used) = (c.at.before / E::SCALAR, self.len * c.size);
                target[column * to..][..used].copy_from_slice(&source[column * from..][..used]);
            });
        } else {
            copy.storage_mut().copy_from_slice(self.as_bytes());
        }
        Ok(copy)
    }

    /// Appends an element.
    #[inline]
    pub fn push(&mut self, value: E) {
        self.reserve(1);
        self.len += 1;
        self.set(self.len - 1, value);
    }

    /// Appends `additional` elements of no particular value, and borrows them.
    #[track_caller]
    pub(crate) fn grow(&mut self, additional: usize) -> ViewMut<'_, E, S> {
        self.reserve(additional);
        self.len += additional;
        or_panic(self.slice_mut(self.len - additional..))
    }

    /// Removes and returns the last element.
    pub fn pop(&mut self) -> Option<E> {
        let last = self.get(self.len.checked_sub(1)?);
        self.len -= 1;
        last
    }

    /// Removes and returns an element, and moves the last one into its place. Panics past the end.
    #[track_caller]
    pub fn swap_remove(&mut self, index: usize) -> E {
        let removed = self.element(index);
        self.set(index, self.element(self.len - 1));
        self.len -= 1;
        removed
    }

    /// Shortens the batch to `len`, or lengthens it with copies of `value`.
    #[track_caller]
    pub fn resize(&mut self, len: usize, value: E) {
        self.truncate(len);
        self.grow(len - self.len).fill(value);
    }

    /// Keeps at most the first `len` elements.
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// Removes every element, and keeps the capacity.
    pub fn clear(&mut self) {
        self.len = 0;
    }

    fn byte_range(&self) -> core::ops::Range<usize> {
        let used = match S::ARRANGED {
            _ if self.is_empty() => 0,
            Arranged::Soa => self.strides.row * (E::DEPTH - 1) + self.len * E::SCALAR,
            Arranged::Blocked => self.strides.block * self.len.div_ceil(BLOCK),
            _ => self.len * size_of::<E>(),
        };
        self.start..self.start + used
    }

    /// Borrows the storage, which starts on 128 bytes. [`strides`](Self::strides) places each
    /// component in it; the bytes between them mean nothing.
    #[must_use]
    pub fn as_bytes(&self) -> &[u8] {
        &self.buffer[self.byte_range()]
    }

    /// Borrows the storage mutably. See [`as_bytes`](Self::as_bytes).
    ///
    /// It does not compile for [`Aos`] with a `bool` or an enum, since `as_slice` would show any bits as one.
    ///
    /// ```compile_fail,E0080
    /// use alinea::batch::{Aos, Batch};
    ///
    /// Batch::<bool, Aos>::zeros(1).as_bytes_mut()[0] = 2;
    /// ```
    #[must_use]
    pub fn as_bytes_mut(&mut self) -> &mut [u8] {
        const {
            assert!(
                !E::HAS_CHOICES || !matches!(S::ARRANGED, Arranged::Aos),
                "`as_bytes_mut` takes no `Aos` with a `bool` or an enum: copy from a `View::from_bytes`"
            );
        }
        self.storage_mut()
    }

    fn storage_mut(&mut self) -> &mut [u8] {
        let range = self.byte_range();
        &mut self.buffer[range]
    }
}

#[allow(unsafe_code)]
impl<E: Element> Batch<E, Aos> {
    /// Borrows the elements as a plain slice.
    #[must_use]
    pub fn as_slice(&self) -> &[E] {
        self.view().into_slice()
    }

    /// Borrows the elements as a plain mutable slice.
    ///
    /// It does not compile for a struct with gaps between or after its fields: assigning one would
    /// leave uninitialized bytes for [`as_bytes`](Self::as_bytes) to show.
    ///
    /// ```compile_fail,E0080
    /// use alinea::batch::{Aos, Batch, Element};
    ///
    /// #[derive(Clone, Copy, Element)]
    /// struct Stamp(f64, u32);
    ///
    /// Batch::<Stamp, Aos>::zeros(1).as_mut_slice()[0] = Stamp(1.0, 2);
    /// ```
    #[must_use]
    pub fn as_mut_slice(&mut self) -> &mut [E] {
        const {
            assert!(
                !E::HAS_GAPS,
                "`as_mut_slice` takes no struct with padding: fill that with a field, or use `set` or `view_mut`"
            );
        }
        if self.is_empty() {
            return &mut [];
        }
        // SAFETY: as in `as_slice`, and every byte of an `E` has a value.
        unsafe { slice::from_raw_parts_mut(self.storage_mut().as_mut_ptr().cast(), self.len) }
    }
}

impl<E: Element, S: Storage> Clone for Batch<E, S> {
    /// Copies the elements and keeps the padding, with no spare capacity.
    fn clone(&self) -> Self {
        or_panic(self.copy_with_capacity(self.len))
    }
}

impl<E: Element, S: Storage> Default for Batch<E, S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<E: Element + Debug, S: Storage> Debug for Batch<E, S> {
    /// Shows the strides and the first 32 elements.
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.view().describe("Batch", f)
    }
}

impl<E: Element + PartialEq, S: Storage, T: Storage> PartialEq<Batch<E, T>> for Batch<E, S> {
    fn eq(&self, other: &Batch<E, T>) -> bool {
        self.iter().eq(other)
    }
}

impl<E: Element, S: Storage> Extend<E> for Batch<E, S> {
    fn extend<I: IntoIterator<Item = E>>(&mut self, elements: I) {
        let elements = elements.into_iter();
        self.reserve(elements.size_hint().0);
        elements.for_each(|element| self.push(element));
    }
}

impl<E: Element, S: Storage> FromIterator<E> for Batch<E, S> {
    fn from_iter<I: IntoIterator<Item = E>>(elements: I) -> Self {
        let mut batch = Self::new();
        batch.extend(elements);
        batch
    }
}

impl<'a, E: Element, S: Storage> IntoIterator for &'a Batch<E, S> {
    type Item = E;
    type IntoIter = Iter<'a, E, S>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
