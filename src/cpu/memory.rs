//! The operands that lie in memory. A brand makes their loads and stores safe: see [`super::index`].
#![allow(unsafe_code)]

use core::mem::MaybeUninit;
use core::ops::Range;

use super::index::{At, Branded, InBlock, Indices, Len, Ragged};
use super::operand::{CpuOperand, CpuPlace};
use super::shuffle::Shuffles;
use super::transfer::from_words;
use super::words::Words;
use crate::batch::component::Position;
use crate::batch::element::{Anatomy, LeafVisitor};
use crate::batch::encoded::{decode, with_stored_type};
use crate::batch::span::Span;
use crate::batch::strides::Arranged;
use crate::batch::view::settle;
use crate::batch::{
    Aos, Arrangement, BLOCK, Element, EncodedView, InLanes, Numeric, Strided, Strides,
};
use crate::fuse::{Bits, Elements};
use crate::number::{LaneMask, Lanes, Number, Primitive, unrolled};
use crate::vector::Vector;

impl<E: Element, S: Arrangement, P: CpuPlace, const STARTS_BLOCK: bool, const WRITE: bool>
    CpuOperand for Elements<'_, E, S, P, STARTS_BLOCK, WRITE>
{
    type Handle<'n> = Branded<'n, Span<E, S>>;

    const BYTES: usize = size_of::<E>();
    const STREAMS: usize =
        if matches!(S::ARRANGED, Arranged::Soa | Arranged::Scattered) { E::COMPONENTS } else { 1 };
    const MAY_STAY_UNSORTED: bool = E::IS_FLOATS
        && E::COMPONENTS > 1
        && matches!(S::ARRANGED, Arranged::Aos)
        && E::CENSUS.bytes == size_of::<E>();

    #[inline(always)]
    fn open<'n>(&self, len: Len<'n>) -> Self::Handle<'n> {
        assert!(self.0.place().is_on_cpu());
        len.brand(self.0.span(), self.0.len())
    }

    #[inline(always)]
    fn load<'n, I: Shuffles, X: Indices>(handle: &Self::Handle<'n>, at: At<'n, I, X>) -> E::In<I> {
        let (span, at) = (handle.0.starting_a_block_if(STARTS_BLOCK), at.indices());
        // SAFETY: the brand keeps `at` in range and to this thread, and the view may read.
        unsafe {
            if const { may_straddle::<S, X>(STARTS_BLOCK) }
                && let Some(one_by_one) = straddling::<I>(span.positions().0, at.index(0))
            {
                return span.load::<I, _>(one_by_one);
            }
            span.load::<I, X>(at)
        }
    }

    #[inline(always)]
    fn store<'n, I: Shuffles, X: Indices>(
        handle: &Self::Handle<'n>,
        at: At<'n, I, X>,
        loaded: &E::In<I>,
        value: E::In<I>,
    ) {
        if const { !WRITE } {
            return;
        }
        let (span, at) = (handle.0.starting_a_block_if(STARTS_BLOCK), at.indices());
        // SAFETY: as in `load`, and the view may write.
        unsafe {
            if const { may_straddle::<S, X>(STARTS_BLOCK) }
                && let Some(one_by_one) = straddling::<I>(span.positions().0, at.index(0))
            {
                return span.store::<I, _>(one_by_one, loaded, value);
            }
            span.store::<I, X>(at, loaded, value);
        }
    }

    #[inline(always)]
    fn prefetch(handle: &Self::Handle<'_>, blocks: Range<usize>) {
        // Fetching a struct's columns ahead would fetch the fields that the body leaves alone.
        if E::IS_STRUCT && !S::ARRANGED.keeps_elements_whole() {
            return;
        }
        // The elements lie in one contiguous strip, or in one for each column.
        let (strips, block_bytes) = match S::ARRANGED {
            Arranged::Aos => (1, BLOCK * size_of::<E>()),
            Arranged::Soa => (E::COMPONENTS, BLOCK * E::SCALAR),
            Arranged::Blocked => (1, BLOCK * E::CENSUS.bytes),
            _ => return,
        };
        let (base, strides) = (handle.0.base(), handle.0.strides());
        let block_stride =
            if S::ARRANGED == Arranged::Blocked { strides.block } else { block_bytes };
        for strip in 0..strips {
            let start =
                base.wrapping_add(strip * strides.row + blocks.start.wrapping_mul(block_stride));
            for line in 0..(blocks.len() * block_bytes).div_ceil(LINE) {
                prefetch(start.wrapping_add(LINE * line));
            }
        }
    }
}

