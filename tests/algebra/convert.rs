//! Conversions between shapes, scalars and layouts.

use alinea::*;

#[test]
fn conversions_between_shapes() {
    let v = ivec4(1, 2, 3, 4);
    let built: [IVec4; 4] =
        [[1, 2, 3, 4].into(), (1, 2, 3, 4).into(), (v.xyz(), 4).into(), (v.xy(), 3, 4).into()];
    assert_eq!(built, [v; 4]);
    assert_eq!((v.into(), v.truncate().into()), ([1, 2, 3, 4], (1, 2, 3)));
    assert_eq!(v.resize::<6>(9).to_array(), [1, 2, 3, 4, 9, 9]);
    let mut slice = [0; 6];
    aligned_ivec3(1, 2, 3).write_to_slice(&mut slice[1..]);
    assert_eq!(slice, [0, 1, 2, 3, 0, 0]);

    let m = IMat2::from([[1, 2], [3, 4]]);
    assert_eq!(m.resize::<3, 3>().to_cols_array(), [1, 2, 0, 3, 4, 0, 0, 0, 1]);
    assert_eq!(m.resize::<6, 6>().resize::<2, 2>(), m);
    m.map(|x| x * 10).write_cols_to_slice(&mut slice);
    assert_eq!(slice, [10, 20, 30, 40, 0, 0]);
}

#[test]
fn conversions_between_scalars_and_layouts() {
    assert_eq!(vec4(-1.9, 300.0, f32::NAN, -1e9).cast::<i8>(), i8vec4(-1, 127, 0, -128));
    assert_eq!(ivec2(-1, 256).cast::<u8>(), u8vec2(255, 0));
    assert_eq!(DVec2::from(vec2(0.1, 2.0)), dvec2(0.1_f32.into(), 2.0));
    assert_eq!(Vec2::from(bvec2(true, false)), Vec2::X);
    assert_eq!(AlignedI64Vec3::from(AlignedUVec3::MAX).z, 4_294_967_295);

    let q = quat(0.5, -0.5, 0.5, 0.5);
    let a = Affine3::from_rotation_translation(q, vec3(1.0, 2.0, 3.0));
    assert_eq!(AlignedAffine3::from(a).to_cols_array(), a.to_cols_array());
    assert_eq!(Affine3::from(AlignedAffine3::from(a)), a.cast::<f64>().cast::<f32>());
    assert_eq!(DMat3::from(Mat3::from(AlignedMat3::from(a.matrix))), DMat3::from_quat(q.into()));
    assert_eq!(AlignedQuat::from(q), aligned::quat(0.5, -0.5, 0.5, 0.5));
    assert_eq!(Vec3::from(aligned::Vec3::new(1.0, 2.0, 3.0)), a.translation);
}
