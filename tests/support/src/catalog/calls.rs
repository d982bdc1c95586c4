//! One call of every formula, over any `Real`. A name that only forwards to another is left out.

use alinea::camera::{ClipSpace, DepthRange, Handedness};
use alinea::geometry::{Aabb, Cubic, Frustum, Plane, Ray, Segment, Sphere, Triangle};
use alinea::number::{Integer, Mask, Number};
use alinea::{Affine, DualQuaternion, EulerRot, Matrix, Quaternion, Real, Vector, glm};

use super::arguments::Arguments;
use super::flatten::{Flatten, Words};

type Mat<T, const N: usize> = Matrix<T, N, N>;
type Int<T, I> = <<T as alinea::number::Blend>::Mask as Mask>::Integer<I>;

/// A `Real` whose 32-bit integers are known to suit the functions of `glm` on words.
pub trait WithWords:
    Real<Mask: Mask<Integer<u32>: glm::Word<u32>, Integer<i32>: glm::Word<i32>>>
{
}

impl<T: Real<Mask: Mask<Integer<u32>: glm::Word<u32>, Integer<i32>: glm::Word<i32>>>> WithWords
    for T
{
}

/// A call, and its source text.
pub struct Call<T: Real> {
    pub text: &'static str,
    pub run: fn(&Arguments<T>, &mut Words<T::Mask>),
}

/// Lists calls. Each sees the fields of [`Arguments`] that are named between the bars.
macro_rules! calls {
    ($(|$($field:ident),+| [$($call:expr),+ $(,)?])+) => {
        [$(calls!(@group ($($field),+) $($call),+)),+].into_iter().flatten().collect()
    };
    (@group $fields:tt $($call:expr),+) => { vec![$(calls!(@one $fields $call)),+] };
    (@one ($($field:ident),+) $call:expr) => {
        Call {
            text: stringify!($call),
            #[allow(unused_variables)]
            run: |arguments: &Arguments<T>, words| {
                let Arguments { $($field,)+ .. } = arguments;
                $(let $field = *$field;)+
                Flatten::flatten($call, words);
            },
        }
    };
}

/// Returns every call, in one order for all `T`.
pub fn all<T: WithWords>() -> Vec<Call<T>> {
    [numbers, vectors, matrices, rotations, shapes, packing, integers]
        .iter()
        .flat_map(|calls| calls())
        .collect()
}

fn numbers<T: Real>() -> Vec<Call<T>> {
    calls! {
        |x, y, z, i, count| [
            x.sqrt(), x.mul_add(y, z), x.recip(), x.signum(), x.min(y), x.max(y), x.clamp(y, z),
            x.rsqrt(), (T::inverse_lerp(x, y, z), x.remap(y, z, z, x), x.move_towards(y, z)),
            (x.round(), x.round_ties_even(), x.floor(), x.ceil(), x.trunc()), x.exponent(),
            x.ldexp(i.x), x.sin_cos(), x.tan(), x.asin(), x.acos(), x.atan(), x.atan2(y), x.exp(),
            x.exp2(), x.exp_m1(), x.ln(), x.ln_1p(), x.log2(), x.log10(), x.powf(y),
            x.powi(count[0] as i32), x.cbrt(), x.hypot(y), x.sinh(), x.cosh(), x.tanh(), x.asinh(),
            x.acosh(), x.atanh(), x.fract(), x.fract_gl(), x % y, x.div_euclid(y), x.rem_euclid(y),
            x.modulo(y), x.next_up(), x.next_down(), x.step(y), x.smoothstep(y, z),
            (x.cast::<i8>(), x.cast::<u32>(), x.cast::<i64>(), x.cast::<u64>(), x.cast::<f32>()),
            glm::sign(x), glm::iround(x), glm::uround(x), glm::mirror_clamp(x),
            glm::mirror_repeat(x), glm::modf(x), glm::frexp(x), glm::ldexp(x, i.x.cast::<i32>()),
            glm::next_float_by(x, count[0]), glm::prev_float_by(x, count[0]),
            glm::float_distance(x, y), glm::equal_ulps(x, y, count[0]), glm::equal_eps(x, y, z),
            glm::ceil_multiple(x, y), glm::floor_multiple(x, y), glm::round_multiple(x, y),
            (x.max(T::ZERO), y.min(T::ZERO), z.max(T::ONE), x.min(T::ONE), glm::saturate(y)),
            (x.copysign(y), x.is_sign_negative(), glm::sign(x).copysign(y.sqrt())),
            (x.cmplt(T::ZERO).select(x, T::ZERO), y.cmpgt(T::ZERO).select(y, T::ZERO)),
            (x.cmple(T::ONE).select(x, T::ONE), y.cmpge(T::ONE).select(y, T::ONE)),
            {
                // In `f32`, rounding this twice changes the last bit.
                let [a, b, c] = [0x9700_0800, 0x1cff_f001, 0x0001_0002].map(|bits| T::from_f64(f32::from_bits(bits).into()));
                a.mul_add(b, c + x * T::ZERO)
            },
            glm::acot(x), glm::asec(x), glm::acsch(x), glm::coth(x),
        ]
    }
}

