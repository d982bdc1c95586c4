//! Building a grid.

use core::fmt::{self, Debug, Formatter};

use super::cells::{self, Buckets, Reach};
use super::periodic::{self, centred};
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
    period: Vector<T, N>,
    pub(super) reach: Reach<T>,
    pub(super) buckets: Buckets<u32>,
    pub(super) groups: Groups<H>,
    /// A copy of the points, [`centred`] and in their order, with four coordinates, which one instruction loads.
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
        Self::periodic(points, radius, Vector::<T, N>::INFINITY)
    }

    /// Like [`new`](Self::new), in a space that repeats. An axis that does not has an infinite `period`.
    ///
    /// Points and queries may lie anywhere. [`near`](Self::near) gives each point at most once, at its
    /// nearest image, as this loop does. The order is fixed: first the points on the query's side of the planes
    /// at odd multiples of half the period, and then those beyond.
    ///
    /// ```
    /// use alinea::spatial::Grid;
    /// use alinea::{Vec2, vec2};
    ///
    /// /// Along one axis, returns the way from `p` to the nearest image of `q`, and that image.
    /// fn nearest(p: f32, q: f32, period: f32) -> (f32, f32) {
    ///     let half = period / 2.0;
    ///     let centred = |x: f32| if x.abs() > half { x - period.copysign(x) } else { x };
    ///     let (a, b) = (centred(p % period), centred(q % period)); // These are exact.
    ///     let ways = [0.0, half, -half].map(|shift| ((b - shift) - (a + shift), shift));
    ///     let (gap, shift) = ways.into_iter().min_by(|x, y| x.0.abs().total_cmp(&y.0.abs())).unwrap();
    ///     (gap, if p.abs() < period { b - (a - p + 2.0 * shift) } else { p + gap })
    /// }
    ///
    /// let (points, p) = ([vec2(7.5, 1.0), vec2(4.0, 1.0), vec2(0.0, 9.0)], vec2(0.25, 1.0));
    /// let (radius, period) = (1.0, vec2(8.0, f32::INFINITY));
    /// let mut expected = Vec::new();
    /// for (index, q) in (0..).zip(points) {
    ///     let axes = [0, 1].map(|axis| nearest(p[axis], q[axis], period[axis]));
    ///     if Vec2::from_fn(|axis| axes[axis].0).length_squared() <= radius * radius {
    ///         expected.push((index, Vec2::from_fn(|axis| axes[axis].1)));
    ///     }
    /// }
    /// assert_eq!(expected, [(0, vec2(-0.5, 1.0))]);
    /// assert!(Grid::periodic(&points, radius, period)?.near(p).eq(expected));
    /// # Ok::<(), alinea::batch::Error>(())
    /// ```
    ///
    /// It is also an error unless each period is above twice the radius.
    pub fn periodic<L: Layout<T, N>>(
        points: impl Input<Element = Vector<T, N, L>, Home = H>,
        radius: T,
        period: Vector<T, N, impl Layout<T, N>>,
    ) -> Result<Self, H::Error> {
        const { assert!(N == 2 || N == 3, "a grid has 2 or 3 dimensions") };
        let (points, reach) = (points.device_view(), in_default_mode(|| cells::reach(radius))?);
        let build = |device: &Device| {
            let (groups, buckets) = (Groups::empty(device)?, cells::buckets(0));
            let mut grid = Self {
                radius,
                period: Vector::INFINITY,
                reach,
                buckets,
                groups,
                points: device.zeros(0)?,
                keys: device.zeros(0)?,
            };
            grid.sort(points, period.to_layout())?;
            grid.points.check_if_able().map(|()| grid)
        };
        build(points.device()).map_err(H::error)
    }

    /// Sorts other points, of any number, in the same memory and with the same period. The errors are those
    /// of [`new`](Self::new).
    ///
    /// On a GPU it does not wait. A point that is not finite spoils the grid until the next `rebuild`.
    pub fn rebuild<L: Layout<T, N>>(
        &mut self,
        points: impl Input<Element = Vector<T, N, L>, Home = H>,
    ) -> Result<(), H::Error> {
        self.rebuild_with_period(points, self.period)
    }

    /// Like [`rebuild`](Self::rebuild), and changes the period, with the errors of [`periodic`](Self::periodic).
    #[doc(alias = "set_period")]
    pub fn rebuild_with_period<L: Layout<T, N>>(
        &mut self,
        points: impl Input<Element = Vector<T, N, L>, Home = H>,
        period: Vector<T, N, impl Layout<T, N>>,
    ) -> Result<(), H::Error> {
        self.sort(points.device_view(), period.to_layout()).map_err(H::error)
    }

    fn sort<L: Layout<T, N>, S: Storage>(
        &mut self,
        points: DeviceView<'_, Vector<T, N, L>, S>,
        period: Vector<T, N>,
    ) -> Result<(), Error> {
        periodic::check(period, self.radius)?;
        let len = sortable(points.len())?;
        let (reach, buckets) = (self.reach, cells::buckets(len));
        self.points.reserve_for(len)?;
        let (mut key, wraps) = (self.keys.resized(len)?, u32::from(period != Vector::INFINITY));
        // The operands' place decides whether the call may use threads.
        if const { H::MAY_SHARE } {
            fuse!(|mut key, points, wraps, period, reach, buckets| {
                key = checked_bucket::<T, _, N>(points, wraps, period, reach, buckets);
            })?;
        } else {
            fuse!(|mut key = key.into_host(), points = points.into_host(), wraps, period, reach, buckets| {
                key = checked_bucket::<T, _, N>(points, wraps, period, reach, buckets);
            })?;
        }
        self.groups.sort(self.keys.view(), buckets[2] as usize + 1)?;
        (self.buckets, self.period) = (buckets, period);
        self.points.set_len(len);

        let (sorted, order) = (self.points.view_mut(), self.groups.order.view());
        on!(points.device(), take_points(sorted, points, order, H::MAY_SHARE))?;
        if self.is_periodic() { self.centre_points() } else { Ok(()) }
    }

    fn centre_points(&mut self) -> Result<(), Error> {
        let (mut point, period) = (self.points.view_mut(), self.period.resize::<4>(T::INFINITY));
        if const { H::MAY_SHARE } {
            fuse!(|mut point, period| point = centred(point, period))
        } else {
            Ok(fuse!(|mut point = point.into_host(), period| point = centred(point, period))?)
        }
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

    /// Returns the period, which is infinite along each axis that does not repeat.
    #[must_use]
    pub const fn period(&self) -> Vector<T, N> {
        self.period
    }

    #[inline]
    pub(super) fn is_periodic(&self) -> bool {
        self.period != Vector::INFINITY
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
    wraps: Lanes<u32, B>,
    period: Vector<Lanes<T, B>, N>,
    reach: Reach<Lanes<T, B>>,
    buckets: Buckets<Lanes<u32, B>>,
) -> Pending<impl FnOnce(On<B>) -> Lanes<u32, B>> {
    Pending::new(
        #[inline(always)]
        move |on: On<B>| {
            on.fail(!point.is_finite(), &batch::Error::NotFinite { index: 0 });
            let point = if B::known(wraps) == Some(0) { point } else { centred(point, period) };
            cells::bucket(point, reach, buckets)
        },
    )
}

impl<T: Float, const N: usize, H: Home> Debug for Grid<T, N, H> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "Grid({} points, radius {:?}", self.len(), self.radius)?;
        if self.is_periodic() {
            write!(f, ", period {:?}", self.period.to_array())?;
        }
        write!(f, ", on {:?})", self.points.device())
    }
}
