//! The GPU's stable sort by key, which groups, grids and additions share.

use std::vec::Vec;

use super::Error;
use super::card::Card;
use super::copy::fill;
use super::driver::lock;
use super::kernel::Printer;
use super::operand::DeviceTable;
use super::place::{Access, Role};
use super::ptx::radix::{self, ARGUMENTS, Argument, DIGITS, MOST_BITS, MOST_PASSES, TILE};
use super::queue::{GpuSlice, Prepared, Temporary};
use crate::batch;
use crate::fuse;
use crate::number::{Mask, Number, repeat_while};
use crate::trace::{LEN, Traced};

/// Room to sort up to some number of keys.
pub struct Sorter<'a> {
    card: &'a Card,
    keys: [Temporary<'a, u32>; 2],
    items: Temporary<'a, u32>,
    /// Each pass's counts, then the tickets, then each pass's words.
    state: Temporary<'a, u32>,
}

const TICKETS: usize = MOST_PASSES * DIGITS;
const WORDS: usize = TICKETS + DIGITS;

fn address(words: &GpuSlice<'_, u32>, offset: usize) -> u64 {
    (words.span().base().addr() + 4 * offset) as u64
}

impl<'a> Sorter<'a> {
    pub fn new(card: &'a Card, most: usize) -> Result<Self, Error> {
        batch::error::sortable(most)?;
        let room = || Temporary::new(card, most);
        let state = Temporary::new(card, WORDS + MOST_PASSES * most.div_ceil(TILE) * DIGITS)?;
        Ok(Self { card, keys: [room()?, room()?], items: room()?, state })
    }

    /// Borrows the place for the keys.
    pub fn keys(&mut self, len: usize) -> GpuSlice<'_, u32> {
        self.keys[0].first(len)
    }

    /// Puts the positions of as many keys as `order` holds there, by key, and in `starts` how many
    /// keys are below each number. No key may be above `highest`.
    ///
    /// The keys lie in `rows` of equal length. Equal ones keep their order column by column.
    pub fn sort(
        &mut self,
        highest: u32,
        rows: usize,
        mut order: GpuSlice<'_, u32>,
        mut starts: GpuSlice<'_, u32>,
    ) -> Result<(), Error> {
        let (len, width) = (order.len(), (highest | 1).ilog2() + 1);
        let passes = width.div_ceil(MOST_BITS) as usize;
        let (bits, words) = (width.div_ceil(passes as u32), len.div_ceil(TILE) * DIGITS);
        let mut state = self.state.first(WORDS + passes * words);
        fill(state.view_mut(), 0)?;
        let [mut keys, mut spare] = self.keys.each_mut().map(|keys| keys.first(len));
        let mut items = [address(&order, 0), address(&self.items.first(len), 0)];
        // The last pass must write `order`.
        items.rotate_left(passes % 2);

        let mut arguments = std::vec![0; ARGUMENTS];
        arguments[LEN as usize] = len as u64;
        let written = |print: Printer| {
            lock(&self.card.kernels).written(
                print,
                (Vec::new(), ARGUMENTS),
                self.card.stream.as_ref(),
            )
        };
        let kernel = written(radix::counting)?;
        let accesses =
            [(&keys, Role::Read), (&spare, Role::Overwritten), (&order, Role::Overwritten)]
                .map(|(numbers, role)| Access::new(numbers.view(), role));
        let mut call = Prepared::new(kernel, arguments, accesses.into());
        let queue = |call: &mut Prepared<'_>, arguments: &[(Argument, u64)]| {
            arguments.iter().for_each(|&(name, value)| call.arguments[name as usize] = value);
            call.queue()
        };
        use Argument::*;
        let all = [(Bits, bits.into()), (Pass, passes as u64), (Counts, address(&state, 0))];
        queue(&mut call, &[&all[..], &[(Keys, address(&keys, 0))]].concat())?;
        call.kernel = written(if bits < MOST_BITS {
            radix::pass::<{ MOST_BITS - 1 }>
        } else {
            radix::pass::<MOST_BITS>
        })?;
        if let Some((keys, order)) = keys.simulated().zip(order.simulated()) {
            simulate(keys, rows, order);
        } else {
            for pass in 0..passes {
                queue(
                    &mut call,
                    &[
                        (Pass, pass as u64),
                        (Rows, rows as u64),
                        (Keys, address(&keys, 0)),
                        (SortedKeys, address(&spare, 0)),
                        (Items, items[0]),
                        (SortedItems, items[1]),
                        (Ticket, address(&state, TICKETS + pass)),
                        (Words, address(&state, WORDS + pass * words)),
                    ],
                )?;
                items.swap(0, 1);
                core::mem::swap(&mut keys, &mut spare);
            }
        }
        fuse!(|mut starts, index key, table keys| starts = count_below(keys, key))
    }
}

/// A simulated GPU runs only recorded programs.
fn simulate(
    mut keys: batch::ViewMut<'_, u32, batch::Aos>,
    rows: usize,
    mut order: batch::ViewMut<'_, u32, batch::Aos>,
) {
    let mut pairs: Vec<_> = keys.iter().zip(0..).collect();
    let row_len = (keys.len() / rows) as u32;
    pairs.sort_by_key(|&(key, position)| (key, position % row_len));
    for (at, (key, item)) in pairs.into_iter().enumerate() {
        keys.set(at, key);
        order.set(at, item);
    }
}

/// Returns how many of the sorted numbers are below `bound`.
pub fn count_below(sorted: DeviceTable<u32>, bound: Traced<u32>) -> Traced<u32> {
    use crate::fuse::table::Entries;
    let whole = (Traced::<u32>::from(0), sorted.entries.count().narrow);
    let halve = |(low, high): (Traced<u32>, Traced<u32>)| {
        let middle = low + ((high - low) >> 1);
        sorted.gather(middle, 0).cmplt(bound).select((middle + 1, high), (low, middle))
    };
    repeat_while(u32::BITS, whole, |(low, high)| low.cmplt(high), halve).0
}
