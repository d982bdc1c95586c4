//! Angles and interpolation between rotations that are equal, opposite or nearly so.

use std::f64::consts::PI;

use alinea::{DQuat, Float, Quaternion, SmallLayout};
use fastrand::Rng;

use support::any_layout::{epsilons, rotation, two_to_the, vector};
use support::values::{self, beside, direction, narrow_rotation, small_angles};
use support::{assert_near, assert_within, for_each_float_and_layout, in_both_widths, uniform};

fn slerp_turns_steadily_through_any_angle<T: Float, L: SmallLayout<T>>() {
    let random = &mut Rng::with_seed(8);
    let small = (0..T::MAX_EXPONENT + 20).map(|power| two_to_the(-power));
    for angle in small.chain([2.0, 3.0, PI - 1e-4].map(T::from_f64)) {
        let (start, axis) = (rotation::<T, L>(random), vector::<T, 3, L>(random).normalize());
        let turned = |share: T| start * Quaternion::from_axis_angle(axis, angle * share);
        let (end, t) = (turned(T::ONE), uniform::<T>(random, -0.5, 1.5));
        assert_near!(start.slerp(end, t), turned(t), epsilons(8));
        assert_near!(start.slerp(-end, t), turned(t), epsilons(8));
        assert_eq!((start.slerp(end, T::ZERO), start.slerp(end, T::ONE)), (start, end));
        let half = T::from_f64(0.5);
        assert_near!(start.lerp(-end, half), turned(half), epsilons(4));
    }
}

fn slerp_between_equal_rotations_stays<T: Float, L: SmallLayout<T>>() {
    let random = &mut Rng::with_seed(9);
    for _ in 0..100 {
        let (q, t) = (rotation::<T, L>(random), uniform::<T>(random, 0.0, 1.0));
        assert_near!(q.slerp(q, t), q, epsilons(2));
        assert_near!(q.slerp(-q, t), q, epsilons(2));
    }
    let nudged = Quaternion::<T, L>::from_xyzw(T::MIN_POSITIVE, T::ZERO, T::ZERO, T::ONE);
    assert_near!(nudged.slerp(Quaternion::IDENTITY, T::from_f64(0.3)), nudged, epsilons(2));
}

fn slerp_weights_are_sines<T: Float, L: SmallLayout<T>>() {
    let random = &mut Rng::with_seed(22);
    let turned = |arc: f64| {
        Quaternion::<T, L>::from_array([arc.sin(), 0.0, 0.0, arc.cos()].map(T::from_f64))
    };
    for step in 0..1570 {
        let (arc, t) = (f64::from(step) / 1000.0, uniform::<T>(random, 0.0, 1.0));
        let between = Quaternion::IDENTITY.slerp(turned(arc), t);
        assert_near!(between, turned(arc * t.convert::<f64>()), epsilons(3));
    }
}

fn close_rotations_are_resolved<T: Float>(random: &mut Rng) {
    for angle in small_angles::<T>() {
        for sign in [1.0, -1.0].repeat(12) {
            let (start, axis) = (values::rotation(random), direction(random));
            let at = |t: f64| narrow_rotation::<T>(start * DQuat::from_axis_angle(axis, angle * t));
            let (p, q) = (at(0.0), at(1.0) * T::from_f64(sign));
            assert_within!(p.angle_between(q), angle, 4, p, q);
            assert_eq!((p.angle_between(p), p.angle_between(-p)), (T::ZERO, T::ZERO));
            assert_within!(p.slerp(q, T::from_f64(0.25)), at(0.25), 4);
            assert_within!(p.slerp(q, T::from_f64(-20.0)), at(-20.0), 120);
            let halfway = p.rotate_towards(q, T::from_f64(angle / 2.0));
            assert_within!(beside(halfway, p), at(0.5), 4);
            assert_eq!(p.rotate_towards(q, T::from_f64(2.0)), q);
            assert_within!(p.rotate_towards(q, T::from_f64(-9.0)).angle_between(q), PI, 12, p, q);
        }
    }
}

fn slerp_long_goes_all_the_way_round<T: Float>(random: &mut Rng) {
    for short_by in small_angles::<T>() {
        let (start, angle) = (values::rotation(random), 2.0 * PI - short_by);
        let p = narrow_rotation::<T>(start);
        let q = narrow_rotation::<T>(start * DQuat::from_axis_angle(direction(random), angle));
        for t in [0.125, 0.5, 0.75] {
            let between = p.slerp_long(q, T::from_f64(t)).to_vec4();
            assert_within!(between.length(), 1.0, 4);
            assert_within!(between.angle_between(p.to_vec4()), angle * t / 2.0, 8, p, q);
            assert_within!(between.angle_between(q.to_vec4()), angle * (1.0 - t) / 2.0, 8, p, q);
        }
    }
}

for_each_float_and_layout!(
    slerp_turns_steadily_through_any_angle,
    slerp_between_equal_rotations_stays,
    slerp_weights_are_sines
);

in_both_widths!(close_rotations_are_resolved, slerp_long_goes_all_the_way_round);
