//! Lengths and directions, right even where the squares would overflow or underflow.

use super::Vector;
use super::product::reduce;
use crate::layout::Layout;
use crate::number::exponent::{is_between, two_to_the};
use crate::number::{Float, FloatFormat, Kind, Mask, Number, Primitive, Real};

impl<T: Number, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Returns `self.dot(self)`, which overflows and underflows sooner than the length does.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(ivec2(3, 4).length_squared(), 25);
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("length2", "norm_squared", "magnitude_squared"))]
    pub fn length_squared(self) -> T {
        self.dot(self)
    }

    /// Returns the squared length of `self - other`, for unsigned elements too.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(uvec2(1, 9).distance_squared(uvec2(4, 5)), 25);
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("distance2"))]
    pub fn distance_squared(self, other: Self) -> T {
        if const { matches!(T::Element::KIND, Kind::Unsigned) } {
            return (self.max(other) - self.min(other)).length_squared();
        }
        (self - other).length_squared()
    }
}

/// Tests for a sum of squares that can be used as it is.
///
/// A square that underflowed can tip the rounding of a sum one mantissa above it, and that sum
/// the next. Above this floor the two additions of a small vector cannot carry that to the top,
/// so it has the same bits whether it is scaled or not.
#[inline(always)]
pub(crate) fn is_ordinary<T: Real>(squared: T) -> T::Mask {
    is_between(squared, T::from_f64(const { ordinary_floor::<T>() }), T::MAX)
}

const fn ordinary_floor<T: Real>() -> f64 {
    two_to_the(2 * T::Element::FRACTION_BITS as i32 + 8 - T::Element::MAX_EXPONENT)
}

/// Returns early for an ordinary single value in an unoptimized build, where a guard copies its values many times.
macro_rules! return_if_unoptimized {
    ($vector:ident, |$squared:ident| $result:expr) => {
        if const { !cfg!(optimized) && T::Mask::IS_SINGLE } {
            let $squared = reduce!(T::plus, |i < N| T::times($vector.elements[i], $vector.elements[i]));
            if T::is_surely_between($squared, const { ordinary_floor::<T>() }, T::MAX) {
                return $result;
            }
        }
    };
}

