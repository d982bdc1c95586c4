//! Walking through work beyond the cache so that one Intel core keeps the memory bus busy.
//!
//! The blocks are taken in small chunks, from several streams in turn, and each chunk is prefetched.
//! An AMD core prefetches better by itself, and loses up to a third by this.

use core::arch::x86_64::__cpuid;
use std::sync::LazyLock;

use super::index::Claim;
use super::operand::CpuOperand;
use crate::batch::BLOCK;

/// Work of more bytes than this is taken to come from memory.
const BEYOND_CACHE: usize = 32 << 20;
/// A core reaches its full rate only when it reads about this many sequential streams at once.
const STREAMS_WANTED: usize = 8;
/// About how many bytes are worked on between two bursts of prefetches.
const CHUNK: usize = 1536;
/// How many chunks ahead to prefetch.
const AHEAD: usize = 2;

#[inline(always)]
pub fn is_worth_streaming<O: CpuOperand>(len: usize) -> bool {
    static IS_INTEL: LazyLock<bool> = LazyLock::new(|| __cpuid(0).ebx.to_le_bytes() == *b"Genu");
    len > BEYOND_CACHE / O::BYTES.max(1) && *IS_INTEL
}

/// Gives `sweep` each whole block of `claim` once.
#[inline(never)]
pub fn stream<'n, O: CpuOperand>(
    handle: &O::Handle<'n>,
    claim: Claim<'n>,
    mut sweep: impl FnMut(&O::Handle<'n>, Claim<'n>),
) {
    let (blocks, chunk) = (claim.blocks(), CHUNK.div_ceil(BLOCK * O::BYTES.max(1)));
    let segments = (STREAMS_WANTED / O::STREAMS.max(1)).max(1);
    // An odd number of chunks keeps the segments from competing for cache sets.
    let segment = (blocks.len().div_ceil(segments * chunk) | 1) * chunk;
    for offset in (0..segment).step_by(chunk) {
        for start in (blocks.start + offset..blocks.end).step_by(segment) {
            O::prefetch(handle, start + AHEAD * chunk..start + (AHEAD + 1) * chunk);
            sweep(handle, claim.narrowed_to(start..start + chunk));
        }
    }
}
