//! The functions of integers. GLM lacks some of them for 8 and 16 bits.

use alinea::Vector;
use alinea::glm::*;

use super::case::*;

const POWER: &str = "powers of two of a negative integer";
const HIGH_BITS: &str = "a run past bit 31";

/// The variables are those of oracle.cpp.
macro_rules! in_width {
    ($($name:ident $T:ty),+) => {$(
        pub fn $name(Input { words, .. }: &Input) -> Vec<Case> {
            let (x, y, step) = (words[0] as $T, words[1] as $T, (words[2] % 50 + 1) as $T);
            let (half, v, width) = (x / 2, Vector::<$T, 2>::new(x, y), <$T>::BITS);
            let offset = (words[2] % u64::from(width)) as u32;
            let count = (words[3] % u64::from(width - offset + 1)) as u32;
            let (is_signed, negative) = (<$T>::MIN != 0, i128::from(x) < 0);
            let top_is_set = count > 0 && (x >> (offset + count - 1)) & 1 == 1;
            let high = offset + count > 31 && width == 64;
            let lowest = is_signed && x == <$T>::MIN;
            cases! {
                "bitCount(v)" => EXACT, bit_count(v);
                "findLSB(v)" => EXACT, find_lsb(v);
                "findMSB(x)" => EXACT, find_msb(x), negative => "`findMSB` of a negative integer";
                "findNSB(x, count)" => EXACT, find_nsb(x, count as i32), negative || count == 0 => "`findNSB`";
                "bitfieldReverse(x)" => EXACT, bitfield_reverse(x), is_signed => "`bitfieldReverse` of a signed integer";
                "bitfieldExtract(x, offset, count)" => EXACT, bitfield_extract(x, offset, count),
                    is_signed && top_is_set => "`bitfieldExtract` of a signed integer", high => HIGH_BITS;
                "bitfieldInsert(x, y, offset, count)" => EXACT, bitfield_insert(x, y, offset, count);
                "bitfieldFillOne(x, offset, count)" => EXACT, bitfield_fill_one(x, offset, count), high => HIGH_BITS;
                "bitfieldFillZero(x, offset, count)" => EXACT, bitfield_fill_zero(x, offset, count), high => HIGH_BITS;
                "mask(T(count))" => EXACT, mask(count as $T);
                // GLM has the two names the wrong way round.
                "bitfieldRotateRight(x, offset)" => EXACT, bitfield_rotate_left(x, offset), negative => "`bitfieldRotateLeft`";
                "bitfieldRotateLeft(x, offset)" => EXACT, bitfield_rotate_right(x, offset), negative => "`bitfieldRotateRight`";

                "isPowerOfTwo(x)" => EXACT, is_power_of_two(x), x == 0 => "`isPowerOfTwo(0)`", lowest => POWER;
                "ceilPowerOfTwo(x)" => EXACT, ceil_power_of_two(x);
                "nextPowerOfTwo(x)" => EXACT, next_power_of_two(x);
                "floorPowerOfTwo(x)" => EXACT, floor_power_of_two(x), negative => POWER;
                "prevPowerOfTwo(x)" => EXACT, prev_power_of_two(x), negative => POWER;
                "roundPowerOfTwo(x)" => EXACT, round_power_of_two(x), negative => POWER;
                "isMultiple(x, step)" => EXACT, is_multiple(x, step);
                "ceilMultiple(half, step)" => EXACT, ceil_multiple(half, step), !is_signed && half == 0 => "`ceilMultiple` of an unsigned 0";
                "nextMultiple(half, step)" => EXACT, next_multiple(half, step), !is_signed && half == 0 => "`ceilMultiple` of an unsigned 0";
                "floorMultiple(half, step)" => EXACT, floor_multiple(half, step);
                "prevMultiple(half, step)" => EXACT, prev_multiple(half, step);
                "roundMultiple(half, step)" => EXACT, round_multiple(half, step), negative || half % step * 2 >= step => "`roundMultiple`";
                "min(v, step)" => EXACT, min(v, step);
                "max(x, y)" => EXACT, max(x, y);
                "clamp(x, y, step)" => EXACT, clamp(x, y, step);
                "lessThan(v, vec<2, T>(step))" => EXACT, less_than(v, step);
            }
        }
    )+};
}
in_width!(of_i32 i32, of_u32 u32, of_i64 i64, of_u64 u64);
