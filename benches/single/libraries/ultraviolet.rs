//! ultraviolet's scalar types. It has rotors for quaternions, no guards and no affine type.

use ultraviolet::{Lerp, Mat3, Mat4, Rotor3, Slerp, Vec3, Vec4};

use crate::job::{entries, values};

values! {
    Vec3: 3, |n| Self::new(n[0], n[1], n[2]), |v| v.as_slice();
    Vec4: 4, |n| Self::new(n[0], n[1], n[2], n[3]), |v| v.as_slice();
    Rotor3: 4, |n| Self::from_quaternion_array([n[0], n[1], n[2], n[3]]),
        |r| r.into_quaternion_array();
    Mat3: 9, |n| Self { cols: [0, 3, 6].map(|i| Vec3::read(&n[i..])) }, |m| m.as_slice();
    Mat4: 16, |n| Self { cols: [0, 4, 8, 12].map(|i| Vec4::read(&n[i..])) }, |m| m.as_slice();
}

// `Mat4::transform_point3` divides by w, which the others do not.
entries! {
    dot(a: Vec3, b: Vec3) -> f32 = a.dot(b), fed |last| a * last;
    cross(a: Vec3, b: Vec3) -> Vec3 = a.cross(b);
    lerp(a: Vec3, (b, t): (Vec3, f32)) -> Vec3 = a.lerp(b, t);
    length_fast(a: Vec3, _: ()) -> f32 = a.mag(), fed |last| a * last;
    length(a: Vec3, _: ()) -> f32 = a.mag(), fed |last| a * last;
    normalize_fast(a: Vec3, _: ()) -> Vec3 = a.normalized(), fed |last| a + last;
    mat3_vec3(v: Vec3, m: Mat3) -> Vec3 = m * v;
    mat3_mat3(a: Mat3, b: Mat3) -> Mat3 = a * b;
    mat4_vec4(v: Vec4, m: Mat4) -> Vec4 = m * v;
    mat4_mat4(a: Mat4, b: Mat4) -> Mat4 = a * b;
    transform_point(p: Vec3, m: Mat4) -> Vec3 = (m * p.into_homogeneous_point()).xyz();
    inverse_fast(m: Mat4, _: ()) -> Mat4 = m.inversed();
    trs(s: Vec3, (r, t): (Rotor3, Vec3)) -> Mat4
        = {
            let [x, y, z] = r.into_matrix().cols;
            Mat4::new((x * s.x).into(), (y * s.y).into(), (z * s.z).into(), t.into_homogeneous_point())
        },
        fed |last| (last * s.into_homogeneous_point()).xyz();
    quat_quat(a: Rotor3, b: Rotor3) -> Rotor3 = a * b;
    quat_vec3(v: Vec3, r: Rotor3) -> Vec3 = r * v;
    slerp(a: Rotor3, (b, t): (Rotor3, f32)) -> Rotor3 = a.slerp(b, t);
}