/// The bytes of a cache line.
pub const LINE: usize = 64;

/// Asks for a cache line, which need not exist.
#[inline(always)]
#[allow(unused_variables, reason = "other CPUs have no stable way to ask")]
pub fn prefetch(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, and every x86-64 CPU has it.
    unsafe {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
}

const fn may_straddle<S: Arrangement, X: Indices>(starts_block: bool) -> bool {
    matches!(S::ARRANGED, Arranged::Blocked) && X::CONSECUTIVE && !starts_block
}

// SAFETY: it only names memory, and only that of an `E` which is all initialized words.
unsafe impl<E: Element> bytemuck::Zeroable for Words<E> {}
// SAFETY: as above.
unsafe impl<E: Element> bytemuck::Pod for Words<E> {}

impl<E: Element, S: Arrangement> Span<E, S> {
    /// Whether a struct moves in one piece. Otherwise each leaf moves as an element of its own.
    const fn moves_as_words<I: Shuffles>() -> bool {
        E::IS_STRUCT && I::IS_FAST && S::ARRANGED.keeps_elements_whole() && Words::<E>::fits()
    }

    /// # Safety
    /// The elements `at` must be in range and readable. Consecutive ones must not straddle a block.
    #[inline(always)]
    pub unsafe fn load<I: Shuffles, X: Indices>(&self, at: X) -> E::In<I> {
        if const { !E::HAS_UNIONS || !S::ARRANGED.keeps_elements_whole() } {
            // SAFETY: the caller vouches for the elements, and only a union leaves a component unset.
            return unsafe { self.load_initialized::<I, X>(at) };
        }
        // In a user's slice, a variant may leave bytes uninitialized that another variant has.
        let mut copies = MaybeUninit::<[E; BLOCK]>::zeroed();
        let strides = Strides::of_whole::<E>(size_of::<E>());
        let copies = Span::<E, Aos>::new(copies.as_mut_ptr().cast(), BLOCK, strides);
        // SAFETY: the caller vouches for the elements, and a block has a zeroed copy for each lane.
        unsafe {
            for lane in 0..I::WIDTH {
                settle::<E>(self.address(at.index(lane)), copies.address(lane));
            }
            copies.load_initialized::<I, _>(InBlock { block: 0, first: 0 })
        }
    }

    /// # Safety
    /// As for `load`, and every component must be initialized.
    #[inline(always)]
    unsafe fn load_initialized<I: Shuffles, X: Indices>(&self, at: X) -> E::In<I> {
        let mut value = E::In::<I>::ZERO;
        if const { Self::moves_as_words::<I>() } {
            // SAFETY: the words are the bytes of the elements.
            let words = unsafe { self.recast::<Words<E>>().load_numbers::<I, X>(at) };
            Words::<E>::unpack(&words, &mut value);
        } else {
            E::visit_leaves::<I>(&mut value, &mut MoveLeaf::<_, _, _, false>(self, at));
        }
        value
    }

    /// Replaces what was `loaded`.
    ///
    /// # Safety
    /// The elements `at` must be in range and writable. Consecutive ones must not straddle a block.
    #[inline(always)]
    pub unsafe fn store<I: Shuffles, X: Indices>(
        &self,
        at: X,
        loaded: &E::In<I>,
        mut value: E::In<I>,
    ) {
        if const { Self::moves_as_words::<I>() } {
            let words = Words::<E>::pack(&mut value);
            // SAFETY: the words are the bytes of the elements.
            unsafe { self.recast::<Words<E>>().store_numbers::<I, X>(at, words) };
        } else {
            E::visit_changed_leaves::<I>(
                &mut value,
                loaded,
                &mut MoveLeaf::<_, _, _, true>(self, at),
            );
        }
    }
}

impl<E: Element> Span<E, Aos> {
    /// Stores every lane's element. Panics if `bytes` is too short.
    #[inline(always)]
    pub(super) fn store_at_start<I: Shuffles>(bytes: &mut [u8], value: E::In<I>) {
        let base = bytes[..I::WIDTH * size_of::<E>()].as_mut_ptr();
        let span = Self::new(base, I::WIDTH, Strides::of_whole::<E>(size_of::<E>()));
        // SAFETY: the elements are those bytes, and a store needs no alignment.
        unsafe { span.store::<I, _>(InBlock { block: 0, first: 0 }, &value, value) }
    }
}

/// Loads or stores each leaf of some elements, for which its maker vouches.
struct MoveLeaf<'s, E, S, X, const STORES: bool>(&'s Span<E, S>, X);

