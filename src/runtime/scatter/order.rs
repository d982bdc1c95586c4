//! The three ways to find the order of a log's terms.

use std::vec::Vec;

use super::known::signature;
use super::plan::{Chunk, Positions, SortSpace};
use crate::fuse;
use crate::fuse::error::Error;
use crate::runtime::call::Log;
use crate::runtime::copy::fill;
use crate::runtime::driver::Bound;
use crate::runtime::kernel::Indices;
use crate::runtime::place::bind;
use crate::runtime::queue::Prepared;
use crate::runtime::scratch::Temporary;
use crate::runtime::sums::Sums;

/// A smaller stencil would save little, and a larger one needs too many registers.
const POINTS: core::ops::RangeInclusive<usize> = 4..=64;
/// An element merges its terms more slowly than it adds up a segment, which matters if few take many each.
const MOST_MERGED: usize = 128;
/// Beyond so many terms an element, several threads share each.
const LONG_SEGMENT: usize = 12;

/// What is left to do once the kernel has logged its terms.
pub enum Order {
    /// The kernel logs the indices too, and they are sorted.
    Unknown,
    /// The indices are those of an earlier call with this signature, and are sorted already.
    Known(Vec<u64>),
    /// The writers are sorted by their first index, and the others are so many at fixed offsets.
    Stencil(usize),
}

/// One operand's log, for one chunk of a call.
pub struct Part<'p, 'a, 'b> {
    pub log: &'p mut Log<'b>,
    pub positions: &'p Positions<'a>,
    pub space: &'p mut SortSpace<'a>,
    pub chunk: &'p Chunk,
    pub operand: usize,
}

impl<'a> Part<'_, 'a, '_> {
    fn count(&self) -> usize {
        self.chunk.count(self.operand)
    }

    /// Returns the uniforms that place each element's additions.
    pub fn placement(&self) -> [u64; 3] {
        let (elements, base) = (&self.chunk.elements, self.chunk.additions[self.operand].start);
        match *self.positions {
            Positions::Even { in_rows: true, .. } => {
                [1, elements.start as u64, elements.len() as u64]
            }
            Positions::Even { each, .. } => [each, base, 1],
            Positions::Counted(_) => [0, base, 1],
        }
    }

    /// Does all that must come before the kernel, which may change what its indices are computed from.
    pub fn prepare(&mut self, call: &Prepared<'a>, len: usize) -> Result<Order, Error> {
        let (runtime, &Log { bindings, len: nowhere, .. }) = (call.runtime, &*self.log);
        let Positions::Even { each, .. } = *self.positions else { return Ok(Order::Unknown) };
        let Some(indices) = call.kernel.indices(bindings, nowhere as u32) else {
            return self.clear_keys().map(|()| Order::Unknown);
        };
        let is_whole = self.chunk.elements.len() == len && self.count() > 0;
        if let Some(signature) = is_whole.then(|| signature(call, &indices.program, len)).flatten()
        {
            match runtime.sorts.take(&signature) {
                None => runtime.sorts.keep(signature, None),
                Some(None) => {
                    // A body that fails may leave other indices, so they get a kernel of their own.
                    self.clear_keys()?;
                    let keys = self.space.sorter.bound_keys();
                    self.log_indices(call, indices, len, keys, self.placement())?;
                    return self.sort().map(|()| Order::Known(signature));
                }
                Some(Some([order, starts])) => {
                    self.space.order = Temporary::holding(runtime, order, self.count());
                    self.space.starts =
                        Temporary::holding(runtime, starts, self.log.target.len() + 1);
                    return Ok(Order::Known(signature));
                }
            }
        }
        let (points, writers) = (each as usize, self.chunk.elements.len());
        let is_sparse = self.count() / MOST_MERGED <= self.log.target.len();
        let has_room = self.count() > 2 * writers + points;
        if indices.is_stencil && POINTS.contains(&points) && has_room && is_sparse {
            return self.link_writers(call, indices, points).map(|()| Order::Stencil(points));
        }
        self.clear_keys().map(|()| Order::Unknown)
    }