impl<T: Real, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// The first and the third bit of an exponent: how far apart the scales of tiny and huge vectors are.
    const SPAN: i32 = (T::Element::MAX_EXPONENT + 1) / 4 * 5;
    /// The exponent that scales the tiniest vectors. A span below it, the hugest have room for their squares.
    const MOST_UP: i32 = Self::SPAN - (T::Element::MAX_EXPONENT / 2 + 3 + N.ilog2() as i32 / 2);

    /// Returns `self` times a power of two, so that no square has left the range; its squared
    /// length; and the factor that undoes the scaling.
    #[inline(always)]
    pub(crate) fn rescaled(self) -> (Self, T, T) {
        let squared = self.length_squared();
        is_ordinary(squared).keep_or_mend(
            (self, squared, T::ONE),
            #[inline(always)]
            || self.scaled_into_range(squared),
        )
    }

    /// [`rescaled`](Self::rescaled), for a `squared` length that is not ordinary.
    #[inline(always)]
    pub(super) fn scaled_into_range(self, squared: T) -> (Self, T, T) {
        let (scale, unscale) = Self::range_factors(squared);
        let scaled = self * scale;
        (scaled, scaled.length_squared(), unscale)
    }

    /// Returns the power of two that suits a vector of this `squared` length, and its reciprocal.
    ///
    /// A vectorized loop runs this for ordinary vectors too. So it takes no selection, only two bits
    /// of the exponent, and their squares do not become slow subnormals.
    #[inline(always)]
    fn range_factors(squared: T) -> (T, T) {
        let steps = squared.to_bits()
            & T::from_f64(const { two_to_the(Self::SPAN - T::Element::MAX_EXPONENT) }).to_bits();
        (
            T::from_bits(T::from_f64(const { two_to_the(Self::MOST_UP) }).to_bits() - steps),
            T::from_bits(T::from_f64(const { two_to_the(-Self::MOST_UP) }).to_bits() + steps),
        )
    }

    /// Returns the length. It is right for tiny and huge vectors, and infinite only if the true
    /// length is out of range.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(vec2(3.0, 4.0).length(), 5.0);
    /// assert_eq!(vec2(0.0, 1e30).length(), 1e30);
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("norm", "magnitude"))]
    pub fn length(self) -> T {
        return_if_unoptimized!(self, |squared| squared.sqrt());
        let (_, squared, unscale) = self.rescaled();
        squared.sqrt() * unscale
    }

    /// [`length`](Self::length) without its guard: the same bits unless the squared length
    /// overflows or an element's square underflows. In `f32` that is for lengths up to 1e19 and
    /// elements that are zero or above 2e-19; in `f64`, 1e154 and 2e-154.
    #[inline(always)]
    #[must_use]
    pub fn length_fast(self) -> T {
        self.length_squared().sqrt()
    }

    /// Returns the length of `self - other`.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(vec2(1.0, 1.0).distance(vec2(4.0, 5.0)), 5.0);
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("metric_distance"))]
    pub fn distance(self, other: Self) -> T {
        (self - other).length()
    }

    /// Returns the vector of length 1 in this direction, however tiny or huge `self` is.
    ///
    /// Zero gives zero. An infinite or NaN element gives NaN.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(vec3(0.0, -4.0, 0.0).normalize(), Vec3::NEG_Y);
    /// assert_eq!(Vec3::ZERO.normalize(), Vec3::ZERO);
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("normalized", "unit"))]
    pub fn normalize(self) -> Self {
        return_if_unoptimized!(self, |squared| self * T::over(T::ONE, squared.sqrt()));
        let (scaled, divisor, _) = self.normalizable();
        scaled * divisor.sqrt().recip()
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
        let (scaled, divisor, exists) = self.normalizable();
        (scaled * divisor.sqrt().recip(), exists)
    }

    /// Returns a multiple of `self`, the square of what to divide it by, and whether it has a direction.
    #[inline(always)]
    fn normalizable(self) -> (Self, T, T::Mask) {
        let squared = self.length_squared();
        is_ordinary(squared).keep_or_mend(
            (self, squared, T::Mask::TRUE),
            #[inline(always)]
            || {
                let (scaled, squared, _) = self.scaled_into_range(squared);
                // Only zero is below this now, and zero times any finite factor stays zero.
                let least = T::splat(T::Element::MIN_POSITIVE);
                (scaled, least.max_fast(squared), is_between(squared, least, T::MAX))
            },
        )
    }

    /// Returns [`normalize`](Self::normalize), or `fallback` if `self` is zero or not finite.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(Vec3::ZERO.normalize_or(Vec3::Y), Vec3::Y);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn normalize_or(self, fallback: Self) -> Self {
        return_if_unoptimized!(self, |squared| self * T::over(T::ONE, squared.sqrt()));
        let squared = self.length_squared();
        // The fallback is divided by 1, so that a vectorized loop takes only one root.
        let (scaled, divisor) = is_ordinary(squared).keep_or_mend(
            (self, squared),
            #[inline(always)]
            || {
                let (scaled, squared, _) = self.scaled_into_range(squared);
                let exists = is_between(squared, T::splat(T::Element::MIN_POSITIVE), T::MAX);
                exists.select((scaled, squared), (fallback, T::ONE))
            },
        );
        scaled * divisor.sqrt().recip()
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
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(vec2(8.0, 0.0).try_normalize(), Some(Vec2::X));
    /// assert_eq!(Vec2::ZERO.try_normalize(), None);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn try_normalize(self) -> Option<Self> {
        let (direction, exists) = self.checked_normalize();
        exists.then_some(direction)
    }
}
