//! Powers of e and of two.

use core::f64::consts::{LN_2, LOG2_E};

use super::polynomial::Polynomial;
use super::precision::{SignBit, by_width, nearest_whole, within};
use crate::number::exponent::power_of_two;
use crate::number::{Mask, Real};

// For |r| <= ln(2)/2: e^r = 1 + r + r² EXP(r).
const EXP: Polynomial<5, 10> = Polynomial {
    single: [0.49999997, 0.16666542, 0.0416672, 0.008366709, 0.0013882859],
    double: [
        0.5000000000000006,
        0.16666666666666588,
        0.04166666666657474,
        0.008333333333390525,
        0.0013888888932284394,
        0.0001984126971775771,
        2.480150435225807e-05,
        2.7557407678579426e-06,
        2.762642355062685e-07,
        2.50540931535187e-08,
    ],
};

/// Returns ln 2 as a head, short enough that its product with any exponent is exact, and a tail.
#[inline(always)]
pub fn ln_two<T: Real>() -> (T, T) {
    (by_width(0.69314575, 0.693147180559663), by_width(1.4286068e-06, 2.8235290563031577e-13))
}

/// Tests that `e^x` and its reciprocal are normal floats, with room to spare.
#[inline(always)]
pub fn is_moderate<T: Real>(x: T) -> T::Mask {
    x.abs().cmplt(by_width::<T>(85.0, 706.0))
}

/// The value `2^exponent * (1 + head + tail)`.
#[derive(Clone, Copy)]
pub struct Exponential<T> {
    pub exponent: T,
    pub head: T,
    pub tail: T,
}

impl<T: Real> Exponential<T> {
    /// Splits `e^(x + extra)`, where `extra` is no more than a rounding error of `x`.
    #[inline(always)]
    pub fn of_sum(x: T, extra: T) -> Self {
        let (ln_two, ln_two_tail) = ln_two::<T>();
        let exponent = nearest_whole(x * T::from_f64(LOG2_E)).0;
        let (head, tail) = (x - exponent * ln_two, extra - exponent * ln_two_tail);
        let r = head + tail;
        Self { exponent, head, tail: tail + r * r * EXP.at(r) }
    }

    /// Splits `e^x`.
    #[inline(always)]
    pub fn of(x: T) -> Self {
        // Adding -0 is the one addition that the compiler may drop.
        Self::of_sum(x, -T::ZERO)
    }

    /// Splits `e^(x + extra)` for an `x` of any size.
    #[inline(always)]
    pub fn of_extreme(x: T, extra: T) -> Self {
        let bounded = within(x, by_width(110.0, 750.0));
        Self::of_sum(bounded, bounded.cmpeq(x).select(extra, T::ZERO))
    }

    #[inline(always)]
    fn base_two(x: T) -> Self {
        let exponent = nearest_whole(x).0;
        let r = (x - exponent) * T::from_f64(LN_2);
        Self { exponent, head: r, tail: r * r * EXP.at(r) }
    }

    /// Returns the value, if it is a normal float.
    #[inline(always)]
    pub fn moderate(self) -> T {
        (T::ONE + (self.head + self.tail)) * power_of_two(self.exponent)
    }

    /// Returns `moderate() - 1`, keeping its digits near zero.
    #[inline(always)]
    pub fn less_one(self) -> T {
        let scale = power_of_two(self.exponent);
        ((scale - T::ONE) + scale * self.head) + scale * self.tail
    }

    /// Returns the value, which may overflow or be subnormal.
    #[inline(always)]
    pub fn extreme(self) -> T {
        let half = nearest_whole(self.exponent * T::from_f64(0.5)).0;
        Self { exponent: half, ..self }.moderate() * power_of_two(self.exponent - half)
    }
}

#[cfg_attr(optimized, inline(always))]
pub fn exp<T: Real>(x: T) -> T {
    is_moderate(x).keep_or(
        Exponential::of(x).moderate(),
        #[inline(always)]
        move || Exponential::of_extreme(x, T::ZERO).extreme(),
    )
}

#[cfg_attr(optimized, inline(always))]
pub fn exp2<T: Real>(x: T) -> T {
    let moderate = x.abs().cmplt(by_width::<T>(125.0, 1021.0));
    moderate.keep_or(
        Exponential::base_two(x).moderate(),
        #[inline(always)]
        move || Exponential::base_two(within(x, by_width(160.0, 1100.0))).extreme(),
    )
}

#[cfg_attr(optimized, inline(always))]
pub fn exp_m1<T: Real>(x: T) -> T {
    let usual = Exponential::of(x).less_one().with_sign_bit(x);
    is_moderate(x).keep_or(
        usual,
        #[inline(always)]
        move || Exponential::of_extreme(x, T::ZERO).extreme() - T::ONE,
    )
}
