//! The two kernels of a stable radix sort of `u32` keys, each with a `u32` item.
//!
//! The first counts every pass's digits. The second is one pass: a block ranks a tile of keys,
//! learns from the tiles before it where each digit's run goes on, and writes the runs. That is the
//! method of Adinets and Merrill's "Onesweep".

use std::string::String;
use std::vec::Vec;

use super::launch_shape::LaunchShape;
use super::listing::{Listing, Register, WARP, compute, emit};
use crate::ir::Type;

pub const MOST_BITS: u32 = 8;
pub const DIGITS: usize = 1 << MOST_BITS;
pub const MOST_PASSES: usize = 4;
/// One thread looks after each digit.
const WARPS: usize = DIGITS / WARP;
const PER_THREAD: usize = 16;
pub const TILE: usize = DIGITS * PER_THREAD;

/// A tile's word for a digit holds a count below these flags: of its own keys, or also of all that
/// go before them. It is zero until then.
const OWN: u32 = 1 << 30;
const RUNNING: u32 = 1 << 31;

const U32: Type = Type::U32;
const U64: Type = Type::U64;
const TRUTH: Type = Type::Truth;

/// The positions of the arguments.
#[derive(Clone, Copy)]
pub enum Argument {
    /// The number of keys.
    Len,
    /// The width of a digit.
    Bits,
    /// The number of the pass, or for counting, of all passes.
    Pass,
    /// `DIGITS` zeros for each pass.
    Counts,
    Keys,
    /// In the first pass each key's item is its position, and this is not read.
    Items,
    /// The keys may lie in rows of equal length, whose order is column by column. Only the first
    /// pass heeds this.
    Rows,
    SortedKeys,
    SortedItems,
    /// A zero, from which the blocks draw their tiles.
    Ticket,
    /// `DIGITS` zeros for each tile.
    Words,
}
pub const ARGUMENTS: usize = Argument::Words as usize + 1;

/// What every thread starts from.
struct Thread {
    number: Register,
    shared: Register,
    len: Register,
    bits: Register,
    mask: Register,
    pass: Register,
}

impl Thread {
    fn new(listing: &mut Listing) -> Self {
        let bits = listing.argument(U32, Argument::Bits as u32);
        let ones = compute!(listing, U32, "shl.b32", "-1, {bits}");
        Self {
            number: compute!(listing, U32, "mov.u32", "%tid.x"),
            shared: compute!(listing, U32, "mov.u32", "shared"),
            len: listing.argument(U32, Argument::Len as u32),
            pass: listing.argument(U32, Argument::Pass as u32),
            mask: compute!(listing, U32, "not.b32", "{ones}"),
            bits,
        }
    }

    fn digit(&self, listing: &mut Listing, key: Register, shift: Register) -> Register {
        let shifted = compute!(listing, U32, "shr.u32", "{key}, {shift}");
        compute!(listing, U32, "and.b32", "{shifted}, {}", self.mask)
    }

    /// Loads the words at `first`, `first + 32` and so on. Where there is no key it gives all ones,
    /// which sort last.
    fn load(
        &self,
        listing: &mut Listing,
        array: Argument,
        first: Register,
        end: Register,
    ) -> Vec<Register> {
        let at = listing.global_word(array, first);
        let load = |k: usize| {
            let (word, exists) =
                (listing.constant(U32, u64::MAX), listing.is_below(first, k * WARP, end));
            emit!(listing, "@{exists} ld.global.nc.u32 {word}, [{at}+{}]", 4 * k * WARP);
            word
        };
        (0..PER_THREAD).map(load).collect()
    }

    /// Returns the position of its first key in a tile. Each warp has one run.
    fn first_key(&self, listing: &mut Listing, tile: Register) -> Register {
        let warp_start = compute!(listing, U32, "and.b32", "{}, -{WARP}", self.number);
        let within = compute!(
            listing,
            U32,
            "mad.lo.u32",
            "{warp_start}, {}, {}",
            PER_THREAD - 1,
            self.number
        );
        compute!(listing, U32, "mad.lo.u32", "{tile}, {TILE}, {within}")
    }
}

