//! The CPU's stable sort by key.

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

/// Fills `order` with its own positions, by `rank` and then by position. `scratch` is at least twice as long.
pub fn order_by_rank(order: &mut [u32], scratch: &mut [u64], rank: impl Fn(usize) -> u64) {
    let (entries, spare) = scratch.split_at_mut(order.len());
    entries.iter_mut().zip(0..).for_each(|(entry, position)| *entry = position);
    sort_by_rank(entries, spare, &rank);
    order.iter_mut().zip(entries).for_each(|(position, entry)| *position = *entry as u32);
}

/// An entry has a position in its lower half, and gets the leading bits of its rank in the upper.
fn sort_by_rank(entries: &mut [u64], spare: &mut [u64], rank: &impl Fn(usize) -> u64) {
    let (spare, mut least, mut greatest) = (&mut spare[..entries.len()], u64::MAX, 0);
    for (own, &entry) in spare.iter_mut().zip(&*entries) {
        *own = rank(entry as u32 as usize);
        (least, greatest) = (least.min(*own), greatest.max(*own));
    }
    let bits = u64::BITS - greatest.saturating_sub(least).leading_zeros();
    let dropped = bits.saturating_sub(u32::BITS);
    for (entry, own) in entries.iter_mut().zip(&*spare) {
        *entry = (own - least) >> dropped << 32 | u64::from(*entry as u32);
    }
    sort_entries(entries, spare, bits - dropped);
    if dropped > 0 {
        let ties = entries.chunk_by_mut(|a, b| a >> 32 == b >> 32).filter(|ties| ties.len() > 1);
        ties.for_each(|ties| sort_by_rank(ties, spare, rank));
    }
}

/// Sorts entries whose lower halves rise, and whose upper halves have so many `bits`.
#[inline]
fn sort_entries(entries: &mut [u64], spare: &mut [u64], bits: u32) {
    if entries.len() <= MOST_COMPARED {
        return entries.sort_unstable();
    }
    let passes = bits.div_ceil(MOST_DIGIT_BITS);
    let width = bits.div_ceil(passes.max(1));
    let (mut starts, mut from, mut to) = ([0; (1 << MOST_DIGIT_BITS) + 1], entries, spare);
    for pass in 0..passes {
        let digit = |entry: u64| (entry >> (32 + pass * width)) as u32 & ((1 << width) - 1);
        let mut sort = CountingSort::new(&mut starts[..=1 << width]);
        from.iter().for_each(|&entry| sort.count(digit(entry)));
        let mut place = sort.place(to);
        from.iter().for_each(|&entry| place(digit(entry), entry));
        drop(place);
        (from, to) = (to, from);
    }
    if passes % 2 == 1 {
        to.copy_from_slice(from);
    }
}
