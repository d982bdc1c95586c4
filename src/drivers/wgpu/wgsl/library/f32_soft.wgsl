// `f32` in integers. Where the hardware's floats appear, they only estimate digits, which a remainder corrects.

// The digits start at bit 23, even of a subnormal number. The exponent has its bias.
struct F32Parts {
    digits: u32,
    exponent: i32,
}

fn f32_parts(a: u32) -> F32Parts {
    let field = (a >> 23u) & 0xffu;
    let digits = (a & 0x7fffffu) | (min(field, 1u) << 23u);
    let shift = countLeadingZeros(digits) - 8u;
    return F32Parts(digits << shift, i32(max(field, 1u)) - i32(shift));
}

// The digits start at bit 30, and their last is set if any below it is.
fn f32_round(sign: u32, exponent: i32, digits: u32) -> u32 {
    let shift = u32(clamp(1 - exponent, 0, 31));
    let kept = (digits >> shift) | u32(((digits >> shift) << shift) != digits);
    let rounded = (kept + 0x3fu + ((kept >> 7u) & 1u)) >> 7u;
    return min((u32(clamp(exponent, 1, 255) - 1) << 23u) + rounded, F32_INFINITY) | sign;
}

fn f32_mul_soft(a: u32, b: u32) -> u32 {
    let sign = (a ^ b) & SIGN;
    let x = f32_parts(a);
    let y = f32_parts(b);
    let product = u32_mul_wide(x.digits << 8u, y.digits << 7u);
    let is_short = 1u - (product.y >> 30u);
    let rounded = f32_round(sign, x.exponent + y.exponent - 126 - i32(is_short), (product.y << is_short) | min(product.x, 1u));
    let least = min(f32_magnitude(a), f32_magnitude(b));
    let most = max(f32_magnitude(a), f32_magnitude(b));
    return select(select(rounded, sign, least == 0u), select(most | sign, F32_NAN, least == 0u), most >= F32_INFINITY);
}

fn f32_fma_soft(a: u32, b: u32, c: u32) -> u32 {
    let x = f32_parts(a);
    let y = f32_parts(b);
    let digits = u32_mul_wide(x.digits << 7u, y.digits << 7u);
    let exponent = select(x.exponent + y.exponent - 253, NO_EXPONENT, digits.y == 0u);
    let sum = f32_from_wide(wide_sum(Wide((a ^ b) & SIGN, exponent, digits), f32_wide(c)));
    let most = max(f32_magnitude(a), f32_magnitude(b));
    let is_undefined = (digits.y == 0u) | (f32_magnitude(c) > F32_INFINITY) | ((c ^ ((a ^ b) & SIGN)) == (SIGN | F32_INFINITY));
    let endless = select(most | ((a ^ b) & SIGN), F32_NAN, is_undefined);
    return select(select(sum, c, f32_magnitude(c) >= F32_INFINITY), endless, most >= F32_INFINITY);
}

// Returns the integer that is nearest to an estimate.
fn nearest(estimate: f32) -> u32 {
    return bitcast<u32>(i32(floor(estimate + 0.5)));
}

fn f32_div_soft(a: u32, b: u32) -> u32 {
    let sign = (a ^ b) & SIGN;
    let x = f32_parts(a);
    let y = f32_parts(b);
    let is_short = u32(x.digits < y.digits);
    let dividend = x.digits << is_short;
    let reciprocal = 1.0 / f32(max(y.digits, 1u));
    var quotient = u32(f32(dividend) * reciprocal * 33554432.0);
    quotient += nearest(f32(bitcast<i32>((dividend << 25u) - quotient * y.digits)) * reciprocal);
    let rest = (dividend << 25u) - quotient * y.digits;
    let rounded = f32_round(sign, x.exponent - y.exponent + 127 - i32(is_short), ((quotient - (rest >> 31u)) << 5u) | min(rest, 1u));
    let above = f32_magnitude(a);
    let below = f32_magnitude(b);
    let is_zero = (above == 0u) | (below == F32_INFINITY);
    let is_infinite = (above == F32_INFINITY) | (below == 0u);
    let is_undefined = (is_zero & is_infinite) | (max(above, below) > F32_INFINITY);
    return select(select(select(rounded, sign, is_zero), sign | F32_INFINITY, is_infinite), F32_NAN, is_undefined);
}

fn f32_sqrt_soft(a: u32) -> u32 {
    let x = f32_parts(a);
    let digits = x.digits << u32((x.exponent + 1) & 1);
    let reciprocal = inverseSqrt(f32(max(digits, 1u)) * 33554432.0);
    var root = u32(f32(digits) * 33554432.0 * reciprocal);
    root += nearest(f32(bitcast<i32>((digits << 25u) - root * root)) * 0.5 * reciprocal);
    let rest = (digits << 25u) - root * root;
    // No root is halfway between two floats, or subnormal.
    let rounded = (u32((x.exponent + 125) >> 1u) << 23u) + ((root - (rest >> 31u) + 1u) >> 1u);
    return select(select(rounded, F32_NAN, a > F32_INFINITY), a, (f32_magnitude(a) == 0u) | (a == F32_INFINITY));
}
