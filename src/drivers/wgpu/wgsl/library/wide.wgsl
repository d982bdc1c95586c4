// A finite number with more digits and range than an `f64`: `digits * 2^(exponent - 61)`.
// The last digit is set if any were lost below it, so that a later rounding is that of the exact number.
struct Wide {
    sign: u32,
    exponent: i32,
    digits: vec2<u32>,
}

// That of zero.
const NO_EXPONENT = -9999;

// The digits must be below 2^63.
fn wide_shifted(digits: vec2<u32>, count: i32) -> vec2<u32> {
    let shift = u32(clamp(count, 0, 63));
    let kept = u64_shr(digits, shift);
    return kept | vec2(u32(!u64_equal(u64_shl(kept, shift), digits)), 0u);
}

// Moves the first digit to bit 61.
fn wide_normalized(a: Wide) -> Wide {
    let zeros = u64_leading_zeros(a.digits);
    let top = u64_shl(a.digits, zeros & 63u);
    let exponent = select(a.exponent + 2 - i32(zeros), NO_EXPONENT, zeros == 64u);
    return Wide(a.sign, exponent, u64_shr(top, 2u) | vec2(min(top.x & 3u, 1u), 0u));
}

// The digits of both must be below 2^62.
fn wide_sum(a: Wide, b: Wide) -> Wide {
    let is_first = a.exponent >= b.exponent;
    let larger = select(b.digits, a.digits, is_first);
    let smaller = wide_shifted(select(a.digits, b.digits, is_first), abs(a.exponent - b.exponent));
    let sum = u64_add(larger, i64_negate_if(smaller, a.sign != b.sign));
    let sign = select(select(b.sign, a.sign, is_first) ^ (sum.y & SIGN), a.sign & b.sign, u64_is_zero(sum));
    return Wide(sign, max(a.exponent, b.exponent), i64_abs(sum));
}

fn f32_wide(a: u32) -> Wide {
    let x = f32_parts(a);
    return Wide(a & SIGN, select(x.exponent - 127, NO_EXPONENT, x.digits == 0u), vec2(0u, x.digits << 6u));
}

fn f32_from_wide(a: Wide) -> u32 {
    let x = wide_normalized(a);
    return f32_round(x.sign, x.exponent + 127, (x.digits.y << 1u) | min(x.digits.x, 1u));
}

fn f64_wide(a: vec2<u32>) -> Wide {
    let field = (a.y >> 20u) & 0x7ffu;
    let digits = vec2(a.x, (a.y & 0xfffffu) | (min(field, 1u) << 20u));
    return Wide(a.y & SIGN, i32(max(field, 1u)) - 1023, u64_shl(digits, 9u));
}

fn f64_from_wide(a: Wide) -> vec2<u32> {
    let x = wide_normalized(a);
    let kept = wide_shifted(x.digits, -1022 - x.exponent);
    let rounded = u64_shr(u64_add(kept, vec2(0xffu + ((kept.x >> 9u) & 1u), 0u)), 9u);
    let high = (u32(clamp(x.exponent, -1022, 1024) + 1022) << 20u) + rounded.y;
    return select(vec2(rounded.x, high), vec2(0u, F64_INFINITY), high >= F64_INFINITY) | vec2(0u, x.sign);
}

fn u64_wide(a: vec2<u32>) -> Wide {
    return Wide(0u, 61, a);
}

fn i64_wide(a: vec2<u32>) -> Wide {
    return Wide(a.y & SIGN, 61, i64_abs(a));
}

// Saturates at `most`, and at minus `least`. The first digit must be at bit 61, unless the number is below 1.
fn wide_truncate(a: Wide, is_nan: bool, most: vec2<u32>, least: vec2<u32>) -> vec2<u32> {
    let whole = u64_shr(u64_shl(a.digits, 2u), u32(63 - a.exponent) & 63u);
    let limit = select(most, least, a.sign != 0u);
    let magnitude = select(whole, limit, (a.exponent > 63) | u64_less(limit, whole));
    return select(i64_negate_if(magnitude, a.sign != 0u), vec2(0u), is_nan | (a.exponent < 0));
}

fn f32_truncate_wide(a: u32, most: vec2<u32>, least: vec2<u32>) -> vec2<u32> {
    return wide_truncate(f32_wide(a), f32_magnitude(a) > F32_INFINITY, most, least);
}

fn f64_truncate_wide(a: vec2<u32>, most: vec2<u32>, least: vec2<u32>) -> vec2<u32> {
    return wide_truncate(f64_wide(a), f64_class(a) > F64_INFINITY, most, least);
}
