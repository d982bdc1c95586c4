//! Borrowed elements, with no copy, in the CPU's memory or a device's.
#![allow(unsafe_code)]

use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::RangeBounds;

use super::component::Component;
use super::element::{Anatomy, Makeup, Settler};
use super::span::{Span, Unaligned};
use super::{Aos, Arrangement, Element, Error, Soa, Strided, Strides};
use crate::number::operation::Binary;
use crate::number::{Kind, Primitive};

/// Whose memory a [`View`] borrows: [`Host`], or a device's.
///
/// ```
/// use alinea::Vec3;
/// use alinea::batch::{Aos, Place, View};
///
/// fn first_half<P: Place>(points: View<'_, Vec3, Aos, P>) -> Result<View<'_, Vec3, Aos, P>, P::Error> {
///     points.slice(..points.len() / 2)
/// }
/// assert_eq!(first_half(View::from(&[Vec3::X; 4][..]))?.len(), 2);
/// # Ok::<(), alinea::batch::Error>(())
/// ```
pub trait Place: Copy {
    /// What a refused call gives there.
    type Error: From<Error>;
}

/// The [`Place`] of plain batches and slices: the CPU's memory, with no `Device`.
#[derive(Clone, Copy, Debug)]
pub struct Host;

impl Place for Host {
    type Error = Error;
}

// SAFETY: a span is only an address; each access through it is `unsafe`.
unsafe impl<E: Send, S> Send for Span<E, S> {}
// SAFETY: as above.
unsafe impl<E: Sync, S> Sync for Span<E, S> {}

/// Elements that something else owns: part of a batch, a slice, a field of structs, or bytes.
///
/// It can be an operand of [`fuse!`](crate::fuse!). `P` says whose memory they are in: leave it
/// out for the CPU's, and write `cuda::DeviceView` for a GPU's.
pub struct View<'a, E, S = Soa, P = Host> {
    /// Readable in `place`, and written by nothing, for `'a`.
    span: Span<E, S>,
    place: P,
    borrow: PhantomData<&'a [E]>,
}

/// A [`View`] that can be written.
pub struct ViewMut<'a, E, S = Soa, P = Host> {
    /// Writable, reached by nothing else for `'a`, and with no two elements sharing a byte.
    view: View<'a, E, S, P>,
    borrow: PhantomData<&'a mut [E]>,
}

impl<E, S, P: Copy> Clone for View<'_, E, S, P> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<E, S, P: Copy> Copy for View<'_, E, S, P> {}

impl<'a, E: Element> From<&'a [E]> for View<'a, E, Aos> {
    #[inline(always)]
    fn from(slice: &'a [E]) -> Self {
        let strides = Strides::of_whole::<E>(size_of::<E>());
        Self::of(Span::new(slice.as_ptr().cast_mut().cast(), slice.len(), strides), Host)
    }
}

impl<'a, E: Element> From<&'a mut [E]> for ViewMut<'a, E, Aos> {
    #[inline(always)]
    fn from(slice: &'a mut [E]) -> Self {
        let strides = Strides::of_whole::<E>(size_of::<E>());
        Self::of(Span::new(slice.as_mut_ptr().cast(), slice.len(), strides), Host)
    }
}

#[cfg(feature = "batch")]
impl<'a, E: Element> View<'a, E, Aos> {
    /// Returns the elements as a plain slice.
    #[inline(always)]
    #[must_use]
    pub fn into_slice(self) -> &'a [E] {
        if self.is_empty() {
            return &[];
        }
        // SAFETY: such a view is part of a slice or of a batch, so its elements are aligned and valid.
        unsafe { core::slice::from_raw_parts(self.span.base().cast(), self.len()) }
    }
}

#[cfg(feature = "batch")]
impl<'a, E: super::Numeric> ViewMut<'a, E, Aos> {
    pub(crate) fn into_slice(self) -> &'a mut [E] {
        if self.is_empty() {
            return &mut [];
        }
        // SAFETY: as above, and the borrow moves.
        unsafe { core::slice::from_raw_parts_mut(self.span().base().cast(), self.len()) }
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
        Ok(Self::of(span, Host))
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
        Ok(Self::of(Span::in_bytes(bytes, offset, stride, len)?, Host))
    }
}

