//! GLM's type names. Each is also the type's constructor: `let v: vec2 = vec2(1.0, 2.0)`.

/// Exports each alias under the name of its constructor.
macro_rules! lower_case {
    ($($Alias:ident $name:ident),+ $(,)?) => {
        pub use crate::{$($Alias as $name, $name),+};
    };
}

lower_case! {
    Vec2 vec2, Vec3 vec3, Vec4 vec4, DVec2 dvec2, DVec3 dvec3, DVec4 dvec4, BVec2 bvec2,
    BVec3 bvec3, BVec4 bvec4, IVec2 ivec2, IVec3 ivec3, IVec4 ivec4, UVec2 uvec2, UVec3 uvec3,
    UVec4 uvec4, I8Vec2 i8vec2, I8Vec3 i8vec3, I8Vec4 i8vec4, I16Vec2 i16vec2, I16Vec3 i16vec3,
    I16Vec4 i16vec4, I64Vec2 i64vec2, I64Vec3 i64vec3, I64Vec4 i64vec4, U8Vec2 u8vec2,
    U8Vec3 u8vec3, U8Vec4 u8vec4, U16Vec2 u16vec2, U16Vec3 u16vec3, U16Vec4 u16vec4,
    U64Vec2 u64vec2, U64Vec3 u64vec3, U64Vec4 u64vec4, Mat2 mat2, Mat2x3 mat2x3, Mat2x4 mat2x4,
    Mat3x2 mat3x2, Mat3 mat3, Mat3x4 mat3x4, Mat4x2 mat4x2, Mat4x3 mat4x3, Mat4 mat4, Quat quat,
    DMat2 dmat2, DMat2x3 dmat2x3, DMat2x4 dmat2x4, DMat3x2 dmat3x2, DMat3 dmat3, DMat3x4 dmat3x4,
    DMat4x2 dmat4x2, DMat4x3 dmat4x3, DMat4 dmat4, DQuat dquat, IMat2 imat2, IMat3 imat3,
    IMat4 imat4, UMat2 umat2, UMat3 umat3, UMat4 umat4,
}

#[cfg(feature = "aligned")]
lower_case! {
    AlignedVec2 aligned_vec2, AlignedVec3 aligned_vec3, AlignedVec4 aligned_vec4,
    AlignedDVec2 aligned_dvec2, AlignedDVec3 aligned_dvec3, AlignedDVec4 aligned_dvec4,
    AlignedBVec2 aligned_bvec2, AlignedBVec3 aligned_bvec3, AlignedBVec4 aligned_bvec4,
    AlignedIVec2 aligned_ivec2, AlignedIVec3 aligned_ivec3, AlignedIVec4 aligned_ivec4,
    AlignedUVec2 aligned_uvec2, AlignedUVec3 aligned_uvec3, AlignedUVec4 aligned_uvec4,
    AlignedI8Vec2 aligned_i8vec2, AlignedI8Vec3 aligned_i8vec3, AlignedI8Vec4 aligned_i8vec4,
    AlignedI16Vec2 aligned_i16vec2, AlignedI16Vec3 aligned_i16vec3, AlignedI16Vec4 aligned_i16vec4,
    AlignedI64Vec2 aligned_i64vec2, AlignedI64Vec3 aligned_i64vec3, AlignedI64Vec4 aligned_i64vec4,
    AlignedU8Vec2 aligned_u8vec2, AlignedU8Vec3 aligned_u8vec3, AlignedU8Vec4 aligned_u8vec4,
    AlignedU16Vec2 aligned_u16vec2, AlignedU16Vec3 aligned_u16vec3, AlignedU16Vec4 aligned_u16vec4,
    AlignedU64Vec2 aligned_u64vec2, AlignedU64Vec3 aligned_u64vec3, AlignedU64Vec4 aligned_u64vec4,
    AlignedMat2 aligned_mat2, AlignedMat2x3 aligned_mat2x3, AlignedMat2x4 aligned_mat2x4,
    AlignedMat3x2 aligned_mat3x2, AlignedMat3 aligned_mat3, AlignedMat3x4 aligned_mat3x4,
    AlignedMat4x2 aligned_mat4x2, AlignedMat4x3 aligned_mat4x3, AlignedMat4 aligned_mat4,
    AlignedQuat aligned_quat, AlignedDMat2 aligned_dmat2, AlignedDMat2x3 aligned_dmat2x3,
    AlignedDMat2x4 aligned_dmat2x4, AlignedDMat3x2 aligned_dmat3x2, AlignedDMat3 aligned_dmat3,
    AlignedDMat3x4 aligned_dmat3x4, AlignedDMat4x2 aligned_dmat4x2, AlignedDMat4x3 aligned_dmat4x3,
    AlignedDMat4 aligned_dmat4, AlignedDQuat aligned_dquat, AlignedIMat2 aligned_imat2,
    AlignedIMat3 aligned_imat3, AlignedIMat4 aligned_imat4, AlignedUMat2 aligned_umat2,
    AlignedUMat3 aligned_umat3, AlignedUMat4 aligned_umat4,
}

#[cfg(feature = "half")]
lower_case! {
    F16Vec2 f16vec2, F16Vec3 f16vec3, F16Vec4 f16vec4,
}

#[cfg(all(feature = "half", feature = "aligned"))]
lower_case! {
    AlignedF16Vec2 aligned_f16vec2, AlignedF16Vec3 aligned_f16vec3, AlignedF16Vec4 aligned_f16vec4,
}

pub use self::{
    dmat2 as dmat2x2, dmat3 as dmat3x3, dmat4 as dmat4x4, dvec2 as f64vec2, dvec3 as f64vec3,
    dvec4 as f64vec4, ivec2 as i32vec2, ivec3 as i32vec3, ivec4 as i32vec4, mat2 as mat2x2,
    mat3 as mat3x3, mat4 as mat4x4, uvec2 as u32vec2, uvec3 as u32vec3, uvec4 as u32vec4,
    vec2 as f32vec2, vec3 as f32vec3, vec4 as f32vec4,
};
