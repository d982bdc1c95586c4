//! A grid in a formula.
//!
//! A search is three nested loops: over packets of lanes whose points are close, over the rows of
//! cells around a packet, and over the points of a row. A packet scans its merged cell ranges with
//! uniform loads, so no lane gathers, and each lane keeps the points within its own radius.
//! A periodic grid repeats all that for each [`Crossing`]. A grid's type does not tell whether it is one, and the
//! loop's body is to be compiled once, so the CPU's innermost loop asks.
#![allow(missing_docs, reason = "only the macros use what is public here")]

use core::marker::PhantomData;

use super::cells::{self, Buckets, Reach, SPAN};
use super::grid::Grid;
use super::periodic::Crossing;
use crate::Vector;
use crate::batch::Aos;
use crate::batch::view::Host;
use crate::device::input::Home;
use crate::device::{Device, memory::OnDevice};
use crate::formula::{
    Caller, Cursor, Finished, FormulaBackend, Iteration, Lend, LoopBody, On, Owned, Packet, Stream,
    Uniformity,
};
use crate::fuse::bundle::{Bundle, Joined, Member, member};
use crate::fuse::operand::{Broadcast, Switch, becomes_operand};
use crate::fuse::table::{Entries, IndexKind};
use crate::fuse::{Lookup, Table};
use crate::number::{Float, LaneMask, Lanes, Mask, Number, Plan, Real, Scalar};

#[derive(Clone, Copy)]
pub struct AsGrid<const N: usize>;

/// Whether it is periodic, the period, the reach, the buckets, their starts, the order and the points.
type Parts<W, P, R, U, I, V> = (W, (P, (R, (U, (I, (I, (V, ())))))));

type Operands<'a, T, const N: usize, P> = Parts<
    Switch,
    Broadcast<Vector<T, N>>,
    Broadcast<Reach<T>>,
    Broadcast<Buckets<u32>>,
    Lookup<'a, u32, Aos, P>,
    Lookup<'a, Vector<T, 4>, Aos, P>,
>;

type GridInLanes<T, const N: usize, B, U, V> = Joined<
    Parts<bool, Vector<Lanes<T, B>, N>, Reach<Lanes<T, B>>, Buckets<Lanes<u32, B>>, U, V>,
    AsGrid<N>,
>;

impl<T: Float, const N: usize, H: Home> Grid<T, N, H> {
    #[inline(always)]
    fn operands(&self) -> Bundle<Operands<'_, T, N, H::Place<'_>>, AsGrid<N>> {
        let tables = (
            member(self.groups.starts()),
            (member(self.order()), (member(H::view(&self.points)), ())),
        );
        let cells = (Broadcast(self.reach), (Broadcast(self.buckets), tables));
        Bundle((Switch(self.is_periodic()), (Broadcast(self.period()), cells)), PhantomData)
    }
}

becomes_operand!([T: Float, const N: usize] ReadTable |grid: Grid<T, N>| -> Bundle<Operands<'a, T, N, Host>, AsGrid<N>> {
    grid.operands()
});
becomes_operand!([T: Float, const N: usize] ReadTable |grid: Grid<T, N, Device>| -> Bundle<Operands<'a, T, N, OnDevice<'a>>, AsGrid<N>> {
    grid.operands()
});

impl<T: Float, const N: usize, H> Lend for Grid<T, N, H> {
    type In<'r, 'a: 'r, B: FormulaBackend> =
        GridInLanes<T, N, B, Member<'a, u32, B>, Member<'a, Vector<T, 4>, B>>;
}

/// A search around each lane's point. `U` and `V` are the entries of the grid's tables.
#[derive(Clone)]
pub struct Near<T: Float, const N: usize, B: FormulaBackend, U, V> {
    /// `None` if the grid is not periodic.
    period: Option<Vector<Lanes<T, B>, N>>,
    reach: Reach<Lanes<T, B>>,
    buckets: Buckets<Lanes<u32, B>>,
    starts: U,
    order: U,
    points: V,
    len: Lanes<u32, B>,
    centre: Vector<Lanes<T, B>, N>,
}

