//! Vectors that are parallel, opposite, nearly so, or of extreme length.

use std::f64::consts::PI;

use alinea::{DVec3, Float, Quaternion, Vector};
use fastrand::Rng;

use crate::support::uniform;
use crate::values::{direction, epsilon, narrow, scales, small_angles, two_to_the, vector};

type Vec3<T> = Vector<T, 3>;

/// Returns pairs of unit vectors with their angle, which is near 0, near π, or exactly either.
fn close_pairs<T: Float>(random: &mut Rng) -> Vec<(Vec3<T>, Vec3<T>, f64)> {
    let mut pairs = Vec::new();
    for angle in small_angles::<T>() {
        for _ in 0..24 {
            let a = direction(random);
            let side = a.cross(vector(random)).normalize();
            let b = a * angle.cos() + side * angle.sin();
            pairs.extend([(narrow(a), narrow(b), angle), (narrow(a), narrow(-b), PI - angle)]);
        }
    }
    pairs
}

fn close_angles_are_resolved<T: Float>(random: &mut Rng) {
    for (a, b, angle) in close_pairs::<T>(random) {
        let stretch: T = uniform(random, 0.1, 9.0);
        assert_within!(a.angle_between(b * stretch), angle, 3, a, b);
        assert_within!(a.extend(T::ZERO).angle_between(b.extend(T::ZERO)), angle, 3, a, b);
        assert_eq!(a.angle_between(a), T::ZERO);
    }
    for angle in small_angles::<T>() {
        let start: f64 = uniform(random, -3.0, 3.0);
        let [a, b] =
            [start, start - angle].map(|x| narrow::<T, 2>(Vector::<f64, 2>::from_angle(x)));
        assert_within!(a.angle_to(b), -angle, 3);
        assert_within!(a.angle_to(-b).abs(), PI - angle, 4);
        let half_turn = Quaternion::from_rotation_arc_2d(a, -b);
        assert_within!(half_turn * a.extend(T::ZERO), -b.extend(T::ZERO), 6);
    }
}

/// Whole numbers stay exact at every scale, so no bit of a result may change.
fn length_does_not_matter<T: Float>(random: &mut Rng) {
    for _ in 0..20 {
        let [a, b] = [(); 2].map(|()| Vec3::from_fn(|_| T::from_i64(random.i64(-7..=7))));
        for (s, t) in scales::<T>().into_iter().flat_map(|s| scales::<T>().map(|t| (s, t))) {
            let (far, near) = (a * s, b * t);
            assert_eq!(far.angle_between(near), a.angle_between(b));
            assert_eq!(far.xy().angle_to(near.xy()), a.xy().angle_to(b.xy()));
            assert_eq!(far.angle_to(near, Vec3::Z), a.angle_to(b, Vec3::Z));
            assert_eq!(a.project_onto(near), a.project_onto(b));
            assert_eq!(far.to_spherical().1, a.to_spherical().1);
            assert_eq!(
                Quaternion::from_rotation_arc(far, near),
                Quaternion::from_rotation_arc(a, b)
            );
        }
    }
}

fn arcs_reach_their_target<T: Float>(random: &mut Rng) {
    for (a, b, angle) in close_pairs::<T>(random) {
        let arc = Quaternion::from_rotation_arc(a, b);
        assert_within!(arc * a, b, 8, a);
        assert_within!(arc.length(), 1.0, 2);
        assert_within!(arc.to_axis_angle().1, angle, 4, a, b);
        let nearer = if angle > PI / 2.0 { -b } else { b };
        assert_within!(Quaternion::from_rotation_arc_colinear(a, b) * a, nearer, 8, a);
    }
}

fn slerp_turns_steadily<T: Float>(random: &mut Rng) {
    for (a, b, angle) in close_pairs::<T>(random) {
        let (t, three) = (random.f64(), T::from_f64(3.0));
        let between = a.slerp(b * three, T::from_f64(t));
        assert_within!(between.length(), 1.0 + 2.0 * t, 16, a, b, t);
        assert_within!(a.angle_between(between), angle * t, 8, a, b, t);
        assert_within!(b.angle_between(between), angle * (1.0 - t), 8, a, b, t);
        assert_eq!((a.slerp(b, T::ZERO), a.slerp(b, T::ONE)), (a, b));
    }
}

fn slerp_extrapolates_at_any_length<T: Float>(_: &mut Rng) {
    let on_circle = |angle: f64| narrow::<T, 3>(DVec3::X.rotate_z(angle));
    for scale in &scales::<T>()[1..] {
        let far = (on_circle(0.0) * *scale).slerp(on_circle(0.04) * *scale, T::from_f64(30.0));
        assert_within!(far / *scale, on_circle(1.2), 64, scale);
    }
}

