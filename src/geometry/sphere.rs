//! Spheres and discs.

use super::Aabb;
use crate::number::{Real, Scalar, Splat};
use crate::vector::Vector;
use crate::vector::range::without_overflow;

/// The solid ball of the points within `radius` of `center`; a disc in two dimensions.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "zerocopy",
    derive(zerocopy::FromBytes, zerocopy::Immutable, zerocopy::KnownLayout)
)]
#[repr(C)]
pub struct Sphere<T: Scalar = f32, const N: usize = 3> {
    /// The middle.
    pub center: Vector<T, N>,
    /// Must not be negative. Zero makes the sphere a point.
    pub radius: T,
}

impl<T: Real, const N: usize> Sphere<T, N> {
    /// Returns the sphere with this center and radius.
    #[inline(always)]
    #[must_use]
    pub fn new(center: Vector<T, N>, radius: impl Splat<T>) -> Self {
        Self { center, radius: radius.into_lanes() }
    }

    /// Returns the distance from the surface to `point`, which is negative inside.
    ///
    /// ```
    /// # use alinea::{geometry::*, *};
    /// assert_eq!(Sphere::new(Vec3::ZERO, 2.0).signed_distance(vec3(0.0, 3.0, 4.0)), 3.0);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn signed_distance(&self, point: Vector<T, N>) -> T {
        Self { center: point, radius: T::ZERO }.gap(*self)
    }

    /// Returns the distance between two surfaces, which is negative where they overlap.
    #[inline(always)]
    fn gap(self, other: Self) -> T {
        without_overflow(
            #[inline(always)]
            move |scale: T| {
                let distance = (self.center * scale).distance(other.center * scale);
                distance - (self.radius * scale + other.radius * scale)
            },
        )
    }

    /// Tests whether `point` is inside or on the surface. NaN is not.
    #[inline(always)]
    #[must_use]
    pub fn contains_point(&self, point: Vector<T, N>) -> T::Mask {
        point.distance(self.center).cmple(self.radius)
    }

    /// Returns the point of the ball that is nearest to `point`: `point` itself, if it is inside.
    #[inline(always)]
    #[must_use]
    pub fn closest_point(&self, point: Vector<T, N>) -> Vector<T, N> {
        self.center.move_towards(point, self.radius)
    }

    /// Tests whether two balls share a point.
    #[inline(always)]
    #[must_use]
    pub fn intersects_sphere(&self, other: Self) -> T::Mask {
        self.gap(other).cmple(T::ZERO)
    }

    /// Tests whether the ball and a box share a point. An empty box shares none.
    #[inline(always)]
    #[must_use]
    pub fn intersects_aabb(&self, aabb: Aabb<T, N>) -> T::Mask {
        self.contains_point(aabb.closest_point(self.center)) & !aabb.is_empty()
    }

    /// Returns the smallest box around the ball.
    #[inline(always)]
    #[must_use]
    pub fn aabb(&self) -> Aabb<T, N> {
        Aabb::from_center_half_size(self.center, Vector::splat(self.radius))
    }
}
