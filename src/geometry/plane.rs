//! Planes.

use super::Triangle;
use crate::number::{Mask, Real, Scalar, Splat};
use crate::vector::Vector;

/// The points `p` with `normal.dot(p) + offset == 0`. Its front is the side that `normal` points to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Plane<T: Scalar = f32> {
    /// Has length 1, or is zero in a degenerate plane.
    pub normal: Vector<T, 3>,
    /// The signed distance of the origin.
    pub offset: T,
}

impl<T: Real> Plane<T> {
    /// Returns the plane with `normal.dot(p) + offset == 0`, for a `normal` of any length.
    ///
    /// A zero `normal` puts the plane at infinity: every point is infinitely far in front of it,
    /// or behind it if `offset` is negative.
    #[inline(always)]
    #[must_use]
    pub fn new(normal: Vector<T, 3>, offset: impl Splat<T>) -> Self {
        let (offset, length) = (offset.into_lanes(), normal.length());
        let endless = offset.cmplt(T::ZERO).select(T::NEG_INFINITY, T::INFINITY);
        let offset = length.cmpeq(T::ZERO).select(endless, offset / length);
        Self { normal: normal.normalize(), offset }
    }

    /// Returns the plane through `point`. `normal` may have any length; zero gives a degenerate
    /// plane, from which every point has distance 0.
    #[inline(always)]
    #[must_use]
    pub fn from_point_normal(point: Vector<T, 3>, normal: Vector<T, 3>) -> Self {
        let normal = normal.normalize();
        Self { normal, offset: -normal.dot(point) }
    }

    /// Returns the plane through three points, which run counter-clockwise seen from its front in
    /// right-handed coordinates. Points on one line give a zero normal.
    #[inline(always)]
    #[must_use]
    pub fn from_points(a: Vector<T, 3>, b: Vector<T, 3>, c: Vector<T, 3>) -> Self {
        let normal = Triangle { a, b, c }.normal();
        Self { normal, offset: -normal.dot(a) }
    }

    /// Returns the distance of `point`, which is negative behind the plane.
    #[inline(always)]
    #[must_use]
    pub fn signed_distance(&self, point: Vector<T, 3>) -> T {
        self.normal.dot(point) + self.offset
    }

    /// Returns the point of the plane that is nearest to `point`; NaN for a plane at infinity.
    #[inline(always)]
    #[must_use]
    pub fn closest_point(&self, point: Vector<T, 3>) -> Vector<T, 3> {
        point - self.normal * self.signed_distance(point)
    }
}
