//! Vectors in few bits. The first component always takes the lowest bits.

mod hdr;
mod normalized;
pub(crate) mod small_float;
mod word;

use super::bits::{is_signed, width};
use super::components::componentwise;
use super::{IntLike, RealLike};
use crate::Vector;
use crate::layout::{Layout, SmallLayout};
use crate::number::{Integer, Number, Real};
use crate::vector::build_vector;

pub use self::word::Word;
pub use self::{pack_half as pack_half1x16, unpack_half as unpack_half1x16};

macro_rules! fixed_point_docs {
    (u32) => {
        "Each value is clamped to the range from 0 to 1, and rounded to the nearest code; NaN gives 0."
    };
    (i32) => {
        "Each value is clamped to the range from -1 to 1, and rounded to the nearest code; NaN gives 0."
    };
}

/// Declares fixed-point formats: of vectors where the widths are a list, else of one scalar.
macro_rules! fixed_point {
    ($($pack:ident $unpack:ident: $N:tt $Field:tt $widths:tt in $W:ty;)+) => {$(
        fixed_point!(@one $pack $unpack $N $Field $widths $W);
    )+};
    (@one $pack:ident $unpack:ident 1 $Field:tt $width:literal $W:ty) => {
        #[doc = concat!("Packs a value into ", $width, " bits.\n\n", fixed_point_docs!($Field))]
        #[cfg_attr(optimized, inline(always))]
        #[must_use]
        pub fn $pack<T: Real>(x: T) -> IntLike<T, $W> {
            normalized::pack::<IntLike<T, $Field>, _, _, 1>([x], [$width])
        }

        #[doc = concat!("Undoes [`", stringify!($pack), "`]. Every code gives a value in its range.")]
        #[cfg_attr(optimized, inline(always))]
        #[must_use]
        pub fn $unpack<W: Word<$W>>(packed: W) -> RealLike<W, f32> {
            normalized::unpack::<IntLike<W, $Field>, _, _, 1>(packed, [$width])[0]
        }
    };
    (@one $pack:ident $unpack:ident $N:literal $Field:tt $widths:tt $W:ty) => {
        #[doc = concat!("Packs into fields of `", stringify!($widths), "` bits, x lowest.\n\n", fixed_point_docs!($Field))]
        #[cfg_attr(optimized, inline(always))]
        #[must_use]
        pub fn $pack<T: Real, L: Layout<T, $N>>(v: Vector<T, $N, L>) -> IntLike<T, $W> {
            normalized::pack::<IntLike<T, $Field>, _, _, $N>(v.to_array(), $widths)
        }

        #[doc = concat!("Undoes [`", stringify!($pack), "`]. Every code gives a value in its range.")]
        #[cfg_attr(optimized, inline(always))]
        #[must_use]
        pub fn $unpack<W: Word<$W>>(packed: W) -> Vector<RealLike<W, f32>, $N> {
            Vector::from_array(normalized::unpack::<IntLike<W, $Field>, _, _, $N>(packed, $widths))
        }
    };
}
fixed_point! {
    pack_unorm1x8 unpack_unorm1x8: 1 u32 8 in u8;
    pack_snorm1x8 unpack_snorm1x8: 1 i32 8 in u8;
    pack_unorm1x16 unpack_unorm1x16: 1 u32 16 in u16;
    pack_snorm1x16 unpack_snorm1x16: 1 i32 16 in u16;
    pack_unorm2x4 unpack_unorm2x4: 2 u32 [4, 4] in u8;
    pack_unorm2x8 unpack_unorm2x8: 2 u32 [8, 8] in u16;
    pack_snorm2x8 unpack_snorm2x8: 2 i32 [8, 8] in u16;
    pack_unorm2x16 unpack_unorm2x16: 2 u32 [16, 16] in u32;
    pack_snorm2x16 unpack_snorm2x16: 2 i32 [16, 16] in u32;
    pack_unorm2x3_1x2 unpack_unorm2x3_1x2: 3 u32 [3, 3, 2] in u8;
    pack_unorm1x5_1x6_1x5 unpack_unorm1x5_1x6_1x5: 3 u32 [5, 6, 5] in u16;
    pack_unorm4x4 unpack_unorm4x4: 4 u32 [4, 4, 4, 4] in u16;
    pack_unorm3x5_1x1 unpack_unorm3x5_1x1: 4 u32 [5, 5, 5, 1] in u16;
    pack_unorm4x8 unpack_unorm4x8: 4 u32 [8, 8, 8, 8] in u32;
    pack_snorm4x8 unpack_snorm4x8: 4 i32 [8, 8, 8, 8] in u32;
    pack_unorm3x10_1x2 unpack_unorm3x10_1x2: 4 u32 [10, 10, 10, 2] in u32;
    pack_snorm3x10_1x2 unpack_snorm3x10_1x2: 4 i32 [10, 10, 10, 2] in u32;
    pack_unorm4x16 unpack_unorm4x16: 4 u32 [16, 16, 16, 16] in u64;
    pack_snorm4x16 unpack_snorm4x16: 4 i32 [16, 16, 16, 16] in u64;
}

