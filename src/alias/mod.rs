//! The short names, such as `Vec3` and `aligned_vec4`, each with its layout asserted.

mod declare;
#[cfg(feature = "half")]
mod half_precision;

use declare::*;
#[cfg(feature = "half")]
pub use half_precision::*;

use crate::layout::Packed;
use crate::{Affine, Matrix, Quaternion, Vector};

/// A packed 2-vector of any scalar, for generic code and `fuse!` bodies.
pub type Vector2<T> = Vector<T, 2>;
/// A packed 3-vector of any scalar, for generic code and `fuse!` bodies.
pub type Vector3<T> = Vector<T, 3>;
/// A packed 4-vector of any scalar, for generic code and `fuse!` bodies.
pub type Vector4<T> = Vector<T, 4>;
/// A packed 2x2 matrix of any scalar, for generic code and `fuse!` bodies.
pub type Matrix2<T> = Matrix<T, 2, 2>;
/// A packed 3x3 matrix of any scalar, for generic code and `fuse!` bodies.
pub type Matrix3<T> = Matrix<T, 3, 3>;
/// A packed 4x4 matrix of any scalar, for generic code and `fuse!` bodies.
pub type Matrix4<T> = Matrix<T, 4, 4>;

aliases! {
    vectors {
        f32 2: Vec2 vec2, AlignedVec2 aligned_vec2;
        f32 3: Vec3 vec3, AlignedVec3 aligned_vec3;
        f32 4: Vec4 vec4, AlignedVec4 aligned_vec4;
        f64 2: DVec2 dvec2, AlignedDVec2 aligned_dvec2;
        f64 3: DVec3 dvec3, AlignedDVec3 aligned_dvec3;
        f64 4: DVec4 dvec4, AlignedDVec4 aligned_dvec4;
        i8 2: I8Vec2 i8vec2, AlignedI8Vec2 aligned_i8vec2;
        i8 3: I8Vec3 i8vec3, AlignedI8Vec3 aligned_i8vec3;
        i8 4: I8Vec4 i8vec4, AlignedI8Vec4 aligned_i8vec4;
        i16 2: I16Vec2 i16vec2, AlignedI16Vec2 aligned_i16vec2;
        i16 3: I16Vec3 i16vec3, AlignedI16Vec3 aligned_i16vec3;
        i16 4: I16Vec4 i16vec4, AlignedI16Vec4 aligned_i16vec4;
        i32 2: IVec2 ivec2, AlignedIVec2 aligned_ivec2;
        i32 3: IVec3 ivec3, AlignedIVec3 aligned_ivec3;
        i32 4: IVec4 ivec4, AlignedIVec4 aligned_ivec4;
        i64 2: I64Vec2 i64vec2, AlignedI64Vec2 aligned_i64vec2;
        i64 3: I64Vec3 i64vec3, AlignedI64Vec3 aligned_i64vec3;
        i64 4: I64Vec4 i64vec4, AlignedI64Vec4 aligned_i64vec4;
        isize 2: ISizeVec2 isizevec2, AlignedISizeVec2 aligned_isizevec2;
        isize 3: ISizeVec3 isizevec3, AlignedISizeVec3 aligned_isizevec3;
        isize 4: ISizeVec4 isizevec4, AlignedISizeVec4 aligned_isizevec4;
        u8 2: U8Vec2 u8vec2, AlignedU8Vec2 aligned_u8vec2;
        u8 3: U8Vec3 u8vec3, AlignedU8Vec3 aligned_u8vec3;
        u8 4: U8Vec4 u8vec4, AlignedU8Vec4 aligned_u8vec4;
        u16 2: U16Vec2 u16vec2, AlignedU16Vec2 aligned_u16vec2;
        u16 3: U16Vec3 u16vec3, AlignedU16Vec3 aligned_u16vec3;
        u16 4: U16Vec4 u16vec4, AlignedU16Vec4 aligned_u16vec4;
        u32 2: UVec2 uvec2, AlignedUVec2 aligned_uvec2;
        u32 3: UVec3 uvec3, AlignedUVec3 aligned_uvec3;
        u32 4: UVec4 uvec4, AlignedUVec4 aligned_uvec4;
        u64 2: U64Vec2 u64vec2, AlignedU64Vec2 aligned_u64vec2;
        u64 3: U64Vec3 u64vec3, AlignedU64Vec3 aligned_u64vec3;
        u64 4: U64Vec4 u64vec4, AlignedU64Vec4 aligned_u64vec4;
        usize 2: USizeVec2 usizevec2, AlignedUSizeVec2 aligned_usizevec2;
        usize 3: USizeVec3 usizevec3, AlignedUSizeVec3 aligned_usizevec3;
        usize 4: USizeVec4 usizevec4, AlignedUSizeVec4 aligned_usizevec4;
        bool 2: BVec2 bvec2, AlignedBVec2 aligned_bvec2;
        bool 3: BVec3 bvec3, AlignedBVec3 aligned_bvec3;
        bool 4: BVec4 bvec4, AlignedBVec4 aligned_bvec4;
    }
    matrices {
        f32 2 x 2: Mat2 mat2, AlignedMat2 aligned_mat2;
        f32 2 x 3: Mat2x3 mat2x3, AlignedMat2x3 aligned_mat2x3;
        f32 2 x 4: Mat2x4 mat2x4, AlignedMat2x4 aligned_mat2x4;
        f32 3 x 2: Mat3x2 mat3x2, AlignedMat3x2 aligned_mat3x2;
        f32 3 x 3: Mat3 mat3, AlignedMat3 aligned_mat3;
        f32 3 x 4: Mat3x4 mat3x4, AlignedMat3x4 aligned_mat3x4;
        f32 4 x 2: Mat4x2 mat4x2, AlignedMat4x2 aligned_mat4x2;
        f32 4 x 3: Mat4x3 mat4x3, AlignedMat4x3 aligned_mat4x3;
        f32 4 x 4: Mat4 mat4, AlignedMat4 aligned_mat4;
        f64 2 x 2: DMat2 dmat2, AlignedDMat2 aligned_dmat2;
        f64 2 x 3: DMat2x3 dmat2x3, AlignedDMat2x3 aligned_dmat2x3;
        f64 2 x 4: DMat2x4 dmat2x4, AlignedDMat2x4 aligned_dmat2x4;
        f64 3 x 2: DMat3x2 dmat3x2, AlignedDMat3x2 aligned_dmat3x2;
        f64 3 x 3: DMat3 dmat3, AlignedDMat3 aligned_dmat3;
        f64 3 x 4: DMat3x4 dmat3x4, AlignedDMat3x4 aligned_dmat3x4;
        f64 4 x 2: DMat4x2 dmat4x2, AlignedDMat4x2 aligned_dmat4x2;
        f64 4 x 3: DMat4x3 dmat4x3, AlignedDMat4x3 aligned_dmat4x3;
        f64 4 x 4: DMat4 dmat4, AlignedDMat4 aligned_dmat4;
        i32 2 x 2: IMat2 imat2, AlignedIMat2 aligned_imat2;
        i32 3 x 3: IMat3 imat3, AlignedIMat3 aligned_imat3;
        i32 4 x 4: IMat4 imat4, AlignedIMat4 aligned_imat4;
        u32 2 x 2: UMat2 umat2, AlignedUMat2 aligned_umat2;
        u32 3 x 3: UMat3 umat3, AlignedUMat3 aligned_umat3;
        u32 4 x 4: UMat4 umat4, AlignedUMat4 aligned_umat4;
    }
    quaternions {
        f32: Quat quat, AlignedQuat aligned_quat;
        f64: DQuat dquat, AlignedDQuat aligned_dquat;
    }
    affines {
        f32 2: Affine2, AlignedAffine2;
        f32 3: Affine3, AlignedAffine3;
        f64 2: DAffine2, AlignedDAffine2;
        f64 3: DAffine3, AlignedDAffine3;
    }
}
