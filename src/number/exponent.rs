//! Reading and changing a float's exponent, which scales it with no rounding.

use super::{FloatFormat, Integer, Mask, Number, Real};

/// Returns `2^power`, for a whole `power` in the range of normal floats.
#[inline(always)]
pub fn power_of_two<T: Real>(power: T) -> T {
    // The last bits of 1/ε count in ones, which spares a cast that AVX2 lacks for `f64`.
    let counter = T::epsilon().recip() + T::from_i64(T::Element::MAX_EXPONENT as i64);
    T::from_bits((power + counter).to_bits().shl_by(T::Element::FRACTION_BITS))
}

/// [`power_of_two`], at compile time.
#[inline(always)]
pub const fn two_to_the(power: i32) -> f64 {
    f64::from_bits(((power + f64::MAX_EXP - 1) as u64) << (f64::MANTISSA_DIGITS - 1))
}

/// Returns the exponent in the bits of a float whose sign is clear: the reverse of [`power_of_two`].
#[inline(always)]
pub fn stored_exponent<T: Real>(bits: T::Bits) -> T {
    let counter = T::epsilon().recip();
    let biased = T::from_bits(bits.shr_by(T::Element::FRACTION_BITS) | counter.to_bits());
    biased - (counter + T::from_i64(T::Element::MAX_EXPONENT as i64))
}

/// Returns the greatest power of two up to the magnitude of a normal float; 0 for a subnormal.
#[inline(always)]
pub fn binade<T: Real>(x: T) -> T {
    T::from_bits(x.to_bits() & T::INFINITY.to_bits())
}

/// Returns the greatest power of two up to `magnitude`, subnormals included; 1 for zero.
#[inline(always)]
pub fn power_below<T: Real>(magnitude: T) -> T {
    let subnormal = magnitude.cmplt(T::splat(T::Element::MIN_POSITIVE));
    let (lift, drop) = subnormal.select((T::epsilon().recip(), T::epsilon()), (T::ONE, T::ONE));
    magnitude.cmpeq(T::ZERO).select(T::ONE, binade(magnitude * lift) * drop)
}

/// [`Real::exponent`], as a float.
#[inline(always)]
pub fn exponent<T: Real>(x: T) -> T {
    let magnitude = x.abs();
    let subnormal = magnitude.cmplt(T::splat(T::Element::MIN_POSITIVE));
    let normal = subnormal.select(magnitude * T::epsilon().recip(), magnitude);
    let lift = subnormal.select(T::from_i64(T::Element::FRACTION_BITS as i64), T::ZERO);
    stored_exponent::<T>(normal.to_bits()) - lift
}

/// [`Real::ldexp`], for a `power` that is a whole or an infinite float.
#[inline(always)]
pub fn ldexp<T: Real>(mut x: T, mut power: T) -> T {
    let highest = T::from_i64(T::Element::MAX_EXPONENT as i64);
    let lowest = T::ONE - highest;
    // Early steps down stop a whole mantissa short of the subnormals, so only the last rounds.
    let step_down = lowest + T::from_i64(T::Element::FRACTION_BITS as i64 + 1);
    let mut early_steps = 2;
    while early_steps > 0 {
        let down = power.cmplt(lowest).select(step_down, T::ZERO);
        let step = power.cmpgt(highest).select(highest, down);
        x *= power_of_two(step);
        power -= step;
        early_steps -= 1;
    }
    x * power_of_two(power.clamp(lowest, highest))
}

/// Tests for a value so far inside the range that no term of it can have lost digits to underflow.
#[inline(always)]
pub fn is_in_range<T: Real>(x: T) -> T::Mask {
    x.abs().cmpge(T::splat(T::Element::MIN_POSITIVE) / T::epsilon()) & x.is_finite()
}

/// Returns the top of the middle of the range: 2^25 in `f32`, and 2^204 in `f64`.
///
/// Between this and its reciprocal, a product of four numbers neither overflows nor loses digits.
#[inline(always)]
pub fn midrange_limit<T: Real>() -> T {
    T::from_f64(const { two_to_the(T::Element::MAX_EXPONENT / 5) })
}

/// Tests whether `magnitude` is within [`midrange_limit`] of 1. Zero and NaN are not.
#[inline(always)]
pub fn is_midrange<T: Real>(magnitude: T) -> T::Mask {
    magnitude.cmplt(midrange_limit::<T>()) & magnitude.cmpgt(midrange_limit::<T>().recip())
}

/// Tests `low <= x <= high` for positive bounds, in one comparison: such floats are ordered as their bits are.
#[inline(always)]
pub fn is_between<T: Real>(x: T, low: T, high: T) -> T::Mask {
    if const { !T::Mask::IS_SINGLE || !cfg!(optimized) } {
        return low.cmple(x) & x.cmple(high);
    }
    // Signed, since SSE2 has no other comparison for a loop that is vectorized.
    let bits = |x: T| x.to_bits().cast_into::<T::Int>();
    let to_top = T::Int::MAX - bits(high);
    bits(x).wrapping_add(to_top).cmpge(bits(low) + to_top)
}
