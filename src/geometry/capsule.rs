//! Capsules.

use super::{Aabb, Obb, Segment, Sphere};
use crate::number::{Mask, Real, Scalar, Splat};
use crate::vector::Vector;

/// The points within `radius` of the segment from `start` to `end`: a cylinder with round ends.
///
/// ```
/// use alinea::{Vec3, geometry::Capsule, vec3};
///
/// let player = Capsule::new(Vec3::Y, vec3(0.0, 2.0, 0.0), 0.5);
/// assert_eq!(player.signed_distance(vec3(2.0, 1.5, 0.0)), 1.5);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "zerocopy",
    derive(zerocopy::FromBytes, zerocopy::Immutable, zerocopy::KnownLayout)
)]
#[repr(C)]
pub struct Capsule<T: Scalar = f32, const N: usize = 3> {
    /// The center of one end.
    pub start: Vector<T, N>,
    /// The center of the other. If the two are equal, it is a ball.
    pub end: Vector<T, N>,
    /// Must not be negative.
    pub radius: T,
}

impl<T: Real, const N: usize> Capsule<T, N> {
    /// Returns the capsule around this segment.
    #[inline(always)]
    #[must_use]
    pub fn new(start: Vector<T, N>, end: Vector<T, N>, radius: impl Splat<T>) -> Self {
        Self { start, end, radius: radius.into_lanes() }
    }

    /// Returns its axis.
    #[inline(always)]
    #[must_use]
    pub fn segment(&self) -> Segment<T, N> {
        Segment::new(self.start, self.end)
    }

    #[inline(always)]
    pub(super) fn ball_at(&self, center: Vector<T, N>) -> Sphere<T, N> {
        Sphere { center, radius: self.radius }
    }

    /// Returns the ball within it that is nearest to `point`.
    #[inline(always)]
    fn ball_near(&self, point: Vector<T, N>) -> Sphere<T, N> {
        self.ball_at(self.segment().closest_point(point))
    }

    /// Returns the smallest box around it.
    #[inline(always)]
    #[must_use]
    pub fn aabb(&self) -> Aabb<T, N> {
        let Self { start, end, radius } = *self;
        Aabb::new(start.min(end) - radius, start.max(end) + radius)
    }

    /// Tests whether `point` is inside or on the surface. NaN is not.
    #[inline(always)]
    #[must_use]
    pub fn contains_point(&self, point: Vector<T, N>) -> T::Mask {
        self.ball_near(point).contains_point(point)
    }

    /// Returns the distance from the surface to `point`, which is negative inside.
    #[inline(always)]
    #[must_use]
    pub fn signed_distance(&self, point: Vector<T, N>) -> T {
        self.ball_near(point).signed_distance(point)
    }

    /// Returns the point of the capsule that is nearest to `point`: `point` itself, if it is inside.
    #[inline(always)]
    #[must_use]
    pub fn closest_point(&self, point: Vector<T, N>) -> Vector<T, N> {
        self.ball_near(point).closest_point(point)
    }

    /// Tests whether the capsule and a ball share a point.
    #[inline(always)]
    #[must_use]
    pub fn intersects_sphere(&self, sphere: Sphere<T, N>) -> T::Mask {
        self.ball_near(sphere.center).intersects_sphere(sphere)
    }

    /// Tests whether two capsules share a point.
    #[inline(always)]
    #[must_use]
    pub fn intersects_capsule(&self, other: Self) -> T::Mask {
        let capsule = *self;
        self.aabb().overlaps(other.aabb()).branch(
            #[inline(always)]
            || {
                let (own, others) = capsule.segment().closest_points(other.segment());
                capsule.ball_at(own).intersects_sphere(other.ball_at(others))
            },
            #[inline(always)]
            || T::Mask::FALSE,
        )
    }

    /// Tests whether the capsule and a box share a point. An empty box shares none.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn intersects_aabb(&self, aabb: Aabb<T, N>) -> T::Mask {
        // Along the axis, the slope of the squared distance rises, and bends only in the plane of a face.
        // So its zero lies on the line between the last bend below zero and the first one above.
        let along = self.end - self.start;
        let unit = along.normalize();
        let slope_at = {
            #[inline(always)]
            |t: T| {
                let point = self.start.lerp(self.end, t);
                (t, (point - point.clamp(aabb.min, aabb.max)).dot(unit))
            }
        };
        let (mut below, mut above) = (slope_at(T::ZERO), slope_at(T::ONE));
        for corner in [aabb.min, aabb.max] {
            let bends = ((corner - self.start) / along).clamp(T::ZERO, T::ONE);
            for axis in 0..N {
                let (t, slope) = slope_at(bends[axis]);
                below = (slope.cmplt(T::ZERO) & t.cmpgt(below.0)).select((t, slope), below);
                above = (slope.cmpge(T::ZERO) & t.cmplt(above.0)).select((t, slope), above);
            }
        }
        let share =
            above.1.cmpgt(T::ZERO).select((below.1 / (below.1 - above.1)).saturate(), T::ONE);
        self.ball_at(self.start.lerp(self.end, below.0.lerp(above.0, share))).intersects_aabb(aabb)
    }

    /// Tests whether the capsule and an oriented box share a point.
    #[inline(always)]
    #[must_use]
    pub fn intersects_obb(&self, obb: Obb<T, N>) -> T::Mask {
        Self::new(obb.to_local(self.start), obb.to_local(self.end), self.radius)
            .intersects_aabb(obb.local())
    }
}
