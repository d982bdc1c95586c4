//! The operators and conversions that mix layouts, where glam's `Vec3A`, `Mat3A` and `Affine3A` have them.

use crate::forward::{convert, operator};
use crate::layout::{Aligned, Packed, Takes};
use crate::{
    Affine2, AlignedAffine3, AlignedMat3, AlignedVec2, AlignedVec3, AlignedVec4, BVec3, Mat3, Mat4,
    Quat, Vec3, Vec4,
};

impl Takes<Packed> for AlignedMat3 {}
impl Takes<Packed> for AlignedAffine3 {}

macro_rules! products {
    ($($Left:ty, $Right:ty => $Output:ty;)+) => {$(
        operator!([] Mul mul |a: $Left, b: $Right| -> $Output {
            (a.to_layout::<Aligned>() * b.to_layout::<Aligned>()).to_layout()
        });
    )+};
}
products! {
    Quat, AlignedVec3 => AlignedVec3;
    Mat3, AlignedVec3 => AlignedVec3;
    AlignedMat3, Vec3 => Vec3;
    Mat4, AlignedVec4 => Vec4;
    Mat4, AlignedAffine3 => Mat4;
    AlignedAffine3, Mat4 => Mat4;
    AlignedMat3, Affine2 => AlignedMat3;
    Affine2, AlignedMat3 => AlignedMat3;
}

convert!([] |affine: AlignedAffine3| -> Mat4 { affine.to_layout::<Packed>().into() });
convert!([] |affine: Affine2| -> AlignedMat3 { affine.to_layout::<Aligned>().into() });
convert!([] |mask: BVec3| -> AlignedVec3 { Vec3::from(mask).into() });
convert!([] |(xyz, w): (AlignedVec3, f32)| -> Vec4 { xyz.extend(w).into() });
convert!([] |(x, yzw): (f32, AlignedVec3)| -> Vec4 { (x, Vec3::from(yzw)).into() });
convert!([] |(xy, zw): (AlignedVec2, AlignedVec2)| -> Vec4 { Self::new(xy.x, xy.y, zw.x, zw.y) });
