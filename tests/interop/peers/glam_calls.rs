// Every name of glam, called once. `against_glam.rs` includes this under each library's names.

use crate::against_glam::Calls;

macro_rules! record {
    ($calls:ident $Type:ident: $($call:expr),+ $(,)?) => {
        $($calls.record(stringify!($Type), stringify!($call), &$call);)+
    };
}

/// Runs a statement on a copy of a value, and gives the copy.
macro_rules! after {
    ($name:ident = $start:expr; $change:expr) => {{
        let mut $name = $start;
        $change;
        $name
    }};
}

macro_rules! any_vector {
    ($calls:ident $V:ident $a:ident $b:ident $s:ident) => {
        record!($calls $V:
            ($V::ZERO, $V::ONE, $V::MIN, $V::MAX, $V::X, $V::Y, $V::AXES, $V::splat($s)),
            $a.map(|x| x * x), $V::select($a.cmplt($b), $a, $b), $V::from_array($a.to_array()),
            $V::from_slice(&after!(x = [$s; 5]; $a.write_to_slice(&mut x))), $a.with_x($s),
            $a.with_y($s), $a.dot($b), $a.dot_into_vec($b), $a.min($b), $a.max($b),
            $a.clamp($b, $b + $b * $b), $a.min_element(), $a.max_element(), $a.min_position(),
            $a.max_position(), $a.element_sum(), $a.element_product(), $a.length_squared(),
            [$a.cmpeq($b), $a.cmpne($b), $a.cmpge($b), $a.cmpgt($b), $a.cmple($b), $a.cmplt($b)],
        );
    };
}

macro_rules! signed_vector {
    ($calls:ident $V:ident $a:ident $b:ident) => {
        record!($calls $V:
            ($V::NEG_ONE, $V::NEG_X, $V::NEG_Y), $a.abs(), $a.signum(), $a.is_negative_bitmask(),
            $a.is_negative_mask(), $a.distance_squared($b), $a.div_euclid($b), $a.rem_euclid($b),
        );
    };
}

