//! What floats and integers have in common, and what integers add.

use core::ops::{
    Add, AddAssign, BitAnd, BitOr, BitXor, Div, DivAssign, Mul, MulAssign, Neg, Not, Rem, Shl, Shr,
    Sub, SubAssign,
};

use super::operation::Extreme;
use super::quad::Quad;
use super::{Cast, Kind, Mask, Primitive, Scalar, Splat};

/// A float or an integer, or lanes of one.
///
/// A single integer overflows and divides by zero as Rust's own do. Integer lanes cannot panic:
/// they wrap, `x / 0` is 0 and `x % 0` is `x`.
pub trait Number:
    Scalar
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
{
    /// The plain number in each lane.
    type Element: Primitive;
    #[doc(hidden)]
    type Quad: Quad<Self>;

    /// One.
    const ONE: Self;
    /// The lowest finite value.
    const MIN: Self;
    /// The highest finite value.
    const MAX: Self;

    /// Returns `value` in every lane.
    fn splat(value: Self::Element) -> Self;

    /// Returns `value as Self`: how generic code writes a literal.
    #[inline(always)]
    fn from_f64(value: f64) -> Self {
        Self::splat(Self::Element::cast_from_f64(value))
    }

    /// Returns `value as Self`: how generic code writes a whole number.
    #[inline(always)]
    fn from_i64(value: i64) -> Self {
        Self::splat(Self::Element::cast_from_i64(value))
    }

    /// Converts each lane as `as` does: a float saturates into an integer, and NaN gives 0.
    #[inline(always)]
    fn cast<P: Primitive>(self) -> Cast<Self, P> {
        self.cast_into()
    }

    /// Like [`cast`](Self::cast), but names the whole result type.
    #[inline(always)]
    fn cast_into<U: Number<Mask = Self::Mask>>(self) -> U {
        U::from_raw(Self::Mask::convert::<Self::Element, U::Element>(self.into_raw()))
    }

    /// Tests `self == other`, which is false for NaN.
    fn cmpeq(self, other: impl Splat<Self>) -> Self::Mask;
    /// Tests `self < other`, which is false for NaN.
    fn cmplt(self, other: impl Splat<Self>) -> Self::Mask;
    /// Tests `self <= other`, which is false for NaN.
    fn cmple(self, other: impl Splat<Self>) -> Self::Mask;

    /// Tests `self != other`, which is true for NaN.
    #[inline(always)]
    fn cmpne(self, other: impl Splat<Self>) -> Self::Mask {
        !self.cmpeq(other)
    }

    /// Tests `self > other`, which is false for NaN.
    #[inline(always)]
    fn cmpgt(self, other: impl Splat<Self>) -> Self::Mask {
        other.into_lanes().cmplt(self)
    }

    /// Tests `self >= other`, which is false for NaN.
    #[inline(always)]
    fn cmpge(self, other: impl Splat<Self>) -> Self::Mask {
        other.into_lanes().cmple(self)
    }

    /// Returns the smaller operand. A NaN is ignored; of two zeros, `other` is returned.
    ///
    /// The name keeps clear of `Ord::min`. [`Real::min`](super::Real::min) is the same function.
    #[inline(always)]
    fn min_num(self, other: Self) -> Self {
        other.cmpeq(other).select(self.min_fast(other), self)
    }

    /// Returns the larger operand. A NaN is ignored; of two zeros, `other` is returned.
    #[inline(always)]
    fn max_num(self, other: Self) -> Self {
        other.cmpeq(other).select(self.max_fast(other), self)
    }

    /// Whether each operation is a call of some dozen others.
    #[doc(hidden)]
    const IS_EMULATED: bool = false;

    /// Returns `self` if it is smaller, and else `other`, even if that is NaN.
    #[inline(always)]
    fn min_fast(self, other: impl Splat<Self>) -> Self {
        Extreme::Least.choose(self, other.into_lanes())
    }

    /// Returns `self` if it is larger, and else `other`, even if that is NaN.
    #[inline(always)]
    fn max_fast(self, other: impl Splat<Self>) -> Self {
        Extreme::Greatest.choose(self, other.into_lanes())
    }

    // The four operators again. On a plain number these cost an unoptimized build no call.
    #[doc(hidden)]
    #[inline(always)]
    fn plus(a: Self, b: Self) -> Self {
        a + b
    }
    #[doc(hidden)]
    #[inline(always)]
    fn minus(a: Self, b: Self) -> Self {
        a - b
    }
    #[doc(hidden)]
    #[inline(always)]
    fn times(a: Self, b: Self) -> Self {
        a * b
    }
    #[doc(hidden)]
    #[inline(always)]
    fn over(a: Self, b: Self) -> Self {
        a / b
    }
    // So too for `min_fast` and `max_fast`.
    #[doc(hidden)]
    #[inline(always)]
    fn lesser(a: Self, b: Self) -> Self {
        a.min_fast(b)
    }
    #[doc(hidden)]
    #[inline(always)]
    fn greater(a: Self, b: Self) -> Self {
        a.max_fast(b)
    }

    /// Tests for an integer, or a single float that is not NaN.
    #[doc(hidden)]
    #[inline(always)]
    fn is_surely_number(_: Self) -> bool {
        const { !matches!(Self::Element::KIND, Kind::Float) }
    }

    #[doc(hidden)]
    fn into_raw(self) -> <Self::Mask as Mask>::Raw<Self::Element>;
    #[doc(hidden)]
    fn from_raw(raw: <Self::Mask as Mask>::Raw<Self::Element>) -> Self;
}

/// A number that can be negative.
pub trait Signed: Number + Neg<Output = Self> {
    /// Minus one.
    const NEG_ONE: Self;

    /// Returns the magnitude.
    fn abs(self) -> Self;

    /// Returns the sign as `std` does: -1, 0 or 1 for an integer; for a float, -1 or 1 by its
    /// sign bit, and NaN for NaN.
    fn signum(self) -> Self;
}

/// An integer, or lanes of one. On lanes, a shift count is taken modulo the width.
pub trait Integer:
    Number
    + Rem<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<Output = Self>
    + Shr<Output = Self>
{
    /// Adds, wrapping on overflow.
    fn wrapping_add(self, other: Self) -> Self;
    /// Subtracts, wrapping on overflow.
    fn wrapping_sub(self, other: Self) -> Self;
    /// Multiplies, wrapping on overflow.
    fn wrapping_mul(self, other: Self) -> Self;
    /// Returns the number of set bits.
    fn bit_count(self) -> Self;
    /// Returns the number of clear bits above the highest set one.
    fn leading_zero_count(self) -> Self;
    /// Returns the bits in the opposite order.
    fn reversed_bits(self) -> Self;

    /// Shifts left by the same `count` in every lane.
    #[inline(always)]
    #[track_caller]
    fn shl_by(self, count: u32) -> Self {
        self << Self::from_i64(count as i64)
    }

    /// Shifts right by the same `count` in every lane, keeping the sign of a signed integer.
    #[inline(always)]
    #[track_caller]
    fn shr_by(self, count: u32) -> Self {
        self >> Self::from_i64(count as i64)
    }
}
