//! Interpolating rotations.

use super::Quaternion;
use crate::layout::{Layout, Packed};
use crate::number::elementary::polynomial::Polynomial;
use crate::number::elementary::precision::SignBit;
use crate::number::precondition::require_unit;
use crate::number::{Mask, Real, Splat};

// With h = 1 - cos a: a² = h SQUARED_ARC(h), and sin a = a SINC(a²), up to a right angle.
const SQUARED_ARC: Polynomial<8, 19> = Polynomial {
    single: [
        2.0,
        0.33334002,
        0.08872607,
        0.029895306,
        0.0051480224,
        0.013671387,
        -0.008408991,
        0.005029166,
    ],
    double: [
        2.0,
        0.33333333333329196,
        0.0888888888947993,
        0.028571428274342264,
        0.010158737760795102,
        0.003847887252519485,
        0.0015234622859298377,
        0.0006133574111978948,
        0.00030182954800123097,
        -4.6439037575782594e-05,
        0.000493834822989943,
        -0.0009394247833453717,
        0.0015841564623821965,
        -0.0019495737372078354,
        0.0018079309365862603,
        -0.0012075629363165682,
        0.0005554167441588034,
        -0.00015739115766316678,
        2.1228197453969463e-05,
    ],
};
const SINC: Polynomial<5, 9> = Polynomial {
    single: [1.0, -0.1666666, 0.0083330665, -0.00019809602, 2.6057808e-06],
    double: [
        1.0,
        -0.16666666666666666,
        0.008333333333333194,
        -0.00019841269841209218,
        2.755731921113727e-06,
        -2.5052106872801717e-08,
        1.6058939705862262e-10,
        -7.642991488311055e-13,
        2.721174951536758e-15,
    ],
};

impl<T: Real, L: Layout<T, 4>> Quaternion<T, L> {
    /// Returns `self` or its negative, whichever is nearer to `other`.
    #[inline(always)]
    pub(crate) fn on_side_of(self, other: Self) -> Self {
        // The minimum turns -0 into 0, and NaN too, whose sign varies by platform.
        self * T::ONE.with_sign_bit(self.dot(other).min_fast(T::ZERO))
    }

    /// Interpolates linearly along the shorter way, and normalizes. Both must have length 1.
    ///
    /// This is cheaper than [`slerp`](Self::slerp), but does not turn at a steady rate.
    ///
    /// ```
    /// # use alinea::*;
    /// assert!(Quat::IDENTITY.lerp(Quat::from_rotation_x(1.0), 0.5).abs_diff_eq(Quat::from_rotation_x(0.5), 1e-6));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("nlerp"))]
    pub fn lerp(self, end: Self, t: impl Splat<T>) -> Self {
        require_unit!(self, end, "the rotations to blend must have length 1");
        let t = t.into_lanes();
        (self * (T::ONE - t) + end * self.dot(end).cmplt(T::ZERO).select(-t, t)).normalize()
    }

    /// Turns from `self` at `t = 0` to `end` at `t = 1` at a steady rate, along the shorter way.
    ///
    /// Both must have length 1. They may be equal or opposite, and `t` may extrapolate.
    ///
    /// ```
    /// # use alinea::*;
    /// assert!(Quat::IDENTITY.slerp(Quat::from_rotation_x(2.0), 0.25).abs_diff_eq(Quat::from_rotation_x(0.5), 1e-6));
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn slerp(self, end: Self, t: impl Splat<T>) -> Self {
        require_unit!(self, end, "the rotations to blend must have length 1");
        let (t, cosine) = (t.into_lanes(), self.dot(end));
        let rest = T::ONE - t;
        // Between the ends the weights change slowly with the squared angle, so the rounding in
        // a cosine near 1 does no harm.
        let versine = T::ONE - cosine.abs();
        let signed_t = cosine.cmplt(T::ZERO).select(-t, t);
        // A rotation that follows a target soon arrives, and the arc is then straight to within rounding.
        let (from, to) = versine.cmple(T::epsilon() + T::epsilon()).branch_if_single(
            #[inline(always)]
            || (rest, signed_t),
            #[inline(always)]
            || {
                let squared = versine * SQUARED_ARC.at(versine);
                let whole = SINC.at(squared);
                (
                    rest * SINC.at(rest * rest * squared) / whole,
                    signed_t * SINC.at(t * t * squared) / whole,
                )
            },
        );
        (rest * t).cmpge(T::ZERO).keep_or(
            self * from + end * to,
            #[inline(always)]
            move || {
                // Beyond the ends the angle is magnified, and so needs all its digits.
                let end = end.on_side_of(self).to_layout();
                self.to_layout::<Packed>().slerp_long(end, t).to_layout()
            },
        )
    }
}
