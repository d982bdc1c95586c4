//! Moving wide `Aos` elements through shared memory.
//!
//! Were each thread to read its own element, the accesses would not be coalesced. Instead a warp
//! copies all its elements, 16 bytes a thread, and each thread then reads its own from shared
//! memory. Each warp has its own part of that, so no block ever waits.

use std::vec::Vec;

use super::access::{Accessor, Address, Direction};
use super::listing::{Guard, Listing, Register, WARP, compute, emit};
use crate::ir::{Addressing, Binding, Type, WIDEST_ACCESS, alignment_of};
use crate::number::Kind;

/// The bytes in one row of shared memory's banks.
const BANK_ROW: usize = 128;
/// The shared memory that every GPU gives a block.
pub const SHARED_LIMIT: usize = 48 * 1024;

/// Returns after how many bytes the copy in shared memory skips 16, if it must.
///
/// Threads meet in a bank unless their elements lie an odd number of accesses apart, which fails
/// only for a multiple of 32 bytes. A gap after each run of whole elements that fills whole rows
/// parts them, and leaves the warp's copy free of conflicts too.
fn gap_period(size: usize) -> Option<usize> {
    let shared_factor = 1 << (size | BANK_ROW).trailing_zeros();
    (shared_factor > WIDEST_ACCESS).then_some(size * BANK_ROW / shared_factor)
}

/// Returns the shared memory that a warp needs to move `moved` components of `elements` elements,
/// or `None` if threads should reach them directly.
pub fn shared_bytes(binding: &Binding, moved: usize, elements: usize) -> Option<usize> {
    if !binding.is_aos()
        || binding.size == alignment_of(binding.size)
        || 2 * moved <= binding.components.len()
    {
        return None;
    }
    let bytes = binding.size * elements;
    let padded =
        bytes + gap_period(binding.size).map_or(0, |period| bytes / period * WIDEST_ACCESS);
    (padded <= SHARED_LIMIT).then_some(padded)
}

/// The elements of one warp. They are staged only if they all exist.
#[derive(Clone, Copy)]
pub struct Stage {
    pub lane: Register,
    /// The index of its first element.
    pub start: Register,
    /// The index after the launch's last element.
    pub end: Register,
    /// The address of its part of shared memory.
    pub shared: Register,
    pub per_thread: usize,
}

/// What one thread carries in one step of a warp's copy.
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
        let Addressing::Aos { alignment } = accessor.binding.addressing else { return Vec::new() };
        let (lane, size) = (self.lane, accessor.binding.size);
        let run = listing.scaled(self.start, size, accessor.base);
        let own = compute!(listing, Type::U64, "mad.wide.u32", "{lane}, {alignment}, {run}");
        let word = Type::Number(Kind::Unsigned, alignment.min(4) as u8);
        let count = WARP * self.per_thread * size / alignment;
        let piece = |first: usize| Piece {
            guard: Guard((count - first < WARP).then(|| {
                compute!(listing, Type::Truth, "setp.lt.u32", "{lane}, {}", count - first)
            })),
            offset: compute!(
                listing,
                Type::U32,
                "mad.lo.u32",
                "{lane}, {alignment}, {}",
                first * alignment
            ),
            global: Address { offset: first * alignment, ..accessor.at(own) },
            words: (0..alignment / word.size()).map(|_| listing.register(word)).collect(),
        };
        (0..count).step_by(WARP).map(piece).collect()
    }

    fn in_shared(&self, listing: &mut Listing, binding: &Binding, offset: Register) -> Address {
        let base = compute!(listing, Type::U32, "add.u32", "{}, {offset}", self.shared);
        if let Some(period) = gap_period(binding.size) {
            let gaps = compute!(listing, Type::U32, "div.u32", "{offset}, {period}");
            emit!(listing, "mad.lo.u32 {base}, {gaps}, {WIDEST_ACCESS}, {base}");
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
        let (lane, binding) = (self.lane, accessor.binding);
        for step in [Direction::Store, Direction::Load] {
            if step == direction {
                for (number, components) in elements.iter().enumerate() {
                    let (size, before) = (binding.size, number * WARP * binding.size);
                    let offset =
                        compute!(listing, Type::U32, "mad.lo.u32", "{lane}, {size}, {before}");
                    let at = self.in_shared(listing, binding, offset);
                    accessor.transfer_whole(
                        listing,
                        step,
                        Guard(None),
                        at,
                        WIDEST_ACCESS,
                        components,
                    );
                }
            } else {
                for piece in pieces {
                    let at = self.in_shared(listing, binding, piece.offset);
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
        let place =
            |offset| offset + gap_period(size).map_or(0, |period| offset / period * WIDEST_ACCESS);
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
            for piece in (0..size).step_by(alignment_of(size)) {
                assert_no_conflict(size, alignment_of(size), |lane| lane * size + piece);
            }
            for step in 0..size / WIDEST_ACCESS {
                assert_no_conflict(size, WIDEST_ACCESS, |lane| {
                    (step * WARP + lane) * WIDEST_ACCESS
                });
            }
        }
    }
}
