//! Values as bytes: `Pod`, and other crates' traits.

use alinea::*;
use bytemuck::{Pod, Zeroable, cast, cast_slice};

#[test]
fn values_cast_to_their_scalars() {
    assert_eq!(cast_slice::<_, u8>(&[u8vec3(1, 2, 3), u8vec3(4, 5, 6)]), [1, 2, 3, 4, 5, 6]);
    let aligned = AlignedIMat3::from_cols_array(&[1, 2, 3, 4, 5, 6, 7, 8, 9]);
    assert_eq!(cast::<_, [i32; 12]>(aligned), [1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 0]);
    assert_eq!(cast::<_, DQuat>([0.0, 0.0, 0.0, 1.0_f64]), DQuat::IDENTITY);
    assert_eq!(cast::<_, Mat4x3>(Affine3::IDENTITY), Mat4x3::IDENTITY);
    assert_eq!(Matrix::<f64, 9, 9>::zeroed(), Matrix::ZERO);
    assert_eq!(BVec3::zeroed(), BVec3::FALSE);
}

#[test]
fn a_users_struct_derives_pod() {
    #[derive(Clone, Copy, Pod, Zeroable)]
    #[repr(C)]
    struct Light {
        position: AlignedVec3,
        direction: AlignTo<Vec3, 16>,
    }
    let light = Light { position: Vector::ONE, direction: Vec3::Y.into() };
    assert_eq!(cast::<_, [f32; 8]>(light), [1.0, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
}

#[cfg(feature = "cust")]
static_assertions::assert_impl_all!(
    (Vec3, AlignedI8Vec3, BVec2, AlignedDMat3, Quat, Affine3, AlignTo<Mat4, 64>): cust_core::DeviceCopy
);
static_assertions::assert_not_impl_any!(BVec4: Pod);