fn vectors<T: Real>() -> Vec<Call<T>> {
    calls! {
        |x, y, z, a, b, c| [
            (a.length(), a.length_fast(), a.length_recip(), a.distance(b), a.is_normalized()),
            a.normalize(), a.normalize_fast(), a.checked_normalize(), a.normalize_or(b),
            a.normalize_and_length(), a.project_onto(b), a.reject_from(b), a.orthonormalize(b),
            a.reject_from_normalized(b), a.move_towards(b, x), a.clamp_length(x, y),
            a.clamp_length_max(x), a.clamp_length_min(x), a.reflect(b), a.refract(b, x),
            a.angle_between(b), a.angle_to(b, c), a.rotate_axis(b, x), a.rotate_x(x),
            a.any_orthogonal_vector(), a.any_orthonormal_vector(), a.any_orthonormal_pair(),
            a.rotate_towards(b, x), a.slerp(b, x), a.lerp(b, x), a.lerp_monotonic(b, x),
            a.midpoint(b), a.cross(b), a.clamp(b, c), a.signum(), a.is_negative_bitmask(), a.copysign(b),
            a.div_euclid(b),
            (a.min_fast(b), a.max_fast(b), a.clamp_fast(b, -b)),
            (a.min_element_fast(), a.max_element_fast()),
            (a.min_element(), a.max_element(), a.min_position(), a.max_position()),
            a.to_spherical(), Vector::<T, 3>::from_spherical(x, y, z), glm::faceforward(a, b, c),
            a.xy().normalize(), a.xy().to_polar(), a.xy().to_angle(), a.xy().angle_to(b.xy()),
            a.xy().angle_between(b.xy()), a.xy().rotate_towards(b.xy(), x), a.xy().rotate_angle(x),
            Vector::<T, 2>::from_polar(x, y), a.extend(x).checked_normalize(), a.extend(x).project(),
            a.extend(x).angle_between(b.extend(y)),
            (a.extend(x).min(b.extend(y)), a.extend(x).max(b.extend(y))),
            (a.extend(x).saturate(), b.extend(y).min(T::ZERO), c.extend(z).max(T::ONE)),
            glm::perlin(a.xy()), glm::perlin(a), glm::perlin(a.extend(x)), glm::perlin_periodic(a, b),
            glm::simplex(a.xy()), glm::simplex(a), glm::simplex(a.extend(x)),
            glm::convert_linear_to_srgb_gamma(a, x), glm::convert_srgb_to_linear_gamma(a, x),
        ]
    }
}

