//! An operand's memory under a brand, which makes its loads and stores safe. See [`super::index`].
#![allow(unsafe_code)]

use core::marker::PhantomData;

use super::index::{At, Brand, Indices, Len, Ragged};
use super::shuffle::Shuffles;
use crate::batch::element::{Components, unrolled};
use crate::batch::encoded::{decode, with_stored_type};
use crate::batch::span::Span;
use crate::batch::strides::Arranged;
use crate::batch::{
    Arrangement, BLOCK, BitMask, Element, EncodedView, InLanes, Strided, Strides, View, ViewMut,
};
use crate::number::{LaneMask, Number, Primitive};
use crate::vector::Vector;

/// The elements of a view that is borrowed for `'a`, mutably if `WRITE`. Threads share copies.
#[derive(Clone, Copy)]
pub struct Elements<'n, 'a, E, S, const STARTS_BLOCK: bool, const WRITE: bool> {
    span: Span<E, S>,
    marker: PhantomData<(Brand<'n>, &'a [E])>,
}

impl<'n, 'a, E: Element, S: Arrangement, const STARTS_BLOCK: bool>
    Elements<'n, 'a, E, S, STARTS_BLOCK, false>
{
    #[inline(always)]
    pub fn of(view: View<'a, E, S>, len: Len<'n>) -> Self {
        Self::of_span(view.span(), len)
    }
}

impl<'n, 'a, E: Element, S: Arrangement, const STARTS_BLOCK: bool>
    Elements<'n, 'a, E, S, STARTS_BLOCK, true>
{
    #[inline(always)]
    pub fn of_mut(view: ViewMut<'a, E, S>, len: Len<'n>) -> Self {
        Self::of_span(view.span(), len)
    }

    #[inline(always)]
    pub fn store<I: Shuffles, X: Indices>(&self, at: At<'n, I, X>, value: E::In<I>) {
        let (span, at) = (self.span.starting_a_block_if(STARTS_BLOCK), at.indices());
        // SAFETY: the brand keeps `at` in range and to this thread, and the view may write.
        unsafe {
            if const { Self::MAY_STRADDLE && X::CONSECUTIVE }
                && let Some(one_by_one) = straddling::<I>(span.positions().0, at.index(0))
            {
                return span.store::<I, _>(one_by_one, value);
            }
            span.store::<I, X>(at, value);
        }
    }
}

impl<'n, E: Element, S: Arrangement, const STARTS_BLOCK: bool, const WRITE: bool>
    Elements<'n, '_, E, S, STARTS_BLOCK, WRITE>
{
    const MAY_STRADDLE: bool = matches!(S::ARRANGED, Arranged::Blocked) && !STARTS_BLOCK;

    #[inline(always)]
    fn of_span(span: Span<E, S>, len: Len<'n>) -> Self {
        len.admit(span.len());
        assert!(!STARTS_BLOCK || span.positions().0 == 0);
        Self { span, marker: PhantomData }
    }

    #[inline(always)]
    pub fn load<I: Shuffles, X: Indices>(&self, at: At<'n, I, X>) -> E::In<I> {
        let (span, at) = (self.span.starting_a_block_if(STARTS_BLOCK), at.indices());
        // SAFETY: the brand keeps `at` in range and to this thread, and the view may read.
        unsafe {
            if const { Self::MAY_STRADDLE && X::CONSECUTIVE }
                && let Some(one_by_one) = straddling::<I>(span.positions().0, at.index(0))
            {
                return span.load::<I, _>(one_by_one);
            }
            span.load::<I, X>(at)
        }
    }

    /// The number of strips, and the bytes that one block takes in each.
    pub const STRIPS: (usize, usize) = match S::ARRANGED {
        Arranged::Aos => (1, BLOCK * size_of::<E>()),
        Arranged::Soa => (E::COMPONENTS, BLOCK * E::SCALAR),
        Arranged::Blocked => (1, BLOCK * E::SCALAR * E::COMPONENTS),
        Arranged::Strided | Arranged::Scattered => (0, 0),
    };

    #[inline(always)]
    pub fn strips(&mut self, is_overwritten: bool) -> Strips<'_> {
        let (count, block_bytes) = Self::STRIPS;
        let is_blocked = S::ARRANGED == Arranged::Blocked;
        let block_stride = if is_blocked { self.span.strides().block } else { block_bytes };
        let is_dense = count > 0 && block_stride == block_bytes && self.span.positions().0 == 0;
        let (base, pitch) = self.span.base_and_row_mut();
        let is_replaced = WRITE && is_overwritten && is_dense;
        Strips { base, pitch, count, block_stride, block_bytes, is_replaced }
    }
}

/// Returns the lanes from element `first` on, if they run over the end of a block of `Blocked`
/// whose element 0 lies at position `shift`.
#[inline(always)]
fn straddling<I: Shuffles>(shift: usize, first: usize) -> Option<Ragged> {
    let straddles = (shift + first) % BLOCK + I::WIDTH > BLOCK;
    straddles.then_some(Ragged { first, last: first + I::WIDTH - 1 })
}

/// [`Elements`] as strips of bytes that a sweep walks along: one, or one for each column of `Soa`.
/// Steps and foreign strides have none.
pub struct Strips<'e> {
    /// Where the first strip starts. Changing this, or the pitch, moves the elements' accesses.
    pub base: &'e mut *mut u8,
    /// The distance between strips.
    pub pitch: &'e mut usize,
    pub count: usize,
    pub block_stride: usize,
    pub block_bytes: usize,
    /// Whether the body writes every byte of each block's part of the strips, and reads none.
    pub is_replaced: bool,
}

