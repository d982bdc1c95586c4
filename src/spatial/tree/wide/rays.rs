//! Casting a register's worth of rays on the CPU.
//!
//! One ray's walk is a chain of loads and unpredictable branches. So rays that run side by side go through the
//! nodes as one bundle, and others take turns, in steps that have no branch and overlap in the CPU. Either way
//! a leaf only picks candidates, and the rays then test theirs together, each in its lane.

use core::hint::select_unpredictable;

use super::layout::{
    Leaf, MOST_LEVELS, Row, WIDTH, Wide, leaf_rows, least_lane, link, load, parts, store,
};
use super::search::SetLanes;
use super::shadow::Shadow;
use super::walk::{ALL_CHILDREN, Crossing, Path, Ranks, walk};
use crate::cpu::dispatch::OnLanes;
use crate::geometry::{Ray, Triangle};
use crate::number::lanes::isa::{Isa, all, any};
use crate::number::{Float, LaneMask, Lanes, Mask, Number, unrolled};
use crate::spatial::tree::probe::{Along, Found, NOTHING, Point, Probe, Slabs, spread};
use crate::spatial::tree::storage::LEAF;
use crate::vector::{Vector, build_vector};

/// A bundle that has come to so many more leaves in vain than not is too wide, and its rays go on alone.
const MOST_IN_VAIN: i32 = 12;
/// So many rays pick their candidates in the time that it takes to look for the triangles which a bundle meets.
const FEW_RAYS: u32 = 4;

/// The hits that a ray must find.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    First,
    Any,
    All,
}

/// Casts 16 rays. `found` starts with their limits.
pub struct Cast<'a, T: Float> {
    pub tree: Wide<'a, T, 3>,
    pub rays: &'a Ray<Lanes<T>>,
    pub wanted: Wanted,
    pub found: &'a mut Found<Lanes<T>>,
    /// If all hits are wanted, the sum of their [crossings](Along::crossing).
    pub crossings: &'a mut Row<i32>,
}

impl<T: Float> OnLanes for Cast<'_, T> {
    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self { tree, rays, wanted, found, crossings } = self;
        for part in 0..parts::<I>() {
            let limits: Lanes<T, I> = load(&found.cost.0, part);
            if !any(limits.cmpge(T::ZERO)) {
                continue;
            }
            let origin = build_vector!(|axis| load(&rays.origin[axis].0, part));
            let ray = Ray::new(origin, build_vector!(|axis| load(&rays.direction[axis].0, part)));
            let mut casting = Casting::new(tree, ray, limits, wanted);
            if !casting.as_bundle() {
                casting.crossings = 0.into();
                casting.in_turns();
            }
            store(crossings, part, casting.crossings);
            let Found { cost, index, slot, detail } = casting.best;
            store(&mut found.cost.0, part, cost);
            store(&mut found.index.0, part, index);
            store(&mut found.slot.0, part, slot);
            for axis in 0..3 {
                store(&mut found.detail[axis].0, part, detail[axis]);
            }
        }
    }
}

#[repr(C, align(64))]
struct Casting<'a, T: Float, I: Isa> {
    rays: Along<Lanes<T, I>>,
    shadows: Shadow<Lanes<T, I>>,
    /// The axes of each ray's shadow.
    axes: [Lanes<u32, I>; 3],
    best: Found<Lanes<T, I>>,
    crossings: Lanes<i32, I>,
    /// Negative for a ray that is done.
    limits: Lanes<T, I>,
    /// Each ray's leaf, and the lanes of that which it has yet to test.
    leaves: Row<u32>,
    candidates: Row<u32>,
    /// A leaf of the triangle that each ray has tested last, with its index.
    triangles: [Row<T>; leaf_rows(3)],
    tree: Wide<'a, T, 3>,
    wanted: Wanted,
}

/// A node, and those of its children that a ray has yet to visit.
#[derive(Clone, Copy)]
struct Pending {
    node: u32,
    children: u32,
}