impl<T: Float, const N: usize, B: FormulaBackend, U: Copy, V: Entries<B>>
    GridInLanes<T, N, B, Table<U, B>, Table<V, B>>
{
    #[inline(always)]
    pub fn near(&self, centre: Vector<Lanes<T, B>, N>) -> Finished<Near<T, N, B, U, V>> {
        let (is_periodic, (period, (reach, (buckets, (starts, (order, (points, ()))))))) = self.0;
        Finished(Near {
            period: is_periodic.then_some(period),
            reach,
            buckets,
            starts: starts.entries,
            order: order.entries,
            points: points.entries,
            len: points.entries.count().narrow,
            centre,
        })
    }
}

impl<T: Float, const N: usize, B: FormulaBackend, U, V> Near<T, N, B, U, V>
where
    U: Entries<B, Element = u32>,
    V: Entries<B, Element = Vector<T, 4>>,
{
    /// Returns a periodic grid's search with this number.
    #[inline(always)]
    fn crossing(&self, number: Lanes<u32, B>) -> Option<Crossing<Lanes<T, B>, N>> {
        let (period, centre, square) = (self.period?, self.centre, self.reach[1]);
        core::hint::cold_path();
        Some(outlined_crossing(centre, period, square, number))
    }

    /// Searches packet by packet, and returns the lanes that have not left the loop.
    #[inline(always)]
    fn search_in_packets(
        &self,
        mut on: On<B>,
        crossing: Option<&Crossing<Lanes<T, B>, N>>,
        body: LoopBody,
        run: &mut impl FnMut(Iteration<B>, &mut Owned<Candidate<T, N, B>>) -> LaneMask<B>,
    ) -> LaneMask<B> {
        let around = if let Some(crossing) = crossing { crossing.around } else { self.centre };
        let bucket = cells::bucket(around, self.reach, self.buckets);
        if const { B::RECORDS } {
            return self.search(on, B::packet(on.mask, bucket, SPAN), crossing, body, run);
        }
        let (mut waiting, mut goes_on) = (on.open_loop(Plan::uncounted(true)), on.mask);
        while on.open_iteration(&mut waiting, LaneMask::TRUE) {
            let packet = B::packet(on.mask, bucket, SPAN);
            let stayed = self.search(on.within(packet.members), packet, crossing, body, run);
            if body.has_exit {
                goes_on &= stayed | !packet.members;
            }
            on.within(on.mask & !packet.members).close_iteration(&mut waiting);
        }
        goes_on
    }

    /// Searches for the lanes of a packet, and returns those that have not left the loop.
    #[inline(always)]
    fn search(
        &self,
        on: On<B>,
        packet: Packet<B>,
        crossing: Option<&Crossing<Lanes<T, B>, N>>,
        body: LoopBody,
        run: &mut impl FnMut(Iteration<B>, &mut Owned<Candidate<T, N, B>>) -> LaneMask<B>,
    ) -> LaneMask<B> {
        on.count_up(
            cells::rows(N).into(),
            body,
            #[inline(always)]
            |on, row| {
                let (start, count) = self.row_range(packet, row);
                on.count_up(
                    count,
                    body,
                    #[inline(always)]
                    |on, step| {
                        let candidate = self.candidate(on, start + step, crossing, body);
                        let Some((found, is_near)) = candidate else { return on.mask };
                        body.only(
                            on,
                            is_near,
                            #[inline(always)]
                            |on| run(Iteration { on, may_be_last: true }, &mut Owned(found)),
                        )
                    },
                )
            },
        )
    }

    /// Returns the first position of a row, and the number of points.
    #[inline(always)]
    fn row_range(&self, packet: Packet<B>, row: Lanes<u32, B>) -> (Lanes<u32, B>, Lanes<u32, B>) {
        let [start, end] = cells::row_range::<_, N>(
            row,
            packet.keys,
            self.buckets,
            self.len,
            #[inline(always)]
            |bucket| self.starts.read_direct(bucket, IndexKind::UniformInRange),
        );
        (start, end - start)
    }

    /// Returns the index and the point at a position, and whether that is within the radius. It may give
    /// `None` if no lane needs them.
    #[inline(always)]
    fn candidate(
        &self,
        on: On<B>,
        position: Lanes<u32, B>,
        crossing: Option<&Crossing<Lanes<T, B>, N>>,
        body: LoopBody,
    ) -> Option<(Candidate<T, N, B>, LaneMask<B>)> {
        let (at, mut limit) = (cells::wrapped(position, self.len), self.reach[1]);
        let mut point = self.points.read_direct(at, IndexKind::UniformInRange).resize(Scalar::ZERO);
        let index = self.order.read_direct(at, IndexKind::Uniform);
        if let Some(crossing) = crossing {
            core::hint::cold_path();
            let is_near = crossing.gap(point).length_squared().cmple(limit);
            if B::RECORDS || !body.is_expensive {
                return Some(((index, crossing.image(point)), is_near));
            }
            if B::everywhere(!(on.mask & is_near)) {
                return None;
            }
            // Most long bodies compute the distance again, for free if both kinds of grid end in one test
            // of it. Here the limit alone decides that test.
            (point, limit) =
                (crossing.image(point), is_near.select(Lanes::INFINITY, Lanes::NEG_INFINITY));
        }
        Some(((index, point), self.centre.distance_squared(point).cmple(limit)))
    }
}

