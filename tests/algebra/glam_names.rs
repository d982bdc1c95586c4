//! What a program that was written for glam expects.

use alinea::*;

use support::assert_near;

#[test]
fn debug_names_the_type() {
    let printed = format!(
        "{:?}",
        (
            IVec2::ONE,
            U8Vec2::X,
            DQuat::IDENTITY,
            AlignedVec3::X,
            AlignedVec2::Y,
            bvec2(true, false)
        )
    );
    assert_eq!(
        printed,
        "(IVec2(1, 1), U8Vec2(1, 0), DQuat(0.0, 0.0, 0.0, 1.0), Vec3A(1.0, 0.0, 0.0), AlignedVec2(0.0, 1.0), BVec2(0xffffffff, 0x0))"
    );
    assert_eq!(
        format!("{:?}", Affine2::IDENTITY),
        "Affine2 { matrix2: Mat2 { x_axis: Vec2(1.0, 0.0), y_axis: Vec2(0.0, 1.0) }, translation: Vec2(0.0, 0.0) }"
    );
    assert!(format!("{:?}", DMat2x3::ZERO).starts_with("DMat2x3 { x_axis: DVec3("));
}

#[test]
fn layouts_mix_where_glams_do() {
    let (turn, shift, v) = (Quat::from_rotation_z(0.5), vec3(1.0, 2.0, 3.0), vec3(-4.0, 5.0, 0.5));
    let (packed, aligned) = (
        Affine3::from_rotation_translation(turn, shift),
        AlignedAffine3::from_rotation_translation(turn, shift),
    );
    assert_eq!(aligned.transform_point3(v), packed.transform_point3(v));
    assert_eq!(packed.transform_point3a(v.into()), aligned.transform_point3(AlignedVec3::from(v)));
    assert_eq!((turn * AlignedVec3::from(v)).to_vec3(), turn * v);
    assert_eq!(AlignedMat3::from_quat(turn) * v, Mat3::from_quat(turn) * v);
    let wide = AlignedVec3::from(v);
    assert_eq!(Vec4::from((wide.yz(), wide.xy())), vec4(5.0, 0.5, -4.0, 5.0));
    assert_eq!(Mat4::from(aligned) * aligned, Mat4::from(packed) * packed);
    assert_eq!((aligned.x_axis, aligned.w_axis), (aligned.matrix.col(0), aligned.translation));
    // One layout is still inferred from the other.
    assert_eq!(Affine3::from_translation([1.0, 2.0, 3.0].into()).translation, shift);
}

#[test]
fn any_integer_counts_a_shift() {
    let mut v = uvec2(1, 64);
    assert_eq!([v << 2, v << 2_i8, v << ivec2(2, 2), v << U8Vec2::splat(2)], [uvec2(4, 256); 4]);
    v >>= u8vec2(0, 3);
    assert_eq!(v, uvec2(1, 8));
}

#[test]
fn conversions() {
    assert_eq!(U8Vec2::try_from(ivec2(0, 255)), Ok(u8vec2(0, 255)));
    assert!(U8Vec2::try_from(ivec2(0, 256)).is_err() && UVec2::try_from(ivec2(-1, 0)).is_err());
    assert_eq!(<[u32; 2]>::from(bvec2(true, false)), [u32::MAX, 0]);
    assert_eq!(
        [IVec4::from((ivec2(1, 2), ivec2(3, 4))), (1, ivec3(2, 3, 4)).into()],
        [ivec4(1, 2, 3, 4); 2]
    );
    assert_eq!(IVec4::ZERO.with_wxz(ivec3(1, 2, 3)), ivec4(2, 0, 3, 1));
    let mut m = Mat2::IDENTITY;
    m.as_mut()[1..3].fill(4.0);
    assert_eq!((2.0 / m).as_ref(), &[2.0, 0.5, 0.5, 2.0]);
}

#[test]
fn opposite_vectors_turn_as_in_glam() {
    let quarter = std::f32::consts::FRAC_PI_2;
    assert_near!(Vec3::X.rotate_towards(Vec3::NEG_X, quarter), Vec3::Y, 1e-6);
    assert_near!(Vec3::Y.slerp(Vec3::NEG_Y, 0.5), Vec3::X, 1e-6);
    assert_near!(Quat::from_rotation_arc(Vec3::X, Vec3::NEG_X), quat(0.0, 1.0, 0.0, 0.0), 1e-6);
}