impl Listing {
    fn global_word(&mut self, array: Argument, index: Register) -> Register {
        let base = self.argument(U64, array as u32);
        compute!(self, U64, "mad.wide.u32", "{index}, 4, {base}")
    }

    fn shared_word(&mut self, base: Register, index: Register) -> Register {
        compute!(self, U32, "mad.lo.u32", "{index}, 4, {base}")
    }

    fn is_below(&mut self, start: Register, offset: usize, end: Register) -> Register {
        let position = compute!(self, U32, "add.u32", "{start}, {offset}");
        compute!(self, TRUTH, "setp.lt.u32", "{position}, {end}")
    }
}

fn finish(mut listing: Listing, shared_bytes: usize) -> (String, LaunchShape) {
    emit!(listing, "ret");
    let shape = LaunchShape {
        per_thread: PER_THREAD,
        per_warp: WARP * PER_THREAD,
        warps: WARPS,
        shares_tile: false,
        shared_per_warp: shared_bytes.div_ceil(WARPS),
    };
    // Left alone, the assembler takes so many registers that only two blocks fit.
    (listing.module(shape, ARGUMENTS, "", ".minnctapersm 3\n"), shape)
}

pub fn counting() -> (String, LaunchShape) {
    let mut text = Listing::default();
    let listing = &mut text;
    let thread = Thread::new(listing);
    let own = listing.shared_word(thread.shared, thread.number);
    (0..MOST_PASSES)
        .for_each(|pass| emit!(listing, "st.shared.u32 [{own}+{}], 0", 4 * DIGITS * pass));
    let tile = compute!(listing, U32, "mov.u32", "%ctaid.x");
    let first = thread.first_key(listing, tile);
    let keys = thread.load(listing, Argument::Keys, first, thread.len);
    emit!(listing, "barrier.sync 0");
    for pass in 0..MOST_PASSES {
        let shift = compute!(listing, U32, "mul.lo.u32", "{}, {pass}", thread.bits);
        let is_done = compute!(listing, TRUTH, "setp.le.u32", "{}, {pass}", thread.pass);
        emit!(listing, "@{is_done} bra counted_0");
        for (k, &key) in keys.iter().enumerate() {
            let (digit, exists) =
                (thread.digit(listing, key, shift), listing.is_below(first, k * WARP, thread.len));
            let count = listing.shared_word(thread.shared, digit);
            emit!(listing, "@{exists} red.shared.add.u32 [{count}+{}], 1", 4 * DIGITS * pass);
        }
    }
    listing.label("counted", 0);
    emit!(listing, "barrier.sync 0");
    let total = listing.global_word(Argument::Counts, thread.number);
    for offset in (0..MOST_PASSES).map(|pass| 4 * DIGITS * pass) {
        let count = compute!(listing, U32, "ld.shared.u32", "[{own}+{offset}]");
        let has_any = compute!(listing, TRUTH, "setp.ne.u32", "{count}, 0");
        emit!(listing, "@{has_any} red.global.add.u32 [{total}+{offset}], {count}");
    }
    finish(text, 4 * DIGITS * MOST_PASSES)
}

// A pass's shared memory. It starts with each warp's count of each digit.
const SHIFTS: usize = 4 * DIGITS * WARPS;
const WARP_SUMS: usize = SHIFTS + 4 * DIGITS;
const TILE_NUMBER: usize = WARP_SUMS + 2 * 4 * WARPS;
const KEYS: usize = WARP_SUMS + 128;
const ITEMS: usize = KEYS + 4 * TILE;