macro_rules! either_view {
    ($($View:ident)+) => {$(
        impl<E: Element, S: Arrangement, P: Place> $View<'_, E, S, P> {
            /// # Safety
            /// The memory must be as the view's first field says.
            #[inline(always)]
            pub(crate) const unsafe fn from_span(span: Span<E, S>, place: P) -> Self {
                Self::of(span, place)
            }

            /// Returns the number of elements.
            #[inline]
            #[must_use]
            pub const fn len(&self) -> usize {
                self.span().len()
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
                self.span().strides()
            }

            /// Narrows the view to `range`. It is an error if that is reversed or too long.
            pub fn slice(self, range: impl RangeBounds<usize>) -> Result<Self, P::Error> {
                Ok(Self::of(self.span().slice(range)?, self.place()))
            }

            /// Returns the elements before `middle`, and the rest. Past the end is an error.
            pub fn split_at(self, middle: usize) -> Result<(Self, Self), P::Error> {
                let (before, rest) = (self.span().slice(..middle)?, self.span().slice(middle..)?);
                Ok((Self::of(before, self.place()), Self::of(rest, self.place())))
            }
        }

        impl<'a, E: Element, S: Arrangement> $View<'a, E, S> {
            /// Returns an element, or `None` past the end.
            #[inline]
            #[must_use]
            pub fn get(&self, index: usize) -> Option<E> {
                // SAFETY: the index is in range, and the view may read.
                (index < self.len()).then(|| unsafe { self.span().read::<false>(index) })
            }

            /// Narrows the view to elements 0, `step`, `2 * step` and so on. Zero is an error.
            pub fn step_by(self, step: usize) -> Result<$View<'a, E, S::Stepped>, Error> {
                Ok($View::of(self.span().step_by(step)?, Host))
            }
        }
    )+};
}
either_view!(View ViewMut);

impl<E, S, P: Place> View<'_, E, S, P> {
    #[inline(always)]
    const fn of(span: Span<E, S>, place: P) -> Self {
        Self { span, place, borrow: PhantomData }
    }

    #[inline(always)]
    pub(crate) const fn span(&self) -> Span<E, S> {
        self.span
    }

    #[inline(always)]
    pub(crate) const fn place(&self) -> P {
        self.place
    }
}

impl<'a, E, S, P: Place> ViewMut<'a, E, S, P> {
    #[inline(always)]
    const fn of(span: Span<E, S>, place: P) -> Self {
        Self { view: View::of(span, place), borrow: PhantomData }
    }

    #[inline(always)]
    pub(crate) const fn span(&self) -> Span<E, S> {
        self.view.span
    }

    #[inline(always)]
    pub(crate) const fn place(&self) -> P {
        self.view.place
    }

    #[inline(always)]
    pub(crate) const fn into_view(self) -> View<'a, E, S, P> {
        self.view
    }

    /// Borrows the elements for reading.
    #[inline(always)]
    #[must_use]
    pub const fn view(&self) -> View<'_, E, S, P> {
        self.view
    }

    /// Borrows the elements for a while, for a method that takes the view by value.
    #[inline(always)]
    #[must_use]
    pub const fn view_mut(&mut self) -> ViewMut<'_, E, S, P> {
        ViewMut::of(self.span(), self.place())
    }
}

impl<E: Element, S: Arrangement> ViewMut<'_, E, S> {
    /// Replaces an element. Panics past the end.
    #[inline]
    #[track_caller]
    pub fn set(&mut self, index: usize, value: E) {
        assert!(index < self.len(), "index {index} is past the end of {} elements", self.len());
        // SAFETY: the index is in range, and the view may write.
        unsafe { self.span().write::<false>(index, value) }
    }

    /// Adds `term` to an element, component by component. Past the end it does nothing.
    #[cfg(feature = "batch")]
    #[inline(always)]
    pub(crate) fn add_if_present(&mut self, index: usize, term: E) {
        let Some(mut total) = self.get(index) else { return };
        let mut rooms = (MaybeUninit::uninit(), MaybeUninit::uninit());
        let from = components_of(&term, &mut rooms.0);
        let to: *mut u8 = match const { E::HAS_UNIONS } {
            true => components_of(&total, &mut rooms.1).cast_mut(),
            false => (&raw mut total).cast(),
        };
        E::for_each_component(
            #[inline(always)]
            // SAFETY: the component lies within both values, and the sum is settled before it is used.
            |c| unsafe { add_number(from.add(c.at.offset), to.add(c.at.offset), c) },
        );
        let sum = Span::<E, Aos>::new(to, 1, Strides::of_whole::<E>(size_of::<E>()));
        // SAFETY: every component there has a value.
        self.set(index, unsafe { sum.read::<true>(0) });
    }

    /// Sets every element to `value`.
    pub fn fill(&mut self, value: E) {
        for index in 0..self.len() {
            self.set(index, value);
        }
    }
}

