//! The same calls through glam and alinea give the same values on ordinary input.

use alinea::camera::ClipSpace;
use alinea::{Affine, Matrix, Quaternion, Vector};
use fastrand::Rng;

/// The numbers in a value of either library.
trait Numbers {
    fn numbers(&self) -> Vec<f64>;
}

macro_rules! numbers {
    ($($generics:tt $($Type:ty),+: $read:ident;)+) => {$($(numbers!(@one $generics $Type: $read);)+)+};
    (@one [$($generics:tt)*] $Type:ty: $read:ident) => {
        impl<$($generics)*> Numbers for $Type {
            fn numbers(&self) -> Vec<f64> {
                self.$read().iter().map(|x| alinea::number::Primitive::convert(*x)).collect()
            }
        }
    };
}
numbers! {
    [T: alinea::Float, const N: usize] Vector<T, N>: to_array;
    [T: alinea::Float] Quaternion<T>: to_array;
    [T: alinea::Float] Matrix<T, 2, 2>, Matrix<T, 3, 3>, Matrix<T, 4, 4>, Affine<T, 2>, Affine<T, 3>:
        to_cols_array;
    [] glam::Vec2, glam::Vec3, glam::Vec4, glam::Quat: to_array;
    [] glam::DVec2, glam::DVec3, glam::DVec4, glam::DQuat: to_array;
    [] glam::Mat2, glam::Mat3, glam::Mat4, glam::Affine2, glam::Affine3: to_cols_array;
    [] glam::DMat2, glam::DMat3, glam::DMat4, glam::DAffine2, glam::DAffine3: to_cols_array;
}

/// Evaluates one list of expressions on seeded values, with the type names that are in scope.
macro_rules! evaluate {
    ($T:ty, $seed:expr) => {{
        let mut random = Rng::with_seed($seed);
        let x: [$T; 40] = std::array::from_fn(|_| (random.f64() * 2.0 - 1.0) as $T);
        let (y, s) = (&x[16..], x[39]);
        let mut results: Vec<(&str, Vec<f64>)> = Vec::new();
        evaluate!(@vectors results x y s: Vec2 Vec3 Vec4);
        evaluate!(@matrices results x y s: Mat2 Vec2, Mat3 Vec3, Mat4 Vec4);
        let [u, v, axis] = [0, 3, 6].map(|start| Vec3::from_slice(&x[start..]));
        let (axis, flat) = (axis.normalize(), u.truncate());
        let [p, q] = [0, 4].map(|start| Quat::from_slice(&y[start..]).normalize());
        let scale = u.abs() + 1.0;
        let space = Affine3::from_scale_rotation_translation(scale, p, v);
        let plane = Affine2::from_scale_angle_translation(scale.truncate(), s, v.truncate());
        let (big, small) = (Mat4::from(space), Mat3::from(plane));
        evaluate!(@record results:
            u.cross(v), p * q, p * u, p.inverse(), p.conjugate(), p.lerp(q, s.abs()),
            p.slerp(q, s.abs()), Quat::from_axis_angle(axis, s), Quat::from_rotation_x(s),
            Quat::from_rotation_y(s), Quat::from_rotation_z(s), Quat::from_mat4(&Mat4::from_quat(p)),
            Mat2::from_angle(s), Mat2::from_scale_angle(flat, s), Mat2::from_mat3(small),
            Mat3::from_quat(p), Mat3::from_axis_angle(axis, s), Mat3::from_mat4(big),
            Mat3::from_translation(flat), Mat3::from_scale(flat), Mat3::from_angle(s),
            Mat4::from_rotation_x(s), Mat4::from_rotation_y(s), Mat4::from_rotation_z(s),
            Mat4::from_translation(u), Mat4::from_scale(u), Mat4::from_mat3(small),
            Mat4::from_rotation_translation(q, u), Mat4::from_scale_rotation_translation(u, q, v),
            big.transform_point3(u), big.transform_vector3(u), big.transpose().project_point3(u * 0.1),
            small.transform_point2(flat), small.transform_vector2(flat),
            space, space.inverse(), space * Affine3::from_quat(q), space * big, big * space,
            space.transform_point3(u), space.transform_vector3(u), Affine3::from_mat4(big),
            plane, plane.inverse(), plane * Affine2::from_angle(s), plane.matrix2,
            plane.transform_point2(flat), plane.transform_vector2(flat),
        );
        results
    }};
    (@vectors $results:ident $x:ident $y:ident $s:ident: $($V:ident)+) => {$(
        let (a, b) = ($V::from_slice(&$x), $V::from_slice($y));
        evaluate!(@record $results:
            a + b, a - b, a * b, a / b, $s - a, a.min(b), a.max(b), a.abs(), a.signum(),
            a.clamp(-b.abs(), b.abs()), a.lerp(b, $s), a.mul_add(b, a), a.normalize(),
            Vec4::new(a.dot(b), a.length(), a.distance(b), a.distance_squared(b)),
            Vec4::new(a.min_element(), a.max_element(), a.element_sum(), a.element_product()),
        );
    )+};
    (@matrices $results:ident $x:ident $y:ident $s:ident: $($M:ident $V:ident),+) => {$(
        let (m, n) = ($M::from_cols_slice(&$x), $M::from_cols_slice($y));
        let v = $V::from_slice($y);
        evaluate!(@record $results:
            m + n, m - n, m * n, m * v, $s * m, m.transpose(), m.row(1), $M::from_diagonal(v),
            v * m.determinant(), (m + $M::IDENTITY * 5.0).inverse(),
        );
    )+};
    (@record $results:ident: $($value:expr,)+) => {
        $($results.push((stringify!($value), $value.numbers()));)+
    };
}

