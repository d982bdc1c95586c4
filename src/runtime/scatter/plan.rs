//! Where each element's additions lie in their log, and how many elements fit in memory at a time.

use core::ops::Range;
use core::sync::atomic::Ordering::Relaxed;
use std::boxed::Box;
use std::vec::Vec;

use super::logged::COUNTS;
use crate::batch;
use crate::batch::error::MOST_SORTED;
use crate::fuse::error::Error;
use crate::ir::analysis::Puts;
use crate::runtime::call::Log;
use crate::runtime::gpu::Runtime;
use crate::runtime::pool::FEWEST_BYTES;
use crate::runtime::queue::Prepared;
use crate::runtime::scan::{entry, prefix_sums};
use crate::runtime::scratch::Temporary;
use crate::runtime::sort::Sorter;

/// A chunk starts at a multiple of this.
const GRANULE: usize = 32;
/// One element may get every term, and they are added in turn. So many outlast no watchdog.
const MOST_WATCHED_TERMS: usize = 1 << 22;
/// What an addition takes beside its term: a key and a position, twice.
const SORTING_BYTES: usize = 16;

/// Where each element's additions to one operand start.
pub enum Positions<'a> {
    /// Each element has this many, and may leave some unused unless it `is_exact`.
    ///
    /// Unless the kernel coalesces them itself, they lie `in_rows`: every element's first, then every
    /// one's second, and so on. Neighbouring threads then write side by side.
    Even {
        each: u64,
        is_exact: bool,
        in_rows: bool,
    },
    Counted(Box<Temporary<'a, u64>>),
}

impl<'a> Positions<'a> {
    pub fn find(
        call: &Prepared<'a>,
        len: usize,
        &Log { bindings, .. }: &Log<'_>,
    ) -> Result<Self, Error> {
        let (runtime, kernel) = (call.runtime, &call.kernel);
        if let Puts { count, is_exact, is_in_loop: false } = kernel.0.puts[bindings as usize] {
            let in_rows = count > 1 && !kernel.0.compiled.coalesced.contains(&bindings);
            return Ok(Self::Even { each: count, is_exact, in_rows });
        }
        runtime.may_wait("additions outside loops, or of integers, which need no count")?;
        let (counts, mut starts) =
            (Temporary::<u64>::new(runtime, len)?, Temporary::new(runtime, len + 1)?);
        let mut counting = call.rehearsal(&[bindings + COUNTS])?;
        counting.bound[(bindings + COUNTS) as usize] = counts.bound();
        counting.queue_dry_run(0..len)?;
        // The counts of a body that failed mean nothing.
        if let Err(failure) = runtime.journal.wait_and_check(&counting.dependencies()) {
            return counting.mark_outputs().and(Err(failure));
        }
        prefix_sums(starts.all(), counts.view())?;
        Ok(Self::Counted(Box::new(starts)))
    }

    fn before(&self, element: usize) -> Result<u64, Error> {
        match self {
            Self::Even { each, .. } => Ok(*each * element as u64),
            Self::Counted(starts) => entry(starts.view(), element),
        }
    }
}

/// Some elements, with the positions of their additions to each operand.
pub struct Chunk {
    pub elements: Range<usize>,
    pub additions: Vec<Range<u64>>,
}

impl Chunk {
    pub fn count(&self, operand: usize) -> usize {
        (self.additions[operand].end - self.additions[operand].start) as usize
    }

    /// `sizes` are the bytes of one addition to each operand.
    fn bytes(&self, sizes: &[usize]) -> usize {
        let each = sizes
            .iter()
            .enumerate()
            .map(|(operand, &size)| self.count(operand).saturating_mul(size));
        each.fold(0, usize::saturating_add)
    }

