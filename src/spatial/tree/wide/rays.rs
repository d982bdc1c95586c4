//! Casting a register's worth of rays on the CPU.
//!
//! One ray's walk is a chain of loads and unpredictable branches. So rays that run side by side go through the
//! nodes as one bundle, and others take turns, in steps that have no branch and overlap in the CPU. Either way
//! a leaf only picks candidates, and the rays then test theirs together, each in its lane.

use super::layout::{
    LEAF, LINKS, Leaf, MOST_LEVELS, Row, WIDTH, Wide, as_index, leaf_rows, least_lane, load, parts, store,
};
use super::search::SetLanes;
use super::shadow::Shadow;
use super::walk::{ALL_CHILDREN, Crossing, Path, walk};
use crate::cpu::dispatch::OnLanes;
use crate::geometry::{Ray, Triangle};
use crate::number::lanes::isa::{Isa, all, any};
use crate::number::{Float, LaneMask, Lanes, Mask, Number, unrolled};
use crate::spatial::tree::probe::{Along, Found, NOTHING, Point, Probe, Slabs, spread};
use crate::vector::{Vector, build_vector};

/// A bundle that has come to so many more leaves in vain than not is too wide, and its rays go on alone.
const MOST_IN_VAIN: i32 = 12;

/// Finds the first hit of each of 16 rays, or any. `found` starts with the limits.
pub struct Cast<'a, T: Float> {
    pub tree: Wide<'a, T, 3>,
    pub rays: &'a Ray<Lanes<T>>,
    pub is_any_enough: bool,
    pub found: &'a mut Found<Lanes<T>>,
}

impl<T: Float> OnLanes for Cast<'_, T> {
    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self { tree, rays, is_any_enough, found } = self;
        for part in 0..parts::<I>() {
            let limits: Lanes<T, I> = load(&found.cost.0, part);
            if !any(limits.cmpge(T::ZERO)) {
                continue;
            }
            let origin = build_vector!(|axis| load(&rays.origin[axis].0, part));
            let ray = Ray::new(origin, build_vector!(|axis| load(&rays.direction[axis].0, part)));
            let mut casting = Casting::new(tree, ray, limits, is_any_enough);
            if !casting.as_bundle() {
                casting.in_turns();
            }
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

struct Casting<'a, T: Float, I: Isa> {
    tree: Wide<'a, T, 3>,
    is_any_enough: bool,
    rays: Along<Lanes<T, I>>,
    shadows: Shadow<Lanes<T, I>>,
    /// The axes of each ray's shadow.
    axes: [Lanes<u32, I>; 3],
    best: Found<Lanes<T, I>>,
    /// Negative for a ray that is done.
    limits: Lanes<T, I>,
    /// Each ray's leaf, and the lanes of that which it has yet to test.
    leaves: Row<u32>,
    candidates: Row<u32>,
    /// A leaf of the triangle that each ray has tested last, with its index.
    triangles: [Row<T>; leaf_rows(3)],
}

/// A node, and those of its children that a ray has yet to visit.
#[derive(Clone, Copy)]
struct Pending {
    node: u32,
    children: u32,
}

impl<'a, T: Float, I: Isa> Casting<'a, T, I> {
    #[inline(always)]
    fn new(tree: Wide<'a, T, 3>, ray: Ray<Lanes<T, I>>, limits: Lanes<T, I>, is_any_enough: bool) -> Self {
        let (shadows, cycle) = Shadow::new(ray);
        Self {
            tree,
            is_any_enough,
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
            let (is_tested, mut slots) = (LaneMask::<I>(I::flags_from_bits(rays as u16)), [0; WIDTH]);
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
            let [a, b, c] = gathered.corners(0);
            let ((cost, detail), _) = self.rays.ray.hit_where(is_tested, Triangle { a, b, c });
            let found = Found { cost, index: gathered.indices(0), slot: load(&slots, 0), detail };
            self.best = (is_tested & self.best.loses_to(cost, found.index)).select(found, self.best);
        }
        self.limits = self.best.next_limit(self.is_any_enough);
    }