fn matrices<T: Real>() -> Vec<Call<T>> {
    calls! {
        |x, a, m2, m3, m4, m5| [
            (m2.determinant(), m3.determinant(), m4.determinant(), m5.determinant()),
            m2.checked_inverse(), m3.checked_inverse(), m4.checked_inverse(), m5.checked_inverse(),
            m3.inverse_fast(), m4.inverse_fast(), m4.determinant_fast(),
            (m2.adjugate(), m3.adjugate()), m4.adjugate(),
            m4 * m4, m4 * a.extend(x), a * m3,
            m3.checked_solve(a), m5.checked_solve(m5.row(2)), m3.qr(), m3.orthonormalize(),
            m2.symmetric_eigen(), m3.symmetric_eigen(), m2.svd(), m3.svd(), m3.signed_svd(),
            m3.polar(), m4.project_point3(a), m4.checked_to_scale_rotation_translation(),
            Affine::<T, 2>::from_mat3(m3).to_scale_angle_translation(),
            Affine::<T, 3>::from_mat4(m4).checked_inverse(), glm::affine_inverse(m3),
        ]
        |x, y, z, a, b, c, m4| [
            Mat::<T, 4>::look_at_rh(a, b, c), Mat::<T, 3>::look_to(a, b, Handedness::Left),
            Quaternion::look_at(a, b, c, Handedness::Right), glm::quat_look_at(a, b),
            Mat::<T, 4>::perspective(x, y, z, a.x, ClipSpace::VULKAN),
            Mat::<T, 4>::perspective_infinite(x, y, z, ClipSpace::OPENGL),
            Mat::<T, 4>::perspective_infinite_reverse(x, y, z, ClipSpace::WGPU),
            glm::frustum(x, y, z, a.x, a.y, a.z), glm::ortho_lh_zo(x, y, z, a.x, a.y, a.z),
            glm::tweaked_infinite_perspective(x, y, z), glm::project(a, m4, m4, b.extend(x)),
            glm::un_project_zo(a, m4, m4, b.extend(x)), glm::pick_matrix(a.xy(), b.xy(), m4[3]),
            glm::rotate(m4, x, a), glm::shear(m4, a, b.xy(), c.xy(), b.zx()),
        ]
    }
}

fn rotations<T: Real>() -> Vec<Call<T>> {
    calls! {
        |x, y, z, a, b, p, q, m3| [
            p * q, p * a, p.normalize(), p.checked_inverse(), p.lerp(q, x), p.slerp(q, x),
            p.slerp_long(q, x), p.angle_between(q), p.rotate_towards(q, x), p.is_near_identity(),
            Quaternion::squad([p, q, -p, p * q], x), p.to_axis_angle(), p.to_scaled_axis(), p.exp(),
            p.to_swing_twist(a),
            p.ln(), p.powf(x), p.integrate(a, x), p.integrate_local(a, x), glm::angle(p),
            glm::axis(p), p.to_euler(EulerRot::ZYX), p.to_euler(EulerRot::YXYEx),
            m3.to_euler(EulerRot::XYZ), Quaternion::<T>::from_euler(EulerRot::YXZ, x, y, z),
            Mat::<T, 3>::from_euler(EulerRot::ZXZ, x, y, z), Mat::<T, 3>::from_quat(p),
            Mat::<T, 3>::from_axis_angle(a, x), Quaternion::from_axis_angle(a, x),
            Quaternion::from_scaled_axis(a), Quaternion::from_mat3(&m3),
            Quaternion::from_rotation_arc(a, b), Quaternion::from_rotation_arc_colinear(a, b),
            Quaternion::from_rotation_arc_2d(a.xy(), b.xy()),
        ]
        |x, a, m4, motion, other_motion| [
            motion.normalize(), motion.inverse(), motion.transform_point3(a),
            motion.to_rotation_translation(), motion.lerp(other_motion, x),
            motion.sclerp(other_motion, x), DualQuaternion::from_affine3(&Affine::<T, 3>::from_mat4(m4)),
        ]
    }
}

fn shapes<T: Real>() -> Vec<Call<T>> {
    calls! {
        |x, y, a, b, c, d, e, m4| [
            Ray::new(a, b).closest_point(c),
            Ray::new(a, b).checked_intersect_sphere(Sphere::new(c, x)),
            Ray::new(a, b).checked_intersect_aabb(Aabb::new(c, d)),
            Ray::new(a, b).checked_intersect_plane(Plane::new(c, x)),
            Ray::new(a, b).checked_intersect_triangle(Triangle::new(c, d, e)),
            Segment::new(a, b).closest_point(c), Segment::new(a, b).closest_points(Segment::new(c, d)),
            (Triangle::new(a, b, c).normal(), Triangle::new(a, b, c).area()),
            Triangle::new(a, b, c).checked_barycentric(d), Triangle::new(a, b, c).closest_point(d),
            Plane::from_points(a, b, c).closest_point(d), Plane::from_point_normal(a, b).offset,
            Sphere::new(a, x).closest_point(b), Sphere::new(a, x).contains_point(b),
            Sphere::new(a, x).intersects_sphere(Sphere::new(b, y)),
            Sphere::new(a, x).intersects_aabb(Aabb::new(b, c)),
            Aabb::from_points([a, b, c]).center(), Aabb::new(a, b).closest_point(c),
            Aabb::new(a, b).intersection(Aabb::new(c, d)).size(),
            Aabb::new(a, b).transformed(Affine::<T, 3>::from_mat4(m4)).max,
            Frustum::from_matrix(m4, DepthRange::ZeroToOne).intersects_aabb(Aabb::new(a, b)),
            Frustum::from_matrix(m4, DepthRange::NegativeOneToOne).intersects_sphere(Sphere::new(a, x)),
            Cubic::from_hermite(a, b, c, d).position(x), Cubic::from_b_spline([a, b, c, d]).velocity(x),
            Cubic::from_catmull_rom([a, b, c, d]).split(x).0.controls[2],
        ]
    }
}

