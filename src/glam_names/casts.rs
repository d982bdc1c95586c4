//! `as_dvec3` and the like, which keep the layout.

use crate::layout::Layout;
use crate::number::{Cast, Number};
use crate::{Affine, Matrix, Quaternion, Vector};

macro_rules! casts {
    ($($Type:ident $sizes:tt of $R:literal: $($name:ident $P:ident),+;)+) => {$(
        casts!(@impl $Type $sizes $R: $(casts!(@one $Type $sizes $R $name $P);)+);
    )+};
    (@impl $Type:ident [$($size:literal)*] $R:literal: $($methods:tt)+) => {
        impl<T: Number, L: Layout<T, $R>> $Type<T, $($size,)* L> {
            $($methods)+
        }
    };
    (@one $Type:ident [$($size:literal)*] $R:literal $name:ident $P:ident) => {
        #[doc = concat!("The same as `self.cast::<", stringify!($P), ">()`.")]
        #[inline(always)]
        #[must_use]
        pub fn $name(self) -> $Type<Cast<T, $P>, $($size,)* L>
        where
            L: Layout<Cast<T, $P>, $R>,
        {
            self.cast::<$P>()
        }
    };
}
casts! {
    Vector [2] of 2:
        as_vec2 f32, as_dvec2 f64, as_i8vec2 i8, as_u8vec2 u8, as_i16vec2 i16, as_u16vec2 u16,
        as_ivec2 i32, as_uvec2 u32, as_i64vec2 i64, as_u64vec2 u64, as_isizevec2 isize,
        as_usizevec2 usize;
    Vector [3] of 3:
        as_vec3 f32, as_dvec3 f64, as_i8vec3 i8, as_u8vec3 u8, as_i16vec3 i16, as_u16vec3 u16,
        as_ivec3 i32, as_uvec3 u32, as_i64vec3 i64, as_u64vec3 u64, as_isizevec3 isize,
        as_usizevec3 usize;
    Vector [4] of 4:
        as_vec4 f32, as_dvec4 f64, as_i8vec4 i8, as_u8vec4 u8, as_i16vec4 i16, as_u16vec4 u16,
        as_ivec4 i32, as_uvec4 u32, as_i64vec4 i64, as_u64vec4 u64, as_isizevec4 isize,
        as_usizevec4 usize;
    Matrix [2 2] of 2: as_mat2 f32, as_dmat2 f64;
    Matrix [3 3] of 3: as_mat3 f32, as_dmat3 f64;
    Matrix [4 4] of 4: as_mat4 f32, as_dmat4 f64;
    Quaternion [] of 4: as_quat f32, as_dquat f64;
    Affine [2] of 2: as_affine2 f32, as_daffine2 f64;
    Affine [3] of 3: as_affine3 f32, as_daffine3 f64;
}