macro_rules! fixed_point_vectors {
    ($($pack:ident $unpack:ident $signed:literal $Field:tt $kind:literal;)+) => {$(
        #[doc = concat!("Packs each value into ", $kind, " integer, whose type the result names.\n\n", fixed_point_docs!($Field))]
        #[cfg_attr(optimized, inline(always))]
        #[must_use]
        pub fn $pack<I, T, const N: usize, L>(v: Vector<T, N, L>) -> Vector<I, N, L>
        where
            I: Integer,
            T: Real<Mask = I::Mask>,
            L: Layout<T, N> + Layout<I, N>,
        {
            const { assert!(is_signed::<I>() == $signed, concat!("this needs ", $kind, " integer")) };
            build_vector!(|i| normalized::encode(v[i], width::<I>()))
        }

        #[doc = concat!("Undoes [`", stringify!($pack), "`]. Every code gives a value in its range.")]
        #[cfg_attr(optimized, inline(always))]
        #[must_use]
        pub fn $unpack<T, I, const N: usize, L>(packed: Vector<I, N, L>) -> Vector<T, N, L>
        where
            I: Integer,
            T: Real<Mask = I::Mask>,
            L: Layout<T, N> + Layout<I, N>,
        {
            const { assert!(is_signed::<I>() == $signed, concat!("this needs ", $kind, " integer")) };
            build_vector!(|i| normalized::decode(packed[i], width::<I>()))
        }
    )+};
}
fixed_point_vectors! {
    pack_unorm unpack_unorm false u32 "an unsigned";
    pack_snorm unpack_snorm true i32 "a signed";
}

macro_rules! integers {
    ($($pack:ident $unpack:ident: $N:literal $Field:tt $widths:tt in $W:ty;)+) => {$(
        #[doc = concat!("Packs into fields of `", stringify!($widths), "` bits, x lowest. Higher bits are dropped.")]
        #[cfg_attr(optimized, inline(always))]
        #[must_use]
        pub fn $pack<T: Integer<Element = $Field>, L: Layout<T, $N>>(v: Vector<T, $N, L>) -> IntLike<T, $W> {
            word::join(v.to_array(), $widths)
        }

        #[doc = concat!("Undoes [`", stringify!($pack), "`].")]
        #[cfg_attr(optimized, inline(always))]
        #[must_use]
        pub fn $unpack<W: Word<$W>>(packed: W) -> Vector<IntLike<W, $Field>, $N> {
            Vector::from_array(word::split(packed, $widths))
        }
    )+};
}
integers! {
    pack_int2x8 unpack_int2x8: 2 i8 [8, 8] in i16;
    pack_uint2x8 unpack_uint2x8: 2 u8 [8, 8] in u16;
    pack_int4x8 unpack_int4x8: 4 i8 [8, 8, 8, 8] in i32;
    pack_uint4x8 unpack_uint4x8: 4 u8 [8, 8, 8, 8] in u32;
    pack_int2x16 unpack_int2x16: 2 i16 [16, 16] in i32;
    pack_uint2x16 unpack_uint2x16: 2 u16 [16, 16] in u32;
    pack_int4x16 unpack_int4x16: 4 i16 [16, 16, 16, 16] in i64;
    pack_uint4x16 unpack_uint4x16: 4 u16 [16, 16, 16, 16] in u64;
    pack_int2x32 unpack_int2x32: 2 i32 [32, 32] in i64;
    pack_uint2x32 unpack_uint2x32: 2 u32 [32, 32] in u64;
    pack_i3x10_1x2 unpack_i3x10_1x2: 4 i32 [10, 10, 10, 2] in u32;
    pack_u3x10_1x2 unpack_u3x10_1x2: 4 u32 [10, 10, 10, 2] in u32;
}