fn packing<T: WithWords>() -> Vec<Call<T>> {
    calls! {
        |x, a, i, word| [
            glm::pack_unorm3x10_1x2(a.extend(x)), glm::pack_snorm3x10_1x2(a.extend(x)),
            glm::pack_unorm4x16(a.extend(x)), glm::pack_snorm4x16(a.extend(x)),
            glm::pack_unorm::<T::Bits, _, 3, _>(a), glm::pack_snorm::<T::Int, _, 3, _>(a),
            glm::pack_half4x16(a.extend(x)), glm::pack_f2x11_1x10(a), glm::pack_f3x9_e1x5(a),
            glm::pack_rgbm(a), glm::unpack_rgbm(a.extend(x)), glm::unpack_snorm::<T, _, 2, _>(i),
            glm::unpack_unorm3x10_1x2(word), glm::unpack_snorm3x10_1x2(word),
            glm::unpack_half2x16(word), glm::unpack_f2x11_1x10(word), glm::unpack_f3x9_e1x5(word),
            glm::unpack_i3x10_1x2(word), glm::pack_int2x32(i.cast::<i32>()),
        ]
    }
}

/// The calls that promise not to overflow, at the width of `T`, with and without a sign.
fn integers<T: WithWords>() -> Vec<Call<T>> {
    fn either_sign<T: Real, I: Integer<Mask = T::Mask>>() -> Vec<Call<T>> {
        fn pair<T: Real, I: Integer<Mask = T::Mask>>(i: Vector<T::Int, 2>) -> Vector<I, 2> {
            i.map(Number::cast_into)
        }
        macro_rules! on_pairs {
            (|$v:ident, $w:ident, $count:ident| $($call:expr),+ $(,)?) => {
                calls!(|i, j, $count| [$({ let ($v, $w) = (pair::<T, I>(i), pair::<T, I>(j)); $call }),+])
            };
        }
        on_pairs! {
            |v, w, count|
            (v.wrapping_add(w), v.wrapping_sub(w), v.wrapping_mul(w)),
            (v.saturating_add(w), v.saturating_sub(w), v.saturating_mul(w)),
            v.saturating_div(Vector::select(w.cmpeq(I::ZERO), Vector::ONE, w)),
            (glm::bit_count(v), glm::find_lsb(v), glm::find_msb(v), glm::bitfield_reverse(v)),
            glm::find_nsb(v.x, w.x.cast::<i32>()), glm::mask(v), glm::is_multiple(v, w),
            (glm::is_power_of_two(v), glm::ceil_power_of_two(v), glm::floor_power_of_two(v)),
            glm::round_power_of_two(v), glm::bitfield_extract(v, count[0], count[1]),
            glm::bitfield_insert(v, w, count[0], count[1]), glm::bitfield_fill_one(v, count[0], count[1]),
            (glm::bitfield_rotate_left(v, count[0]), glm::bitfield_rotate_right(v, count[0])),
            (v.x.cast::<f32>(), v.x.cast::<f64>()),
        }
    }
    let words: Vec<Call<T>> = calls! {
        |i, j, word| [
            i.cast::<i32>().chebyshev_distance(j.cast::<i32>()),
            glm::uadd_carry(word, j.x.cast::<u32>()), glm::usub_borrow(word, j.x.cast::<u32>()),
            glm::umul_extended(word, j.x.cast::<u32>()),
            glm::imul_extended(i.x.cast::<i32>(), j.x.cast::<i32>()),
            glm::bitfield_interleave3(word, j.x.cast::<u32>(), word), glm::bitfield_deinterleave(word),
        ]
    };
    [words, either_sign::<T, T::Int>(), either_sign::<T, T::Bits>(), either_sign::<T, Int<T, i8>>()]
        .into_iter()
        .flatten()
        .collect()
}
