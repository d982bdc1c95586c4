//! Projecting, reflecting and limiting vectors of any size.

use super::Vector;
use super::length::is_ordinary;
use super::range::headroom;
use crate::layout::Layout;
use crate::number::exponent::midrange_limit;
use crate::number::precise::{Fractional, Precise};
use crate::number::precondition::require_unit;
use crate::number::{FloatFormat, Mask, Number, Real, Scalar, Splat};

impl<T: Real, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Returns `1 / self.length()`, which is infinite for zero.
    #[inline(always)]
    #[must_use]
    pub fn length_recip(self) -> T {
        let (_, squared, unscale) = self.rescaled();
        squared.sqrt().recip() * unscale.recip()
    }

    /// Returns the direction and the length, or `(X, 0)` if `self` is zero or not finite.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(vec2(0.0, 2.0).normalize_and_length(), (Vec2::Y, 2.0));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn normalize_and_length(self) -> (Self, T) {
        let (scaled, squared, unscale) = self.rescaled();
        let root = squared.sqrt();
        (root.cmpgt(T::ZERO) & root.is_finite()).keep_or_mend(
            (scaled * root.recip(), root * unscale),
            #[inline(always)]
            || (Self::X, T::ZERO),
        )
    }

    /// Tests whether the length is within about 1e-4 of 1.
    #[inline(always)]
    #[must_use]
    pub fn is_normalized(self) -> T::Mask {
        (self.length_squared() - T::ONE).abs().cmple(T::from_f64(2e-4))
    }

    /// Returns the part of `self` that lies along `axis`.
    ///
    /// `axis` may have any length, and its sign does not matter. A zero `axis` gives zero.
    ///
    /// ```
    /// use alinea::{Vec3, vec3};
    ///
    /// let velocity = vec3(3.0, 4.0, 0.0);
    /// assert_eq!(velocity.project_onto(vec3(0.0, -2.0, 0.0)), vec3(0.0, 4.0, 0.0));
    /// assert_eq!(velocity.project_onto(Vec3::ZERO), Vec3::ZERO);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn project_onto(self, axis: Self) -> Self {
        let (along, in_range) = self.part_along_fast(axis);
        in_range.keep_or(
            along,
            #[inline(always)]
            move || {
                Self::without_overflow(
                    #[inline(always)]
                    move |scale: T| (self * scale).part_along(axis),
                )
            },
        )
    }

    /// Returns the part along an `axis` of any size.
    #[inline(always)]
    pub(crate) fn part_along(self, axis: Self) -> Self {
        let axis = axis.leveled();
        axis * (self.dot(axis) / axis.length_squared().max(T::ONE))
    }

    /// Returns the bits of [`part_along`](Self::part_along) where the mask is set, at less cost.
    #[inline(always)]
    fn part_along_fast(self, axis: Self) -> (Self, T::Mask) {
        let (dot, squared) = (self.dot(axis), axis.length_squared());
        let (limit, size) = (midrange_limit::<T>() * midrange_limit::<T>(), self.length_squared());
        let in_range = (size + squared).cmplt(limit) & (size * squared).cmpgt(limit.recip());
        (axis * (dot / squared), in_range)
    }

    /// Returns the part of `self` at a right angle to `axis`. A zero `axis` gives `self`.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(vec2(3.0, 4.0).reject_from(Vec2::Y), vec2(3.0, 0.0));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn reject_from(self, axis: Self) -> Self {
        let (along, in_range) = self.part_along_fast(axis);
        in_range.keep_or(
            self - along,
            #[inline(always)]
            move || {
                Self::without_overflow(
                    #[inline(always)]
                    move |scale: T| self * scale - (self * scale).part_along(axis),
                )
            },
        )
    }

    /// [`project_onto`](Self::project_onto) at less cost, for an `axis` of length 1.
    #[inline(always)]
    #[must_use]
    pub fn project_onto_normalized(self, axis: Self) -> Self {
        require_unit!(axis, "the axis of `project_onto_normalized` must have length 1");
        let along = self.dot(axis);
        along.is_finite().keep_or(
            axis * along,
            #[inline(always)]
            move || self.project_onto(axis),
        )
    }

    /// [`reject_from`](Self::reject_from) at less cost, for an `axis` of length 1.
    #[inline(always)]
    #[must_use]
    pub fn reject_from_normalized(self, axis: Self) -> Self {
        require_unit!(axis, "the axis of `reject_from_normalized` must have length 1");
        self.less_along(axis, T::ONE)
    }

    /// Subtracts `count` times the part along `axis`, which has length 1.
    #[inline(always)]
    fn less_along(self, axis: Self, count: T) -> Self {
        let step = self.dot(axis) * count;
        step.is_finite().keep_or_mend(
            self - axis * step,
            #[inline(always)]
            || {
                let (down, up) = headroom::<T>();
                (self * down - axis * ((self * down).dot(axis) * count)) * up
            },
        )
    }

    /// Returns the unit vector at a right angle to `axis` that is nearest to `self`.
    ///
    /// `axis` must have length 1. If `self` is zero, not finite or along `axis`, the result is
    /// some unit vector at a right angle to `axis`.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn orthonormalize(self, axis: Self) -> Self {
        const { assert!(N > 1, "a right angle needs two dimensions") };
        // The first pass may leave only rounding noise, which the second squares up or turns away.
        let leveled = self.leveled();
        let first = (leveled - axis * leveled.dot(axis)).normalize();
        let second = first - axis * first.dot(axis);
        let spare = axis[0].abs().cmplt(axis[1].abs()).select(Self::X, Self::Y);
        let survived = second.length_squared().cmpgt(T::from_f64(0.25));
        survived.select(second, spare - axis * spare.dot(axis)).normalize_fast()
    }

    /// Moves `distance` towards `target`, and stops there. A negative `distance` moves away.
    ///
    /// If the way is infinite along some axes, the step goes along those alone, in equal parts.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(Vec2::ZERO.move_towards(vec2(8.0, 0.0), 3.0), vec2(3.0, 0.0));
    /// assert_eq!(Vec2::ZERO.move_towards(Vec2::X, 3.0), Vec2::X);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn move_towards(self, target: Self, distance: impl Splat<T>) -> Self {
        let (offset, distance) = (target - self, distance.into_lanes());
        let (squared, limit) = (offset.length_squared(), midrange_limit::<T>());
        let length = squared.sqrt();
        // An offset too short to square is within any distance that is not as tiny.
        let resolved = length.cmpgt(limit.recip()) | distance.cmpgt(limit.recip());
        (resolved & squared.cmple(T::MAX)).keep_or(
            length.cmple(distance).select(target, self + offset * length.recip() * distance),
            #[inline(always)]
            move || {
                // Equal elements have no way to go, even if they are infinite.
                let has_arrived = self.cmpeq(target);
                let (is_endless, direction) =
                    Self::select(has_arrived, Self::ZERO, self.direction_to(target))
                        .endless_direction();
                let (start, step): (_, Precise<T>) = (self.precise(), distance.cast_into());
                let offset = Vector::select(has_arrived, Vector::ZERO, target.precise() - start);
                let way = is_endless.select(direction.precise(), offset);
                let length = way.length_squared().root();
                let arrives = is_endless.select(distance.cmpeq(T::INFINITY), length.cmple(step));
                (arrives | has_arrived.all())
                    .select(target, (start + way * (step / length)).converted())
            },
        )
    }

    /// Returns the nearest vector whose length is from `min` to `max`. Zero stays zero, and `max`
    /// wins if the bounds cross. A vector with infinite elements points along those alone, in
    /// equal parts.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(vec2(0.5, 0.0).clamp_length(2.0, 4.0), vec2(2.0, 0.0));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn clamp_length(self, min: impl Splat<T>, max: impl Splat<T>) -> Self {
        let (min, max, squared) = (min.into_lanes(), max.into_lanes(), self.length_squared());
        // Well within the limits, no root is needed. The margins cover rounding and underflow.
        let (margin, floor) =
            (T::epsilon() * T::from_f64(8.0), T::splat(T::Element::MIN_POSITIVE) / T::epsilon());
        let long_enough = min.cmple(T::ZERO) | squared.cmpgt(min * min * (T::ONE + margin) + floor);
        (long_enough & squared.cmplt(max * max.abs() * (T::ONE - margin) - floor)).branch(
            #[inline(always)]
            || self,
            #[inline(always)]
            || {
                // In line, the rare path would run for every element of a vectorized loop.
                let rescaled = is_ordinary(squared).keep_or(
                    (self, squared, T::ONE),
                    #[inline(always)]
                    move || {
                        let (is_endless, direction) = self.endless_direction();
                        let endless = (direction, direction.length_squared(), T::INFINITY);
                        is_endless.select(endless, self.scaled_into_range(squared))
                    },
                );
                self.with_length_within(rescaled, min, max)
            },
        )
    }

    /// [`clamp_length`](Self::clamp_length), given what [`rescaled`](Self::rescaled) returns.
    #[inline(always)]
    fn with_length_within(self, (scaled, squared, unscale): (Self, T, T), min: T, max: T) -> Self {
        let root = squared.sqrt();
        let length = root * unscale;
        let allowed = length.clamp(min, max);
        // Dividing, where `normalize` multiplies, keeps round numbers round.
        (allowed.cmpne(length) & squared.cmpne(T::ZERO)).keep_or_mend(
            scaled / root * allowed,
            #[inline(always)]
            || self,
        )
    }

    /// Shortens `self` to the length `max` if it is longer.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(dvec2(12.0, 16.0).clamp_length_max(10.0), dvec2(6.0, 8.0));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("cap_magnitude"))]
    pub fn clamp_length_max(self, max: impl Splat<T>) -> Self {
        self.clamp_length(T::ZERO, max)
    }

    /// Stretches `self` to the length `min` if it is shorter. Zero stays zero.
    #[inline(always)]
    #[must_use]
    pub fn clamp_length_min(self, min: impl Splat<T>) -> Self {
        self.clamp_length(min, T::INFINITY)
    }

    /// Mirrors `self` in the plane through the origin with this `normal`, which must have length 1.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(vec2(1.0, -1.0).reflect(Vec2::Y), vec2(1.0, 1.0));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("bounce"))]
    pub fn reflect(self, normal: Self) -> Self {
        require_unit!(normal, "the normal of `reflect` must have length 1");
        self.less_along(normal, T::from_f64(2.0))
    }

    /// Bends the direction `self` at a surface whose `normal` points against it. Both must have
    /// length 1, and `eta` is the refractive index before the surface over that behind it.
    ///
    /// Beyond the critical angle the result is zero.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(Vec2::NEG_Y.refract(Vec2::Y, 0.75), Vec2::NEG_Y);
    /// assert_eq!(vec2(0.8, -0.6).refract(Vec2::Y, 1.5), Vec2::ZERO);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn refract(self, normal: Self, eta: impl Splat<T>) -> Self {
        require_unit!(self, normal, "the direction and the normal of `refract` must have length 1");
        let (eta, cos_in) = (eta.into_lanes(), self.dot(normal));
        // Grouped so that `eta = 1` keeps a grazing ray, whose squared cosine vanishes beside 1.
        let bent = eta * cos_in;
        let cos_out_squared = (T::ONE - eta) * (T::ONE + eta) + bent * bent;
        let refracted = self * eta - normal * (bent + cos_out_squared.sqrt());
        (eta * eta).cmple(T::from_f64(8.0)).keep_or(
            cos_out_squared.cmplt(T::ZERO).select(Self::ZERO, refracted),
            #[inline(always)]
            move || self.refract_steeply(normal, eta),
        )
    }

    /// [`refract`](Self::refract) for a large `eta`, whose square would swamp the cosine.
    #[cfg_attr(optimized, inline(always))]
    fn refract_steeply(self, normal: Self, eta: T) -> Self {
        let (vector, normal, eta): (_, _, Precise<T>) =
            (self.precise(), normal.precise(), eta.cast_into());
        let squared = normal.length_squared();
        let across = (vector * squared - normal * vector.dot(normal)) * (eta / squared);
        let cos_out_squared = Precise::<T>::ONE - across.length_squared();
        let refracted = (across - normal * cos_out_squared.root()).converted();
        cos_out_squared.cmplt(Precise::<T>::ZERO).select(Self::ZERO, refracted)
    }
}
