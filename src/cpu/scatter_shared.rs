//! A call with `add` operands, on threads.
//!
//! Many chunks log their scatter-adds in parallel, and sort them by the part of the destination that they fall in. Then
//! each part has one thread, which goes through the chunks in order.

use core::cell::Cell;
use std::vec::Vec;

use rayon::prelude::*;

use super::index::Share;
use super::log::{self, ScatterLogs, lengthen};
use super::operand::{Destination, Destinations};
use super::scatter::CHUNK;
use super::sort::CountingSort;
use crate::batch::float_mode::in_default_mode;
use crate::batch::{BLOCK, Error};

/// Additions often cluster in a small part of the destination, so there are more parts than threads.
const PARTS: usize = 256;
const CHUNKS_PER_THREAD: usize = 4;
/// About the slots that a chunk should fill.
const SLOTS: usize = 1 << 15;

#[derive(Default)]
struct Chunk {
    logs: ScatterLogs,
    /// For each log, where each part's slots start, and the slots.
    sorted: Vec<(Vec<u32>, Vec<u32>)>,
}

/// The length of a part is 2 to this power.
fn part_bits(len: usize) -> u32 {
    len.div_ceil(PARTS).next_power_of_two().ilog2()
}

impl Chunk {
    fn fill(&mut self, lens: &[usize], sweep: impl FnOnce()) -> Result<(), Error> {
        log::record(&mut self.logs, lens.len(), sweep)?;
        lengthen(&mut self.sorted, lens.len())?;
        for ((log, &len), (starts, slots)) in self.logs.iter().zip(lens).zip(&mut self.sorted) {
            // The last key is that of the slots that add nothing.
            let bits = part_bits(len);
            let key =
                |index: u32| if (index as usize) < len { index >> bits } else { PARTS as u32 };
            lengthen(starts, PARTS + 2)?;
            lengthen(slots, log.indices.len())?;
            let mut sort = CountingSort::new(starts);
            log.for_each_slot(|slot| sort.count(key(log.indices[slot])));
            let mut place = sort.place(slots);
            log.for_each_slot(|slot| place(key(log.indices[slot]), slot as u32));
        }
        Ok(())
    }
}

fn fill_all<'n>(
    chunks: &mut [Chunk],
    mut share: Share<'n>,
    lens: &[usize],
    sweep: &(dyn Fn(Share<'n>) + Sync),
) -> Result<(), Error> {
    if let [chunk] = chunks {
        return chunk.fill(lens, || in_default_mode(|| sweep(share)));
    }
    let first = share.take((share.len() / 2).next_multiple_of(BLOCK));
    let (left, right) = chunks.split_at_mut(chunks.len() / 2);
    let (left, right) =
        rayon::join(|| fill_all(left, first, lens, sweep), || fill_all(right, share, lens, sweep));
    left.and(right)
}

/// Applies the logs of this number to `count` parts of `2^bits` elements, from part `first` on.
fn apply(
    destination: &mut dyn Destination,
    chunks: &[Chunk],
    number: usize,
    [first, count]: [usize; 2],
    bits: u32,
) {
    let slots = |chunk: &Chunk| {
        let starts = &chunk.sorted[number].0;
        starts[first] as usize..starts[first + count] as usize
    };
    if count == 1 {
        in_default_mode(|| {
            for chunk in chunks {
                let slots = &chunk.sorted[number].1[slots(chunk)];
                destination.apply_slots(first << bits, &chunk.logs[number], slots);
            }
        });
    } else if chunks.iter().any(|chunk| !slots(chunk).is_empty()) {
        destination.split((count / 2) << bits, &mut |halves| {
            halves.into_par_iter().enumerate().for_each(|(side, half)| {
                apply(half, chunks, number, [first + side * count / 2, count / 2], bits);
            });
        });
    }
}

/// Like `sequentially`, with at most `grain` elements in a chunk.
pub fn with_threads<'n>(
    mut rest: Share<'n>,
    grain: usize,
    destinations: &mut Destinations<'_>,
    sweep: &(dyn Fn(Share<'n>) + Sync),
) -> Result<(), Error> {
    std::thread_local! {
        static SPARE: Cell<(Vec<Chunk>, Vec<usize>)> = const { Cell::new((Vec::new(), Vec::new())) };
    }
    let (mut chunks, mut lens) = SPARE.take();
    let count = (CHUNKS_PER_THREAD * super::pool::threads()).next_power_of_two();
    chunks.truncate(count);
    lengthen(&mut chunks, count)?;
    lens.clear();
    lengthen(&mut lens, destinations(&mut |_, _| {}))?;
    destinations(&mut |number, destination| lens[number] = destination.len());
    let mut length = CHUNK;
    while rest.len() > 0 {
        fill_all(&mut chunks, rest.take(count * length), &lens, sweep)?;
        destinations(&mut |number, destination| {
            apply(destination, &chunks, number, [0, PARTS], part_bits(lens[number]));
        });
        let logs = |number: usize| chunks.iter().map(move |chunk| chunk.logs[number].used);
        let fullest = (0..lens.len()).flat_map(logs).max().unwrap_or(0);
        length = (length * SLOTS / fullest.max(1)).min(8 * length).min(grain);
        length = length.max(1).next_multiple_of(BLOCK);
    }
    SPARE.set((chunks, lens));
    Ok(())
}
