//! Counting the floats between two values: units in the last place.

use crate::number::{Integer, Mask, Number, Real, Scalar, Signed};

/// Numbers the floats in order, with both zeros at 0.
#[inline(always)]
fn rank<T: Real>(x: T) -> T::Int {
    let magnitude: T::Int = x.abs().to_bits().cast_into();
    x.is_sign_negative().select(-magnitude, magnitude)
}

#[inline(always)]
pub fn distance<T: Real>(x: T, y: T) -> T::Bits {
    let (a, b) = (rank(x), rank(y));
    let steps: T::Bits = a.max_num(b).wrapping_sub(a.min_num(b)).cast_into();
    (x.is_nan() | y.is_nan()).select(T::Bits::MAX, steps)
}

/// Returns the float `steps` places above `x`, stopping at infinity.
#[inline(always)]
pub fn above<T: Real>(x: T, steps: u32) -> T {
    let steps = T::Bits::from_i64(steps as i64).min_num(distance(x, T::INFINITY));
    let moves = steps.cmpgt(T::Bits::ZERO) & !x.is_nan();
    let reached = rank(x).wrapping_add(moves.select(steps, T::Bits::ZERO).cast_into());
    let magnitude = T::from_bits(reached.abs().cast_into());
    moves.select(reached.cmpgt(T::Int::ZERO).select(magnitude, -magnitude), x)
}
