//! Prefix sums on a GPU, and keeping the elements of a mask.

use core::iter::successors;

use super::operand::GpuTable;
use super::place::OnGpu;
use super::scratch::{GpuSlice, Temporary};
use super::sort::count_below;
use crate::batch::{Aos, Element, InLanes, Storage, View, ViewMut};
use crate::fuse;
use crate::fuse::error::Error;
use crate::fuse::reduce::SCAN_RUN;
use crate::number::{Integer, Mask, Number, Primitive};
use crate::trace::{Traced, Tracer};

/// The terms that one thread adds up.
const RUN: u32 = SCAN_RUN as u32;

/// Adds the terms from `start` on, of a run at most, that lie before `end`.
fn run_sum<I: Primitive>(terms: GpuTable<I>, start: Traced<u32>, end: Traced<u32>) -> Traced<I> {
    let term = |k: u32| terms.gather((start + k).cmplt(end).select(start + k, u32::MAX), I::ZERO);
    (0..RUN).fold(I::ZERO.into(), |sum: Traced<I>, k| sum + term(k))
}

/// Sets each of `sums`, which is one longer than `terms`, to the sum of the terms before it, along
/// the tree that [`SCAN_RUN`] describes. Integers wrap.
pub fn prefix_sums<I: Primitive, S: Storage, T: Storage>(
    mut sums: ViewMut<'_, I, T, OnGpu<'_>>,
    terms: View<'_, I, S, OnGpu<'_>>,
) -> Result<(), Error> {
    let counts = successors(Some(terms.len()), |count| Some(count / SCAN_RUN)).skip(1);
    let len = counts.take_while(|&count| count > 0).map(|count| count + 1).sum();
    let mut partials = Temporary::<I>::new(terms.place().runtime, len)?;
    upper_levels(partials.all(), terms)?;
    let (partials, len) = (partials.all(), terms.len() as u32);
    fuse!(|mut sums, index i, table terms, table partials, len| {
        sums = through_levels(partial(terms, i), partials, i, len);
    })
}

/// Adds the terms of a run that come before the one at `index`.
fn partial<I: Primitive>(terms: GpuTable<I>, index: Traced<u32>) -> Traced<I> {
    run_sum(terms, index / RUN * RUN, index)
}

/// Fills `partials` with those of each level above `terms` in turn: one more than the level has terms.
fn upper_levels<I: Primitive, S: Storage>(
    partials: GpuSlice<'_, I>,
    terms: View<'_, I, S, OnGpu<'_>>,
) -> Result<(), Error> {
    let runs = terms.len() / SCAN_RUN;
    if runs == 0 {
        return Ok(());
    }
    let mut totals = Temporary::<I>::new(terms.place().runtime, runs)?;
    let (mut totals, (mut own, above)) = (totals.all(), partials.split_at(runs + 1)?);
    fuse!(|mut totals, index run, table terms| totals = run_sum(terms, run * RUN, run * RUN + RUN))?;
    fuse!(|mut own, index i, table totals| own = partial(totals, i))?;
    upper_levels(above, totals.view())
}

/// Adds each upper level's partial sum. A level that does not exist lies past the table, and gives zero.
fn through_levels<I: Primitive>(
    mut sum: Traced<I>,
    partials: GpuTable<I>,
    mut index: Traced<u32>,
    mut len: Traced<u32>,
) -> Traced<I> {
    let mut start = Traced::from(0);
    for _ in 1..u32::BITS.div_ceil(RUN.ilog2()) {
        (index, len) = (index / RUN, len / RUN);
        sum = partials.gather(start + index, I::ZERO) + sum;
        start = start + len + 1;
    }
    sum
}

/// A mask, with how many of its bits are set before each word.
pub struct Ranked<'a> {
    words: View<'a, u64, Aos, OnGpu<'a>>,
    before: Temporary<'a, u32>,
}

impl<'a> Ranked<'a> {
    /// The mask has fewer than 2^32 bits.
    pub fn new(words: View<'a, u64, Aos, OnGpu<'a>>) -> Result<Self, Error> {
        let (runtime, len) = (words.place().runtime, words.len());
        let (mut counts, mut before) =
            (Temporary::<u32>::new(runtime, len)?, Temporary::new(runtime, len + 1)?);
        let mut counts = counts.all();
        fuse!(|mut counts, words| counts = words.bit_count() as u32)?;
        prefix_sums(before.all(), counts.view())?;
        Ok(Self { words, before })
    }

    /// Waits for the GPU, and returns the number of set bits.
    pub fn count(&self) -> Result<usize, Error> {
        self.words.place().runtime.may_wait("`filter_later`")?;
        Ok(entry(self.before.view(), self.words.len())? as usize)
    }

    /// Copies the elements whose bit is set to `kept`. If that has more, those become zero.
    pub fn filter<E: Element, S: Storage, T: Storage>(
        &mut self,
        mut kept: ViewMut<'_, E, T, OnGpu<'_>>,
        source: View<'_, E, S, OnGpu<'_>>,
    ) -> Result<(), Error> {
        let (words, before) = (self.words, self.before.all());
        fuse!(|mut kept, index rank, table source, table words, table before| {
            kept = ranked_element(source, words, before, rank);
        })
    }
}

fn ranked_element<E: Element>(
    source: GpuTable<E>,
    words: GpuTable<u64>,
    before: GpuTable<u32>,
    rank: Traced<u32>,
) -> E::In<Tracer> {
    let number = count_below(before, rank + 1) - 1;
    let (mut word, mut rank, mut index) =
        (words.gather(number, 0), rank - before.gather(number, 0), number * 64);
    for half in [32, 16, 8, 4, 2, 1] {
        let low = (word & ((1 << half) - 1)).bit_count().cast::<u32>();
        (word, rank, index) = rank
            .cmplt(low)
            .select((word, rank, index), (word.shr_by(half), rank - low, index + half));
    }
    source.gather(index, E::In::ZERO)
}

/// Waits for the kernels so far, and returns one number.
pub fn entry<I: Primitive>(numbers: View<'_, I, Aos, OnGpu<'_>>, index: usize) -> Result<I, Error> {
    let number = numbers.slice(index..=index)?;
    fuse! { max |number| number }
}