/// Digits have at most so many `bits`.
pub fn pass(bits: u32) -> (String, LaunchShape) {
    let mut text = Listing::default();
    let listing = &mut text;
    let thread @ Thread { number, shared, len, .. } = Thread::new(listing);
    let shift = compute!(listing, U32, "mul.lo.u32", "{}, {}", thread.bits, thread.pass);
    let own = listing.shared_word(shared, number);

    listing.comment("Drawn in turn, every earlier tile is with a block that is running");
    let (ticket, drawn) = (listing.argument(U64, Argument::Ticket as u32), listing.register(U32));
    let draws = compute!(listing, TRUTH, "setp.eq.u32", "{number}, 0");
    emit!(listing, "@{draws} atom.global.add.u32 {drawn}, [{ticket}], 1");
    emit!(listing, "@{draws} st.shared.u32 [{shared}+{TILE_NUMBER}], {drawn}");
    (0..WARPS).for_each(|warp| emit!(listing, "st.shared.u32 [{own}+{}], 0", 4 * DIGITS * warp));
    emit!(listing, "barrier.sync 0");
    let tile = compute!(listing, U32, "ld.shared.u32", "[{shared}+{TILE_NUMBER}]");
    let first = thread.first_key(listing, tile);
    let [keys, items] = load_pairs(listing, &thread, first);

    listing.comment("Rank each key among those of its warp with its digit");
    let warp = compute!(listing, U32, "shr.u32", "{number}, {}", WARP.ilog2());
    let counts = compute!(listing, U32, "mad.lo.u32", "{warp}, {}, {shared}", 4 * DIGITS);
    let rank = |&key| {
        let digit = thread.digit(listing, key, shift);
        rank_in_warp(listing, digit, bits, counts)
    };
    let ranks: Vec<_> = keys.iter().map(rank).collect();
    emit!(listing, "barrier.sync 0");

    listing
        .comment("Each thread counts one digit, and finds where it starts in the tile and in all");
    let mut total = listing.constant(U32, 0);
    let count_warp = |warp: usize| {
        let count = compute!(listing, U32, "ld.shared.u32", "[{own}+{}]", 4 * DIGITS * warp);
        let sum = compute!(listing, U32, "add.u32", "{total}, {count}");
        core::mem::replace(&mut total, sum)
    };
    let in_earlier_warps: Vec<_> = (0..WARPS).map(count_warp).collect();
    let word_number = compute!(listing, U32, "mad.lo.u32", "{tile}, {DIGITS}, {number}");
    let word = listing.global_word(Argument::Words, word_number);
    let is_later = compute!(listing, TRUTH, "setp.ne.u32", "{tile}, 0");
    let flagged = compute!(listing, U32, "or.b32", "{total}, {OWN}");
    emit!(listing, "@{is_later} st.relaxed.gpu.global.u32 [{word}], {flagged}");
    let count_number = compute!(listing, U32, "mad.lo.u32", "{}, {DIGITS}, {number}", thread.pass);
    let at = listing.global_word(Argument::Counts, count_number);
    let in_all = compute!(listing, U32, "ld.global.nc.u32", "[{at}]");
    let [start_in_tile, start] = sums_before(listing, &thread, warp, [total, in_all]);
    for (warp, earlier) in in_earlier_warps.into_iter().enumerate() {
        let place = compute!(listing, U32, "add.u32", "{start_in_tile}, {earlier}");
        emit!(listing, "st.shared.u32 [{own}+{}], {place}", 4 * DIGITS * warp);
    }
    emit!(listing, "barrier.sync 0");

    listing.comment("Sort the tile in shared memory");
    for ((&key, item), rank) in keys.iter().zip(items).zip(ranks) {
        let digit = thread.digit(listing, key, shift);
        let at = listing.shared_word(counts, digit);
        let place = compute!(listing, U32, "ld.shared.u32", "[{at}]");
        emit!(listing, "add.u32 {place}, {place}, {rank}");
        let at = listing.shared_word(shared, place);
        emit!(listing, "st.shared.u32 [{at}+{KEYS}], {key}");
        emit!(listing, "st.shared.u32 [{at}+{ITEMS}], {item}");
    }

    let looks =
        compute!(listing, TRUTH, "setp.le.and.u32", "{number}, {}, {is_later}", thread.mask);
    look_back(listing, word, looks, start);
    let running = compute!(listing, U32, "add.u32", "{start}, {total}");
    emit!(listing, "or.b32 {running}, {running}, {RUNNING}");
    emit!(listing, "st.relaxed.gpu.global.u32 [{word}], {running}");
    let moved_by = compute!(listing, U32, "sub.u32", "{start}, {start_in_tile}");
    emit!(listing, "st.shared.u32 [{own}+{SHIFTS}], {moved_by}");
    emit!(listing, "barrier.sync 0");

    listing.comment("Write the runs");
    let position = compute!(listing, U32, "mad.lo.u32", "{tile}, {TILE}, {number}");
    for offset in (0..TILE).step_by(DIGITS) {
        let [key, item] = [KEYS, ITEMS]
            .map(|array| compute!(listing, U32, "ld.shared.u32", "[{own}+{}]", array + 4 * offset));
        let digit = thread.digit(listing, key, shift);
        let at = listing.shared_word(shared, digit);
        let place = compute!(listing, U32, "ld.shared.u32", "[{at}+{SHIFTS}]");
        emit!(listing, "add.u32 {place}, {place}, {number}");
        emit!(listing, "add.u32 {place}, {place}, {offset}");
        let exists = listing.is_below(position, offset, len);
        for (array, value) in [(Argument::SortedKeys, key), (Argument::SortedItems, item)] {
            let at = listing.global_word(array, place);
            emit!(listing, "@{exists} st.global.u32 [{at}], {value}");
        }
    }
    finish(text, ITEMS + 4 * TILE)
}

