//! mint, whose matrices are named by rows first.

use alinea::*;

use crate::counting;

fn into_mint<V: mint::IntoMint>(value: V) -> V::MintType {
    value.into()
}

#[test]
fn vectors_points_and_quaternions_keep_their_parts() {
    assert_eq!(into_mint(aligned_vec3(1.0, 2.0, 3.0)), mint::Vector3 { x: 1.0, y: 2.0, z: 3.0 });
    assert_eq!(IVec2::from(mint::Point2 { x: 1, y: 2 }), ivec2(1, 2));

    let theirs = into_mint(dquat(1.0, 2.0, 3.0, 4.0));
    assert_eq!((theirs.v.x, theirs.v.z, theirs.s), (1.0, 3.0, 4.0));
    assert_eq!(AlignedDQuat::from(theirs).to_array(), [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn rows_stay_rows() {
    let matrix = AlignedMat2x3::from_cols_array(&counting());
    let by_columns: mint::ColumnMatrix3x2<f32> = into_mint(matrix);
    assert_eq!(by_columns.y, [4.0, 5.0, 6.0].into());
    let by_rows = mint::RowMatrix3x2::from(matrix);
    assert_eq!(by_rows.z, [3.0, 6.0].into());
    assert_eq!([AlignedMat2x3::from(by_columns), by_rows.into()], [matrix; 2]);

    let square = Mat4::from_cols_array(&counting());
    assert_eq!(mint::RowMatrix4::from(square).x, square.row(0).into());
}

#[test]
fn an_affine_ends_in_its_translation() {
    let affine = Affine3::from_cols_array(&counting());
    assert_eq!(into_mint(affine).w, affine.translation.into());
    assert_eq!(Affine3::from(into_mint(affine)), affine);
}
