//! Bit fields, Morton codes, carries, and rounding to powers of two and to multiples.
//!
//! Each formula works on one integer or on lanes; [`glm`](crate::glm) applies them to vectors.

pub mod carry;
pub mod field;
pub mod morton;
pub mod round;

use crate::number::{Blend, Kind, Mask, Number, Primitive};

/// The integer `I` in as many lanes as `T` has: `I` itself where `T` is a single value.
pub type IntLike<T, I> = <<T as Blend>::Mask as Mask>::Integer<I>;

/// The float `F` in as many lanes as `T` has: `F` itself where `T` is a single value.
pub type RealLike<T, F> = <<T as Blend>::Mask as Mask>::Real<F>;

#[inline(always)]
pub const fn width<T: Number>() -> u32 {
    8 * size_of::<T::Element>() as u32
}

#[inline(always)]
pub const fn is_signed<T: Number>() -> bool {
    matches!(T::Element::KIND, Kind::Signed)
}
