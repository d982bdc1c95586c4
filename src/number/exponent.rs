//! Reading and changing a float's exponent, which scales it with no rounding.

use super::{FloatFormat, Integer, Mask, Number, Real, Scalar};

/// Returns `2^power`, for a `power` in the range of normal floats.
#[inline(always)]
pub fn power_of_two<T: Real>(power: T::Int) -> T {
    let biased = power + T::Int::from_i64(T::Element::MAX_EXPONENT as i64);
    T::from_bits(biased.cast_into::<T::Bits>().shl_by(T::Element::FRACTION_BITS))
}

/// [`power_of_two`], at compile time.
#[inline(always)]
pub const fn two_to_the(power: i32) -> f64 {
    f64::from_bits(((power + f64::MAX_EXP - 1) as u64) << (f64::MANTISSA_DIGITS - 1))
}

#[inline(always)]
pub fn exponent<T: Real>(x: T) -> T::Int {
    let (bias, fraction_bits) = (T::Element::MAX_EXPONENT as i64, T::Element::FRACTION_BITS);
    let magnitude = x.abs();
    let subnormal = magnitude.cmplt(T::splat(T::Element::MIN_POSITIVE));
    let normal = subnormal.select(magnitude * T::epsilon().recip(), magnitude);
    let field: T::Int = normal.to_bits().shr_by(fraction_bits).cast_into();
    let lift = T::Int::from_i64(bias + fraction_bits as i64);
    field - subnormal.select(lift, T::Int::from_i64(bias))
}

#[inline(always)]
pub fn ldexp<T: Real>(mut x: T, mut power: T::Int) -> T {
    let highest = T::Int::from_i64(T::Element::MAX_EXPONENT as i64);
    let lowest = T::Int::ONE - highest;
    // Early steps down stop a whole mantissa short of the subnormals, so only the last rounds.
    let step_down = lowest + T::Int::from_i64(T::Element::FRACTION_BITS as i64 + 1);
    let mut early_steps = 2;
    while early_steps > 0 {
        let down = power.cmplt(lowest).select(step_down, T::Int::ZERO);
        let step = power.cmpgt(highest).select(highest, down);
        x *= power_of_two(step);
        power -= step;
        early_steps -= 1;
    }
    x * power_of_two(power.max_num(lowest).min_num(highest))
}
