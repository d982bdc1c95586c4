//! Interpolating rotations.

use super::Quaternion;
use crate::layout::Layout;
use crate::number::{Mask, Real, Splat};

/// Returns `sin(t * angle) / angle`, which tends to `t` at zero.
#[inline(always)]
fn sine_over_angle<T: Real>(t: T, angle: T) -> T {
    angle.cmpeq(T::ZERO).select(t, (t * angle).sin() / angle)
}

impl<T: Real, L: Layout<T, 4>> Quaternion<T, L> {
    /// Returns `self` or its negative, whichever is nearer to `other`.
    #[inline(always)]
    pub(crate) fn on_side_of(self, other: Self) -> Self {
        self * self.dot(other).cmplt(T::ZERO).select(T::NEG_ONE, T::ONE)
    }

    /// Returns the angle between two unit quaternions as 4-vectors: half that of the rotation.
    #[inline(always)]
    pub(crate) fn arc_to(self, other: Self) -> T {
        let half = (self - other).length().atan2((self + other).length());
        half + half
    }

    /// Interpolates linearly along the shorter way, and normalizes. Both must have length 1.
    ///
    /// This is cheaper than [`slerp`](Self::slerp), but does not turn at a steady rate.
    #[inline(always)]
    #[must_use]
    pub fn lerp(self, end: Self, t: impl Splat<T>) -> Self {
        Self::from_vec4(self.xyzw.lerp(end.on_side_of(self).xyzw, t)).normalize()
    }

    /// Turns from `self` at `t = 0` to `end` at `t = 1` at a steady rate, along the shorter way.
    ///
    /// Both must have length 1. They may be equal or opposite, and `t` may extrapolate.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn slerp(self, end: Self, t: impl Splat<T>) -> Self {
        let (t, end) = (t.into_lanes(), end.on_side_of(self));
        let angle = self.arc_to(end);
        let whole = sine_over_angle(T::ONE, angle);
        self * (sine_over_angle(T::ONE - t, angle) / whole)
            + end * (sine_over_angle(t, angle) / whole)
    }
}