    /// Returns whether it has finished. If not, what it has found still holds.
    #[inline(always)]
    fn as_bundle(&mut self) -> bool {
        let Some(hull) = bundle(&self.rays, self.limits.cmpge(T::ZERO)) else { return false };
        let (backwards, mut in_vain) = (hull.backwards(), 0);
        walk(
            self.tree.nodes,
            &Crossing::<T, Slabs<T>, I>::new(&hull),
            -least_lane(-self.limits).first(),
            &mut { Path::NEW },
            #[inline(always)]
            |visit| {
                let min: Point<T> = build_vector!(|axis| visit.parent[axis][visit.child]);
                let max: Point<T> = build_vector!(|axis| visit.parent[3 + axis][visit.child]);
                let (first, last) = (Vector::select(backwards, max, min), Vector::select(backwards, min, max));
                let (_, is_met) = self.rays.entry(spread(first), spread(last), self.limits);
                in_vain += if any(is_met) { -1 } else { 1 };
                let mut waiting = 0;
                for ray in SetLanes::of(is_met) {
                    waiting |= u32::from(self.pick_candidates(ray % I::WIDTH, visit.leaf)) << ray;
                }
                self.test_candidates(waiting);
                if in_vain > MOST_IN_VAIN { T::NEG_ONE } else { -least_lane(-self.limits).first() }
            },
        );
        in_vain <= MOST_IN_VAIN
    }

    #[inline(always)]
    fn in_turns(&mut self) {
        // The lowest level of a path has no children, and ends the walk.
        let mut paths = [[Pending { node: 0, children: 0 }; WIDTH]; MOST_LEVELS + 1];
        let (mut depths, mut next) = ([0_usize; WIDTH], [Pending { node: 0, children: ALL_CHILDREN }; WIDTH]);
        let backwards = self.rays.backwards();
        let swaps: Vector<Lanes<u32, I>, 3> = build_vector!(|axis| backwards[axis].select(3.into(), 0));
        let (mut at_node, mut at_leaf, mut waiting) = (SetLanes::of(self.limits.cmpge(T::ZERO)).0, 0, 0);
        let mut has_more = 0;
        while at_node | at_leaf | waiting != 0 {
            let (mut to_node, mut to_leaf) = (0, 0);
            for ray in SetLanes(at_node).map(|ray| ray % I::WIDTH) {
                let (Pending { node: number, children }, mut depth) = (next[ray], depths[ray]);
                let Slabs { origins: [origin, _], inverses: [entering, leaving] } = &self.rays.slabs;
                let probe = Crossing::<T, Slabs<T>, I> {
                    lanes: Slabs { origins: [repeated(origin, ray); 2], inverses: [repeated(entering, ray), repeated(leaving, ray)] },
                    swaps: [swaps[0].0[ray], swaps[1].0[ray], swaps[2].0[ray]],
                };
                let node = &self.tree.nodes[number as usize];
                let (met, child) = probe.cheapest(node, children, self.limits.0[ray]);
                let (link, others) = (as_index(node[LINKS][child]), met & !(1 << child));
                let goes_down = (met != 0) & (link < LEAF);
                let rest = Pending { node: number, children: others };
                let above = core::hint::select_unpredictable(others != 0, rest, paths[depth][ray]);
                // What comes after the child waits on the path only while the ray is below a node.
                paths[depth + 1][ray] = rest;
                depth = (depth + usize::from(others != 0)).saturating_sub(usize::from(!goes_down));
                let below = Pending { node: link, children: ALL_CHILDREN };
                next[ray] = core::hint::select_unpredictable(goes_down, below, above);
                (depths[ray], self.leaves[ray]) = (depth, link & !LEAF);
                self.tree.prefetch(link);
                to_leaf |= u32::from((met != 0) & !goes_down) << ray;
                to_node |= u32::from(next[ray].children != 0) << ray;
            }
            has_more = has_more & !at_node | to_node;
            for ray in SetLanes(at_leaf).map(|ray| ray % I::WIDTH) {
                waiting |= u32::from(self.pick_candidates(ray, self.leaves[ray])) << ray;
            }
            (at_node, at_leaf) = (has_more & !to_leaf & !waiting, to_leaf);
            if at_node | at_leaf == 0 {
                self.test_candidates(core::mem::take(&mut waiting));
                has_more &= SetLanes::of(self.limits.cmpge(T::ZERO)).0;
                at_node = has_more;
            }
        }
    }
}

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
    let mut is_alike = (direction - spread(leader)).extent().cmplt(leader.extent() * T::from_f64(0.25));
    for axis in 0..3 {
        is_alike &= !(rays.backwards()[axis] ^ leader.is_negative_mask()[axis].into());
    }
    all(is_alike | !is_wanted).then_some(())?;

    let (each, mut hull) = (&rays.slabs, Slabs { origins: [Vector::ZERO; 2], inverses: [Vector::ZERO; 2] });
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
