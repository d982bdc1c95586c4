//! One thread's way through a GPU's tree.
//!
//! A node is a line with the boxes of its two children and their links, and in a mesh their slabs. A leaf
//! is a short run of records.

use super::slab::Slab;
use crate::formula::{FormulaBackend, On, Subscript};
use crate::fuse::table::{Entries, IndexKind};
use crate::geometry::Aabb;
use crate::number::{Float, Integer, LaneMask, Lanes, Mask, Number, Plan, Real, Scalar, unrolled};
use crate::spatial::tree::probe::{Point, Probe};
use crate::spatial::tree::storage::{LEAF, Line, REPEATED, Record};
use crate::vector::build_vector;

/// The link to a leaf has its first slot, and then its number of shapes in so many bits.
pub const COUNT_BITS: u32 = 3;
/// Where a node has its links, after the `min` and `max` of each child.
pub const LINKS: usize = 12;
/// Where the node of a mesh has the [`Slab`] of each child.
pub const SLABS: usize = 14;
/// The link that ends a walk: a leaf with no shapes, in a slot that no tree has.
const DONE: u32 = u32::MAX << COUNT_BITS;
/// Each level is a bit of the two keys or of the slot, and the stack starts with `DONE`.
const STACK: usize = 2 * 31 + 27 + 2;
/// The most nodes for which the threads of a warp that have come to a leaf wait for the others.
const STRIDE: u32 = 4;

type Index<B> = Lanes<u32, B>;

/// Returns the most shapes in a leaf: the fewer, the more their test costs.
pub const fn leaf_len(corners: usize) -> u32 {
    [7, 4, 1][corners - 1]
}

/// A shape that a walk has come to.
pub struct Shape<T: Float, const K: usize, B: FormulaBackend> {
    pub corners: [Point<Lanes<T, B>>; K],
    pub index: Index<B>,
    pub slot: Index<B>,
}

/// The order of a walk's visits.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    /// That of the leaves.
    Fixed,
    /// The cheaper child of each node first.
    Cheapest,
    /// The same for a search of the best shape, which leaves out those that are [`REPEATED`].
    Best,
    /// The same again, after one leaf that is likely to be cheap, and may come again. With its limit, little
    /// goes on the stack.
    GuessFirst,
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

/// The stack holds only links. To load a node again costs less than to store the cost of each.
struct Walk<T: Float, B: FormulaBackend> {
    next: Index<B>,
    limit: Lanes<T, B>,
    depth: Index<B>,
    stack: B::Memory,
}

impl<T: Float, B: FormulaBackend> Walk<T, B> {
    fn top(&self, on: On<B>) -> Subscript<B> {
        Subscript { index: self.depth, mask: on.mask, is_uniform: false, memory: Some(self.stack) }
    }

    fn push(&mut self, on: On<B>, later: Index<B>) {
        B::write(self.top(on), &mut [later], on.mask, later);
        let deeper = self.depth + 1;
        on.assign(&mut self.depth, deeper);
    }

    fn pop(&mut self, on: On<B>) {
        let above = self.depth - 1;
        on.assign(&mut self.depth, above);
        let next = B::read(self.top(on), STACK, |_| Scalar::ZERO);
        on.assign(&mut self.next, next);
    }
}

/// The links of a node's children in the order of their visits, and how many of them a probe meets.
struct Fork<B: FormulaBackend> {
    sooner: Index<B>,
    later: Index<B>,
    meets_any: LaneMask<B>,
    meets_both: LaneMask<B>,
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

    /// Visits the shapes that may be within the limit. `visit` returns the new limit, and a negative one ends
    /// the walk.
    pub fn walk<T: Float, const K: usize, B: FormulaBackend>(
        self,
        on: On<B>,
        (probe, limit): (impl Probe<Lanes<T, B>>, Lanes<T, B>),
        order: Order,
        mut visit: impl FnMut(On<B>, Shape<T, K, B>) -> Lanes<T, B>,
    ) where
        N: Entries<B, Element = Line<T>>,
        L: Entries<B, Element = Record<T, K>>,
    {
        let (root, stack) = (Index::<B>::ZERO, B::reserve::<Index<B>>(STACK));
        let mut walk = Walk { next: root, limit, depth: 0.into(), stack };
        walk.push(on.within(LaneMask::TRUE), DONE.into());
        if order == Order::GuessFirst {
            walk.push(on.within(LaneMask::TRUE), root);
            on.repeat(
                &mut walk.next,
                |link| link.cmplt(LEAF),
                |on, link| {
                    let fork = self.fork::<T, K, B>(*link, (probe, limit), order);
                    on.assign(link, fork.meets_any.select(fork.sooner, LEAF));
                },
            );
        }
        on.repeat(
            &mut walk,
            |walk| walk.next.cmpne(DONE) & walk.limit.cmpge(T::ZERO),
            |on, walk| {
                self.descend::<T, K, B>(on, probe, order, walk);
                on.when(walk.next.cmpge(LEAF) & walk.next.cmpne(DONE), |on| {
                    self.visit_leaf(on, walk, &mut visit);
                    walk.pop(on);
                });
            },
        );
    }

