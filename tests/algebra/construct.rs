//! Constants and constructors, in `const` and in generic code.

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
#[should_panic(expected = "the slice is shorter than the matrix")]
fn a_short_slice_is_refused() {
    let _ = Mat2::from_cols_slice(&[0.0; 3]);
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