impl<'a, T: Float, I: Isa> Casting<'a, T, I> {
    #[inline(always)]
    fn new(
        tree: Wide<'a, T, 3>,
        ray: Ray<Lanes<T, I>>,
        limits: Lanes<T, I>,
        wanted: Wanted,
    ) -> Self {
        let (shadows, cycle) = Shadow::new(ray);
        Self {
            tree,
            wanted,
            crossings: 0.into(),
            rays: Along { ray, slabs: Slabs::new(ray) },
            shadows,
            axes: cycle.apply([0.into(), 1.into(), 2.into()]),
            best: Found::nothing_within(limits),
            limits,
            leaves: [0; WIDTH],
            candidates: [0; WIDTH],
            triangles: [[T::ZERO; WIDTH]; _],
        }
    }

    /// Notes the triangles of a leaf that a ray may hit, and returns whether there are any.
    #[inline(always)]
    fn pick_candidates(&mut self, ray: usize, number: u32) -> bool {
        let (leaf, Shadow { origin, slopes }) = (self.tree.leaf(number), &self.shadows);
        let shadow = Shadow::<Lanes<T, I>> {
            origin: repeated(origin, ray),
            slopes: [slopes[0].0[ray].into(), slopes[1].0[ray].into()],
        };
        let axes = [self.axes[0].0[ray], self.axes[1].0[ray], self.axes[2].0[ray]];
        let mut candidates = 0;
        unrolled!(few part in 0..parts::<I>() => {
            let is_missed = shadow.surely_misses(leaf.corners_along(axes, part));
            let may_hit = !is_missed & leaf.indices::<I>(part).cmpne(NOTHING);
            candidates |= SetLanes::of(may_hit).0 << (part * I::WIDTH);
        });
        (self.leaves[ray], self.candidates[ray]) = (number, candidates);
        candidates != 0
    }

    /// Tests every candidate of these rays.
    #[inline(always)]
    fn test_candidates(&mut self, mut rays: u32) {
        while rays != 0 {
            let (is_tested, mut slots) =
                (LaneMask::<I>(I::flags_from_bits(rays as u16)), [0; WIDTH]);
            for ray in SetLanes(rays).map(|ray| ray % I::WIDTH) {
                let lane = self.candidates[ray].trailing_zeros() as usize % WIDTH;
                self.candidates[ray] &= self.candidates[ray] - 1;
                rays ^= u32::from(self.candidates[ray] == 0) << ray;
                slots[ray] = self.leaves[ray] * WIDTH as u32 + lane as u32;
                let rows = self.tree.leaf(self.leaves[ray]).0;
                for (own, row) in self.triangles.iter_mut().zip(rows) {
                    own[ray] = row[lane];
                }
            }
            let gathered = Leaf::<T, 3>(&self.triangles);
            self.test(is_tested, gathered.corners(0), gathered.indices(0), load(&slots, 0));
        }
    }

    #[inline(always)]
    fn test(
        &mut self,
        is_tested: LaneMask<I>,
        [a, b, c]: [Point<Lanes<T, I>>; 3],
        index: Lanes<u32, I>,
        slot: Lanes<u32, I>,
    ) {
        let ((cost, detail), _) = self.rays.ray.hit_where(is_tested, Triangle { a, b, c });
        let is_better = is_tested & self.best.loses_to(cost, index);
        self.best = is_better.select(Found { cost, index, slot, detail }, self.best);
        if self.wanted == Wanted::All {
            let is_hit = is_tested & cost.cmple(self.limits);
            self.crossings += is_hit.select(self.rays.crossing([a, b, c]), 0);
        } else {
            self.limits = self.best.next_limit(self.wanted == Wanted::Any);
        }
    }

