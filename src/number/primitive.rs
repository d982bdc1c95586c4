//! Single numbers: what Rust's floats and integers share.

use core::fmt::Display;

use bytemuck::Pod;

use super::operation::{Binary, Constants, Unary};
use super::{Blend, Mask, Number};

/// The family of a [`Primitive`]; `size_of` gives its width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// `f32` or `f64`.
    Float,
    /// `i8` to `i64`, or `isize`.
    Signed,
    /// `u8` to `u64`, or `usize`.
    Unsigned,
}

// With one impl for all numbers, rustc sees that a literal of unknown type is not on lanes.
#[diagnostic::do_not_recommend]
impl<P: Primitive> Blend for P {
    type Mask = bool;

    #[inline(always)]
    fn blend(mask: bool, if_true: Self, if_false: Self) -> Self {
        if mask { if_true } else { if_false }
    }
}

/// The number `P` in as many lanes as `T` has.
pub type Cast<T, P> = <P as Primitive>::In<<T as Blend>::Mask>;

/// One plain number: `f32`, `f64`, or an integer of up to 64 bits.
pub trait Primitive:
    Number<Mask = bool, Element = Self> + PartialOrd + Pod + Default + Display
{
    /// Whether this is a float, a signed or an unsigned integer.
    const KIND: Kind;
    #[doc(hidden)]
    const CONSTANTS: Constants<Self>;

    /// This number in as many lanes as the mask `M` has.
    type In<M: Mask>: Number<Mask = M, Element = Self>;

    /// Returns `self as P`.
    fn convert<P: Primitive>(self) -> P;

    #[doc(hidden)]
    fn cast_from_f32(value: f32) -> Self;
    #[doc(hidden)]
    fn cast_from_f64(value: f64) -> Self;
    #[doc(hidden)]
    fn cast_from_i64(value: i64) -> Self;
    #[doc(hidden)]
    fn cast_from_u64(value: u64) -> Self;

    /// What every back end gives for `operation` in one lane.
    #[doc(hidden)]
    fn unary(operation: Unary, a: Self) -> Self;
    /// What every back end gives for `operation` in one lane.
    #[doc(hidden)]
    fn binary(operation: Binary, a: Self, b: Self) -> Self;
    /// Returns `a * b + c`, rounded once.
    #[doc(hidden)]
    fn fused(a: Self, b: Self, c: Self) -> Self;
}

/// Forwards [`Number`] and its supertraits to the operators of `$T`.
macro_rules! impl_number {
    (@operators $($name:ident $operator:tt),+) => {$(
        #[inline(always)]
        fn $name(a: Self, b: Self) -> Self {
            a $operator b
        }
    )+};
    ($T:ty, $Quad:ty, |$a:ident, $b:ident| $less:expr, $at_most:expr) => {
        impl $crate::number::Sealed for $T {}

        impl $crate::number::Scalar for $T {
            const ZERO: Self = 0 as $T;
            const NAME: &str = stringify!($T);
            const HAS_REGISTER: bool = <$Quad as $crate::number::quad::Quad<$T>>::IS_REGISTER;

            #[inline(always)]
            fn select_four(mask: [bool; 4], a: [$T; 4], b: [$T; 4], zeroes_last: bool) -> [$T; 4] {
                use $crate::number::quad::{Lanes4, Quad};
                let (a, b) = (<$Quad as Lanes4<$T>>::from_array(a), Lanes4::<$T>::from_array(b));
                let chosen = Quad::<$T>::select(mask, a, b);
                Lanes4::<$T>::to_array(if zeroes_last { Quad::<$T>::zero_last(chosen) } else { chosen })
            }
        }

        impl $crate::number::Number for $T {
            type Element = $T;
            type Quad = $Quad;

            const ONE: Self = 1 as $T;
            const MIN: Self = <$T>::MIN;
            const MAX: Self = <$T>::MAX;

            #[inline(always)]
            fn splat(value: Self) -> Self {
                value
            }

            #[inline(always)]
            fn from_f64(value: f64) -> Self {
                value as $T
            }

            #[inline(always)]
            fn cmpeq(self, other: impl $crate::number::Splat<Self>) -> bool {
                self == other.into_lanes()
            }

            #[inline(always)]
            fn cmplt(self, other: impl $crate::number::Splat<Self>) -> bool {
                let ($a, $b) = (self, other.into_lanes());
                $less
            }

            #[inline(always)]
            fn cmple(self, other: impl $crate::number::Splat<Self>) -> bool {
                let ($a, $b) = (self, other.into_lanes());
                $at_most
            }

            #[inline(always)]
            fn cmpgt(self, other: impl $crate::number::Splat<Self>) -> bool {
                let ($b, $a) = (self, other.into_lanes());
                $less
            }

            #[inline(always)]
            fn cmpge(self, other: impl $crate::number::Splat<Self>) -> bool {
                let ($b, $a) = (self, other.into_lanes());
                $at_most
            }

            $crate::number::primitive::impl_number!(@operators plus +, minus -, times *, over /);

            #[inline(always)]
            fn lesser($a: Self, $b: Self) -> Self {
                if $less { $a } else { $b }
            }

            #[inline(always)]
            fn greater($b: Self, $a: Self) -> Self {
                if $less { $b } else { $a }
            }

            #[inline(always)]
            #[allow(clippy::eq_op, reason = "NaN differs from itself")]
            fn is_surely_number(x: Self) -> bool {
                x == x
            }

            #[inline(always)]
            fn into_raw(self) -> Self {
                self
            }

            #[inline(always)]
            fn from_raw(raw: Self) -> Self {
                raw
            }
        }
    };
}
pub(super) use impl_number;

/// The items of [`Primitive`] that forward to `as`. `$widen` loses nothing of `$T`.
macro_rules! primitive_casts {
    ($T:ty, $widen:ident) => {
        #[allow(clippy::cast_nan_to_int, reason = "no integer offers this constant")]
        const CONSTANTS: Constants<Self> = Constants {
            zero: 0 as $T,
            one: 1 as $T,
            neg_one: -1.0 as $T,
            min: <$T>::MIN,
            max: <$T>::MAX,
            nan: f64::NAN as $T,
            infinity: f64::INFINITY as $T,
            neg_infinity: f64::NEG_INFINITY as $T,
        };

        #[inline(always)]
        fn convert<P: Primitive>(self) -> P {
            P::$widen(self as _)
        }

        $crate::number::primitive::primitive_casts!(
            @from $T, cast_from_f32 f32, cast_from_f64 f64, cast_from_i64 i64, cast_from_u64 u64
        );
    };
    (@from $T:ty, $($name:ident $Source:ty),+) => {$(
        #[inline(always)]
        fn $name(value: $Source) -> Self {
            value as $T
        }
    )+};
}
pub(super) use primitive_casts;
