//! One thread's way through a GPU's tree.
//!
//! A node is a line with the boxes of its two children and their links. A leaf is a short run of records.

use crate::formula::{FormulaBackend, On, Subscript};
use crate::fuse::table::{Entries, IndexKind};
use crate::geometry::Aabb;
use crate::number::{Float, Integer, LaneMask, Lanes, Mask, Number, Plan, Real, Value, unrolled};
use crate::spatial::tree::probe::{Point, Probe};
use crate::spatial::tree::storage::{Line, Record};
use crate::vector::build_vector;

/// Set in the link to a leaf. Below it are the leaf's first slot, and then its number of shapes.
pub const LEAF: u32 = 1 << 31;
pub const COUNT_BITS: u32 = 3;
/// Where a node has its links, after the `min` and `max` of each child.
pub const LINKS: usize = 12;
/// The link that ends a walk: a leaf with no shapes, in a slot that no tree has.
const DONE: u32 = u32::MAX << COUNT_BITS;
/// Each level is a bit of the two keys or of the slot, and the stack starts with `DONE`.
const STACK: usize = 2 * 31 + 28 + 2;

type Index<B> = Lanes<u32, B>;

/// A shape that a walk has come to.
pub struct Shape<T: Float, const K: usize, B: FormulaBackend> {
    pub corners: [Point<Lanes<T, B>>; K],
    pub index: Index<B>,
    pub slot: Index<B>,
}

#[derive(Clone, Copy)]
pub struct Binary<N, L> {
    pub nodes: N,
    pub leaves: L,
}

impl<B: FormulaBackend> On<B> {
    /// Records a `while` loop over some variables.
    fn repeat<S>(
        self,
        state: &mut S,
        condition: impl Fn(&S) -> LaneMask<B>,
        mut step: impl FnMut(Self, &mut S),
    ) {
        let (mut looped, mut inner) = (self.open_loop(Plan::uncounted(false)), self);
        while inner.open_iteration(&mut looped, condition(state)) {
            step(inner, state);
            if !inner.close_iteration(&mut looped) {
                break;
            }
        }
    }

    pub(in crate::spatial) fn when(mut self, condition: LaneMask<B>, arm: impl FnOnce(Self)) {
        let open = self.open_arm(condition);
        if open.runs {
            arm(self);
        }
        self.close_arm(open, false);
    }
}

struct Walk<T: Float, B: FormulaBackend> {
    /// What comes next, and the least that it can cost.
    next: (Index<B>, Lanes<T, B>),
    limit: Lanes<T, B>,
    depth: Index<B>,
    stack: B::Memory,
}

impl<T: Float, B: FormulaBackend> Walk<T, B> {
    fn top(&self, on: On<B>) -> Subscript<B> {
        Subscript { index: self.depth, mask: on.mask, is_uniform: false, memory: Some(self.stack) }
    }

    fn push(&mut self, on: On<B>, later: (Index<B>, Lanes<T, B>)) {
        B::write(self.top(on), &mut [later], on.mask, later);
        let deeper = self.depth + 1;
        on.assign(&mut self.depth, deeper);
    }

    fn pop(&mut self, on: On<B>) {
        let above = self.depth - 1;
        on.assign(&mut self.depth, above);
        let next = B::read(self.top(on), STACK, |_| Value::BLANK);
        on.assign(&mut self.next, next);
    }
}

impl<N: Copy, L: Copy> Binary<N, L> {
    pub fn shape<T: Float, const K: usize, B: FormulaBackend>(
        self,
        slot: Index<B>,
    ) -> Shape<T, K, B>
    where
        L: Entries<B, Element = Record<T, K>>,
    {
        let record = self.leaves.read_direct(slot, IndexKind::Varying);
        let mut corners = [Point::ZERO; K];
        unrolled!(few k in 0..K => { corners[k] = build_vector!(|axis| Real::from_bits(record[k][axis])) });
        Shape { corners, index: record[0].w.cast_into(), slot }
    }

    /// Visits the shapes that may be within the limit: `in_order`, or else the cheaper child of each node first.
    /// `visit` returns the new limit, and a negative one ends the walk.
    pub fn walk<T: Float, const K: usize, B: FormulaBackend>(
        self,
        on: On<B>,
        (probe, limit): (impl Probe<Lanes<T, B>>, Lanes<T, B>),
        in_order: bool,
        mut visit: impl FnMut(On<B>, Shape<T, K, B>) -> Lanes<T, B>,
    ) where
        N: Entries<B, Element = Line<T>>,
        L: Entries<B, Element = Record<T, K>>,
    {
        let (root, done) = ((0.into(), T::ZERO.into()), (DONE.into(), T::NEG_INFINITY.into()));
        let stack = B::reserve::<(Index<B>, Lanes<T, B>)>(STACK);
        let mut walk = Walk { next: root, limit, depth: 0.into(), stack };
        walk.push(on.within(LaneMask::TRUE), done);
        on.repeat(
            &mut walk,
            |walk| walk.next.0.cmpne(DONE) & walk.limit.cmpge(T::ZERO),
            |on, walk| {
                // The threads of a warp wait for each other here, and then test their leaves together.
                on.repeat(
                    walk,
                    |walk| walk.next.0.cmplt(LEAF) | walk.next.1.cmpgt(walk.limit),
                    |on, walk| self.descend(on, &probe, in_order, walk),
                );
                let link = walk.next.0;
                let first = (link & !LEAF).shr_by(COUNT_BITS);
                let end = first + (link & ((1 << COUNT_BITS) - 1));
                on.repeat(
                    &mut (first, &mut walk.limit),
                    |(slot, limit)| slot.cmplt(end) & limit.cmpge(T::ZERO),
                    |on, (slot, limit)| {
                        let (lower, next) = (visit(on, self.shape(*slot)), *slot + 1);
                        on.assign(*limit, lower);
                        on.assign(slot, next);
                    },
                );
                on.when(link.cmpne(DONE), |on| walk.pop(on));
            },
        );
    }

    /// Goes from a node to a child, or else to what waits on the stack.
    fn descend<T: Float, B: FormulaBackend>(
        self,
        on: On<B>,
        probe: &impl Probe<Lanes<T, B>>,
        in_order: bool,
        walk: &mut Walk<T, B>,
    ) where
        N: Entries<B, Element = Line<T>>,
    {
        let mut goes_down = LaneMask::FALSE;
        on.when(walk.next.1.cmple(walk.limit), |on| {
            let node = self.nodes.read_direct(walk.next.0, IndexKind::Varying);
            let corner = |first: usize| build_vector!(|axis| Real::from_bits(node[first + axis]));
            let [(left, meets_left), (right, meets_right)] = [0, 1].map(|child| {
                let bounds = Aabb::new(corner(6 * child), corner(6 * child + 3));
                let (cost, is_met) = probe.entry_of(bounds, walk.limit);
                ((node[LINKS + child].cast_into::<Index<B>>(), cost), is_met)
            });
            let is_right_cheaper = if in_order { LaneMask::FALSE } else { right.1.cmplt(left.1) };
            let starts_right = meets_right & (!meets_left | is_right_cheaper);
            let (sooner, later) = starts_right.select((right, left), (left, right));
            on.when(meets_left & meets_right, |on| walk.push(on, later));
            on.assign(&mut walk.next, sooner);
            on.assign(&mut goes_down, meets_left | meets_right);
        });
        on.when(!goes_down, |on| walk.pop(on));
    }
}
