//! The everyday names, for `use alinea::prelude::*`.
//!
//! ```
//! use alinea::prelude::*;
//!
//! assert_eq!(vec2(1.0, 2.0).extend(0.0_f32.lerp(6.0, 0.5)), Vec3::new(1.0, 2.0, 3.0));
//! ```

#[doc(no_inline)]
pub use crate::{
    Affine2, Affine3, BVec2, BVec3, BVec4, DMat3, DMat4, DQuat, DVec2, DVec3, DVec4, EulerRot,
    FloatExt, IVec2, IVec3, IVec4, Mat2, Mat3, Mat4, Quat, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4,
    bvec2, bvec3, bvec4, dvec2, dvec3, dvec4, ivec2, ivec3, ivec4, mat2, mat3, mat4, quat, uvec2,
    uvec3, uvec4, vec2, vec3, vec4,
};
#[cfg(feature = "aligned")]
#[doc(no_inline)]
pub use crate::{
    AlignedAffine3, AlignedMat3, AlignedMat4, AlignedQuat, AlignedVec3, AlignedVec4, aligned_vec3,
    aligned_vec4,
};
