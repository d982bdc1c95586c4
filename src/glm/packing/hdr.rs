//! Colours brighter than 1, in 32 bits.

use super::small_float::{decode_unsigned, encode_unsigned};
use super::word::{join, split};
use crate::number::exponent::power_of_two;
use crate::number::{Integer, Mask, Number, Real, Scalar};

const FLOAT_WIDTHS: [u32; 3] = [11, 11, 10];
const SHARED_WIDTHS: [u32; 4] = [9, 9, 9, 5];
/// A channel is its mantissa times `2^(exponent - SHARED_BIAS)`.
const SHARED_BIAS: i64 = 24;
/// The brightest channel that RGBM holds.
const RGBM_RANGE: f64 = 6.0;

#[inline(always)]
pub fn pack_floats<T: Real, W: Integer<Mask = T::Mask>>([r, g, b]: [T; 3]) -> W {
    join([encode_unsigned(r, 6), encode_unsigned(g, 6), encode_unsigned(b, 5)], FLOAT_WIDTHS)
}

#[inline(always)]
pub fn unpack_floats<W: Integer, T: Real<Mask = W::Mask>>(word: W) -> [T; 3] {
    let [r, g, b] = split(word, FLOAT_WIDTHS);
    [decode_unsigned(r, 6), decode_unsigned(g, 6), decode_unsigned(b, 5)]
}

#[inline(always)]
pub fn pack_shared_exponent<T: Real, W: Integer<Mask = T::Mask>>([r, g, b]: [T; 3]) -> W {
    let top = T::from_f64(511.0 * 128.0);
    let [r, g, b] = [r.clamp(T::ZERO, top), g.clamp(T::ZERO, top), b.clamp(T::ZERO, top)];
    let brightest = r.max(g).max(b);
    let bias = T::Int::from_i64(SHARED_BIAS);
    let tight = (brightest.exponent() - T::Int::from_i64(8)).max_num(-bias);
    let rounds_over = (brightest * power_of_two((-tight).cast_into())).cmpge(T::from_f64(511.5));
    let exponent = tight + rounds_over.select(T::Int::ONE, T::Int::ZERO);
    let scale: T = power_of_two((-exponent).cast_into());
    let [r, g, b] = [(r * scale).round(), (g * scale).round(), (b * scale).round()];
    join([r.cast_into(), g.cast_into(), b.cast_into(), exponent + bias], SHARED_WIDTHS)
}

#[inline(always)]
pub fn unpack_shared_exponent<W: Integer, T: Real<Mask = W::Mask>>(word: W) -> [T; 3] {
    let [r, g, b, exponent]: [T::Bits; 4] = split(word, SHARED_WIDTHS);
    let scale: T = power_of_two(exponent.cast_into::<T>() - T::from_i64(SHARED_BIAS));
    [scale * r.cast_into(), scale * g.cast_into(), scale * b.cast_into()]
}

#[inline(always)]
pub fn pack_rgbm<T: Real>([r, g, b]: [T; 3]) -> [T; 4] {
    let (range, levels) = (T::from_f64(RGBM_RANGE), T::from_f64(255.0));
    let multiplier = (r.max(g).max(b) / range * levels).ceil().clamp(T::ONE, levels) / levels;
    let scale = multiplier * range;
    [r / scale, g / scale, b / scale, multiplier]
}

#[inline(always)]
pub fn unpack_rgbm<T: Real>([r, g, b, multiplier]: [T; 4]) -> [T; 3] {
    // The range comes last, so no step overflows unless the colour does.
    let range = T::from_f64(RGBM_RANGE);
    [r * multiplier * range, g * multiplier * range, b * multiplier * range]
}
