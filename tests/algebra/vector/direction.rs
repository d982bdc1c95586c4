//! `orthonormalize`, `refract` and limits of length, and what zero gives.

use alinea::{DVec3, Float, Quaternion, Vector};
use fastrand::Rng;

use support::values::{close_pairs, epsilon, narrow, scales, two_to_the};
use support::{assert_within, in_both_widths};

type Vec3<T> = Vector<T, 3>;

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
    orthonormalize_always_finds_a_right_angle,
    limits_hold_at_any_length,
    zero_gives_what_the_docs_say,
    refraction_ends_at_the_critical_angle
);
