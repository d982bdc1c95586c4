//! GLSL's common functions, texture wrapping, and steps between floats.

use super::components::{componentwise, each};
use super::{Argument, Components, IntLike, RealLike, Retype, Word, ulp};
use crate::layout::SmallLayout;
use crate::number::elementary::parts;
use crate::number::{Mask, Number, Real, Signed, Splat};
use crate::{Quaternion, Vector};

pub use self::{clamp as fclamp, fract as repeat, max as fmax, min as fmin};

componentwise! {
    /// Returns the magnitude.
    fn abs<T: Signed>(x) = x.abs();
    /// Returns -1, 0 or 1. Unlike `signum`, it leaves a zero as it is; NaN stays too.
    fn sign<T: Signed>(x) = x.cmpeq(T::ZERO).select(x, x.signum());
    /// Returns the smaller operand. A NaN is ignored.
    fn min<T: Number>(x, y) = x.min_num(y);
    /// Returns the larger operand. A NaN is ignored.
    fn max<T: Number>(x, y) = x.max_num(y);
    /// Returns `min(max(x, low), high)`: NaN gives `low`, and `high` wins if the bounds cross.
    fn clamp<T: Number>(x, low, high) = x.max_num(low).min_num(high);
    /// Clamps to the range from 0 to 1; NaN gives 0.
    fn saturate<T: Real>(x) = x.clamp(T::ZERO, T::ONE);

    /// Rounds towards negative infinity.
    fn floor<T: Real>(x) = x.floor();
    /// Rounds towards positive infinity.
    fn ceil<T: Real>(x) = x.ceil();
    /// Rounds towards zero.
    fn trunc<T: Real>(x) = x.trunc();
    /// Rounds to the nearest whole number, ties away from zero.
    fn round<T: Real>(x) = x.round();
    /// Rounds to the nearest whole number, ties to the even one.
    fn round_even<T: Real>(x) = x.round_ties_even();
    /// Rounds to the nearest `i32`, ties away from zero. It saturates, and NaN gives 0.
    fn iround<T: Real>(x) -> IntLike<T, i32> = x.round().cast_into();
    /// Rounds to the nearest `u32`, ties away from zero. It saturates, and NaN gives 0.
    fn uround<T: Real>(x) -> IntLike<T, u32> = x.round().cast_into();

    /// Returns `x - floor(x)`: at least 0 and always below 1; NaN for infinity.
    fn fract<T: Real>(x) = x.fract_gl();
    /// GLSL's `mod`: the remainder with the sign of `y`, always short of `y` itself, for a
    /// quotient of any size. A zero `y` or an infinite `x` gives NaN.
    fn modulo<T: Real>(x, y) = x.modulo(y);
    /// Returns `fract(abs(x))`, as GLM does; NaN for infinity.
    fn mirror_clamp<T: Real>(x) = x.abs().fract_gl();
    /// Returns the distance to the nearest even number: up from 0 to 1, then down again; NaN for
    /// infinity.
    fn mirror_repeat<T: Real>(x) = (x - (x * T::from_f64(0.5)).round_ties_even() * T::from_f64(2.0)).abs();

    /// Returns `a * b + c`, rounded once.
    fn fma<T: Real>(a, b, c) = a.mul_add(b, c);
    /// Tests for NaN.
    fn isnan<T: Real>(x) -> T::Mask = x.is_nan();
    /// Tests for either infinity.
    fn isinf<T: Real>(x) -> T::Mask = x.abs().cmpeq(T::INFINITY);
    /// Tests for a value that is neither infinite nor NaN.
    fn isfinite<T: Real>(x) -> T::Mask = x.is_finite();

    /// Returns the IEEE 754 encoding, as the signed integer of the same width. That of a computed
    /// NaN depends on the processor.
    fn float_bits_to_int<T: Real>(x) -> T::Int = x.to_bits().cast_into();
    /// Returns the IEEE 754 encoding, as the unsigned integer of the same width. That of a computed
    /// NaN depends on the processor.
    fn float_bits_to_uint<T: Real>(x) -> T::Bits = x.to_bits();
    /// Reads the IEEE 754 encoding of an `f32`.
    fn int_bits_to_float<T: Word<i32>>(bits) -> RealLike<T, f32> = Real::from_bits(bits.cast_into());
    /// Reads the IEEE 754 encoding of an `f32`.
    fn uint_bits_to_float<T: Word<u32>>(bits) -> RealLike<T, f32> = Real::from_bits(bits.cast_into());

    /// Returns the least float above `x`; NaN and +∞ stay.
    fn next_float<T: Real>(x) = x.next_up();
    /// Returns the greatest float below `x`; NaN and -∞ stay.
    fn prev_float<T: Real>(x) = x.next_down();
    /// Applies [`next_float`] `steps` times, in constant time.
    fn next_float_by<T: Real>(x; steps: u32) = ulp::above(x, steps);
    /// Applies [`prev_float`] `steps` times, in constant time.
    fn prev_float_by<T: Real>(x; steps: u32) = -ulp::above(-x, steps);
    /// Counts the steps of [`next_float`] between two floats, in either order and across zero.
    /// NaN gives the highest count.
    fn float_distance<T: Real>(x, y) -> T::Bits = ulp::distance(x, y);
}

