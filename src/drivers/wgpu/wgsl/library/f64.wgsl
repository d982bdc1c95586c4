// An `f64` is its bits, the low word first. Only the functions that end in `native` need a GPU that has the type.

// Its high word.
const F64_INFINITY = 0x7ff00000u;

const F64_NAN = vec2(0u, 0x7ff80000u);

fn hide_pair(bits: vec2<u32>) -> vec2<u32> {
    return vec2(bits.x, hide(bits.y));
}

// Returns a word that is zero only for zero, and above `F64_INFINITY` only for NaN.
fn f64_class(a: vec2<u32>) -> u32 {
    return (a.y & MAGNITUDE) | min(a.x, 1u);
}

fn f64_key(a: vec2<u32>) -> vec2<u32> {
    return i64_negate_if(vec2(a.x, a.y & MAGNITUDE), a.y >= SIGN);
}

fn f64_are_ordered(a: vec2<u32>, b: vec2<u32>) -> bool {
    return max(f64_class(a), f64_class(b)) <= F64_INFINITY;
}

fn f64_less(a: vec2<u32>, b: vec2<u32>) -> bool {
    return f64_are_ordered(a, b) & i64_less(f64_key(a), f64_key(b));
}

fn f64_at_most(a: vec2<u32>, b: vec2<u32>) -> bool {
    return f64_are_ordered(a, b) & !i64_less(f64_key(b), f64_key(a));
}

fn f64_equal(a: vec2<u32>, b: vec2<u32>) -> bool {
    return f64_are_ordered(a, b) & u64_equal(f64_key(a), f64_key(b));
}

fn f64_from_f32(a: u32) -> vec2<u32> {
    let x = f32_parts(a);
    let finite = select((u32(x.exponent + 895) << 20u) + (x.digits >> 3u), 0u, x.digits == 0u);
    let high = select(finite, F64_INFINITY | (x.digits >> 3u), f32_magnitude(a) >= F32_INFINITY);
    return vec2(x.digits << 29u, high | (a & SIGN));
}

fn f32_from_f64(a: vec2<u32>) -> u32 {
    let x = f64_wide(a);
    let rounded = f32_round(x.sign, x.exponent + 127, (x.digits.y << 1u) | min(x.digits.x, 1u));
    return select(rounded, F32_NAN, f64_class(a) > F64_INFINITY);
}

fn as_double(bits: vec2<u32>) -> f64 {
    return bitcast<f64>(u64(bits.x) | (u64(bits.y) << 32u));
}

fn hidden_double(value: f64) -> vec2<u32> {
    let bits = bitcast<u64>(value);
    return hide_pair(vec2(u32(bits), u32(bits >> 32u)));
}

fn f64_add_native(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    return hidden_double(as_double(a) + as_double(b));
}

fn f64_mul_native(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    return hidden_double(as_double(a) * as_double(b));
}

fn f64_fma_native(a: vec2<u32>, b: vec2<u32>, c: vec2<u32>) -> vec2<u32> {
    return hidden_double(fma(as_double(a), as_double(b), as_double(c)));
}

fn f64_div_native(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    return hidden_double(as_double(a) / as_double(b));
}

fn f64_sqrt_native(a: vec2<u32>) -> vec2<u32> {
    return hidden_double(sqrt(as_double(a)));
}
