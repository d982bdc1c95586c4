//! A ray and a capsule.

use super::{Ray, reported};
use crate::geometry::{Capsule, Sphere};
use crate::number::{Mask, Real};
use crate::vector::Vector;

impl<T: Real, const N: usize> Ray<T, N> {
    /// Returns where the ray enters and leaves a capsule, and whether it does. One that starts inside
    /// enters at 0.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn checked_intersect_capsule(&self, capsule: Capsule<T, N>) -> ((T, T), T::Mask) {
        let ray = *self;
        let (axis, length) = (capsule.end - capsule.start).normalize_and_length();
        let offset = ray.origin - capsule.start;
        let (height, climb) = (offset.dot(axis), ray.direction.dot(axis));
        // Seen along its axis, the endless cylinder is a ball.
        let flat = Self::new(offset - axis * height, ray.direction - axis * climb);
        let ball = Sphere { center: Vector::ZERO, radius: capsule.radius };
        let is_along = flat.direction.cmpeq(T::ZERO).all();
        let stays_inside = ball.contains_point(flat.origin) & climb.cmpne(T::ZERO);
        let ((enter, exit), meets_cylinder) = is_along
            .select(((T::ZERO, T::INFINITY), stays_inside), flat.checked_intersect_sphere(ball));
        meets_cylinder.branch(
            #[inline(always)]
            || {
                // Where the ray crosses the cylinder beyond an end, that end's ball takes over.
                let mut span = [enter, exit];
                let mut met = T::Mask::TRUE;
                for side in 0..2 {
                    let at = height + climb * span[side];
                    let end = capsule.ball_at(at.cmplt(T::ZERO).select(capsule.start, capsule.end));
                    (span[side], met) = (at.cmpge(T::ZERO) & at.cmple(length)).branch(
                        #[inline(always)]
                        || (span[side], met),
                        #[inline(always)]
                        || {
                            let ((enter, exit), meets_end) = ray.checked_intersect_sphere(end);
                            // A ray that has entered, and only grazes this ball, leaves where it entered.
                            if side == 0 {
                                (enter, meets_end)
                            } else {
                                (meets_end.select(exit, span[0]), met)
                            }
                        },
                    );
                }
                reported(((span[0], span[1].max(span[0])), met))
            },
            #[inline(always)]
            || ((T::INFINITY, T::INFINITY), T::Mask::FALSE),
        )
    }
}