/// All the searches of a program share this code.
#[inline(always)]
fn outlined_crossing<T: Float, const N: usize, B: FormulaBackend>(
    centre: Vector<Lanes<T, B>, N>,
    period: Vector<Lanes<T, B>, N>,
    radius_squared: Lanes<T, B>,
    number: Lanes<u32, B>,
) -> Crossing<Lanes<T, B>, N> {
    B::outlined(
        #[inline(always)]
        move || Crossing::new(centre, period, radius_squared, number),
    )
}

impl<B: FormulaBackend> On<B> {
    /// Runs a loop whose count is uniform, and returns the lanes that have not left it.
    #[inline(always)]
    fn count_up(
        self,
        count: Lanes<u32, B>,
        LoopBody { has_exit, .. }: LoopBody,
        mut run: impl FnMut(Self, Lanes<u32, B>) -> LaneMask<B>,
    ) -> LaneMask<B> {
        let (mut looped, mut inner) = (self.open_loop(Plan::uniform(count, has_exit)), self);
        let mut has_left = LaneMask::FALSE;
        while inner.open_iteration(&mut looped, LaneMask::TRUE) {
            let goes_on = run(inner, looped.iteration());
            if has_exit {
                let left = has_left | inner.mask & !goes_on;
                B::overwrite(&mut has_left, left);
            }
            if !inner.within(goes_on).close_iteration(&mut looped) {
                break;
            }
        }
        self.mask & !has_left
    }
}

impl<T: Float, const N: usize, B: FormulaBackend, U, V> Cursor for Near<T, N, B, U, V>
where
    U: Entries<B, Element = u32>,
    V: Entries<B, Element = Vector<T, 4>>,
{
    type BackEnd = B;
    type Held = Owned<Candidate<T, N, B>>;

    #[inline(always)]
    fn uniformities(&self) -> [Uniformity; 2] {
        // Lanes may meet different images of one point.
        [Uniformity::Varying, Uniformity::Uniform]
    }

    #[inline(always)]
    fn drive(
        self,
        Caller { mut on, .. }: Caller<'_, B>,
        body: LoopBody,
        mut run: impl FnMut(Iteration<B>, &mut Self::Held) -> LaneMask<B>,
    ) {
        // The recording of a single search needs no loop.
        let unrolled = (B::RECORDS && self.period.is_none()).then_some(1);
        let mut crossings = on.open_loop(Plan { unrolled, ..Plan::uncounted(true) });
        while on.open_iteration(&mut crossings, LaneMask::TRUE) {
            let crossing = self.crossing(crossings.iteration());
            let stayed = self.search_in_packets(on, crossing.as_ref(), body, &mut run);
            let goes_on = if let Some(crossing) = &crossing {
                stayed & !crossing.is_last
            } else {
                LaneMask::FALSE
            };
            if !on.within(goes_on).close_iteration(&mut crossings) {
                break;
            }
        }
    }
}

type Candidate<T, const N: usize, B> = (Lanes<u32, B>, Vector<Lanes<T, B>, N>);

impl<T: Float, const N: usize, B: FormulaBackend, U, V> Stream for Near<T, N, B, U, V> where
    Self: Cursor
{
}
