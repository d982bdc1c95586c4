//! Powers and roots.

use super::exponential::{Exponential, is_moderate, ln_two};
use super::logarithm::{is_positive_normal, split, split_normal};
use super::polynomial::Polynomial;
use super::precision::{
    Double, by_width, halves, is_f32, leading_digits, nearest_whole, ordered_sum, power_of_two,
    within,
};
use crate::number::{FloatFormat, Mask, Number, Real};

// With z = s² and |s| <= 3 - √8: atanh s = s + s z/3 + s z² ATANH(z).
const ATANH: Polynomial<3, 8> = Polynomial {
    single: [0.20000076, 0.14273544, 0.117098786],
    double: [
        0.1999999999999999,
        0.14285714285722603,
        0.11111111108756497,
        0.0909090943660338,
        0.07692278336515004,
        0.06668162528935105,
        0.05837331504936127,
        0.059951558820808326,
    ],
};
// A first guess at the cube root, from √⅛ to √8.
const CBRT: Polynomial<5, 9> = Polynomial {
    single: [0.44357878, 0.8983277, -0.4738208, 0.1532979, -0.019547252],
    double: [
        0.35968008409704844,
        1.4575762779754595,
        -1.922203133349598,
        2.109096166630566,
        -1.5750184315507383,
        0.7651650039686723,
        -0.23043303363210427,
        0.038948617548380055,
        -0.0028184432549449205,
    ],
};

/// Returns half of `ln(2^exponent * mantissa)` as a head of half the digits, and a tail.
///
/// A power magnifies this error by its own logarithm, so the sum is a dozen bits more precise
/// than `T`.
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

/// Returns `power * ln(2^exponent * mantissa)` and its rounding error.
#[inline(always)]
fn ln_of_power<T: Real>(base: (T, T), power: T) -> (T, T) {
    let (head, tail) = half_ln(base);
    let twice = power + power;
    let (upper, lower) = halves(twice);
    ordered_sum(upper * head, lower * head + twice * tail)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn powf<T: Real>(base: T, power: T) -> T {
    let (ln, error) = ln_of_power(split_normal(base), power);
    let usual = Exponential::of_sum(ln, error).moderate();
    (is_positive_normal(base) & is_moderate(ln)).keep_or(
        usual,
        #[inline(always)]
        move || any_power(base, power),
    )
}

#[cfg_attr(not(debug_assertions), inline(always))]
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
    let signed = complex.select(T::NAN, odd.select(magnitude.copysign(base), magnitude));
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

#[inline(always)]
pub fn powi<T: Real>(base: T, power: i32) -> T {
    // Each product adds a rounding error, so only short chains stay in the width of `T`.
    if (-1..=if is_f32::<T>() { 3 } else { 4 }).contains(&power) {
        by_squaring(base, power)
    } else if is_f32::<T>() {
        by_squaring(base.cast_into::<Double<T>>(), power).cast_into()
    } else {
        let magnitude = powf(base.abs(), T::from_i64(power as i64));
        if power % 2 == 0 { magnitude } else { magnitude.copysign(base) }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn cbrt<T: Real>(x: T) -> T {
    let (exponent, mantissa) = split(x.abs());
    let third = nearest_whole(exponent * T::from_f64(1.0 / 3.0)).0;
    let cube = mantissa * power_of_two(exponent - third * T::from_f64(3.0));
    // The guess is short enough to cube exactly; the root is guess * (1 - e)^(-1/3).
    let guess = leading_digits(CBRT.at(cube), (T::Element::FRACTION_BITS + 1) / 3);
    let e = (cube - guess * guess * guess) / cube;
    let last = T::from_f64(14.0 / 81.0) + e * T::from_f64(35.0 / 243.0);
    let series = e * (T::from_f64(1.0 / 3.0) + e * (T::from_f64(2.0 / 9.0) + e * last));
    let root = (guess + guess * series) * power_of_two(third);
    exponent.is_finite().select(root.copysign(x), x)
}

#[cfg_attr(not(debug_assertions), inline(always))]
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
