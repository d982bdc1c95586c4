//! Philox4x32-10, of Salmon, Moraes, Dror and Shaw, "Parallel Random Numbers: As Easy as 1, 2, 3" (2011).

use crate::number::{Integer, unrolled};

const MULTIPLIERS: [u64; 2] = [0xD251_1F53, 0xCD9E_8D57];
/// What each round adds to the words of the key.
const KEY_STEPS: [u64; 2] = [0x9E37_79B9, 0xBB67_AE85];

#[inline(always)]
pub fn low_word<S: Integer<Element = u64>>(value: S) -> S {
    value & S::splat(0xFFFF_FFFF)
}

/// Returns the four words of a block. Keys and counters are read from their low words up.
///
/// Each word lies in the low half of 64 bits, where lanes multiply it without first widening it. Until
/// the end, the high halves hold anything.
#[cfg_attr(optimized, inline(always))]
pub fn block<S: Integer<Element = u64>>(key: S, [low, high]: [S; 2]) -> [S; 4] {
    let (mut words, mut keys) =
        ([low, low.shr_by(32), high, high.shr_by(32)], [key, key.shr_by(32)]);
    unrolled!(for _round in 0..10 => {
        let first = low_word(words[0]).wrapping_mul(S::splat(MULTIPLIERS[0]));
        let second = low_word(words[2]).wrapping_mul(S::splat(MULTIPLIERS[1]));
        words = [second.shr_by(32) ^ words[1] ^ keys[0], second, first.shr_by(32) ^ words[3] ^ keys[1], first];
        keys[0] = keys[0].wrapping_add(S::splat(KEY_STEPS[0]));
        keys[1] = keys[1].wrapping_add(S::splat(KEY_STEPS[1]));
    });
    [low_word(words[0]), low_word(words[1]), low_word(words[2]), low_word(words[3])]
}
