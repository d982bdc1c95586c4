//! One probe's way through the CPU's tree, with a node's children in the lanes.

use super::layout::{
    LINKS, MOST_LEVELS, Node, Row, WIDTH, least_lane, link, load, load_point, parts, store,
};
use crate::cpu::shuffle::lane_numbers;
use crate::number::lanes::isa::{Isa, any};
use crate::number::{Float, Integer, LaneMask, Lanes, Mask, Number, Real, unrolled};
use crate::spatial::tree::probe::{Probe, Spread};
use crate::spatial::tree::storage::{LEAF, REPEATED};
use crate::{UVec3, Vector};

/// The low bits of a rank, which name the child.
const CHILD: u32 = WIDTH as u32 - 1;
pub const ALL_CHILDREN: u32 = (1 << WIDTH) - 1;

/// A probe, ready for nodes.
#[derive(Clone, Copy)]
pub struct Crossing<T: Float, P: Spread<T>, I: Isa> {
    pub lanes: P::In<I>,
    /// For each axis, how far the row that it comes to first is from the `min`.
    pub swaps: [u32; 3],
    /// Whether it wants only the best shape, and so none that is [`REPEATED`].
    pub wants_best: bool,
}

impl<T: Float, P: Spread<T>, I: Isa> Crossing<T, P, I> {
    #[inline(always)]
    pub fn new(probe: &P, wants_best: bool) -> Self {
        Self {
            wants_best,
            lanes: probe.spread(),
            swaps: Vector::select(probe.backwards(), UVec3::splat(3), UVec3::ZERO).to_array(),
        }
    }

    #[inline(always)]
    pub fn entries(&self, node: &Node<T>, part: usize, limit: T) -> (Lanes<T, I>, LaneMask<I>) {
        let [x, y, z] = self.swaps;
        // The compiler then sees that each row exists.
        let [x, y, z] = [x as usize % 4, y as usize % 4, z as usize % 4];
        let first = load_point(node, [x, 1 + y, 2 + z], part);
        self.lanes.entry(first, load_point(node, [3 - x, 4 - y, 5 - z], part), limit.into())
    }

    /// Ranks those `children` that it meets.
    #[inline(always)]
    pub fn ranks(&self, node: &Node<T>, children: u32, limit: T) -> Ranks<I> {
        let mut ranks = Ranks([Lanes::MAX; 4]);
        unrolled!(few part in 0..parts::<I>() => {
            let (first, (cost, is_met)) = (part * I::WIDTH, self.entries(node, part, limit));
            let links: Lanes<u32, I> = load::<T, I>(&node[LINKS], part).to_bits().cast_into();
            let is_wanted = (links & (u32::from(self.wants_best) * REPEATED)).cmpeq(0);
            let is_met = is_met & is_wanted & LaneMask(I::flags_from_bits((children >> first) as u16));
            let child = lane_numbers::<I>() + first as u32;
            ranks.0[part] = is_met.select(rank::<_, Lanes<u32, I>>(cost) & !CHILD | child, u32::MAX);
        });
        ranks
    }
}

/// The nodes above the present one that still have children to visit, and the ranks of those.
#[repr(align(64))]
pub struct Path {
    ranks: [Row<u32>; MOST_LEVELS],
    nodes: [u32; MOST_LEVELS],
}

impl Path {
    pub const NEW: Self = Self { ranks: [[0; WIDTH]; MOST_LEVELS], nodes: [0; MOST_LEVELS] };
}

/// A leaf that a walk has come to, and where its box is.
pub struct Visit<'a, T> {
    pub leaf: u32,
    pub parent: &'a Node<T>,
    pub child: usize,
}

/// Returns the upper bits of a cost, which are in the same order.
#[inline(always)]
fn rank<R: Real, U: Integer<Mask = R::Mask>>(cost: R) -> U {
    cost.to_bits().shr_by(8 * size_of::<R::Element>() as u32 - u32::BITS).cast_into()
}

/// The children of one node by their cost, with the child in the low bits. One that is done with has all ones.
#[derive(Clone, Copy)]
pub struct Ranks<I: Isa>([Lanes<u32, I>; 4]);

impl<I: Isa> Ranks<I> {
    #[inline(always)]
    pub fn load(row: &Row<u32>) -> Self {
        let mut ranks = Self([Lanes::MAX; 4]);
        unrolled!(few part in 0..parts::<I>() => { ranks.0[part] = load(row, part) });
        ranks
    }

    #[inline(always)]
    pub fn store(&self, row: &mut Row<u32>) {
        unrolled!(few part in 0..parts::<I>() => { store(row, part, self.0[part]) });
    }

    /// Returns a bit for each child that may hold something within `limit`.
    #[inline(always)]
    pub fn within<T: Float>(&self, limit: T) -> u32 {
        let (bound, mut children) =
            (rank::<_, Lanes<u32, I>>(Lanes::<T, I>::from(limit)) | CHILD, 0);
        unrolled!(few part in 0..parts::<I>() => {
            children |= u32::from(I::flags_to_bits(self.0[part].cmple(bound).0)) << (part * I::WIDTH);
        });
        children
    }

    #[inline(always)]
    fn least_of_parts(&self) -> Lanes<u32, I> {
        let mut least = self.0[0];
        unrolled!(few p in 0..parts::<I>() => { least = least.min_fast(self.0[p]) });
        least
    }

    #[inline(always)]
    fn any_within(&self, bound: u32) -> bool {
        any(self.least_of_parts().cmple(bound))
    }

    #[inline(always)]
    pub fn take_least(&mut self) -> usize {
        let least = least_lane(self.least_of_parts());
        unrolled!(few p in 0..parts::<I>() => {
            self.0[p] = self.0[p].cmpeq(least).select(Lanes::MAX, self.0[p]);
        });
        (least.first() & CHILD) as usize
    }
}

/// Visits the leaves that may hold something within the limit, the cheapest child of each node first.
/// `visit` returns the new limit, and a negative one ends the walk.
#[inline(always)]
pub fn walk<T: Float, P: Spread<T>, I: Isa>(
    nodes: &[Node<T>],
    probe: &Crossing<T, P, I>,
    mut limit: T,
    path: &mut Path,
    mut visit: impl FnMut(Visit<'_, T>) -> T,
) {
    if limit < T::ZERO {
        return;
    }
    let (mut number, mut depth) = (0_u32, 0_usize);
    let mut bound = rank::<T, u32>(limit) | CHILD;
    loop {
        let mut node = &nodes[number as usize];
        let mut ranks = probe.ranks(node, ALL_CHILDREN, limit);
        loop {
            while !ranks.any_within(bound) {
                let Some(above) = depth.checked_sub(1) else { return };
                (depth, number) = (above, path.nodes[above % MOST_LEVELS]);
                node = &nodes[number as usize];
                ranks = Ranks::load(&path.ranks[above % MOST_LEVELS]);
            }
            let child = ranks.take_least();
            let link = link(node, child);
            if link < LEAF {
                ranks.store(&mut path.ranks[depth % MOST_LEVELS]);
                path.nodes[depth % MOST_LEVELS] = number;
                depth += usize::from(ranks.any_within(bound));
                number = link;
                break;
            }
            limit = visit(Visit { leaf: link - LEAF, parent: node, child });
            if limit < T::ZERO {
                return;
            }
            bound = rank::<T, u32>(limit) | CHILD;
        }
    }
}
