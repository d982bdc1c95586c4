//! A float of about 104 bits with no limit of range, made of `f64` operations.
//!
//! It takes some 40 of them for one of its own, so each stays out of line.

use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use super::elementary::precision::{exact_product, exact_sum};
use super::exponent::{ldexp, power_of_two, stored_exponent, two_to_the};
use super::precise::Fractional;
use super::{Blend, Mask, Number, Real, Scalar, Sealed, Signed, Splat, visit_fields};

/// `(head + tail) * 2^exponent`, where `D` is `f64` or lanes of it.
#[derive(Clone, Copy, Debug)]
pub struct Extended<D> {
    /// Of magnitude 1 to 2, or else zero, infinite or NaN.
    head: D,
    /// What rounding took from `head`.
    tail: D,
    /// Whole; -∞ with a zero `head`, and +∞ with one that is not finite.
    exponent: D,
}

impl<D: Real<Element = f64>> Extended<D> {
    /// Returns the number with these parts, which may have any size below 2^1000.
    #[cfg_attr(optimized, inline(always))]
    fn from_parts(head: D, tail: D, exponent: D) -> Self {
        // The rounding error of an infinite result is NaN, and must not reach it.
        let (head, tail) = exact_sum(head, tail.is_finite().select(tail, D::ZERO));
        let shift: D = stored_exponent(head.abs().to_bits());
        let scale = power_of_two(-shift);
        let scaled = Self { head: head * scale, tail: tail * scale, exponent: exponent + shift };
        let endless = Self { head, tail: D::ZERO, exponent: D::INFINITY };
        let vanished = head.abs().cmplt(D::splat(f64::MIN_POSITIVE));
        vanished.select(Self::ZERO, head.is_finite().select(scaled, endless))
    }

    /// Returns the head and the tail in units of `2^unit`, which is not below the exponent.
    #[inline(always)]
    fn in_units_of(self, unit: D) -> (D, D) {
        // Two zeros or two infinities leave NaN here, and need no scaling.
        let gap = (self.exponent - unit).min(D::ZERO);
        let scale = gap.cmplt(D::from_f64(-800.0)).select(D::ZERO, power_of_two(gap));
        (self.head * scale, self.tail * scale)
    }

    #[inline(always)]
    fn sum(a: Self, b: Self) -> Self {
        let unit = a.exponent.max(b.exponent);
        let ((a_head, a_tail), (b_head, b_tail)) = (a.in_units_of(unit), b.in_units_of(unit));
        let (head, error) = exact_sum(a_head, b_head);
        Self::from_parts(head, error + (a_tail + b_tail), unit)
    }

    #[inline(always)]
    fn product(a: Self, b: Self) -> Self {
        let (head, error) = exact_product(a.head, b.head);
        let tail = error + (a.head * b.tail + a.tail * b.head);
        Self::from_parts(head, tail, a.exponent + b.exponent)
    }

    #[inline(always)]
    fn quotient(a: Self, b: Self) -> Self {
        let head = a.head / b.head;
        let (undone, error) = exact_product(head, b.head);
        let rest = ((a.head - undone) - error) + (a.tail - head * b.tail);
        Self::from_parts(head, rest / b.head, a.exponent - b.exponent)
    }

    /// Returns whether `self` is below `other`, and whether they are equal.
    #[inline(always)]
    fn order(self, other: Self) -> (D::Mask, D::Mask) {
        D::Mask::subroutine(
            (self, other),
            #[inline(always)]
            |(a, b)| {
                let unit = a.exponent.max(b.exponent);
                let (a, b) = (a.in_units_of(unit), b.in_units_of(unit));
                let alike = a.0.cmpeq(b.0);
                (a.0.cmplt(b.0) | (alike & a.1.cmplt(b.1)), alike & a.1.cmpeq(b.1))
            },
        )
    }
}

