//! What a thread of a GPU does with the shapes that its walk comes to.

use super::walk::{Binary, Order};
use crate::formula::{FormulaBackend, On};
use crate::fuse::table::Entries;
use crate::number::{Float, LaneMask, Lanes, Mask, Number, Scalar};
use crate::spatial::tree::probe::{Along, Around, Found, Point, Search, ranked};
use crate::spatial::tree::storage::{Line, Record};

impl<N: Copy, L: Copy> Binary<N, L> {
    /// Finds the shape with the least cost, or any.
    pub fn least<T: Float, const K: usize, B: FormulaBackend>(
        self,
        on: On<B>,
        (probe, limit): (impl Search<Lanes<T, B>, K>, Lanes<T, B>),
        is_any_enough: bool,
    ) -> Found<Lanes<T, B>>
    where
        N: Entries<B, Element = Line<T>>,
        L: Entries<B, Element = Record<T, K>>,
    {
        let mut best = Found::nothing_within(limit);
        let order = if probe.centre().is_some() { Order::GuessFirst } else { Order::Best };
        self.walk::<T, K, B>(on, (probe, limit), order, |on, shape| {
            let (cost, detail) = probe.cost(shape.corners);
            let found = Found { cost, index: shape.index, slot: shape.slot, detail };
            on.within(on.mask & best.loses_to(cost, shape.index)).assign(&mut best, found);
            best.next_limit(is_any_enough)
        });
        best
    }

    pub fn several_nearest<T: Float, B: FormulaBackend, const COUNT: usize>(
        self,
        on: On<B>,
        (probe, limit): (Around<Lanes<T, B>>, Lanes<T, B>),
    ) -> [Found<Lanes<T, B>>; COUNT]
    where
        N: Entries<B, Element = Line<T>>,
        L: Entries<B, Element = Record<T, 1>>,
    {
        let mut least = [Found::nothing_within(limit); COUNT];
        self.walk::<T, 1, B>(on, (probe, limit), Order::Cheapest, |on, shape| {
            let (cost, _) = probe.cost(shape.corners);
            let found = Found { cost, index: shape.index, slot: shape.slot, detail: Point::ZERO };
            on.when(least[COUNT - 1].loses_to(cost, shape.index), |on| {
                let better = ranked(least, found);
                on.assign(&mut least, better);
            });
            least[COUNT - 1].cost
        });
        // Fetched again, the points take no registers during the walk.
        least.map(|found| Found { detail: self.shape::<T, 1, B>(found.slot).corners[0], ..found })
    }

    pub fn crossings<T: Float, B: FormulaBackend>(
        self,
        on: On<B>,
        (ray, limit): (Along<Lanes<T, B>>, Lanes<T, B>),
    ) -> (Lanes<i32, B>, LaneMask<B>)
    where
        N: Entries<B, Element = Line<T>>,
        L: Entries<B, Element = Record<T, 3>>,
    {
        let mut total = (Lanes::ZERO, LaneMask::FALSE);
        self.walk::<T, 3, B>(on, (ray, limit), Order::Fixed, |on, shape| {
            let (t, _) = ray.cost(shape.corners);
            on.when(t.cmple(limit), |on| {
                let more = (total.0 + ray.crossing(shape.corners), total.1 | t.cmpeq(T::ZERO));
                on.assign(&mut total, more);
            });
            limit
        });
        total
    }
}