/// Returns 0 where `x` is below `edge`, and 1 elsewhere, for NaN too.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn step<V: Components<N, Scalar: Real>, const N: usize>(edge: impl Argument<V>, x: V) -> V {
    let edge: V = edge.spread();
    each!(|edge, x| edge.step(x))
}

/// Rises smoothly from 0 at `start` to 1 at `end`, which may come in either order.
///
/// Equal edges give a [`step`], and NaN stays.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn smoothstep<V: Components<N, Scalar: Real>, const N: usize>(
    start: impl Argument<V>,
    end: impl Argument<V>,
    x: V,
) -> V {
    let (start, end): (V, V) = (start.spread(), end.spread());
    each!(|start, end, x| x.smoothstep(start, end))
}

/// Returns the fraction and the whole part, both with the sign of `x`. Infinity has no fraction.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn modf<V: Components<N, Scalar: Real>, const N: usize>(x: V) -> (V, V) {
    (each!(|x| parts::modf(x).0), each!(|x| parts::modf(x).1))
}

/// Returns `(mantissa, exponent)`, where `x = mantissa * 2^exponent` and the mantissa's magnitude
/// is at least 1/2 and below 1. Zero, infinity and NaN come back with the exponent 0.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn frexp<T: Real, V, const N: usize>(x: V) -> (V, V::Output)
where
    V: Components<N, Scalar = T> + Retype<IntLike<T, i32>, N>,
{
    (each!(|x| parts::frexp(x).0), each!(|x| parts::frexp(x).1.cast_into()))
}

/// Returns `x * 2^exponent`, rounded once, for any exponent.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn ldexp<T: Real, V, const N: usize>(x: V, exponent: impl Argument<V::Output>) -> V
where
    V: Components<N, Scalar = T> + Retype<IntLike<T, i32>, N>,
{
    let exponent: V::Output = exponent.spread();
    each!(|x, exponent| x.ldexp(exponent.cast_into()))
}

/// A scalar, vector or quaternion that [`mix`] and [`lerp`] can blend by a weight `W`.
pub trait Mix<W, const N: usize>: Sized {
    /// See [`lerp`].
    fn lerp_to(self, end: Self, t: W) -> Self;

    /// See [`mix`].
    #[inline(always)]
    fn mix_to(self, end: Self, t: W) -> Self {
        self.lerp_to(end, t)
    }
}

impl<V: Components<N, Scalar: Real>, W: Argument<V>, const N: usize> Mix<W, N> for V {
    #[inline(always)]
    fn lerp_to(self, end: V, t: W) -> V {
        let (start, t): (V, V) = (self, t.spread());
        each!(|start, end, t| start.to_components().lerp(end.to_components(), t)[0])
    }
}

impl<T: Real, L: SmallLayout<T>, W: Splat<T>> Mix<W, 4> for Quaternion<T, L> {
    #[inline(always)]
    fn lerp_to(self, end: Self, t: W) -> Self {
        Self::from_vec4(Vector::lerp(self.to_vec4(), end.to_vec4(), t))
    }

    #[inline(always)]
    fn mix_to(self, end: Self, t: W) -> Self {
        self.slerp_long(end, t)
    }
}

/// Returns `start * (1 - t) + end * t`: exactly `start` at 0, and exactly `end` at 1.
///
/// Unit quaternions follow the arc from one to the other instead, even where it is the longer way.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn mix<V: Mix<W, N>, W, const N: usize>(start: V, end: V, t: W) -> V {
    start.mix_to(end, t)
}

/// Returns `start * (1 - t) + end * t`, for quaternions too, whose result is not normalized.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn lerp<V: Mix<W, N>, W, const N: usize>(start: V, end: V, t: W) -> V {
    start.lerp_to(end, t)
}

/// GLSL's `mix` by truth values: `y` where `take_y` is set, and `x` elsewhere.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn mix_bool<T: crate::number::Scalar, V: Components<N, Scalar = T>, const N: usize>(
    x: V,
    y: V,
    take_y: impl Components<N, Scalar = T::Mask>,
) -> V {
    each!(|x, y, take_y| take_y.select(y, x))
}