    /// Tests some rays of a bundle against a leaf: ray by ray, or triangle by triangle if the bundle meets few.
    #[inline(always)]
    fn test_leaf(&mut self, is_met: LaneMask<I>, number: u32, hull: &Slabs<Lanes<T, I>>) {
        let (leaf, rays, mut met) = (self.tree.leaf(number), SetLanes::of(is_met), 0);
        if rays.0.count_ones() > FEW_RAYS {
            unrolled!(few part in 0..parts::<I>() => {
                let [a, b, c] = leaf.corners::<I>(part);
                let (_, is_met) = hull.entry_of(Triangle { a, b, c }.bounds(), T::INFINITY.into());
                met |= SetLanes::of(is_met & leaf.indices::<I>(part).cmpne(NOTHING)).0 << (part * I::WIDTH);
            });
            if 2 * met.count_ones() <= rays.0.count_ones() + FEW_RAYS {
                for lane in SetLanes(met) {
                    let slot = number * WIDTH as u32 + lane as u32;
                    let [a, b, c] = self.tree.corners(slot);
                    self.test(
                        is_met,
                        [spread(a), spread(b), spread(c)],
                        leaf.index(lane).into(),
                        slot.into(),
                    );
                }
                return;
            }
        }
        let mut waiting = 0;
        for ray in rays {
            waiting |= u32::from(self.pick_candidates(ray % I::WIDTH, number)) << ray;
        }
        self.test_candidates(waiting);
    }

    /// Returns whether it has finished. If not, the best so far still hold.
    #[inline(always)]
    fn as_bundle(&mut self) -> bool {
        let Some(hull) = bundle(&self.rays, self.limits.cmpge(T::ZERO)) else { return false };
        let (probe, backwards, mut in_vain) =
            (Crossing::<T, _, I>::new(&hull, self.wanted != Wanted::All), hull.backwards(), 0);
        walk(
            self.tree.nodes,
            &probe,
            -least_lane(-self.limits).first(),
            &mut { Path::NEW },
            #[inline(always)]
            |visit| {
                let min: Point<T> = build_vector!(|axis| visit.parent[axis][visit.child]);
                let max: Point<T> = build_vector!(|axis| visit.parent[3 + axis][visit.child]);
                let (first, last) =
                    (Vector::select(backwards, max, min), Vector::select(backwards, min, max));
                let (_, is_met) = self.rays.entry(spread(first), spread(last), self.limits);
                in_vain += if any(is_met) { -1 } else { 1 };
                self.test_leaf(is_met, visit.leaf, &probe.lanes);
                if in_vain > MOST_IN_VAIN { T::NEG_ONE } else { -least_lane(-self.limits).first() }
            },
        );
        in_vain <= MOST_IN_VAIN
    }

    /// Ranks those of a node's children that a ray has yet to visit.
    #[inline(always)]
    fn rank_children(
        &self,
        ray: usize,
        swaps: [u32; 3],
        Pending { node, children }: Pending,
    ) -> Ranks<I> {
        let Slabs { origins: [origin, _], inverses: [entering, leaving] } = &self.rays.slabs;
        let inverses = [repeated(entering, ray), repeated(leaving, ray)];
        let lanes = Slabs { origins: [repeated(origin, ray); 2], inverses };
        let probe =
            Crossing::<T, Slabs<T>, I> { lanes, swaps, wants_best: self.wanted != Wanted::All };
        probe.ranks(&self.tree.nodes[node as usize], children, self.limits.0[ray])
    }

