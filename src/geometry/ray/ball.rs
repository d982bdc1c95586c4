//! A ray and a ball.

use super::misses::unless_missed;
use super::{Ray, Span, no_span, reported};
use crate::geometry::Sphere;
use crate::number::exponent::is_midrange;
use crate::number::precise::Fractional;
use crate::number::{Mask, Real};
use crate::vector::Vector;

impl<T: Real, const N: usize> Ray<T, N> {
    /// Returns where the ray enters and leaves a ball, and whether it does. One that starts inside
    /// or on the surface enters at 0. A small ball far away keeps its size.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn checked_intersect_sphere(&self, sphere: Sphere<T, N>) -> ((T, T), T::Mask) {
        unless_missed(
            || self.surely_misses_sphere(sphere),
            no_span(),
            #[inline(always)]
            || self.span_in_sphere(sphere),
        )
    }

    #[cfg_attr(optimized, inline(always))]
    fn span_in_sphere(&self, sphere: Sphere<T, N>) -> Span<T> {
        let (ray, Sphere { center, radius }) = (*self, sphere);
        let (span, clear) = ray.through_ball(center, radius);
        let size = (center - ray.origin).extent() + radius;
        (clear & is_midrange(size) & is_midrange(ray.direction.extent())).keep_or(
            reported(span),
            #[inline(always)]
            move || reported(ray.precise().through_ball(center.precise(), radius.cast_into()).0),
        )
    }
}

impl<T: Fractional, const N: usize> Ray<T, N> {
    /// Returns the span, where to touch within rounding is to meet; and whether rounding had no
    /// part in that.
    #[cfg_attr(optimized, inline(always))]
    fn through_ball(self, center: Vector<T, N>, radius: T) -> (Span<T>, T::Mask) {
        let (offset, speed_squared) = (center - self.origin, self.direction.length_squared());
        let middle = offset.dot(self.direction) / speed_squared;
        // Measuring how far the line passes from the center avoids the quadratic's cancellation.
        let line_inside = radius * radius - (offset - self.direction * middle).length_squared();
        let origin_inside = radius * radius - offset.length_squared();
        let blur = (offset.abs().element_sum() + radius) * (T::roundoff() * T::from_f64(8.0));
        let slack = blur * (radius + radius + blur);

        let reach = (line_inside.max_num(T::ZERO) / speed_squared).root();
        let (within, ahead) = (origin_inside.cmpge(-slack), middle.cmpgt(T::ZERO));
        let enter = within.select(T::ZERO, (middle - reach).max_num(T::ZERO));
        let met = line_inside.cmpge(-slack) & (within | ahead) & radius.cmpge(T::ZERO);
        let clear = line_inside.abs().cmpgt(slack) & origin_inside.abs().cmpgt(slack);
        (((enter, (middle + reach).max_num(T::ZERO)), met), clear)
    }
}
