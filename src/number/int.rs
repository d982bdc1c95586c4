//! Single integers.

use core::hash::Hash;

use super::operation::{Binary, Constants, Unary};
use super::primitive::{impl_number, primitive_casts};
use super::{Integer, Kind, Mask, Primitive, Signed};

/// One plain integer of up to 64 bits.
pub trait Int: Integer + Primitive + Ord + Hash {}

macro_rules! impl_int {
    ($kind:ident, $widen:ident: $($T:ty)+) => {$(
        impl_number!($T, [$T; 4], |a, b| a < b, a <= b);

        impl Int for $T {}

        impl Integer for $T {
            #[inline(always)]
            fn wrapping_add(self, other: Self) -> Self {
                <$T>::wrapping_add(self, other)
            }

            #[inline(always)]
            fn wrapping_sub(self, other: Self) -> Self {
                <$T>::wrapping_sub(self, other)
            }

            #[inline(always)]
            fn wrapping_mul(self, other: Self) -> Self {
                <$T>::wrapping_mul(self, other)
            }

            #[inline(always)]
            fn bit_count(self) -> Self {
                self.count_ones() as $T
            }

            #[inline(always)]
            fn leading_zero_count(self) -> Self {
                self.leading_zeros() as $T
            }

            #[inline(always)]
            fn reversed_bits(self) -> Self {
                self.reverse_bits()
            }
        }

        impl Primitive for $T {
            const KIND: Kind = Kind::$kind;

            type In<M: Mask> = M::Integer<$T>;

            primitive_casts!($T, $widen);

            #[inline(always)]
            fn unary(operation: Unary, a: Self) -> Self {
                match operation {
                    Unary::Neg => a.wrapping_neg(),
                    Unary::Abs => a.abs_diff(0) as $T,
                    Unary::Not => !a,
                    Unary::BitCount => a.bit_count(),
                    Unary::LeadingZeros => a.leading_zero_count(),
                    Unary::ReverseBits => a.reverse_bits(),
                    Unary::Sqrt => unreachable!("only floats offer a square root"),
                }
            }

            #[inline(always)]
            fn binary(operation: Binary, a: Self, b: Self) -> Self {
                match operation {
                    Binary::Add => a.wrapping_add(b),
                    Binary::Sub => a.wrapping_sub(b),
                    Binary::Mul => a.wrapping_mul(b),
                    Binary::Div if b == 0 => 0,
                    Binary::Div => a.wrapping_div(b),
                    Binary::Rem if b == 0 => a,
                    Binary::Rem => a.wrapping_rem(b),
                    Binary::Logic(logic) => logic.apply(a, b),
                    Binary::Shl => a.wrapping_shl(b as u32),
                    Binary::Shr => a.wrapping_shr(b as u32),
                }
            }

            #[inline(always)]
            fn fused(a: Self, b: Self, c: Self) -> Self {
                a.wrapping_mul(b).wrapping_add(c)
            }
        }
    )+};
}
impl_int!(Signed, cast_from_i64: i8 i16 i32 i64 isize);
impl_int!(Unsigned, cast_from_u64: u8 u16 u32 u64 usize);

macro_rules! impl_signed {
    ($($T:ty)+) => {$(
        impl Signed for $T {
            const NEG_ONE: Self = -1;

            #[inline(always)]
            fn abs(self) -> Self {
                <$T>::abs(self)
            }

            #[inline(always)]
            fn signum(self) -> Self {
                <$T>::signum(self)
            }
        }
    )+};
}
impl_signed!(i8 i16 i32 i64 isize);