/// Returns a thread's keys and their items, from the position `first` on.
fn load_pairs(listing: &mut Listing, thread: &Thread, first: Register) -> [Vec<Register>; 2] {
    let is_first_pass = compute!(listing, TRUTH, "setp.eq.u32", "{}, 0", thread.pass);
    let later_len = compute!(listing, U32, "selp.u32", "0, {}, {is_first_pass}", thread.len);
    let pairs = [Argument::Keys, Argument::Items]
        .map(|array| thread.load(listing, array, first, later_len));
    emit!(listing, "@!{is_first_pass} bra loaded_0");
    let rows = listing.argument(U32, Argument::Rows as u32);
    let [row_len, column, columns_ahead] = [thread.len, first, listing.constant(U32, WARP as u64)]
        .map(|count| compute!(listing, U32, "div.u32", "{count}, {rows}"));
    let row = compute!(listing, U32, "rem.u32", "{first}, {rows}");
    let rows_ahead = compute!(listing, U32, "rem.u32", "{WARP}, {rows}");
    for (&key, &item) in pairs[0].iter().zip(&pairs[1]) {
        emit!(listing, "mad.lo.u32 {item}, {row}, {row_len}, {column}");
        let (at, exists) =
            (listing.global_word(Argument::Keys, item), listing.is_below(column, 0, row_len));
        emit!(listing, "@{exists} ld.global.nc.u32 {key}, [{at}]");
        emit!(listing, "add.u32 {column}, {column}, {columns_ahead}");
        emit!(listing, "add.u32 {row}, {row}, {rows_ahead}");
        let carries = compute!(listing, TRUTH, "setp.ge.u32", "{row}, {rows}");
        emit!(listing, "@{carries} sub.u32 {row}, {row}, {rows}");
        emit!(listing, "@{carries} add.u32 {column}, {column}, 1");
    }
    listing.label("loaded", 0);
    pairs
}

