//! The expressions that are compared with GLM: its C++, the tolerance, and our Rust.

use alinea::glm::*;
use alinea::{Matrix, Quaternion};

use crate::flatten::Flatten;

/// One random word and 24 numbers from -1.2 to 1.2.
pub type Input = (u64, [f64; 24]);

pub struct Case {
    pub cpp: &'static str,
    /// In epsilons of the width, relative to the largest expected element or to 1.
    pub tolerance: f64,
    pub ours: Vec<f64>,
}

const EXACT: f64 = 0.0;
/// A division here, and a product with the reciprocal in GLM.
const SINGLE: f64 = 2.0;
const CLOSE: f64 = 16.0;
/// Where GLM's own formula loses digits.
const ROUGH: f64 = 500.0;

macro_rules! cases {
    ($($cpp:expr => $tolerance:expr, $ours:expr;)+) => {
        vec![$(Case { cpp: $cpp, tolerance: $tolerance, ours: $ours.flatten() }),+]
    };
}

macro_rules! constants {
    ($T:ty: $($name:ident)+) => {
        cases!($(concat!(stringify!($name), "<T>()") => SINGLE, $name::<$T>();)+)
    };
}

/// The variables are those of oracle.cpp.
macro_rules! in_width {
    ($name:ident $T:ty) => {
        pub fn $name((_, numbers): &Input) -> Vec<Case> {
            let n = numbers.map(|number| number as $T);
            let (x, y, z, far_out) = (n[0], n[1], n[2], 300.0);
            let (left, right, bottom, top) = (x - 2.0, y + 2.0, z - 2.0, n[3] + 2.0);
            let (fov, near, far) = (x * 0.5 + 1.5, n[4] + 2.0, n[5] + 50.0);
            let (v2, v3, u3, t3) = (make_vec2(&n), make_vec3(&n), make_vec3(&n[4..]), make_vec3(&n[7..]));
            let (v4, u4) = (make_vec4(&n), make_vec4(&n[4..]));
            let m4 = make_mat4(&n[8..]) + identity::<Matrix<$T, 4, 4>>() * 6.0;
            let lens = perspective(fov, top, near, far);
            let [q, r]: [Quaternion<$T>; 2] = [make_quat(&n), make_quat(&n[4..])].map(normalize);
            let viewport = ivec4(10, 20, 640, 480);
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
                // Before 1.0, GLM shifts a left-handed frustum the wrong way.
                "frustumRH(BOX) * mirror" =>
                    CLOSE, frustum_lh(left, right, bottom, top, near, far);
                "frustumRH(BOX)" => CLOSE, frustum_rh(left, right, bottom, top, near, far);
                "frustumNO(BOX)" => CLOSE, frustum_no(left, right, bottom, top, near, far);
                "frustumZO(BOX)" => CLOSE, frustum_zo(left, right, bottom, top, near, far);
                "frustumRH_NO(BOX) * mirror" =>
                    CLOSE, frustum_lh_no(left, right, bottom, top, near, far);
                "frustumRH_ZO(BOX) * mirror" =>
                    CLOSE, frustum_lh_zo(left, right, bottom, top, near, far);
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
                "tweakedInfinitePerspective(fov, top, near)" =>
                    CLOSE, tweaked_infinite_perspective(fov, top, near);
                "tweakedInfinitePerspective(fov, top, near, x)" =>
                    CLOSE, tweaked_infinite_perspective_eps(fov, top, near, x);
                "ortho(left, right, bottom, top)" => CLOSE, ortho_2d(left, right, bottom, top);
                "project(u3 - T(9), m4, lens, viewport)" =>
                    ROUGH, project(u3 - 9.0, m4, lens, viewport);
                "unProject(u3 / T(4), m4, lens, viewport)" =>
                    ROUGH, un_project(u3 / 4.0, m4, lens, viewport);
                "projectNO(u3 - T(9), m4, lens, viewport)" =>
                    ROUGH, project_no(u3 - 9.0, m4, lens, viewport);
                "unProjectNO(u3 / T(4), m4, lens, viewport)" =>
                    ROUGH, un_project_no(u3 / 4.0, m4, lens, viewport);
                "projectZO(u3 - T(9), m4, lens, viewport)" =>
                    ROUGH, project_zo(u3 - 9.0, m4, lens, viewport);
                "unProjectZO(u3 / T(4), m4, lens, viewport)" =>
                    ROUGH, un_project_zo(u3 / 4.0, m4, lens, viewport);
                "pickMatrix(v2, v2 + T(3), viewport)" => CLOSE, pick_matrix(v2, v2 + 3.0, viewport);

                // Matrices and quaternions.
                "translate(m4, v3)" => CLOSE, translate(m4, v3);
                "scale(m4, v3)" => CLOSE, scale(m4, v3);
                "rotate(m4, x, u3)" => CLOSE, rotate(m4, x, u3);
                "rotate(q, x, u3)" => CLOSE, rotate(q, x, u3);
                "inverse(m4)" => CLOSE, inverse(m4);
                "inverse(q)" => CLOSE, inverse(q);
                "affineInverse(m4)" => CLOSE, affine_inverse(m4);
                "inverseTranspose(m4)" => CLOSE, inverse_transpose(m4);
                "determinant(m4)" => CLOSE, determinant(m4);
                "transpose(m4)" => CLOSE, transpose(m4);
                "matrixCompMult(m4, lens)" => CLOSE, matrix_comp_mult(m4, lens);
                "outerProduct(v3, u4)" => CLOSE, outer_product(v3, u4);
                "row(m4, 1)" => CLOSE, row(m4, 1);
                "column(m4, 2)" => CLOSE, column(m4, 2);
                "conjugate(q)" => CLOSE, conjugate(q);
                "axis(q)" => ROUGH, axis(q);
                "angleAxis(x, normalize(u3))" => CLOSE, angle_axis(x, normalize(u3));
                "mat3_cast(q)" => CLOSE, mat3_cast(q);
                "mat4_cast(q)" => CLOSE, mat4_cast(q);
                "mat4_cast(quat_cast(mat4_cast(q)))" => CLOSE, mat4_cast(quat_cast(mat4_cast(q)));
                "mix(q, r, z)" => ROUGH, mix(q, r, z);
                "eulerAngles(q)" => ROUGH, euler_angles(q);
                "pitch(q)" => ROUGH, pitch(q);
                "yaw(q)" => ROUGH, yaw(q);
                "roll(q)" => ROUGH, roll(q);
                "reflect(v3, axis(r))" => ROUGH, reflect(v3, axis(r));
                "refract(axis(q), axis(r), fov)" => ROUGH, refract(axis(q), axis(r), fov);
                "dot(q, r)" => CLOSE, dot(q, r);
                "lookAt(v3, u3, t3)" => ROUGH, look_at(v3, u3, t3);
                "lookAtLH(v3, u3, t3)" => ROUGH, look_at_lh(v3, u3, t3);
                "lookAtRH(v3, u3, t3)" => ROUGH, look_at_rh(v3, u3, t3);
                "slerp(q, r, z)" => ROUGH, slerp(q, r, z);
                "lerp(q, r, fract(z))" => ROUGH, lerp(q, r, fract(z));
                "mat3_cast(quatLookAt(axis(q), u3))" => ROUGH, mat3_cast(quat_look_at(axis(q), u3));
                "mat3_cast(quatLookAtLH(axis(q), u3))" =>
                    ROUGH, mat3_cast(quat_look_at_lh(axis(q), u3));
                "affineInverse(mat<3, 3, T>(m4))" => CLOSE, affine_inverse(m4.resize::<3, 3>());
                "row(m4, 1, v4)" => CLOSE, with_row(m4, 1, v4);
                "column(m4, 2, v4)" => CLOSE, with_column(m4, 2, v4);
                "angle(q.w < 0 ? -q : q)" => ROUGH, angle(q * sign(q.w));

                // Components.
                "abs(v4)" => CLOSE, abs(v4);
                "sign(v4)" => CLOSE, sign(v4);
                "floor(v4)" => CLOSE, floor(v4);
                "ceil(v4)" => CLOSE, ceil(v4);
                "trunc(v4)" => CLOSE, trunc(v4);
                "round(v4)" => CLOSE, round(v4);
                "roundEven(v4)" => CLOSE, round_even(v4);
                "fract(v4)" => CLOSE, fract(v4);
                "repeat(v4)" => CLOSE, repeat(v4);
                "mirrorClamp(v4)" => CLOSE, mirror_clamp(v4);
                "mirrorRepeat(v4)" => CLOSE, mirror_repeat(v4);
                "radians(v4)" => CLOSE, radians(v4);
                "degrees(v4)" => CLOSE, degrees(v4);
                "exp(v4)" => CLOSE, exp(v4);
                "exp2(v4)" => CLOSE, exp2(v4);
                "sin(v4)" => CLOSE, sin(v4);
                "cos(v4)" => CLOSE, cos(v4);
                "tan(v4)" => CLOSE, tan(v4);
                "asin(v4)" => CLOSE, asin(v4);
                "acos(v4)" => CLOSE, acos(v4);
                "atan(v4)" => CLOSE, atan(v4);
                "sinh(v4)" => CLOSE, sinh(v4);
                "cosh(v4)" => CLOSE, cosh(v4);
                "tanh(v4)" => CLOSE, tanh(v4);
                "asinh(v4)" => CLOSE, asinh(v4);
                "atanh(v4)" => CLOSE, atanh(v4);
                "sec(v4)" => CLOSE, sec(v4);
                "csc(v4)" => CLOSE, csc(v4);
                "T(1) / tan(v4)" => CLOSE, cot(v4);
                "acot(v4)" => CLOSE, acot(v4);
                "sech(v4)" => CLOSE, sech(v4);
                "csch(v4)" => CLOSE, csch(v4);
                "coth(v4)" => CLOSE, coth(v4);
                "acsch(v4)" => ROUGH, acsch(v4);
                "length(v4)" => CLOSE, length(v4);
                "normalize(v4)" => CLOSE, normalize(v4);
                "log(right + top)" => CLOSE, log(right + top);
                "log2(right + top)" => CLOSE, log2(right + top);
                "sqrt(right + top)" => CLOSE, sqrt(right + top);
                "inversesqrt(right + top)" => CLOSE, inversesqrt(right + top);
                "acosh(right + top)" => CLOSE, acosh(right + top);
                "asec(right + top)" => CLOSE, asec(right + top);
                "acsc(right + top)" => CLOSE, acsc(right + top);
                "acoth(right + top)" => CLOSE, acoth(right + top);
                "asech(fract(x))" => ROUGH, asech(fract(x));
                "pow(abs(v4), u4)" => CLOSE, pow(abs(v4), u4);
                "min(v4, z)" => CLOSE, min(v4, z);
                "max(v4, u4)" => CLOSE, max(v4, u4);
                "clamp(v4, left, y)" => CLOSE, clamp(v4, left, y);
                "mix(v4, u4, z)" => CLOSE, mix(v4, u4, z);
                "mix(v3, u3, t3)" => CLOSE, mix(v3, u3, t3);
                "step(z, u4)" => CLOSE, step(z, u4);
                "smoothstep(left, right, u4)" => CLOSE, smoothstep(left, right, u4);
                "fma(x, y, z)" => CLOSE, fma(x, y, z);
                "distance(v4, u4)" => CLOSE, distance(v4, u4);
                "dot(v3, u3)" => CLOSE, dot(v3, u3);
                "cross(v3, u3)" => CLOSE, cross(v3, u3);
                "faceforward(v3, u3, t3)" => CLOSE, faceforward(v3, u3, t3);
                "mod(v4, top)" => CLOSE, modulo(v4, top);
                "atan(v4, u4)" => CLOSE, atan2(v4, u4);
                "mix(v4, u4, lessThan(v4, u4))" => CLOSE, mix_bool(v4, u4, less_than(v4, u4));
                "lessThanEqual(round(v4), round(u4))" =>
                    CLOSE, less_than_equal(round(v4), round(u4));
                "greaterThan(round(v4), round(u4))" => CLOSE, greater_than(round(v4), round(u4));
                "greaterThanEqual(round(v4), round(u4))" =>
                    CLOSE, greater_than_equal(round(v4), round(u4));
                "equal(round(v4), round(u4))" => CLOSE, equal(round(v4), round(u4));
                "notEqual(round(v4), round(u4))" => CLOSE, not_equal(round(v4), round(u4));
                "epsilonEqual(v4, u4, z)" => CLOSE, epsilon_equal(v4, u4, z);
                "epsilonNotEqual(v4, u4, z)" => CLOSE, epsilon_not_equal(v4, u4, z);
                "convertLinearToSRGB(v4, T(2.4))" => CLOSE, convert_linear_to_srgb(v4);
                "convertLinearToSRGB(v3, top)" => CLOSE, convert_linear_to_srgb_gamma(v3, top);
                "convertSRGBToLinear(abs(v4))" => CLOSE, convert_srgb_to_linear(abs(v4));
                "convertSRGBToLinear(abs(v3), top)" =>
                    CLOSE, convert_srgb_to_linear_gamma(abs(v3), top);

                // Noise.
                "perlin(v2 * far_out)" => ROUGH, perlin(v2 * far_out);
                "simplex(v2 * far_out)" => ROUGH, simplex(v2 * far_out);
                "perlin(v2 * far_out, ceil(v2 + far))" =>
                    ROUGH, perlin_periodic(v2 * far_out, ceil(v2 + far));
                "perlin(v3 * far_out)" => ROUGH, perlin(v3 * far_out);
                "simplex(v3 * far_out)" => ROUGH, simplex(v3 * far_out);
                "perlin(v3 * far_out, ceil(v3 + far))" =>
                    ROUGH, perlin_periodic(v3 * far_out, ceil(v3 + far));
                "perlin(v4 * far_out)" => ROUGH, perlin(v4 * far_out);
                "simplex(v4 * far_out)" => ROUGH, simplex(v4 * far_out);
                "perlin(v4 * far_out, ceil(v4 + far))" =>
                    ROUGH, perlin_periodic(v4 * far_out, ceil(v4 + far));
            };
            cases.extend(constants! {
                $T:
                e euler golden_ratio zero one third two_thirds pi two_pi half_pi quarter_pi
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

/// GLM packs only `float`.
pub fn packing(&(w, numbers): &Input) -> Vec<Case> {
    let n = numbers.map(|number| number as f32);
    let (x, top, far) = (n[0], n[3] + 2.0, n[5] + 50.0);
    let (v2, v3, v4) = (make_vec2(&n), make_vec3(&n), make_vec4(&n));
    cases! {
        "packUnorm1x8(x)" => EXACT, pack_unorm1x8(x);
        "unpackUnorm1x8(w)" => SINGLE, unpack_unorm1x8(w as u8);
        "packSnorm1x8(x)" => EXACT, pack_snorm1x8(x);
        "unpackSnorm1x8(w)" => SINGLE, unpack_snorm1x8(w as u8);
        "packUnorm1x16(x)" => EXACT, pack_unorm1x16(x);
        "unpackUnorm1x16(w)" => SINGLE, unpack_unorm1x16(w as u16);
        "packSnorm1x16(x)" => EXACT, pack_snorm1x16(x);
        "unpackSnorm1x16(w)" => SINGLE, unpack_snorm1x16(w as u16);
        "packUnorm2x4(v2)" => EXACT, pack_unorm2x4(v2);
        "unpackUnorm2x4(w)" => SINGLE, unpack_unorm2x4(w as u8);
        "packUnorm2x8(v2)" => EXACT, pack_unorm2x8(v2);
        "unpackUnorm2x8(w)" => SINGLE, unpack_unorm2x8(w as u16);
        "packSnorm2x8(v2)" => EXACT, pack_snorm2x8(v2);
        "unpackSnorm2x8(w)" => SINGLE, unpack_snorm2x8(w as u16);
        "packUnorm2x16(v2)" => EXACT, pack_unorm2x16(v2);
        "unpackUnorm2x16(w)" => SINGLE, unpack_unorm2x16(w as u32);
        "packSnorm2x16(v2)" => EXACT, pack_snorm2x16(v2);
        "unpackSnorm2x16(w)" => SINGLE, unpack_snorm2x16(w as u32);
        "packUnorm2x3_1x2(v3)" => EXACT, pack_unorm2x3_1x2(v3);
        "unpackUnorm2x3_1x2(w)" => SINGLE, unpack_unorm2x3_1x2(w as u8);
        "packUnorm1x5_1x6_1x5(v3)" => EXACT, pack_unorm1x5_1x6_1x5(v3);
        "unpackUnorm1x5_1x6_1x5(w)" => SINGLE, unpack_unorm1x5_1x6_1x5(w as u16);
        "packUnorm4x4(v4)" => EXACT, pack_unorm4x4(v4);
        "unpackUnorm4x4(w)" => SINGLE, unpack_unorm4x4(w as u16);
        "packUnorm3x5_1x1(v4)" => EXACT, pack_unorm3x5_1x1(v4);
        "unpackUnorm3x5_1x1(w)" => SINGLE, unpack_unorm3x5_1x1(w as u16);
        "packUnorm4x8(v4)" => EXACT, pack_unorm4x8(v4);
        "unpackUnorm4x8(w)" => SINGLE, unpack_unorm4x8(w as u32);
        "packSnorm4x8(v4)" => EXACT, pack_snorm4x8(v4);
        "unpackSnorm4x8(w)" => SINGLE, unpack_snorm4x8(w as u32);
        "packUnorm3x10_1x2(v4)" => EXACT, pack_unorm3x10_1x2(v4);
        "unpackUnorm3x10_1x2(w)" => SINGLE, unpack_unorm3x10_1x2(w as u32);
        "packSnorm3x10_1x2(v4)" => EXACT, pack_snorm3x10_1x2(v4);
        "unpackSnorm3x10_1x2(w)" => SINGLE, unpack_snorm3x10_1x2(w as u32);
        "packUnorm4x16(v4)" => EXACT, pack_unorm4x16(v4);
        "unpackUnorm4x16(w)" => SINGLE, unpack_unorm4x16(w);
        "packSnorm4x16(v4)" => EXACT, pack_snorm4x16(v4);
        "unpackSnorm4x16(w)" => SINGLE, unpack_snorm4x16(w);
        "unpackInt2x8(w)" => EXACT, unpack_int2x8(w as i16);
        "packInt2x8(unpackInt2x8(w))" => EXACT, pack_int2x8(unpack_int2x8(w as i16));
        "unpackUint2x8(w)" => EXACT, unpack_uint2x8(w as u16);
        "packUint2x8(unpackUint2x8(w))" => EXACT, pack_uint2x8(unpack_uint2x8(w as u16));
        "unpackInt4x8(w)" => EXACT, unpack_int4x8(w as i32);
        "packInt4x8(unpackInt4x8(w))" => EXACT, pack_int4x8(unpack_int4x8(w as i32));
        "unpackUint4x8(w)" => EXACT, unpack_uint4x8(w as u32);
        "packUint4x8(unpackUint4x8(w))" => EXACT, pack_uint4x8(unpack_uint4x8(w as u32));
        "unpackInt2x16(w)" => EXACT, unpack_int2x16(w as i32);
        "packInt2x16(unpackInt2x16(w))" => EXACT, pack_int2x16(unpack_int2x16(w as i32));
        "unpackUint2x16(w)" => EXACT, unpack_uint2x16(w as u32);
        "packUint2x16(unpackUint2x16(w))" => EXACT, pack_uint2x16(unpack_uint2x16(w as u32));
        "unpackInt4x16(w)" => EXACT, unpack_int4x16(w as i64);
        "packInt4x16(unpackInt4x16(w))" => EXACT, pack_int4x16(unpack_int4x16(w as i64));
        "unpackUint4x16(w)" => EXACT, unpack_uint4x16(w);
        "packUint4x16(unpackUint4x16(w))" => EXACT, pack_uint4x16(unpack_uint4x16(w));
        "unpackInt2x32(w)" => EXACT, unpack_int2x32(w as i64);
        "packInt2x32(unpackInt2x32(w))" => EXACT, pack_int2x32(unpack_int2x32(w as i64));
        "unpackUint2x32(w)" => EXACT, unpack_uint2x32(w);
        "packUint2x32(unpackUint2x32(w))" => EXACT, pack_uint2x32(unpack_uint2x32(w));
        "unpackI3x10_1x2(w)" => EXACT, unpack_i3x10_1x2(w as u32);
        "packI3x10_1x2(unpackI3x10_1x2(w))" => EXACT, pack_i3x10_1x2(unpack_i3x10_1x2(w as u32));
        "unpackU3x10_1x2(w)" => EXACT, unpack_u3x10_1x2(w as u32);
        "packU3x10_1x2(unpackU3x10_1x2(w))" => EXACT, pack_u3x10_1x2(unpack_u3x10_1x2(w as u32));
        "packHalf1x16(x)" => EXACT, pack_half1x16(x);
        "packHalf2x16(v2)" => EXACT, pack_half2x16(v2);
        "packHalf4x16(v4)" => EXACT, pack_half4x16(v4);
        "packHalf(v3)" => EXACT, pack_half(v3);
        "unpackHalf2x16(w)" => EXACT, unpack_half2x16(w as u32);
        "unpackHalf4x16(w)" => EXACT, unpack_half4x16(w);
        "packF3x9_E1x5(v3 * far)" => EXACT, pack_f3x9_e1x5(v3 * far);
        "unpackF3x9_E1x5(w)" => EXACT, unpack_f3x9_e1x5(w as u32);
        "packF2x11_1x10(round(abs(v3) * T(32)))" => EXACT, pack_f2x11_1x10(round(abs(v3) * 32.0));
        "unpackF2x11_1x10(packF2x11_1x10(ceil(v3 + far)))" => EXACT, unpack_f2x11_1x10(pack_f2x11_1x10(ceil(v3 + far)));
        "packRGBM(v3 * top)" => SINGLE, pack_rgbm(v3 * top);
        "unpackRGBM(v4)" => SINGLE, unpack_rgbm(v4);
        "packUnorm<uint16>(v3)" => EXACT, pack_unorm::<u16, _, _, _>(v3);
        "packSnorm<int8>(v3)" => EXACT, pack_snorm::<i8, _, _, _>(v3);
        "unpackDouble2x32(x)" => EXACT, unpack_double2x32(x as f64);
        "packDouble2x32(unpackUint2x32(w))" => EXACT, pack_double2x32(unpack_uint2x32(w));
    }
}
