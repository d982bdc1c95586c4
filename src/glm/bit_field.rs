//! Runs of bits, and Morton codes.

use super::bits::{field, morton};
use super::components::componentwise;
use super::{Coordinate, IntLike, PairCode};
use crate::Vector;
use crate::number::Integer;

componentwise! {
    /// Returns `count` bits from bit `offset` up, extending the sign of a signed integer.
    /// The run ends at the top of the integer; an empty one gives 0.
    fn bitfield_extract<T: Integer>(x; offset: u32, count: u32) = field::extract(x, offset, count);
    /// Writes the low `count` bits of `insert` into `base`, from bit `offset` up to the top at most.
    fn bitfield_insert<T: Integer>(base, insert; offset: u32, count: u32) =
        field::insert(base, insert, offset, count);
    /// Sets `count` bits, from bit `offset` up to the top at most.
    fn bitfield_fill_one<T: Integer>(x; offset: u32, count: u32) = field::fill_one(x, offset, count);
    /// Clears `count` bits, from bit `offset` up to the top at most.
    fn bitfield_fill_zero<T: Integer>(x; offset: u32, count: u32) = field::fill_zero(x, offset, count);
    /// Returns the bits in the opposite order.
    fn bitfield_reverse<T: Integer>(x) = x.reversed_bits();
    /// Rotates towards the high bits, by any `count`.
    fn bitfield_rotate_left<T: Integer>(x; count: u32) = field::rotate_left(x, count);
    /// Rotates towards the low bits, by any `count`.
    fn bitfield_rotate_right<T: Integer>(x; count: u32) = field::rotate_right(x, count);
    /// Returns the integer whose low `count` bits are set: none below 1, and all from the width up.
    fn mask<T: Integer>(count) = field::mask(count);
}

macro_rules! interleave {
    ($($(#[$docs:meta])* $name:ident($($coordinate:ident),+) -> $Code:ident;)+) => {$(
        $(#[$docs])*
        #[cfg_attr(optimized, inline(always))]
        #[must_use]
        pub fn $name<I: Coordinate, T: Integer<Element = I>>($($coordinate: T),+) -> IntLike<T, I::$Code> {
            morton::interleave([$($coordinate),+])
        }
    )+};
}
interleave! {
    /// Returns the Morton code, twice as wide, with `x` in the even bits and `y` in the odd ones.
    bitfield_interleave(x, y) -> Pair;
    /// Returns the Morton code, with `x` lowest: 32 bits for bytes, and otherwise the low 64.
    bitfield_interleave3(x, y, z) -> Quadruple;
    /// Returns the Morton code, with `x` lowest: 32 bits for bytes, and otherwise the low 64.
    bitfield_interleave4(x, y, z, w) -> Quadruple;
}

/// Undoes [`bitfield_interleave`].
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn bitfield_deinterleave<I: PairCode, T: Integer<Element = I>>(
    code: T,
) -> Vector<IntLike<T, I::Half>, 2> {
    Vector::from_array([morton::even_bits(code), morton::even_bits(code.shr_by(1))])
}
