//! Limits, signs and interpolation, element by element.

use core::hint::cold_path;

use super::product::reduce;
use super::{Operand, Vector, build_vector, for_each_index, in_each_element};
use crate::layout::Layout;
use crate::number::operation::Extreme;
use crate::number::quad::{Quad, is_caller_optimized};
use crate::number::{Mask, Number, Real, Signed, Splat, interpolate};

const LEAST: bool = true;
const GREATEST: bool = false;

impl<T: Number, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Tests for a single value with no NaN. A branch on this is cheaper than a selection, and no result waits for it.
    #[inline(always)]
    fn is_surely_ordered(&self) -> bool {
        if const { Self::FILLS_REGISTER } && is_caller_optimized::<T>() {
            return T::Quad::nans(self.as_quad()) & if N == 3 { 0b0111 } else { 0b1111 } == 0;
        }
        let mut is_ordered = true;
        for_each_index!(i < N => is_ordered &= T::is_surely_number(self.elements[i]));
        is_ordered
    }

    /// Tests for a single value whose last two elements are not NaN. The fast reductions ignore a NaN elsewhere.
    #[inline(always)]
    fn surely_ends_in_numbers(&self) -> bool {
        let last_two = const { (N.saturating_sub(2), N.saturating_sub(1)) };
        N <= 4
            && T::is_surely_number(self.elements[last_two.0])
                & T::is_surely_number(self.elements[last_two.1])
    }

    /// Replaces each NaN by that element of `other`.
    #[inline(always)]
    fn replace_nan(&mut self, other: &Self) {
        if !self.is_surely_ordered() {
            cold_path();
            if const { Self::FILLS_REGISTER } {
                *self = Self::select(self.cmpeq(*self), *self, *other);
                return;
            }
            // Assigned whole, a pair would pass through an integer register on the usual path too.
            for_each_index!(i < N => {
                let own = self.elements[i];
                self.elements[i] = T::blend(own.cmpeq(own), own, other.elements[i])
            });
        }
    }

    #[inline(always)]
    fn extreme<const IS_LEAST: bool>(&self, other: &Self) -> Self {
        if const { Self::FILLS_REGISTER } && is_caller_optimized::<T>() {
            let extreme = if IS_LEAST { Extreme::Least } else { Extreme::Greatest };
            return Self::from_quad(T::Quad::extreme(self.as_quad(), extreme, other.as_quad()));
        }
        let mut chosen = Self::ZERO;
        for_each_index!(i < N => chosen.elements[i] = if IS_LEAST {
            T::lesser(self.elements[i], other.elements[i])
        } else {
            T::greater(self.elements[i], other.elements[i])
        });
        chosen
    }

    /// [`extreme`](Self::extreme) that ignores NaN.
    #[inline(always)]
    fn extreme_number<const IS_LEAST: bool>(&self, other: &mut Self) -> Self {
        // Were a pair mended first, the compiler would choose its elements in integer registers.
        if const { N == 2 && T::Mask::IS_SINGLE } && other.is_surely_ordered() {
            return self.extreme::<IS_LEAST>(other);
        }
        other.replace_nan(self);
        self.extreme::<IS_LEAST>(other)
    }

    /// Returns the smaller of each pair of elements. A NaN is ignored.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(vec2(1.0, 5.0).min(vec2(3.0, f32::NAN)), vec2(1.0, 5.0));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("inf"))]
    pub fn min(self, other: impl Operand<Self>) -> Self {
        self.extreme_number::<LEAST>(&mut other.into_vector())
    }

    /// Returns the larger of each pair of elements. A NaN is ignored.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(vec2(-1.0, 5.0).max(0.0), vec2(0.0, 5.0));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("sup"))]
    pub fn max(self, other: impl Operand<Self>) -> Self {
        self.extreme_number::<GREATEST>(&mut other.into_vector())
    }

    /// Returns `self.max(min).min(max)`: NaN gives `min`, and `max` wins if the bounds cross.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(ivec3(-7, 2, 300).clamp(0, 255), ivec3(0, 2, 255));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn clamp(self, min: impl Operand<Self>, max: impl Operand<Self>) -> Self {
        self.max(min).min(max)
    }

    /// Returns the smallest element. NaN is ignored unless every element is NaN.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(vec3(4.0, f32::NAN, 2.0).min_element(), 2.0);
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("compMin"))]
    pub fn min_element(self) -> T {
        if self.surely_ends_in_numbers() {
            return reduce!(T::lesser, |i < N| self.elements[i]);
        }
        cold_path();
        self.reduce(T::min_num)
    }

    /// Returns the largest element. NaN is ignored unless every element is NaN.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(ivec3(4, 9, 2).max_element(), 9);
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("compMax"))]
    pub fn max_element(self) -> T {
        if self.surely_ends_in_numbers() {
            return reduce!(T::greater, |i < N| self.elements[i]);
        }
        cold_path();
        self.reduce(T::max_num)
    }

    /// [`min`](Self::min) in one instruction. Where either element is NaN, it takes `other`'s.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(vec2(1.0, 5.0).min_fast(vec2(3.0, 2.0)), vec2(1.0, 2.0));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn min_fast(self, other: impl Operand<Self>) -> Self {
        self.extreme::<LEAST>(&other.into_vector())
    }

    /// [`max`](Self::max) in one instruction. Where either element is NaN, it takes `other`'s.
    #[inline(always)]
    #[must_use]
    pub fn max_fast(self, other: impl Operand<Self>) -> Self {
        self.extreme::<GREATEST>(&other.into_vector())
    }

    /// [`clamp`](Self::clamp) for bounds that are not NaN.
    #[inline(always)]
    #[must_use]
    pub fn clamp_fast(self, min: impl Operand<Self>, max: impl Operand<Self>) -> Self {
        self.max_fast(min).min_fast(max)
    }

    /// [`min_element`](Self::min_element) for a vector with no NaN. With one, it is some element.
    #[inline(always)]
    #[must_use]
    pub fn min_element_fast(self) -> T {
        reduce!(T::lesser, |i < N| self.elements[i])
    }

    /// [`max_element`](Self::max_element) for a vector with no NaN. With one, it is some element.
    #[inline(always)]
    #[must_use]
    pub fn max_element_fast(self) -> T {
        reduce!(T::greater, |i < N| self.elements[i])
    }
}