/// Returns how many of the warp's keys so far, and of its lower lanes, have this digit, and counts
/// the lanes' keys in. One vote for each bit is faster than `match.any`.
fn rank_in_warp(listing: &mut Listing, digit: Register, bits: u32, counts: Register) -> Register {
    let alike = listing.constant(U32, u64::MAX);
    for bit in 0..bits {
        let value = compute!(listing, U32, "and.b32", "{digit}, {}", 1 << bit);
        let is_set = compute!(listing, TRUTH, "setp.ne.u32", "{value}, 0");
        let agreeing = compute!(listing, U32, "vote.sync.ballot.b32", "{is_set}, -1");
        emit!(listing, "@!{is_set} not.b32 {agreeing}, {agreeing}");
        emit!(listing, "and.b32 {alike}, {alike}, {agreeing}");
    }
    let lower = compute!(listing, U32, "mov.u32", "%lanemask_lt");
    emit!(listing, "and.b32 {lower}, {lower}, {alike}");
    let [all, lower] = [alike, lower].map(|lanes| compute!(listing, U32, "popc.b32", "{lanes}"));
    let at = listing.shared_word(counts, digit);
    let before = compute!(listing, U32, "ld.volatile.shared.u32", "[{at}]");
    let after = compute!(listing, U32, "add.u32", "{before}, {all}");
    let leads = compute!(listing, TRUTH, "setp.eq.u32", "{lower}, 0");
    emit!(listing, "bar.warp.sync -1");
    emit!(listing, "@{leads} st.volatile.shared.u32 [{at}], {after}");
    emit!(listing, "bar.warp.sync -1");
    compute!(listing, U32, "add.u32", "{before}, {lower}")
}

/// Returns the sum of each number over the block's lower threads.
fn sums_before(
    listing: &mut Listing,
    thread: &Thread,
    warp: Register,
    numbers: [Register; 2],
) -> [Register; 2] {
    let lane = compute!(listing, U32, "and.b32", "{}, {}", thread.number, WARP - 1);
    let is_last = compute!(listing, TRUTH, "setp.eq.u32", "{lane}, {}", WARP - 1);
    let own = listing.shared_word(thread.shared, warp);
    let offsets = [WARP_SUMS, WARP_SUMS + 4 * WARPS];
    let sums = [0, 1].map(|which| {
        let sum = compute!(listing, U32, "mov.u32", "{}", numbers[which]);
        for distance in (0..WARP.ilog2()).map(|power| 1 << power) {
            let (lower, exists) = (listing.register(U32), listing.register(TRUTH));
            emit!(listing, "shfl.sync.up.b32 {lower}|{exists}, {sum}, {distance}, 0, -1");
            emit!(listing, "@{exists} add.u32 {sum}, {sum}, {lower}");
        }
        emit!(listing, "@{is_last} st.shared.u32 [{own}+{}], {sum}", offsets[which]);
        compute!(listing, U32, "sub.u32", "{sum}, {}", numbers[which])
    });
    emit!(listing, "barrier.sync 0");
    for (sum, offset) in sums.into_iter().zip(offsets) {
        for other in 0..WARPS - 1 {
            let total = compute!(
                listing,
                U32,
                "ld.shared.u32",
                "[{}+{}]",
                thread.shared,
                offset + 4 * other
            );
            let is_lower = compute!(listing, TRUTH, "setp.gt.u32", "{warp}, {other}");
            emit!(listing, "@{is_lower} add.u32 {sum}, {sum}, {total}");
        }
    }
    sums
}

/// Where the thread `looks`, replaces `start` by the sum of the words before its own, as far back as
/// a running one.
fn look_back(listing: &mut Listing, own_word: Register, looks: Register, start: Register) {
    listing.comment("Add up the earlier tiles, waiting for those that have not counted yet");
    emit!(listing, "@!{looks} bra looked_0");
    listing.set(start, 0);
    let at = compute!(listing, U64, "sub.u64", "{own_word}, {}", 4 * DIGITS);
    listing.loop_head("look", 0);
    let word = compute!(listing, U32, "ld.relaxed.gpu.global.u32", "[{at}]");
    let count = compute!(listing, U32, "and.b32", "{word}, {}", OWN - 1);
    emit!(listing, "add.u32 {start}, {start}, {count}");
    let has_counted = compute!(listing, TRUTH, "setp.ne.u32", "{word}, 0");
    emit!(listing, "@{has_counted} sub.u64 {at}, {at}, {}", 4 * DIGITS);
    let goes_on = compute!(listing, TRUTH, "setp.lt.u32", "{word}, {RUNNING}");
    emit!(listing, "@{goes_on} bra look_0");
    listing.label("looked", 0);
}
