//! A ray and a box.

use super::misses::unless_missed;
use super::{Ray, Span, no_span, reported};
use crate::geometry::{Aabb, Obb};
use crate::number::exponent::{is_midrange, midrange_limit};
use crate::number::precise::Fractional;
use crate::number::{Mask, Real};
use crate::vector::Vector;

impl<T: Real, const N: usize> Ray<T, N> {
    /// Returns where the ray enters and leaves a box, and whether it does. One that starts inside
    /// enters at 0. It may run along an axis or within a face, and the box may be flat.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn checked_intersect_aabb(&self, aabb: Aabb<T, N>) -> ((T, T), T::Mask) {
        unless_missed(
            || self.surely_misses_aabb(aabb),
            no_span(),
            #[inline(always)]
            || self.span_in_aabb(aabb),
        )
    }

    /// So small an origin cannot make the way to any face overflow.
    #[inline(always)]
    pub(crate) fn starts_near_zero(self) -> T::Mask {
        self.origin.extent().cmplt(T::MAX / midrange_limit::<T>() * T::epsilon())
    }

    #[cfg_attr(optimized, inline(always))]
    fn span_in_aabb(&self, aabb: Aabb<T, N>) -> Span<T> {
        let ray = *self;
        let (span, met) = (ray.starts_near_zero() & is_midrange(ray.direction.extent())).keep_or(
            ray.between(aabb.min, aabb.max),
            #[inline(always)]
            move || {
                let (span, met) =
                    reported(ray.precise().between(aabb.min.precise(), aabb.max.precise()));
                let moving = ray.direction.cmpne(T::ZERO).any();
                (span, met & moving & !(ray.origin.is_nan() | ray.direction.is_nan()))
            },
        );
        reported((span, met & !aabb.is_empty()))
    }

    /// Like [`checked_intersect_aabb`](Self::checked_intersect_aabb), for a box that may be turned.
    #[inline(always)]
    #[must_use]
    pub fn checked_intersect_obb(&self, obb: Obb<T, N>) -> ((T, T), T::Mask) {
        Self::new(obb.to_local(self.origin), self.direction * obb.axes)
            .checked_intersect_aabb(obb.local())
    }
}

impl<T: Fractional, const N: usize> Ray<T, N> {
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn between(self, min: Vector<T, N>, max: Vector<T, N>) -> Span<T> {
        let (to_min, to_max) = (min - self.origin, max - self.origin);
        let backwards = self.direction.is_negative_mask();
        // Within a face this divides zero by zero, and the NaN then limits nothing.
        let enter = (Vector::select(backwards, to_max, to_min) / self.direction).max_element();
        let exit = (Vector::select(backwards, to_min, to_max) / self.direction).min_element();
        // Rounding must not let a ray slip past an edge.
        let met = enter.cmple(exit * (T::ONE + T::roundoff() * T::from_f64(8.0)));
        ((enter.min_num(exit).max_num(T::ZERO), exit), met & exit.cmpge(T::ZERO))
    }
}
