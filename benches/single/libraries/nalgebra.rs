//! nalgebra. It has no inverse without a check, and its `norm` has no guard.

use nalgebra::{Isometry3, Matrix3x4, Quaternion};

use crate::job::{entries, values};

type Vec3 = nalgebra::Vector3<f32>;
type Point = nalgebra::Point3<f32>;
type Vec4 = nalgebra::Vector4<f32>;
type Quat = nalgebra::UnitQuaternion<f32>;
type Mat3 = nalgebra::Matrix3<f32>;
type Mat4 = nalgebra::Matrix4<f32>;
type Affine3 = nalgebra::Affine3<f32>;

values! {
    Vec3: 3, |n| Self::from_column_slice(n), |v| v.as_slice();
    Point: 3, |n| Self::from_slice(n), |p| p.coords.as_slice();
    Vec4: 4, |n| Self::from_column_slice(n), |v| v.as_slice();
    Quat: 4, |n| Self::new_unchecked(Quaternion::from(Vec4::from_column_slice(n))),
        |q| q.coords.as_slice();
    Mat3: 9, |n| Self::from_column_slice(n), |m| m.as_slice();
    Mat4: 16, |n| Self::from_column_slice(n), |m| m.as_slice();
    Affine3: 12, |n| affine(Matrix3x4::from_column_slice(n)),
        |a| a.matrix().fixed_rows::<3>(0).into_owned().as_slice();
}

fn affine(rows: Matrix3x4<f32>) -> Affine3 {
    let mut matrix = Mat4::identity();
    matrix.fixed_rows_mut::<3>(0).copy_from(&rows);
    Affine3::from_matrix_unchecked(matrix)
}

// `Matrix4::transform_point` divides by w, which the others do not; `Affine3` leaves that out.
entries! {
    dot(a: Vec3, b: Vec3) -> f32 = a.dot(&b), fed |last| a * last;
    cross(a: Vec3, b: Vec3) -> Vec3 = a.cross(&b);
    lerp(a: Vec3, (b, t): (Vec3, f32)) -> Vec3 = a.lerp(&b, t);
    length_fast(a: Vec3, _: ()) -> f32 = a.norm(), fed |last| a * last;
    length(a: Vec3, _: ()) -> f32 = a.norm(), fed |last| a * last;
    normalize_fast(a: Vec3, _: ()) -> Vec3 = a.normalize(), fed |last| a + last;
    normalize(a: Vec3, _: ()) -> Vec3 = a.try_normalize(0.0).unwrap_or_default(),
        fed |last| a + last;
    mat3_vec3(v: Vec3, m: Mat3) -> Vec3 = m * v;
    mat3_mat3(a: Mat3, b: Mat3) -> Mat3 = a * b;
    mat4_vec4(v: Vec4, m: Mat4) -> Vec4 = m * v;
    mat4_mat4(a: Mat4, b: Mat4) -> Mat4 = a * b;
    transform_point(p: Point, m: Mat4) -> Point = Affine3::from_matrix_unchecked(m) * p;
    inverse(m: Mat4, _: ()) -> Mat4 = m.try_inverse().unwrap();
    trs(s: Vec3, (r, t): (Quat, Vec3)) -> Mat4
        = Isometry3::from_parts(t.into(), r).to_homogeneous().prepend_nonuniform_scaling(&s),
        fed |last| (Affine3::from_matrix_unchecked(last) * Point::from(s)).coords;
    affine_affine(a: Affine3, b: Affine3) -> Affine3 = a * b;
    quat_quat(a: Quat, b: Quat) -> Quat = a * b;
    quat_vec3(v: Vec3, q: Quat) -> Vec3 = q * v;
    slerp(a: Quat, (b, t): (Quat, f32)) -> Quat = a.slerp(&b, t);
}
