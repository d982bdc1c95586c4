//! The hyperbolic functions and their inverses.

use super::exponential::{Exponential, is_moderate};
use super::logarithm::ln_1p_sum;
use super::polynomial::Polynomial;
use super::precision::{SignBit, is_f32, twice_root_error, within};
use crate::number::exponent::power_of_two;
use crate::number::{Mask, Real};

// With z = x²: sinh x = x + x z SINH(z) up to 1, and tanh x = x + x z TANH(z) up to 3/4.
const SINH: Polynomial<4, 7> = Polynomial {
    single: [0.16666667, 0.00833335, 0.0001983616, 2.816951e-06],
    double: [
        0.16666666666666669,
        0.008333333333333148,
        0.0001984126984143183,
        2.755731915708427e-06,
        2.5052123134899974e-08,
        1.6057259902627873e-10,
        7.758744917059389e-13,
    ],
};
const TANH: Polynomial<6, 0> = Polynomial {
    single: [-0.33333316, 0.13332693, -0.053892683, 0.021451898, -0.0076570488, 0.001736819],
    double: [],
};

/// Returns `(e^magnitude + sign * e^-magnitude) / 2`.
#[inline(always)]
fn mean_of_exponentials<T: Real>(magnitude: T, sign: f64) -> T {
    let Exponential { exponent, head, tail } = Exponential::of(magnitude);
    let scale = power_of_two(exponent - T::ONE);
    let excess = scale * (head + tail);
    let usual = scale + (excess + T::from_f64(0.25 * sign) / (scale + excess));
    is_moderate(magnitude).keep_or(
        usual,
        #[inline(always)]
        move || {
            let whole = Exponential::of_extreme(magnitude, T::ZERO);
            Exponential { exponent: whole.exponent - T::ONE, ..whole }.extreme()
        },
    )
}

#[cfg_attr(optimized, inline(always))]
pub fn sinh<T: Real>(x: T) -> T {
    let (magnitude, z) = (x.abs(), x * x);
    let small = x + x * z * SINH.at(z);
    magnitude.cmplt(T::ONE).select(small, mean_of_exponentials(magnitude, -1.0)).with_sign_bit(x)
}

#[cfg_attr(optimized, inline(always))]
pub fn cosh<T: Real>(x: T) -> T {
    mean_of_exponentials(x.abs(), 1.0)
}

#[cfg_attr(optimized, inline(always))]
pub fn tanh<T: Real>(x: T) -> T {
    // Past 20 the result rounds to 1.
    let (magnitude, two) = (within(x.abs(), T::from_f64(20.0)), T::from_f64(2.0));
    let grown = Exponential::of(magnitude + magnitude);
    if is_f32::<T>() {
        // The single quotient below would pass the 2 ulp that `f32` is held to.
        let z = x * x;
        let (small, large) = (x + x * z * TANH.at(z), T::ONE - two / (grown.moderate() + T::ONE));
        magnitude.cmplt(T::from_f64(0.75)).select(small, large).with_sign_bit(x)
    } else {
        let excess = grown.less_one();
        (excess / (excess + two)).with_sign_bit(x)
    }
}

/// Returns `ln(1 + head + tail)`, or `ln 2x` where `x` is so large that they are the same. The
/// square that made `head` or `tail` may then have overflowed.
#[inline(always)]
fn ln_1p_or_double<T: Real>(x: T, head: T, tail: T) -> T {
    let huge = x.cmpgt(T::from_f64(1e9));
    let (head, tail, doublings) = huge.select((x, T::NEG_ONE, T::ONE), (head, tail, T::ZERO));
    ln_1p_sum(head, tail, doublings)
}

#[cfg_attr(optimized, inline(always))]
pub fn asinh<T: Real>(x: T) -> T {
    let (magnitude, z) = (x.abs(), x * x);
    ln_1p_or_double(magnitude, magnitude, z / (T::ONE + (T::ONE + z).sqrt())).with_sign_bit(x)
}

#[cfg_attr(optimized, inline(always))]
pub fn acosh<T: Real>(x: T) -> T {
    let excess = x.cmplt(T::ONE).select(T::NAN, x - T::ONE);
    let square = excess * excess + (excess + excess);
    let root = square.sqrt();
    ln_1p_or_double(x, root, excess + twice_root_error(square, root) * T::from_f64(0.5))
}

#[cfg_attr(optimized, inline(always))]
pub fn atanh<T: Real>(x: T) -> T {
    let magnitude = x.abs();
    let twice = magnitude + magnitude;
    let doubled = ln_1p_sum(twice, twice * magnitude / (T::ONE - magnitude), -T::ZERO);
    magnitude.cmple(T::ONE).select(doubled * T::from_f64(0.5), T::NAN).with_sign_bit(x)
}
