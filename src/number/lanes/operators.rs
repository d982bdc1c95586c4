//! Rust's operators on lanes, with a plain number allowed on either side.

use core::ops::*;

use super::{Backend, Lanes};
use crate::number::elementary::remainder;
use crate::number::operation::{Binary, Logic, Unary};
use crate::number::{Int, Kind, Number, Primitive, Signed, Splat};

macro_rules! forward_operators {
    ($Bound:ident $plain:tt: $($Trait:ident $name:ident $Assign:ident $assign:ident $operation:expr;)+) => {$(
        impl<T: $Bound, B: Backend, R: Splat<Self>> $Trait<R> for Lanes<T, B> {
            type Output = Self;

            #[inline(always)]
            fn $name(self, other: R) -> Self {
                let other = other.into_lanes();
                operation!(Self::is_short($operation), Self(B::binary::<T>($operation, &self.0, &other.0)))
            }
        }

        impl<T: $Bound, B: Backend, R: Splat<Self>> $Assign<R> for Lanes<T, B> {
            #[inline(always)]
            fn $assign(&mut self, other: R) {
                *self = $Trait::$name(*self, other);
            }
        }

        impl<T: $Bound, B: Backend, R: Splat<Lanes<T, B>>> $Trait<R> for &Lanes<T, B> {
            type Output = Lanes<T, B>;

            #[inline(always)]
            fn $name(self, other: R) -> Self::Output {
                (*self).$name(other)
            }
        }

        forward_operators!(@left $Trait $name $plain);
    )+};
    (@left $Trait:ident $name:ident [$($T:ty)+]) => {$(
        #[diagnostic::do_not_recommend]
        impl<B: Backend> $Trait<Lanes<$T, B>> for $T {
            type Output = Lanes<$T, B>;

            #[inline(always)]
            fn $name(self, other: Lanes<$T, B>) -> Lanes<$T, B> {
                Lanes::splat(self).$name(other)
            }
        }
    )+};
}
forward_operators! {
    Primitive [f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize]:
    Add add AddAssign add_assign Binary::Add;
    Sub sub SubAssign sub_assign Binary::Sub;
    Mul mul MulAssign mul_assign Binary::Mul;
    Div div DivAssign div_assign Binary::Div;
}
forward_operators! {
    Int [i8 i16 i32 i64 isize u8 u16 u32 u64 usize]:
    BitAnd bitand BitAndAssign bitand_assign Binary::Logic(Logic::And);
    BitOr bitor BitOrAssign bitor_assign Binary::Logic(Logic::Or);
    BitXor bitxor BitXorAssign bitxor_assign Binary::Logic(Logic::Xor);
    Shl shl ShlAssign shl_assign Binary::Shl;
    Shr shr ShrAssign shr_assign Binary::Shr;
}

impl<T: Primitive, B: Backend, R: Splat<Self>> Rem<R> for Lanes<T, B> {
    type Output = Self;

    #[inline(always)]
    fn rem(self, other: R) -> Self {
        // No back end has a float remainder. The casts only name the type that `T` already is.
        let other = other.into_lanes();
        if const { !matches!(T::KIND, Kind::Float) } {
            Self(B::binary::<T>(Binary::Rem, &self.0, &other.0))
        } else if const { size_of::<T>() == size_of::<f32>() } {
            remainder::truncated(self.cast::<f32>(), other.cast::<f32>()).cast_into()
        } else {
            remainder::truncated(self.cast::<f64>(), other.cast::<f64>()).cast_into()
        }
    }
}

impl<T: Primitive, B: Backend, R: Splat<Lanes<T, B>>> Rem<R> for &Lanes<T, B> {
    type Output = Lanes<T, B>;

    #[inline(always)]
    fn rem(self, other: R) -> Lanes<T, B> {
        *self % other
    }
}

impl<T: Primitive, B: Backend, R: Splat<Self>> RemAssign<R> for Lanes<T, B> {
    #[inline(always)]
    fn rem_assign(&mut self, other: R) {
        *self = *self % other;
    }
}

forward_operators!(@left Rem rem [f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize]);

impl<T: Primitive + Signed, B: Backend> Neg for Lanes<T, B> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        operation!(Self::IS_FLOAT, Self(B::unary::<T>(Unary::Neg, &self.0)))
    }
}

impl<T: Int, B: Backend> Not for Lanes<T, B> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(B::unary::<T>(Unary::Not, &self.0))
    }
}

impl<T: Primitive + Signed, B: Backend> Neg for &Lanes<T, B> {
    type Output = Lanes<T, B>;

    #[inline(always)]
    fn neg(self) -> Lanes<T, B> {
        -*self
    }
}

impl<T: Int, B: Backend> Not for &Lanes<T, B> {
    type Output = Lanes<T, B>;

    #[inline(always)]
    fn not(self) -> Lanes<T, B> {
        !*self
    }
}

#[diagnostic::do_not_recommend]
impl<T: Primitive, B: Backend> Splat<Lanes<T, B>> for &Lanes<T, B> {
    #[inline(always)]
    fn into_lanes(self) -> Lanes<T, B> {
        *self
    }
}

/// Folds as `std` does. A float's sum starts at -0, which changes no term.
macro_rules! folds {
    ($($Trait:ident $name:ident $assign:ident $start:literal),+) => {$(
        impl<T: Primitive, B: Backend, R: Splat<Self>> core::iter::$Trait<R> for Lanes<T, B> {
            #[inline(always)]
            fn $name<I: Iterator<Item = R>>(terms: I) -> Self {
                let mut total = Self::from_f64($start);
                for term in terms {
                    total.$assign(term);
                }
                total
            }
        }
    )+};
}
folds!(Sum sum add_assign -0.0, Product product mul_assign 1.0);
