//! The CPU's stable sort by key.

use core::ops::Range;

/// Puts some items in `order` by their keys, and where each key's items start in `starts`.
///
/// `starts` has one more entry than there are keys, and ends in the number of items. It takes two
/// passes over the same items in the same order: [`count`](Self::count), and then [`place`](Self::place).
pub struct CountingSort<'a> {
    /// Each key's count, and then its start, which grows to its end: the next one's start.
    next: &'a mut [u32],
}

impl<'a> CountingSort<'a> {
    #[inline]
    pub fn new(starts: &'a mut [u32]) -> Self {
        starts.fill(0);
        Self { next: &mut starts[1..] }
    }

    #[inline(always)]
    pub fn count(&mut self, key: u32) {
        self.next[key as usize] += 1;
    }

    /// Ends the counting, and returns what places a key's item.
    #[inline]
    pub fn place<T>(self, order: &'a mut [T]) -> impl FnMut(u32, T) {
        self.next.iter_mut().fold(0, |start, count| start + core::mem::replace(count, start));
        #[inline(always)]
        move |key, item| {
            let next = &mut self.next[key as usize];
            order[*next as usize] = item;
            *next += 1;
        }
    }
}

/// Up to so many entries, comparing them is quicker than counting their digits.
const MOST_COMPARED: usize = 256;
const MOST_DIGIT_BITS: u32 = 11;
/// Sorted by so many leading bits, most entries have their place.
const LEADING_BITS: u32 = 3 * MOST_DIGIT_BITS;

/// Fills `order` with its own positions, by `rank` and then by position. `scratch` is at least twice as long.
pub fn order_by_rank(order: &mut [u32], scratch: &mut [u64], rank: impl Fn(usize) -> u64) {
    let (entries, spare) = scratch.split_at_mut(order.len());
    let sort = RadixSort { position_bits: width(order.len() as u64), rank };
    sort.by_rank(entries, spare, &|index, _| index);
    order.iter_mut().zip(entries).for_each(|(own, entry)| *own = sort.position(*entry) as u32);
}

/// Sorts entries: words with a position in their lowest bits, and above them as much of its rank as fits.
struct RadixSort<R> {
    position_bits: u32,
    rank: R,
}

impl<R: Fn(usize) -> u64> RadixSort<R> {
    #[inline(always)]
    fn position(&self, entry: u64) -> usize {
        (entry & ((1 << self.position_bits) - 1)) as usize
    }

    /// Fills the entries and sorts them. `position` gives each one's, by its index and its old value, and they rise.
    fn by_rank(
        &self,
        entries: &mut [u64],
        spare: &mut [u64],
        position: &impl Fn(usize, u64) -> usize,
    ) {
        let (mut least, mut greatest, mut any, mut all) = (u64::MAX, 0, 0, u64::MAX);
        for (index, &entry) in entries.iter().enumerate() {
            let rank = (self.rank)(position(index, entry));
            (least, greatest, any, all) =
                (least.min(rank), greatest.max(rank), any | rank, all & rank);
        }
        let needed =
            |least: u64, greatest: u64| width(greatest.saturating_sub(least)) + self.position_bits;
        // A key of two fields, such as a material and a depth, often fits without the unused bits between.
        let hole = if needed(least, greatest) > u64::BITS { widest_hole(any ^ all) } else { 0..0 };
        let below = (1 << hole.start) - 1;
        let closed = |rank: u64| rank >> hole.end << hole.start | rank & below;

        let (least, bits) = (closed(least), needed(closed(least), closed(greatest)));
        let dropped = bits.saturating_sub(u64::BITS);
        for (index, entry) in entries.iter_mut().enumerate() {
            let position = position(index, *entry);
            let key = (closed((self.rank)(position)) - least) >> dropped;
            *entry = key << self.position_bits | position as u64;
        }
        sort_bits(entries, spare, self.position_bits..bits - dropped);
        if dropped > 0 {
            ties(entries, self.position_bits).for_each(|ties| self.again(ties, spare));
        }
    }

    /// Sorts entries whose ranks differ only in the bits that did not fit.
    fn again(&self, entries: &mut [u64], spare: &mut [u64]) {
        self.by_rank(entries, spare, &|_, entry| self.position(entry));
    }
}

/// Sorts entries that agree above these `bits`, and rise wherever they agree in them too.
#[inline]
fn sort_bits(entries: &mut [u64], spare: &mut [u64], bits: Range<u32>) {
    if entries.len() <= MOST_COMPARED {
        return entries.sort_unstable();
    }
    if entries.is_sorted() {
        return;
    }
    let leading = (bits.end - bits.start).min(LEADING_BITS);
    let (lowest, passes) =
        (bits.end - leading, leading.div_ceil(entries.len().ilog2().min(MOST_DIGIT_BITS)));
    let (mut to, mut from) = (&mut spare[..entries.len()], &mut *entries);
    for pass in 0..passes {
        let [low, high] = [pass, pass + 1].map(|pass| lowest + leading * pass / passes);
        sort_by_digit(from, to, low, high - low);
        (from, to) = (to, from);
    }
    if passes % 2 == 1 {
        to.copy_from_slice(from);
    }
    if lowest > bits.start {
        ties(entries, lowest).for_each(|ties| sort_bits(ties, spare, bits.start..lowest));
    }
}

/// Iterates over the runs of several entries that agree from the `lowest` bit up.
#[inline]
fn ties(entries: &mut [u64], lowest: u32) -> impl Iterator<Item = &mut [u64]> {
    entries.chunk_by_mut(move |a, b| (a ^ b) >> lowest == 0).filter(|run| run.len() > 1)
}

/// Sorts by so many `bits`, from the `lowest` up.
#[inline]
fn sort_by_digit(entries: &[u64], sorted: &mut [u64], lowest: u32, bits: u32) {
    let digit = |entry: u64| (entry >> lowest) as u32 & ((1 << bits) - 1);
    let mut starts = [0; (1 << MOST_DIGIT_BITS) + 1];
    let mut sort = CountingSort::new(&mut starts[..=1 << bits]);
    entries.iter().for_each(|&entry| sort.count(digit(entry)));
    let mut place = sort.place(sorted);
    entries.iter().for_each(|&entry| place(digit(entry), entry));
}

/// Returns the longest run of zeros below the highest one.
fn widest_hole(bits: u64) -> Range<u32> {
    let (mut starts, mut hole) = (!bits & u64::MAX >> bits.leading_zeros().min(63), 0..0);
    while starts != 0 {
        hole = starts.trailing_zeros()..starts.trailing_zeros() + hole.end - hole.start + 1;
        starts &= starts >> 1;
    }
    hole
}

#[inline]
const fn width(number: u64) -> u32 {
    u64::BITS - number.leading_zeros()
}
