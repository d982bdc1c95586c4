//! The stable sort by key that groups, grids and scatter-adds share. The driver does the sorting itself.

use super::driver::{Bound, SortJob};
use super::gpu::Runtime;
use super::operand::GpuTable;
use super::place::{OnGpu, bind};
use super::scratch::{GpuSlice, Temporary};
use crate::batch::{Aos, View};
use crate::fuse::error::Error;
use crate::fuse::table::Entries;
use crate::number::{Mask, Number, repeat_while};
use crate::trace::Traced;
use crate::{batch, fuse};

/// The scratch memory to sort up to some number of keys.
pub struct Sorter<'a> {
    runtime: &'a Runtime,
    keys: [Temporary<'a, u32>; 2],
    positions: Temporary<'a, u32>,
    state: Temporary<'a, u32>,
}

impl<'a> Sorter<'a> {
    pub fn new(runtime: &'a Runtime, most: usize) -> Result<Self, Error> {
        batch::error::sortable(most)?;
        let numbers = || Temporary::new(runtime, most);
        let state = Temporary::new(runtime, runtime.driver().sort_state_len(most))?;
        Ok(Self { runtime, keys: [numbers()?, numbers()?], positions: numbers()?, state })
    }

    /// Borrows the place for the keys.
    pub fn keys(&mut self, len: usize) -> GpuSlice<'_, u32> {
        self.keys[0].first(len)
    }

    pub(super) fn bound_keys(&self) -> Bound<'_> {
        self.keys[0].bound()
    }

    /// Like [`sort_keys`](Self::sort_keys), and puts in `starts` how many keys are below each number.
    pub fn sort(
        &mut self,
        highest: u32,
        rows: usize,
        order: GpuSlice<'_, u32>,
        mut starts: GpuSlice<'_, u32>,
    ) -> Result<(), Error> {
        let sorted = self.sort_keys(highest, rows, order)?;
        fuse!(|mut starts, index key, table sorted| starts = count_below(sorted, key))
    }

    /// Puts the positions of as many keys as `order` holds there, by key, and returns the sorted keys.
    /// None may be above `highest`.
    ///
    /// The keys lie in `rows` of equal length. Equal ones keep their order column by column.
    pub fn sort_keys(
        &mut self,
        highest: u32,
        rows: usize,
        order: GpuSlice<'_, u32>,
    ) -> Result<View<'_, u32, Aos, OnGpu<'_>>, Error> {
        let keys = self.keys.each_mut().map(|keys| keys.first(order.len()).into_view());
        let job = SortJob {
            keys: keys.map(|keys| bind(keys, false).1),
            positions: [bind(order.view(), false).1, self.positions.bound()],
            state: self.state.bound(),
            key_bits: (highest | 1).ilog2() + 1,
            rows,
        };
        let sorted = keys[if order.is_empty() { 0 } else { self.runtime.driver().sort(&job)? }];
        let outcome = self.runtime.journal.join(keys[0].place().dependencies(keys[0].span()))?;
        for output in [sorted, order.view()] {
            output.place().set_outcome(output.span(), outcome.as_ref())?;
        }
        Ok(sorted)
    }
}

/// Returns how many of the sorted numbers are below `bound`.
pub fn count_below(sorted: GpuTable<u32>, bound: Traced<u32>) -> Traced<u32> {
    let whole = (Traced::<u32>::from(0), sorted.entries.count().narrow);
    let halve = |(low, high): (Traced<u32>, Traced<u32>)| {
        let middle = low + ((high - low) >> 1);
        sorted.gather(middle, 0).cmplt(bound).select((middle + 1, high), (low, middle))
    };
    repeat_while(u32::BITS, whole, |(low, high)| low.cmplt(high), halve).0
}