#[track_caller]
fn assert_close(name: &str, ours: &[f64], theirs: &[f64], tolerance: f64) {
    let close = |(a, b): (&f64, &f64)| (a - b).abs() <= tolerance * b.abs().max(1.0);
    assert_eq!(ours.len(), theirs.len());
    assert!(ours.iter().zip(theirs).all(close), "`{name}` is {ours:?}, and {theirs:?} in glam");
}

macro_rules! compare {
    ($test:ident $T:ty, $tolerance:literal, $names:tt) => {
        #[test]
        fn $test() {
            for seed in 0..100 {
                let ours = {
                    use alinea::$names;
                    evaluate!($T, seed)
                };
                let theirs = {
                    use glam::$names;
                    evaluate!($T, seed)
                };
                for ((name, ours), (_, theirs)) in ours.iter().zip(&theirs) {
                    assert_close(name, ours, theirs, $tolerance);
                }
            }
        }
    };
}
compare!(f32_values_agree f32, 2e-6, { Affine2, Affine3, Mat2, Mat3, Mat4, Quat, Vec2, Vec3, Vec4 });
compare!(f64_values_agree f64, 1e-14, {
    DAffine2 as Affine2, DAffine3 as Affine3, DMat2 as Mat2, DMat3 as Mat3, DMat4 as Mat4,
    DQuat as Quat, DVec2 as Vec2, DVec3 as Vec3, DVec4 as Vec4
});

#[test]
fn cameras_agree() {
    use alinea::Mat4;
    use glam::camera::{lh, rh};

    macro_rules! agree {
        ($($side:ident::$api:ident $clip:expr),+) => {$(
            agree!(@one $side::$api $clip, perspective(0.9, 1.6, 0.1, 50.0));
            agree!(@one $side::$api $clip, frustum(-1.0, 3.0, -2.0, 0.5, 0.1, 50.0));
            agree!(@one $side::$api $clip, orthographic(-1.0, 3.0, -2.0, 0.5, 0.1, 50.0));
        )+};
        (@one $side:ident::$api:ident $clip:expr, $name:ident($($argument:expr),+)) => {
            let ours = Mat4::$name($($argument,)+ $clip).numbers();
            let theirs = $side::proj::$api::$name($($argument),+).numbers();
            assert_close(stringify!($side $api $name), &ours, &theirs, 1e-6);
        };
    }
    agree!(
        rh::opengl ClipSpace::OPENGL, lh::opengl ClipSpace::OPENGL.left_handed(),
        rh::directx ClipSpace::WGPU, lh::directx ClipSpace::WGPU.left_handed(),
        rh::vulkan ClipSpace::VULKAN, lh::vulkan ClipSpace::VULKAN.left_handed()
    );

    let [eye, center, up] = [[1.0, 2.0, 3.0], [-2.0, 0.5, 1.0], [0.0, 0.6, 0.8]];
    let ours =
        [Mat4::look_at_rh, Mat4::look_at_lh].map(|f| f(eye.into(), center.into(), up.into()));
    let theirs = [rh::view::look_at_mat4, lh::view::look_at_mat4];
    for (ours, theirs) in ours.iter().zip(theirs.map(|f| f(eye.into(), center.into(), up.into()))) {
        assert_close("look_at", &ours.numbers(), &theirs.numbers(), 1e-6);
    }
}
