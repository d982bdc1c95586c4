// The arithmetic of `f64` in integers. Where the hardware's floats appear, they only estimate digits.

fn f64_signed(sign: u32, high: u32) -> vec2<u32> {
    return vec2(0u, high | sign);
}

// One of them must be infinite or NaN.
fn f64_add_endless(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    let cancels = (f64_class(a) == f64_class(b)) & (a.y != b.y);
    return select(select(a, b, f64_class(b) > f64_class(a)), F64_NAN, cancels);
}

fn f64_add_soft(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    let sum = f64_from_wide(wide_sum(f64_wide(a), f64_wide(b)));
    return select(sum, f64_add_endless(a, b), max(f64_class(a), f64_class(b)) >= F64_INFINITY);
}

// Returns the product if a factor is infinite or NaN, and else `otherwise`.
fn f64_mul_endless(a: vec2<u32>, b: vec2<u32>, otherwise: vec2<u32>) -> vec2<u32> {
    let most = max(f64_class(a), f64_class(b));
    let endless = select(f64_signed((a.y ^ b.y) & SIGN, most), F64_NAN, min(f64_class(a), f64_class(b)) == 0u);
    return select(otherwise, endless, most >= F64_INFINITY);
}

fn f64_mul_soft(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    let x = wide_normalized(f64_wide(a));
    let y = wide_normalized(f64_wide(b));
    let product = u64_mul_wide(x.digits, y.digits);
    let digits = vec2(product.z | min(product.x | product.y, 1u), product.w);
    return f64_mul_endless(a, b, f64_from_wide(Wide(x.sign ^ y.sign, x.exponent + y.exponent + 3, digits)));
}

fn wide_select(otherwise: Wide, a: Wide, is_chosen: bool) -> Wide {
    let exponent = select(otherwise.exponent, a.exponent, is_chosen);
    return Wide(select(otherwise.sign, a.sign, is_chosen), exponent, select(otherwise.digits, a.digits, is_chosen));
}

// The product is two exact halves. Of those and `c`, two that may cancel are added first, or else the two smaller.
fn f64_fma_soft(a: vec2<u32>, b: vec2<u32>, c: vec2<u32>) -> vec2<u32> {
    let x = wide_normalized(f64_wide(a));
    let y = wide_normalized(f64_wide(b));
    let z = wide_normalized(f64_wide(c));
    let product = u64_mul_wide(x.digits, y.digits);
    let sign = x.sign ^ y.sign;
    let high = wide_normalized(Wide(sign, x.exponent + y.exponent + 3, vec2(product.z & ~0x7fu, product.w)));
    let rest = u64_shr(product.xy, 18u) | vec2(0u, (product.z & 0x7fu) << 14u);
    let low = wide_normalized(Wide(sign, x.exponent + y.exponent - 43, rest));
    let is_high_last = high.exponent - z.exponent > 3;
    let is_addend_last = z.exponent - high.exponent > 3;
    let first = wide_sum(wide_select(high, low, is_high_last), wide_select(z, low, is_addend_last));
    let last = wide_select(wide_select(low, high, is_high_last), z, is_addend_last);
    let sum = f64_from_wide(wide_sum(wide_normalized(first), last));
    let endless = f64_mul_endless(a, b, vec2(0u));
    return select(sum, f64_add_endless(endless, c), max(f64_class(endless), f64_class(c)) >= F64_INFINITY);
}

fn i64_estimate(a: vec2<u32>) -> f32 {
    return f32(bitcast<i32>(a.y)) * 4294967296.0 + f32(a.x);
}

// Appends 18 digits, which may be negative.
fn u64_append(digits: vec2<u32>, more: u32) -> vec2<u32> {
    return u64_add(u64_shl(digits, 18u), i64_from_i32(more));
}

// Rounds 55 digits, which are one too large if their remainder is negative.
fn f64_from_digits(sign: u32, exponent: i32, digits: vec2<u32>, rest: vec2<u32>) -> vec2<u32> {
    let below = u64_shl(u64_sub(digits, vec2(rest.y >> 31u, 0u)), 7u);
    return f64_from_wide(Wide(sign, exponent, below | vec2(u32(!u64_is_zero(rest)), 0u)));
}

fn f64_div_soft(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    let x = wide_normalized(f64_wide(a));
    let y = wide_normalized(f64_wide(b));
    let sign = x.sign ^ y.sign;
    let divisor = u64_shr(y.digits, 9u);
    let is_short = u32(u64_less(x.digits, y.digits));
    let reciprocal = 262144.0 / max(i64_estimate(divisor), 1.0);
    var rest = u64_shr(x.digits, 9u - is_short);
    var quotient = vec2(0u);
    for (var part = 0u; part < 3u; part++) {
        let more = nearest(i64_estimate(rest) * reciprocal);
        rest = u64_sub(u64_shl(rest, 18u), u64_mul(i64_from_i32(more), divisor));
        quotient = u64_append(quotient, more);
    }
    let rounded = f64_from_digits(sign, x.exponent - y.exponent - i32(is_short), quotient, rest);
    let is_zero = (f64_class(a) == 0u) | (f64_class(b) == F64_INFINITY);
    let is_infinite = (f64_class(a) == F64_INFINITY) | (f64_class(b) == 0u);
    let defined = select(select(rounded, f64_signed(sign, 0u), is_zero), f64_signed(sign, F64_INFINITY), is_infinite);
    return select(defined, F64_NAN, (is_zero & is_infinite) | !f64_are_ordered(a, b));
}

// Newton's steps, on the root of the first 38 digits, then of 74 and of 110.
fn f64_sqrt_soft(a: vec2<u32>) -> vec2<u32> {
    let x = wide_normalized(f64_wide(a));
    let digits = u64_shr(x.digits, 9u - u32(x.exponent & 1));
    let estimate = sqrt(max(i64_estimate(digits), 1.0)) * 0.00390625;
    let first = vec2(nearest(estimate), 0u);
    let first_rest = u64_sub(digits, u64_shl(u64_mul(first, first), 16u));
    let second = u64_append(first, nearest(i64_estimate(first_rest) * 2.0 / estimate));
    let second_rest = u64_sub(u64_shl(digits, 20u), u64_mul(second, second));
    let root = u64_append(second, nearest(i64_estimate(second_rest) * 0.5 / estimate));
    let rounded = f64_from_digits(0u, x.exponent >> 1u, root, u64_sub(u64_shl(digits, 56u), u64_mul(root, root)));
    let is_undefined = (a.y >= SIGN) | (f64_class(a) > F64_INFINITY);
    let is_itself = (f64_class(a) == 0u) | u64_equal(a, vec2(0u, F64_INFINITY));
    return select(select(rounded, F64_NAN, is_undefined), a, is_itself);
}
