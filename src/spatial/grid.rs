//! Building a grid, and searching it in plain code.

use core::fmt::{self, Debug, Formatter};

use super::cells::{self, Buckets, Reach};
use crate::batch::error::sortable;
use crate::batch::float_mode::in_default_mode;
use crate::batch::view::Host;
use crate::batch::{self, Aos, Groups, Input, Storage, View};
use crate::device::dispatch::on;
use crate::device::input::Home;
use crate::device::{Device, DeviceBatch, DeviceView, Error};
use crate::formula::{FormulaBackend, On, Pending};
use crate::number::{Float, Lanes};
use crate::{Layout, Vector, fuse};

/// Points in 2 or 3 dimensions, sorted so that those within a radius of any point are quick to find.
///
/// It needs no bounds, and its memory is linear in the points however they lie. It is a `table`
/// operand of [`fuse!`](crate::fuse!), which a formula takes as `&Grid`, or as `&Grid<f64, 2>` and so on.
///
/// ```
/// use alinea::spatial::Grid;
/// use alinea::{Vec3, formula, fuse, vec3};
///
/// #[formula]
/// fn crowd(p: Vec3, grid: &Grid) -> Vec3 {
///     let mut sum = Vec3::ZERO;
///     for (_index, q) in grid.near(p) {
///         sum += q - p;
///     }
///     sum
/// }
///
/// let points = [Vec3::ZERO, vec3(0.5, 0.0, 0.0), vec3(-1e9, 0.0, 0.0)];
/// let grid = Grid::new(&points, 1.0)?;
/// assert_eq!(grid.near(Vec3::X).count(), 2);
///
/// let mut pull = [Vec3::ZERO; 3];
/// fuse!(|mut pull, points, table grid| pull = crowd(points, grid))?;
/// assert_eq!(pull.map(|pull| pull.x), [0.5, -0.5, 0.0]);
/// # Ok::<(), alinea::batch::Error>(())
/// ```
///
/// Made of points on a device, it is a [`DeviceGrid`].
pub struct Grid<T: Float = f32, const N: usize = 3, H = Host> {
    radius: T,
    pub(super) reach: Reach<T>,
    pub(super) buckets: Buckets<u32>,
    pub(super) groups: Groups<H>,
    /// A copy of the points, in their order, with four coordinates, which one instruction loads.
    pub(super) points: DeviceBatch<Vector<T, 4>, Aos>,
    /// Scratch memory for each point's bucket.
    keys: DeviceBatch<u32, Aos>,
}

/// A [`Grid`] on a device.
pub type DeviceGrid<T = f32, const N: usize = 3> = Grid<T, N, Device>;

impl<T: Float, const N: usize, H: Home> Grid<T, N, H> {
    /// Sorts a copy of `points`. On a GPU it waits, to check them.
    ///
    /// It is an error if a point is not finite, if the radius is not positive or its square not a
    /// normal number, and from 2^30 points on.
    pub fn new<L: Layout<T, N>>(
        points: impl Input<Element = Vector<T, N, L>, Home = H>,
        radius: T,
    ) -> Result<Self, H::Error> {
        const { assert!(N == 2 || N == 3, "a grid has 2 or 3 dimensions") };
        let (points, reach) = (points.device_view(), in_default_mode(|| cells::reach(radius))?);
        let build = |device: &Device| {
            let (groups, buckets) = (Groups::empty(device)?, cells::buckets(0));
            let mut grid = Self {
                radius,
                reach,
                buckets,
                groups,
                points: device.zeros(0)?,
                keys: device.zeros(0)?,
            };
            grid.sort(points)?;
            grid.points.check().map(|()| grid)
        };
        build(points.device()).map_err(H::error)
    }

    /// Sorts other points, of any number, in the same memory. The errors are those of [`new`](Self::new).
    ///
    /// On a GPU it does not wait. A point that is not finite spoils the grid until the next `rebuild`.
    pub fn rebuild<L: Layout<T, N>>(
        &mut self,
        points: impl Input<Element = Vector<T, N, L>, Home = H>,
    ) -> Result<(), H::Error> {
        self.sort(points.device_view()).map_err(H::error)
    }

