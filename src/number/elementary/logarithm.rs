//! Logarithms.

use core::f64::consts::{FRAC_1_SQRT_2, LOG2_E, LOG10_E};

use super::exponential::ln_two;
use super::polynomial::Polynomial;
use super::precision::{SignBit, by_width};
use crate::number::exponent::stored_exponent;
use crate::number::{FloatFormat, Integer, Mask, Number, Real};

// With z = s² and |s| <= 3 - √8: 2 atanh s = 2s + s z LN(z).
const LN: Polynomial<3, 7> = Polynomial {
    single: [0.66666776, 0.39977497, 0.2987305],
    double: [
        0.6666666666666735,
        0.39999999999411334,
        0.2857142874323581,
        0.22222198477151306,
        0.18183569728874277,
        0.15313902739328158,
        0.14797517810532812,
    ],
};

/// Tests for a positive float that is neither subnormal nor infinite.
#[inline(always)]
pub fn is_positive_normal<T: Real>(x: T) -> T::Mask {
    x.cmpge(T::splat(T::Element::MIN_POSITIVE)) & x.cmple(T::MAX)
}

/// Writes a positive normal `x` as `(exponent, mantissa)`, with the mantissa from √½ to √2.
#[inline(always)]
pub fn split_normal<T: Real>(x: T) -> (T, T) {
    let lowest = T::from_f64(FRAC_1_SQRT_2).to_bits();
    let moved = x.to_bits().wrapping_add(T::ONE.to_bits() - lowest);
    let fraction = moved & !T::Bits::MAX.shl_by(T::Element::FRACTION_BITS);
    (stored_exponent(moved), T::from_bits(fraction + lowest))
}

/// Like [`split_normal`], for any `x`. Where the logarithm is not finite, it is the exponent.
#[inline(always)]
pub fn split<T: Real>(x: T) -> (T, T) {
    is_positive_normal(x).keep_or(
        split_normal(x),
        #[inline(always)]
        move || {
            let (exponent, mantissa) = split_normal(x / T::epsilon());
            let lifted = (exponent - T::from_i64(T::Element::FRACTION_BITS as i64), mantissa);
            let special =
                x.cmpeq(T::ZERO).select(T::NEG_INFINITY, x.cmpgt(T::ZERO).select(x, T::NAN));
            (x.cmpgt(T::ZERO) & x.cmplt(T::ONE)).select(lifted, (special, T::ONE))
        },
    )
}

/// Returns `ln(1 + f) - f`, for the `1 + f` of a mantissa.
#[inline(always)]
fn beyond_linear<T: Real>(f: T) -> T {
    let s = f / (T::from_f64(2.0) + f);
    let z = s * s;
    s * (z * LN.at(z) - f)
}

/// Returns `ln(2^exponent * (1 + f)) + extra`.
#[inline(always)]
fn ln_of_parts<T: Real>(exponent: T, f: T, extra: T) -> T {
    let (ln_two, ln_two_tail) = ln_two::<T>();
    exponent * ln_two + (f + (beyond_linear(f) + (exponent * ln_two_tail + extra)))
}

#[cfg_attr(optimized, inline(always))]
pub fn ln<T: Real>(x: T) -> T {
    let (exponent, mantissa) = split(x);
    ln_of_parts(exponent, mantissa - T::ONE, -T::ZERO)
}

/// Returns `ln(2^doublings * (1 + head + tail))`, without losing what the sums round away.
#[cfg_attr(optimized, inline(always))]
pub fn ln_1p_sum<T: Real>(head: T, tail: T, doublings: T) -> T {
    let rounded = head + tail;
    let sum = T::ONE + rounded;
    let (exponent, mantissa) = split(sum);
    let (f, kept) =
        exponent.cmpeq(T::ZERO).select((rounded, rounded), (mantissa - T::ONE, sum - T::ONE));
    let lost = exponent.is_finite().select(((head - kept) + tail) / sum, T::ZERO);
    ln_of_parts(exponent + doublings, f, lost)
}

#[inline(always)]
pub fn ln_1p<T: Real>(x: T) -> T {
    ln_1p_sum(x, -T::ZERO, -T::ZERO).with_sign_bit(x)
}

/// Returns `ln(1 + f) * factor` as a head and a tail. `near` is a power of two close to `factor`.
#[inline(always)]
fn scaled_ln<T: Real>(f: T, factor: f64, near: f64) -> (T, T) {
    let tail = f * T::from_f64(factor - near) + beyond_linear(f) * T::from_f64(factor);
    (f * T::from_f64(near), tail)
}

#[cfg_attr(optimized, inline(always))]
pub fn log2<T: Real>(x: T) -> T {
    let (exponent, mantissa) = split(x);
    let (head, tail) = scaled_ln(mantissa - T::ONE, LOG2_E, 1.0);
    exponent + (head + tail)
}

#[cfg_attr(optimized, inline(always))]
pub fn log10<T: Real>(x: T) -> T {
    let (log_two, log_two_tail): (T, T) =
        (by_width(0.3010254, 0.30102999566361177), by_width(4.605039e-06, 3.694239077158931e-13));
    let (exponent, mantissa) = split(x);
    let (head, tail) = scaled_ln(mantissa - T::ONE, LOG10_E, 0.5);
    exponent * log_two + (head + (tail + exponent * log_two_tail))
}
