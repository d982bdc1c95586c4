//! The trait that formulas are generic over.

use super::elementary::{inverse_trigonometric, trigonometric};
use super::{FloatFormat, Integer, Number, Scalar, Signed, Splat, exponent, rounding};

/// `f32`, `f64`, or lanes of either. Every method gives the same bits on each of them.
///
/// On a concrete `f32` or `f64`, `x.sin()` finds the method of `std` first, whose last bit may
/// differ by platform. Write `Real::sin(x)` to get this one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a floating-point number",
    label = "this needs `f32`, `f64`, or lanes of either",
    note = "convert an integer vector first, with `.cast::<f32>()`"
)]
pub trait Real: Signed<Element: FloatFormat> {
    /// The unsigned integer of the same width.
    type Bits: Integer<Mask = Self::Mask>;
    /// The signed integer of the same width.
    type Int: Integer<Mask = Self::Mask> + Signed;

    /// Not a number.
    const NAN: Self;
    /// Positive infinity.
    const INFINITY: Self;
    /// Negative infinity.
    const NEG_INFINITY: Self;

    /// Returns the correctly rounded square root; NaN below zero.
    fn sqrt(self) -> Self;
    /// Returns `self * factor + addend`, rounded once on every target.
    fn mul_add(self, factor: Self, addend: Self) -> Self;
    /// Returns the IEEE 754 encoding.
    fn to_bits(self) -> Self::Bits;
    /// Reads an IEEE 754 encoding.
    fn from_bits(bits: Self::Bits) -> Self;

    /// Returns the gap between 1 and the next float.
    #[inline(always)]
    fn epsilon() -> Self {
        Self::splat(Self::Element::EPSILON)
    }

    /// Returns `1 / self`, correctly rounded.
    #[inline(always)]
    fn recip(self) -> Self {
        Self::ONE / self
    }

    /// Tests for NaN.
    #[inline(always)]
    fn is_nan(self) -> Self::Mask {
        self.cmpne(self)
    }

    /// Tests for a value that is neither infinite nor NaN.
    #[inline(always)]
    fn is_finite(self) -> Self::Mask {
        self.abs().cmplt(Self::INFINITY)
    }

    /// Tests the sign bit, which is set in -0.
    #[inline(always)]
    fn is_sign_negative(self) -> Self::Mask {
        self.to_bits().cast_into::<Self::Int>().cmplt(Self::Int::ZERO)
    }

    /// Returns the magnitude of `self` with the sign bit of `sign`.
    #[inline(always)]
    fn copysign(self, sign: Self) -> Self {
        let sign_bit = (-Self::ZERO).to_bits();
        Self::from_bits((self.to_bits() & !sign_bit) | (sign.to_bits() & sign_bit))
    }

    /// Returns the smaller operand. A NaN is ignored; of two zeros, `other` is returned.
    #[inline(always)]
    fn min(self, other: impl Splat<Self>) -> Self {
        self.min_num(other.into_lanes())
    }

    /// Returns the larger operand. A NaN is ignored; of two zeros, `other` is returned.
    #[inline(always)]
    fn max(self, other: impl Splat<Self>) -> Self {
        self.max_num(other.into_lanes())
    }

    /// Returns `self.max(min).min(max)`. It never panics: NaN gives `min`, and `max` wins if the
    /// bounds cross.
    #[inline(always)]
    fn clamp(self, min: impl Splat<Self>, max: impl Splat<Self>) -> Self {
        self.max(min).min(max)
    }

    /// Rounds to the nearest whole number, ties to the even one.
    #[inline(always)]
    fn round_ties_even(self) -> Self {
        rounding::ties_even(self)
    }

    /// Rounds to the nearest whole number, ties away from zero.
    #[inline(always)]
    fn round(self) -> Self {
        rounding::ties_away(self)
    }

    /// Rounds towards negative infinity.
    #[inline(always)]
    fn floor(self) -> Self {
        rounding::floor(self)
    }

    /// Rounds towards positive infinity.
    #[inline(always)]
    fn ceil(self) -> Self {
        -(-self).floor()
    }

    /// Rounds towards zero.
    #[inline(always)]
    fn trunc(self) -> Self {
        self.abs().floor().copysign(self)
    }

    /// Returns `floor(log2(|self|))`, exactly, for subnormals too.
    ///
    /// Zero gives less than any other value does; infinity and NaN give more.
    #[inline(always)]
    fn exponent(self) -> Self::Int {
        exponent::exponent(self)
    }

    /// Returns `self * 2^power`, rounded once, for any `power`.
    #[inline(always)]
    fn ldexp(self, power: Self::Int) -> Self {
        exponent::ldexp(self, power)
    }

    /// Returns the sine and the cosine of an angle in radians; NaN for an infinite one.
    #[inline(always)]
    fn sin_cos(self) -> (Self, Self) {
        trigonometric::sin_cos(self)
    }

    /// Returns the sine of an angle in radians; NaN for an infinite one.
    #[inline(always)]
    fn sin(self) -> Self {
        self.sin_cos().0
    }

    /// Returns the cosine of an angle in radians; NaN for an infinite one.
    #[inline(always)]
    fn cos(self) -> Self {
        self.sin_cos().1
    }

    /// Returns the tangent of an angle in radians; NaN for an infinite one.
    #[inline(always)]
    fn tan(self) -> Self {
        trigonometric::tan(self)
    }

    /// Returns the arcsine, from -π/2 to π/2; NaN outside -1 to 1.
    #[inline(always)]
    fn asin(self) -> Self {
        inverse_trigonometric::asin(self)
    }

    /// Returns the arccosine, from 0 to π; NaN outside -1 to 1.
    #[inline(always)]
    fn acos(self) -> Self {
        inverse_trigonometric::acos(self)
    }

    /// Returns the arctangent, from -π/2 to π/2.
    #[inline(always)]
    fn atan(self) -> Self {
        inverse_trigonometric::atan(self)
    }

    /// Returns the angle of the point (`x`, `self`), from -π to π. At the origin the signs of the
    /// zeros choose among ±0 and ±π.
    #[inline(always)]
    fn atan2(self, x: impl Splat<Self>) -> Self {
        inverse_trigonometric::atan2(self, x.into_lanes())
    }
}