fn rotate_towards_stops_at_either_end<T: Float>(random: &mut Rng) {
    for (a, b, angle) in close_pairs::<T>(random) {
        assert_within!(a.rotate_towards(b, T::from_f64(4.0)), b, 8, a);
        assert_within!(a.rotate_towards(b, T::from_f64(-4.0)), -b, 8, a);
        let turned = a.rotate_towards(b, T::from_f64(0.5));
        assert_within!(turned.angle_between(b), (angle - 0.5).max(0.0), 8, a, b);
    }
}

fn orthonormalize_always_finds_a_right_angle<T: Float>(random: &mut Rng) {
    for (a, b, _) in close_pairs::<T>(random) {
        for candidate in [b, Vec3::ZERO, Vec3::NAN] {
            let side = candidate.orthonormalize(a);
            assert_within!(
                Vector::<T, 2>::new(side.dot(a), side.length()),
                Vector::<T, 2>::Y,
                4,
                a,
                b
            );
        }
    }
}

fn limits_hold_at_any_length<T: Float>(_: &mut Rng) {
    let [two, ten] = [2.0, 10.0].map(T::from_f64);
    let (v, unit) = (narrow::<T, 3>(DVec3::new(3.0, 0.0, -4.0)), DVec3::new(0.6, 0.0, -0.8));
    for scale in scales::<T>() {
        assert_within!((v * scale).clamp_length(T::ONE, T::ONE), unit, 1);
        assert_eq!((v * scale).normalize_and_length().1, T::from_f64(5.0) * scale);
        assert_eq!((v * scale).clamp_length_max(ten * scale), v * scale);
    }
    for scale in &scales::<T>()[1..] {
        let moved = Vec3::ZERO.move_towards(v * *scale, two * *scale);
        assert_within!(moved / *scale, unit * 2.0, 2);
    }
    assert_eq!(Vec3::<T>::MAX.midpoint(Vec3::MAX), Vec3::MAX);
    let least = Vec3::splat(two_to_the::<T>(1 - T::MAX_EXPONENT - T::FRACTION_BITS as i32));
    assert_eq!(least.midpoint(least), least);
}

fn zero_gives_what_the_docs_say<T: Float>(_: &mut Rng) {
    let (zero, v) = (Vec3::<T>::ZERO, Vec3::<T>::NEG_ONE);
    assert_eq!((zero.angle_between(v), (-zero).xy().to_angle()), (T::ZERO, T::ZERO));
    assert_eq!((v.project_onto(zero), v.reject_from(zero)), (zero, v));
    assert_eq!(
        (zero.clamp_length_min(T::ONE), zero.normalize_and_length()),
        (zero, (Vec3::X, T::ZERO))
    );
    assert_eq!((v.move_towards(v, T::NEG_ONE), v.rotate_towards(zero, T::ONE)), (v, v));
    assert_eq!(zero.slerp(v, T::from_f64(0.5)), v * T::from_f64(0.5));
    assert_eq!(Quaternion::from_rotation_arc(zero, v), Quaternion::IDENTITY);
    assert_eq!((-zero).to_spherical(), (T::ZERO, T::ZERO, T::ZERO));
}

fn refraction_ends_at_the_critical_angle<T: Float>(random: &mut Rng) {
    let ray = |sine: f64| narrow::<T, 3>(DVec3::new(sine, -(1.0 - sine * sine).sqrt(), 0.0));
    for _ in 0..200 {
        let eta = T::from_f64(1.1 + random.f64());
        let (critical, margin) = (eta.convert::<f64>().recip(), 32.0 * epsilon::<T>());
        assert_eq!(ray(critical + margin).refract(Vec3::Y, eta), Vec3::ZERO);
        let out = ray(critical - margin).refract(Vec3::Y, eta);
        assert!(out.y < T::ZERO);
        assert_within!(out.length(), 1.0, 8);
    }
    let grazing = Vec3::<T>::X.with_y(-T::EPSILON);
    assert_eq!(grazing.refract(Vec3::Y, T::ONE), grazing);
}

in_both_widths!(
    close_angles_are_resolved,
    length_does_not_matter,
    arcs_reach_their_target,
    slerp_turns_steadily,
    slerp_extrapolates_at_any_length,
    rotate_towards_stops_at_either_end,
    orthonormalize_always_finds_a_right_angle,
    limits_hold_at_any_length,
    zero_gives_what_the_docs_say,
    refraction_ends_at_the_critical_angle,
);
