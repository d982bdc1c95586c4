//! Taking a float apart.

use super::precision::SignBit;
use crate::number::{Mask, Number, Real, Scalar};

/// Returns the fraction and the whole part, both with the sign of `x`.
#[inline(always)]
pub fn modf<T: Real>(x: T) -> (T, T) {
    let whole = x.trunc();
    (whole.cmpeq(x).select(T::ZERO, x - whole).with_sign_bit(x), whole)
}

/// Returns the mantissa, from 1/2 to just below 1, and the exponent that goes with it.
#[inline(always)]
pub fn frexp<T: Real>(x: T) -> (T, T::Int) {
    let ordinary = x.is_finite() & x.cmpne(T::ZERO);
    let exponent = ordinary.select(x.exponent() + T::Int::ONE, T::Int::ZERO);
    (x.ldexp(-exponent), exponent)
}
