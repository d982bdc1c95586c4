//! The everyday methods of floats and integers, and `as`.

use alinea::{Vec4, formula, vec4};

use crate::Input;

agree!(floats spliced powers bits saturation division);

/// Folds a number into 24 bits, so that an `f32` shows any change in it.
#[formula]
fn mix(hash: &mut u64, number: u64) {
    *hash = (*hash ^ number).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
}

#[formula]
fn shown(hash: u64) -> Vec4 {
    vec4((hash & 0xff_ffff) as f32, (hash >> 24 & 0xff_ffff) as f32, (hash >> 48) as f32, 0.0)
}

#[formula]
fn floats(Input { v, n, .. }: Input, _: &[Vec4]) -> Vec4 {
    let wide = f64::from(v.x) * n as f64;
    let (sin, cos) = wide.sin_cos();
    vec4(
        (sin * cos.abs().log(3.0)) as f32,
        v.y.clamp(-0.5, 1.0).to_degrees() + v.z.rem_euclid(0.3) + v.w.fract().signum(),
        v.x.min(v.y).copysign(v.z).mul_add(std::f32::consts::PI, v.w.round()) + v.x.midpoint(v.w),
        (v.x * 200.0) as u8 as f32 + (wide as i16) as f32 + f32::from_bits(v.y.to_bits() ^ 1 << 31),
    )
}

/// LLVM 22 gets this wrong on AVX-512 if it may join the splice with its selection.
#[formula]
fn spliced(Input { v, k, n }: Input, _: &[Vec4]) -> Vec4 {
    let mut word = (k * 7).wrapping_add(n as u32).wrapping_mul(k).wrapping_add(1);
    if k % 2 == 0 {
        word = word & 0xff0 | n as u32 & !0xff0;
    }
    shown(word as u64) + v.round()
}

#[formula]
fn powers(Input { v, k, .. }: Input, _: &[Vec4]) -> Vec4 {
    let power = k as i32 - 20;
    vec4(v.x.powi(power), (v.y as f64).powi(power) as f32, v.z.powi(3), 3u32.pow(k % 20) as f32)
}

#[formula]
fn bits(Input { k, n, .. }: Input, _: &[Vec4]) -> Vec4 {
    let (mut hash, u, byte) = (0, n as u32, n as u8);
    for count in [
        n.count_ones(),
        u.leading_zeros(),
        n.trailing_zeros(),
        byte.leading_ones(),
        (u | 1).ilog2(),
    ] {
        mix(&mut hash, count as u64);
    }
    for word in [
        u.rotate_left(k),
        u.swap_bytes(),
        u.reverse_bits(),
        u.wrapping_shl(k),
        k.next_power_of_two(),
    ] {
        mix(&mut hash, word as u64);
    }
    mix(&mut hash, (n as i64) as u64 >> k);
    mix(&mut hash, (n >> (byte % 32)) as u64);
    mix(&mut hash, byte.rotate_right(k) as u64 ^ 1 << k);
    hash <<= k as u8 % 3;
    shown(hash)
}

#[formula]
fn saturation(Input { k, n, .. }: Input, _: &[Vec4]) -> Vec4 {
    let (mut hash, short) = (0, n as i16);
    for x in [
        n.saturating_mul(k as i32),
        n.saturating_sub(i32::MAX),
        n.wrapping_neg(),
        n.clamp(-5, 900),
        n.abs(),
    ] {
        mix(&mut hash, x as u64);
    }
    mix(&mut hash, short.saturating_add(20_000) as u64);
    mix(&mut hash, k.saturating_add_signed(n) as u64);
    mix(&mut hash, n.abs_diff(-7) as u64 + short.unsigned_abs() as u64);
    if let Some(product) = alinea::ivec2(n, 3).checked_mul(k as i32) {
        mix(&mut hash, (product.x ^ product.y) as u64);
    }
    let (sum, carries) = (n as u32).overflowing_add(1 << 31);
    mix(&mut hash, sum as u64 + carries as u64);
    shown(hash)
}

#[formula]
fn division(Input { k, n, .. }: Input, _: &[Vec4]) -> Vec4 {
    let (mut hash, divisor) = (0, k as i32 - 20);
    if divisor != 0 {
        for x in [n / divisor, n % divisor, n.rem_euclid(divisor), n.div_euclid(divisor)] {
            mix(&mut hash, x as u64);
        }
    }
    let (wide, small): (u64, i64) = (n as u64, divisor.into());
    for x in [
        wide.isqrt(),
        (wide >> 32).pow(2).saturating_sub(k as u64 % 2).isqrt(),
        (wide | 1).ilog10() as u64,
    ] {
        mix(&mut hash, x);
    }
    mix(&mut hash, small.saturating_pow(k) as u64 ^ k.next_multiple_of(6) as u64);
    mix(&mut hash, std::cmp::min(n.checked_rem(divisor).unwrap_or_default(), 4) as u64);
    mix(&mut hash, n.checked_shl(k).or(n.checked_neg()).unwrap_or(0) as u64);
    mix(&mut hash, n.midpoint(divisor) as u64 ^ wide.midpoint(u64::MAX - 9));
    mix(&mut hash, n.checked_div(divisor).unwrap_or(1) as u64);
    mix(&mut hash, (n as u32).div_ceil(k + 1) as u64);
    shown(hash)
}
