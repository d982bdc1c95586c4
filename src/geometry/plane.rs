//! Planes.

use super::Triangle;
use crate::number::elementary::logarithm::is_positive_normal;
use crate::number::precise::{Fractional, Precise};
use crate::number::{Mask, Number, Real, Scalar, Splat};
use crate::vector::Vector;
use crate::vector::range::without_overflow;

/// The points `p` with `normal.dot(p) + offset == 0`. Its front is the side that `normal` points to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "zerocopy",
    derive(zerocopy::FromBytes, zerocopy::Immutable, zerocopy::KnownLayout)
)]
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
        let offset = is_positive_normal(length).keep_or(
            offset / length,
            #[inline(always)]
            move || {
                let endless = offset.cmplt(T::ZERO).select(T::NEG_INFINITY, T::INFINITY);
                let distance =
                    offset.cast_into::<Precise<T>>() / normal.precise().length_squared().root();
                length.cmpeq(T::ZERO).select(endless, distance.cast_into::<T>())
            },
        );
        Self { normal: normal.normalize(), offset }
    }

    /// Returns the plane through `point`. `normal` may have any length; zero gives a degenerate
    /// plane, from which every point has distance 0.
    #[inline(always)]
    #[must_use]
    pub fn from_point_normal(point: Vector<T, 3>, normal: Vector<T, 3>) -> Self {
        Self::through(point, normal.normalize())
    }

    #[inline(always)]
    fn through(point: Vector<T, 3>, normal: Vector<T, 3>) -> Self {
        Self { normal, offset: -Self { normal, offset: -T::ZERO }.signed_distance(point) }
    }

    /// Returns the plane through three points, which run counter-clockwise seen from its front in
    /// right-handed coordinates. Points on one line give a zero normal.
    #[inline(always)]
    #[must_use]
    pub fn from_points(a: Vector<T, 3>, b: Vector<T, 3>, c: Vector<T, 3>) -> Self {
        // The normal's rounding moves the offset least at the point nearest to the origin.
        let nearer = b.extent().cmplt(a.extent()).select(b, a);
        let nearest = c.extent().cmplt(nearer.extent()).select(c, nearer);
        Self::through(nearest, Triangle { a, b, c }.normal())
    }

    /// Returns the distance of `point`, which is negative behind the plane.
    ///
    /// ```
    /// # use alinea::{geometry::*, *};
    /// assert_eq!(Plane::from_point_normal(Vec3::Y, Vec3::Y).signed_distance(vec3(5.0, -2.0, 0.0)), -3.0);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn signed_distance(&self, point: Vector<T, 3>) -> T {
        let plane = *self;
        without_overflow(
            #[inline(always)]
            move |scale: T| plane.scaled(scale).distance_fast(point * scale),
        )
    }

    /// Returns the point of the plane that is nearest to `point`; NaN for a plane at infinity.
    #[inline(always)]
    #[must_use]
    pub fn closest_point(&self, point: Vector<T, 3>) -> Vector<T, 3> {
        let plane = *self;
        Vector::without_overflow(
            #[inline(always)]
            move |scale: T| {
                point * scale - plane.normal * plane.scaled(scale).distance_fast(point * scale)
            },
        )
    }

    #[inline(always)]
    fn scaled(self, scale: T) -> Self {
        Self { offset: self.offset * scale, ..self }
    }
}

impl<T: Number> Plane<T> {
    /// [`signed_distance`](Self::signed_distance), whose sum may overflow on the way.
    #[inline(always)]
    pub(super) fn distance_fast(&self, point: Vector<T, 3>) -> T {
        self.normal.dot(point) + self.offset
    }
}