impl<E: Element, S: Arrangement, X: Indices, I: Shuffles, const STORES: bool> LeafVisitor<I>
    for MoveLeaf<'_, E, S, X, STORES>
{
    #[inline(always)]
    fn leaf<N: Numeric>(
        &mut self,
        lanes: &mut N::In<I>,
        loaded: Option<&N::In<I>>,
        start: Position,
    ) {
        let Self(span, at) = *self;
        // SAFETY: the leaf is the element, or one of its fields.
        unsafe {
            if const { E::IS_STRUCT && Span::<N, S::Field>::lie_in_columns::<I, X>() }
                && let Some(loaded) = loaded
            {
                span.field::<N>(start).store_changes::<I, X>(at, *loaded, *lanes);
            } else if const { E::IS_STRUCT && STORES } {
                span.field::<N>(start).store_numbers::<I, X>(at, *lanes);
            } else if const { E::IS_STRUCT } {
                *lanes = span.field::<N>(start).load_numbers::<I, X>(at);
            } else if const { STORES } {
                span.recast::<N>().store_numbers::<I, X>(at, *lanes);
            } else {
                *lanes = span.recast::<N>().load_numbers::<I, X>(at);
            }
        }
    }
}

/// Returns the lanes from element `first` on, if they run over the end of a block of `Blocked`
/// whose element 0 lies at position `shift`.
#[inline(always)]
fn straddling<I: Shuffles>(shift: usize, first: usize) -> Option<Ragged> {
    let straddles = (shift + first) % BLOCK + I::WIDTH > BLOCK;
    straddles.then_some(Ragged { first, last: first + I::WIDTH - 1 })
}

impl<P: CpuPlace, const WRITE: bool> CpuOperand for Bits<'_, P, WRITE> {
    type Handle<'n> = Branded<'n, Span<u64, Aos>>;

    #[inline(always)]
    fn open<'n>(&self, len: Len<'n>) -> Self::Handle<'n> {
        assert!(self.words.place().is_on_cpu());
        len.brand(self.words.span(), self.len)
    }

    #[inline(always)]
    fn load<'n, I: Shuffles, X: Indices>(
        handle: &Self::Handle<'n>,
        at: At<'n, I, X>,
    ) -> LaneMask<I> {
        let mut bits = 0;
        for_each_field(handle.0, at, |lane, byte, shift, field| {
            // SAFETY: the brand keeps the bit in range, and its block's two bytes to this thread.
            bits |= u16::from(unsafe { *byte } >> shift & field) << lane;
        });
        LaneMask(I::flags_from_bits(bits))
    }

    #[inline(always)]
    fn store<'n, I: Shuffles, X: Indices>(
        handle: &Self::Handle<'n>,
        at: At<'n, I, X>,
        _: &LaneMask<I>,
        value: LaneMask<I>,
    ) {
        if const { WRITE } {
            let bits = I::flags_to_bits(value.0);
            // SAFETY: as in `load`, and the words may be written.
            for_each_field(handle.0, at, |lane, byte, shift, field| unsafe {
                *byte = *byte & !(field << shift) | ((bits >> lane) as u8 & field) << shift;
            });
        }
    }
}