/// Reads the `f64` whose encoding has `v.x` in its lower half and `v.y` in its upper.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn pack_double2x32<T: Integer<Element = u32>, L: Layout<T, 2>>(
    v: Vector<T, 2, L>,
) -> RealLike<T, f64> {
    Real::from_bits(pack_uint2x32(v).cast_into())
}

/// Undoes [`pack_double2x32`]. The encoding of a computed NaN depends on the processor.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn unpack_double2x32<T: Real<Element = f64>>(x: T) -> Vector<IntLike<T, u32>, 2> {
    Vector::from_array(word::split(x.to_bits(), [32, 32]))
}

componentwise! {
    /// Encodes as the nearest IEEE half, ties to the even one, rounding once from `f64` too.
    ///
    /// Subnormals are kept, magnitudes from 65520 up become infinite, and every NaN gives `0x7E00`.
    fn pack_half<T: Real>(x) -> IntLike<T, u16> = small_float::encode_half(x);
    /// Decodes an IEEE half, exactly.
    fn unpack_half<T: Word<u16>>(packed) -> RealLike<T, f32> = small_float::decode_half(packed);
}

macro_rules! halves {
    ($($pack:ident $unpack:ident: $N:literal in $W:ty;)+) => {$(
        /// Encodes each value as [`pack_half`] does, x lowest.
        #[cfg_attr(optimized, inline(always))]
        #[must_use]
        pub fn $pack<T: Real, L: Layout<T, $N>>(v: Vector<T, $N, L>) -> IntLike<T, $W> {
            let halves: Vector<T::Bits, $N> = build_vector!(|i| small_float::encode_half(v[i]));
            word::join(halves.to_array(), [16; $N])
        }

        #[doc = concat!("Undoes [`", stringify!($pack), "`].")]
        #[cfg_attr(optimized, inline(always))]
        #[must_use]
        pub fn $unpack<W: Word<$W>>(packed: W) -> Vector<RealLike<W, f32>, $N> {
            let halves: [IntLike<W, u32>; $N] = word::split(packed, [16; $N]);
            build_vector!(|i| small_float::decode_half(halves[i]))
        }
    )+};
}
halves! {
    pack_half2x16 unpack_half2x16: 2 in u32;
    pack_half4x16 unpack_half4x16: 4 in u64;
}

macro_rules! bright_colors {
    ($($(#[$docs:meta])* $pack:ident $unpack:ident = $encode:ident $decode:ident;)+) => {$(
        $(#[$docs])*
        #[cfg_attr(optimized, inline(always))]
        #[must_use]
        pub fn $pack<T: Real, L: Layout<T, 3>>(color: Vector<T, 3, L>) -> IntLike<T, u32> {
            hdr::$encode(color.to_array())
        }

        #[doc = concat!("Undoes [`", stringify!($pack), "`].")]
        #[cfg_attr(optimized, inline(always))]
        #[must_use]
        pub fn $unpack<W: Word<u32>>(packed: W) -> Vector<RealLike<W, f32>, 3> {
            Vector::from_array(hdr::$decode(packed))
        }
    )+};
}
bright_colors! {
    /// Packs into unsigned floats of 11, 11 and 10 bits, x lowest, rounding to the nearest.
    ///
    /// A negative value gives 0, and a finite one stays finite. Infinity and NaN are kept.
    pack_f2x11_1x10 unpack_f2x11_1x10 = pack_floats unpack_floats;
    /// Packs into three mantissas of 9 bits, x lowest, and an exponent that they share (RGB9E5).
    ///
    /// Each value is clamped to the range from 0 to 65408; NaN gives 0.
    pack_f3x9_e1x5 unpack_f3x9_e1x5 = pack_shared_exponent unpack_shared_exponent;
}

/// Divides a colour from 0 to 6 by `6 * w`, for the lowest `w` in steps of 1/255 that brings it
/// within 1. Black has `w = 1/255`; a channel above 6 comes out above 1.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn pack_rgbm<T: Real, L: SmallLayout<T>>(color: Vector<T, 3, L>) -> Vector<T, 4, L> {
    Vector::from_array(hdr::pack_rgbm(color.to_array()))
}

/// Undoes [`pack_rgbm`].
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn unpack_rgbm<T: Real, L: SmallLayout<T>>(packed: Vector<T, 4, L>) -> Vector<T, 3, L> {
    Vector::from_array(hdr::unpack_rgbm(packed.to_array()))
}
