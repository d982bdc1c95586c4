//! Rays, and where they meet other shapes.

mod ball;
mod capsule;
mod face;
mod misses;
mod pixel;
mod slabs;

use super::segment::keeps_digits;
use super::{Aabb, Capsule, Obb, Plane, Sphere, Triangle};
use crate::number::exponent::is_midrange;
use crate::number::precise::{Fractional, Precise};
use crate::number::{Float, Mask, Number, Real, Scalar, Splat};
use crate::vector::Vector;

/// The points `origin + direction * t` for every `t` from 0 up.
///
/// Queries answer with such a `t`, which is a distance if `direction` has length 1. Each
/// `checked_` query gives an infinite `t` for a miss, so the nearest hit is the minimum. A ray with
/// a zero direction, or with NaN, hits nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "zerocopy",
    derive(zerocopy::FromBytes, zerocopy::Immutable, zerocopy::KnownLayout)
)]
#[repr(C)]
pub struct Ray<T: Scalar = f32, const N: usize = 3> {
    /// The point at `t = 0`.
    pub origin: Vector<T, N>,
    /// The step to the point at `t = 1`, of any length.
    pub direction: Vector<T, N>,
}

/// Where a ray enters and leaves a shape, and whether it does.
type Span<T> = ((T, T), <T as crate::number::Blend>::Mask);

/// Rounds a span to `T`. One that starts out of range is a miss, and a miss is at infinity.
#[inline(always)]
fn reported<T: Real, W: Number<Mask = T::Mask>>(((enter, exit), met): Span<W>) -> Span<T> {
    let (enter, exit): (T, T) = (enter.cast_into(), exit.cast_into());
    let hit = met & enter.cmplt(T::INFINITY);
    (hit.select((enter, exit), (T::INFINITY, T::INFINITY)), hit)
}

#[inline(always)]
fn no_span<T: Real>() -> Span<T> {
    ((T::INFINITY, T::INFINITY), T::Mask::FALSE)
}

impl<T: Real, const N: usize> Ray<T, N> {
    /// Returns the ray with this origin and direction, as they are.
    #[inline(always)]
    #[must_use]
    pub const fn new(origin: Vector<T, N>, direction: Vector<T, N>) -> Self {
        Self { origin, direction }
    }

    /// Returns `origin + direction * t`.
    ///
    /// ```
    /// # use alinea::{geometry::*, *};
    /// let ray = Ray::new(vec3(0.0, 2.0, 0.0), vec3(1.0, -1.0, 0.0));
    /// let t = ray.try_intersect_plane(Plane::new(Vec3::Y, 0.0)).unwrap();
    /// assert_eq!(ray.at(t), vec3(2.0, 0.0, 0.0));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("raycast"))]
    pub fn at(&self, t: impl Splat<T>) -> Vector<T, N> {
        let (Self { origin, direction }, t) = (*self, t.into_lanes());
        Vector::without_overflow(
            #[inline(always)]
            move |scale: T| origin * scale + direction * scale * t,
        )
    }

    /// Returns the point of the ray that is nearest to `point`; the origin for a zero direction.
    #[inline(always)]
    #[must_use]
    pub fn closest_point(&self, point: Vector<T, N>) -> Vector<T, N> {
        let Self { origin, direction } = *self;
        Vector::without_overflow(
            #[inline(always)]
            move |scale: T| {
                let (origin, point) = (origin * scale, point * scale);
                let along = (point - origin).part_along(direction);
                let behind = along.dot(direction.leveled()).cmple(T::ZERO) & along.is_finite();
                let rough = behind.select(origin, origin + along);
                // Far from the origin, a second step takes out the error along the ray.
                keeps_digits(origin, rough).keep_or(
                    rough,
                    #[inline(always)]
                    move || rough + (point - rough).part_along(direction),
                )
            },
        )
    }

    #[inline(always)]
    fn precise(self) -> Ray<Precise<T>, N> {
        Ray { origin: self.origin.precise(), direction: self.direction.precise() }
    }
}

impl<T: Real> Ray<T, 3> {
    /// Returns where the ray crosses a plane from either side, and whether it does. A parallel ray
    /// does not, even within the plane.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn checked_intersect_plane(&self, plane: Plane<T>) -> (T, T::Mask) {
        let (ray, Plane { normal, offset }) = (*self, plane);
        let in_range =
            is_midrange(ray.direction.extent()) & plane.distance_fast(ray.origin).is_finite();
        let ((t, _), hit) = in_range.keep_or(
            reported(ray.crossing(plane)),
            #[inline(always)]
            move || {
                let plane = Plane { normal: normal.precise(), offset: offset.cast_into() };
                reported(ray.precise().crossing(plane))
            },
        );
        (t, hit)
    }
}

impl<T: Fractional> Ray<T, 3> {
    #[inline(always)]
    fn crossing(self, plane: Plane<T>) -> Span<T> {
        let t = -plane.distance_fast(self.origin) / plane.normal.dot(self.direction);
        ((t.abs(), t.abs()), t.cmpge(T::ZERO))
    }
}

macro_rules! try_queries {
    ($([$($N:ident)?] $name:ident $checked:ident($Shape:ty) -> $Hit:ty;)+) => {$(
        impl<T: Float $(, const $N: usize)?> Ray<T $(, $N)?> {
            #[doc = concat!("Returns [`", stringify!($checked), "`](Self::", stringify!($checked), "), or `None` for a miss.")]
            #[cfg_attr(optimized, inline(always))]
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
    [N] try_intersect_obb checked_intersect_obb(Obb<T, N>) -> (T, T);
    [N] try_intersect_capsule checked_intersect_capsule(Capsule<T, N>) -> (T, T);
    [] try_intersect_plane checked_intersect_plane(Plane<T>) -> T;
    [] try_intersect_triangle checked_intersect_triangle(Triangle<T>) -> (T, Vector<T, 3>);
}
