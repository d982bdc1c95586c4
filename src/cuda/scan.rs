//! Prefix sums of integers on a GPU, and keeping the elements of a mask.

use super::Error;
use super::operand::DeviceTable;
use super::place::OnGpu;
use super::queue::Temporary;
use super::sort::count_below;
use crate::batch::{Aos, Element, InLanes, Storage, View, ViewMut};
use crate::fuse;
use crate::number::{Integer, Mask, Number, Primitive};
use crate::trace::Traced;

/// The terms that one thread adds up.
const RUN: u32 = 16;

/// Adds the terms from `start` on, of a run at most, that lie before `end`.
fn run_sum<I: Primitive>(terms: DeviceTable<I>, start: Traced<u32>, end: Traced<u32>) -> Traced<I> {
    let term = |k: u32| terms.gather((start + k).cmplt(end).select(start + k, u32::MAX), I::ZERO);
    (0..RUN).fold(I::ZERO.into(), |sum: Traced<I>, k| sum + term(k))
}

/// Sets each of `sums`, which is one longer than `terms`, to the wrapping sum of the terms before it.
pub fn prefix_sums<I: Primitive, S: Storage, T: Storage>(
    mut sums: ViewMut<'_, I, T, OnGpu<'_>>,
    terms: View<'_, I, S, OnGpu<'_>>,
) -> Result<(), Error> {
    let (card, runs) = (terms.place().card, terms.len() / RUN as usize);
    let mut bases = Temporary::<I>::new(card, if runs > 0 { runs + 1 } else { 0 })?;
    if runs > 0 {
        let mut totals = Temporary::<I>::new(card, runs)?;
        let mut totals = totals.all();
        fuse!(|mut totals, index run, table terms| totals = run_sum(terms, run * RUN, run * RUN + RUN))?;
        prefix_sums(bases.all(), totals.view())?;
    }
    let bases = bases.all();
    fuse!(|mut sums, index i, table terms, table bases| {
        sums = run_sum(bases, i / RUN, i / RUN + 1) + run_sum(terms, i / RUN * RUN, i);
    })
}

/// A mask, with how many of its bits are set before each word.
pub struct Ranked<'a> {
    words: View<'a, u64, Aos, OnGpu<'a>>,
    before: Temporary<'a, u32>,
}

impl<'a> Ranked<'a> {
    /// Waits for the GPU, and also returns the number of set bits. The mask has fewer than 2^32.
    pub fn new(words: View<'a, u64, Aos, OnGpu<'a>>) -> Result<(Self, usize), Error> {
        let (card, len) = (words.place().card, words.len());
        let (mut counts, mut before) =
            (Temporary::<u32>::new(card, len)?, Temporary::new(card, len + 1)?);
        let mut counts = counts.all();
        fuse!(|mut counts, words| counts = words.bit_count() as u32)?;
        prefix_sums(before.all(), counts.view())?;
        let total = entry(before.all().view(), len)?;
        Ok((Self { words, before }, total as usize))
    }

    /// Copies the elements whose bit is set to `kept`, which has as many.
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
    source: DeviceTable<E>,
    words: DeviceTable<u64>,
    before: DeviceTable<u32>,
    rank: Traced<u32>,
) -> E::In<crate::trace::Tracer> {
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
