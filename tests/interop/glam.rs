//! Conversions with glam keep the meaning, not only the numbers.

use alinea::{
    AlignedAffine3, AlignedMat3, AlignedQuat, AlignedVec3, BVec3, Mat4, U8Vec4, Vec3, vec3,
};

use crate::counting;

#[test]
fn each_side_computes_the_same() {
    let (point, theirs) = (vec3(1.0, -2.0, 4.0), glam::Vec3::new(1.0, -2.0, 4.0));
    assert_eq!(glam::Vec3::from(point), theirs);

    let matrix = glam::Mat4::from_cols_array(&counting());
    assert_eq!(
        glam::Vec4::from(Mat4::from(matrix) * point.extend(1.0)),
        matrix * theirs.extend(1.0)
    );

    let affine = glam::Affine3A::from_cols_array(&counting());
    let moved = AlignedAffine3::from(affine).transform_point3(point);
    assert_eq!(glam::Vec3::from(moved), affine.transform_point3(theirs));

    let turn = glam::Quat::from_xyzw(0.5, -0.5, 0.5, 0.5);
    assert_eq!(glam::Vec3::from(AlignedQuat::from(turn) * AlignedVec3::from(point)), turn * theirs);
}

#[test]
fn conversions_go_there_and_back() {
    let matrix = AlignedMat3::from_cols_array(&counting());
    assert_eq!(glam::Mat3A::from(matrix).y_axis, glam::Vec3A::new(4.0, 5.0, 6.0));
    assert_eq!(AlignedMat3::from(glam::Mat3::from(matrix)), matrix);
    assert_eq!(U8Vec4::from(glam::U8Vec4::new(1, 2, 3, 4)).to_array(), [1, 2, 3, 4]);

    let mask = BVec3::new(true, false, false);
    assert_eq!(glam::BVec3A::from(mask).bitmask(), 1);
    assert_eq!(BVec3::from(glam::BVec3A::from(mask)), mask);
}

#[test]
fn glams_fourth_lane_does_not_reach_the_padding() {
    let dirty = glam::Vec3A::from_vec4(glam::Vec4::new(1.0, 2.0, 3.0, f32::NAN));
    assert_eq!(bytemuck::cast::<_, [f32; 4]>(AlignedVec3::from(dirty)), [1.0, 2.0, 3.0, 0.0]);
    assert_eq!(Vec3::from(dirty), vec3(1.0, 2.0, 3.0));
}

#[test]
fn bevys_glam_converts_too() {
    let theirs = glam_033::Affine3A::from_cols_array(&counting());
    assert_eq!(AlignedAffine3::from(theirs).translation.to_array(), [10.0, 11.0, 12.0]);
    assert_eq!(glam_033::Vec3::from(vec3(1.0, 2.0, 3.0)), glam_033::vec3(1.0, 2.0, 3.0));
}
