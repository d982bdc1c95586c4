//! The entries of the tables that a loop walks, 32 rounds at a time in a warp's shared memory.
//!
//! A load from global memory costs as much when all threads want one entry as when they differ. So
//! each thread fetches one round's entries ahead, and all read them from shared memory, which
//! broadcasts. A warp does this only if all its threads start the loop together.

use std::vec::Vec;

use super::access::{Address, Direction, WIDEST};
use super::listing::{Guard, Listing, Register, compute, emit};
use super::staging::Stage;
use crate::trace::Type;

/// Returns the bytes of the window that one round takes, if its numbers have `bytes` in all.
pub const fn pitch(bytes: usize) -> usize {
    if bytes < WIDEST { bytes.next_power_of_two() } else { bytes.next_multiple_of(WIDEST) }
}

#[derive(Clone, Copy)]
pub struct Window {
    room: Register,
    lane: Register,
    pitch: usize,
}

impl Window {
    /// Jumps past [`close`](Self::close) unless the whole warp is here, and has all the `conditions`.
    pub fn open(
        listing: &mut Listing,
        stage: &Stage,
        bytes: usize,
        conditions: &[Register],
        label: usize,
    ) -> Self {
        let (enters, here) = (listing.constant(Type::Truth, 1), listing.register(Type::U32));
        conditions.iter().for_each(|mask| emit!(listing, "and.pred {enters}, {enters}, {mask}"));
        emit!(listing, "activemask.b32 {here}");
        let entering = compute!(listing, Type::U32, "vote.sync.ballot.b32", "{enters}, {here}");
        let is_open = compute!(listing, Type::Truth, "setp.eq.b32", "{entering}, -1");
        emit!(listing, "@!{is_open} bra closed_{label}");
        Self { room: stage.room, lane: stage.lane, pitch: pitch(bytes) }
    }

    /// Returns the index that this thread fetches, for the window that starts `ahead` of `index`.
    pub fn own_index(&self, listing: &mut Listing, index: Register, ahead: usize) -> Register {
        let first = compute!(listing, Type::U64, "add.u64", "{index}, {ahead}");
        compute!(listing, Type::U64, "mad.wide.u32", "{}, 1, {first}", self.lane)
    }

    /// Replaces the window with what each thread has fetched.
    pub fn fill(&self, listing: &mut Listing, fetched: &[Register]) {
        emit!(listing, "bar.warp.sync -1");
        let at = self.address(listing, self.lane);
        self.transfer(listing, Direction::Store, at, fetched);
        emit!(listing, "bar.warp.sync -1");
    }

    /// Loads the numbers of the round that comes `number` rounds after the one at `first`.
    pub fn read(&self, listing: &mut Listing, first: Address, number: usize, values: &[Register]) {
        self.transfer(
            listing,
            Direction::Load,
            Address { offset: number * self.pitch, ..first },
            values,
        );
    }

    /// Frees the room for the warp's stores.
    pub fn close(&self, listing: &mut Listing, label: usize) {
        listing.label("close", label);
        emit!(listing, "bar.warp.sync -1");
        listing.label("closed", label);
    }

    pub fn address(&self, listing: &mut Listing, position: Register) -> Address {
        let Self { pitch, room, .. } = self;
        Address::shared(compute!(listing, Type::U32, "mad.lo.u32", "{position}, {pitch}, {room}"))
    }

    /// Moves one round's numbers as words, of which each takes one or two.
    fn transfer(
        &self,
        listing: &mut Listing,
        direction: Direction,
        at: Address,
        values: &[Register],
    ) {
        let words: Vec<_> = (0..self.pitch / 4).map(|_| listing.constant(Type::U32, 0)).collect();
        let convert = |listing: &mut Listing| {
            let mut words = words.iter();
            for value in values {
                let mut next = || words.next().expect("the pitch has room for every number");
                let own = match value.ty.size() {
                    8 => std::format!("{{{}, {}}}", next(), next()),
                    _ => std::format!("{}", next()),
                };
                match direction {
                    Direction::Load => emit!(listing, "mov.{} {value}, {own}", value.raw()),
                    Direction::Store => emit!(listing, "mov.{} {own}, {value}", value.raw()),
                }
            }
        };
        if direction == Direction::Store {
            convert(listing);
        }
        for (number, piece) in words.chunks(WIDEST / 4).enumerate() {
            let at = Address { offset: at.offset + number * WIDEST, ..at };
            listing.transfer(direction, Guard(None), at, piece);
        }
        if direction == Direction::Load {
            convert(listing);
        }
    }
}
