//! The functions that GLM has for one width only: packing, Morton codes, carries and casts.

use alinea::glm::*;

use super::case::*;

const FIXED_NAN: &str = "packing NaN";
const HALF: &str = "`packHalf` at a tie";

/// Tests for NaN, or for a value halfway between two halves.
fn is_tie(x: f32) -> bool {
    x.is_nan() || x != 0.0 && pack_half(x.next_down()) != pack_half(x.next_up())
}

/// The variables are those of oracle.cpp.
pub fn cases(&Input { words, numbers }: &Input) -> Vec<Case> {
    let (w, w4, a, b) = (words[0], u64vec4::from(words), words[0] as u32, words[1] as u32);
    let v4 = make_vec4(&numbers).cast::<f32>();
    let (x, v2, v3) = (v4.x, v4.xy(), v4.xyz());
    let ties = |count: usize| v4.to_array()[..count].iter().copied().any(is_tie);
    // GLM keeps the leading bits of whatever it is given.
    let fits_small_float = |x: f32| x == 0.0 || (1e-4..6e4).contains(&x) && x.to_bits() << 14 == 0;
    let small_floats = abs(v3).map(|x| f32::from_bits(x.to_bits() & !0x3ffff));
    let odd_exponent = [6, 17, 27].into_iter().any(|place| matches!(a >> place & 31, 0 | 31));
    cases! {
        "packUnorm1x8(x)" => EXACT, pack_unorm1x8(x), any(isnan(x)) => FIXED_NAN;
        "unpackUnorm1x8(w)" => SINGLE, unpack_unorm1x8(w as u8);
        "packSnorm1x8(x)" => EXACT, pack_snorm1x8(x), any(isnan(x)) => FIXED_NAN;
        "unpackSnorm1x8(w)" => SINGLE, unpack_snorm1x8(w as u8);
        "packUnorm1x16(x)" => EXACT, pack_unorm1x16(x), any(isnan(x)) => FIXED_NAN;
        "unpackUnorm1x16(w)" => SINGLE, unpack_unorm1x16(w as u16);
        "packSnorm1x16(x)" => EXACT, pack_snorm1x16(x), any(isnan(x)) => FIXED_NAN;
        "unpackSnorm1x16(w)" => SINGLE, unpack_snorm1x16(w as u16);
        "packUnorm2x4(v2)" => EXACT, pack_unorm2x4(v2), any(isnan(v2)) => FIXED_NAN;
        "unpackUnorm2x4(w)" => SINGLE, unpack_unorm2x4(w as u8);
        "packUnorm2x8(v2)" => EXACT, pack_unorm2x8(v2), any(isnan(v2)) => FIXED_NAN;
        "unpackUnorm2x8(w)" => SINGLE, unpack_unorm2x8(w as u16);
        "packSnorm2x8(v2)" => EXACT, pack_snorm2x8(v2), any(isnan(v2)) => FIXED_NAN;
        "unpackSnorm2x8(w)" => SINGLE, unpack_snorm2x8(w as u16);
        "packUnorm2x16(v2)" => EXACT, pack_unorm2x16(v2), any(isnan(v2)) => FIXED_NAN;
        "unpackUnorm2x16(w)" => SINGLE, unpack_unorm2x16(w as u32);
        "packSnorm2x16(v2)" => EXACT, pack_snorm2x16(v2), any(isnan(v2)) => FIXED_NAN;
        "unpackSnorm2x16(w)" => SINGLE, unpack_snorm2x16(w as u32);
        "packUnorm2x3_1x2(v3)" => EXACT, pack_unorm2x3_1x2(v3), any(isnan(v3)) => FIXED_NAN;
        "unpackUnorm2x3_1x2(w)" => SINGLE, unpack_unorm2x3_1x2(w as u8);
        "packUnorm1x5_1x6_1x5(v3)" => EXACT, pack_unorm1x5_1x6_1x5(v3), any(isnan(v3)) => FIXED_NAN;
        "unpackUnorm1x5_1x6_1x5(w)" => SINGLE, unpack_unorm1x5_1x6_1x5(w as u16);
        "packUnorm4x4(v4)" => EXACT, pack_unorm4x4(v4), any(isnan(v4)) => FIXED_NAN;
        "unpackUnorm4x4(w)" => SINGLE, unpack_unorm4x4(w as u16);
        "packUnorm3x5_1x1(v4)" => EXACT, pack_unorm3x5_1x1(v4), any(isnan(v4)) => FIXED_NAN;
        "unpackUnorm3x5_1x1(w)" => SINGLE, unpack_unorm3x5_1x1(w as u16);
        "packUnorm4x8(v4)" => EXACT, pack_unorm4x8(v4), any(isnan(v4)) => FIXED_NAN;
        "unpackUnorm4x8(w)" => SINGLE, unpack_unorm4x8(w as u32);
        "packSnorm4x8(v4)" => EXACT, pack_snorm4x8(v4), any(isnan(v4)) => FIXED_NAN;
        "unpackSnorm4x8(w)" => SINGLE, unpack_snorm4x8(w as u32);
        "packUnorm3x10_1x2(v4)" => EXACT, pack_unorm3x10_1x2(v4), any(isnan(v4)) => FIXED_NAN;
        "unpackUnorm3x10_1x2(w)" => SINGLE, unpack_unorm3x10_1x2(w as u32);
        "packSnorm3x10_1x2(v4)" => EXACT, pack_snorm3x10_1x2(v4), any(isnan(v4)) => FIXED_NAN;
        "unpackSnorm3x10_1x2(w)" => SINGLE, unpack_snorm3x10_1x2(w as u32);
        "packUnorm4x16(v4)" => EXACT, pack_unorm4x16(v4), any(isnan(v4)) => FIXED_NAN;
        "unpackUnorm4x16(w)" => SINGLE, unpack_unorm4x16(w);
        "packSnorm4x16(v4)" => EXACT, pack_snorm4x16(v4), any(isnan(v4)) => FIXED_NAN;
        "unpackSnorm4x16(w)" => SINGLE, unpack_snorm4x16(w);
        "unpackInt2x8(w)" => EXACT, unpack_int2x8(w as i16);
        "packInt2x8(i8vec2(w4))" => EXACT, pack_int2x8(w4.xy().cast::<i8>());
        "unpackUint2x8(w)" => EXACT, unpack_uint2x8(w as u16);
        "packUint2x8(u8vec2(w4))" => EXACT, pack_uint2x8(w4.xy().cast::<u8>());
        "unpackInt4x8(w)" => EXACT, unpack_int4x8(w as i32);
        "packInt4x8(i8vec4(w4))" => EXACT, pack_int4x8(w4.cast::<i8>());
        "unpackUint4x8(w)" => EXACT, unpack_uint4x8(w as u32);
        "packUint4x8(u8vec4(w4))" => EXACT, pack_uint4x8(w4.cast::<u8>());
        "unpackInt2x16(w)" => EXACT, unpack_int2x16(w as i32);
        "packInt2x16(i16vec2(w4))" => EXACT, pack_int2x16(w4.xy().cast::<i16>());
        "unpackUint2x16(w)" => EXACT, unpack_uint2x16(w as u32);
        "packUint2x16(u16vec2(w4))" => EXACT, pack_uint2x16(w4.xy().cast::<u16>());
        "unpackInt4x16(w)" => EXACT, unpack_int4x16(w as i64);
        "packInt4x16(i16vec4(w4))" => EXACT, pack_int4x16(w4.cast::<i16>());
        "unpackUint4x16(w)" => EXACT, unpack_uint4x16(w);
        "packUint4x16(u16vec4(w4))" => EXACT, pack_uint4x16(w4.cast::<u16>());
        "unpackInt2x32(w)" => EXACT, unpack_int2x32(w as i64);
        "packInt2x32(i32vec2(w4))" => EXACT, pack_int2x32(w4.xy().cast::<i32>());
        "unpackUint2x32(w)" => EXACT, unpack_uint2x32(w);
        "packUint2x32(u32vec2(w4))" => EXACT, pack_uint2x32(w4.xy().cast::<u32>());
        "unpackI3x10_1x2(w)" => EXACT, unpack_i3x10_1x2(w as u32);
        "packI3x10_1x2(i32vec4(w4))" => EXACT, pack_i3x10_1x2(w4.cast::<i32>());
        "unpackU3x10_1x2(w)" => EXACT, unpack_u3x10_1x2(w as u32);
        "packU3x10_1x2(u32vec4(w4))" => EXACT, pack_u3x10_1x2(w4.cast::<u32>());
        "packUnorm<uint16>(v3)" => EXACT, pack_unorm::<u16, _, _, _>(v3), any(isnan(v3)) => FIXED_NAN;
        "packSnorm<int8>(v3)" => EXACT, pack_snorm::<i8, _, _, _>(v3), any(isnan(v3)) => FIXED_NAN;
        "unpackUnorm<float>(u16vec4(w4))" => SINGLE, unpack_unorm::<f32, _, _, _>(w4.cast::<u16>());
        "unpackSnorm<float>(i8vec4(w4))" => SINGLE, unpack_snorm::<f32, _, _, _>(w4.cast::<i8>());

        "packHalf1x16(x)" => EXACT, pack_half1x16(x), ties(1) => HALF;
        "packHalf2x16(v2)" => EXACT, pack_half2x16(v2), ties(2) => HALF;
        "packHalf4x16(v4)" => EXACT, pack_half4x16(v4), ties(4) => HALF;
        "packHalf(v3)" => EXACT, pack_half(v3), ties(3) => HALF;
        "unpackHalf1x16(w)" => EXACT, unpack_half1x16(w as u16);
        "unpackHalf2x16(w)" => EXACT, unpack_half2x16(a);
        "unpackHalf4x16(w)" => EXACT, unpack_half4x16(w);
        "unpackHalf(u16vec4(w4))" => EXACT, unpack_half(w4.cast::<u16>());
        "packF3x9_E1x5(v3)" => EXACT, pack_f3x9_e1x5(v3), any(isnan(v3)) => FIXED_NAN, v3.max_element() > 32768.0 => "`packF3x9_E1x5`";
        "unpackF3x9_E1x5(w)" => EXACT, unpack_f3x9_e1x5(a);
        "packF2x11_1x10(vec3(x, 1, 0))" => EXACT, pack_f2x11_1x10(vec3(x, 1.0, 0.0)), !fits_small_float(x) => "`packF2x11_1x10`";
        "packF2x11_1x10(uintBitsToFloat(floatBitsToUint(v3) & 0x7ffc0000u))" => EXACT, pack_f2x11_1x10(small_floats),
            !all(small_floats.map(fits_small_float)) => "`packF2x11_1x10`";
        "unpackF2x11_1x10(w)" => EXACT, unpack_f2x11_1x10(a), odd_exponent => "`unpackF2x11_1x10`";
        "packRGBM(v3)" => LAST_DIGITS, pack_rgbm(v3), any(isnan(v3)) => FIXED_NAN, any(v3.map(f32::is_subnormal)) => "a step that would overflow or underflow";
        "unpackRGBM(v4)" => EXACT, unpack_rgbm(v4);
        "unpackDouble2x32(numbers[0])" => EXACT, unpack_double2x32(numbers[0]);
        "packDouble2x32(uvec2(w4))" => EXACT, pack_double2x32(uvec2(a, b));

        "floatBitsToInt(v4)" => EXACT, float_bits_to_int(v4);
        "floatBitsToUint(v4)" => EXACT, float_bits_to_uint(v4);
        "intBitsToFloat(int(a))" => EXACT, int_bits_to_float(a as i32);
        "uintBitsToFloat(a)" => EXACT, uint_bits_to_float(a);
        "abs(int(a) / 2)" => EXACT, abs(a as i32 / 2);
        "sign(int(a))" => EXACT, sign(a as i32);
        "BOTH(uaddCarry(a, b, low), low)" => EXACT, uadd_carry(a, b);
        "BOTH(usubBorrow(a, b, low), low)" => EXACT, usub_borrow(a, b);
        "umulExtended(a, b, high, low), BOTH(high, low)" => EXACT, umul_extended(a, b);
        "imulExtended(a, b, upper, lower), BOTH(upper, lower)" => EXACT, imul_extended(a as i32, b as i32);
        "bitfieldInterleave(uint8(w4.x), uint8(w4.y))" => EXACT, bitfield_interleave(w4.x as u8, w4.y as u8);
        "bitfieldInterleave(int16(w4.x), int16(w4.y))" => EXACT, bitfield_interleave(w4.x as i16, w4.y as i16);
        "bitfieldInterleave(uint32(w4.x), uint32(w4.y))" => EXACT, bitfield_interleave(w4.x as u32, w4.y as u32);
        "bitfieldInterleave(int8(w4.x), int8(w4.y), int8(w4.z))" => EXACT, bitfield_interleave3(w4.x as i8, w4.y as i8, w4.z as i8);
        "bitfieldInterleave(uint16(w4.x), uint16(w4.y), uint16(w4.z))" => EXACT, bitfield_interleave3(w4.x as u16, w4.y as u16, w4.z as u16);
        "bitfieldInterleave(uint32(w4.x), uint32(w4.y), uint32(w4.z))" => EXACT, bitfield_interleave3(w4.x as u32, w4.y as u32, w4.z as u32);
        "bitfieldInterleave(uint8(w4.x), uint8(w4.y), uint8(w4.z), uint8(w4.w))" => EXACT, bitfield_interleave4(w4.x as u8, w4.y as u8, w4.z as u8, w4.w as u8);
        "bitfieldInterleave(int16(w4.x), int16(w4.y), int16(w4.z), int16(w4.w))" => EXACT, bitfield_interleave4(w4.x as i16, w4.y as i16, w4.z as i16, w4.w as i16);
        "bitfieldDeinterleave(uint16(w))" => EXACT, bitfield_deinterleave(w as u16);
        "bitfieldDeinterleave(a)" => EXACT, bitfield_deinterleave(a);
        "bitfieldDeinterleave(w)" => EXACT, bitfield_deinterleave(w);
    }
}
