//! Limits, signs and interpolation, element by element.

use super::{Operand, Vector, build_vector};
use crate::layout::Layout;
use crate::number::{Number, Real, Signed, Splat};

impl<T: Number, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Returns the smaller of each pair of elements. A NaN is ignored.
    #[inline(always)]
    #[must_use]
    pub fn min(self, other: impl Operand<Self>) -> Self {
        let other = other.into_vector();
        build_vector!(|i| self.elements[i].min_num(other.elements[i]))
    }

    /// Returns the larger of each pair of elements. A NaN is ignored.
    #[inline(always)]
    #[must_use]
    pub fn max(self, other: impl Operand<Self>) -> Self {
        let other = other.into_vector();
        build_vector!(|i| self.elements[i].max_num(other.elements[i]))
    }

    /// Returns `self.max(min).min(max)`: NaN gives `min`, and `max` wins if the bounds cross.
    #[inline(always)]
    #[must_use]
    pub fn clamp(self, min: impl Operand<Self>, max: impl Operand<Self>) -> Self {
        self.max(min).min(max)
    }

    /// Returns the smallest element. NaN is ignored unless every element is NaN.
    #[inline(always)]
    #[must_use]
    pub fn min_element(self) -> T {
        self.reduce(T::min_num)
    }

    /// Returns the largest element. NaN is ignored unless every element is NaN.
    #[inline(always)]
    #[must_use]
    pub fn max_element(self) -> T {
        self.reduce(T::max_num)
    }
}

impl<T: Signed, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Returns the magnitude of each element.
    #[inline(always)]
    #[must_use]
    pub fn abs(self) -> Self {
        build_vector!(|i| self.elements[i].abs())
    }

    /// Returns [`Signed::signum`] of each element: a float's zero gives 1 or -1, an integer's 0.
    #[inline(always)]
    #[must_use]
    pub fn signum(self) -> Self {
        build_vector!(|i| self.elements[i].signum())
    }
}

impl<T: Real, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Interpolates linearly: exactly `self` at `t = 0`, and exactly `other` at `t = 1`.
    /// Other values of `t` extrapolate.
    #[inline(always)]
    #[must_use]
    pub fn lerp(self, other: Self, t: impl Splat<T>) -> Self {
        let t = t.into_lanes();
        self * (T::ONE - t) + other * t
    }

    /// Returns `self * factor + addend`, rounded once in each element on every target.
    ///
    /// Unless the build enables FMA, a single value does this in a library call.
    #[inline(always)]
    #[must_use]
    pub fn mul_add(self, factor: impl Operand<Self>, addend: impl Operand<Self>) -> Self {
        let (factor, addend) = (factor.into_vector(), addend.into_vector());
        build_vector!(|i| self.elements[i].mul_add(factor.elements[i], addend.elements[i]))
    }
}
