//! Moving wide `Aos` elements through shared memory.
//!
//! A thread that read its own element would touch other cache lines than its neighbours. Instead a
//! warp copies the run of all its elements, 16 bytes a thread, and each thread then picks its
//! element out of shared memory. A warp has its own room there, so no block ever waits.

use std::vec::Vec;

use super::access::{Accessor, Address, Direction, WIDEST, grain_of};
use super::listing::{Guard, Listing, Register, WARP, compute, emit};
use crate::number::Kind;
use crate::trace::{Addressing, Buffer, Type};

/// The bytes in one row of shared memory's banks.
const BANK_ROW: usize = 128;
/// The shared memory that every GPU gives a block.
pub const SHARED_LIMIT: usize = 48 * 1024;

/// Whether elements of this size are one instruction each, and so need no staging.
pub const fn is_one_access(size: usize) -> bool {
    grain_of(size) == size
}

/// Returns after how many bytes the copy in shared memory skips 16, if it must.
///
/// Threads meet in a bank unless their elements lie an odd number of accesses apart, which fails
/// only for a multiple of 32 bytes. A gap after each run of whole elements that fills whole rows
/// parts them, and leaves the warp's copy free of conflicts too.
fn gap_period(size: usize) -> Option<usize> {
    let shared_factor = 1 << (size | BANK_ROW).trailing_zeros();
    (shared_factor > WIDEST).then_some(size * BANK_ROW / shared_factor)
}

/// Returns the shared memory that a warp needs to move `moved` components of `elements` elements,
/// or `None` if threads should reach them directly.
pub fn room(buffer: &Buffer, moved: usize, elements: usize) -> Option<usize> {
    if !buffer.is_aos() || is_one_access(buffer.size) || 2 * moved <= buffer.components.len() {
        return None;
    }
    let bytes = buffer.size * elements;
    let room = bytes + gap_period(buffer.size).map_or(0, |period| bytes / period * WIDEST);
    (room <= SHARED_LIMIT).then_some(room)
}

/// A warp whose elements all exist.
#[derive(Clone, Copy)]
pub struct Stage {
    pub lane: Register,
    /// The index of its first element.
    pub start: Register,
    /// The address of its room in shared memory.
    pub room: Register,
    pub per_thread: usize,
}

/// What one thread carries in one round of a warp's copy.
pub struct Piece {
    guard: Guard,
    /// The bytes from the start of the run.
    offset: Register,
    global: Address,
    words: Vec<Register>,
}

impl Stage {
    /// Shares out an operand's run among the threads.
    pub fn pieces(&self, listing: &mut Listing, accessor: &Accessor<'_>) -> Vec<Piece> {
        let Addressing::Aos { grain } = accessor.buffer.addressing else { return Vec::new() };
        let (lane, size) = (self.lane, accessor.buffer.size);
        let run = listing.scaled(self.start, size, accessor.base);
        let own = compute!(listing, Type::U64, "mad.wide.u32", "{lane}, {grain}, {run}");
        let word = Type::Number(Kind::Unsigned, grain.min(4) as u8);
        let count = WARP * self.per_thread * size / grain;
        let piece = |first: usize| Piece {
            guard: Guard((count - first < WARP).then(|| {
                compute!(listing, Type::Truth, "setp.lt.u32", "{lane}, {}", count - first)
            })),
            offset: compute!(
                listing,
                Type::U32,
                "mad.lo.u32",
                "{lane}, {grain}, {}",
                first * grain
            ),
            global: Address { offset: first * grain, ..accessor.at(own) },
            words: (0..grain / word.size()).map(|_| listing.register(word)).collect(),
        };
        (0..count).step_by(WARP).map(piece).collect()
    }

    fn shared(&self, listing: &mut Listing, buffer: &Buffer, offset: Register) -> Address {
        let base = compute!(listing, Type::U32, "add.u32", "{}, {offset}", self.room);
        if let Some(period) = gap_period(buffer.size) {
            let gaps = compute!(listing, Type::U32, "div.u32", "{offset}, {period}");
            emit!(listing, "mad.lo.u32 {base}, {gaps}, {WIDEST}, {base}");
        }
        Address::shared(base)
    }

    /// Moves the pieces between their registers and global memory.
    pub fn carry(listing: &mut Listing, direction: Direction, pieces: &[Piece]) {
        for piece in pieces {
            listing.transfer(direction, piece.guard, piece.global, &piece.words);
        }
    }

    /// Turns the pieces into each element's components, or for a store does the reverse.
    pub fn exchange(
        &self,
        listing: &mut Listing,
        direction: Direction,
        accessor: &Accessor<'_>,
        pieces: &[Piece],
        elements: &[Vec<Option<Register>>],
    ) {
        let (lane, buffer) = (self.lane, accessor.buffer);
        for step in [Direction::Store, Direction::Load] {
            if step == direction {
                for (number, components) in elements.iter().enumerate() {
                    let (size, before) = (buffer.size, number * WARP * buffer.size);
                    let offset =
                        compute!(listing, Type::U32, "mad.lo.u32", "{lane}, {size}, {before}");
                    let at = self.shared(listing, buffer, offset);
                    accessor.transfer_whole(listing, step, Guard(None), at, WIDEST, components);
                }
            } else {
                for piece in pieces {
                    let at = self.shared(listing, buffer, piece.offset);
                    listing.transfer(step, piece.guard, at, &piece.words);
                }
            }
            emit!(listing, "bar.warp.sync -1");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The threads that the hardware serves together must all be in different banks.
    fn assert_no_conflict(size: usize, width: usize, offset_of: impl Fn(usize) -> usize) {
        let place = |offset| offset + gap_period(size).map_or(0, |period| offset / period * WIDEST);
        let lanes: Vec<_> = (0..WARP).collect();
        for served in lanes.chunks(BANK_ROW / width) {
            let banks: std::collections::HashSet<_> =
                served.iter().map(|&lane| place(offset_of(lane)) % BANK_ROW / width).collect();
            assert_eq!(banks.len(), served.len(), "elements of {size} bytes");
        }
    }

    #[test]
    fn neither_the_copy_nor_the_elements_meet_in_a_bank() {
        for size in (4..=1024).step_by(4) {
            for piece in (0..size).step_by(grain_of(size)) {
                assert_no_conflict(size, grain_of(size), |lane| lane * size + piece);
            }
            for round in 0..size / WIDEST {
                assert_no_conflict(size, WIDEST, |lane| (round * WARP + lane) * WIDEST);
            }
        }
    }
}