macro_rules! float_vectors {
    ($($function:ident $V:ident [$($cast:ident)+] |$a:ident, $b:ident, $s:ident| $($own:expr),+;)+) => {$(
        fn $function(calls: &mut Calls, x: &[f32]) {
            let ($a, $b, $s) = ($V::from_slice(x), $V::from_slice(&x[4..]), x[8]);
            let (unit, wide, size) = ($b.normalize(), $a * 200.0, $s.abs());
            any_vector!(calls $V $a $b $s);
            signed_vector!(calls $V $a $b);
            record!(calls $V:
                ($V::NAN, $V::INFINITY, $V::NEG_INFINITY), $a.copysign($b), $a.is_finite(),
                [$V::USES_CORE_SIMD, $V::USES_NEON, $V::USES_SCALAR_MATH, $V::USES_SSE2, $V::USES_WASM_SIMD]
                    .iter().filter(|&&used| used).count(),
                ($a / $b.round()).is_finite_mask(), $a.sqrt().is_nan(), $a.sqrt().is_nan_mask(),
                $a.length(), $a.length_recip(), $a.distance($b), $a.normalize(), $a.try_normalize(),
                $a.round().normalize_or($b), $a.round().normalize_or_zero(),
                $a.round().normalize_and_length(), ($a.is_normalized(), unit.is_normalized()),
                $a.project_onto($b), $a.reject_from($b), $a.project_onto_normalized(unit),
                $a.reject_from_normalized(unit), wide.round(), wide.floor(), wide.ceil(), wide.trunc(),
                $a.step($b), $a.smoothstep($b, $b + 1.0), ($a + $a).saturate(), wide.fract(),
                wide.fract_gl(), $a.exp(), $a.exp2(), $a.ln(), $a.log2(), $a.powf($s), $a.cos(),
                $a.sin(), $a.sin_cos(), $a.recip(), $a.lerp($b, $s), $a.lerp_monotonic($b, $s),
                $a.move_towards($b, $s * 2.0), $a.midpoint($b), $a.abs_diff_eq($b, size),
                $a.clamp_length(size, size + 0.3), $a.clamp_length_max(size), $a.clamp_length_min(size),
                $a.mul_add($b, wide), $a.reflect(unit), $a.normalize().refract(unit, size + 0.6),
                $(wide.$cast(),)+
            );
            record!(calls $V: $($own),+);
        }
    )+};
}
float_vectors! {
    vec2s Vec2 [
        as_dvec2 as_i8vec2 as_u8vec2 as_i16vec2 as_u16vec2 as_ivec2 as_uvec2 as_i64vec2 as_u64vec2
        as_isizevec2 as_usizevec2
    ] |a, b, s|
        Vec2::new(s, 2.0), a.extend(s), Vec2::from_angle(s * 5.0), a.to_angle(), a.angle_to(b),
        a.perp(), a.perp_dot(b), a.rotate(b), a.rotate_angle(s * 5.0), a.rotate_towards(b, s * 3.0);
    vec3s Vec3 [
        as_dvec3 as_i8vec3 as_u8vec3 as_i16vec3 as_u16vec3 as_ivec3 as_uvec3 as_i64vec3 as_u64vec3
        as_isizevec3 as_usizevec3 to_vec3a
    ] |a, b, s|
        (Vec3::new(s, 2.0, 3.0), Vec3::Z, Vec3::NEG_Z), a.extend(s), a.truncate(), a.with_z(s),
        Vec3::from_homogeneous(a.extend(s)), a.to_homogeneous(), a.cross(b), a.angle_between(b),
        a.angle_to(b, Vec3::Y), a.rotate_x(s), a.rotate_y(s), a.rotate_z(s),
        a.rotate_axis(b.normalize(), s * 5.0), a.rotate_towards(b, s * 3.0),
        a.any_orthogonal_vector(), a.normalize().any_orthonormal_vector(),
        a.normalize().any_orthonormal_pair(), a.slerp(b, s * 2.0);
    vec4s Vec4 [
        as_dvec4 as_i8vec4 as_u8vec4 as_i16vec4 as_u16vec4 as_ivec4 as_uvec4 as_i64vec4 as_u64vec4
        as_isizevec4 as_usizevec4
    ] |a, b, s|
        (Vec4::new(s, 2.0, 3.0, 4.0), Vec4::Z, Vec4::W, Vec4::NEG_Z, Vec4::NEG_W), a.truncate(),
        a.project(), a.with_z(s), a.with_w(b.x);
}

macro_rules! integer_vector {
    ($calls:ident $V:ident $a:ident $b:ident $s:ident, $big:ident $other:ident: $($mixed:ident)+) => {
        any_vector!($calls $V $a $b $s);
        integer_vector!(@each $calls $V $big $b:
            checked_add checked_sub checked_mul checked_div wrapping_add wrapping_sub wrapping_mul
            wrapping_div saturating_add saturating_sub saturating_mul saturating_div
            checked_manhattan_distance chebyshev_distance
        );
        record!($calls $V:
            ($V::new($s, 2, 3), $V::Z), $a.extend($s), $a.truncate(), $a.with_z($s),
            $a.manhattan_distance($b), $a.cross($a * 2), $big.as_vec3(), $big.as_vec3a(),
            $big.as_dvec3(), $big.as_i8vec3(), $big.as_u8vec3(), $big.as_i16vec3(), $big.as_u16vec3(),
            $big.as_i64vec3(), $big.as_u64vec3(), $big.as_isizevec3(), $big.as_usizevec3(),
            $($big.$mixed($other),)+
        );
    };
    (@each $calls:ident $V:ident $a:ident $b:ident: $($name:ident)+) => {
        record!($calls $V: $(($a.$name($b), $a.$name($a), $b.$name($a))),+);
    };
}

