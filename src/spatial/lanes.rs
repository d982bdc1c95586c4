//! A grid in a formula.
//!
//! A search is three nested loops: over packets of lanes whose points are close, over the rows of
//! cells around a packet, and over the points of a row. A packet scans its merged cell ranges with
//! uniform loads, so no lane gathers, and each lane keeps the points within its own radius.
#![allow(missing_docs, reason = "only the macros use what is public here")]

use core::marker::PhantomData;

use super::cells::{self, Buckets, Reach, SPAN};
use super::grid::Grid;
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
use crate::fuse::operand::{Broadcast, becomes_operand};
use crate::fuse::table::{Entries, IndexKind};
use crate::fuse::{Lookup, Table};
use crate::number::{Float, LaneMask, Lanes, Mask, Number, Plan, Scalar};

#[derive(Clone, Copy)]
pub struct AsGrid<const N: usize>;

/// The reach, the buckets, their starts, the order and the points.
type Parts<R, U, I, V> = (R, (U, (I, (I, (V, ())))));

type Operands<'a, T, P> = Parts<
    Broadcast<Reach<T>>,
    Broadcast<Buckets<u32>>,
    Lookup<'a, u32, Aos, P>,
    Lookup<'a, Vector<T, 4>, Aos, P>,
>;

type GridInLanes<T, const N: usize, B, U, V> =
    Joined<Parts<Reach<Lanes<T, B>>, Buckets<Lanes<u32, B>>, U, V>, AsGrid<N>>;

impl<T: Float, const N: usize, H: Home> Grid<T, N, H> {
    #[inline(always)]
    fn operands(&self) -> Bundle<Operands<'_, T, H::Place<'_>>, AsGrid<N>> {
        let tables = (
            member(self.groups.starts()),
            (member(self.order()), (member(H::view(&self.points)), ())),
        );
        Bundle((Broadcast(self.reach), (Broadcast(self.buckets), tables)), PhantomData)
    }
}

becomes_operand!([T: Float, const N: usize] ReadTable |grid: Grid<T, N>| -> Bundle<Operands<'a, T, Host>, AsGrid<N>> {
    grid.operands()
});
becomes_operand!([T: Float, const N: usize] ReadTable |grid: Grid<T, N, Device>| -> Bundle<Operands<'a, T, OnDevice<'a>>, AsGrid<N>> {
    grid.operands()
});

impl<T: Float, const N: usize, H> Lend for Grid<T, N, H> {
    type In<'r, 'a: 'r, B: FormulaBackend> =
        GridInLanes<T, N, B, Member<'a, u32, B>, Member<'a, Vector<T, 4>, B>>;
}

/// A search around each lane's point. `U` and `V` are the entries of the grid's tables.
#[derive(Clone)]
pub struct Near<T: Float, const N: usize, B: FormulaBackend, U, V> {
    reach: Reach<Lanes<T, B>>,
    buckets: Buckets<Lanes<u32, B>>,
    starts: U,
    order: U,
    points: V,
    len: Lanes<u32, B>,
    centre: Vector<Lanes<T, B>, N>,
    bucket: Lanes<u32, B>,
}

impl<T: Float, const N: usize, B: FormulaBackend, U: Copy, V: Entries<B>>
    GridInLanes<T, N, B, Table<U, B>, Table<V, B>>
{
    #[inline(always)]
    pub fn near(&self, centre: Vector<Lanes<T, B>, N>) -> Finished<Near<T, N, B, U, V>> {
        let (reach, (buckets, (starts, (order, (points, ()))))) = self.0;
        Finished(Near {
            reach,
            buckets,
            starts: starts.entries,
            order: order.entries,
            points: points.entries,
            len: points.entries.count().narrow,
            centre,
            bucket: cells::bucket(centre, reach, buckets),
        })
    }
}

impl<T: Float, const N: usize, B: FormulaBackend, U, V> Near<T, N, B, U, V>
where
    U: Entries<B, Element = u32>,
    V: Entries<B, Element = Vector<T, 4>>,
{
    /// Searches for the lanes of a packet.
    #[inline(always)]
    fn search(
        &self,
        on: On<B>,
        packet: Packet<B>,
        body: LoopBody,
        run: &mut impl FnMut(Iteration<B>, &mut Owned<Candidate<T, N, B>>) -> LaneMask<B>,
    ) {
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
                        let (found, is_near) = self.candidate(start + step);
                        body.only(
                            on,
                            is_near,
                            #[inline(always)]
                            |on| run(Iteration { on, may_be_last: true }, &mut Owned(found)),
                        )
                    },
                )
            },
        );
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

    /// Returns the index and the point at a position, and whether that is within the radius.
    #[inline(always)]
    fn candidate(&self, position: Lanes<u32, B>) -> (Candidate<T, N, B>, LaneMask<B>) {
        let at = cells::wrapped(position, self.len);
        let point = self.points.read_direct(at, IndexKind::UniformInRange).resize(Scalar::ZERO);
        let is_near = self.centre.distance_squared(point).cmple(self.reach[1]);
        ((self.order.read_direct(at, IndexKind::Uniform), point), is_near)
    }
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
        [Uniformity::Uniform; 2]
    }

    #[inline(always)]
    fn drive(
        self,
        Caller { mut on, .. }: Caller<'_, B>,
        body: LoopBody,
        mut run: impl FnMut(Iteration<B>, &mut Self::Held) -> LaneMask<B>,
    ) {
        if const { B::RECORDS } {
            return self.search(on, B::packet(on.mask, self.bucket, SPAN), body, &mut run);
        }
        let mut waiting = on.open_loop(Plan::uncounted(true));
        while on.open_iteration(&mut waiting, LaneMask::TRUE) {
            let packet = B::packet(on.mask, self.bucket, SPAN);
            self.search(on.within(packet.members), packet, body, &mut run);
            on.within(on.mask & !packet.members).close_iteration(&mut waiting);
        }
    }
}

type Candidate<T, const N: usize, B> = (Lanes<u32, B>, Vector<Lanes<T, B>, N>);

impl<T: Float, const N: usize, B: FormulaBackend, U, V> Stream for Near<T, N, B, U, V> where
    Self: Cursor
{
}
