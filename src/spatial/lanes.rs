//! A grid in a formula.
//!
//! The macros make three loops of `for .. in grid.near(p)`: over parties of lanes whose points are
//! close, over the rows of cells around a party, and over the points of a row. The members of a party
//! all look at the same points, so no lane gathers, and each keeps those within its own radius.
#![allow(missing_docs, reason = "only the macros use what is public here")]

use core::marker::PhantomData;

use super::cells::{self, Buckets, Reach, SPAN};
use super::grid::Grid;
use crate::Vector;
use crate::batch::view::Host;
use crate::device::input::Home;
use crate::device::{Device, memory::OnDevice};
use crate::formula::{Flow, Lend, On, Party, Pending};
use crate::fuse::bundle::{Bundle, Column, Joined, Rows};
use crate::fuse::operand::{Broadcast, becomes_operand};
use crate::fuse::table::Known;
use crate::number::{Backend, Float, LaneMask, Lanes, Number, Scalar};

#[derive(Clone, Copy)]
pub struct AsGrid<const N: usize>;

/// The reach, the buckets, their starts, the order and the points.
type Parts<R, U, I, V> = (R, (U, (I, (I, (V, ())))));

type Operands<'a, T, P> = Parts<
    Broadcast<Reach<T>>,
    Broadcast<Buckets<u32>>,
    Column<'a, u32, P>,
    Column<'a, Vector<T, 4>, P>,
>;

type GridInLanes<'a, T, const N: usize, B> = Joined<
    Parts<Reach<Lanes<T, B>>, Buckets<Lanes<u32, B>>, Rows<'a, u32, B>, Rows<'a, Vector<T, 4>, B>>,
    AsGrid<N>,
>;

impl<T: Float, const N: usize, H: Home> Grid<T, N, H> {
    #[inline(always)]
    fn operands(&self) -> Bundle<Operands<'_, T, H::Place<'_>>, AsGrid<N>> {
        let columns = (
            Column(self.groups.starts()),
            (Column(self.order()), (Column(H::view(&self.points)), ())),
        );
        Bundle((Broadcast(self.reach), (Broadcast(self.buckets), columns)), PhantomData)
    }
}

becomes_operand!([T: Float, const N: usize] ReadTable |grid: Grid<T, N>| -> Bundle<Operands<'a, T, Host>, AsGrid<N>> {
    grid.operands()
});
becomes_operand!([T: Float, const N: usize] ReadTable |grid: Grid<T, N, Device>| -> Bundle<Operands<'a, T, OnDevice<'a>>, AsGrid<N>> {
    grid.operands()
});

impl<T: Float, const N: usize, H> Lend for Grid<T, N, H> {
    type In<'a, B: Backend> = GridInLanes<'a, T, N, B>;
}

/// A search around each lane's point.
#[derive(Clone, Copy)]
pub struct Near<'a, T: Float, const N: usize, B: Flow> {
    reach: Reach<Lanes<T, B>>,
    buckets: Buckets<Lanes<u32, B>>,
    starts: Rows<'a, u32, B>,
    order: Rows<'a, u32, B>,
    points: Rows<'a, Vector<T, 4>, B>,
    centre: Vector<Lanes<T, B>, N>,
    bucket: Lanes<u32, B>,
}

impl<'a, T: Float, const N: usize, B: Flow> GridInLanes<'a, T, N, B> {
    #[inline(always)]
    pub fn near(&self, centre: Vector<Lanes<T, B>, N>) -> Near<'a, T, N, B> {
        let (reach, (buckets, (starts, (order, (points, ()))))) = self.0;
        Near {
            reach,
            buckets,
            starts,
            order,
            points,
            centre,
            bucket: cells::bucket(centre, reach, buckets),
        }
    }
}

impl<T: Float, const N: usize, B: Flow> Near<'_, T, N, B> {
    #[inline(always)]
    pub fn party(&self) -> Pending<impl FnOnce(On<B>) -> Party<B>> {
        Pending::new(
            #[inline(always)]
            |on: On<B>| B::party(on.mask, self.bucket, SPAN),
        )
    }

    #[inline(always)]
    pub fn rows(&self) -> Lanes<u32, B> {
        cells::rows(N).into()
    }

    /// Returns the first position of a row, and the number of points.
    #[inline(always)]
    pub fn run(&self, party: Party<B>, row: Lanes<u32, B>) -> (Lanes<u32, B>, Lanes<u32, B>) {
        let [start, end] = cells::row_run::<_, N>(
            row,
            party.keys,
            self.buckets,
            self.points.len,
            #[inline(always)]
            |bucket| B::row(self.starts, bucket, Known::UniformInRange),
        );
        (start, end - start)
    }

    /// Returns the index and the point at a position, and whether that is within the radius.
    #[inline(always)]
    pub fn candidate(&self, position: Lanes<u32, B>) -> (Candidate<T, N, B>, LaneMask<B>) {
        let at = cells::wrapped(position, self.points.len);
        let point = B::row(self.points, at, Known::UniformInRange).resize(Scalar::ZERO);
        let is_near = self.centre.distance_squared(point).cmple(self.reach[1]);
        ((B::row(self.order, at, Known::Uniform), point), is_near)
    }
}

type Candidate<T, const N: usize, B> = (Lanes<u32, B>, Vector<Lanes<T, B>, N>);
