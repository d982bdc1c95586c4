//! The reciprocal functions and their inverses, where `1 / x` alone would overflow or lose digits.

use core::f64::consts::LN_2;

use crate::number::{Mask, Real};

/// Tests for a magnitude so far above 1 that the rounding of its reciprocal is not magnified.
#[inline(always)]
fn is_clear_of_one<T: Real>(x: T) -> T::Mask {
    x.abs().cmpge(T::from_f64(1.25))
}

/// Returns `sqrt(x² - 1)`.
#[inline(always)]
fn other_leg<T: Real>(x: T) -> T {
    ((x.abs() - T::ONE) * (x.abs() + T::ONE)).sqrt()
}

#[inline(always)]
pub fn asec<T: Real>(x: T) -> T {
    is_clear_of_one(x).keep_or(
        x.recip().acos(),
        #[inline(always)]
        move || other_leg(x).atan2(x.signum()),
    )
}

#[inline(always)]
pub fn acsc<T: Real>(x: T) -> T {
    is_clear_of_one(x).keep_or(
        x.recip().asin(),
        #[inline(always)]
        move || x.signum().atan2(other_leg(x)),
    )
}

/// Returns `1 / grown`, where `grown` is the `cosh` or `sinh` of `x` and may have overflowed.
#[inline(always)]
pub fn decayed<T: Real>(grown: T, x: T) -> T {
    grown.is_finite().keep_or(
        grown.recip(),
        #[inline(always)]
        move || {
            let root = (x.abs() * T::from_f64(-0.5)).exp();
            (root + root) * root * grown.signum()
        },
    )
}

#[inline(always)]
pub fn asech<T: Real>(x: T) -> T {
    let inverse = x.recip();
    (is_clear_of_one(inverse) & inverse.is_finite()).keep_or(
        inverse.acosh(),
        #[inline(always)]
        move || ((T::ONE - x) * (T::ONE + x)).sqrt().ln_1p() - x.ln(),
    )
}

#[inline(always)]
pub fn acsch<T: Real>(x: T) -> T {
    let inverse = x.recip();
    inverse.is_finite().keep_or(
        inverse.asinh(),
        #[inline(always)]
        move || (T::from_f64(LN_2) - x.abs().ln()) * x.signum(),
    )
}

#[inline(always)]
pub fn acoth<T: Real>(x: T) -> T {
    let doubled = (T::from_f64(2.0) / (x.abs() - T::ONE)).ln_1p();
    (doubled * T::from_f64(0.5)).copysign(x)
}
