//! Lengths and directions, right even where the squares would overflow or underflow.

use super::Vector;
use crate::layout::Layout;
use crate::number::exponent::power_of_two;
use crate::number::{Float, FloatFormat, Mask, Number, Primitive, Real};

impl<T: Number, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Returns `self.dot(self)`, which overflows and underflows sooner than the length does.
    #[inline(always)]
    #[must_use]
    pub fn length_squared(self) -> T {
        self.dot(self)
    }

    /// Returns the squared length of `self - other`.
    #[inline(always)]
    #[must_use]
    pub fn distance_squared(self, other: Self) -> T {
        (self - other).length_squared()
    }
}

/// Tests for a sum of squares so small that underflow may have cost it digits.
#[inline(always)]
fn is_tiny<T: Real>(squared: T) -> T::Mask {
    squared.cmplt(T::splat(T::Element::MIN_POSITIVE / T::Element::EPSILON))
}

/// Tests for a sum of squares that can be used as it is.
#[inline(always)]
fn is_ordinary<T: Real>(squared: T) -> T::Mask {
    !is_tiny(squared) & squared.cmplt(T::INFINITY)
}

/// Returns the power of two that brings a vector with this squared length into range, or its
/// reciprocal if `direction` is -1. An ordinary vector gets 1.
#[inline(always)]
fn rescue_scale<T: Real>(squared: T, direction: i64) -> T {
    let range = T::Element::MAX_EXPONENT as i64;
    let up: T::Element = constant_power::<T>(direction * (range * 3 / 4 + 5));
    let down: T::Element = constant_power::<T>(direction * -(range / 2 + 7));
    let unless_tiny = squared.cmplt(T::INFINITY).select(T::ONE, T::splat(down));
    is_tiny(squared).select(T::splat(up), unless_tiny)
}

#[inline(always)]
fn constant_power<T: Real>(power: i64) -> T::Element {
    power_of_two::<f64>(power).convert()
}

impl<T: Real, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// A branch would keep the compiler from vectorizing a loop over packed values.
    const GUARD_WITHOUT_BRANCH: bool = T::Mask::IS_SINGLE && !Self::FILLS_REGISTER;

    /// Returns `self` times a power of two, so that its squared length is ordinary; that squared
    /// length; and the factor that undoes the scaling.
    #[inline(always)]
    pub(crate) fn rescaled(self) -> (Self, T, T) {
        let squared = self.length_squared();
        if const { Self::GUARD_WITHOUT_BRANCH } {
            return self.rescaled_by(squared);
        }
        is_ordinary(squared).branch(
            #[inline(always)]
            || (self, squared, T::ONE),
            #[inline(always)]
            || {
                core::hint::cold_path();
                self.rescaled_by(squared)
            },
        )
    }

    #[inline(always)]
    fn rescaled_by(self, squared: T) -> (Self, T, T) {
        let scaled = self * rescue_scale(squared, 1);
        (scaled, scaled.length_squared(), rescue_scale(squared, -1))
    }

    /// Returns the length. It is right for tiny and huge vectors, and infinite only if the true
    /// length is out of range.
    #[inline(always)]
    #[must_use]
    pub fn length(self) -> T {
        let (_, squared, unscale) = self.rescaled();
        squared.sqrt() * unscale
    }

    /// [`length`](Self::length) without its guard: the same bits for lengths from 1e-15 to 1e19
    /// in `f32`, and from 1e-146 to 1e154 in `f64`.
    #[inline(always)]
    #[must_use]
    pub fn length_fast(self) -> T {
        self.length_squared().sqrt()
    }

    /// Returns the length of `self - other`.
    #[inline(always)]
    #[must_use]
    pub fn distance(self, other: Self) -> T {
        (self - other).length()
    }

    /// Returns the vector of length 1 in this direction, however tiny or huge `self` is.
    ///
    /// Zero gives zero. An infinite or NaN element gives NaN.
    #[inline(always)]
    #[must_use]
    pub fn normalize(self) -> Self {
        self.checked_normalize().0
    }

    /// [`normalize`](Self::normalize) without its guard: the same bits over the range of
    /// [`length_fast`](Self::length_fast). Zero gives NaN.
    #[inline(always)]
    #[must_use]
    pub fn normalize_fast(self) -> Self {
        self * self.length_fast().recip()
    }

    /// Returns [`normalize`](Self::normalize), and whether `self` has a direction: it has none
    /// if it is zero or not finite.
    #[inline(always)]
    #[must_use]
    pub fn checked_normalize(self) -> (Self, T::Mask) {
        let squared = self.length_squared();
        if const { Self::GUARD_WITHOUT_BRANCH } {
            return self.normalize_rescaled(squared);
        }
        is_ordinary(squared).branch(
            #[inline(always)]
            || (self * squared.sqrt().recip(), T::Mask::TRUE),
            #[inline(always)]
            || {
                core::hint::cold_path();
                self.normalize_rescaled(squared)
            },
        )
    }

    #[inline(always)]
    fn normalize_rescaled(self, squared: T) -> (Self, T::Mask) {
        let (scaled, squared, _) = self.rescaled_by(squared);
        // Only zero is below this now, and zero times any finite factor stays zero.
        let least = T::splat(T::Element::MIN_POSITIVE);
        let divisor = least.cmpgt(squared).select(least, squared);
        (scaled * divisor.sqrt().recip(), is_ordinary(squared))
    }

    /// Returns [`normalize`](Self::normalize), or `fallback` if `self` is zero or not finite.
    #[inline(always)]
    #[must_use]
    pub fn normalize_or(self, fallback: Self) -> Self {
        let (direction, exists) = self.checked_normalize();
        exists.select(direction, fallback)
    }

    /// Returns [`normalize`](Self::normalize), or zero if `self` is zero or not finite.
    #[inline(always)]
    #[must_use]
    pub fn normalize_or_zero(self) -> Self {
        self.normalize_or(Self::ZERO)
    }
}

impl<T: Float, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Returns [`normalize`](Self::normalize), or `None` if `self` is zero or not finite.
    #[inline(always)]
    #[must_use]
    pub fn try_normalize(self) -> Option<Self> {
        let (direction, exists) = self.checked_normalize();
        exists.then_some(direction)
    }
}
