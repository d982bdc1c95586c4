//! The boxes of the CPU's tree that a probe meets, in the order of the leaves.

use super::layout::{MOST_LEVELS, Wide, link, parts};
use super::search::{Measures, SetLanes};
use super::walk::Crossing;
use crate::cpu::dispatch::{OnLanes, on_best_lanes};
use crate::number::lanes::isa::Isa;
use crate::number::{Float, Number};
use crate::spatial::tree::probe::{NOTHING, Search};
use crate::spatial::tree::storage::LEAF;

/// A node or a leaf, and the lanes of it that are still to come.
#[derive(Clone, Copy)]
struct Pending {
    number: u32,
    lanes: u32,
}

#[derive(Clone)]
pub struct Listing<'a, T, P> {
    tree: Wide<'a, T, 2>,
    probe: P,
    limit: T,
    /// A link to follow before anything else: the root's, at the start.
    next: Option<u32>,
    path: [Pending; MOST_LEVELS],
    depth: usize,
    leaf: Pending,
}

impl<'a, T: Float, P: Measures<T, 2>> Listing<'a, T, P> {
    #[inline(always)]
    pub fn new(tree: Wide<'a, T, 2>, (probe, limit): (P, T)) -> Self {
        let (none, next) = (Pending { number: 0, lanes: 0 }, (limit >= T::ZERO).then_some(0));
        Self { tree, probe, limit, next, path: [none; MOST_LEVELS], depth: 0, leaf: none }
    }

    #[inline(always)]
    fn next_link(&mut self) -> Option<u32> {
        if let Some(link) = self.next.take() {
            return Some(link);
        }
        let node = &mut self.path[self.depth.checked_sub(1)?];
        let child = node.take()?;
        self.depth -= usize::from(node.lanes == 0);
        Some(link(&self.tree.nodes[node.number as usize], child))
    }
}

impl Pending {
    #[inline(always)]
    fn take(&mut self) -> Option<usize> {
        let mut lanes = SetLanes(self.lanes);
        let lane = lanes.next();
        self.lanes = lanes.0;
        lane
    }
}

/// Goes on to the next leaf in which the probe meets something.
impl<T: Float, P: Measures<T, 2>> OnLanes for &mut Listing<'_, T, P> {
    #[inline(always)]
    fn run<I: Isa>(self) {
        let probe = Crossing::<T, P, I>::new(&self.probe, false);
        while self.leaf.lanes == 0
            && let Some(link) = self.next_link()
        {
            let mut pending = Pending { number: link & !LEAF, lanes: 0 };
            for part in 0..parts::<I>() {
                let is_met = if link < LEAF {
                    probe.entries(&self.tree.nodes[link as usize], part, self.limit).1
                } else {
                    let leaf = self.tree.leaf(pending.number);
                    let (cost, _) = P::search::<I>(&probe.lanes).cost(leaf.corners(part));
                    cost.cmple(self.limit) & leaf.indices::<I>(part).cmpne(NOTHING)
                };
                pending.lanes |= SetLanes::of(is_met).0 << (part * I::WIDTH);
            }
            if link >= LEAF {
                self.leaf = pending;
            } else if pending.lanes != 0 {
                self.path[self.depth] = pending;
                self.depth += 1;
            }
        }
    }
}

impl<T: Float, P: Measures<T, 2>> Iterator for Listing<'_, T, P> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        if self.leaf.lanes == 0 && (self.depth > 0 || self.next.is_some()) {
            on_best_lanes(&mut *self);
        }
        let lane = self.leaf.take()?;
        Some(self.tree.leaf(self.leaf.number).index(lane))
    }
}