    /// An index that no element has adds nothing.
    fn clear_keys(&mut self) -> Result<(), Error> {
        let (count, nowhere) = (self.count(), self.log.target.len() as u32);
        match self.positions {
            Positions::Even { is_exact: false, .. } => fill(self.space.sorter.keys(count), nowhere),
            _ => Ok(()),
        }
    }

    /// Has the first so many elements of the chunk put their indices into `keys`, as far as that reaches.
    fn log_indices(
        &self,
        call: &Prepared<'a>,
        indices: &Indices,
        writers: usize,
        keys: Bound<'_>,
        placement: [u64; 3],
    ) -> Result<(), Error> {
        let mut logging: Prepared<'_> = call.clone();
        logging.kernel = indices.kernel(&call.runtime.kernels, call.runtime.compiler())?;
        logging.bound[self.log.bindings as usize] = keys;
        logging.uniforms[self.log.uniforms..][..placement.len()].copy_from_slice(&placement);
        logging.queue_dry_run(self.chunk.elements.start..self.chunk.elements.start + writers)
    }

    fn sort(&mut self) -> Result<(), Error> {
        let rows = match *self.positions {
            Positions::Even { each, in_rows: true, .. } => each as usize,
            _ => 1,
        };
        let (count, SortSpace { sorter, order, starts }) = (self.count(), &mut *self.space);
        sorter.sort(self.log.target.len() as u32, rows, order.first(count), starts.all())
    }

    /// Leaves the earliest writer of each key in the place of the starts. In that of the terms' order it leaves
    /// each writer's follower, and then the indices of one.
    fn link_writers(
        &mut self,
        call: &Prepared<'a>,
        indices: &Indices,
        points: usize,
    ) -> Result<(), Error> {
        let (first, writers) = (self.chunk.elements.start as u64, self.chunk.elements.len());
        // With so long a step, each writer's other indices lie past the end.
        self.log_indices(
            call,
            indices,
            writers,
            self.space.sorter.bound_keys(),
            [1, first, 1 << 32],
        )?;
        let sample = bind(self.space.order.view().slice(writers + 1..)?, false).1;
        self.log_indices(call, indices, 1, sample, [points as u64, points as u64 * first, 1])?;

        let SortSpace { sorter, order, starts } = &mut *self.space;
        let (mut followers, rest) = order.all().split_at(writers + 1)?;
        let (mut order, mut earliest) = (rest.slice(points..points + writers)?, starts.all());
        let keys = sorter.sort_keys(self.log.target.len() as u32, 1, order.view_mut())?;
        fill(followers.view_mut(), 0).and(fill(earliest.view_mut(), 0))?;
        // Each entry gets one addition, which is quicker than a claim and a write.
        fuse!(|index at, key = keys, table keys, table order, add followers, add earliest, len = writers as u32| {
            let own = len - order.gather(at, 0);
            if keys.gather(at - 1, u32::MAX) == key {
                followers[(len - order.gather(at - 1, 0)) as usize] += own;
            } else {
                earliest[key as usize] += own;
            }
        })
    }

    /// Adds the terms that the kernel has logged.
    pub fn finish(&mut self, order: &Order) -> Result<(), Error> {
        if let Order::Unknown = order {
            self.sort()?;
        }
        let (count, writers, [each, _, step]) =
            (self.count(), self.chunk.elements.len(), self.placement());
        let (target, all, starts) =
            (&mut self.log.target, self.space.order.view(), self.space.starts.view());
        if let Order::Stencil(points) = *order {
            let tables = [starts, all.slice(..=writers)?, all.slice(writers + 1..)?];
            let last = writers as u64 * each + (points as u64 - 1) * step;
            return target.receive(Sums::Stencil(points), &tables, [last, each, step]);
        }
        // Indices that stay are mostly a mesh's, whose few terms an element lie close together.
        let (tables, is_short) =
            ([starts, all.slice(..count)?], count / LONG_SEGMENT <= target.len());
        let is_alone = is_short && matches!(order, Order::Known(_));
        let shared = (!is_alone).then(|| target.receive_by_driver(tables)).flatten();
        shared.unwrap_or_else(|| target.receive(Sums::Segments, &tables, [0; 3]))
    }
}
