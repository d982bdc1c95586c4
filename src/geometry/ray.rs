//! Rays, and where they meet other shapes.

use super::segment::steps_along;
use super::{Aabb, Plane, Sphere, Triangle};
use crate::matrix::{Matrix, build_matrix};
use crate::number::{Float, Mask, Real, Scalar, Splat};
use crate::vector::Vector;
use crate::vector::level::power_below;

/// The points `origin + direction * t` for every `t` from 0 up.
///
/// Queries answer with such a `t`, which is a distance if `direction` has length 1. Each
/// `checked_` query gives an infinite `t` for a miss, so the nearest hit is the minimum. A ray with
/// a zero direction, or with NaN, hits nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Ray<T: Scalar = f32, const N: usize = 3> {
    /// The point at `t = 0`.
    pub origin: Vector<T, N>,
    /// The step to the point at `t = 1`, of any length.
    pub direction: Vector<T, N>,
}

/// Returns the part of a span that is not behind the origin, and whether there is one.
#[inline(always)]
fn span_ahead<T: Real>(enter: T, exit: T, met: T::Mask) -> ((T, T), T::Mask) {
    let hit = met & exit.cmpge(T::ZERO) & enter.cmplt(T::INFINITY);
    (hit.select((enter.max(T::ZERO), exit), (T::INFINITY, T::INFINITY)), hit)
}

impl<T: Real, const N: usize> Ray<T, N> {
    /// Returns the ray with this origin and direction, as they are.
    #[inline(always)]
    #[must_use]
    pub const fn new(origin: Vector<T, N>, direction: Vector<T, N>) -> Self {
        Self { origin, direction }
    }

    /// Returns `origin + direction * t`.
    #[inline(always)]
    #[must_use]
    pub fn at(&self, t: impl Splat<T>) -> Vector<T, N> {
        self.origin + self.direction * t.into_lanes()
    }

    /// Returns the point of the ray that is nearest to `point`; the origin for a zero direction.
    #[inline(always)]
    #[must_use]
    pub fn closest_point(&self, point: Vector<T, N>) -> Vector<T, N> {
        let offset = point - self.origin;
        let behind = offset.dot(self.direction.leveled()).cmple(T::ZERO);
        behind.select(self.origin, self.origin + offset.project_onto(self.direction))
    }

    /// Returns where the ray enters and leaves a ball, and whether it does. One that starts inside
    /// enters at 0. A small ball far away keeps its size.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn checked_intersect_sphere(&self, sphere: Sphere<T, N>) -> ((T, T), T::Mask) {
        let offset = sphere.center - self.origin;
        // Measuring how far the line passes from the center avoids the quadratic's cancellation.
        let (middle, gap) =
            (steps_along(offset, self.direction), offset.reject_from(self.direction));
        let [radius, gap] = [sphere.radius, gap.length()];
        let level = power_below(radius);
        let half_chord = ((radius - gap) / level * (radius / level + gap / level)).sqrt() * level;
        let speed = self.direction.length();
        let reach = half_chord / speed;
        span_ahead(middle - reach, middle + reach, gap.cmple(radius) & speed.cmpgt(T::ZERO))
    }

    /// Returns where the ray enters and leaves a box, and whether it does. One that starts inside
    /// enters at 0. It may run along an axis or within a face, and the box may be flat.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn checked_intersect_aabb(&self, aabb: Aabb<T, N>) -> ((T, T), T::Mask) {
        let (to_min, to_max) = (aabb.min - self.origin, aabb.max - self.origin);
        let backwards = self.direction.is_negative_mask();
        // Within a face this divides zero by zero, and the NaN then limits nothing.
        let enter = (Vector::select(backwards, to_max, to_min) / self.direction).max_element();
        let exit = (Vector::select(backwards, to_min, to_max) / self.direction).min_element();
        // Rounding must not let a ray slip past an edge.
        let met = enter.cmple(exit * (T::ONE + T::epsilon() * T::from_f64(4.0)));
        let moving = self.direction.cmpne(T::ZERO).any();
        let usable = moving & !(aabb.is_empty() | self.origin.is_nan() | self.direction.is_nan());
        span_ahead(enter.min(exit), exit, met & usable)
    }
}

impl<T: Real> Ray<T, 3> {
    /// Returns where the ray crosses a plane from either side, and whether it does. A parallel ray
    /// does not, even within the plane.
    #[inline(always)]
    #[must_use]
    pub fn checked_intersect_plane(&self, plane: Plane<T>) -> (T, T::Mask) {
        let t = -plane.signed_distance(self.origin) / plane.normal.dot(self.direction);
        let ((t, _), hit) = span_ahead(t, t, T::Mask::TRUE);
        (t, hit)
    }

    /// Returns where the ray crosses a triangle from either side, with the weights of the corners
    /// there, and whether it does. A miss has NaN weights. A triangle with no area is missed.
    ///
    /// No ray slips between triangles that share an edge or a corner.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn checked_intersect_triangle(
        &self,
        triangle: Triangle<T>,
    ) -> ((T, Vector<T, 3>), T::Mask) {
        // Seen along the ray, a corner rounds the same way in every triangle that it belongs to.
        let (right, up) = self.direction.normalize().any_orthonormal_pair();
        let corners = [triangle.a, triangle.b, triangle.c];
        let corners: Matrix<T, 3, 3> = build_matrix!(|c| corners[c] - self.origin);
        let (x, y) = (right * corners, up * corners);
        let areas = x.leveled().cross(y.leveled());
        let weights = areas / areas.element_sum();
        // Seen edge on, the areas are only rounding noise, and may agree in sign beside the ray.
        let inside = weights.cmpge(T::ZERO).all() & straddles_zero(x) & straddles_zero(y);
        let t = steps_along(corners * weights, self.direction);
        let ((t, _), hit) = span_ahead(t, t, inside & self.direction.cmpne(T::ZERO).any());
        ((t, hit.select(weights, Vector::NAN)), hit)
    }
}

#[inline(always)]
fn straddles_zero<T: Real>(values: Vector<T, 3>) -> T::Mask {
    values.cmple(T::ZERO).any() & values.cmpge(T::ZERO).any()
}

macro_rules! try_queries {
    ($([$($N:ident)?] $name:ident $checked:ident($Shape:ty) -> $Hit:ty;)+) => {$(
        impl<T: Float $(, const $N: usize)?> Ray<T $(, $N)?> {
            #[doc = concat!("Returns [`", stringify!($checked), "`](Self::", stringify!($checked), "), or `None` for a miss.")]
            #[inline]
            #[must_use]
            pub fn $name(&self, shape: $Shape) -> Option<$Hit> {
                let (answer, hit) = self.$checked(shape);
                hit.then_some(answer)
            }
        }
    )+};
}
try_queries! {
    [N] try_intersect_sphere checked_intersect_sphere(Sphere<T, N>) -> (T, T);
    [N] try_intersect_aabb checked_intersect_aabb(Aabb<T, N>) -> (T, T);
    [] try_intersect_plane checked_intersect_plane(Plane<T>) -> T;
    [] try_intersect_triangle checked_intersect_triangle(Triangle<T>) -> (T, Vector<T, 3>);
}
