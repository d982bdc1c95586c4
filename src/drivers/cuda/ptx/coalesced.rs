//! Coalescing the puts of a scatter-add through shared memory.
//!
//! A thread's own entries lie side by side, so each of its writes would touch another cache line than
//! its neighbours': five times slower. Instead the warp collects them all, and writes them in one piece.

use std::vec::Vec;

use super::access::{Accessor, Address, Direction};
use super::listing::{Guard, Listing, Register, WARP, compute, emit};
use super::staging::{self, SHARED_LIMIT, Stage};
use crate::ir::analysis::Puts;
use crate::ir::{Program, Type, alignment_of};
use crate::number::Kind;

/// With more shared memory for each, too few warps would run at once.
const MOST_BYTES: usize = 8 * 1024;

/// The buffers of one warp. They precede staging in its shared memory.
#[derive(Default)]
pub struct Coalesced {
    buffers: Vec<ScatterBuffer>,
    pub bytes: usize,
}

/// Holds a warp's puts into a table, in which its elements' entries must all follow one another.
pub struct ScatterBuffer {
    binding: u32,
    /// The bytes that move at once, and how many of those an element has.
    alignment: usize,
    pieces: usize,
    /// The bytes from its start to that of staging.
    before_staging: usize,
}

impl Coalesced {
    /// Takes the tables into which each element puts the same number of entries, or none if they do not fit.
    pub fn new(program: &Program) -> Self {
        let mut all = Self::default();
        for (binding, table) in (0..).zip(&program.bindings).filter(|(_, table)| table.is_table) {
            if let Puts { count: count @ 2.., is_exact: true, .. } = program.puts(binding) {
                let alignment = alignment_of(table.size);
                let pieces = count as usize * table.size / alignment;
                let buffer = ScatterBuffer { binding, alignment, pieces, before_staging: 0 };
                all.bytes += WARP * buffer.pitch();
                all.buffers.push(ScatterBuffer { before_staging: all.bytes, ..buffer });
            }
        }
        let staged = program
            .bindings
            .iter()
            .filter_map(|binding| staging::shared_bytes(binding, usize::MAX / 2, WARP));
        let fits = all.bytes <= MOST_BYTES && all.bytes + staged.max().unwrap_or(0) <= SHARED_LIMIT;
        if fits && !program.spreads_puts { all } else { Self::default() }
    }

    pub fn bindings(&self) -> impl Iterator<Item = u32> {
        self.buffers.iter().map(|buffer| buffer.binding)
    }

    pub fn buffer(&self, binding: u32) -> Option<&ScatterBuffer> {
        self.buffers.iter().find(|buffer| buffer.binding == binding)
    }

    /// Writes the buffers out. `puts` has the binding and the index of each of the thread's puts.
    pub fn flush(
        &self,
        listing: &mut Listing,
        stage: &Stage,
        tables: &[Accessor<'_>],
        puts: &[(u32, Register)],
    ) {
        for buffer in &self.buffers {
            let (_, own) =
                puts.iter().find(|(into, _)| *into == buffer.binding).expect("it has puts");
            emit!(listing, "bar.warp.sync -1");
            let first = listing.shuffle("idx", *own, format_args!("0, 31, -1"));
            buffer.flush(listing, stage, &tables[buffer.binding as usize], first);
        }
    }
}

impl ScatterBuffer {
    /// An odd number of pieces keeps the threads in different banks.
    fn pitch(&self) -> usize {
        (self.pieces | 1) * self.alignment
    }

    fn start(&self, listing: &mut Listing, stage: &Stage) -> Register {
        compute!(listing, Type::U32, "sub.u32", "{}, {}", stage.shared, self.before_staging)
    }

    /// Keeps a thread's entry with this number.
    pub fn keep(
        &self,
        listing: &mut Listing,
        stage: &Stage,
        table: &Accessor<'_>,
        number: usize,
        components: &[Option<Register>],
    ) {
        let start = self.start(listing, stage);
        let own =
            compute!(listing, Type::U32, "mad.lo.u32", "{}, {}, {start}", stage.lane, self.pitch());
        let at = Address { offset: number * table.binding.size, ..Address::shared(own) };
        table.transfer_whole(
            listing,
            Direction::Store,
            Guard(None),
            at,
            self.alignment,
            components,
        );
    }

    /// Writes the entries from the index `first` on, as far as their elements exist and the table reaches.
    fn flush(&self, listing: &mut Listing, stage: &Stage, table: &Accessor<'_>, first: Register) {
        let Self { alignment, pieces, .. } = *self;
        let per_entry = table.binding.size / alignment;
        let [before, end] = [first, table.len()]
            .map(|index| compute!(listing, Type::U64, "mul.lo.u64", "{index}, {per_entry}"));
        let existing = compute!(listing, Type::U64, "sub.u64", "{}, {}", stage.end, stage.start);
        emit!(listing, "mad.lo.u64 {existing}, {existing}, {pieces}, {before}");
        emit!(listing, "min.u64 {end}, {end}, {existing}");
        let own = compute!(listing, Type::U64, "mad.wide.u32", "{}, 1, {before}", stage.lane);
        let (target, start) =
            (listing.scaled(own, alignment, table.base), self.start(listing, stage));
        for step in 0..pieces {
            let piece = compute!(listing, Type::U32, "add.u32", "{}, {}", stage.lane, step * WARP);
            let row = compute!(listing, Type::U32, "div.u32", "{piece}, {pieces}");
            emit!(listing, "mad.lo.u32 {piece}, {row}, {}, {piece}", (pieces | 1) - pieces);
            let source =
                compute!(listing, Type::U32, "mad.lo.u32", "{piece}, {alignment}, {start}");
            let word = Type::Number(Kind::Unsigned, alignment.min(4) as u8);
            let words: Vec<_> =
                (0..alignment.div_ceil(4)).map(|_| listing.register(word)).collect();
            listing.transfer(Direction::Load, Guard(None), Address::shared(source), &words);
            let position = compute!(listing, Type::U64, "add.u64", "{own}, {}", step * WARP);
            let exists = compute!(listing, Type::Truth, "setp.lt.u64", "{position}, {end}");
            let at = Address { offset: step * WARP * alignment, ..Address::global(target) };
            listing.transfer(Direction::Store, Guard(Some(exists)), at, &words);
        }
    }
}
