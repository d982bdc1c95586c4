// Integers. One of up to 32 bits is a `u32`, with its sign extended, and one of 64 bits is two, the low one first.

const SIGN = 0x80000000u;

fn i32_less(a: u32, b: u32) -> bool {
    return bitcast<i32>(a) < bitcast<i32>(b);
}

fn i32_shr(a: u32, count: u32) -> u32 {
    return bitcast<u32>(bitcast<i32>(a) >> count);
}

fn i32_abs(a: u32) -> u32 {
    return select(a, 0u - a, a >= SIGN);
}

fn u32_div(a: u32, b: u32) -> u32 {
    return select(a / max(b, 1u), 0u, b == 0u);
}

fn u32_rem(a: u32, b: u32) -> u32 {
    return a - u32_div(a, b) * b;
}

// Drivers disagree about negative operands.
fn i32_div(a: u32, b: u32) -> u32 {
    let quotient = u32_div(i32_abs(a), i32_abs(b));
    return select(quotient, 0u - quotient, (a ^ b) >= SIGN);
}

fn i32_rem(a: u32, b: u32) -> u32 {
    return a - i32_div(a, b) * b;
}

fn u32_mul_wide(a: u32, b: u32) -> vec2<u32> {
    let low = (a & 0xffffu) * (b & 0xffffu);
    let first = (a >> 16u) * (b & 0xffffu) + (low >> 16u);
    let second = (a & 0xffffu) * (b >> 16u) + (first & 0xffffu);
    return vec2(a * b, (a >> 16u) * (b >> 16u) + (first >> 16u) + (second >> 16u));
}

fn i64_from_i32(a: u32) -> vec2<u32> {
    return vec2(a, i32_shr(a, 31u));
}

fn u64_is_zero(a: vec2<u32>) -> bool {
    return (a.x | a.y) == 0u;
}

fn u64_equal(a: vec2<u32>, b: vec2<u32>) -> bool {
    return (a.x == b.x) & (a.y == b.y);
}

fn u64_less(a: vec2<u32>, b: vec2<u32>) -> bool {
    return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x));
}

fn i64_less(a: vec2<u32>, b: vec2<u32>) -> bool {
    return i32_less(a.y, b.y) | ((a.y == b.y) & (a.x < b.x));
}

fn u64_add(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    let low = a.x + b.x;
    return vec2(low, a.y + b.y + u32(low < a.x));
}

fn u64_sub(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    return vec2(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

fn i64_negate_if(a: vec2<u32>, is_negated: bool) -> vec2<u32> {
    return select(a, u64_sub(vec2(0u), a), is_negated);
}

fn i64_abs(a: vec2<u32>) -> vec2<u32> {
    return i64_negate_if(a, a.y >= SIGN);
}

fn u64_mul(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    let low = u32_mul_wide(a.x, b.x);
    return vec2(low.x, low.y + a.x * b.y + a.y * b.x);
}

// Both must be below 2^63.
fn u64_mul_wide(a: vec2<u32>, b: vec2<u32>) -> vec4<u32> {
    let low = u32_mul_wide(a.x, b.x);
    let middle = u64_add(u64_add(u32_mul_wide(a.x, b.y), u32_mul_wide(a.y, b.x)), vec2(low.y, 0u));
    return vec4(low.x, middle.x, u64_add(u32_mul_wide(a.y, b.y), vec2(middle.y, 0u)));
}

// The count of each shift is below 64.
fn u64_shl(a: vec2<u32>, count: u32) -> vec2<u32> {
    let within = count & 31u;
    let low = a.x << within;
    let high = (a.y << within) | ((a.x >> 1u) >> (31u - within));
    return select(vec2(low, high), vec2(0u, low), count >= 32u);
}

fn u64_shr(a: vec2<u32>, count: u32) -> vec2<u32> {
    let within = count & 31u;
    let high = a.y >> within;
    let low = (a.x >> within) | ((a.y << 1u) << (31u - within));
    return select(vec2(low, high), vec2(high, 0u), count >= 32u);
}

fn i64_shr(a: vec2<u32>, count: u32) -> vec2<u32> {
    let signs = vec2(i32_shr(a.y, 31u));
    return u64_shr(a ^ signs, count) ^ signs;
}

fn u64_leading_zeros(a: vec2<u32>) -> u32 {
    return countLeadingZeros(select(a.y, a.x, a.y == 0u)) + select(0u, 32u, a.y == 0u);
}

fn u64_div(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    var quotient = vec2(u32_div(a.x, b.x), 0u);
    if ((a.y | b.y) != 0u) & !u64_is_zero(b) {
        quotient = vec2(0u);
        var rest = a;
        for (var bit = u64_leading_zeros(b) - u64_leading_zeros(a); bit < 64u; bit--) {
            let multiple = u64_shl(b, bit);
            let fits = !u64_less(rest, multiple);
            rest = select(rest, u64_sub(rest, multiple), fits);
            quotient = u64_shl(quotient, 1u) | vec2(u32(fits), 0u);
        }
    }
    return select(quotient, vec2(0u), u64_is_zero(b));
}

fn u64_rem(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    return u64_sub(a, u64_mul(u64_div(a, b), b));
}

fn i64_div(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    return i64_negate_if(u64_div(i64_abs(a), i64_abs(b)), (a.y ^ b.y) >= SIGN);
}

fn i64_rem(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    return u64_sub(a, u64_mul(i64_div(a, b), b));
}
