//! Axes and angles of rotations, and the exponential that links them to quaternions.

use super::Quaternion;
use crate::layout::{Layout, SmallLayout};
use crate::number::elementary::logarithm::is_positive_normal;
use crate::number::elementary::precision::by_width;
use crate::number::{Mask, Real, Splat};
use crate::vector::Vector;
use crate::vector::angle::angle_of;

impl<T: Real, L: Layout<T, 4>> Quaternion<T, L> {
    /// Returns `1 / self.length()`, which is infinite for zero.
    #[inline(always)]
    #[must_use]
    pub fn length_recip(self) -> T {
        self.to_vec4().length_recip()
    }

    /// Tests whether the length is within about 1e-4 of 1.
    #[inline(always)]
    #[must_use]
    pub fn is_normalized(self) -> T::Mask {
        self.to_vec4().is_normalized()
    }

    /// Tests whether a unit quaternion turns by less than about 0.003 radians (`f64`: 3e-7).
    #[inline(always)]
    #[must_use]
    pub fn is_near_identity(self) -> T::Mask {
        self.w.abs().cmpgt(by_width::<T>(1.0 - 1e-6, 1.0 - 1e-14))
    }
}

impl<T: Real, L: SmallLayout<T>> Quaternion<T, L> {
    /// Returns the exponential of the quaternion `(vector, 0)`.
    #[cfg_attr(optimized, inline(always))]
    fn exp_of_vector(vector: Vector<T, 3, L>) -> Self {
        let angle = vector.length();
        let (sin, cos) = angle.sin_cos();
        Self::from_vec4((vector * angle.cmpeq(T::ZERO).select(T::ONE, sin / angle)).extend(cos))
    }

    /// Returns the rotation about `scaled_axis` by its length in radians. Zero gives the identity.
    ///
    /// ```
    /// # use alinea::*;
    /// assert!(Quat::from_scaled_axis(vec3(0.0, 0.5, 0.0)).abs_diff_eq(Quat::from_rotation_y(0.5), 1e-6));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("rotation_vector"))]
    pub fn from_scaled_axis(scaled_axis: Vector<T, 3, L>) -> Self {
        Self::exp_of_vector(scaled_axis * T::from_f64(0.5))
    }

    /// Returns the unit axis, and the angle from 0 to 2π, which is above π where w is negative.
    ///
    /// With no vector part, the result is `(X, 0)`.
    ///
    /// ```
    /// # use alinea::*;
    /// let (axis, angle) = Quat::from_rotation_z(0.5).to_axis_angle();
    /// assert!((axis * angle).abs_diff_eq(vec3(0.0, 0.0, 0.5), 1e-6));
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    #[doc(alias("axis_angle"))]
    pub fn to_axis_angle(self) -> (Vector<T, 3, L>, T) {
        let (vector, length) = (self.xyz(), self.xyz().length());
        let half = length.atan2(self.w);
        length.cmpeq(T::ZERO).select((Vector::X, T::ZERO), (vector.normalize(), half + half))
    }

    /// Returns the axis times the angle of the shorter way round, which is at most π.
    ///
    /// A rotation and its negative give the same vector, however small the turn. The identity
    /// gives zero.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn to_scaled_axis(self) -> Vector<T, 3, L> {
        let length = self.xyz().length();
        let half = length.atan2(self.w.abs());
        let angle = self.w.cmplt(T::ZERO).select(-(half + half), half + half);
        self.xyz() * length.cmpeq(T::ZERO).select(T::ZERO, angle / length)
    }

    /// Returns `e^self`. With w zero, this is the rotation about the vector part by twice its
    /// length.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn exp(self) -> Self {
        let (turn, length) = (Self::exp_of_vector(self.xyz()), self.w.exp());
        length.is_finite().keep_or(
            turn * length,
            #[inline(always)]
            move || {
                // The length may overflow although no part does.
                let root = (self.w * T::from_f64(0.5)).exp();
                turn * root * root
            },
        )
    }

    /// Returns the natural logarithm, whose vector part is at most π long.
    ///
    /// A negative real number gives π along x. Zero gives -∞ in w.
    #[doc(alias = "log")]
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn ln(self) -> Self {
        let (length, factor) = self.split_length();
        let ln = factor.cmpeq(T::ONE).keep_or(
            length.ln(),
            #[inline(always)]
            move || length.ln() + factor.ln(),
        );
        Self::from_vec4(self.ln_vector().extend(ln))
    }

    #[cfg_attr(optimized, inline(always))]
    fn ln_vector(self) -> Vector<T, 3, L> {
        let leveled = Self::from_vec4(self.to_vec4().leveled());
        self.xyz().normalize_or(Vector::X) * angle_of(leveled.xyz().length(), leveled.w)
    }

    /// Returns two factors of the length. The second is 1 unless the length is huge or subnormal,
    /// and then lies on the same side of 1 as the first.
    #[cfg_attr(optimized, inline(always))]
    fn split_length(self) -> (T, T) {
        let length = self.length();
        is_positive_normal(length).keep_or(
            (length, T::ONE),
            #[inline(always)]
            move || {
                let factor = length.cmplt(T::ONE).select(T::epsilon(), T::from_f64(4.0));
                ((self / factor).length(), factor)
            },
        )
    }

    /// Returns `self^power`, which multiplies a rotation's angle. `power = 0` gives the identity.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn powf(self, power: impl Splat<T>) -> Self {
        let (power, (length, factor)) = (power.into_lanes(), self.split_length());
        let (turn, raised) = (Self::exp_of_vector(self.ln_vector() * power), length.powf(power));
        (factor.cmpeq(T::ONE) & raised.is_finite()).keep_or(
            turn * raised,
            #[inline(always)]
            move || {
                let half = power * T::from_f64(0.5);
                let root = length.powf(half) * factor.powf(half);
                turn * root * root
            },
        )
    }

    /// Advances an orientation by `angular_velocity`, in the world's axes, for the time `dt`.
    ///
    /// The step is exact for a steady velocity, however long it is. The result is normalized, so
    /// its length does not drift.
    ///
    /// ```
    /// # use alinea::*;
    /// let spin = vec3(0.0, 2.0, 0.0); // radians a second
    /// assert!(Quat::IDENTITY.integrate(spin, 0.25).abs_diff_eq(Quat::from_rotation_y(0.5), 1e-6));
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn integrate(self, angular_velocity: Vector<T, 3, L>, dt: impl Splat<T>) -> Self {
        (Self::from_scaled_axis(angular_velocity * dt.into_lanes()) * self).normalize()
    }

    /// [`integrate`](Self::integrate) for a velocity in the body's own axes, as a gyroscope gives.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn integrate_local(self, angular_velocity: Vector<T, 3, L>, dt: impl Splat<T>) -> Self {
        (self * Self::from_scaled_axis(angular_velocity * dt.into_lanes())).normalize()
    }
}
