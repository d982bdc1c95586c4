//! Projecting, reflecting and limiting vectors of any size.

use super::Vector;
use crate::layout::Layout;
use crate::number::{Mask, Real, Splat};

impl<T: Real, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Returns `1 / self.length()`, which is infinite for zero.
    #[inline(always)]
    #[must_use]
    pub fn length_recip(self) -> T {
        self.length().recip()
    }

    /// Returns the direction and the length, or `(X, 0)` if `self` is zero or not finite.
    #[inline(always)]
    #[must_use]
    pub fn normalize_and_length(self) -> (Self, T) {
        let (direction, exists) = self.checked_normalize();
        exists.select((direction, self.length()), (Self::X, T::ZERO))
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
        let axis = axis.leveled();
        axis * (self.dot(axis) / axis.length_squared().max(T::ONE))
    }

    /// Returns the part of `self` at a right angle to `axis`. A zero `axis` gives `self`.
    #[inline(always)]
    #[must_use]
    pub fn reject_from(self, axis: Self) -> Self {
        self - self.project_onto(axis)
    }

    /// [`project_onto`](Self::project_onto) at less cost, for an `axis` of length 1.
    #[inline(always)]
    #[must_use]
    pub fn project_onto_normalized(self, axis: Self) -> Self {
        axis * self.dot(axis)
    }

    /// [`reject_from`](Self::reject_from) at less cost, for an `axis` of length 1.
    #[inline(always)]
    #[must_use]
    pub fn reject_from_normalized(self, axis: Self) -> Self {
        self - self.project_onto_normalized(axis)
    }

    /// Returns the unit vector at a right angle to `axis` that is nearest to `self`.
    ///
    /// `axis` must have length 1. If `self` is zero, not finite or along `axis`, the result is
    /// some unit vector at a right angle to `axis`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn orthonormalize(self, axis: Self) -> Self {
        const { assert!(N > 1, "a right angle needs two dimensions") };
        // The first pass may leave only rounding noise, which the second squares up or turns away.
        let first = self.leveled().reject_from_normalized(axis).normalize();
        let second = first.reject_from_normalized(axis);
        let spare = axis[0].abs().cmplt(axis[1].abs()).select(Self::X, Self::Y);
        let survived = second.length_squared().cmpgt(T::from_f64(0.25));
        survived.select(second, spare.reject_from_normalized(axis)).normalize_fast()
    }

    /// Moves `distance` towards `target`, and stops there. A negative `distance` moves away.
    #[inline(always)]
    #[must_use]
    pub fn move_towards(self, target: Self, distance: impl Splat<T>) -> Self {
        let (offset, distance) = (target - self, distance.into_lanes());
        offset.length().cmple(distance).select(target, self + offset.normalize() * distance)
    }

    /// Returns the nearest vector whose length is from `min` to `max`. Zero stays zero, and `max`
    /// wins if the bounds cross.
    #[inline(always)]
    #[must_use]
    pub fn clamp_length(self, min: impl Splat<T>, max: impl Splat<T>) -> Self {
        let length = self.length();
        let allowed = length.clamp(min, max);
        allowed.cmpeq(length).select(self, self.normalize() * allowed)
    }

    /// Shortens `self` to the length `max` if it is longer.
    #[inline(always)]
    #[must_use]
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
    #[inline(always)]
    #[must_use]
    pub fn reflect(self, normal: Self) -> Self {
        let along = self.dot(normal);
        self - normal * (along + along)
    }

    /// Bends the direction `self` at a surface whose `normal` points against it. Both must have
    /// length 1, and `eta` is the refractive index before the surface over that behind it.
    ///
    /// Beyond the critical angle the result is zero.
    #[inline(always)]
    #[must_use]
    pub fn refract(self, normal: Self, eta: impl Splat<T>) -> Self {
        let (eta, cos_in) = (eta.into_lanes(), self.dot(normal));
        // Grouped so that `eta = 1` keeps a grazing ray, whose squared cosine vanishes beside 1.
        let bent = eta * cos_in;
        let cos_out_squared = (T::ONE - eta) * (T::ONE + eta) + bent * bent;
        let refracted = self * eta - normal * (bent + cos_out_squared.sqrt());
        cos_out_squared.cmplt(T::ZERO).select(Self::ZERO, refracted)
    }
}
