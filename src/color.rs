//! The sRGB transfer curve of IEC 61966-2-1, on one channel.

use crate::number::{Mask, Real};

pub const SRGB_GAMMA: f64 = 2.4;
const OFFSET: f64 = 0.055;
/// The slope of the straight part near black.
const SLOPE: f64 = 12.92;

// Both curves are arranged so that white is exactly 1.

#[inline(always)]
pub fn linear_to_srgb<T: Real>(linear: T, gamma: T) -> T {
    let (linear, knee) = (linear.clamp(T::ZERO, T::ONE), T::from_f64(0.003_130_8));
    let root = linear.max(knee).powf(gamma.recip());
    let curved = root + (root - T::ONE) * T::from_f64(OFFSET);
    linear.cmplt(knee).select(linear * T::from_f64(SLOPE), curved)
}

#[inline(always)]
pub fn srgb_to_linear<T: Real>(encoded: T, gamma: T) -> T {
    let dark = encoded.cmple(T::from_f64(0.040_45));
    let lifted = encoded / T::from_f64(1.0 + OFFSET) + T::from_f64(OFFSET / (1.0 + OFFSET));
    let lifted = (dark | encoded.cmpeq(T::ONE)).select(T::ONE, lifted);
    dark.select(encoded / T::from_f64(SLOPE), lifted.powf(gamma))
}
