//! Many elements as one number.

/// Evaluates one operation of a back end, through [`Backend::simplified`] if it `is_short`: a few
/// instructions on every set. A longer one might then not be inlined.
macro_rules! operation {
    ($is_short:expr, $code:expr) => {
        if const { cfg!(optimized) && $is_short } {
            B::simplified(
                #[inline(always)]
                move || $code,
            )
        } else {
            $code
        }
    };
}

mod backend;
pub(crate) mod control;
pub(crate) mod isa;
mod mask;
pub(crate) mod masked_loop;
mod operators;
mod portable;
#[cfg(all(feature = "simd", not(target_arch = "nvptx64")))]
#[cfg_attr(not(optimized), allow(dead_code, reason = "single values then use arrays"))]
pub(crate) mod simd128;
pub(crate) mod value;

use core::fmt;
use core::panic::Location;

pub use backend::Backend;
pub(crate) use backend::Contents;
pub use mask::LaneMask;
pub use portable::Portable;

use super::elementary::power;
use super::operation::{Binary, Comparison, Constants, Extreme, Unary};
use super::{
    Blend, Float, Int, Integer, Kind, Mask, Number, Primitive, Real, Scalar, Sealed, Signed, Splat,
    Visitor,
};

/// The same component of many elements, computed together.
///
/// This is the number that a `fuse!` body works on. It has the operators of `T`, takes a plain
/// `T` on either side, and gives the bits that `T` would in every lane. `B` says where it runs.
#[derive(Clone, Copy)]
pub struct Lanes<T: Primitive, B: Backend = Portable>(pub(crate) B::Contents<T>);

impl<T: Primitive, B: Backend> Lanes<T, B> {
    const CONSTANTS: Constants<B::Contents<T>> = B::Contents::<T>::CONSTANTS;
    const IS_FLOAT: bool = matches!(T::KIND, Kind::Float);

