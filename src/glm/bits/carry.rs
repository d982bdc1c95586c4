//! Arithmetic that also returns what does not fit.

use crate::number::{Integer, Mask, Number};

#[inline(always)]
pub fn add_carry<I: Integer>(x: I, y: I) -> (I, I) {
    let sum = x.wrapping_add(y);
    (sum, sum.cmplt(x).select(I::ONE, I::ZERO))
}

#[inline(always)]
pub fn sub_borrow<I: Integer>(x: I, y: I) -> (I, I) {
    (x.wrapping_sub(y), x.cmplt(y).select(I::ONE, I::ZERO))
}

/// Returns the upper and the lower half of the product of two 32-bit integers.
#[inline(always)]
pub fn mul_extended<I: Integer>(x: I, y: I) -> (I, I) {
    let product = x.cast_into::<super::IntLike<I, i64>>().wrapping_mul(y.cast_into());
    (product.shr_by(32).cast_into(), product.cast_into())
}
