//! Converting between linear light and sRGB. The fourth of four components is alpha, and stays.

use super::Components;
use crate::color::{SRGB_GAMMA, linear_to_srgb, srgb_to_linear};
use crate::number::{Real, Splat};
use crate::vector::build_vector;

macro_rules! conversions {
    ($($(#[$docs:meta])* $name:ident $with_gamma:ident = $curve:ident;)+) => {$(
        $(#[$docs])*
        ///
        /// The fourth of four components is alpha, and stays as it is.
        #[cfg_attr(not(debug_assertions), inline(always))]
        #[must_use]
        pub fn $name<T: Real, V: Components<N, Scalar = T>, const N: usize>(color: V) -> V {
            $with_gamma(color, T::from_f64(SRGB_GAMMA))
        }

        #[doc = concat!("Like [`", stringify!($name), "`], with `gamma` in place of 2.4.")]
        #[cfg_attr(not(debug_assertions), inline(always))]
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
