//! The trait that formulas are generic over.

use core::f64::consts::PI;
use core::ops::{Rem, RemAssign};

use super::elementary::precision::{SignBit, sign_bit};
use super::elementary::{
    exponential, hyperbolic, inverse_trigonometric, logarithm, power, reciprocal_root, remainder,
    steps, trigonometric,
};
use super::{
    FloatFormat, Integer, Mask, Number, Scalar, Signed, Splat, exponent, interpolate, rounding,
};

/// `f32`, `f64`, or lanes of either. Every method gives the same bits on each of them.
///
/// On a concrete `f32` or `f64`, `x.sin()` finds the method of `std` first, whose last bit may
/// differ by platform. Write `Real::sin(x)` to get this one.
///
/// The elementary functions are within 2 ulp for `f32` and 4 ulp for `f64`, and treat zeros,
/// infinities and NaN as `std` does. `%` is exact.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a floating-point number",
    label = "this needs `f32`, `f64`, or lanes of either",
    note = "convert an integer vector first, with `.cast::<f32>()`"
)]
pub trait Real: Signed<Element: FloatFormat> + Rem<Output = Self> + RemAssign {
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
    /// Returns the IEEE 754 encoding. That of a computed NaN depends on the processor.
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
        Self::over(Self::ONE, self)
    }

    /// Returns `1 / sqrt(self)` within 1 ulp: ±∞ for ±0, 0 for infinity, and NaN below zero.
    ///
    /// It needs no division or square root, but [`mul_add`](Self::mul_add). So it is faster than
    /// those two in lanes from AVX2 on and on a GPU, and slower where `mul_add` is no instruction.
    #[inline(always)]
    #[doc(alias = "inversesqrt")]
    fn rsqrt(self) -> Self {
        reciprocal_root::rsqrt(self)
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

    /// Tests for a negative value or -0. NaN is neither: its sign bit depends on the processor.
    #[inline(always)]
    fn is_sign_negative(self) -> Self::Mask {
        self.to_bits().cast_into::<Self::Int>().cmplt(Self::Int::ZERO) & self.cmpeq(self)
    }

    /// Returns the magnitude of `self` with the sign of `sign`. A NaN `sign` counts as positive.
    #[inline(always)]
    fn copysign(self, sign: Self) -> Self {
        self.with_sign_bit(sign.is_nan().select(Self::ZERO, sign))
    }

    /// [`copysign`](Self::copysign) that takes the sign bit of a NaN too.
    #[doc(hidden)]
    #[inline(always)]
    fn join_sign(magnitude: Self, sign: Self) -> Self {
        let sign_bit = sign_bit::<Self>();
        Self::from_bits((magnitude.to_bits() & !sign_bit) | (sign.to_bits() & sign_bit))
    }

    /// Tests for a single value from `low` to `high`. Lanes give `false`.
    #[doc(hidden)]
    #[inline(always)]
    fn is_surely_between(_: Self, _low: f64, _high: Self) -> bool {
        false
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

    /// Clamps to the range from 0 to 1. NaN gives 0.
    ///
    /// ```
    /// use alinea::FloatExt;
    ///
    /// assert_eq!(1.5_f32.saturate(), 1.0);
    /// ```
    #[inline(always)]
    fn saturate(self) -> Self {
        Real::clamp(self, Self::ZERO, Self::ONE)
    }

    /// Interpolates linearly: exactly `self` at `t = 0`, and exactly `end` at `t = 1`. Other values of
    /// `t` extrapolate.
    ///
    /// ```
    /// use alinea::FloatExt;
    ///
    /// assert_eq!(2.0_f32.lerp(10.0, 0.25), 4.0);
    /// ```
    #[inline(always)]
    #[doc(alias("mix"))]
    fn lerp(self, end: Self, t: impl Splat<Self>) -> Self {
        interpolate::lerp(self, end, t.into_lanes())
    }

    /// Returns `self + (end - self) * t`, which never steps back as `t` grows, and keeps equal ends as
    /// they are. Unlike [`lerp`](Self::lerp), it may miss `end` at `t = 1` by rounding.
    #[inline(always)]
    fn lerp_monotonic(self, end: Self, t: impl Splat<Self>) -> Self {
        interpolate::lerp_monotonic(self, end, t.into_lanes())
    }

    /// Returns the `t` at which `start.lerp(end, t)` is `value`. Equal ends give infinity or NaN.
    ///
    /// ```
    /// use alinea::FloatExt;
    ///
    /// assert_eq!(f32::inverse_lerp(2.0, 10.0, 4.0), 0.25);
    /// ```
    #[inline(always)]
    fn inverse_lerp(start: Self, end: Self, value: Self) -> Self {
        interpolate::inverse_lerp(start, end, value)
    }

    /// Maps the range from `start` to `end` onto that from `new_start` to `new_end`, without clamping.
    ///
    /// ```
    /// use alinea::FloatExt;
    ///
    /// assert_eq!(50.0_f32.remap(0.0, 100.0, 32.0, 212.0), 122.0);
    /// ```
    #[inline(always)]
    fn remap(self, start: Self, end: Self, new_start: Self, new_end: Self) -> Self {
        new_start.lerp(new_end, Self::inverse_lerp(start, end, self))
    }

    /// Moves `distance` towards `target`, and stops there. A negative `distance` moves away.
    ///
    /// ```
    /// use alinea::FloatExt;
    ///
    /// assert_eq!(5.0_f32.move_towards(0.0, 2.0), 3.0);
    /// ```
    #[inline(always)]
    fn move_towards(self, target: Self, distance: impl Splat<Self>) -> Self {
        interpolate::move_towards(self, target, distance.into_lanes())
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
        self.abs().floor().with_sign_bit(self)
    }

    /// Returns `floor(log2(|self|))`, exactly, for subnormals too.
    ///
    /// Zero gives less than any other value does; infinity and NaN give more.
    #[inline(always)]
    fn exponent(self) -> Self::Int {
        exponent::exponent(self).cast_into()
    }

    /// Returns `self * 2^power`, rounded once, for any `power`.
    #[inline(always)]
    fn ldexp(self, power: Self::Int) -> Self {
        exponent::ldexp(self, power.cast_into())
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

    /// Converts degrees to radians.
    #[inline(always)]
    fn to_radians(self) -> Self {
        self * Self::from_f64(PI / 180.0)
    }

    /// Converts radians to degrees.
    #[inline(always)]
    fn to_degrees(self) -> Self {
        self * Self::from_f64(180.0 / PI)
    }

    /// Returns `e^self`.
    #[inline(always)]
    fn exp(self) -> Self {
        exponential::exp(self)
    }

    /// Returns `2^self`, exactly for a whole `self`.
    #[inline(always)]
    fn exp2(self) -> Self {
        exponential::exp2(self)
    }

    /// Returns `e^self - 1`, accurately near zero too.
    #[inline(always)]
    fn exp_m1(self) -> Self {
        exponential::exp_m1(self)
    }

    /// Returns the natural logarithm; -∞ for zero and NaN below.
    #[inline(always)]
    fn ln(self) -> Self {
        logarithm::ln(self)
    }

    /// Returns `ln(1 + self)`, accurately near zero too; -∞ for -1 and NaN below.
    #[inline(always)]
    fn ln_1p(self) -> Self {
        logarithm::ln_1p(self)
    }

    /// Returns the logarithm to base 2; -∞ for zero and NaN below.
    #[inline(always)]
    fn log2(self) -> Self {
        logarithm::log2(self)
    }

    /// Returns the logarithm to base 10; -∞ for zero and NaN below.
    #[inline(always)]
    fn log10(self) -> Self {
        logarithm::log10(self)
    }

    /// Returns `self^power`: NaN for a negative `self` unless `power` is whole, and 1 whenever
    /// `self` is 1 or `power` is 0.
    #[inline(always)]
    fn powf(self, power: impl Splat<Self>) -> Self {
        power::powf(self, power.into_lanes())
    }

    /// Returns `self^power`, as accurately as [`powf`](Self::powf); 1 whenever `power` is 0.
    #[inline(always)]
    fn powi(self, power: i32) -> Self {
        power::powi(self, power)
    }

    /// Returns the cube root, which has the sign of `self`.
    #[inline(always)]
    fn cbrt(self) -> Self {
        power::cbrt(self)
    }

    /// Returns `sqrt(self² + other²)` with no overflow or underflow on the way. An infinite
    /// operand gives infinity, even beside NaN.
    #[inline(always)]
    fn hypot(self, other: impl Splat<Self>) -> Self {
        power::hypot(self, other.into_lanes())
    }

    /// Returns the hyperbolic sine.
    #[inline(always)]
    fn sinh(self) -> Self {
        hyperbolic::sinh(self)
    }

    /// Returns the hyperbolic cosine.
    #[inline(always)]
    fn cosh(self) -> Self {
        hyperbolic::cosh(self)
    }

    /// Returns the hyperbolic tangent.
    #[inline(always)]
    fn tanh(self) -> Self {
        hyperbolic::tanh(self)
    }

    /// Returns the inverse hyperbolic sine.
    #[inline(always)]
    fn asinh(self) -> Self {
        hyperbolic::asinh(self)
    }

    /// Returns the inverse hyperbolic cosine; NaN below 1.
    #[inline(always)]
    fn acosh(self) -> Self {
        hyperbolic::acosh(self)
    }

    /// Returns the inverse hyperbolic tangent; ±∞ at ±1 and NaN beyond.
    #[inline(always)]
    fn atanh(self) -> Self {
        hyperbolic::atanh(self)
    }

    /// Returns `self - self.trunc()`, which is negative below zero; NaN for infinity.
    #[inline(always)]
    fn fract(self) -> Self {
        self - self.trunc()
    }

    /// Returns GLSL's `fract`, `self - self.floor()`: at least 0 and always below 1; NaN for
    /// infinity.
    #[inline(always)]
    fn fract_gl(self) -> Self {
        remainder::fract_gl(self)
    }

    /// Returns the rounded `self / divisor`, cut to the whole number on the side that leaves no
    /// negative remainder, as `std` does.
    #[inline(always)]
    fn div_euclid(self, divisor: impl Splat<Self>) -> Self {
        remainder::div_euclid(self, divisor.into_lanes())
    }

    /// Returns the remainder that is not negative; NaN for a zero `divisor` or an infinite `self`.
    ///
    /// As in `std`, it may round up to `|divisor|`. [`modulo`](Self::modulo) never does.
    #[inline(always)]
    fn rem_euclid(self, divisor: impl Splat<Self>) -> Self {
        remainder::rem_euclid(self, divisor.into_lanes())
    }

    /// Returns GLSL's `mod`: the remainder with the sign of `divisor`, always short of `divisor`
    /// itself, for a quotient of any size. A zero `divisor` or an infinite `self` gives NaN.
    #[inline(always)]
    fn modulo(self, divisor: impl Splat<Self>) -> Self {
        remainder::modulo(self, divisor.into_lanes())
    }

    /// Returns the least float above `self`; NaN and +∞ stay.
    #[inline(always)]
    fn next_up(self) -> Self {
        steps::next_up(self)
    }

    /// Returns the greatest float below `self`; NaN and -∞ stay.
    #[inline(always)]
    fn next_down(self) -> Self {
        -(-self).next_up()
    }

    /// Returns 0 where `x` is below the edge `self`, and 1 elsewhere, for NaN too.
    #[inline(always)]
    fn step(self, x: impl Splat<Self>) -> Self {
        steps::step(self, x.into_lanes())
    }

    /// Returns `3t² - 2t³`, where `t` rises from 0 at `start` to 1 at `end` and is clamped.
    ///
    /// The edges may come in either order. Equal edges give a [`step`](Self::step); NaN stays.
    ///
    /// ```
    /// use alinea::FloatExt;
    ///
    /// assert_eq!(1.5_f32.smoothstep(1.0, 2.0), 0.5);
    /// ```
    #[inline(always)]
    fn smoothstep(self, start: impl Splat<Self>, end: impl Splat<Self>) -> Self {
        steps::smoothstep(self, start.into_lanes(), end.into_lanes())
    }
}