fn integers(calls: &mut Calls, x: &[f32]) {
    let [a, b] = [0, 3].map(|at| (Vec3::from_slice(&x[at..]) * 9.0).as_ivec3() | 1);
    let (big, unsigned) = ((Vec3::from_slice(x) * 2.5e9).as_ivec3(), (b * 100_000_000).as_uvec3());
    let s = a.z + 1;
    signed_vector!(calls IVec3 a b);
    record!(calls IVec3: IVec3::NEG_Z, big.as_uvec3(), a.cross(b));
    integer_vector!(calls IVec3 a b s, big unsigned:
        checked_add_unsigned checked_sub_unsigned wrapping_add_unsigned wrapping_sub_unsigned
        saturating_add_unsigned saturating_sub_unsigned
    );

    let mask = a.cmplt(b);
    record!(calls BVec3:
        (BVec3::FALSE, BVec3::TRUE, BVec3::new(true, false, s > 0), BVec3::splat(s > 0)),
        BVec3::from_array([s > 0, true, false]), mask.bitmask(), mask.any(), mask.all(), mask.test(1),
        after!(m = mask; m.set(2, s > 0)),
    );

    let (a, b, s, signed) = (a.abs().as_uvec3(), b.abs().as_uvec3(), s.unsigned_abs(), big);
    record!(calls UVec3: unsigned.as_ivec3());
    integer_vector!(calls UVec3 a b s, unsigned signed:
        checked_add_signed wrapping_add_signed saturating_add_signed
    );
}

macro_rules! columns {
    ($calls:ident $M:ident $m:ident $n:ident $s:ident) => {
        record!($calls $M:
            ($M::ZERO, $M::IDENTITY, $M::NAN), $M::from_cols_array(&$m.to_cols_array()),
            $m.to_cols_array(), $M::from_cols_array_2d(&$m.to_cols_array_2d()), $m.to_cols_array_2d(),
            $M::from_cols_slice(&after!(x = [$s; 17]; $m.write_cols_to_slice(&mut x))),
            $m.is_finite(), $m.is_nan(), $m.abs_diff_eq($n, 5.0 + $s), $m.inverse(),
        );
    };
}

macro_rules! matrices {
    ($($function:ident $M:ident $V:ident [$($by_vector:ident)+] [$($by_matrix:ident)+] $cast:ident;)+) => {$(
        fn $function(calls: &mut Calls, x: &[f32]) {
            let (n, v, s) = ($M::from_cols_slice(&x[16..]), $V::from_slice(&x[32..]), x[36]);
            let m = $M::from_cols_slice(x) + $M::IDENTITY * 5.0;
            columns!(calls $M m n s);
            record!(calls $M:
                $M::from_rows_array(&m.to_cols_array()), m.to_rows_array(), $M::from_diagonal(v),
                $M::from_rows_slice(x), m.col(1), after!(m = m; *m.col_mut(1) = v), m.row(1),
                after!(m = m; m.set_row(1, v)), m.transpose(), m.diagonal(), m.determinant(),
                (m.try_inverse(), $M::ZERO.try_inverse()), (m.inverse_or_zero(), $M::ZERO.inverse_or_zero()),
                m.mul_scalar(s), m.mul_diagonal_scale(v), m.div_scalar(s), m.recip(), m.abs(), m.$cast(),
                $(m.$by_vector(v),)+ $(m.$by_matrix(&n),)+
            );
        }
    )+};
}
matrices! {
    mat2s Mat2 Vec2 [mul_vec2 transpose_mul_vec2 mul_transpose_vec2] [mul_mat2 add_mat2 sub_mat2] as_dmat2;
    mat3s Mat3 Vec3 [mul_vec3 transpose_mul_vec3 mul_transpose_vec3] [mul_mat3 add_mat3 sub_mat3] as_dmat3;
    mat4s Mat4 Vec4 [mul_vec4 transpose_mul_vec4 mul_transpose_vec4] [mul_mat4 add_mat4 sub_mat4] as_dmat4;
}

