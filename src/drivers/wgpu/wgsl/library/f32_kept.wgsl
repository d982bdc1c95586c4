// `f32` on a GPU that flushes subnormal numbers: an operation that may have met one is done again.

// Multiplies a number below 2^-63 by 2^64. The constant is 2^-62, whose last digit is then that of a subnormal number.
fn f32_magnify(a: u32) -> u32 {
    let subnormal = f32_sub_native(f32_magnitude(a) | 0x20800000u, 0x20800000u) | (a & SIGN);
    return select(a + (64u << 23u), subnormal, (a & F32_INFINITY) == 0u);
}

fn f32_add_tiny(a: u32, b: u32) -> u32 {
    let sum = f32_add_native(f32_magnify(a), f32_magnify(b));
    let subnormal = (f32_add_native(f32_magnitude(sum), 0x20800000u) - 0x20800000u) | (sum & SIGN);
    return select(sum - (64u << 23u), subnormal, f32_magnitude(sum) < 0x20800000u);
}

// Beside a number from 2^-63 on, a subnormal one changes nothing, and no sum is subnormal.
fn f32_are_tiny(a: u32, b: u32) -> bool {
    return f32_is_within(f32_magnitude(a | b), 1u, 0x1fffffffu);
}

fn f32_add_kept(a: u32, b: u32) -> u32 {
    var sum = f32_add_native(a, b);
    if f32_are_tiny(a, b) {
        sum = f32_add_tiny(a, b);
    }
    return sum;
}

fn f32_sub_kept(a: u32, b: u32) -> u32 {
    var difference = f32_sub_native(a, b);
    if f32_are_tiny(a, b) {
        difference = f32_add_tiny(a, b ^ SIGN);
    }
    return difference;
}

// A factor that was flushed leaves zero, or NaN beside an infinite one.
fn f32_may_be_flushed(product: u32) -> bool {
    return 2u * product - 2u * F32_LEAST_NORMAL > 2u * (F32_INFINITY - F32_LEAST_NORMAL);
}

// The smaller factor is then below 2^-63. A fused addition rounds the magnified product to a subnormal number's digits.
fn f32_mul_rescaled(a: u32, b: u32) -> u32 {
    var product = f32_mul_native(a, b);
    if f32_may_be_flushed(product) {
        let least = f32_magnify(min(f32_magnitude(a), f32_magnitude(b)));
        let most = max(f32_magnitude(a), f32_magnitude(b));
        let magnified = f32_mul_native(least, most);
        let subnormal = f32_fma_native(least, most, 0x20800000u) - 0x20800000u;
        product = select(f32_mul_native(magnified, 0x1f800000u), subnormal, magnified <= 0x20800000u) | ((a ^ b) & SIGN);
    }
    return product;
}

fn f32_mul_kept(a: u32, b: u32) -> u32 {
    var product = f32_mul_native(a, b);
    if f32_may_be_flushed(product) {
        if min(f32_magnitude(a), f32_magnitude(b)) != 0u {
            product = f32_mul_soft(a, b);
        }
    }
    return product;
}

fn f32_fma_kept(a: u32, b: u32, c: u32) -> u32 {
    var sum = f32_fma_native(a, b, c);
    // Zero wraps around, and so is not the least.
    let least = min(min((a << 1u) - 1u, (b << 1u) - 1u), (c << 1u) - 1u);
    // With larger operands, a sum of zero is exact.
    if least < (0x2f800000u << 1u) {
        if (least < (F32_LEAST_NORMAL << 1u) - 1u) | ((sum & F32_INFINITY) == 0u) {
            sum = f32_fma_soft(a, b, c);
        }
    }
    return sum;
}
