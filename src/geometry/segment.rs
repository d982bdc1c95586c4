//! Line segments.

use crate::number::{Mask, Real, Scalar};
use crate::vector::Vector;

/// The straight line from `start` to `end`. They may be equal, which makes it a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Segment<T: Scalar = f32, const N: usize = 3> {
    /// The point at parameter 0.
    pub start: Vector<T, N>,
    /// The point at parameter 1.
    pub end: Vector<T, N>,
}

/// Returns how many times `direction` reaches furthest along `offset`; 0 for a zero `direction`.
#[inline(always)]
pub fn steps_along<T: Real, const N: usize>(offset: Vector<T, N>, direction: Vector<T, N>) -> T {
    let leveled = direction.leveled();
    offset.dot(leveled) / leveled.length_squared().max(T::ONE) / direction.level()
}

impl<T: Real, const N: usize> Segment<T, N> {
    /// Returns the segment between two points.
    #[inline(always)]
    #[must_use]
    pub const fn new(start: Vector<T, N>, end: Vector<T, N>) -> Self {
        Self { start, end }
    }

    /// Returns the point nearest to `point`, which is exactly an end wherever that is nearest.
    #[inline(always)]
    #[must_use]
    pub fn closest_point(&self, point: Vector<T, N>) -> Vector<T, N> {
        self.at(steps_along(point - self.start, self.end - self.start))
    }

    /// Returns the point at parameter `t`, or the nearer end. NaN stays.
    #[inline(always)]
    fn at(&self, t: T) -> Vector<T, N> {
        let between = t.cmple(T::ZERO).select(self.start, self.start.lerp_monotonic(self.end, t));
        t.cmpge(T::ONE).select(self.end, between)
    }

    /// Returns a point of `self` and a point of `other` that are as near as any. Parallel segments
    /// give one of their many such pairs.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn closest_points(&self, other: Self) -> (Vector<T, N>, Vector<T, N>) {
        // Seen along `other`, its line is a point. This keeps its digits where the two are nearly
        // parallel, unlike the determinant of the usual 2x2 system.
        let along = other.end - other.start;
        let offset = (other.start - self.start).reject_from(along);
        let guess = self.at(steps_along(offset, (self.end - self.start).reject_from(along)));
        let on_other = other.closest_point(guess);
        (self.closest_point(on_other), on_other)
    }
}
