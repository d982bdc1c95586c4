//! `From` to and from glam's types. Either layout converts to `Vec3` and `Vec3A` alike.

use crate::forward::convert;
use crate::layout::Layout;
use crate::{Affine, Matrix, Quaternion, Vector};

/// Converts both ways by methods that the two crates name alike.
macro_rules! both_ways {
    (by value $($Ours:ident<$T:ty $(, $N:literal)?> $R:literal: $($Theirs:ident)+;)+) => {$(
        both_ways!(@each $Ours<$T, $($N,)? L>, $T, $R, from_array to_array []: $($Theirs)+);
    )+};
    (by columns $($Ours:ident<$T:ty, $($N:literal),+> $R:literal: $($Theirs:ident)+;)+) => {$(
        both_ways!(@each $Ours<$T, $($N,)+ L>, $T, $R, from_cols_array to_cols_array [&]: $($Theirs)+);
    )+};
    (@each $Ours:ty, $T:ty, $R:literal, $from:ident $to:ident $borrow:tt: $($Theirs:ident)+) => {$(
        both_ways!(@one $Ours => version::$Theirs, $T, $R, $from $to $borrow);
        both_ways!(@one version::$Theirs => $Ours, $T, $R, $from $to $borrow);
    )+};
    (@one $Source:ty => $Target:ty, $T:ty, $R:literal, $from:ident $to:ident [$($borrow:tt)?]) => {
        convert!([L: Layout<$T, $R>] |value: $Source| -> $Target {
            Self::$from($($borrow)? value.$to())
        });
    };
}

macro_rules! vectors {
    ($($T:ty: $Two:ident $Three:ident $Four:ident;)+) => {$(
        both_ways!(by value Vector<$T, 2> 2: $Two; Vector<$T, 3> 3: $Three; Vector<$T, 4> 4: $Four;);
    )+};
}

macro_rules! masks {
    ($($N:literal $Theirs:ident),+) => {$(
        convert!([L: Layout<bool, $N>] |mask: Vector<bool, $N, L>| -> version::$Theirs {
            Self::from_array(mask.to_array())
        });
        convert!([L: Layout<bool, $N>] |mask: version::$Theirs| -> Vector<bool, $N, L> {
            Self::from_array(mask.into())
        });
    )+};
}

macro_rules! convert_with {
    ($glam:ident { $($more_vectors:tt)* }) => {
        const _: () = {
            use ::$glam as version;

            vectors! {
                f32: Vec2 Vec3 Vec4;
                f64: DVec2 DVec3 DVec4;
                i32: IVec2 IVec3 IVec4;
                u32: UVec2 UVec3 UVec4;
                $($more_vectors)*
            }
            both_ways! {
                by value
                Vector<f32, 3> 3: Vec3A;
                Quaternion<f32> 4: Quat;
                Quaternion<f64> 4: DQuat;
            }
            both_ways! {
                by columns
                Matrix<f32, 2, 2> 2: Mat2;
                Matrix<f32, 3, 3> 3: Mat3 Mat3A;
                Matrix<f32, 4, 4> 4: Mat4;
                Matrix<f64, 2, 2> 2: DMat2;
                Matrix<f64, 3, 3> 3: DMat3;
                Matrix<f64, 4, 4> 4: DMat4;
                Affine<f32, 2> 2: Affine2;
                Affine<f32, 3> 3: Affine3 Affine3A;
                Affine<f64, 2> 2: DAffine2;
                Affine<f64, 3> 3: DAffine3;
            }
    masks!(2 BVec2, 3 BVec3, 4 BVec4, 3 BVec3A, 4 BVec4A);
        };
    };
}
#[cfg(feature = "glam")]
convert_with!(glam {
    i8: I8Vec2 I8Vec3 I8Vec4;
    i16: I16Vec2 I16Vec3 I16Vec4;
    i64: I64Vec2 I64Vec3 I64Vec4;
    isize: ISizeVec2 ISizeVec3 ISizeVec4;
    u8: U8Vec2 U8Vec3 U8Vec4;
    u16: U16Vec2 U16Vec3 U16Vec4;
    u64: U64Vec2 U64Vec3 U64Vec4;
    usize: USizeVec2 USizeVec3 USizeVec4;
});
// Bevy builds its glam without the other scalars.
#[cfg(feature = "glam-033")]
convert_with!(glam_033 {});