/// A view of whole elements on the host, whose type only its value tells.
#[derive(Clone, Copy)]
#[cfg(feature = "batch")]
pub struct AnyView<'a> {
    element: core::any::TypeId,
    base: *mut u8,
    len: usize,
    borrow: core::marker::PhantomData<&'a ()>,
}

#[cfg(feature = "batch")]
impl<'a> AnyView<'a> {
    /// Gives `None` for any arrangement but `Aos`.
    #[inline(always)]
    pub(crate) fn new<E: Element, S: Arrangement>(view: View<'a, E, S>) -> Option<Self> {
        let (element, borrow) = (core::any::TypeId::of::<E>(), core::marker::PhantomData);
        let any = Self { element, base: view.span().base(), len: view.len(), borrow };
        matches!(S::ARRANGED, super::strides::Arranged::Aos).then_some(any)
    }

    #[inline(always)]
    pub(crate) fn downcast<E: Element>(self) -> Option<View<'a, E, Aos>> {
        if self.element != core::any::TypeId::of::<E>() {
            return None;
        }
        let span = Span::new(self.base, self.len, Strides::of_whole::<E>(size_of::<E>()));
        // SAFETY: this is the view that it was made of.
        Some(unsafe { View::from_span(span, Host) })
    }
}

// `ALIGNED` matters to a kernel, which would otherwise move single bytes.
impl<E: Element, S: Arrangement> Span<E, S> {
    /// # Safety
    /// The element must be in range and readable, and aligned if `ALIGNED`.
    #[inline(always)]
    pub(super) unsafe fn read<const ALIGNED: bool>(&self, index: usize) -> E {
        let mut value = MaybeUninit::<E>::zeroed();
        let whole = value.as_mut_ptr().cast::<u8>();
        // SAFETY: the caller vouches for the element, and `E` takes any bits that are settled.
        unsafe {
            if S::ARRANGED.keeps_elements_whole() && E::HAS_CHOICES {
                settle::<E>(self.address(index), whole);
            } else if S::ARRANGED.keeps_elements_whole() {
                copy::<E, ALIGNED>(self.address(index), whole);
            } else {
                E::for_each_component(
                    #[inline(always)]
                    |c| {
                        copy_number::<ALIGNED>(self.address_of(index, c), whole.add(c.at.offset), c)
                    },
                );
                if const { E::HAS_CHOICES } {
                    settle::<E>(whole, whole);
                }
            }
            value.assume_init()
        }
    }

    /// Leaves the gaps of a struct as they are, since the memory may be read as bytes.
    ///
    /// # Safety
    /// The element must be in range and writable, and aligned if `ALIGNED`.
    #[inline(always)]
    pub(super) unsafe fn write<const ALIGNED: bool>(&self, index: usize, value: E) {
        let mut room = MaybeUninit::uninit();
        let whole = components_of(&value, &mut room);
        // SAFETY: the caller vouches for the element, and each component lies within the value.
        unsafe {
            if S::ARRANGED.keeps_elements_whole() && !E::HAS_GAPS {
                copy::<E, ALIGNED>(whole, self.address(index));
            } else {
                E::for_each_component(
                    #[inline(always)]
                    |c| {
                        copy_number::<ALIGNED>(whole.add(c.at.offset), self.address_of(index, c), c)
                    },
                );
            }
        }
    }
}

/// Copies the parts that an element has, with its `bool`s and tags made valid. Other bytes stay as they are.
///
/// # Safety
/// `source` must have an `E`, or as many initialized bytes, and an `E` must be writable at `target`. The two are
/// the same or apart, and need no alignment.
#[inline(always)]
pub(crate) unsafe fn settle<E: Element>(source: *const u8, target: *mut u8) {
    struct Copying(*const u8, *mut u8);

    impl Settler for Copying {
        #[inline(always)]
        fn numbers(&mut self, offset: usize, bytes: usize) {
            // SAFETY: the part lies within both.
            unsafe { self.0.add(offset).copy_to(self.1.add(offset), bytes) }
        }

        #[inline(always)]
        fn choice<P: Primitive>(&mut self, offset: usize, valid: impl FnOnce(P) -> P) -> P {
            // SAFETY: as above, and an `E` has initialized the tags of the variants that it has.
            unsafe {
                let choice = valid(read(self.0.add(offset)));
                write(self.1.add(offset), choice);
                choice
            }
        }
    }

    E::Scalar::settle(0, &mut Copying(source, target));
}

