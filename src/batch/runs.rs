//! Whole blocks of a span as runs of bytes, for prefetching them and for streaming to them.
#![allow(unsafe_code)]

use core::ops::Range;

use super::element::Shape;
use super::span::Span;
use super::strides::Pattern;
use super::transfer::InBlock;
use super::{Arrangement, BLOCK, Element, Strides};
use crate::number::lanes::isa::Isa;

impl<E: Element, S: Arrangement> Span<E, S> {
    /// Returns the number of runs that `blocks` blocks make, and the bytes in each.
    #[inline(always)]
    fn runs(blocks: usize) -> (usize, usize) {
        match S::PATTERN {
            Pattern::Aos => (1, blocks * BLOCK * size_of::<E>()),
            Pattern::Soa => (E::COMPONENTS, blocks * BLOCK * E::SCALAR),
            Pattern::Blocked => (1, blocks * BLOCK * E::SCALAR * E::COMPONENTS),
            Pattern::Strided | Pattern::Scattered => (0, 0),
        }
    }

    #[inline(always)]
    fn run(&self, block: usize, run: usize) -> *mut u8 {
        self.start(InBlock { block, first: 0 }).wrapping_add(run * self.strides().row)
    }

    /// Tests whether [`runs`](Self::runs) are exactly the bytes of the elements.
    #[inline(always)]
    pub fn has_whole_runs(&self) -> bool {
        match S::PATTERN {
            Pattern::Aos | Pattern::Soa => true,
            Pattern::Blocked => self.positions().0 == 0 && self.strides().block == Self::runs(1).1,
            Pattern::Strided | Pattern::Scattered => false,
        }
    }

    /// Asks for the cache lines of `blocks`. Steps and foreign strides are left to the CPU.
    #[inline(always)]
    pub fn prefetch<I: Isa>(&self, blocks: Range<usize>) {
        let (runs, bytes) = Self::runs(blocks.len());
        for run in 0..runs {
            for line in 0..bytes.div_ceil(64) {
                I::prefetch(self.run(blocks.start, run).wrapping_add(64 * line));
            }
        }
    }

    /// Asks only for the lines that the end of `blocks` cuts, which streaming cannot bypass.
    #[inline(always)]
    pub fn prefetch_cut_lines<I: Isa>(&self, blocks: Range<usize>) {
        for run in 0..Self::runs(1).0 {
            let end = self.run(blocks.end, run);
            if !end.addr().is_multiple_of(64) {
                I::prefetch(end);
            }
        }
    }

    /// Returns a span whose `blocks`, and no others, lie at `room`, their runs back to back.
    #[inline(always)]
    pub fn moved_to(&self, room: *mut u8, blocks: Range<usize>) -> Self {
        let (runs, bytes) = Self::runs(blocks.len());
        let strides =
            if runs > 1 { Strides { row: bytes, ..self.strides() } } else { self.strides() };
        Self::new(room.wrapping_sub(Self::runs(blocks.start).1), self.len(), strides)
    }

    /// Copies `blocks` from `source`, past the cache.
    ///
    /// # Safety
    /// Both must have whole runs and hold `blocks`; otherwise as for [`Isa::stream`].
    #[inline(always)]
    pub unsafe fn stream_from<I: Isa>(&self, source: Self, blocks: Range<usize>) {
        let (runs, bytes) = Self::runs(blocks.len());
        for run in 0..runs {
            // SAFETY: the run lies within each span.
            unsafe { I::stream(source.run(blocks.start, run), self.run(blocks.start, run), bytes) }
        }
    }
}