    /// Halves it until its additions fit `budget`, or it can be cut no further.
    fn cut(
        self,
        positions: &[Positions<'_>],
        (sizes, budget): (&[usize], usize),
        chunks: &mut Vec<Self>,
    ) -> Result<(), Error> {
        let Range { start, end } = self.elements;
        if end - start <= GRANULE || self.bytes(sizes) <= budget {
            chunks.push(self);
            return Ok(());
        }
        let middle = start + ((end - start) / 2).next_multiple_of(GRANULE);
        let (mut left, mut right) = (Vec::new(), Vec::new());
        for (additions, positions) in self.additions.iter().zip(positions) {
            let between = positions.before(middle)?;
            left.push(additions.start..between);
            right.push(between..additions.end);
        }
        Self { elements: start..middle, additions: left }.cut(
            positions,
            (sizes, budget),
            chunks,
        )?;
        Self { elements: middle..end, additions: right }.cut(positions, (sizes, budget), chunks)
    }
}

/// The scratch memory to sort one operand's log.
pub struct SortSpace<'a> {
    pub sorter: Sorter<'a>,
    pub order: Temporary<'a, u32>,
    pub starts: Temporary<'a, u32>,
}

/// Gets the memory for the largest chunk.
fn allocate<'a>(
    runtime: &'a Runtime,
    logs: &mut [Log<'_>],
    chunks: &[Chunk],
) -> Result<Vec<SortSpace<'a>>, Error> {
    let allocate = |(operand, Log { target, .. }): (usize, &mut Log<'_>)| {
        let most = chunks.iter().map(|chunk| chunk.count(operand)).max();
        let most =
            most.filter(|&most| most <= MOST_SORTED).ok_or(batch::Error::TooManyAdditions)?;
        let (order, starts) =
            (Temporary::new(runtime, most)?, Temporary::new(runtime, target.len() + 1)?);
        let space = SortSpace { sorter: Sorter::new(runtime, most)?, order, starts };
        target.allocate_terms(most).map(|()| space)
    };
    logs.iter_mut().enumerate().map(allocate).collect()
}

/// Returns the scratch memory to plan for, given the bytes of one addition to each operand.
fn budget(runtime: &Runtime, sizes: &[usize]) -> usize {
    let (limit, driver) = (runtime.scatter_limit.load(Relaxed), runtime.driver());
    // Asking for more at every step would empty the pool, and allocate anew.
    if limit < usize::MAX && driver.free_memory().is_none_or(|free| free / 4 >= limit) {
        runtime.scatter_limit.store(usize::MAX, Relaxed);
    }
    let usual = driver.capabilities().scatter_bytes;
    let watched = runtime.watchdog.and(sizes.iter().min()).map(|size| size * MOST_WATCHED_TERMS);
    usual.min(watched.unwrap_or(usual)).min(runtime.scatter_limit.load(Relaxed))
}

/// Cuts a call of `len` elements into chunks, and halves them until their memory can be had.
pub fn plan<'a>(
    runtime: &'a Runtime,
    len: usize,
    logs: &mut [Log<'_>],
    positions: &[Positions<'_>],
) -> Result<(Vec<Chunk>, Vec<SortSpace<'a>>), Error> {
    let all: Vec<_> =
        positions.iter().map(|own| Ok(0..own.before(len)?)).collect::<Result<_, Error>>()?;
    let sizes: Vec<_> = logs.iter().map(|log| log.target.term_bytes() + SORTING_BYTES).collect();
    let usual = budget(runtime, &sizes);
    let mut budget = usual;
    loop {
        let mut chunks = Vec::new();
        Chunk { elements: 0..len, additions: all.clone() }.cut(
            positions,
            (&sizes, budget),
            &mut chunks,
        )?;
        let largest = chunks.iter().map(|chunk| chunk.bytes(&sizes)).max().unwrap_or(0);
        match allocate(runtime, logs, &chunks) {
            // A chunk over the budget can be cut no further, and a tiny one would save nothing.
            Err(Error::OutOfMemory { .. }) if (FEWEST_BYTES..=budget).contains(&largest) => {
                logs.iter_mut().for_each(|log| log.target.free_terms());
                runtime.pool.clear();
                // Halves are seldom even, and a little over half must not be halved again.
                budget = largest / 3 * 2;
            }
            Ok(spaces) if budget < usual => {
                runtime.scatter_limit.store(budget, Relaxed);
                return Ok((chunks, spaces));
            }
            spaces => return Ok((chunks, spaces?)),
        }
    }
}
