//! Powers and roots.

use super::exponential::{Exponential, is_moderate, ln_two};
use super::logarithm::{is_positive_normal, split, split_normal};
use super::polynomial::Polynomial;
use super::precision::{
    Double, SignBit, by_width, halves, is_f32, leading_digits, ordered_sum, within,
};
use crate::number::exponent::power_of_two;
use crate::number::{FloatFormat, Integer, Mask, Number, Real};

// With z = s² and |s| <= 3 - √8: atanh s = s + s z/3 + s z² ATANH(z). The short one is good to a
// dozen bits beyond `f32`.
const ATANH: Polynomial<0, 7> = Polynomial {
    single: [],
    double: [
        0.20000000000001136,
        0.14285714285046056,
        0.11111111260663072,
        0.09090892119448774,
        0.07693381730010261,
        0.0662833518434424,
        0.06598868095731789,
    ],
};
const SHORT_ATANH: Polynomial<0, 3> = Polynomial {
    single: [],
    double: [0.20000076297872435, 0.14273543547091816, 0.11709878536170495],
};
// For |e| <= 1/15: the cube root of (1 + e) / (1 - e) is 1 + e CBRT(e).
const CBRT: Polynomial<5, 10> = Polynomial {
    single: [0.6666667, 0.22222145, 0.27160263, 0.15707389, 0.18493313],
    double: [
        0.6666666666666671,
        0.22222222222222504,
        0.2716049382676355,
        0.15637860081225516,
        0.18381345021340717,
        0.12467612834866648,
        0.14316473854225384,
        0.10543239538693044,
        0.12031706951959331,
        0.09340530655754391,
    ],
};

/// Returns half of `ln(2^exponent * mantissa)` as a head of half the digits, and a tail.
///
/// A power magnifies this error by its own logarithm, so the sum is a dozen bits more precise
/// than `f64`.
#[inline(always)]
fn half_ln<T: Real>((exponent, mantissa): (T, T)) -> (T, T) {
    let (half, third) = (T::from_f64(0.5), T::from_f64(1.0 / 3.0));
    let (f, divisor) = (mantissa - T::ONE, mantissa + T::ONE);
    // Half the logarithm is atanh(ratio). With a short `s` near it, the first terms are exact.
    let ratio = f / divisor;
    let (s, (f_upper, f_lower)) = (halves(ratio).0, halves(f));
    let residue = ((f - (s + s)) - s * f_upper) - s * f_lower;
    let beyond_s = residue / (divisor * (T::ONE - s * ratio));
    let z = s * s;
    let z_third = halves(z * third).0;
    let series = s * ((z - z_third * T::from_f64(3.0)) * third + z * z * ATANH.at(z));

    let (ln_two, ln_two_tail) = ln_two::<T>();
    let (sum, first_error) = ordered_sum(s, s * z_third);
    let (sum, second_error) = ordered_sum(exponent * (ln_two * half), sum);
    let small = (first_error + second_error) + exponent * (ln_two_tail * half);
    let rest = (small + series) + beyond_s;
    let head = halves(sum + rest).0;
    (head, (sum - head) + rest)
}

/// Returns `ln(2^exponent * mantissa)` in `f64`, as precisely as a power of `f32` needs.
#[inline(always)]
fn short_ln<T: Real>(exponent: T, mantissa: T) -> T {
    let s = (mantissa - T::ONE) / (mantissa + T::ONE);
    let (z, twice) = (s * s, s + s);
    let series = T::from_f64(1.0 / 3.0) + z * SHORT_ATANH.at(z);
    (exponent * T::from_f64(core::f64::consts::LN_2) + twice) + twice * z * series
}

/// Returns `power * ln(2^exponent * mantissa)` and its rounding error.
#[inline(always)]
fn ln_of_power<T: Real>(base: (T, T), power: T) -> (T, T) {
    if is_f32::<T>() {
        let ln = short_ln::<Double<T>>(base.0.cast_into(), base.1.cast_into()) * power.cast_into();
        let rounded: T = ln.cast_into();
        return (rounded, (ln - rounded.cast_into()).cast_into());
    }
    let (head, tail) = half_ln(base);
    let twice = power + power;
    let (upper, lower) = halves(twice);
    ordered_sum(upper * head, lower * head + twice * tail)
}

#[cfg_attr(optimized, inline(always))]
pub fn powf<T: Real>(base: T, power: T) -> T {
    let (ln, error) = ln_of_power(split_normal(base), power);
    let usual = Exponential::of_sum(ln, error).moderate();
    (is_positive_normal(base) & is_moderate(ln)).keep_or(
        usual,
        #[inline(always)]
        move || any_power(base, power),
    )
}

#[cfg_attr(optimized, inline(always))]
fn any_power<T: Real>(base: T, power: T) -> T {
    // From here up every power is even, and takes any base but ±1 out of range.
    let power = within(power, T::from_f64(1e20));
    let (exponent, mantissa) = split(base.abs());
    let ordinary = exponent.is_finite();
    let (ln, error) =
        ordinary.select(ln_of_power((exponent, mantissa), power), (exponent * power, T::ZERO));
    let magnitude = Exponential::of_extreme(ln, error).extreme();

    let half = power * T::from_f64(0.5);
    let whole = power.round_ties_even().cmpeq(power);
    let odd = whole & half.round_ties_even().cmpne(half);
    let complex = base.cmplt(T::ZERO) & ordinary & !whole;
    let signed = complex.select(T::NAN, odd.select(magnitude.with_sign_bit(base), magnitude));
    (base.cmpeq(T::ONE) | power.cmpeq(T::ZERO)).select(T::ONE, signed)
}

