//! Rounding to whole numbers with nothing but addition, which SSE2 and every other target share.

use super::elementary::precision::SignBit;
use super::{Mask, Real};

#[inline(always)]
pub fn ties_even<T: Real>(x: T) -> T {
    // From here up every float is whole, so adding it rounds the fraction away.
    let all_whole = T::epsilon().recip();
    let magnitude = x.abs();
    let rounded = ((magnitude + all_whole) - all_whole).with_sign_bit(x);
    magnitude.cmplt(all_whole).select(rounded, x)
}

#[inline(always)]
pub fn floor<T: Real>(x: T) -> T {
    let nearest = ties_even(x);
    nearest - x.cmplt(nearest).select(T::ONE, T::ZERO)
}

#[inline(always)]
pub fn ties_away<T: Real>(x: T) -> T {
    let magnitude = x.abs();
    let nearest = ties_even(magnitude);
    let tie_went_down = (magnitude - nearest).cmpeq(T::from_f64(0.5));
    (nearest + tie_went_down.select(T::ONE, T::ZERO)).with_sign_bit(x)
}
