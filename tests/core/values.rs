//! Building values, reaching their parts, converting, printing and hashing them.

use std::collections::HashSet;

use alinea::*;

#[test]
fn constants() {
    assert_eq!(Vec4::AXES, [Vec4::X, Vec4::Y, Vec4::Z, Vec4::W]);
    assert_eq!(Mat4::IDENTITY.columns(), &Vec4::AXES);
    assert_eq!(IVec4::X + IVec4::Y * 2 + IVec4::Z * 3 + IVec4::W * 4, ivec4(1, 2, 3, 4));
    assert_eq!([IVec4::NEG_X, IVec4::NEG_Y, IVec4::NEG_Z, IVec4::NEG_W], IVec4::AXES.map(|a| -a));
    let bytes = [I8Vec2::ZERO, I8Vec2::ONE, I8Vec2::NEG_ONE, I8Vec2::MIN, I8Vec2::MAX];
    assert_eq!(bytes, [0, 1, -1, -128, 127].map(I8Vec2::splat));
    let floats = [DVec2::MIN, DVec2::INFINITY, DVec2::NEG_INFINITY];
    assert_eq!(floats, [f64::MIN, f64::INFINITY, f64::NEG_INFINITY].map(DVec2::splat));
    assert!(
        Vec3::NAN.is_nan() && Mat3::NAN.is_nan() && Quat::NAN.is_nan() && Affine2::NAN.is_nan()
    );
    assert_eq!(Mat3x2::IDENTITY.to_cols_array(), [1.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
    assert_eq!(Quat::IDENTITY.to_array(), [0.0, 0.0, 0.0, 1.0]);
    assert_eq!(Mat4::from(Affine3::IDENTITY), Mat4::IDENTITY);
    let defaults = (Vec3::ZERO, BVec2::FALSE, Mat3::IDENTITY, Quat::IDENTITY, Affine2::IDENTITY);
    assert_eq!(defaults, Default::default());
}

#[test]
fn constructors_work_in_constants() {
    const POINT: AlignedVec4 = vec2(1.0, 2.0).extend(3.0).extend(4.0).wzyx().to_layout();
    const MATRIX: Mat3x2 = mat2x3(vec3(1.0, 2.0, 3.0), Vec3::splat(4.0)).transpose();
    const TURN: Quat = Quat::from_slice(&[1.0, 2.0, 3.0, 4.0, 5.0]);
    const SHIFT: [f64; 6] = DAffine2::from_translation(DVec2::Y).to_cols_array();
    static WIDE: AlignTo<Mat2, 32> = AlignTo::new(Mat2::from_diagonal(vec2(2.0, 3.0)));
    assert_eq!(POINT.to_array(), [4.0, 3.0, 2.0, 1.0]);
    assert_eq!(MATRIX.to_cols_array_2d(), [[1.0, 4.0], [2.0, 4.0], [3.0, 4.0]]);
    assert_eq!((TURN.xyz(), TURN.w), (vec3(1.0, 2.0, 3.0), 4.0));
    assert_eq!(SHIFT, [1.0, 0.0, 0.0, 1.0, 0.0, 1.0]);
    assert_eq!(WIDE.determinant(), 6.0);
}

#[test]
fn fields_and_indices_name_the_same_parts() {
    let mut v = aligned_ivec4(1, 2, 3, 4);
    (v.x, v[1], v.as_mut_array()[2]) = (v.w, v.z, v[0]);
    assert_eq!(v.as_ref(), &[4, 3, 1, 4]);

    let mut m = AlignedIMat3::from_cols_array(&[1, 2, 3, 4, 5, 6, 7, 8, 9]);
    assert_eq!((m.y_axis.z, m[2][0], m.col(1).x, m.row(1).z, m.diagonal().y), (6, 7, 4, 8, 5));
    (m.z_axis.y, m[0][1], m.col_mut(1).x) = (0, 0, 0);
    assert_eq!(m.to_cols_array(), [1, 0, 3, 0, 5, 6, 7, 0, 9]);

    let mut q = quat(1.0, 2.0, 3.0, 4.0);
    (q.x, q[3]) = (q[1], q.z);
    assert_eq!(<(f32, f32, f32, f32)>::from(q), (2.0, 2.0, 3.0, 3.0));

    let mut a = AlignedAffine3::ZERO;
    (a.matrix3.z_axis.x, a.translation.y) = (1.0, 2.0);
    assert_eq!(a.to_cols_array_2d()[2..], [[1.0, 0.0, 0.0], [0.0, 2.0, 0.0]]);
}

#[test]
#[should_panic(expected = "out of bounds")]
fn an_index_cannot_reach_the_padding() {
    let _ = AlignedVec3::ONE[3];
}

#[test]
#[should_panic(expected = "the slice is shorter than the matrix")]
fn a_short_slice_is_refused() {
    let _ = Mat2::from_cols_slice(&[0.0; 3]);
}

#[test]
fn swizzles_spell_their_elements() {
    let v = aligned_ivec4(1, 2, 3, 4);
    assert_eq!((v.wx().to_array(), v.zzy().to_array()), ([4, 1], [3, 3, 2]));
    assert_eq!(v.ywxz().to_array(), [2, 4, 1, 3]);
    assert_eq!(bvec2(true, false).yxxy(), bvec4(false, true, true, false));
    assert_eq!(ivec3(1, 2, 3).swizzle([2, 2, 0, 1, 0, 1]).to_array(), [3, 3, 1, 2, 1, 2]);

    let words: HashSet<&str> = include_str!("../../src/vector/swizzle.rs")
        .split([' ', '\n', ';'])
        .filter(|word| word.len() > 1 && word.chars().all(|letter| "xyzw".contains(letter)))
        .collect();
    assert_eq!(words.len(), 4 * 4 + 4 * 4 * 4 + 4 * 4 * 4 * 4, "every name is declared");
}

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

#[test]
fn printing() {
    let (v, m) = (vec2(1.0, -2.5), imat2(ivec2(1, 2), ivec2(3, 4)));
    assert_eq!(
        format!("{v} {v:.2} {v:4} {v:.2?}"),
        "[1, -2.5] [1.00, -2.50] [   1, -2.5] Vec2(1.00, -2.50)"
    );
    assert_eq!(
        format!("{m} {m:?}"),
        "[[1, 2], [3, 4]] IMat2 { x_axis: IVec2(1, 2), y_axis: IVec2(3, 4) }"
    );
    assert_eq!(format!("{0} {0:?}", Quat::IDENTITY), "[0, 0, 0, 1] Quat(0.0, 0.0, 0.0, 1.0)");
    assert_eq!(Affine2::from_translation(v).to_string(), "[[1, 0], [0, 1], [1, -2.5]]");
    assert_eq!(bvec2(true, false).to_string(), "[true, false]");
}

#[test]
fn hashing_follows_equality() {
    let cells = HashSet::from([aligned_ivec3(1, 2, 3), aligned_ivec3(3, 2, 1)]);
    assert!(cells.contains(&bytemuck::cast::<_, AlignedIVec3>([1, 2, 3, 99])));
    assert!(!cells.contains(&aligned_ivec3(1, 2, 4)));
    assert_eq!(HashSet::from([UMat2::IDENTITY, UMat2::ZERO, UMat2::default()]).len(), 2);
}

#[test]
fn lerp_is_exact_at_its_ends() {
    let (a, b) = (vec3(1e8, 0.1, f32::MAX), vec3(0.3, -7.0, f32::MIN));
    assert_eq!((a.lerp(b, 0.0), a.lerp(b, 1.0), a.lerp(b, 0.5).z), (a, b, 0.0));
}

#[test]
fn generic_code_needs_only_real() {
    fn bounce<T: Real>(v: Vector<T, 3>) -> Vector<T, 3> {
        let normal = Vector::<T, 3>::X.cross(Vector::NEG_Z * T::from_f64(3.0)).normalize();
        let turned = Matrix::<T, 3, 3>::IDENTITY.inverse() * (Quaternion::<T>::IDENTITY * v);
        turned.zyx() - normal * (v.dot(normal) + v.y)
    }
    assert_eq!(bounce(vec3(1.0, 2.0, 3.0)), vec3(3.0, -2.0, 1.0));
    assert_eq!(bounce(dvec3(1.0, 2.0, 3.0)), dvec3(3.0, -2.0, 1.0));
    let lanes = bounce(vec3(1.0, 2.0, 3.0).map(number::Lanes::<f32>::from));
    assert_eq!(lanes.y.to_array(), [-2.0; 16]);
}
