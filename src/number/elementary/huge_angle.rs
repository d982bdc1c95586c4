//! Taking quarter turns off an angle of any size, by the method of Payne and Hanek.

use core::f64::consts::FRAC_PI_2;

use super::precision::{exact_product, exact_sum, halves, nearest_whole, ordered_sum};
use crate::number::exponent::two_to_the;
use crate::number::{Mask, Real};

/// The fraction of 2/π in base 2^26, where a digit times half of an `f64` is exact.
const DIGITS: [u32; 45] = [
    0x28be60d, 0x2e4e441, 0x14a7f09, 0x357d1f5, 0x0d37703, 0x1b62959, 0x24f10e4, 0x041fe51,
    0x18eaf7a, 0x3bc561b, 0x1c91b8e, 0x2424dd2, 0x3801924, 0x2eea09d, 0x064873f, 0x21deb1c,
    0x2c4a69c, 0x3ee8823, 0x17d4bae, 0x34484e9, 0x271c09a, 0x345f7e4, 0x04e6475, 0x2398353,
    0x0e7d272, 0x045f8bb, 0x37e4a0e, 0x31ff897, 0x3ff7816, 0x180fef2, 0x3c462d6, 0x20a6d1f,
    0x1b4d9fb, 0x0f27cb0, 0x26dd3d1, 0x23f669e, 0x17fa8b5, 0x3527bac, 0x1faf97c, 0x17b3d07,
    0x0e7de29, 0x1292ea6, 0x2fed7ec, 0x11f8d5d, 0x021580c,
];
const DIGIT_BITS: i32 = 26;
/// The digits that matter to one angle. No `f64` is within 2^-62 of a multiple of π/2, and the
/// last of these counts 2^-128 of a quarter turn.
const WINDOW: usize = 8;
/// What `FRAC_PI_2` lacks.
const QUARTER_TURN_TAIL: f64 = 6.123233995736766e-17;

/// Writes an `f64` angle from 0 to below `2^(max_exponent + 1)` as `head + tail + count * π/2`.
/// Only the last two bits of the count are right.
#[cfg_attr(optimized, inline(always))]
pub fn reduce_huge<T: Real>(mut angle: T, max_exponent: i32) -> (T, T, T::Bits) {
    let mut digits = [T::ZERO; DIGITS.len()];
    for i in 0..DIGITS.len() {
        digits[i] = T::from_i64(DIGITS[i].into());
    }
    // Leading digits add only whole turns to a large angle. Lanes cannot index, so they shift.
    for skipped in [32, 16, 8, 4, 2, 1] {
        let bits = DIGIT_BITS * skipped as i32;
        if bits + 54 <= max_exponent {
            let far = angle.cmpge(T::from_f64(two_to_the(bits + 54)));
            angle = far.select(angle * T::from_f64(two_to_the(-bits)), angle);
            for i in 0..(WINDOW + skipped - 1).min(DIGITS.len() - skipped) {
                digits[i] = far.select(digits[i + skipped], digits[i]);
            }
        }
    }
    let (mut count, mut head, mut tail) = (T::ZERO, T::ZERO, T::ZERO);
    let (upper, lower) = halves(angle);
    for i in 0..2 * WINDOW {
        let digit = digits[i / 2] * T::from_f64(two_to_the(-DIGIT_BITS * (i as i32 / 2 + 1)));
        let term = if i % 2 == 0 { upper } else { lower } * digit;
        let turns = (term * T::from_f64(0.25)).round_ties_even();
        let (sum, error) = exact_sum(head, term - turns * T::from_f64(4.0));
        // With the whole part gone at each step, a fraction that cancels keeps its digits.
        let whole = nearest_whole(sum).0;
        (head, tail) = exact_sum(sum - whole, tail + error);
        count += whole;
    }
    let (radians, error) = exact_product(head, T::from_f64(FRAC_PI_2));
    let rest = error + (head * T::from_f64(QUARTER_TURN_TAIL) + tail * T::from_f64(FRAC_PI_2));
    let (head, tail) = ordered_sum(radians, rest);
    (head, tail, nearest_whole(count).1)
}
