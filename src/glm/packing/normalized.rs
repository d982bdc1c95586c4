//! Fixed point: 0 to 1 in an unsigned integer, or -1 to 1 in a signed one.

use super::word::{join, split};
use crate::glm::bits::is_signed;
use crate::number::{Integer, Mask, Real};

/// Returns the code of 1 in `bits` bits.
#[inline(always)]
fn full_scale<I: Integer>(bits: u32) -> u64 {
    u64::MAX >> (u64::BITS - bits + is_signed::<I>() as u32)
}

#[inline(always)]
pub fn encode<T: Real, I: Integer<Mask = T::Mask>>(x: T, bits: u32) -> I {
    let full = full_scale::<I>(bits);
    let lowest = if is_signed::<I>() { -(full as i64) } else { 0 };
    // The cast saturates, and takes NaN to 0.
    let code: I = (x * T::from_f64(full as f64)).round().cast_into();
    code.max_num(I::from_i64(lowest)).min_num(I::from_i64(full as i64))
}

#[inline(always)]
pub fn decode<I: Integer, T: Real<Mask = I::Mask>>(code: I, bits: u32) -> T {
    let x = code.cast_into::<T>() / T::from_f64(full_scale::<I>(bits) as f64);
    if is_signed::<I>() { x.cmplt(T::NEG_ONE).select(T::NEG_ONE, x) } else { x }
}

/// Encodes each value as a field of the sign of `I`, and joins them.
#[inline(always)]
pub fn pack<I, T, W, const N: usize>(values: [T; N], widths: [u32; N]) -> W
where
    I: Integer,
    T: Real<Mask = I::Mask>,
    W: Integer<Mask = I::Mask>,
{
    let (mut fields, mut i) = ([I::ZERO; N], 0);
    while i < N {
        fields[i] = encode(values[i], widths[i]);
        i += 1;
    }
    join(fields, widths)
}

/// Undoes [`pack`].
#[inline(always)]
pub fn unpack<I, T, W, const N: usize>(word: W, widths: [u32; N]) -> [T; N]
where
    I: Integer,
    T: Real<Mask = I::Mask>,
    W: Integer<Mask = I::Mask>,
{
    let fields: [I; N] = split(word, widths);
    let (mut values, mut i) = ([T::ZERO; N], 0);
    while i < N {
        values[i] = decode(fields[i], widths[i]);
        i += 1;
    }
    values
}
