//! Angles and turns between vectors that are parallel, opposite, nearly so, or of extreme length.

use std::f64::consts::PI;

use alinea::{DVec3, Float, Quaternion, Vector};
use fastrand::Rng;

use support::values::{close_pairs, narrow, scales, small_angles};
use support::{assert_within, in_both_widths, uniform};

type Vec3<T> = Vector<T, 3>;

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

/// Only the dot product leaves the range, or only the square of the cross product.
fn tiny_angles_keep_their_digits<T: Float>(_: &mut Rng) {
    let power = |power: i32| T::from_f64(2_f64.powi(power));
    for (long, short) in
        [(T::MAX_EXPONENT / 2 + 2, -T::MAX_EXPONENT / 4), (0, -T::MAX_EXPONENT * 3 / 4)]
    {
        let (along, across) = (Vec3::<T>::X * power(long), Vec3::Y * power(short));
        assert_eq!(along.angle_between(along + across), power(short - long));
        assert_eq!(along.xy().angle_between((along + across).xy()), power(short - long));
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

in_both_widths!(
    close_angles_are_resolved,
    length_does_not_matter,
    tiny_angles_keep_their_digits,
    slerp_turns_steadily,
    slerp_extrapolates_at_any_length,
    rotate_towards_stops_at_either_end
);
