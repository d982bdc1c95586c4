//! Floats with an exponent of their own, for the rare paths where a product leaves the range.

use crate::number::exponent::power_of_two;
use crate::number::{FloatFormat, Mask, Number, Real, Scalar};

/// The exponent of zero: below that of any product.
const LOWEST: i64 = -(1 << 20);

/// Tests for a value so far inside the range that no term of it can have lost digits to underflow.
#[inline(always)]
pub fn is_in_range<T: Real>(x: T) -> T::Mask {
    x.abs().cmpge(T::splat(T::Element::MIN_POSITIVE) / T::epsilon()) & x.is_finite()
}

/// `mantissa * 2^exponent`.
#[derive(Clone, Copy)]
pub struct Unbounded<T: Real> {
    /// From 1 to 2 in magnitude, unless it is zero or not finite.
    pub mantissa: T,
    exponent: T::Int,
}

impl<T: Real> Unbounded<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn scaled(x: T, power: T::Int) -> Self {
        let own = x.exponent();
        let exponent = x.cmpeq(T::ZERO).select(T::Int::from_i64(LOWEST), power + own);
        Self { mantissa: x.ldexp(-own), exponent }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn each<const N: usize>(values: [T; N]) -> [Self; N] {
        let mut all = [Self { mantissa: T::ZERO, exponent: T::Int::ZERO }; N];
        for i in 0..N {
            all[i] = Self::scaled(values[i], T::Int::ZERO);
        }
        all
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn dot<const N: usize>(a: [Self; N], b: [Self; N]) -> Self {
        let mut top = a[0].exponent + b[0].exponent;
        for i in 1..N {
            top = top.max_num(a[i].exponent + b[i].exponent);
        }
        // A term that is further down than this is lost in the largest one's rounding anyway.
        let floor = T::Int::from_i64(1 - T::Element::MAX_EXPONENT as i64);
        let mut sum = T::ZERO;
        for i in 0..N {
            let below_top = (a[i].exponent + b[i].exponent - top).max_num(floor);
            sum += a[i].mantissa * b[i].mantissa * power_of_two(below_top);
        }
        Self::scaled(sum, top)
    }

    /// Returns the quotient as a plain float.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn over(self, divisor: Self) -> T {
        (self.mantissa / divisor.mantissa).ldexp(self.exponent - divisor.exponent)
    }
}
