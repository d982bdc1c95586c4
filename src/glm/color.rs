//! Converting between linear light and sRGB, by the curve of IEC 61966-2-1.

use super::Components;
use crate::number::{Mask, Real, Splat};
use crate::vector::build_vector;

const SRGB_GAMMA: f64 = 2.4;
const OFFSET: f64 = 0.055;
/// The slope of the straight part near black.
const SLOPE: f64 = 12.92;

// Both curves are arranged so that white is exactly 1.

#[inline(always)]
fn linear_to_srgb<T: Real>(linear: T, gamma: T) -> T {
    let (linear, knee) = (linear.clamp(T::ZERO, T::ONE), T::from_f64(0.003_130_8));
    let root = linear.max(knee).powf(gamma.recip());
    let curved = root + (root - T::ONE) * T::from_f64(OFFSET);
    linear.cmplt(knee).select(linear * T::from_f64(SLOPE), curved)
}

#[inline(always)]
fn srgb_to_linear<T: Real>(encoded: T, gamma: T) -> T {
    let dark = encoded.cmple(T::from_f64(0.040_45));
    let lifted = encoded / T::from_f64(1.0 + OFFSET) + T::from_f64(OFFSET / (1.0 + OFFSET));
    let lifted = (dark | encoded.cmpeq(T::ONE)).select(T::ONE, lifted);
    dark.select(encoded / T::from_f64(SLOPE), lifted.powf(gamma))
}

macro_rules! conversions {
    ($($(#[$docs:meta])* $name:ident $with_gamma:ident = $curve:ident;)+) => {$(
        $(#[$docs])*
        ///
        /// The fourth of four components is alpha, and stays as it is.
        #[cfg_attr(optimized, inline(always))]
        #[must_use]
        pub fn $name<T: Real, V: Components<N, Scalar = T>, const N: usize>(color: V) -> V {
            $with_gamma(color, T::from_f64(SRGB_GAMMA))
        }

        #[doc = concat!("Like [`", stringify!($name), "`], with `gamma` in place of 2.4.")]
        #[cfg_attr(optimized, inline(always))]
        #[must_use]
        pub fn $with_gamma<T: Real, V: Components<N, Scalar = T>, const N: usize>(
            color: V,
            gamma: impl Splat<T>,
        ) -> V {
            let (color, gamma) = (color.to_components(), gamma.into_lanes());
            V::from_components(build_vector!(|i| match (i, N) {
                (3, 4) => color[i],
                _ => $curve(color[i], gamma),
            }))
        }
    )+};
}
conversions! {
    /// Encodes linear light as sRGB, after clamping it to the range from 0 to 1; NaN gives 0.
    convert_linear_to_srgb convert_linear_to_srgb_gamma = linear_to_srgb;
    /// Decodes sRGB to linear light. The curve goes on below 0 and above 1.
    convert_srgb_to_linear convert_srgb_to_linear_gamma = srgb_to_linear;
}
