//! The functions of vectors, matrices and quaternions, and the constants.

use alinea::glm::*;
use alinea::{Matrix, Quaternion, Vector};

use super::case::*;

const ZERO_AXIS: &str = "`rotate` about zero";
const NO_VIEW: &str = "`lookAt` and `quatLookAt`";
const TIE: &str = "a tie that rounding decides";
const LOCK: &str = "gimbal lock";
const NOT_UNIT: &str = "`mat3_cast` and `mat4_cast`";
const SINGULAR: &str = "`inverse` of a singular matrix";

macro_rules! constants {
    ($T:ty: $($name:ident)+) => {
        cases!($(concat!(stringify!($name), "<T>()") => SINGLE, $name::<$T>();)+)
    };
}

/// The variables are those of oracle.cpp.
macro_rules! in_width {
    ($name:ident $T:ty) => {
        pub fn $name(Input { numbers, .. }: &Input) -> Vec<Case> {
            let n = numbers.map(|number| number as $T);
            let (x, y, z, far_out) = (n[0], n[1], n[2], 300.0);
            let (left, right, bottom, top) = (x - 2.0, y + 2.0, z - 2.0, n[3] + 2.0);
            let (fov, near, far) = (x * 0.5 + 1.5, n[4] + 2.0, n[5] + 50.0);
            let (v2, u2, t2) = (make_vec2(&n), make_vec2(&n[4..]), make_vec2(&n[7..]));
            let (v3, u3, t3) = (make_vec3(&n), make_vec3(&n[4..]), make_vec3(&n[7..]));
            let (v4, u4) = (make_vec4(&n), make_vec4(&n[4..]));
            let m4 = make_mat4(&n[8..]) + identity::<Matrix<$T, 4, 4>>() * 6.0;
            let model = with_row(m4, 3, Vector::W);
            let lens = perspective(fov, top, near, far);
            let (raw, turn) = (make_quat(&n), make_mat3(&n[15..]));
            let [q, r] = [raw, make_quat(&n[4..])].map(|q| Quaternion::from_vec4(q.to_vec4().normalize_or(Vector::W)));
            let (ahead, normal, viewport) = (turn[0], turn[1], ivec4(10, 20, 640, 480));

            let along = |view: Vector<$T, 3>, up| length(cross(view, up)) < 0.02;
            let locked = (q.w * q.y - q.x * q.z).abs() > 0.499;
            // Rounding decides between π and -π, and between two equal parts or arcs.
            let at_seam = |angle: $T| angle.abs() > pi::<$T>() - 1e-4;
            let [pitch_seam, _, roll_seam] = euler_angles(q).to_array().map(at_seam);
            let has_two_leads = |q: Quaternion<$T>| (q.to_vec4().min_element() + q.to_vec4().max_element()).abs() < 1e-5;
            let critical = (1.0 - fov * fov * (1.0 - dot(ahead, normalize(u3)).powi(2))).abs() < 1e-4;
            let diagonal = fract(v3 * far_out) == Vector::splat(fract(x * far_out));
            let is_singular = determinant(make_mat2(&n)).abs() < 0.01;
            let mut cases = cases! {
                // Projections.
                "perspective(fov, top, near, far)" => CLOSE, perspective(fov, top, near, far);
                "perspectiveLH(fov, top, near, far)" => CLOSE, perspective_lh(fov, top, near, far);
                "perspectiveRH(fov, top, near, far)" => CLOSE, perspective_rh(fov, top, near, far);
                "perspectiveNO(fov, top, near, far)" => CLOSE, perspective_no(fov, top, near, far);
                "perspectiveZO(fov, top, near, far)" => CLOSE, perspective_zo(fov, top, near, far);
                "perspectiveLH_NO(fov, top, near, far)" =>
                    CLOSE, perspective_lh_no(fov, top, near, far);
                "perspectiveLH_ZO(fov, top, near, far)" =>
                    CLOSE, perspective_lh_zo(fov, top, near, far);
                "perspectiveRH_NO(fov, top, near, far)" =>
                    CLOSE, perspective_rh_no(fov, top, near, far);
                "perspectiveRH_ZO(fov, top, near, far)" =>
                    CLOSE, perspective_rh_zo(fov, top, near, far);
                "perspectiveFov(PICTURE)" => CLOSE, perspective_fov(fov, right, top, near, far);
                "perspectiveFovLH(PICTURE)" =>
                    CLOSE, perspective_fov_lh(fov, right, top, near, far);
                "perspectiveFovRH(PICTURE)" =>
                    CLOSE, perspective_fov_rh(fov, right, top, near, far);
                "perspectiveFovNO(PICTURE)" =>
                    CLOSE, perspective_fov_no(fov, right, top, near, far);
                "perspectiveFovZO(PICTURE)" =>
                    CLOSE, perspective_fov_zo(fov, right, top, near, far);
                "perspectiveFovLH_NO(PICTURE)" =>
                    CLOSE, perspective_fov_lh_no(fov, right, top, near, far);
                "perspectiveFovLH_ZO(PICTURE)" =>
                    CLOSE, perspective_fov_lh_zo(fov, right, top, near, far);
                "perspectiveFovRH_NO(PICTURE)" =>
                    CLOSE, perspective_fov_rh_no(fov, right, top, near, far);
                "perspectiveFovRH_ZO(PICTURE)" =>
                    CLOSE, perspective_fov_rh_zo(fov, right, top, near, far);
                "frustum(BOX)" => CLOSE, frustum(left, right, bottom, top, near, far);
                "frustumLH(BOX)" => CLOSE, frustum_lh(left, right, bottom, top, near, far);
                "frustumRH(BOX)" => CLOSE, frustum_rh(left, right, bottom, top, near, far);
                "frustumNO(BOX)" => CLOSE, frustum_no(left, right, bottom, top, near, far);
                "frustumZO(BOX)" => CLOSE, frustum_zo(left, right, bottom, top, near, far);
                "frustumLH_NO(BOX)" => CLOSE, frustum_lh_no(left, right, bottom, top, near, far);
                "frustumLH_ZO(BOX)" => CLOSE, frustum_lh_zo(left, right, bottom, top, near, far);
                "frustumRH_NO(BOX)" => CLOSE, frustum_rh_no(left, right, bottom, top, near, far);
                "frustumRH_ZO(BOX)" => CLOSE, frustum_rh_zo(left, right, bottom, top, near, far);
                "ortho(BOX)" => CLOSE, ortho(left, right, bottom, top, near, far);
                "orthoLH(BOX)" => CLOSE, ortho_lh(left, right, bottom, top, near, far);
                "orthoRH(BOX)" => CLOSE, ortho_rh(left, right, bottom, top, near, far);
                "orthoNO(BOX)" => CLOSE, ortho_no(left, right, bottom, top, near, far);
                "orthoZO(BOX)" => CLOSE, ortho_zo(left, right, bottom, top, near, far);
                "orthoLH_NO(BOX)" => CLOSE, ortho_lh_no(left, right, bottom, top, near, far);
                "orthoLH_ZO(BOX)" => CLOSE, ortho_lh_zo(left, right, bottom, top, near, far);
                "orthoRH_NO(BOX)" => CLOSE, ortho_rh_no(left, right, bottom, top, near, far);
                "orthoRH_ZO(BOX)" => CLOSE, ortho_rh_zo(left, right, bottom, top, near, far);
                "infinitePerspective(fov, top, near)" =>
                    CLOSE, infinite_perspective(fov, top, near);
                "infinitePerspectiveLH(fov, top, near)" =>
                    CLOSE, infinite_perspective_lh(fov, top, near);
                "infinitePerspectiveRH(fov, top, near)" =>
                    CLOSE, infinite_perspective_rh(fov, top, near);
                "infinitePerspectiveLH_NO(fov, top, near)" =>
                    CLOSE, infinite_perspective_lh_no(fov, top, near);
                "infinitePerspectiveLH_ZO(fov, top, near)" =>
                    CLOSE, infinite_perspective_lh_zo(fov, top, near);
                "infinitePerspectiveRH_NO(fov, top, near)" =>
                    CLOSE, infinite_perspective_rh_no(fov, top, near);
                "infinitePerspectiveRH_ZO(fov, top, near)" =>
                    CLOSE, infinite_perspective_rh_zo(fov, top, near);
                "tweakedInfinitePerspective(fov, top, near)" =>
                    CLOSE, tweaked_infinite_perspective(fov, top, near);
                "tweakedInfinitePerspective(fov, top, near, x)" =>
                    CLOSE, tweaked_infinite_perspective_eps(fov, top, near, x);
                "ortho(left, right, bottom, top)" => CLOSE, ortho_2d(left, right, bottom, top);
                "project(u3 - T(9), m4, lens, viewport)" =>
                    ROUGH, project(u3 - 9.0, m4, lens, viewport);
                "unProject(u3 / T(4), model, lens, viewport)" =>
                    ROUGH, un_project(u3 / 4.0, model, lens, viewport);
                "projectNO(u3 - T(9), m4, lens, viewport)" =>
                    ROUGH, project_no(u3 - 9.0, m4, lens, viewport);
                "unProjectNO(u3 / T(4), model, lens, viewport)" =>
                    ROUGH, un_project_no(u3 / 4.0, model, lens, viewport);
                "projectZO(u3 - T(9), m4, lens, viewport)" =>
                    ROUGH, project_zo(u3 - 9.0, m4, lens, viewport);
                "unProjectZO(u3 / T(4), model, lens, viewport)" =>
                    ROUGH, un_project_zo(u3 / 4.0, model, lens, viewport);
                "pickMatrix(v2, u2, viewport)" => CLOSE, pick_matrix(v2, u2, viewport);

                // Matrices.
                "identity<mat<4, 4, T>>()" => EXACT, identity::<Matrix<$T, 4, 4>>();
                "translate(m4, v3)" => CLOSE, translate(m4, v3);
                "scale(m4, v3)" => EXACT, scale(m4, v3);
                "rotate(m4, x, u3)" => CLOSE, rotate(m4, x, u3), u3 == Vector::ZERO => ZERO_AXIS;
                "shear(m4, v3, u2, t2, v2)" => CLOSE, shear(m4, v3, u2, t2, v2);
                "inverse(m4)" => CLOSE, inverse(m4);
                "inverse(turn)" => CLOSE, inverse(turn);
                "inverse(make_mat2(n))" => ROUGH, inverse(make_mat2(&n)), is_singular => SINGULAR;
                "affineInverse(m4)" => CLOSE, affine_inverse(m4);
                "affineInverse(mat<3, 3, T>(m4))" => CLOSE, affine_inverse(m4.resize::<3, 3>());
                "inverseTranspose(m4)" => CLOSE, inverse_transpose(m4);
                "inverseTranspose(turn)" => CLOSE, inverse_transpose(turn);
                "inverseTranspose(mat<2, 2, T>(m4))" => CLOSE, inverse_transpose(m4.resize::<2, 2>()), m4[0].y != m4[1].x => "`inverseTranspose` of a 2x2";
                "determinant(m4)" => CLOSE, determinant(m4);
                "determinant(make_mat3(n))" => CLOSE, determinant(make_mat3(&n));
                "transpose(make_mat4x3(n))" => EXACT, transpose(make_mat4x3(&n));
                "matrixCompMult(m4, make_mat4(n))" => EXACT, matrix_comp_mult(m4, make_mat4(&n));
                "outerProduct(v3, u4)" => EXACT, outer_product(v3, u4);
                "row(m4, 1)" => EXACT, row(m4, 1);
                "column(m4, 2)" => EXACT, column(m4, 2);
                "row(m4, 1, v4)" => EXACT, with_row(m4, 1, v4);
                "column(m4, 2, v4)" => EXACT, with_column(m4, 2, v4);
                "lookAt(v3, u3, t3)" => ROUGH, look_at(v3, u3, t3), along(u3 - v3, t3) => NO_VIEW;
                "lookAtLH(v3, u3, t3)" => ROUGH, look_at_lh(v3, u3, t3), along(u3 - v3, t3) => NO_VIEW;
                "lookAtRH(v3, u3, t3)" => ROUGH, look_at_rh(v3, u3, t3), along(u3 - v3, t3) => NO_VIEW;
                "make_vec1(vec<1, T>(x))" => EXACT, make_vec1(&n);
                "make_vec2(n)" => EXACT, make_vec2(&n);
                "make_vec3(n)" => EXACT, make_vec3(&n);
                "make_vec4(n)" => EXACT, make_vec4(&n);
                "make_quat(n)" => EXACT, make_quat(&n);
                "make_mat2(n)" => EXACT, make_mat2(&n);
                "make_mat3(n)" => EXACT, make_mat3(&n);
                "make_mat4(n)" => EXACT, make_mat4(&n);
                "make_mat2x2(n)" => EXACT, make_mat2x2(&n);
                "make_mat2x3(n)" => EXACT, make_mat2x3(&n);
                "make_mat2x4(n)" => EXACT, make_mat2x4(&n);
                "make_mat3x2(n)" => EXACT, make_mat3x2(&n);
                "make_mat3x3(n)" => EXACT, make_mat3x3(&n);
                "make_mat3x4(n)" => EXACT, make_mat3x4(&n);
                "make_mat4x2(n)" => EXACT, make_mat4x2(&n);
                "make_mat4x3(n)" => EXACT, make_mat4x3(&n);
                "make_mat4x4(n)" => EXACT, make_mat4x4(&n);

                // Quaternions.
                "identity<qua<T>>()" => EXACT, identity::<Quaternion<$T>>();
                "normalize(raw)" => CLOSE, normalize(raw), v4 == Vector::ZERO => "the zero quaternion";
                "length(raw)" => CLOSE, length(raw);
                "dot(q, r)" => CLOSE, dot(q, r);
                "conjugate(raw)" => EXACT, conjugate(raw);
                "inverse(raw)" => CLOSE, inverse(raw);
                "rotate(q, x, u3)" => CLOSE, rotate(q, x, u3), u3 == Vector::ZERO => ZERO_AXIS,
                    (length(u3) - 1.0).abs() < 0.0011 && length(u3) != 1.0 => "`rotate` of a quaternion";
                "angle(q)" => CLOSE, angle(q);
                "axis(q)" => ROUGH, axis(q);
                "angleAxis(x, ahead)" => CLOSE, angle_axis(x, ahead);
                "mat3_cast(q)" => CLOSE, mat3_cast(q);
                "mat4_cast(q)" => CLOSE, mat4_cast(q);
                "mat3_cast(x > 0 ? raw : q)" => CLOSE, mat3_cast(if x > 0.0 { raw } else { q }), x > 0.0 => NOT_UNIT;
                "quat_cast(turn)" => CLOSE, quat_cast(turn);
                "quat_cast(mat<4, 4, T>(turn))" => CLOSE, quat_cast(turn.resize::<4, 4>());
                "mix(q, r, z)" => ROUGH, mix(q, r, z), dot(q, r) < -0.98 => "`mix` of opposite quaternions";
                "slerp(q, r, z)" => ROUGH, slerp(q, r, z), dot(q, r) != 0.0 && dot(q, r).abs() < 1e-6 => TIE;
                "lerp(q, r, fract(z))" => CLOSE, lerp(q, r, fract(z));
                "eulerAngles(q)" => ROUGH, euler_angles(q), locked => LOCK, pitch_seam || roll_seam => TIE;
                "pitch(q)" => ROUGH, pitch(q), locked => LOCK, pitch_seam => TIE;
                "yaw(q)" => ROUGH, yaw(q), locked => LOCK;
                "roll(q)" => ROUGH, roll(q), locked => LOCK, roll_seam => TIE;
                "quatLookAt(ahead, u3)" => ROUGH, quat_look_at(ahead, u3), along(ahead, u3) => NO_VIEW,
                    has_two_leads(quat_look_at(ahead, u3)) => TIE;
                "quatLookAtRH(ahead, u3)" => ROUGH, quat_look_at_rh(ahead, u3), along(ahead, u3) => NO_VIEW,
                    has_two_leads(quat_look_at_rh(ahead, u3)) => TIE;
                "quatLookAtLH(ahead, u3)" => ROUGH, quat_look_at_lh(ahead, u3), along(ahead, u3) => NO_VIEW,
                    has_two_leads(quat_look_at_lh(ahead, u3)) => TIE;

                // Vectors.
                "length(v4)" => CLOSE, length(v4);
                "distance(v4, u4)" => CLOSE, distance(v4, u4);
                "dot(v3, u3)" => CLOSE, dot(v3, u3);
                "cross(v3, u3)" => CLOSE, cross(v3, u3);
                "faceforward(v3, u3, t3)" => EXACT, faceforward(v3, u3, t3);
                "reflect(v3, normal)" => CLOSE, reflect(v3, normal);
                "refract(ahead, u3 == vec<3, T>(0) ? u3 : normalize(u3), fov)" => ROUGH, refract(ahead, normalize(u3), fov), critical => TIE;
                "mix(v3, u3, t3)" => CLOSE, mix(v3, u3, t3);
                "convertLinearToSRGB(v4, top)" => CLOSE, convert_linear_to_srgb_gamma(v4, top);
                "convertSRGBToLinear(v4, top)" => CLOSE, convert_srgb_to_linear_gamma(v4, top);

                // Noise.
                "perlin(v2 * far_out)" => ROUGH, perlin(v2 * far_out);
                "simplex(v2 * far_out)" => ROUGH, simplex(v2 * far_out);
                "perlin(v2 * far_out, ceil(v2 + far))" =>
                    ROUGH, perlin_periodic(v2 * far_out, ceil(v2 + far));
                "perlin(v3 * far_out)" => ROUGH, perlin(v3 * far_out);
                "simplex(v3 * far_out)" => ROUGH, simplex(v3 * far_out), diagonal => "`simplex` in 3D";
                "perlin(v3 * far_out, ceil(v3 + far))" =>
                    ROUGH, perlin_periodic(v3 * far_out, ceil(v3 + far));
                "perlin(v4 * far_out)" => ROUGH, perlin(v4 * far_out);
                "simplex(v4 * far_out)" => ROUGH, simplex(v4 * far_out);
                "perlin(v4 * far_out, ceil(v4 + far))" =>
                    ROUGH, perlin_periodic(v4 * far_out, ceil(v4 + far));
            };
            cases.extend(constants! {
                $T:
                e euler golden_ratio zero one tau third two_thirds pi two_pi half_pi quarter_pi
                three_over_two_pi one_over_pi two_over_pi four_over_pi one_over_two_pi two_over_root_pi
                root_two one_over_root_two ln_two ln_ten root_pi root_half_pi root_two_pi root_three
                root_five root_ln_four ln_ln_two cos_one_over_two epsilon
            });
            cases
        }
    };
}
in_width!(floats f32);
in_width!(doubles f64);