    /// In each round a ray ranks a node's children, chooses the next of them, or picks from a leaf.
    #[inline(always)]
    fn in_turns(&mut self) {
        // The lowest level of a path has no children, and ends the walk.
        let mut paths = [[Pending { node: 0, children: 0 }; WIDTH]; MOST_LEVELS + 1];
        let (mut depths, mut places) =
            ([0_usize; WIDTH], [Pending { node: 0, children: ALL_CHILDREN }; WIDTH]);
        let (mut ranks, backwards) = (Aligned([[0; WIDTH]; WIDTH]), self.rays.backwards());
        let swaps: Vector<Lanes<u32, I>, 3> =
            build_vector!(|axis| backwards[axis].select(3.into(), 0));
        // Sets of rays. Those that are `unranked` have come to another node.
        let mut walking = SetLanes::of(self.limits.cmpge(T::ZERO)).0;
        let (mut unranked, mut at_leaf, mut waiting) = (walking, 0, 0);
        while walking | at_leaf | waiting != 0 {
            let choosing = walking & !at_leaf & !waiting;
            for ray in SetLanes(choosing & unranked).map(|ray| ray % I::WIDTH) {
                let swaps = [swaps[0].0[ray], swaps[1].0[ray], swaps[2].0[ray]];
                self.rank_children(ray, swaps, places[ray]).store(&mut ranks.0[ray]);
            }
            for ray in SetLanes(core::mem::take(&mut at_leaf)).map(|ray| ray % I::WIDTH) {
                waiting |= u32::from(self.pick_candidates(ray, self.leaves[ray])) << ray;
            }
            unranked &= !choosing;
            for ray in SetLanes(choosing).map(|ray| ray % I::WIDTH) {
                let (node, depth, mut own) =
                    (places[ray].node, depths[ray], Ranks::<I>::load(&ranks.0[ray]));
                let (met, child) = (own.within(self.limits.0[ray]), own.take_least());
                own.store(&mut ranks.0[ray]);
                let link = link(&self.tree.nodes[node as usize], child);
                self.tree.prefetch(link);
                let rest = Pending { node, children: met & !(1 << child) };
                let (goes_down, has_rest) = ((met != 0) & (link < LEAF), rest.children != 0);
                let after = select_unpredictable(has_rest, rest, paths[depth][ray]);
                places[ray] = select_unpredictable(
                    goes_down,
                    Pending { node: link, children: ALL_CHILDREN },
                    after,
                );
                paths[depth + 1][ray] = rest;
                depths[ray] =
                    (depth + usize::from(has_rest)).saturating_sub(usize::from(!goes_down));
                self.leaves[ray] = link & !LEAF;
                at_leaf |= u32::from((met != 0) & !goes_down) << ray;
                unranked |= u32::from(goes_down | !has_rest) << ray;
                walking ^= u32::from(places[ray].children == 0) << ray;
            }
            if walking & !waiting | at_leaf == 0 {
                self.test_candidates(core::mem::take(&mut waiting));
                walking &= SetLanes::of(self.limits.cmpge(T::ZERO)).0;
            }
        }
    }
}

#[repr(align(64))]
struct Aligned<V>(V);

/// Returns one lane's point in every lane.
#[inline(always)]
fn repeated<T: Float, I: Isa>(points: &Point<Lanes<T, I>>, lane: usize) -> Point<Lanes<T, I>> {
    build_vector!(|axis| points[axis].0[lane].into())
}

/// Returns slabs that enter a box no later, and leave it no sooner, than any ray that is wanted. There are none
/// unless those have like directions, with the same sign along each axis.
#[inline(always)]
fn bundle<T: Float, I: Isa>(rays: &Along<Lanes<T, I>>, is_wanted: LaneMask<I>) -> Option<Slabs<T>> {
    let (first, direction) = (SetLanes::of(is_wanted).next()? % I::WIDTH, rays.ray.direction);
    let leader: Point<T> = build_vector!(|axis| direction[axis].0[first]);
    let mut is_alike =
        (direction - spread(leader)).extent().cmplt(leader.extent() * T::from_f64(0.25));
    for axis in 0..3 {
        is_alike &= !(rays.backwards()[axis] ^ leader.is_negative_mask()[axis].into());
    }
    all(is_alike | !is_wanted).then_some(())?;

    let (each, mut hull) =
        (&rays.slabs, Slabs { origins: [Vector::ZERO; 2], inverses: [Vector::ZERO; 2] });
    let hindmost = {
        #[inline(always)]
        |numbers: Lanes<T, I>, sign: T| {
            least_lane(is_wanted.select(numbers * Lanes::splat(sign), T::INFINITY)).first() * sign
        }
    };
    for axis in 0..3 {
        let sign = T::ONE.copysign(leader[axis]);
        hull.origins[0][axis] = hindmost(each.origins[0][axis], -sign);
        hull.origins[1][axis] = hindmost(each.origins[1][axis], sign);
        hull.inverses[0][axis] = hindmost(each.inverses[0][axis], sign);
        hull.inverses[1][axis] = hindmost(each.inverses[1][axis], -sign);
    }
    Some(hull)
}
