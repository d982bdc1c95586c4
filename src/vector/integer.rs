//! Integer vectors: what happens on overflow, and distances on a grid.

use super::{Operand, Vector, build_vector};
use crate::layout::Layout;
use crate::number::{
    Counterparts, Integer, Kind, Mask, Number, Primitive, Scalar, Signed, SignedOf, UnsignedOf,
};

/// What one operation gives under each rule for overflow.
pub struct Outcome<T: Integer> {
    pub wrapped: T,
    pub overflowed: T::Mask,
    /// Whether an overflow would leave the range at its lower end.
    downwards: T::Mask,
}

impl<T: Integer> Outcome<T> {
    /// `b` is as wide as `a`, and may differ in whether it has a sign.
    #[inline(always)]
    pub fn add(a: T, b: impl Number<Mask = T::Mask>) -> Self {
        let (wrapped, downwards) = (a.wrapping_add(b.cast_into()), is_negative(b));
        Self { wrapped, overflowed: wrapped.cmplt(a) ^ downwards, downwards }
    }

    #[inline(always)]
    pub fn sub(a: T, b: impl Number<Mask = T::Mask>) -> Self {
        let (wrapped, upwards) = (a.wrapping_sub(b.cast_into()), is_negative(b));
        Self { wrapped, overflowed: wrapped.cmpgt(a) ^ upwards, downwards: !upwards }
    }

    #[inline(always)]
    pub fn mul(a: T, b: T) -> Self {
        let wrapped = a.wrapping_mul(b);
        let overflowed = if const { size_of::<T::Element>() < size_of::<i64>() } {
            a.cast::<i64>().wrapping_mul(b.cast::<i64>()).cmpne(wrapped.cast::<i64>())
        } else {
            let zero = a.cmpeq(T::ZERO);
            let undone = Self::div(wrapped, zero.select(T::ONE, a));
            !zero & (undone.overflowed | undone.wrapped.cmpne(b))
        };
        Self { wrapped, overflowed, downwards: is_negative(a) ^ is_negative(b) }
    }

    #[inline(always)]
    pub fn div(a: T, b: T) -> Self {
        let overflowed = if const { matches!(T::Element::KIND, Kind::Signed) } {
            a.cmpeq(T::MIN) & b.cmpeq(!T::ZERO)
        } else {
            T::Mask::FALSE
        };
        Self { wrapped: a / overflowed.select(T::ONE, b), overflowed, downwards: T::Mask::FALSE }
    }

    #[inline(always)]
    pub fn saturated(self) -> T {
        self.overflowed.select(self.downwards.select(T::MIN, T::MAX), self.wrapped)
    }
}

#[inline(always)]
fn is_negative<T: Number>(x: T) -> T::Mask {
    x.cmplt(T::ZERO)
}

/// Forwards the three families of one operation to [`Outcome`].
macro_rules! families {
    ($(
        $operation:ident $sign:literal by $Other:ty where [$($bound:tt)*]:
        $wrapping:ident $saturating:ident $checked:ident $(unless $refuse:ident)?;
    )+) => {$(
        impl<T: Integer, const N: usize, L: Layout<T, N>> Vector<T, N, L> where $($bound)* {
            #[doc = concat!("Returns `self ", $sign, " other`, wrapping around on overflow.")]
            #[inline(always)]
            #[must_use]
            pub fn $wrapping(self, other: impl Operand<Vector<$Other, N, L>>) -> Self {
                let other = other.into_vector();
                build_vector!(|i| Outcome::$operation(self[i], other[i]).wrapped)
            }

            #[doc = concat!("Returns `self ", $sign, " other`, stopping at the ends of the range.")]
            #[inline(always)]
            #[must_use]
            pub fn $saturating(self, other: impl Operand<Vector<$Other, N, L>>) -> Self {
                let other = other.into_vector();
                build_vector!(|i| Outcome::$operation(self[i], other[i]).saturated())
            }
        }

        impl<T: Integer<Mask = bool>, const N: usize, L: Layout<T, N>> Vector<T, N, L> where $($bound)* {
            #[doc = concat!("Returns `self ", $sign, " other`, or `None` if an element has no result in range.")]
            #[inline]
            #[must_use]
            pub fn $checked(mut self, other: impl Operand<Vector<$Other, N, L>>) -> Option<Self> {
                let other = other.into_vector();
                for i in 0..N {
                    $(if $refuse(other[i]) {
                        return None;
                    })?
                    let outcome = Outcome::$operation(self[i], other[i]);
                    self[i] = (!outcome.overflowed).then_some(outcome.wrapped)?;
                }
                Some(self)
            }
        }
    )+};
}
families! {
    add "+" by T where []: wrapping_add saturating_add checked_add;
    sub "-" by T where []: wrapping_sub saturating_sub checked_sub;
    mul "*" by T where []: wrapping_mul saturating_mul checked_mul;
    div "/" by T where []: wrapping_div saturating_div checked_div unless is_zero;
    add "+" by UnsignedOf<T> where [T: Signed, T::Element: Counterparts, L: Layout<UnsignedOf<T>, N>]:
        wrapping_add_unsigned saturating_add_unsigned checked_add_unsigned;
    sub "-" by UnsignedOf<T> where [T: Signed, T::Element: Counterparts, L: Layout<UnsignedOf<T>, N>]:
        wrapping_sub_unsigned saturating_sub_unsigned checked_sub_unsigned;
    add "+" by SignedOf<T> where [T::Element: Counterparts, L: Layout<SignedOf<T>, N>]:
        wrapping_add_signed saturating_add_signed checked_add_signed;
}

#[inline(always)]
fn is_zero<T: Number>(x: T) -> T::Mask {
    x.cmpeq(T::ZERO)
}

impl<T: Integer<Element: Counterparts>, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Returns the distance along each axis, which always fits without a sign.
    #[inline(always)]
    fn gaps(self, other: Self) -> Vector<UnsignedOf<T>, N> {
        let gaps = self.max(other).wrapping_sub(self.min(other));
        build_vector!(|i| gaps[i].cast_into())
    }

    /// Returns the sum of the distances along the axes. It overflows as `+` does.
    #[inline(always)]
    #[must_use]
    pub fn manhattan_distance(self, other: Self) -> UnsignedOf<T> {
        self.gaps(other).element_sum()
    }

    /// Returns the largest of the distances along the axes.
    #[inline(always)]
    #[must_use]
    pub fn chebyshev_distance(self, other: Self) -> UnsignedOf<T> {
        self.gaps(other).max_element()
    }

    /// Returns [`manhattan_distance`](Self::manhattan_distance), or `None` if it overflows.
    #[inline]
    #[must_use]
    pub fn checked_manhattan_distance(self, other: Self) -> Option<UnsignedOf<T>>
    where
        T: Scalar<Mask = bool>,
    {
        self.gaps(other).to_array().into_iter().try_fold(UnsignedOf::<T>::ZERO, |total, gap| {
            gap.cmple(UnsignedOf::<T>::MAX - total).then(|| total + gap)
        })
    }
}
