//! Lengths and directions, right even where the squares would overflow or underflow.

use super::Vector;
use super::product::reduce;
use crate::layout::Layout;
use crate::number::exponent::two_to_the;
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
    let floor =
        const { two_to_the(2 * T::Element::FRACTION_BITS as i32 + 8 - T::Element::MAX_EXPONENT) };
    T::from_f64(floor).cmple(squared) & squared.cmple(T::MAX)
}

impl<T: Real, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Whether to scale without asking if it is needed. A branch would keep the compiler from
    /// vectorizing a loop over packed values; an unoptimized build vectorizes nothing.
    const ALWAYS_SCALE: bool =
        T::Mask::IS_SINGLE && N <= 4 && !Self::FILLS_REGISTER && cfg!(optimized);

    /// Returns `self` times a power of two, so that its squared length is ordinary; that squared
    /// length; and the factor that undoes the scaling.
    #[inline(always)]
    pub(crate) fn rescaled(self) -> (Self, T, T) {
        let squared = self.length_squared();
        is_ordinary(squared).branch(
            #[inline(always)]
            || (self, squared, T::ONE),
            #[inline(always)]
            || {
                core::hint::cold_path();
                self.scaled_into_range()
            },
        )
    }

    /// Like [`rescaled`](Self::rescaled), but scales an ordinary vector too.
    ///
    /// The largest element goes a mantissa above 1, so that whatever underflows here would round
    /// to zero in the direction as well.
    #[cfg_attr(optimized, inline(always))]
    fn scaled_into_range(self) -> (Self, T, T) {
        let lift = T::Element::FRACTION_BITS as i32 + 2;
        let largest = reduce!(T::max_fast, |i < N| self.elements[i].abs());
        // Complementing the exponent of 2^e gives 2^(1 - e), and infinity for a subnormal.
        let inverse = T::from_bits(!largest.to_bits() & T::INFINITY.to_bits());
        let limit = T::from_f64(two_to_the(T::Element::MAX_EXPONENT - 1 - lift));
        let limited = inverse.cmplt(limit).select(inverse, limit);
        let one = T::ONE.to_bits();
        let scale = limited.to_bits() + (T::from_f64(two_to_the(lift)).to_bits() - one);
        let scaled = self * T::from_bits(scale);
        (scaled, scaled.length_squared(), T::from_bits(one + one - scale))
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
        let (_, squared, unscale) =
            if const { Self::ALWAYS_SCALE } { self.scaled_into_range() } else { self.rescaled() };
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
        self.guarded_normalize::<true>()
    }

    /// Without `KEEP_ZERO`, zero gives NaN, for a caller that replaces it anyway.
    #[inline(always)]
    fn guarded_normalize<const KEEP_ZERO: bool>(self) -> (Self, T::Mask) {
        if const { Self::ALWAYS_SCALE } {
            return self.normalize_rescaled::<KEEP_ZERO>();
        }
        let squared = self.length_squared();
        is_ordinary(squared).branch(
            #[inline(always)]
            || (self * squared.sqrt().recip(), T::Mask::TRUE),
            #[inline(always)]
            || {
                core::hint::cold_path();
                self.normalize_rescaled::<KEEP_ZERO>()
            },
        )
    }

    #[cfg_attr(optimized, inline(always))]
    fn normalize_rescaled<const KEEP_ZERO: bool>(self) -> (Self, T::Mask) {
        let (scaled, squared, _) = self.scaled_into_range();
        // Only zero is below this now, and zero times any finite factor stays zero.
        let divisor =
            if KEEP_ZERO { T::splat(T::Element::MIN_POSITIVE).max_fast(squared) } else { squared };
        (scaled * divisor.sqrt().recip(), squared.cmpgt(T::ZERO) & squared.cmple(T::MAX))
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
        let (direction, exists) = self.guarded_normalize::<false>();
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
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(vec2(8.0, 0.0).try_normalize(), Some(Vec2::X));
    /// assert_eq!(Vec2::ZERO.try_normalize(), None);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn try_normalize(self) -> Option<Self> {
        let (direction, exists) = self.guarded_normalize::<false>();
        exists.then_some(direction)
    }
}