    fn visit_leaf<T: Float, const K: usize, B: FormulaBackend>(
        self,
        on: On<B>,
        walk: &mut Walk<T, B>,
        mut visit: impl FnMut(On<B>, Shape<T, K, B>) -> Lanes<T, B>,
    ) where
        L: Entries<B, Element = Record<T, K>>,
    {
        let first = (walk.next & !LEAF).shr_by(COUNT_BITS);
        let end = first + (walk.next & ((1 << COUNT_BITS) - 1));
        if leaf_len(K) == 1 {
            // Without a loop, the test has the registers to itself.
            on.when(first.cmplt(end), |on| {
                let lower = visit(on, self.shape(first));
                on.assign(&mut walk.limit, lower);
            });
        } else {
            on.repeat(
                &mut (first, &mut walk.limit),
                |(slot, limit)| slot.cmplt(end) & limit.cmpge(T::ZERO),
                |on, (slot, limit)| {
                    let (lower, next) = (visit(on, self.shape(*slot)), *slot + 1);
                    on.assign(*limit, lower);
                    on.assign(slot, next);
                },
            );
        }
    }

    /// Goes through a few nodes, or up to a leaf: from each to a child, or else to what waits on the stack.
    fn descend<T: Float, const K: usize, B: FormulaBackend>(
        self,
        on: On<B>,
        probe: impl Probe<Lanes<T, B>>,
        order: Order,
        walk: &mut Walk<T, B>,
    ) where
        N: Entries<B, Element = Line<T>>,
    {
        on.repeat(
            &mut (walk, Index::<B>::ZERO),
            |(walk, steps)| walk.next.cmplt(LEAF) & steps.cmplt(STRIDE),
            |on, (walk, steps)| {
                let (fork, more) =
                    (self.fork::<T, K, B>(walk.next, (probe, walk.limit), order), *steps + 1);
                on.when(fork.meets_both, |on| walk.push(on, fork.later));
                on.assign(&mut walk.next, fork.sooner);
                on.when(!fork.meets_any, |on| walk.pop(on));
                on.assign(steps, more);
            },
        );
    }

    fn fork<T: Float, const K: usize, B: FormulaBackend>(
        self,
        link: Index<B>,
        (probe, limit): (impl Probe<Lanes<T, B>>, Lanes<T, B>),
        order: Order,
    ) -> Fork<B>
    where
        N: Entries<B, Element = Line<T>>,
    {
        let node = self.nodes.read_direct(link, IndexKind::Varying);
        let corner = |first: usize| build_vector!(|axis| Real::from_bits(node[first + axis]));
        let [(left_cost, meets_left), (right_cost, meets_right)] = [0, 1].map(|child| {
            let bounds = Aabb::new(corner(6 * child), corner(6 * child + 3));
            match probe.centre() {
                Some(point) if K == 3 => {
                    let cost = Slab(node[SLABS + child].cast_into()).least_cost(bounds, point);
                    (cost, cost.cmple(limit))
                }
                _ => probe.entry_of(bounds, limit),
            }
        });
        let [left, right] = [0, 1].map(|child| node[LINKS + child].cast_into::<Index<B>>());
        let [meets_left, meets_right] =
            [(meets_left, left), (meets_right, right)].map(|(is_met, link)| {
                if matches!(order, Order::Best | Order::GuessFirst) {
                    is_met & (link & REPEATED).cmpeq(0)
                } else {
                    is_met
                }
            });
        let prefers_right = right_cost.cmplt(left_cost) & (order != Order::Fixed).into();
        let starts_right = meets_right & (!meets_left | prefers_right);
        let (left, right) = (left & !REPEATED, right & !REPEATED);
        let (sooner, later) = starts_right.select((right, left), (left, right));
        Fork {
            sooner,
            later,
            meets_any: meets_left | meets_right,
            meets_both: meets_left & meets_right,
        }
    }
}