fn flat_transforms(calls: &mut Calls, x: &[f32]) {
    let ([a, b, c], s) = ([0, 2, 4].map(|at| Vec2::from_slice(&x[at..])), x[6] * 3.0);
    let (small, m, aligned) = (Mat2::from_cols(a, b), Mat3::from_cols_slice(x), Mat3A::from_cols_slice(x));
    let (i, j) = ((x[7].abs() * 3.0) as usize, (x[8].abs() * 3.0) as usize);
    let t = Affine2::from_scale_angle_translation(a + a.signum(), s, b);
    let other = Affine2::from_cols(a, b, c);
    record!(calls Mat2:
        Mat2::from_cols(a, b), Mat2::from_rows(a, b), Mat2::from_scale_angle(a, s), Mat2::from_angle(s),
        Mat2::from_mat3(m), Mat2::from_mat3_minor(m, i, j), Mat2::from_mat3a(aligned),
        Mat2::from_mat3a_minor(aligned, i, j),
    );
    record!(calls Mat3:
        Mat3::from_translation(a), Mat3::from_angle(s), Mat3::from_scale_angle_translation(a, s, b),
        Mat3::from_scale(a), Mat3::from_mat2(small), Mat3::from(t).transform_point2(c),
        Mat3::from(t).transform_vector2(c),
    );
    columns!(calls Affine2 t other s);
    record!(calls Affine2:
        Affine2::from_cols(a, b, c), Affine2::from_scale(a), Affine2::from_angle(s),
        Affine2::from_translation(a), Affine2::from_mat2(small), Affine2::from_mat2_translation(small, c),
        Affine2::from_scale_angle_translation(a, s, b), Affine2::from_angle_translation(s, a),
        Affine2::from_mat3(m), Affine2::from_mat3a(aligned), t.to_scale_angle_translation(),
        t.transform_point2(c), t.transform_vector2(c), t.as_daffine2(),
    );
}

macro_rules! rotation_constructors {
    ($calls:ident $axis:ident $s:ident: $($Type:ident)+) => {$(
        record!($calls $Type:
            $Type::from_axis_angle($axis, $s), $Type::from_rotation_x($s), $Type::from_rotation_y($s),
            $Type::from_rotation_z($s),
        );
    )+};
}

fn transforms(calls: &mut Calls, x: &[f32]) {
    let ([a, b, c], s) = ([0, 3, 6].map(|at| Vec3::from_slice(&x[at..])), x[9] * 5.0);
    let (q, axis, aligned) = (Quat::from_slice(&x[10..]).normalize(), c.normalize(), c.to_vec3a());
    let (m, full) = (Mat3::from_cols(a, b, c), Mat4::from_cols_slice(x));
    let (i, j) = ((x[14].abs() * 4.0) as usize, (x[15].abs() * 4.0) as usize);
    let t = Affine3::from_scale_rotation_translation(a + a.signum(), q, b);
    let (big, other, [d, e, f, g]) = (Mat4::from(t), Affine3::from_quat(q), [0, 1, 2, 3].map(|c| full.col(c)));
    rotation_constructors!(calls axis s: Mat3 Mat4 Affine3 Quat);
    record!(calls Mat3:
        Mat3::from_cols(a, b, c), Mat3::from_rows(a, b, c), Mat3::from_mat4(full),
        Mat3::from_mat4_minor(full, i, j), Mat3::from_quat(q), m.mul_vec3a(aligned),
    );
    macro_rules! in_space {
        ($($Type:ident $value:ident),+) => {$(
            record!(calls $Type:
                $Type::from_scale_rotation_translation(a, q, b), $Type::from_rotation_translation(q, a),
                $value.to_scale_rotation_translation(), $Type::from_quat(q), $Type::from_mat3(m),
                $Type::from_mat3_translation(m, a), $Type::from_translation(a), $Type::from_scale(a),
                $value.transform_point3(c), $value.transform_vector3(c),
            );
        )+};
    }
    in_space!(Mat4 big, Affine3 t);
    record!(calls Mat4:
        Mat4::from_cols(d, e, f, g), Mat4::from_rows(d, e, f, g),
        Mat4::from_mat3a(Mat3A::from_cols_slice(x)), big.transpose().project_point3(c * 0.1),
        big.transpose().project_point3a(aligned * 0.1), big.transform_point3a(aligned),
        big.transform_vector3a(aligned),
    );
    columns!(calls Affine3 t other s);
    record!(calls Affine3: Affine3::from_cols(a, b, c, axis), Affine3::from_mat4(full), t.as_daffine3());

    let (eye, center, up, forward, top) = (a, b, axis, q * Vec3::X, q * Vec3::Y);
    let aim = (center - eye).normalize();
    use camera::model::*;
    record!(calls model:
        look_at_quat(eye, center, up, forward, top), look_to_quat(aim, up, forward, top),
        look_at_mat3(eye, center, up, forward, top), look_to_mat3(aim, up, forward, top),
        look_at_mat4(eye, center, up, forward, top), look_to_mat4(eye, aim, up, forward, top),
        look_at_affine3(eye, center, up, forward, top), look_to_affine3(eye, aim, up, forward, top),
    );
}

