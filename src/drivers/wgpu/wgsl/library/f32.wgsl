// An `f32` is its bits. Shader compilers reorder and fuse what they can see, so each result is hidden from them.

// The entry point sets it to zero, from the arguments.
var<private> hidden_zero: u32;

const MAGNITUDE = 0x7fffffffu;

const F32_INFINITY = 0x7f800000u;

const F32_NAN = 0x7fc00000u;

const F32_LEAST_NORMAL = 0x00800000u;

fn hide(bits: u32) -> u32 {
    return bits + hidden_zero;
}

fn float(bits: u32) -> f32 {
    return bitcast<f32>(bits);
}

fn hidden(value: f32) -> u32 {
    return hide(bitcast<u32>(value));
}

// With a mask that it knows, a compiler would test for zero as a float, and take a subnormal number for one.
fn f32_magnitude(a: u32) -> u32 {
    return a & hide(MAGNITUDE);
}

// Orders floats as signed integers, with both zeros equal.
fn f32_key(a: u32) -> i32 {
    return bitcast<i32>(select(a, SIGN - a, a >= SIGN));
}

fn f32_less(a: u32, b: u32) -> bool {
    return (f32_key(a) < f32_key(b)) & (f32_key(a) >= -i32(F32_INFINITY)) & (f32_key(b) <= i32(F32_INFINITY));
}

fn f32_at_most(a: u32, b: u32) -> bool {
    return (f32_key(a) <= f32_key(b)) & (f32_key(a) >= -i32(F32_INFINITY)) & (f32_key(b) <= i32(F32_INFINITY));
}

fn f32_equal(a: u32, b: u32) -> bool {
    return ((a == b) & (f32_magnitude(b) <= F32_INFINITY)) | (f32_magnitude(a | b) == 0u);
}

// Tests for one of the floats from `least` to `most`, which are not negative.
fn f32_is_within(a: u32, least: u32, most: u32) -> bool {
    return a - least <= most - least;
}

// Tests for a float below a `bound` that is positive.
fn f32_is_below(a: u32, bound: u32) -> bool {
    return i32_less(a, bound) & (a <= (SIGN | F32_INFINITY));
}

fn f32_add_native(a: u32, b: u32) -> u32 {
    return hidden(float(a) + float(b));
}

fn f32_sub_native(a: u32, b: u32) -> u32 {
    return hidden(float(a) - float(b));
}

fn f32_mul_native(a: u32, b: u32) -> u32 {
    return hidden(float(a) * float(b));
}

fn f32_fma_native(a: u32, b: u32, c: u32) -> u32 {
    return hidden(fma(float(a), float(b), float(c)));
}

// Between 2^-62 and 2^62, where no quotient or remainder is subnormal.
fn f32_are_moderate(a: u32, b: u32) -> bool {
    return max(2u * a - 0x41000000u, 2u * b - 0x41000000u) <= 0x7c000000u;
}

// A refined estimate is right, or a hair over half a digit off. Twice its error then leads to the right neighbour.
// The result may come from integers, which hides it well enough.
fn f32_div_fused(a: u32, b: u32) -> u32 {
    let divisor = float(b);
    let reciprocal = 1.0 / divisor;
    let estimate = float(hidden(float(a) * reciprocal));
    let refined = fma(fma(-divisor, estimate, float(a)), reciprocal, estimate);
    let rest = fma(-divisor, refined, float(a));
    let other = fma(rest, 2.0 * reciprocal, refined);
    var quotient = bitcast<u32>(select(refined, other, abs(fma(-divisor, other, float(a))) < abs(rest)));
    if !f32_are_moderate(a, b) {
        quotient = (a ^ b) & SIGN;
        if (f32_magnitude(a) != 0u) | !f32_are_moderate(b, b) {
            quotient = f32_div_soft(a, b);
        }
    }
    return quotient;
}

// The same, with Tuckerman's test: the product of two neighbours parts the numbers whose roots round to each.
fn f32_sqrt_fused(a: u32) -> u32 {
    let reciprocal = inverseSqrt(float(a));
    let estimate = float(hidden(float(a) * reciprocal));
    let refined = fma(fma(-estimate, estimate, float(a)), 0.5 * reciprocal, estimate);
    let rest = fma(-refined, refined, float(a));
    let other = fma(rest, reciprocal, refined);
    var root = bitcast<u32>(select(refined, other, (fma(-refined, other, float(a)) > 0.0) == (rest > 0.0)));
    if !f32_is_within(a, 0x20000000u, 0x7e000000u) {
        root = a;
        if a != 0u {
            root = f32_sqrt_soft(a);
        }
    }
    return root;
}

// A conversion may round either way, but each half is exact.
fn f32_from_u32(a: u32) -> u32 {
    return f32_add_native(hidden(f32(a & 0xffff0000u)), hidden(f32(a & 0xffffu)));
}

fn f32_from_i32(a: u32) -> u32 {
    return f32_add_native(hidden(f32(bitcast<i32>(a & 0xffff0000u))), hidden(f32(a & 0xffffu)));
}

// Saturates at `most`, and at minus `least`.
fn f32_truncate(a: u32, most: u32, least: u32) -> u32 {
    let magnitude = f32_magnitude(a);
    let beyond = select(0xffffffffu, 0u, magnitude > F32_INFINITY);
    let whole = select(u32(float(min(magnitude, 0x4f7fffffu))), beyond, magnitude > 0x4f7fffffu);
    return select(min(whole, most), 0u - min(whole, least), a >= SIGN);
}