macro_rules! forward_operators {
    ($($Trait:ident $name:ident $Assign:ident $assign:ident |$a:ident, $b:ident| $body:expr;)+) => {$(
        impl<D: Real<Element = f64>> $Trait for Extended<D> {
            type Output = Self;

            #[inline]
            fn $name(self, other: Self) -> Self {
                D::Mask::subroutine((self, other), #[inline(always)] |($a, $b)| $body)
            }
        }

        impl<D: Real<Element = f64>> $Assign for Extended<D> {
            #[inline]
            fn $assign(&mut self, other: Self) {
                *self = self.$name(other);
            }
        }
    )+};
}
forward_operators! {
    Add add AddAssign add_assign |a, b| Self::sum(a, b);
    Sub sub SubAssign sub_assign |a, b| Self::sum(a, -b);
    Mul mul MulAssign mul_assign |a, b| Self::product(a, b);
    Div div DivAssign div_assign |a, b| Self::quotient(a, b);
}

impl<D: Real<Element = f64>> Neg for Extended<D> {
    type Output = Self;

    #[cfg_attr(optimized, inline(always))]
    fn neg(self) -> Self {
        // Zero has no sign here.
        Self { head: D::ZERO - self.head, tail: -self.tail, ..self }
    }
}

impl<D> Sealed for Extended<D> {}

impl<D: Real<Element = f64>> Scalar for Extended<D> {
    const ZERO: Self = Self { head: D::ZERO, tail: D::ZERO, exponent: D::NEG_INFINITY };
}

impl<D: Real<Element = f64>> Blend for Extended<D> {
    type Mask = D::Mask;

    const BLANK: Self = Self { head: D::BLANK, tail: D::BLANK, exponent: D::BLANK };

    #[cfg_attr(optimized, inline(always))]
    fn blend(mask: D::Mask, if_true: Self, if_false: Self) -> Self {
        Self {
            head: D::blend(mask, if_true.head, if_false.head),
            tail: D::blend(mask, if_true.tail, if_false.tail),
            exponent: D::blend(mask, if_true.exponent, if_false.exponent),
        }
    }

    visit_fields!(head tail exponent);
}

impl<D: Real<Element = f64>> Number for Extended<D> {
    type Element = f64;
    type Quad = [Self; 4];

    const IS_EMULATED: bool = true;
    const ONE: Self = Self { head: D::ONE, tail: D::ZERO, exponent: D::ZERO };
    const MIN: Self = Self { exponent: D::MAX, ..Self::NEG_ONE };
    const MAX: Self = Self { exponent: D::MAX, ..Self::ONE };

    #[cfg_attr(optimized, inline(always))]
    fn splat(value: f64) -> Self {
        let Extended { head, tail, exponent } = Extended::<f64>::from_raw(value);
        Self { head: D::splat(head), tail: D::splat(tail), exponent: D::splat(exponent) }
    }

    #[inline(always)]
    fn cmpeq(self, other: impl Splat<Self>) -> D::Mask {
        self.order(other.into_lanes()).1
    }

    #[inline(always)]
    fn cmplt(self, other: impl Splat<Self>) -> D::Mask {
        self.order(other.into_lanes()).0
    }

    #[inline(always)]
    fn cmple(self, other: impl Splat<Self>) -> D::Mask {
        let (below, equal) = self.order(other.into_lanes());
        below | equal
    }

    #[inline]
    fn into_raw(self) -> <D::Mask as Mask>::Raw<f64> {
        let rounded: D = D::Mask::subroutine(
            (self.head, self.exponent),
            #[inline(always)]
            |(head, exponent)| ldexp(head, exponent),
        );
        rounded.into_raw()
    }

    #[inline]
    fn from_raw(raw: <D::Mask as Mask>::Raw<f64>) -> Self {
        D::Mask::subroutine(
            D::from_raw(raw),
            #[inline(always)]
            |value| {
                let step = D::from_f64(100.0);
                let exponent = value.abs().cmplt(D::ONE).select(-step, step);
                Self::from_parts(value * power_of_two(-exponent), D::ZERO, exponent)
            },
        )
    }
}

impl<D: Real<Element = f64>> Signed for Extended<D> {
    const NEG_ONE: Self = Self { head: D::NEG_ONE, ..Self::ONE };

    #[cfg_attr(optimized, inline(always))]
    fn abs(self) -> Self {
        self.head.cmplt(D::ZERO).select(-self, self)
    }

    #[inline(always)]
    fn signum(self) -> Self {
        self.head.signum().cast_into()
    }
}

impl<D: Real<Element = f64>> Fractional for Extended<D> {
    #[inline]
    fn root(self) -> Self {
        D::Mask::subroutine(
            self,
            #[inline(always)]
            |x| {
                let half = (x.exponent * D::from_f64(0.5)).floor();
                let scale = (half + half).cmplt(x.exponent).select(D::from_f64(2.0), D::ONE);
                let head = (x.head * scale).sqrt();
                let (square, error) = exact_product(head, head);
                let rest = ((x.head * scale - square) - error) + x.tail * scale;
                Self::from_parts(head, rest / (head + head), half)
            },
        )
    }

    #[inline(always)]
    fn roundoff() -> Self {
        Self::from_f64(const { two_to_the(-102) })
    }
}
