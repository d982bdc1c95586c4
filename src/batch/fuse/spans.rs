//! Batches, views and slices as operands on the CPU.
#![allow(unsafe_code)]

use core::marker::PhantomData;
use core::ops::Range;

use super::Host;
use super::on_host::OnHost;
use super::operand::{Extent, becomes_operand, operand};
use super::reduce::STRANDS;
use crate::batch::dispatch::Narrow;
use crate::batch::element::Shape;
use crate::batch::span::Span;
use crate::batch::strides::Pattern;
use crate::batch::transfer::Indices;
use crate::batch::{
    Arrangement, BLOCK, Batch, Element, EncodedView, Soa, Storage, Strides, View, ViewMut,
};
use crate::number::lanes::isa::Isa;

/// Elements to read. `WHOLE` says that they start a batch, so that lanes never straddle a block.
pub struct Reader<'a, E, S, const WHOLE: bool>(pub(super) View<'a, E, S>);

/// Elements to read and write. `WHOLE` is as in [`Reader`].
pub struct Writer<'a, E, S, const WHOLE: bool> {
    view: ViewMut<'a, E, S>,
    fate: Fate,
}

/// What a body does with a `mut` operand. A whole word: after a `bool` comes padding, around which
/// the operands would be copied in misaligned pieces that stall a short call.
#[derive(Clone, Copy, PartialEq)]
#[repr(usize)]
enum Fate {
    Updated,
    /// Never read, so it may be staged.
    Overwritten,
}

impl<'a, E, S, const WHOLE: bool> Writer<'a, E, S, WHOLE> {
    #[inline(always)]
    pub(super) fn new(view: ViewMut<'a, E, S>) -> Self {
        Self { view, fate: Fate::Updated }
    }
}

const fn may_straddle<S: Arrangement, At: Indices>(whole: bool) -> bool {
    matches!(S::PATTERN, Pattern::Blocked) && At::CONSECUTIVE && !whole
}

operand!(
    [E: Element, S: Arrangement, const WHOLE: bool] Reader<'_, E, S, WHOLE>,
    in Host, as E::In<B>, |reader| Extent::Exactly(reader.0.len())
);
operand!(
    [E: Element, S: Arrangement, const WHOLE: bool] Writer<'_, E, S, WHOLE>,
    in Host, as E::In<B>, |writer| Extent::Exactly(writer.view.len()),
    #[inline(always)]
    fn overwritten(self, bits: u64) -> Self {
        let may_stage = bits & 1 == 1 && self.view.span().has_whole_runs();
        Self { fate: if may_stage { Fate::Overwritten } else { Fate::Updated }, ..self }
    }
);

impl<E: Element, S: Arrangement, const WHOLE: bool> OnHost for Reader<'_, E, S, WHOLE> {
    const BYTES: usize = size_of::<E>();
    const STREAMS: usize =
        if matches!(S::PATTERN, Pattern::Soa | Pattern::Scattered) { E::COMPONENTS } else { 1 };

    #[inline(always)]
    fn prefetch(&self, blocks: Range<usize>) {
        self.0.span().prefetch::<Narrow>(blocks);
    }

    #[inline(always)]
    unsafe fn load<I: Isa, At: Indices>(&self, at: At) -> E::In<I> {
        let span = self.0.span().starting_a_block_if(WHOLE);
        // SAFETY: the caller keeps `at` in range, and the view may read.
        unsafe {
            if const { may_straddle::<S, At>(WHOLE) }
                && let Some(scattered) = span.straddling::<I>(at.index(0))
            {
                return span.load::<I, _>(scattered);
            }
            span.load::<I, At>(at)
        }
    }
}

