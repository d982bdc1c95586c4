//! Byte counts as types, since `repr(align)` takes no generic parameter.

use crate::number::{Scalar, Sealed};

/// A number of bytes, as a type.
#[derive(Clone, Copy, Debug)]
pub struct Boundary<const BYTES: usize>;

/// A [`Boundary`] that values can be aligned to: a power of two up to 128.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an alignment",
    note = "an alignment is a power of two from 1 to 128"
)]
pub trait Alignment: Sealed {
    /// An empty type with this alignment.
    #[doc(hidden)]
    type Marker: Copy + Send + Sync + 'static;
}

macro_rules! markers {
    ($($Marker:ident $bytes:literal),+) => {$(
        #[derive(Clone, Copy)]
        #[cfg_attr(feature = "zerocopy", derive(zerocopy::FromBytes, zerocopy::Immutable))]
        #[repr(C, align($bytes))]
        pub struct $Marker([u8; 0]);

        impl Sealed for Boundary<$bytes> {}

        impl Alignment for Boundary<$bytes> {
            type Marker = $Marker;
        }
    )+};
}
markers!(On1 1, On2 2, On4 4, On8 8, On16 16, On32 32, On64 64, On128 128);

/// A scalar that lives in memory, unlike lanes: a plain number or a `bool`.
pub trait Stored: Scalar {
    /// The size of one.
    type One: Alignment;
    /// The size of two.
    type Two: Alignment;
    /// The size of four.
    type Four: Alignment;
}

macro_rules! stored {
    ($($T:ty)+) => {$(
        impl Stored for $T {
            type One = Boundary<{ size_of::<$T>() }>;
            type Two = Boundary<{ 2 * size_of::<$T>() }>;
            type Four = Boundary<{ 4 * size_of::<$T>() }>;
        }
    )+};
}
stored!(f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize bool);