/// The bits of a mask that is borrowed for `'a`, mutably if `WRITE`. A block is two whole bytes.
#[derive(Clone, Copy)]
pub struct Bits<'n, 'a, const WRITE: bool> {
    bytes: *mut u8,
    marker: PhantomData<(Brand<'n>, &'a BitMask)>,
}

// SAFETY: it stands for a borrow of plain words, and threads touch different blocks.
unsafe impl<const WRITE: bool> Sync for Bits<'_, '_, WRITE> {}

impl<'n, 'a> Bits<'n, 'a, false> {
    #[inline(always)]
    pub fn of(mask: &'a BitMask, len: Len<'n>) -> Self {
        len.admit(mask.len());
        Self { bytes: mask.words().as_ptr().cast_mut().cast(), marker: PhantomData }
    }
}

impl<'n, 'a> Bits<'n, 'a, true> {
    #[inline(always)]
    pub fn of_mut(mask: &'a mut BitMask, len: Len<'n>) -> Self {
        len.admit(mask.len());
        Self { bytes: mask.words_mut().as_mut_ptr().cast(), marker: PhantomData }
    }

    #[inline(always)]
    pub fn store<I: Shuffles, X: Indices>(&self, at: At<'n, I, X>, value: LaneMask<I>) {
        let bits = I::flags_to_bits(value.0);
        self.for_each_field(at, |lane, byte, shift, field| {
            // SAFETY: the brand keeps the bit in range, and its byte to this thread.
            unsafe { *byte = *byte & !(field << shift) | ((bits >> lane) as u8 & field) << shift };
        });
    }
}

impl<'n, const WRITE: bool> Bits<'n, '_, WRITE> {
    #[inline(always)]
    pub fn load<I: Shuffles, X: Indices>(&self, at: At<'n, I, X>) -> LaneMask<I> {
        let mut bits = 0;
        self.for_each_field(at, |lane, byte, shift, field| {
            // SAFETY: the brand keeps the bit in range, and its byte to this thread.
            bits |= u16::from(unsafe { *byte } >> shift & field) << lane;
        });
        LaneMask(I::flags_from_bits(bits))
    }

    /// Visits each group of lanes that lie side by side: its first lane, its byte, where in that
    /// it starts, and as many ones as it has lanes. A whole byte needs no read to write.
    #[inline(always)]
    fn for_each_field<I: Shuffles, X: Indices>(
        &self,
        at: At<'n, I, X>,
        mut visit: impl FnMut(usize, *mut u8, usize, u8),
    ) {
        let together = if X::CONSECUTIVE { I::WIDTH.min(8) } else { 1 };
        for lane in (0..I::WIDTH).step_by(together) {
            let index = at.indices().index(lane);
            let byte = (index / 8) ^ if cfg!(target_endian = "big") { 7 } else { 0 };
            let shift = if together == 8 { 0 } else { index % 8 };
            visit(lane, self.bytes.wrapping_add(byte), shift, u8::MAX >> (8 - together));
        }
    }
}

/// The elements of an encoded view.
#[derive(Clone, Copy)]
pub struct Encoded<'n, 'a, E>(EncodedView<'a, E>, Brand<'n>);

impl<'n, 'a, E: Element> Encoded<'n, 'a, E> {
    #[inline(always)]
    pub fn of(view: EncodedView<'a, E>, len: Len<'n>) -> Self {
        Self(view, len.admit(view.len()))
    }

    /// Each encoding has its own code, which stays out of the caller's loop.
    #[inline(always)]
    pub fn load<I: Shuffles, X: Indices>(&self, at: At<'n, I, X>) -> E::In<I> {
        I::enter(
            #[inline(always)]
            move || {
                with_stored_type!(self.0.parts().2, Stored => match const { E::COMPONENTS } {
                    2 => self.load_groups::<Stored, I, X, 2>(at),
                    3 => self.load_groups::<Stored, I, X, 3>(at),
                    4 => self.load_groups::<Stored, I, X, 4>(at),
                    _ => self.load_groups::<Stored, I, X, 1>(at),
                })
            },
        )
    }

    /// Loads `N` components at a time, where `N` divides their number.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn load_groups<Stored: Primitive, I: Shuffles, X: Indices, const N: usize>(
        &self,
        at: At<'n, I, X>,
    ) -> E::In<I> {
        let ((bytes, stride, encoding), mut value) = (self.0.parts(), E::In::<I>::ZERO);
        for group in 0..E::COMPONENTS / N {
            let base = bytes.as_ptr().wrapping_add(group * N * size_of::<Stored>()).cast_mut();
            let strides = Strides::of_whole::<Vector<Stored, N>>(stride);
            let span = Span::<Vector<Stored, N>, Strided>::new(base, self.0.len(), strides);
            // SAFETY: the brand keeps `at` in range, the bytes hold every element, and `load`
            // has chosen `Stored` by their encoding.
            let stored = unsafe { span.load::<I, _>(at.indices()) };
            unrolled!(few c in 0..N => {
                let decoded = decode::<_, E::Scalar>(stored[c], encoding.is_normalized());
                *value.component(group * N + c) = decoded.cast_into();
            });
        }
        value
    }
}
