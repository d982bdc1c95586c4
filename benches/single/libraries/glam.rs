//! glam. Its `Vec4`, `Mat4` and `Quat` are always aligned, and its `length` has no guard.

use glam::{Affine3, Affine3A, Mat3, Mat3A, Mat4, Quat, Vec3, Vec3A, Vec4};

use crate::job::{entries, values};

values! {
    Vec3: 3, |n| Self::from_slice(n), |v| v.to_array();
    Vec3A: 3, |n| Self::from_slice(n), |v| v.to_array();
    Vec4: 4, |n| Self::from_slice(n), |v| v.to_array();
    Quat: 4, |n| Self::from_slice(n), |q| q.to_array();
    Mat3: 9, |n| Self::from_cols_slice(n), |m| m.to_cols_array();
    Mat3A: 9, |n| Self::from_cols_slice(n), |m| m.to_cols_array();
    Mat4: 16, |n| Self::from_cols_slice(n), |m| m.to_cols_array();
    Affine3: 12, |n| Self::from_cols_slice(n), |m| m.to_cols_array();
    Affine3A: 12, |n| Self::from_cols_slice(n), |m| m.to_cols_array();
}

macro_rules! form {
    ($name:ident: $Vec3:ty, $Mat3:ty, $Affine3:ty; $($own:tt)+) => {
        pub mod $name {
            use super::*;

            entries! {
                dot(a: $Vec3, b: $Vec3) -> f32 = a.dot(b), fed |last| a * last;
                cross(a: $Vec3, b: $Vec3) -> $Vec3 = a.cross(b);
                lerp(a: $Vec3, (b, t): ($Vec3, f32)) -> $Vec3 = a.lerp(b, t);
                length_fast(a: $Vec3, _: ()) -> f32 = a.length(), fed |last| a * last;
                length(a: $Vec3, _: ()) -> f32 = a.length(), fed |last| a * last;
                normalize_fast(a: $Vec3, _: ()) -> $Vec3 = a.normalize(), fed |last| a + last;
                normalize(a: $Vec3, _: ()) -> $Vec3 = a.normalize_or_zero(), fed |last| a + last;
                mat3_vec3(v: $Vec3, m: $Mat3) -> $Vec3 = m * v;
                mat3_mat3(a: $Mat3, b: $Mat3) -> $Mat3 = a * b;
                affine_affine(a: $Affine3, b: $Affine3) -> $Affine3 = a * b;
                quat_vec3(v: $Vec3, q: Quat) -> $Vec3 = q * v;
                min_fast(a: $Vec3, b: $Vec3) -> $Vec3 = a.min(b);
                min(a: $Vec3, b: $Vec3) -> $Vec3 = a.min(b);
                max(a: $Vec3, b: $Vec3) -> $Vec3 = a.max(b);
                clamp_fast(a: $Vec3, (low, high): ($Vec3, $Vec3)) -> $Vec3 = a.clamp(low, high);
                clamp(a: $Vec3, (low, high): ($Vec3, $Vec3)) -> $Vec3 = a.clamp(low, high);
                abs(a: $Vec3, _: ()) -> $Vec3 = a.abs(), fed |last| a - last;
                floor(a: $Vec3, _: ()) -> $Vec3 = a.floor(), fed |last| a + last;
                compare(a: $Vec3, b: $Vec3) -> f32 = 1.0 + f32::from(a.cmplt(b).all()), fed |last| a * last;
                select(a: $Vec3, (b, c): ($Vec3, $Vec3)) -> $Vec3 = <$Vec3>::select(a.cmplt(b), c, b);
                slab_fast(origin: $Vec3, (scale, (low, high)): ($Vec3, ($Vec3, $Vec3))) -> f32
                    = slab!(origin, scale, low, high: min max min_element max_element),
                    fed |last| origin * last;
                slab(origin: $Vec3, (scale, (low, high)): ($Vec3, ($Vec3, $Vec3))) -> f32
                    = slab!(origin, scale, low, high: min max min_element max_element),
                    fed |last| origin * last;
                $($own)+
            }
        }
    };
}

form! {
    packed: Vec3, Mat3, Affine3;
    transform_point(p: Vec3, m: Mat4) -> Vec3 = m.transform_point3(p);
    trs(s: Vec3, (r, t): (Quat, Vec3)) -> Mat4 = Mat4::from_scale_rotation_translation(s, r, t),
        fed |last| last.transform_point3(s);
}

form! {
    aligned: Vec3A, Mat3A, Affine3A;
    transform_point(p: Vec3A, m: Mat4) -> Vec3A = m.transform_point3a(p);
    trs(s: Vec3A, (r, t): (Quat, Vec3A)) -> Mat4
        = Mat4::from_scale_rotation_translation(s.into(), r, t.into()),
        fed |last| last.transform_point3a(s);
    mat4_vec4(v: Vec4, m: Mat4) -> Vec4 = m * v;
    mat4_mat4(a: Mat4, b: Mat4) -> Mat4 = a * b;
    inverse_fast(m: Mat4, _: ()) -> Mat4 = m.inverse();
    inverse(m: Mat4, _: ()) -> Mat4 = m.try_inverse().unwrap();
    quat_quat(a: Quat, b: Quat) -> Quat = a * b;
    slerp(a: Quat, (b, t): (Quat, f32)) -> Quat = a.slerp(b, t);
}
