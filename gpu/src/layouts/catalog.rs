//! The types to probe: every alias, and samples of the other shapes and of custom alignments.

use alinea::{AlignTo, DMat4, DVec3, Mat3, Mat4, Matrix, Quat, Vec3, Vec4, Vector};

use super::Probe;

macro_rules! catalog {
    ([$($Alias:ident)+] [$($Other:ty),+]) => {
        vec![
            $(
                Probe::of::<alinea::$Alias>(stringify!($Alias)),
                Probe::of::<alinea::aligned::$Alias>(concat!("Aligned", stringify!($Alias))),
            )+
            $(Probe::of::<$Other>(stringify!($Other)),)+
        ]
    };
}

/// Returns Rust's side of the comparison for each type.
pub fn probes() -> Vec<Probe> {
    catalog!(
        [
            Vec2 Vec3 Vec4 Quat Affine2 Affine3
            Mat2 Mat2x3 Mat2x4 Mat3x2 Mat3 Mat3x4 Mat4x2 Mat4x3 Mat4
            DVec2 DVec3 DVec4 DQuat DAffine2 DAffine3
            DMat2 DMat2x3 DMat2x4 DMat3x2 DMat3 DMat3x4 DMat4x2 DMat4x3 DMat4
            I8Vec2 I8Vec3 I8Vec4 U8Vec2 U8Vec3 U8Vec4
            I16Vec2 I16Vec3 I16Vec4 U16Vec2 U16Vec3 U16Vec4
            IVec2 IVec3 IVec4 IMat2 IMat3 IMat4 UVec2 UVec3 UVec4 UMat2 UMat3 UMat4
            I64Vec2 I64Vec3 I64Vec4 U64Vec2 U64Vec3 U64Vec4
            ISizeVec2 ISizeVec3 ISizeVec4 USizeVec2 USizeVec3 USizeVec4
            BVec2 BVec3 BVec4
        ]
        [
            Vector<f64, 6>, Vector<f64, 9>, Matrix<f64, 6, 6>, Matrix<f64, 9, 9>,
            AlignTo<Vec3, 8>, AlignTo<Vec3, 16>, AlignTo<Vec4, 8>, AlignTo<Quat, 16>,
            AlignTo<Mat3, 16>, AlignTo<Mat4, 8>, AlignTo<Mat4, 64>,
            AlignTo<DVec3, 32>, AlignTo<DMat4, 128>
        ]
    )
}