    fn sort<L: Layout<T, N>, S: Storage>(
        &mut self,
        points: DeviceView<'_, Vector<T, N, L>, S>,
    ) -> Result<(), Error> {
        let len = sortable(points.len())?;
        let (reach, buckets) = (self.reach, cells::buckets(len));
        self.points.reserve_for(len)?;
        let mut key = self.keys.resized(len)?;
        // The operands' place decides whether the call may use threads.
        if const { H::MAY_SHARE } {
            fuse!(|mut key, points, reach, buckets| {
                key = checked_bucket::<T, _, N>(points, reach, buckets);
            })?;
        } else {
            fuse!(|mut key = key.into_host(), points = points.into_host(), reach, buckets| {
                key = checked_bucket::<T, _, N>(points, reach, buckets);
            })?;
        }
        self.groups.sort(self.keys.view(), buckets[2] as usize + 1)?;
        self.buckets = buckets;
        self.points.set_len(len);

        let (sorted, order) = (self.points.view_mut(), self.groups.order.view());
        on!(points.device(), take_points(sorted, points, order, H::MAY_SHARE))
    }

    /// Returns the number of points.
    #[must_use]
    pub const fn len(&self) -> usize {
        self.points.len()
    }

    /// Tests for having no points.
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns the radius.
    #[must_use]
    pub const fn radius(&self) -> T {
        self.radius
    }

    /// Borrows the points' indices, cell by cell. `points.take(grid.order())` puts near points side
    /// by side, and those search several times faster.
    #[must_use]
    pub fn order(&self) -> View<'_, u32, Aos, H::Place<'_>> {
        self.groups.order()
    }

    /// Numbers the points as they stand in [`order`](Self::order), for when every batch that `near`'s
    /// indices go into has been taken in that order.
    pub fn renumber(&mut self) -> Result<(), H::Error> {
        on!(self.keys.device(), count_up(self.groups.order.view_mut(), H::MAY_SHARE))
            .map_err(H::error)
    }
}

#[inline(always)]
fn checked_bucket<T: Float, B: FormulaBackend, const N: usize>(
    point: Vector<Lanes<T, B>, N>,
    reach: Reach<Lanes<T, B>>,
    buckets: Buckets<Lanes<u32, B>>,
) -> Pending<impl FnOnce(On<B>) -> Lanes<u32, B>> {
    Pending::new(
        #[inline(always)]
        move |on: On<B>| {
            on.fail(!point.is_finite(), &batch::Error::NotFinite { index: 0 });
            cells::bucket(point, reach, buckets)
        },
    )
}

impl<T: Float, const N: usize> Grid<T, N> {
    /// Iterates over the index and the position of each point `q` for which
    /// `p.distance_squared(q) <= radius * radius`. That includes `p`, if it is one of them.
    ///
    /// They come cell by cell, from low to high with x changing fastest, and in a cell by index.
    /// In a formula, a `for` loop or `count()` takes them.
    #[inline]
    pub fn near<L: Layout<T, N>>(
        &self,
        p: Vector<T, N, L>,
    ) -> impl Iterator<Item = (u32, Vector<T, N, L>)> {
        let (starts, order) = (self.groups.starts().into_slice(), self.order().into_slice());
        let (points, len) = (Host::view(&self.points).into_slice(), self.len() as u32);
        let bucket: u32 = cells::bucket(p.to_layout(), self.reach, self.buckets);
        let run = move |row| {
            let [start, end] =
                cells::row_range::<u32, N>(row, [bucket; 2], self.buckets, len, |bucket| {
                    starts[bucket as usize]
                });
            start..end
        };
        (0..cells::rows(N)).flat_map(run).filter_map(move |position| {
            let at = cells::wrapped(position, len) as usize;
            let q = points[at].resize::<N>(T::ZERO).to_layout();
            (p.distance_squared(q) <= self.reach[1]).then(|| (order[at], q))
        })
    }
}

impl<T: Float, const N: usize, H: Home> Debug for Grid<T, N, H> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Grid({} points, radius {:?}, on {:?})",
            self.len(),
            self.radius,
            self.points.device()
        )
    }
}
