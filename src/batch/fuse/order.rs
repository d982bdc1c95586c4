//! The order in which a sweep visits its blocks, so that one core keeps the memory bus busy.

use core::ops::Range;

use super::host::OnHost;
use crate::batch::BLOCK;

/// Work of more bytes than this is taken to come from memory.
const BEYOND_CACHE: usize = 32 << 20;
/// A core reaches its full rate only when it walks about this many places at once.
const STREAMS_WANTED: usize = 8;
/// About how many bytes are worked on between two rounds of prefetching.
const PIECE: usize = 1536;
/// How many pieces ahead to prefetch.
const AHEAD: usize = 2;

#[derive(Clone, Copy)]
pub enum Order {
    /// From the first block to the last.
    Forward,
    /// In small pieces, from several stretches in turn, each piece fetched ahead.
    Streaming,
}

impl Order {
    #[inline(always)]
    pub fn for_len<O: OnHost>(len: usize) -> Self {
        if len > BEYOND_CACHE / O::BYTES.max(1) { Self::Streaming } else { Self::Forward }
    }

    /// Gives `sweep` each of `blocks` exactly once.
    #[inline(always)]
    pub fn visit(self, operands: &impl OnHost, blocks: Range<usize>, sweep: impl Fn(Range<usize>)) {
        match self {
            Self::Forward => sweep(blocks),
            Self::Streaming => stream(operands, blocks, sweep),
        }
    }
}

#[inline(never)]
fn stream<O: OnHost>(operands: &O, blocks: Range<usize>, sweep: impl Fn(Range<usize>)) {
    let piece = PIECE.div_ceil(BLOCK * O::BYTES.max(1));
    let ways = (STREAMS_WANTED / O::STREAMS.max(1)).max(1);
    // An odd number of pieces keeps the stretches from competing for cache sets.
    let stretch = (blocks.len().div_ceil(ways * piece) | 1) * piece;
    for offset in (0..stretch).step_by(piece) {
        for start in (blocks.start + offset..blocks.end).step_by(stretch) {
            (0..piece).for_each(|block| operands.prefetch(start + AHEAD * piece + block));
            sweep(start..blocks.end.min(start + piece));
        }
    }
}
