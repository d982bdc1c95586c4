//! GLSL's exponential and trigonometric functions. Angles are in radians.

use super::components::componentwise;
use super::reciprocal;
use crate::number::Real;

componentwise! {
    /// Returns `base^power`: NaN for a negative base unless the power is whole, and 1 whenever
    /// the base is 1 or the power is 0.
    fn pow<T: Real>(base, power) = base.powf(power);
    /// Returns `e^x`.
    fn exp<T: Real>(x) = x.exp();
    /// Returns `2^x`.
    fn exp2<T: Real>(x) = x.exp2();
    /// Returns the natural logarithm; -∞ for zero and NaN below.
    fn log<T: Real>(x) = x.ln();
    /// Returns the logarithm to base 2; -∞ for zero and NaN below.
    fn log2<T: Real>(x) = x.log2();
    /// Returns the square root; NaN below zero.
    fn sqrt<T: Real>(x) = x.sqrt();
    /// Returns `1 / sqrt(x)`; infinite for zero and NaN below.
    fn inversesqrt<T: Real>(x) = x.sqrt().recip();

    /// Converts degrees to radians.
    fn radians<T: Real>(degrees) = degrees.to_radians();
    /// Converts radians to degrees.
    fn degrees<T: Real>(radians) = radians.to_degrees();
    /// Returns the sine of an angle in radians; NaN for an infinite one.
    fn sin<T: Real>(angle) = angle.sin();
    /// Returns the cosine of an angle in radians; NaN for an infinite one.
    fn cos<T: Real>(angle) = angle.cos();
    /// Returns the tangent of an angle in radians; NaN for an infinite one.
    fn tan<T: Real>(angle) = angle.tan();
    /// Returns the arcsine, from -π/2 to π/2; NaN outside -1 to 1.
    fn asin<T: Real>(x) = x.asin();
    /// Returns the arccosine, from 0 to π; NaN outside -1 to 1.
    fn acos<T: Real>(x) = x.acos();
    /// Returns the arctangent, from -π/2 to π/2.
    fn atan<T: Real>(x) = x.atan();
    /// GLSL's `atan(y, x)`: the angle of the point (`x`, `y`), from -π to π; 0 for (+0, +0).
    fn atan2<T: Real>(y, x) = y.atan2(x);
    /// Returns the hyperbolic sine.
    fn sinh<T: Real>(x) = x.sinh();
    /// Returns the hyperbolic cosine.
    fn cosh<T: Real>(x) = x.cosh();
    /// Returns the hyperbolic tangent.
    fn tanh<T: Real>(x) = x.tanh();
    /// Returns the inverse hyperbolic sine.
    fn asinh<T: Real>(x) = x.asinh();
    /// Returns the inverse hyperbolic cosine; NaN below 1.
    fn acosh<T: Real>(x) = x.acosh();
    /// Returns the inverse hyperbolic tangent; ±∞ at ±1 and NaN beyond.
    fn atanh<T: Real>(x) = x.atanh();

    /// Returns `1 / cos(angle)`.
    fn sec<T: Real>(angle) = angle.cos().recip();
    /// Returns `1 / sin(angle)`; infinite at zero.
    fn csc<T: Real>(angle) = angle.sin().recip();
    /// Returns `1 / tan(angle)`; infinite at zero.
    fn cot<T: Real>(angle) = angle.tan().recip();
    /// Returns `acos(1 / x)`; NaN between -1 and 1.
    fn asec<T: Real>(x) = reciprocal::asec(x);
    /// Returns `asin(1 / x)`; NaN between -1 and 1.
    fn acsc<T: Real>(x) = reciprocal::acsc(x);
    /// Returns the angle from 0 to π whose cotangent is `x`.
    fn acot<T: Real>(x) = T::ONE.atan2(x);
    /// Returns `1 / cosh(x)`.
    fn sech<T: Real>(x) = reciprocal::decayed(x.cosh(), x);
    /// Returns `1 / sinh(x)`; infinite at zero.
    fn csch<T: Real>(x) = reciprocal::decayed(x.sinh(), x);
    /// Returns `1 / tanh(x)`; infinite at zero.
    fn coth<T: Real>(x) = x.tanh().recip();
    /// Returns `acosh(1 / x)`; NaN outside 0 to 1.
    fn asech<T: Real>(x) = reciprocal::asech(x);
    /// Returns `asinh(1 / x)`; infinite at zero.
    fn acsch<T: Real>(x) = reciprocal::acsch(x);
    /// Returns `atanh(1 / x)`; NaN between -1 and 1.
    fn acoth<T: Real>(x) = reciprocal::acoth(x);
}
