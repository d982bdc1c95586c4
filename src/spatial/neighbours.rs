//! Searching a grid in plain code.

use core::ops::Range;

use super::cells;
use super::grid::Grid;
use super::periodic::Crossing;
use crate::batch::view::Host;
use crate::device::Home;
use crate::number::Float;
use crate::{Layout, Vector};

impl<T: Float, const N: usize> Grid<T, N> {
    /// Iterates over the index and the position of each point `q` for which
    /// `p.distance_squared(q) <= radius * radius`. That includes `p`, if it is one of them.
    /// In a [`periodic`](Self::periodic) grid, the position is that of the point's image beside `p`.
    ///
    /// They come cell by cell, from low to high with x changing fastest, and in a cell by index.
    /// In a formula, a `for` loop or `count()` takes them.
    #[cfg_attr(optimized, inline(always))]
    pub fn near<L: Layout<T, N>>(
        &self,
        p: Vector<T, N, L>,
    ) -> impl Iterator<Item = (u32, Vector<T, N, L>)> {
        let (crossing, bucket) = match self.is_periodic() {
            true => self.crossing(p.to_layout(), 0),
            false => (None, cells::bucket(p.to_layout(), self.reach, self.buckets)),
        };
        Neighbours {
            grid: self,
            order: self.order().into_slice(),
            points: Host::view(&self.points).into_slice(),
            radius_squared: self.reach[1],
            p,
            crossing,
            number: 0,
            bucket,
            row: 0,
            positions: 0..0,
        }
    }

    /// Returns a periodic grid's search with this number, and its bucket.
    #[inline(never)]
    fn crossing(&self, p: Vector<T, N>, number: u32) -> (Option<Crossing<T, N>>, u32) {
        let crossing = Crossing::new(p, self.period(), self.reach[1], number);
        (Some(crossing), cells::bucket(crossing.around, self.reach, self.buckets))
    }
}

struct Neighbours<'a, T: Float, const N: usize, L: Layout<T, N>> {
    grid: &'a Grid<T, N>,
    // What each candidate needs of the grid is at hand here, and so stays in registers.
    order: &'a [u32],
    points: &'a [Vector<T, 4>],
    radius_squared: T,
    p: Vector<T, N, L>,
    /// A periodic grid's present search, and its number.
    crossing: Option<Crossing<T, N>>,
    number: u32,
    bucket: u32,
    /// The next row, and what is left of the present one.
    row: u32,
    positions: Range<u32>,
}

impl<T: Float, const N: usize, L: Layout<T, N>> Neighbours<'_, T, N, L> {
    #[inline(always)]
    fn next_row(&mut self) -> Option<Range<u32>> {
        let grid = self.grid;
        if self.row == const { cells::rows(N) } {
            self.crossing.as_ref().filter(|crossing| !crossing.is_last)?;
            (self.number, self.row) = (self.number + 1, 0);
            (self.crossing, self.bucket) = grid.crossing(self.p.to_layout(), self.number);
        }
        let (starts, len) = (grid.groups.starts().into_slice(), grid.len() as u32);
        let start_of = |bucket| starts[bucket as usize];
        let [start, end] =
            cells::row_range::<u32, N>(self.row, [self.bucket; 2], grid.buckets, len, start_of);
        self.row += 1;
        Some(start..end)
    }

    /// Returns the neighbour at a position, if it is one.
    #[inline(always)]
    fn candidate(&self, position: u32) -> Option<(u32, Vector<T, N, L>)> {
        let at = cells::wrapped(position, self.points.len() as u32) as usize;
        let (point, square) = (self.points[at].resize::<N>(T::ZERO), self.radius_squared);
        let q = match &self.crossing {
            None => (self.p.distance_squared(point.to_layout()) <= square).then_some(point),
            Some(crossing) => {
                (crossing.gap(point).length_squared() <= square).then(|| crossing.image(point))
            }
        };
        q.map(|q| (self.order[at], q.to_layout()))
    }
}

impl<T: Float, const N: usize, L: Layout<T, N>> Iterator for Neighbours<'_, T, N, L> {
    type Item = (u32, Vector<T, N, L>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            while let Some(position) = self.positions.next() {
                if let Some(found) = self.candidate(position) {
                    return Some(found);
                }
            }
            self.positions = self.next_row()?;
        }
    }

    #[inline]
    fn fold<V, F: FnMut(V, Self::Item) -> V>(mut self, mut total: V, mut combine: F) -> V {
        loop {
            let found = self.positions.clone().filter_map(|position| self.candidate(position));
            total = found.fold(total, &mut combine);
            let Some(positions) = self.next_row() else { return total };
            self.positions = positions;
        }
    }
}