/// Returns an address at which every component of a value is initialized: its own, or that of `room`.
#[inline(always)]
pub(crate) fn components_of<E: Element>(value: &E, room: &mut MaybeUninit<E>) -> *const u8 {
    let own = (&raw const *value).cast();
    if const { !E::HAS_UNIONS } {
        return own;
    }
    let copy = room.as_mut_ptr();
    // SAFETY: both are the place of an `E`.
    unsafe {
        copy.write_bytes(0, 1);
        settle::<E>(own, copy.cast());
    }
    copy.cast()
}

/// # Safety
/// A `T` must be readable at `source`, aligned or not.
#[inline(always)]
pub(crate) unsafe fn read<T: Copy>(source: *const u8) -> T {
    // SAFETY: the caller vouches for it.
    unsafe { (*(source as *const Unaligned<T>)).0 }
}

/// Returns the value with these bytes. Panics unless they are as many as its own.
#[inline(always)]
pub(crate) fn from_bytes<T: bytemuck::Pod>(bytes: &[u8]) -> T {
    assert!(bytes.len() == size_of::<T>());
    // SAFETY: the bytes are readable, and any make a `T`.
    unsafe { read(bytes.as_ptr()) }
}

/// # Safety
/// A `T` must be writable at `target`, aligned or not.
#[inline(always)]
pub(crate) unsafe fn write<T: Copy>(target: *mut u8, value: T) {
    // SAFETY: the caller vouches for it.
    unsafe { (*(target as *mut Unaligned<T>)).0 = value }
}

/// # Safety
/// A `T` must be readable at `source` and writable at `target`, both aligned if `ALIGNED`.
#[inline(always)]
unsafe fn copy<T: Copy, const ALIGNED: bool>(source: *const u8, target: *mut u8) {
    let (source, target) = (source.cast::<T>(), target.cast::<T>());
    // SAFETY: the caller vouches for both.
    unsafe {
        if ALIGNED { *target = *source } else { write(target.cast(), read::<T>(source.cast())) }
    }
}

/// # Safety
/// As for [`copy`], with one component.
#[inline(always)]
unsafe fn copy_number<const ALIGNED: bool>(source: *const u8, target: *mut u8, c: Component) {
    // SAFETY: the caller vouches for both.
    unsafe {
        // Moved as an integer, a float would take a register that the addresses need.
        match (c.kind, c.size) {
            (Kind::Float, 4) => copy::<f32, ALIGNED>(source, target),
            (Kind::Float, _) => copy::<f64, ALIGNED>(source, target),
            (_, 1) => copy::<u8, ALIGNED>(source, target),
            (_, 2) => copy::<u16, ALIGNED>(source, target),
            (_, 4) => copy::<u32, ALIGNED>(source, target),
            _ => copy::<u64, ALIGNED>(source, target),
        }
    }
}

/// # Safety
/// The component must be readable at `term`, and readable and writable at `total`.
#[cfg(feature = "batch")]
#[inline(always)]
unsafe fn add_number(term: *const u8, total: *mut u8, c: Component) {
    #[inline(always)]
    unsafe fn add<P: Primitive>(term: *const P, total: *mut P) {
        // SAFETY: the caller vouches for both.
        unsafe {
            write(total.cast(), P::binary(Binary::Add, read(total.cast()), read(term.cast())))
        }
    }
    // SAFETY: as above.
    unsafe {
        match (c.kind, c.size) {
            (Kind::Float, 4) => add::<f32>(term.cast(), total.cast()),
            (Kind::Float, _) => add::<f64>(term.cast(), total.cast()),
            (_, 1) => add::<u8>(term.cast(), total.cast()),
            (_, 2) => add::<u16>(term.cast(), total.cast()),
            (_, 4) => add::<u32>(term.cast(), total.cast()),
            _ => add::<u64>(term.cast(), total.cast()),
        }
    }
}

/// Returns `len` elements that are all zero, or `None` if the memory cannot be had.
#[cfg(feature = "batch")]
pub(crate) fn zeroed_vec<E: Element>(len: usize) -> Result<std::vec::Vec<E>, Error> {
    let refusal = Error::OutOfMemory { bytes: len.saturating_mul(size_of::<E>()) };
    let zeros = bytemuck::try_zeroed_slice_box::<MaybeUninit<E>>(len).or(Err(refusal))?;
    // SAFETY: zeros make an `E`.
    Ok(unsafe { zeros.assume_init() }.into_vec())
}
