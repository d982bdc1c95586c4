//! Lengths and directions, right even where the squares would overflow or underflow.

use super::Vector;
use super::product::reduce;
use crate::layout::Layout;
use crate::number::exponent::two_to_the;
use crate::number::{Float, FloatFormat, Integer, Mask, Number, Real};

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

/// Returns `b` unless `a` is larger: one instruction, since it takes no care of NaN.
#[inline(always)]
fn larger<T: Real>(a: T, b: T) -> T {
    a.cmpgt(b).select(a, b)
}

impl<T: Real, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// How many bits a sum of `N` squares can gain over the largest of them.
    const CARRY: i32 = N.next_power_of_two().ilog2() as i32;
    /// The highest exponent of an element at which the squares cannot overflow.
    const HIGHEST: i32 = (T::Element::MAX_EXPONENT - 1 - Self::CARRY) / 2;
    /// The exponent that a tiny vector is lifted to. Subnormals are all lifted alike, and this
    /// leaves the square of the least of them a whole mantissa above the subnormals.
    const LOWEST: i32 = (3 * T::Element::FRACTION_BITS as i32 - T::Element::MAX_EXPONENT) / 2;

    /// Tests for a squared length that proves [`rescaled`](Self::rescaled) would change nothing.
    #[inline(always)]
    fn is_ordinary(squared: T) -> T::Mask {
        let least = T::from_f64(const { two_to_the(2 * Self::LOWEST + Self::CARRY + 1) });
        let beyond = T::from_f64(const { two_to_the(2 * Self::HIGHEST + 2) });
        least.cmple(squared) & squared.cmplt(beyond)
    }

    /// A branch would keep the compiler from vectorizing a loop over packed values. An
    /// unoptimized build vectorizes nothing, and is better off skipping the work.
    const GUARD_WITHOUT_BRANCH: bool =
        T::Mask::IS_SINGLE && !Self::FILLS_REGISTER && !cfg!(debug_assertions);

    /// Returns `self` times a power of two, so that its squared length is far from underflow and
    /// does not overflow; that squared length; and the factor that undoes the scaling.
    #[inline(always)]
    pub(crate) fn rescaled(self) -> (Self, T, T) {
        if const { Self::GUARD_WITHOUT_BRANCH } {
            return self.clamp_exponent();
        }
        let squared = self.length_squared();
        Self::is_ordinary(squared).branch(
            #[inline(always)]
            || (self, squared, T::ONE),
            #[inline(always)]
            || {
                core::hint::cold_path();
                self.clamp_exponent()
            },
        )
    }

    /// Scales so that the largest element's exponent is from `LOWEST` to `HIGHEST`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn clamp_exponent(self) -> (Self, T, T) {
        let magnitude = reduce!(larger, |i < N| self.elements[i].abs());
        let largest = T::from_bits(magnitude.to_bits() & T::INFINITY.to_bits());
        let floored = larger(largest, T::from_f64(const { two_to_the(Self::LOWEST) }));
        let ceiling = T::from_f64(const { two_to_the(Self::HIGHEST) });
        let clamped = floored.cmplt(ceiling).select(floored, ceiling);
        let shift = clamped.to_bits().wrapping_sub(largest.to_bits());
        let scaled = self * T::from_bits(T::ONE.to_bits().wrapping_add(shift));
        (scaled, scaled.length_squared(), T::from_bits(T::ONE.to_bits().wrapping_sub(shift)))
    }

    /// Returns the length. It is right for tiny and huge vectors, and infinite only if the true
    /// length is out of range.
    #[inline(always)]
    #[must_use]
    pub fn length(self) -> T {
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
        self.guarded_normalize::<true>()
    }

    /// Without `KEEP_ZERO`, zero gives NaN, for a caller that replaces it anyway.
    #[inline(always)]
    fn guarded_normalize<const KEEP_ZERO: bool>(self) -> (Self, T::Mask) {
        if const { Self::GUARD_WITHOUT_BRANCH } {
            return self.normalize_rescaled::<KEEP_ZERO>();
        }
        let squared = self.length_squared();
        Self::is_ordinary(squared).branch(
            #[inline(always)]
            || (self * squared.sqrt().recip(), T::Mask::TRUE),
            #[inline(always)]
            || {
                core::hint::cold_path();
                self.normalize_rescaled::<KEEP_ZERO>()
            },
        )
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn normalize_rescaled<const KEEP_ZERO: bool>(self) -> (Self, T::Mask) {
        let (scaled, squared, _) = self.clamp_exponent();
        // Only zero is below this now, and zero times any finite factor stays zero.
        let divisor =
            if KEEP_ZERO { larger(T::splat(T::Element::MIN_POSITIVE), squared) } else { squared };
        (scaled * divisor.sqrt().recip(), squared.cmpgt(T::ZERO) & squared.cmple(T::MAX))
    }

    /// Returns [`normalize`](Self::normalize), or `fallback` if `self` is zero or not finite.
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
    #[inline(always)]
    #[must_use]
    pub fn try_normalize(self) -> Option<Self> {
        let (direction, exists) = self.guarded_normalize::<false>();
        exists.then_some(direction)
    }
}
