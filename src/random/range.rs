//! Drawing from a range of floats or integers.

use core::ops::{Range, RangeInclusive};

use super::draws::RealOf;
use super::generator::{Counter, Rng};
use super::philox::low_word;
use crate::number::{Float, Kind, Mask, Number, Primitive, Real, unrolled};

pub(crate) const EMPTY_RANGE: &str =
    "`Rng::range` got an empty range, or an end that is not finite";

/// `start..end` or `start..=end`.
#[diagnostic::on_unimplemented(message = "expected `start..end` or `start..=end`, found `{Self}`")]
pub trait Bounds<T> {
    #[doc(hidden)]
    fn interval(self) -> Interval<T>;
}

pub struct Interval<T> {
    pub(crate) start: T,
    pub(crate) end: T,
    pub(crate) is_inclusive: bool,
}

impl<P: Primitive> Bounds<P> for Range<P> {
    #[inline(always)]
    fn interval(self) -> Interval<P> {
        Interval { start: self.start, end: self.end, is_inclusive: false }
    }
}

impl<P: Primitive> Bounds<P> for RangeInclusive<P> {
    #[inline(always)]
    fn interval(self) -> Interval<P> {
        let (start, end) = self.into_inner();
        Interval { start, end, is_inclusive: true }
    }
}

impl<T: Number> Interval<T> {
    /// Tests whether `value` is not past the end.
    #[inline(always)]
    fn reaches(&self, value: T) -> T::Mask {
        if self.is_inclusive { value.cmple(self.end) } else { value.cmplt(self.end) }
    }
}

#[inline(always)]
pub(crate) fn is_drawable<T: Number>(interval: &Interval<T>) -> T::Mask {
    interval.reaches(interval.start) & T::MIN.cmple(interval.start) & interval.end.cmple(T::MAX)
}

impl<S: Counter> Rng<S> {
    /// Returns a number from an interval that [`is_drawable`].
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn draw_within<T: Number<Mask = S::Mask>>(&mut self, interval: &Interval<T>) -> T {
        if const { matches!(T::Element::KIND, Kind::Float) } {
            return if const { size_of::<T::Element>() == 4 } {
                self.float_within::<f32, T>(interval)
            } else {
                self.float_within::<f64, T>(interval)
            };
        }
        let (start, end): (S, S) = (interval.start.cast_into(), interval.end.cast_into());
        let last =
            end.wrapping_sub(start).wrapping_sub(S::splat(u64::from(!interval.is_inclusive)));
        let last = if const { size_of::<T::Element>() <= 4 } { low_word(last) } else { last };
        start.wrapping_add(self.up_to(last)).cast_into()
    }

    /// `F` is the number in each lane of `T`.
    #[inline(always)]
    fn float_within<F: Float, T: Number<Mask = S::Mask>>(&mut self, interval: &Interval<T>) -> T {
        let [share] = self.fractions::<F, 1>();
        let (start, end): (RealOf<S, F>, RealOf<S, F>) =
            (interval.start.cast_into(), interval.end.cast_into());
        let value: T = start.lerp_monotonic(end, share).cast_into();
        // What has rounded up and out of the range goes to the start, which nothing rounds up to.
        interval.reaches(value).select(value, interval.start)
    }

    /// Returns the whole part of `last + 1` times a fraction of 128 bits, by long multiplication.
    #[inline(always)]
    fn up_to(&mut self, last: S) -> S {
        let (words, low, high) = (self.words(), low_word(last), last.shr_by(32));
        let mut carry = S::ZERO;
        unrolled!(few i in 0..4 => {
            let lower = words[i] * low + words[i] + low_word(carry);
            carry = words[i] * high + carry.shr_by(32) + lower.shr_by(32);
        });
        carry
    }
}
