//! Exact remainders, and the ways of wrapping a value into a range.

use super::precision::{SignBit, by_width, halves, nearest_whole, within};
use crate::number::exponent::binade;
use crate::number::{Mask, Real, repeat_while};

/// The quotient below which [`subtract_multiple`] is exact.
#[inline(always)]
fn quotient_limit<T: Real>() -> T {
    by_width(2048.0, 33_554_432.0)
}

/// Returns the remainder of two magnitudes, given their rounded `quotient`.
#[inline(always)]
fn subtract_multiple<T: Real>(dividend: T, divisor: T, quotient: T) -> T {
    let nearest = nearest_whole(quotient).0;
    let count = nearest - quotient.cmplt(nearest).select(T::ONE, T::ZERO);
    let (upper, lower) = halves(divisor);
    let rest = (dividend - count * upper) - count * lower;
    // The quotient may have rounded up to a whole number.
    rest + rest.cmplt(T::ZERO).select(divisor, T::ZERO)
}

/// Returns the remainder of any two magnitudes, taking off at least ten bits of quotient a step.
#[cfg_attr(optimized, inline(always))]
fn long_division<T: Real>(dividend: T, divisor: T) -> T {
    let defined = dividend.is_finite() & divisor.cmpgt(T::ZERO);
    let mantissa = divisor.ldexp(-divisor.exponent());
    let fraction = mantissa * T::from_f64(2.0) / quotient_limit();
    repeat_while(
        128,
        defined.select(dividend, T::NAN),
        #[inline(always)]
        move |rest| rest.cmpge(divisor),
        #[inline(always)]
        move |rest| {
            let multiple = (binade(rest) * fraction).max(divisor);
            subtract_multiple(rest, multiple, rest / multiple)
        },
    )
}

/// Returns what Rust's `x % y` does.
#[cfg_attr(optimized, inline(always))]
pub fn truncated<T: Real>(x: T, y: T) -> T {
    let (dividend, divisor) = (x.abs(), y.abs());
    let quotient = dividend / divisor;
    let short = quotient.cmplt(quotient_limit::<T>()) & divisor.is_finite();
    let usual = subtract_multiple(dividend, divisor, quotient);
    short
        .keep_or(
            usual,
            #[inline(always)]
            move || long_division(dividend, divisor),
        )
        .with_sign_bit(x)
}

#[inline(always)]
pub fn div_euclid<T: Real>(x: T, y: T) -> T {
    let quotient = (x / y).trunc();
    truncated(x, y).cmplt(T::ZERO).select(quotient - T::ONE.with_sign_bit(y), quotient)
}

#[inline(always)]
pub fn rem_euclid<T: Real>(x: T, y: T) -> T {
    let rest = truncated(x, y);
    rest.cmplt(T::ZERO).select(rest + y.abs(), rest)
}

#[inline(always)]
pub fn modulo<T: Real>(x: T, y: T) -> T {
    let (side, end) = (T::ONE.with_sign_bit(y), y.abs());
    let wrapped = rem_euclid(x * side, end);
    // Adding the divisor to a tiny remainder rounds to the divisor itself.
    wrapped.cmpeq(end).select(end.next_down(), wrapped).with_sign_bit(y)
}

#[inline(always)]
pub fn fract_gl<T: Real>(x: T) -> T {
    within(x - x.floor(), T::ONE - T::epsilon() * T::from_f64(0.5))
}