#[inline(always)]
fn by_squaring<T: Real>(mut base: T, power: i32) -> T {
    let (mut product, mut bits) = (T::ONE, power.unsigned_abs());
    while bits > 0 {
        if bits & 1 == 1 {
            product *= base;
        }
        base *= base;
        bits >>= 1;
    }
    if power < 0 { product.recip() } else { product }
}

/// Each product adds a rounding error, so only short chains stay in the width of `T`.
#[inline(always)]
fn longest_chain<T: Real>() -> i32 {
    if is_f32::<T>() { 3 } else { 4 }
}

#[inline(always)]
pub fn powi<T: Real>(base: T, power: i32) -> T {
    if (-1..=longest_chain::<T>()).contains(&power) {
        by_squaring(base, power)
    } else if is_f32::<T>() {
        by_squaring(base.cast_into::<Double<T>>(), power).cast_into()
    } else {
        let magnitude = powf(base.abs(), T::from_i64(power as i64));
        if power % 2 == 0 { magnitude } else { magnitude.with_sign_bit(base) }
    }
}

/// Gives the bits of [`powi`] for a power that differs between lanes.
#[cfg(feature = "batch")]
#[cfg_attr(optimized, inline(always))]
pub fn powi_each<T: Real, I: Integer<Element = i32, Mask = T::Mask>>(base: T, power: I) -> T {
    let is_short = power.cmpge(I::splat(-1)) & power.cmple(I::splat(longest_chain::<T>()));
    is_short.keep_or(
        each_by_squaring(base, is_short.select(power, I::ZERO)),
        #[inline(always)]
        move || {
            if is_f32::<T>() {
                return each_by_squaring(base.cast_into::<Double<T>>(), power).cast_into();
            }
            let magnitude = powf(base.abs(), power.cast_into());
            (power & I::ONE).cmpeq(I::ZERO).select(magnitude, magnitude.with_sign_bit(base))
        },
    )
}

#[cfg(feature = "batch")]
#[inline(always)]
fn each_by_squaring<T: Real, I: Integer<Element = i32, Mask = T::Mask>>(base: T, power: I) -> T {
    let is_negative = power.cmplt(I::ZERO);
    let (product, _, _) = crate::number::repeat_while(
        i32::BITS,
        (T::ONE, base, is_negative.select(I::ZERO.wrapping_sub(power), power)),
        #[inline(always)]
        |(_, _, bits)| bits.cmpne(I::ZERO),
        #[inline(always)]
        |(product, base, bits)| {
            let product = (bits & I::ONE).cmpeq(I::ZERO).select(product, product * base);
            (product, base * base, bits.shr_by(1) & I::MAX)
        },
    );
    is_negative.select(product.recip(), product)
}

/// Returns the cube root of a positive `x` that is far from both ends of the range.
#[inline(always)]
fn moderate_cbrt<T: Real>(x: T) -> T {
    // A float's bits are nearly its logarithm. 1/3 is 0.010101... in binary.
    let mut third = x.to_bits().shr_by(2);
    third += third.shr_by(2);
    third += third.shr_by(4);
    third += third.shr_by(8);
    if !is_f32::<T>() {
        third += third.shr_by(16);
    }
    let bias = (T::Element::MAX_EXPONENT as f64 * 2.0 / 3.0 - 0.03)
        * (1_u64 << T::Element::FRACTION_BITS) as f64;
    let guess = T::from_bits(third + T::Bits::from_f64(bias));
    // Short enough to cube exactly.
    let guess = leading_digits(guess, (T::Element::FRACTION_BITS + 1) / 3);
    let cube = guess * guess * guess;
    let e = (x - cube) / (x + cube);
    guess + guess * e * CBRT.at(e)
}

#[cfg_attr(optimized, inline(always))]
pub fn cbrt<T: Real>(x: T) -> T {
    let (magnitude, bound) = (x.abs(), by_width::<T>(1e35, 1e300));
    let moderate = magnitude.cmplt(bound) & magnitude.cmpgt(bound.recip());
    let root = moderate.keep_or(
        moderate_cbrt(magnitude),
        #[inline(always)]
        move || {
            let scale =
                power_of_two(magnitude.cmplt(T::ONE).select(T::from_f64(30.0), T::from_f64(-30.0)));
            let root = moderate_cbrt(magnitude * (scale * scale * scale)) / scale;
            (x.is_finite() & x.cmpne(T::ZERO)).select(root, x)
        },
    );
    root.with_sign_bit(x)
}

#[cfg_attr(optimized, inline(always))]
pub fn hypot<T: Real>(x: T, y: T) -> T {
    let square = x * x + y * y;
    let lowest = T::splat(T::Element::MIN_POSITIVE) / T::epsilon();
    (square.cmpge(lowest) & square.cmple(T::MAX)).keep_or(
        square.sqrt(),
        #[inline(always)]
        move || {
            let step: T = by_width(90.0, 600.0);
            let scale = power_of_two(square.cmplt(T::ONE).select(step, -step));
            let (scaled_x, scaled_y) = (x * scale, y * scale);
            let length = (scaled_x * scaled_x + scaled_y * scaled_y).sqrt() / scale;
            (x.abs().cmpeq(T::INFINITY) | y.abs().cmpeq(T::INFINITY)).select(T::INFINITY, length)
        },
    )
}
