//! The names of `f16` vectors.

use half::f16;

use super::declare::{alias, assert_layout, constructor};
use crate::Vector;
#[cfg(feature = "aligned")]
use crate::layout::Aligned;
use crate::layout::Packed;

macro_rules! half_vectors {
    ($L:ident $word:literal: $($N:tt $Vec:ident $vec:ident),+) => {$(
        alias!([concat!($word, " vector of ", $N, " `f16`, for storage and conversion.")] $Vec = Vector [f16,] $N $L);
        constructor!($vec $Vec new $N f16);
        assert_layout!($Vec, f16, 1, $N, $L);
    )+};
}
half_vectors!(Packed "A packed": 2 F16Vec2 f16vec2, 3 F16Vec3 f16vec3, 4 F16Vec4 f16vec4);
#[cfg(feature = "aligned")]
half_vectors! {
    Aligned "An aligned":
    2 AlignedF16Vec2 aligned_f16vec2, 3 AlignedF16Vec3 aligned_f16vec3, 4 AlignedF16Vec4 aligned_f16vec4
}