impl<T: Signed, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Returns the magnitude of each element.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(ivec2(-3, 4).abs(), ivec2(3, 4));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn abs(self) -> Self {
        if const { Self::FILLS_REGISTER } && is_caller_optimized::<T>() {
            return Self::from_quad(T::Quad::abs(self.as_quad()));
        }
        let mut magnitudes = Self::ZERO;
        for_each_index!(i < N => magnitudes.elements[i] = self.elements[i].abs());
        magnitudes
    }

    /// Returns [`Signed::signum`] of each element: a float's zero gives 1 or -1, an integer's 0.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(ivec3(-3, 0, 4).signum(), ivec3(-1, 0, 1));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("sign"))]
    pub fn signum(self) -> Self {
        in_each_element!(x = self => x.signum())
    }
}

impl<T: Real, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Interpolates linearly: exactly `self` at `t = 0`, and exactly `other` at `t = 1`.
    /// Other values of `t` extrapolate.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(Vec2::ZERO.lerp(vec2(4.0, 8.0), 0.25), vec2(1.0, 2.0));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("mix", "interpolate"))]
    pub fn lerp(self, other: Self, t: impl Splat<T>) -> Self {
        interpolate::lerp(self, other, t.into_lanes())
    }

    /// Returns `self * factor + addend`, rounded once in each element on every target.
    ///
    /// Unless the build enables FMA, a single value does this in a library call.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(vec2(1.0, 2.0).mul_add(3.0, Vec2::ONE), vec2(4.0, 7.0));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("fma"))]
    pub fn mul_add(self, factor: impl Operand<Self>, addend: impl Operand<Self>) -> Self {
        let (factor, addend) = (factor.into_vector(), addend.into_vector());
        build_vector!(|i| self.elements[i].mul_add(factor.elements[i], addend.elements[i]))
    }
}
