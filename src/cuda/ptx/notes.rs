//! Writing the notes of additions through shared memory.
//!
//! A thread's own notes lie side by side, so each of its writes would touch another cache line than
//! its neighbours': five times slower. Instead the warp collects them all, and writes one run.

use std::vec::Vec;

use super::access::{Accessor, Address, Direction, grain_of};
use super::listing::{Guard, Listing, Register, WARP, compute, emit};
use super::staging::{self, SHARED_LIMIT, Stage};
use crate::number::Kind;
use crate::trace::{FIRST, LEN, Program, Puts, Type};

/// With more shared memory for each, too few warps would run at once.
const MOST_ROOM: usize = 8 * 1024;

/// A buffer into which each element puts the same number of entries, at its own index times that.
#[derive(Clone, Copy)]
pub struct Collected {
    pub buffer: u32,
    /// The bytes that move at once, and how many of those an element has.
    grain: usize,
    pieces: usize,
    /// Where its room ends, from the start of the first.
    pub end: usize,
}

impl Collected {
    /// Lists all such buffers, or none if they do not fit.
    pub fn all(program: &Program) -> Vec<Self> {
        let mut end = 0;
        let collect = |(buffer, size): (u32, usize)| {
            let Puts { count: count @ 2.., is_exact: true, is_in_loop: false } =
                program.puts(buffer)
            else {
                return None;
            };
            let grain = grain_of(size);
            let collected = Self { buffer, grain, pieces: count as usize * size / grain, end };
            end += WARP * collected.pitch();
            Some(Self { end, ..collected })
        };
        let all: Vec<_> = (0..)
            .zip(program.buffers.iter().map(|buffer| buffer.size))
            .filter_map(collect)
            .collect();
        let others =
            program.buffers.iter().filter_map(|buffer| staging::room(buffer, usize::MAX / 2, WARP));
        if end <= MOST_ROOM && end + others.max().unwrap_or(0) <= SHARED_LIMIT {
            all
        } else {
            Vec::new()
        }
    }

    /// An odd number of pieces keeps the threads in different banks.
    fn pitch(&self) -> usize {
        (self.pieces | 1) * self.grain
    }

    /// These rooms come first in a warp's, before the one that `stage` names.
    fn start(&self, listing: &mut Listing, stage: &Stage, all: &[Self]) -> Register {
        let before = all.last().map_or(0, |last| last.end) - self.end + WARP * self.pitch();
        compute!(listing, Type::U32, "sub.u32", "{}, {before}", stage.room)
    }

    /// Keeps a thread's entry with this number.
    pub fn keep(
        &self,
        listing: &mut Listing,
        (stage, all): (&Stage, &[Self]),
        table: &Accessor<'_>,
        number: usize,
        components: &[Option<Register>],
    ) {
        let start = self.start(listing, stage, all);
        let own =
            compute!(listing, Type::U32, "mad.lo.u32", "{}, {}, {start}", stage.lane, self.pitch());
        let at = Address { offset: number * table.buffer.size, ..Address::shared(own) };
        table.transfer_whole(listing, Direction::Store, Guard(None), at, self.grain, components);
    }

    /// Writes the entries of the warp's elements, as far as those exist and the table reaches.
    pub fn write(
        &self,
        listing: &mut Listing,
        (stage, all): (&Stage, &[Self]),
        table: &Accessor<'_>,
    ) {
        let Self { grain, pieces, .. } = *self;
        let [first, len, entries] = [FIRST, LEN, table.buffer.len_argument()]
            .map(|position| listing.argument(Type::U64, position));
        let [before, in_all] = [stage.start, len].map(|element| {
            let elements = compute!(listing, Type::U64, "sub.u64", "{element}, {first}");
            compute!(listing, Type::U64, "mul.lo.u64", "{elements}, {pieces}")
        });
        let end =
            compute!(listing, Type::U64, "mul.lo.u64", "{entries}, {}", table.buffer.size / grain);
        emit!(listing, "min.u64 {end}, {end}, {in_all}");
        let own = compute!(listing, Type::U64, "mad.wide.u32", "{}, 1, {before}", stage.lane);
        let (target, start) =
            (listing.scaled(own, grain, table.base), self.start(listing, stage, all));
        emit!(listing, "bar.warp.sync -1");
        for round in 0..pieces {
            let piece = compute!(listing, Type::U32, "add.u32", "{}, {}", stage.lane, round * WARP);
            let row = compute!(listing, Type::U32, "div.u32", "{piece}, {pieces}");
            emit!(listing, "mad.lo.u32 {piece}, {row}, {}, {piece}", (pieces | 1) - pieces);
            let source = compute!(listing, Type::U32, "mad.lo.u32", "{piece}, {grain}, {start}");
            let word = Type::Number(Kind::Unsigned, grain.min(4) as u8);
            let words: Vec<_> = (0..grain.div_ceil(4)).map(|_| listing.register(word)).collect();
            listing.transfer(Direction::Load, Guard(None), Address::shared(source), &words);
            let position = compute!(listing, Type::U64, "add.u64", "{own}, {}", round * WARP);
            let exists = compute!(listing, Type::Truth, "setp.lt.u64", "{position}, {end}");
            let at = Address { offset: round * WARP * grain, ..Address::global(target) };
            listing.transfer(Direction::Store, Guard(Some(exists)), at, &words);
        }
    }
}
