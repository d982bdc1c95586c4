//! The order in which a sweep visits its blocks, so that one core keeps the memory bus busy.
#![allow(unsafe_code)]

use core::ops::Range;

use super::on_host::OnHost;
use crate::batch::BLOCK;
use crate::batch::dispatch::{Narrow, is_intel};
use crate::number::lanes::isa::Isa;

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
    /// In small pieces, from several stretches in turn, each piece fetched ahead. An operand that
    /// is only overwritten is not fetched at all: it goes through a scratch and past the cache.
    Streaming,
}

impl Order {
    /// Streaming gains up to twice on an Intel server core. An AMD core prefetches better by itself,
    /// and loses up to a third by it.
    #[inline(always)]
    pub fn for_len<O: OnHost>(len: usize) -> Self {
        if len > BEYOND_CACHE / O::BYTES.max(1) && is_intel() {
            Self::Streaming
        } else {
            Self::Forward
        }
    }

    /// Gives `sweep` each of `blocks` exactly once, with operands that hold it.
    ///
    /// # Safety
    /// The blocks must lie within the operands, and be this thread's alone.
    #[inline(always)]
    pub unsafe fn visit<O: OnHost>(
        self,
        operands: &O,
        blocks: Range<usize>,
        sweep: impl Fn(&O, Range<usize>),
    ) {
        match self {
            Self::Forward => sweep(operands, blocks),
            // SAFETY: the caller's contract is the same.
            Self::Streaming => unsafe { stream(operands, blocks, sweep) },
        }
    }
}

/// Room for one piece of the overwritten operands. Dropping it ends the streaming, in a panic too.
#[repr(align(64))]
struct Scratch([u8; 8192]);

impl Drop for Scratch {
    fn drop(&mut self) {
        Narrow::finish_streaming();
    }
}

/// # Safety
/// As for [`Order::visit`].
#[inline(never)]
unsafe fn stream<O: OnHost>(operands: &O, blocks: Range<usize>, sweep: impl Fn(&O, Range<usize>)) {
    let piece = PIECE.div_ceil(BLOCK * O::BYTES.max(1));
    let ways = (STREAMS_WANTED / O::STREAMS.max(1)).max(1);
    // An odd number of pieces keeps the stretches from competing for cache sets.
    let stretch = (blocks.len().div_ceil(ways * piece) | 1) * piece;
    let mut scratch = Scratch([0; _]);
    for offset in (0..stretch).step_by(piece) {
        for start in (blocks.start + offset..blocks.end).step_by(stretch) {
            operands.prefetch(start + AHEAD * piece..start + (AHEAD + 1) * piece);
            let part = start..blocks.end.min(start + piece);
            // SAFETY: the handle ends with this round, and no other round has these blocks.
            unsafe {
                let staged = operands.stage(part.clone(), &mut &mut scratch.0[..]);
                sweep(&staged, part.clone());
                operands.flush(&staged, part);
            }
        }
    }
}
