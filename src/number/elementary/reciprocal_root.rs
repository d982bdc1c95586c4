//! `1 / sqrt(x)` from products and fused sums alone, which every back end rounds alike.

use super::precision::{by_width, is_f32};
use crate::number::{Integer, Mask, Number, Real};

/// The most that [`excess`] is after the first step, for a positive normal argument.
const FIRST_EXCESS: f64 = 1.7785e-3;

/// Returns `x * root² - 1`.
#[inline(always)]
fn excess<T: Real>(x: T, root: T) -> T {
    (x * root).mul_add(root, -T::ONE)
}

/// Multiplies `root` by three terms of the series of `1 / sqrt(1 + excess)`.
#[inline(always)]
fn corrected<T: Real>(root: T, excess: T, slope: f64) -> T {
    (root * excess).mul_add(excess.mul_add(T::from_f64(0.375), T::from_f64(slope)), root)
}

/// Returns the result, and whether it holds. It does for every positive normal `x`.
#[inline(always)]
fn ordinary<T: Real>(x: T) -> (T, T::Mask) {
    // A float's bits are nearly its logarithm. The guess is about -0.79 times the answer: at that
    // scale Newton's step needs no factor, and with that sign no negation.
    let start = if is_f32::<T>() { 0xdf0b_4000 } else { 0xdfe1_6800_0000_0000_u64 };
    let start = T::Bits::from_i64(start.cast_signed());
    let guess = T::from_bits(start.wrapping_sub(x.to_bits().shr_by(1)));
    let rough = guess * (x * guess).mul_add(guess, T::from_f64(-1.891));
    let error = excess(x, rough);
    // The slope stands in for the series' next term too.
    let mut root = corrected(rough, error, -0.500_000_775);
    if !is_f32::<T>() {
        root = corrected(root, excess(x, root), -0.5);
    }
    (root, error.abs().cmple(T::from_f64(FIRST_EXCESS)))
}

#[inline(always)]
pub fn rsqrt<T: Real>(x: T) -> T {
    let (root, holds) = ordinary(x);
    holds.keep_or(
        root,
        #[inline(always)]
        move || {
            let scale: T = by_width(4096.0, 134_217_728.0);
            let is_subnormal = x.cmpgt(T::ZERO) & x.cmplt(T::ONE);
            // The division also keeps a GPU's assembler from running this arm for every element.
            is_subnormal.select(ordinary(x * (scale * scale)).0 * scale, x.sqrt().recip())
        },
    )
}