fn quaternions(calls: &mut Calls, x: &[f32]) {
    let [p, q] = [0, 4].map(|at| Quat::from_slice(&x[at..]).normalize());
    let ([a, b], s) = ([8, 11].map(|at| Vec3::from_slice(&x[at..]).normalize()), x[14]);
    let (m, aligned) = (Mat3::from_quat(p), Mat3A::from_cols_array(&Mat3::from_quat(p).to_cols_array()));
    record!(calls Quat:
        (Quat::IDENTITY, Quat::NAN, Quat::from_xyzw(s, 1.0, 2.0, 3.0)), Quat::from_array(p.to_array()),
        Quat::from_vec4(a.extend(s)), Quat::from_slice(&after!(x = [s; 5]; p.write_to_slice(&mut x))),
        Quat::from_scaled_axis(a * s * 9.0), Quat::from_rotation_axes(m.x_axis, m.y_axis, m.z_axis),
        Quat::from_mat3(&m), Quat::from_mat3a(&aligned), Quat::from_mat4(&Mat4::from_quat(p)),
        Quat::from_rotation_arc(a, b), Quat::from_rotation_arc_colinear(a, b),
        Quat::from_rotation_arc_2d(a.truncate().normalize(), b.truncate().normalize()),
        p.to_axis_angle(), (p * p.w.signum()).to_scaled_axis(), p.xyz(), p.conjugate(), p.inverse(),
        p.dot(q), (p * s).length(), (p * s).length_squared(), (p * s).length_recip(), (p * s).normalize(),
        p.is_finite(), p.is_nan(), (p.is_normalized(), (p * s).is_normalized()),
        Quat::from_rotation_x(s * 0.006).is_near_identity(), p.angle_between(q),
        Mat3::from_quat(p.rotate_towards(q, s * 3.0)), p.abs_diff_eq(q, 1.0), p.lerp(q, s), p.slerp(q, s),
        p.slerp_long(q, s), p.mul_vec3(a), p.mul_quat(q), Quat::from_affine3(&Affine3::from_quat(p)),
        Quat::from_affine3a(&Affine3A::from_cols_array(&Affine3::from_quat(p).to_cols_array())),
        p.mul_vec3a(a.to_vec3a()), p.as_dquat(),
    );

    use EulerRot::*;
    let [a, b, c] = (a * 5.0).to_array();
    for order in [
        ZYX, ZXY, YXZ, YZX, XYZ, XZY, ZYZ, ZXZ, YXY, YZY, XYX, XZX, ZYXEx, ZXYEx, YXZEx, YZXEx, XYZEx,
        XZYEx, ZYZEx, ZXZEx, YXYEx, YZYEx, XYXEx, XZXEx, EulerRot::default(),
    ] {
        record!(calls Quat: Quat::from_euler(order, a, b, c), p.to_euler(order));
        record!(calls Mat3: Mat3::from_euler(order, a, b, c), m.to_euler(order));
        record!(calls Mat4: Mat4::from_euler(order, a, b, c), Mat4::from_mat3(m).to_euler(order));
    }
}

/// Makes every call on 40 numbers from -1 to 1.
pub fn all(x: &[f32]) -> Calls {
    let mut calls = Calls::default();
    let groups = [vec2s, vec3s, vec4s, integers, mat2s, mat3s, mat4s, flat_transforms, transforms, quaternions];
    groups.iter().for_each(|group| group(&mut calls, x));
    calls
}