    const fn is_short(operation: Binary) -> bool {
        match operation {
            Binary::Add | Binary::Sub | Binary::Logic(_) => size_of::<T>() >= 4,
            Binary::Mul | Binary::Shl | Binary::Shr => Self::IS_FLOAT || size_of::<T>() == 4,
            Binary::Div | Binary::Rem => Self::IS_FLOAT,
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn extreme(&self, extreme: Extreme, other: &Self) -> Self {
        match B::extreme_at_once::<T>(extreme, &self.0, &other.0) {
            Some(lanes) => Self(lanes),
            None => extreme.choose(*self, *other),
        }
    }

    /// Returns the smaller operand in each lane. A NaN is ignored.
    #[inline(always)]
    pub fn min(self, other: impl Splat<Self>) -> Self {
        self.min_num(other.into_lanes())
    }

    /// Returns the larger operand in each lane. A NaN is ignored.
    #[inline(always)]
    pub fn max(self, other: impl Splat<Self>) -> Self {
        self.max_num(other.into_lanes())
    }
}

impl<T: Primitive, B: Backend> fmt::Debug for Lanes<T, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<T: Primitive, B: Backend> From<T> for Lanes<T, B> {
    #[inline(always)]
    fn from(value: T) -> Self {
        Self::splat(value)
    }
}

/// The conversions that lose nothing, as `std` has them.
macro_rules! widenings {
    ($($Narrow:ty: $($Wide:ty)+;)+) => {$($(
        impl<B: Backend> From<Lanes<$Narrow, B>> for Lanes<$Wide, B> {
            #[inline(always)]
            fn from(narrow: Lanes<$Narrow, B>) -> Self {
                narrow.cast_into()
            }
        }
    )+)+};
}
widenings! {
    u8: u16 u32 u64 usize i16 i32 i64 isize f32 f64;
    u16: u32 u64 usize i32 i64 f32 f64;
    u32: u64 i64 f64;
    i8: i16 i32 i64 isize f32 f64;
    i16: i32 i64 isize f32 f64;
    i32: i64 f64;
    f32: f64;
}

impl<T: Primitive, B: Backend> Default for Lanes<T, B> {
    #[inline(always)]
    fn default() -> Self {
        Self::ZERO
    }
}

#[diagnostic::do_not_recommend]
impl<T: Primitive, B: Backend> Splat<Lanes<T, B>> for T {
    #[inline(always)]
    fn into_lanes(self) -> Lanes<T, B> {
        Lanes::splat(self)
    }
}

impl<T: Primitive, B: Backend> Sealed for Lanes<T, B> {}

impl<T: Primitive, B: Backend> Scalar for Lanes<T, B> {
    const ZERO: Self = Self(Self::CONSTANTS.zero);
}

impl<T: Primitive, B: Backend> Blend for Lanes<T, B> {
    type Mask = LaneMask<B>;

    const BLANK: Self = Scalar::ZERO;
    const IS_PRIMITIVE: bool = true;

    #[inline(always)]
    fn visit(&mut self, visitor: &mut impl Visitor<LaneMask<B>>) {
        visitor.number::<T>(self);
    }

    #[inline(always)]
    fn blend(mask: LaneMask<B>, if_true: Self, if_false: Self) -> Self {
        operation!(size_of::<T>() >= 4, Self(B::select::<T>(mask.0, &if_true.0, &if_false.0)))
    }
}

impl<T: Primitive, B: Backend> Number for Lanes<T, B> {
    type Element = T;
    type Quad = [Self; 4];

    const ONE: Self = Self(Self::CONSTANTS.one);
    const MIN: Self = Self(Self::CONSTANTS.min);
    const MAX: Self = Self(Self::CONSTANTS.max);

    #[inline(always)]
    #[track_caller]
    fn splat(value: T) -> Self {
        if const { B::RECORDS } {
            B::number_comes_from(Location::caller());
        }
        Self(B::splat(value))
    }

    #[inline(always)]
    #[track_caller]
    fn from_f64(value: f64) -> Self {
        Self::splat(T::cast_from_f64(value))
    }

    #[inline(always)]
    #[track_caller]
    fn from_i64(value: i64) -> Self {
        Self::splat(T::cast_from_i64(value))
    }

    #[inline(always)]
    fn cmpeq(self, other: impl Splat<Self>) -> LaneMask<B> {
        let other = other.into_lanes();
        operation!(
            size_of::<T>() >= 4,
            LaneMask(B::compare::<T>(Comparison::Equal, &self.0, &other.0))
        )
    }

    #[inline(always)]
    fn cmplt(self, other: impl Splat<Self>) -> LaneMask<B> {
        let other = other.into_lanes();
        operation!(
            size_of::<T>() >= 4,
            LaneMask(B::compare::<T>(Comparison::Less, &self.0, &other.0))
        )
    }

    #[inline(always)]
    fn cmple(self, other: impl Splat<Self>) -> LaneMask<B> {
        let other = other.into_lanes();
        operation!(
            size_of::<T>() >= 4,
            LaneMask(B::compare::<T>(Comparison::LessOrEqual, &self.0, &other.0))
        )
    }

    #[inline(always)]
    fn min_fast(self, other: impl Splat<Self>) -> Self {
        let other = other.into_lanes();
        operation!(size_of::<T>() >= 4, self.extreme(Extreme::Least, &other))
    }

    #[inline(always)]
    fn max_fast(self, other: impl Splat<Self>) -> Self {
        let other = other.into_lanes();
        operation!(size_of::<T>() >= 4, self.extreme(Extreme::Greatest, &other))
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

impl<T: Primitive + Signed, B: Backend> Signed for Lanes<T, B> {
    const NEG_ONE: Self = Self(Self::CONSTANTS.neg_one);

    #[inline(always)]
    fn abs(self) -> Self {
        operation!(Self::IS_FLOAT, Self(B::unary::<T>(Unary::Abs, &self.0)))
    }

    #[inline(always)]
    fn signum(self) -> Self {
        // A float's zero has a sign, which its reciprocal shows; NaN fails both tests.
        let signed = match T::KIND {
            Kind::Float => self.cmpeq(Self::ZERO).select(Self::ONE / self, self),
            _ => self,
        };
        let not_positive = signed.cmplt(Self::ZERO).select(Self::NEG_ONE, self);
        signed.cmpgt(Self::ZERO).select(Self::ONE, not_positive)
    }
}

impl<T: Int, B: Backend> Integer for Lanes<T, B> {
    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn wrapping_sub(self, other: Self) -> Self {
        self - other
    }

    #[inline(always)]
    fn wrapping_mul(self, other: Self) -> Self {
        self * other
    }

    #[inline(always)]
    fn bit_count(self) -> Self {
        Self(B::unary::<T>(Unary::BitCount, &self.0))
    }

    #[inline(always)]
    fn leading_zero_count(self) -> Self {
        Self(B::unary::<T>(Unary::LeadingZeros, &self.0))
    }

    #[inline(always)]
    fn reversed_bits(self) -> Self {
        Self(B::unary::<T>(Unary::ReverseBits, &self.0))
    }
}

impl<T: Float, B: Backend> Real for Lanes<T, B> {
    type Bits = Lanes<T::Bits, B>;
    type Int = Lanes<T::Int, B>;

    const NAN: Self = Self(Self::CONSTANTS.nan);
    const INFINITY: Self = Self(Self::CONSTANTS.infinity);
    const NEG_INFINITY: Self = Self(Self::CONSTANTS.neg_infinity);

    #[inline(always)]
    fn sqrt(self) -> Self {
        operation!(true, Self(B::unary::<T>(Unary::Sqrt, &self.0)))
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        Self(B::fused::<T>(&self.0, &factor.0, &addend.0))
    }

    #[inline(always)]
    #[track_caller]
    fn powi(self, exponent: i32) -> Self {
        if const { B::RECORDS } {
            B::number_comes_from(Location::caller());
        }
        power::powi(self, exponent)
    }

    #[inline(always)]
    fn to_bits(self) -> Self::Bits {
        Lanes(B::reinterpret::<T, T::Bits>(self.0))
    }

    #[inline(always)]
    fn from_bits(bits: Self::Bits) -> Self {
        Self(B::reinterpret::<T::Bits, T>(bits.0))
    }
}