impl<E: Element, S: Arrangement, const WHOLE: bool> OnHost for Writer<'_, E, S, WHOLE> {
    const BYTES: usize = Reader::<E, S, WHOLE>::BYTES;
    const STREAMS: usize = Reader::<E, S, WHOLE>::STREAMS;

    #[inline(always)]
    fn prefetch(&self, blocks: Range<usize>) {
        if self.fate == Fate::Overwritten {
            self.view.span().prefetch_cut_lines::<Narrow>(blocks);
        } else {
            self.view.span().prefetch::<Narrow>(blocks);
        }
    }

    #[inline(always)]
    unsafe fn stage(&self, blocks: Range<usize>, scratch: &mut &mut [u8]) -> Self {
        let bytes = (blocks.len() * BLOCK * size_of::<E>()).next_multiple_of(64);
        let (span, room) = (
            self.view.span(),
            if self.fate == Fate::Overwritten { scratch.split_off_mut(..bytes) } else { None },
        );
        let fate = if room.is_some() { Fate::Overwritten } else { Fate::Updated };
        let span = room.map_or(span, |room| span.moved_to(room.as_mut_ptr(), blocks));
        // SAFETY: the caller uses only `blocks`, which the room holds, and only while it lasts.
        Self { view: unsafe { ViewMut::from_span(span) }, fate }
    }

    #[inline(always)]
    unsafe fn flush(&self, staged: &Self, blocks: Range<usize>) {
        if staged.fate == Fate::Overwritten {
            // SAFETY: both hold `blocks`, apart from each other, and the view may write.
            unsafe { self.view.span().stream_from::<Narrow>(staged.view.span(), blocks) }
        }
    }

    #[inline(always)]
    unsafe fn load<I: Isa, At: Indices>(&self, at: At) -> E::In<I> {
        // SAFETY: the caller keeps `at` in range.
        unsafe { Reader::<E, S, WHOLE>(self.view.view()).load::<I, At>(at) }
    }

    #[inline(always)]
    unsafe fn store<I: Isa, At: Indices>(&self, at: At, value: E::In<I>) {
        let span = self.view.span().starting_a_block_if(WHOLE);
        // SAFETY: the caller keeps `at` in range and to one thread, and the view may write.
        unsafe {
            if const { may_straddle::<S, At>(WHOLE) }
                && let Some(scattered) = span.straddling::<I>(at.index(0))
            {
                return span.store::<I, _>(scattered, value);
            }
            span.store::<I, At>(at, value);
        }
    }
}

becomes_operand!([E: Element, S: Storage] Read |batch: Batch<E, S>| -> Reader<'a, E, S, true> {
    Reader(batch.view())
});
becomes_operand!([E: Element, S: Storage] Write |batch: Batch<E, S>| -> Writer<'a, E, S, true> {
    Writer::new(batch.view_mut())
});
becomes_operand!([E: Element, S: Arrangement] Read |view: View<'_, E, S>| -> Reader<'a, E, S, false> {
    Reader(*view)
});
becomes_operand!([E: Element, S: Arrangement] Read |view: ViewMut<'_, E, S>| -> Reader<'a, E, S, false> {
    Reader(view.view())
});
becomes_operand!([E: Element, S: Arrangement] Write |view: ViewMut<'_, E, S>| -> Writer<'a, E, S, false> {
    Writer::new(view.view_mut())
});

operand!([E: Element] EncodedView<'_, E>, in Host, as E::In<B>, |view| Extent::Exactly(view.len()));
becomes_operand!([E: Element] Read |view: EncodedView<'_, E>| -> EncodedView<'a, E> { *view });

impl<E: Element> OnHost for EncodedView<'_, E> {
    #[inline(always)]
    unsafe fn load<I: Isa, At: Indices>(&self, at: At) -> E::In<I> {
        // SAFETY: the caller keeps `at` in range.
        unsafe { self.decode_lanes::<I>(at) }
    }
}

/// The running totals of one tile: element `i` reads and writes total `i % STRANDS`.
pub struct Totals<'a, E: Element> {
    span: Span<E, Soa>,
    borrow: PhantomData<&'a mut [E::Scalar]>,
}

/// Indices taken modulo [`STRANDS`], which every width divides.
#[derive(Clone, Copy)]
struct Strands<At>(At);

impl<At: Indices> Indices for Strands<At> {
    const CONSECUTIVE: bool = At::CONSECUTIVE;

    #[inline(always)]
    fn index(self, lane: usize) -> usize {
        self.0.index(lane) % STRANDS
    }
}

impl<'a, E: Element> Totals<'a, E> {
    const STRIDES: Strides = {
        let row = STRANDS * E::SCALAR;
        Strides { element: E::SCALAR, block: BLOCK * E::SCALAR, row, column: row * E::ROWS }
    };

    /// `columns` holds `STRANDS` totals of each component in turn.
    #[inline(always)]
    pub(super) fn new(columns: &'a mut [E::Scalar]) -> Self {
        assert!(columns.len() >= STRANDS * E::COMPONENTS);
        Self {
            span: Span::new(columns.as_mut_ptr().cast(), STRANDS, Self::STRIDES),
            borrow: PhantomData,
        }
    }
}

operand!([E: Element] Totals<'_, E>, in Host, as E::In<B>, |_| Extent::Any);

impl<E: Element> OnHost for Totals<'_, E> {
    #[inline(always)]
    unsafe fn load<I: Isa, At: Indices>(&self, at: At) -> E::In<I> {
        // SAFETY: the indices are below `STRANDS`, for which `new` checked the room.
        unsafe { self.span.load::<I, _>(Strands(at)) }
    }

    #[inline(always)]
    unsafe fn store<I: Isa, At: Indices>(&self, at: At, value: E::In<I>) {
        // SAFETY: as in `load`, and the borrow is exclusive.
        unsafe { self.span.store::<I, _>(Strands(at), value) }
    }
}
