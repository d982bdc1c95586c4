//! Walking through work beyond the cache so that one Intel core keeps the memory bus busy.
//!
//! The blocks are taken in small pieces, from several stretches in turn, each piece fetched ahead.
//! An operand that the body overwrites is not fetched at all: it goes through a scratch and past
//! the cache. `docs/batches.md` says what each of these gains. An AMD core prefetches better by
//! itself, and loses up to a third by them.
#![allow(unsafe_code)]

use core::arch::x86_64::{
    __cpuid, _MM_HINT_T0, _mm_loadu_si128, _mm_prefetch, _mm_sfence, _mm_stream_si128,
};
use core::convert::identity;
use core::ops::Range;
use std::sync::LazyLock;

use super::index::Claim;
use super::operand::{CpuOperand, Strips};
use crate::batch::BLOCK;

/// Work of more bytes than this is taken to come from memory.
const BEYOND_CACHE: usize = 32 << 20;
/// A core reaches its full rate only when it advances at about this many points at once.
const FRONTS_WANTED: usize = 8;
/// About how many bytes are worked on between two rounds of prefetching.
const PIECE: usize = 1536;
/// How many pieces ahead to prefetch.
const AHEAD: usize = 2;
const CACHE_LINE: usize = 64;

#[inline(always)]
pub fn is_worth_streaming<O: CpuOperand>(len: usize) -> bool {
    static IS_INTEL: LazyLock<bool> = LazyLock::new(|| __cpuid(0).ebx.to_le_bytes() == *b"Genu");
    len > BEYOND_CACHE / O::BYTES.max(1) && *IS_INTEL
}

/// Gives `sweep` each whole block of `claim` once, with a handle that serves for that call alone.
#[inline(never)]
pub fn stream<'n, O: CpuOperand>(
    handle: &O::Handle<'n>,
    claim: Claim<'n>,
    overwritten: u64,
    mut sweep: impl FnMut(&O::Handle<'n>, Claim<'n>),
) {
    let (blocks, piece) = (claim.blocks(), PIECE.div_ceil(BLOCK * O::BYTES.max(1)));
    let stretches = (FRONTS_WANTED / O::FRONTS.max(1)).max(1);
    // An odd number of pieces keeps the stretches from competing for cache sets.
    let stretch = (blocks.len().div_ceil(stretches * piece) | 1) * piece;
    let mut scratch = Scratch([0; _]);
    for offset in (0..stretch).step_by(piece) {
        for start in (blocks.start + offset..blocks.end).step_by(stretch) {
            let part = claim.narrowed_to(start..start + piece);
            let (mut staged, mut free) = (*handle, &mut scratch.0[..]);
            O::visit_strips(
                &mut staged,
                overwritten,
                &mut identity(
                    #[inline(always)]
                    |strips: Strips<'_>| {
                        strips.prefetch(start + AHEAD * piece..start + (AHEAD + 1) * piece);
                        if let Some(room) = strips.take_room(part, &mut free) {
                            strips.move_to(room, part);
                        }
                    },
                ),
            );
            sweep(&staged, part);
            let (mut real, mut free) = (*handle, &mut scratch.0[..]);
            O::visit_strips(
                &mut real,
                overwritten,
                &mut identity(
                    #[inline(always)]
                    |strips: Strips<'_>| {
                        if let Some(room) = strips.take_room(part, &mut free) {
                            // SAFETY: the strips may be written, and the part is within them and this
                            // thread's. No later round has its blocks, and the scratch ends with a fence.
                            unsafe { strips.stream_from(room, part) };
                        }
                    },
                ),
            );
        }
    }
}

/// Room for one piece of the overwritten operands. Dropping it ends the streaming, in a panic too.
#[repr(align(64))]
struct Scratch([u8; 8192]);

impl Drop for Scratch {
    fn drop(&mut self) {
        // SAFETY: every x86-64 CPU has it.
        unsafe { _mm_sfence() }
    }
}

impl Strips<'_> {
    #[inline(always)]
    fn address(&self, strip: usize, block: usize) -> *mut u8 {
        self.base.wrapping_add(strip * *self.pitch + block.wrapping_mul(self.block_stride))
    }

    /// Asks for the cache lines of `blocks`, which may lie past the end. Of replaced strips that is
    /// only a line that their end cuts, which streaming cannot bypass.
    #[inline(always)]
    fn prefetch(&self, blocks: Range<usize>) {
        // SAFETY: a prefetch never faults, and every x86-64 CPU has it.
        let prefetch = |address: *mut u8| unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) };
        for strip in 0..self.count {
            let (start, end) = (self.address(strip, blocks.start), self.address(strip, blocks.end));
            if !self.is_replaced {
                for line in 0..(blocks.len() * self.block_bytes).div_ceil(CACHE_LINE) {
                    prefetch(start.wrapping_add(CACHE_LINE * line));
                }
            } else if !end.addr().is_multiple_of(CACHE_LINE) {
                prefetch(end);
            }
        }
    }

    /// Takes room for `part` from the front of `free`, if the strips are replaced and it fits.
    #[inline(always)]
    fn take_room<'s>(&self, part: Claim<'_>, free: &mut &'s mut [u8]) -> Option<&'s mut [u8]> {
        let bytes = self.count * part.blocks().len() * self.block_bytes;
        if self.is_replaced {
            free.split_off_mut(..bytes.next_multiple_of(CACHE_LINE))
        } else {
            None
        }
    }

    /// Puts the blocks of `part`, and no others, in `room`, their strips back to back.
    #[inline(always)]
    fn move_to(self, room: &mut [u8], part: Claim<'_>) {
        *self.base = room.as_mut_ptr().wrapping_sub(part.blocks().start * self.block_bytes);
        if self.count > 1 {
            *self.pitch = part.blocks().len() * self.block_bytes;
        }
    }

    /// Copies the blocks of `part` from where [`move_to`](Self::move_to) put them, past the cache.
    ///
    /// # Safety
    /// Those blocks must be writable, and be left alone until a fence.
    #[inline(always)]
    unsafe fn stream_from(&self, room: &[u8], part: Claim<'_>) {
        let len = part.blocks().len() * self.block_bytes;
        for strip in 0..self.count {
            let source = room[strip * len..][..len].as_ptr();
            let target = self.address(strip, part.blocks().start);
            // Only whole cache lines gain; a part of one would cost a transfer of its own.
            let head = (target.addr().wrapping_neg() % CACHE_LINE).min(len);
            let tail = len - (len - head) % CACHE_LINE;
            // SAFETY: each access is within the strip's blocks, and the streamed ones are aligned.
            unsafe {
                if head > 0 {
                    source.copy_to_nonoverlapping(target, head);
                }
                for line in (head..tail).step_by(CACHE_LINE) {
                    for at in [line, line + 16, line + 32, line + 48] {
                        _mm_stream_si128(
                            target.add(at).cast(),
                            _mm_loadu_si128(source.add(at).cast()),
                        );
                    }
                }
                if tail < len {
                    source.add(tail).copy_to_nonoverlapping(target.add(tail), len - tail);
                }
            }
        }
    }
}