/// Visits each group of lanes whose bits lie side by side: its first lane, its byte, where in that
/// it starts, and as many ones as it has lanes. A whole byte needs no read to write.
#[inline(always)]
fn for_each_field<I: Shuffles, X: Indices>(
    words: Span<u64, Aos>,
    at: At<'_, I, X>,
    mut visit: impl FnMut(usize, *mut u8, usize, u8),
) {
    let together = if X::CONSECUTIVE { I::WIDTH.min(8) } else { 1 };
    for lane in (0..I::WIDTH).step_by(together) {
        let index = at.indices().index(lane);
        let byte = (index / 8) ^ if cfg!(target_endian = "big") { 7 } else { 0 };
        let shift = if together == 8 { 0 } else { index % 8 };
        visit(lane, words.base().wrapping_add(byte), shift, u8::MAX >> (8 - together));
    }
}

impl<E: Numeric> CpuOperand for EncodedView<'_, E> {
    type Handle<'n> = Branded<'n, Self>;

    #[inline(always)]
    fn open<'n>(&self, len: Len<'n>) -> Self::Handle<'n> {
        len.brand(*self, self.len())
    }

    /// Four components of any encoding lie within four words, so only their decoding differs.
    #[inline(always)]
    fn load<'n, I: Shuffles, X: Indices>(handle: &Self::Handle<'n>, at: At<'n, I, X>) -> E::In<I> {
        let (encoding, mut value) = (handle.0.parts().2, E::In::<I>::ZERO);
        unrolled!(few group in 0..E::COMPONENTS.div_ceil(4) => {
            let words = encoded_words::<E, I, X>(handle.0, at.indices(), 4 * group);
            let decoded = with_stored_type!(encoding, Stored => {
                decode_words::<Stored, E::Scalar, I>(&words, encoding.is_normalized())
            });
            unrolled!(few c in 0..4 => {
                if 4 * group + c < E::COMPONENTS {
                    *value.component(4 * group + c) = decoded[c];
                }
            });
        });
        value
    }
}

#[cfg_attr(optimized, inline(always))]
fn decode_words<Stored: Primitive, P: Primitive, I: Shuffles>(
    words: &[Lanes<u32, I>; 4],
    is_normalized: bool,
) -> [Lanes<P, I>; 4] {
    let mut components = [<Lanes<P, I> as InLanes<I>>::ZERO; 4];
    unrolled!(few c in 0..4 => { components[c] = decode::<_, P>(from_words::<Stored, I>(words, c), is_normalized).cast_into::<Lanes<P, I>>().into_register() });
    components
}

/// Returns the words that start at the component `first` of each lane's element.
#[cfg_attr(optimized, inline(always))]
fn encoded_words<E: Numeric, I: Shuffles, X: Indices>(
    view: EncodedView<'_, E>,
    at: X,
    first: usize,
) -> [Lanes<u32, I>; 4] {
    type Four = Vector<u32, 4>;
    let (bytes, stride, encoding) = view.parts();
    let start = move |lane| at.index(lane) * stride + first * encoding.size();
    let copies: [[u8; 16]; BLOCK];
    let (bytes, stride) = if X::CONSECUTIVE && bytes.len().saturating_sub(start(I::WIDTH - 1)) >= 16
    {
        (&bytes[start(0)..], stride)
    } else {
        core::hint::cold_path();
        copies = sixteen_bytes_each(bytes, I::WIDTH, &{ start });
        (copies.as_flattened(), 16)
    };
    let span = Span::<Four, Strided>::new(
        bytes.as_ptr().cast_mut(),
        I::WIDTH,
        Strides::of_whole::<Four>(stride),
    );
    // SAFETY: `bytes` holds 16 bytes at each lane's stride.
    let words: Vector<Lanes<u32, I>, 4> =
        unsafe { span.load_numbers::<I, _>(InBlock { block: 0, first: 0 }) };
    words.to_array()
}

/// Copies the bytes from each of `count` starts on, with zeros past the end.
#[inline(never)]
fn sixteen_bytes_each(
    bytes: &[u8],
    count: usize,
    start: &dyn Fn(usize) -> usize,
) -> [[u8; 16]; BLOCK] {
    let mut copies = [[0; 16]; BLOCK];
    for (lane, copy) in copies[..count].iter_mut().enumerate() {
        let rest = &bytes[start(lane)..];
        match rest.first_chunk() {
            Some(whole) => *copy = *whole,
            None => copy[..rest.len()].copy_from_slice(rest),
        }
    }
    copies
}
