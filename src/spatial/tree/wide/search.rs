//! The searches of the CPU's tree. Each takes several probes, so that one call chooses the instruction set for all.

use core::hint::select_unpredictable;

use super::layout::{WIDTH, Wide, least_lane, parts};
use super::walk::{Crossing, Path, walk};
use crate::cpu::dispatch::OnLanes;
use crate::number::lanes::isa::{Isa, all, any};
use crate::number::{Backend, Float, LaneMask, Lanes, Mask, Number, Primitive};
use crate::spatial::tree::probe::{Along, Around, Found, NOTHING, Search, Spread, Within};
use crate::vector::build_vector;

/// A probe of single numbers that measures shapes of `K` corners in the lanes.
pub trait Measures<T: Float, const K: usize>: Spread<T> {
    /// Returns the same lanes, as a search.
    fn search<B: Backend>(lanes: &Self::In<B>) -> &impl Search<Lanes<T, B>, K>;
}

macro_rules! measures {
    ($($Probe:ident $K:literal),+) => {$(
        impl<T: Float> Measures<T, $K> for $Probe<T> {
            #[inline(always)]
            fn search<B: Backend>(lanes: &Self::In<B>) -> &impl Search<Lanes<T, B>, $K> {
                lanes
            }
        }
    )+};
}
measures!(Along 3, Along 2, Around 3, Around 1, Within 2);

/// The lanes of a mask, from the lowest up.
pub struct SetLanes(pub u32);

impl SetLanes {
    #[inline(always)]
    pub fn of<I: Isa>(mask: LaneMask<I>) -> Self {
        Self(I::flags_to_bits(mask.0).into())
    }
}

impl Iterator for SetLanes {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lane = core::num::NonZero::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(lane as usize)
    }
}

/// Replaces `best` if a shape of the leaf beats it.
#[inline(always)]
fn improve<T: Float, const K: usize, I: Isa>(
    tree: Wide<'_, T, K>,
    number: u32,
    probe: &impl Search<Lanes<T, I>, K>,
    best: &mut Found<T>,
) {
    let leaf = tree.leaf(number);
    for part in 0..parts::<I>() {
        if part > 0 && leaf.index(part * I::WIDTH) == NOTHING {
            break;
        }
        if all(probe.surely_exceeds(leaf.corners(part), best.cost.into())) {
            continue;
        }
        let (costs, details) = probe.cost(leaf.corners(part));
        let is_within = costs.cmple(best.cost);
        if any(is_within) {
            let least = least_lane(is_within.select(costs, T::INFINITY));
            // A leaf's shapes are in the order of their indices, so the first of equals wins.
            let lane = SetLanes::of(costs.cmpeq(least)).0.trailing_zeros() as usize % I::WIDTH;
            let (cost, index) = (least.first(), leaf.index(part * I::WIDTH + lane));
            if best.loses_to(cost, index) {
                let slot = number * WIDTH as u32 + (part * I::WIDTH + lane) as u32;
                let detail = build_vector!(|axis| details[axis].0[lane]);
                *best = Found { cost, index, slot, detail };
            }
        }
    }
}

/// Finds the shape with the least cost for each probe in turn, or any. `found` starts with the limits.
pub struct Least<'a, T: Float, const K: usize, P> {
    pub tree: Wide<'a, T, K>,
    pub probes: &'a [P],
    pub is_any_enough: bool,
    pub found: &'a mut [Found<T>],
}

impl<T: Float, const K: usize, P: Measures<T, K>> OnLanes for Least<'_, T, K, P> {
    #[inline(always)]
    fn run<I: Isa>(self) {
        let (Self { tree, probes, is_any_enough, found }, mut path) = (self, Path::NEW);
        for (probe, best) in probes.iter().zip(found) {
            let probe = Crossing::<T, P, I>::new(probe);
            walk(
                tree.nodes,
                &probe,
                best.cost,
                &mut path,
                #[inline(always)]
                |visit| {
                    improve::<T, K, I>(tree, visit.leaf, P::search(&probe.lanes), best);
                    best.next_limit(is_any_enough)
                },
            );
        }
    }
}

/// Finds the `COUNT` nearest points, in order. `found` starts with the limit.
pub struct SeveralNearest<'a, T: Float, const COUNT: usize> {
    pub tree: Wide<'a, T, 1>,
    pub point: Around<T>,
    pub found: &'a mut [Found<T>; COUNT],
}

/// Returns a cost, an index and a slot as one number, in whose order they rank.
#[inline(always)]
fn packed<T: Float>(cost: T, index: u32, slot: u32) -> u128 {
    u128::from(cost.to_bits().convert::<u64>()) << 64 | u128::from(index) << 32 | u128::from(slot)
}

impl<T: Float, const COUNT: usize> OnLanes for SeveralNearest<'_, T, COUNT> {
    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self { tree, point, found } = self;
        let Some(&Found { cost: limit, .. }) = found.first() else { return };
        let cost_of = |packed: u128| T::from_bits(((packed >> 64) as u64).convert());
        let (probe, mut least) =
            (Crossing::<T, _, I>::new(&point), [packed(limit, NOTHING, 0); COUNT]);
        walk(
            tree.nodes,
            &probe,
            limit,
            &mut { Path::NEW },
            #[inline(always)]
            |visit| {
                let leaf = tree.leaf(visit.leaf);
                for part in 0..parts::<I>() {
                    let (costs, _) = probe.lanes.cost(leaf.corners(part));
                    let is_real = leaf.indices::<I>(part).cmpne(NOTHING);
                    for lane in SetLanes::of(costs.cmple(cost_of(least[COUNT - 1])) & is_real) {
                        let place = part * I::WIDTH + lane;
                        let slot = visit.leaf * WIDTH as u32 + place as u32;
                        let mut new = packed(costs.0[lane % I::WIDTH], leaf.index(place), slot);
                        for kept in &mut least {
                            (*kept, new) =
                                select_unpredictable(new < *kept, (new, *kept), (*kept, new));
                        }
                    }
                }
                cost_of(least[COUNT - 1])
            },
        );
        for (found, least) in found.iter_mut().zip(least) {
            let (index, slot) = ((least >> 32) as u32, least as u32);
            *found = Found { cost: cost_of(least), index, slot, detail: tree.corners(slot)[0] };
        }
    }
}

/// Adds up the [crossings](Along::crossing) of a ray, and notes whether it starts on a triangle.
pub struct Crossings<'a, T: Float> {
    pub tree: Wide<'a, T, 3>,
    pub ray: (Along<T>, T),
    pub total: &'a mut (i32, bool),
}

impl<T: Float> OnLanes for Crossings<'_, T> {
    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self { tree, ray: (ray, limit), total } = self;
        let probe = Crossing::<T, _, I>::new(&ray);
        walk(
            tree.nodes,
            &probe,
            limit,
            &mut { Path::NEW },
            #[inline(always)]
            |visit| {
                let leaf = tree.leaf(visit.leaf);
                for part in 0..parts::<I>() {
                    let corners = leaf.corners(part);
                    let (t, _) = probe.lanes.cost(corners);
                    let is_hit = t.cmple(limit) & leaf.indices::<I>(part).cmpne(NOTHING);
                    for lane in SetLanes::of(is_hit) {
                        total.0 += probe.lanes.crossing(corners).0[lane];
                        total.1 |= t.0[lane] == T::ZERO;
                    }
                }
                limit
            },
        );
    }
}
