//! Oriented boxes.

use super::{Aabb, Sphere};
use crate::matrix::{Matrix, build_matrix};
use crate::number::{Mask, Real, Scalar};
use crate::transform::Affine;
use crate::vector::{Vector, build_vector};

/// A solid box that may be turned.
///
/// ```
/// use alinea::{Mat3, Vec3, geometry::Obb, vec3};
///
/// let plank = Obb::new(Vec3::ZERO, Mat3::from_rotation_z(0.8), vec3(2.0, 0.1, 0.1));
/// assert!(plank.contains_point(vec3(1.0, 1.0, 0.0)) && !plank.contains_point(Vec3::X));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "zerocopy",
    derive(zerocopy::FromBytes, zerocopy::Immutable, zerocopy::KnownLayout)
)]
#[repr(C)]
#[doc(alias("cuboid", "oriented_box"))]
pub struct Obb<T: Scalar = f32, const N: usize = 3> {
    /// The middle.
    pub center: Vector<T, N>,
    /// The directions of its edges, as columns of length 1 at right angles.
    pub axes: Matrix<T, N, N>,
    /// How far it reaches along each axis. If any is negative the box is empty, and meets nothing.
    pub half_size: Vector<T, N>,
}

impl<T: Real, const N: usize> Obb<T, N> {
    /// Returns the box with these parts, as they are.
    #[inline(always)]
    #[must_use]
    pub const fn new(center: Vector<T, N>, axes: Matrix<T, N, N>, half_size: Vector<T, N>) -> Self {
        Self { center, axes, half_size }
    }

    /// Returns the same box as a finite or empty `aabb`.
    #[inline(always)]
    #[must_use]
    pub fn from_aabb(aabb: Aabb<T, N>) -> Self {
        let half = T::from_f64(0.5);
        let parts = (aabb.center(), aabb.max * half - aabb.min * half);
        let (center, half_size) = aabb.is_empty().select((Vector::ZERO, Vector::NEG_ONE), parts);
        Self::new(center, Matrix::IDENTITY, half_size)
    }

    /// Returns the box after a pose, or any transform that keeps its edges at right angles and longer than zero.
    #[inline(always)]
    #[must_use]
    pub fn transformed(&self, transform: impl Into<Affine<T, N>>) -> Self {
        let transform = transform.into();
        let edges: Matrix<T, N, N> = transform.matrix * self.axes;
        let stretch: Vector<T, N> = build_vector!(|c| edges[c].length());
        let axes = build_matrix!(|c| edges[c] / stretch[c]);
        Self::new(transform.transform_point(self.center), axes, self.half_size * stretch)
    }

    /// Returns the box in its own frame.
    #[inline(always)]
    pub(super) fn local(&self) -> Aabb<T, N> {
        Aabb::new(-self.half_size, self.half_size)
    }

    #[inline(always)]
    pub(super) fn to_local(self, point: Vector<T, N>) -> Vector<T, N> {
        (point - self.center) * self.axes
    }

    /// Tests whether the box has no points.
    #[inline(always)]
    #[must_use]
    pub fn is_empty(&self) -> T::Mask {
        !self.half_size.cmpge(T::ZERO).all()
    }

    /// Returns the smallest box along the world's axes around it.
    #[inline(always)]
    #[must_use]
    pub fn aabb(&self) -> Aabb<T, N> {
        let reach = self.axes.abs() * self.half_size;
        self.is_empty().select(Aabb::EMPTY, Aabb::from_center_half_size(self.center, reach))
    }

    /// Returns [`Aabb::surface_area`].
    #[inline(always)]
    #[must_use]
    pub fn surface_area(&self) -> T {
        self.local().surface_area()
    }

    /// Tests whether `point` is inside or on the surface. NaN is not.
    #[inline(always)]
    #[must_use]
    pub fn contains_point(&self, point: Vector<T, N>) -> T::Mask {
        self.to_local(point).abs().cmple(self.half_size).all()
    }

    /// Returns the point of the box that is nearest to `point`: `point` itself, if it is inside.
    /// An empty box gives NaN.
    #[inline(always)]
    #[must_use]
    pub fn closest_point(&self, point: Vector<T, N>) -> Vector<T, N> {
        let nearest = self.center + self.axes * self.local().closest_point(self.to_local(point));
        self.contains_point(point).select(point, nearest)
    }

    /// Returns the distance from the surface to `point`, which is negative inside.
    #[inline(always)]
    #[must_use]
    pub fn signed_distance(&self, point: Vector<T, N>) -> T {
        let beyond = self.to_local(point).abs() - self.half_size;
        // In this order, NaN reaches the result.
        Vector::<T, N>::ZERO.max_fast(beyond).length() + beyond.max_element_fast().min_fast(T::ZERO)
    }

    /// Tests whether the box and a ball share a point.
    #[inline(always)]
    #[must_use]
    pub fn intersects_sphere(&self, sphere: Sphere<T, N>) -> T::Mask {
        self.signed_distance(sphere.center).cmple(sphere.radius) & !self.is_empty()
    }

    /// Tests whether it shares a point with a finite box along the axes.
    #[inline(always)]
    #[must_use]
    pub fn intersects_aabb(&self, aabb: Aabb<T, N>) -> T::Mask {
        self.intersects_obb(Self::from_aabb(aabb))
    }

    /// Tests whether two boxes in two or three dimensions share a point, by looking for an axis that separates them.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn intersects_obb(&self, other: Self) -> T::Mask {
        const { assert!(N <= 3, "boxes are tested in up to three dimensions") };
        let (turn, offset) = (self.axes.transpose() * other.axes, self.to_local(other.center));
        // With this margin, the noise in the product of two parallel edges separates nothing.
        let margin = Vector::splat(T::epsilon() * T::from_f64(4.0));
        let spread: Matrix<T, N, N> = build_matrix!(|c| turn[c].abs() + margin);
        let (own, others) = (self.half_size, other.half_size);
        let at_own_faces = offset.abs().cmple(own + spread * others).all();
        (at_own_faces & !(self.is_empty() | other.is_empty())).branch(
            #[inline(always)]
            || {
                let mut overlaps = (offset * turn).abs().cmple(own * spread + others).all();
                // Each round tests one of the other's edges, crossed with all three of its own.
                for edge in 0..if N == 3 { N } else { 0 } {
                    let (next, last) = ((edge + 1) % N, (edge + 2) % N);
                    let across = cycled::<1, T, N>(own) * cycled::<2, T, N>(spread[edge])
                        + cycled::<2, T, N>(own) * cycled::<1, T, N>(spread[edge]);
                    let reach =
                        across + (spread[last] * others[next] + spread[next] * others[last]);
                    overlaps = overlaps & turn[edge].cross_xyz(&offset).abs().cmple(reach).all();
                }
                overlaps
            },
            #[inline(always)]
            || T::Mask::FALSE,
        )
    }
}

#[inline(always)]
fn cycled<const STEPS: usize, T: Real, const N: usize>(vector: Vector<T, N>) -> Vector<T, N> {
    build_vector!(|i| vector[(i + STEPS) % N])
}
