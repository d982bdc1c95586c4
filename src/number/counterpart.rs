//! The signed and the unsigned integer of each width.

use super::{Cast, Int, Number};

/// Names the two integers that are as wide as this one.
pub trait Counterparts: Int {
    /// The signed integer of this width.
    type Signed: Int;
    /// The unsigned integer of this width.
    type Unsigned: Int;
}

/// The signed integer with the width and the lanes of `T`.
pub type SignedOf<T> = Cast<T, <<T as Number>::Element as Counterparts>::Signed>;
/// The unsigned integer with the width and the lanes of `T`.
pub type UnsignedOf<T> = Cast<T, <<T as Number>::Element as Counterparts>::Unsigned>;

macro_rules! counterparts {
    ($($Signed:ty, $Unsigned:ty;)+) => {$(
        counterparts!(@one $Signed: $Signed, $Unsigned);
        counterparts!(@one $Unsigned: $Signed, $Unsigned);
    )+};
    (@one $T:ty: $Signed:ty, $Unsigned:ty) => {
        impl Counterparts for $T {
            type Signed = $Signed;
            type Unsigned = $Unsigned;
        }
    };
}
counterparts!(i8, u8; i16, u16; i32, u32; i64, u64; isize, usize;);
