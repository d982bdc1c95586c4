//! Rotations that are tiny, nearly equal, nearly a full turn, or in gimbal lock.

use std::f64::consts::{FRAC_PI_2, PI};

use alinea::{DQuat, DVec3, EulerRot, Float, Matrix, Quaternion, Vector};
use fastrand::Rng;

use crate::support::uniform;
use crate::values::{beside, direction, narrow, narrow_rotation, rotation, scales, small_angles};

fn is_proper(order: EulerRot) -> bool {
    let name = format!("{order:?}").into_bytes();
    name[0] == name[2]
}

fn euler_angles_rebuild_the_rotation_at_every_pole<T: Float>(random: &mut Rng) {
    for order in EulerRot::ALL {
        let poles = if is_proper(order) { [0.0, PI] } else { [-FRAC_PI_2, FRAC_PI_2] };
        for (pole, offset) in
            poles.into_iter().flat_map(|p| small_angles::<T>().map(move |o| (p, o)))
        {
            for middle in [pole + offset, pole - offset] {
                let [first, last]: [f64; 2] = [(); 2].map(|()| uniform(random, -PI, PI));
                let q = narrow_rotation::<T>(DQuat::from_euler(order, first, middle, last));
                let (a, b, c) = q.to_euler(order);
                assert_within!(beside(Quaternion::from_euler(order, a, b, c), q), q, 6, order);
                assert!(a.abs().max(c.abs()) <= T::from_f64(PI));
                assert!(b.abs() <= T::from_f64(poles[1]));

                let matrix = Matrix::<T, 3, 3>::from_quat(q);
                let (a, b, c) = matrix.to_euler(order);
                assert_within!(Matrix::<T, 3, 3>::from_euler(order, a, b, c), matrix, 16, order);
            }
        }
    }
}

fn gimbal_lock_leaves_one_angle_zero<T: Float>(random: &mut Rng) {
    for order in EulerRot::ALL {
        for pole in if is_proper(order) { [0.0, PI] } else { [-FRAC_PI_2, FRAC_PI_2] } {
            let [first, last]: [T; 2] = [(); 2].map(|()| uniform(random, -PI, PI));
            let q = Quaternion::<T>::from_euler(order, first, T::from_f64(pole), last);
            let (a, _, c) = q.to_euler(order);
            assert_eq!(
                if format!("{order:?}").ends_with("Ex") { a } else { c },
                T::ZERO,
                "{order:?}"
            );
        }
    }
}

fn tiny_euler_angles_keep_their_digits<T: Float>(_: &mut Rng) {
    let (tiny, expected) = (T::EPSILON * T::EPSILON, DVec3::new(1.0, -2.0, 3.0));
    let [a, b, c] = (narrow::<T, 3>(expected) * tiny).to_array();
    for order in EulerRot::ALL.into_iter().filter(|&order| !is_proper(order)) {
        let angles = Quaternion::<T>::from_euler(order, a, b, c).to_euler(order);
        assert_within!(Vector::<T, 3>::from(angles) / tiny, expected, 8, order);
    }
}

fn close_rotations_are_resolved<T: Float>(random: &mut Rng) {
    for angle in small_angles::<T>() {
        for sign in [1.0, -1.0].repeat(12) {
            let (start, axis) = (rotation(random), direction(random));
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
        let (start, angle) = (rotation(random), 2.0 * PI - short_by);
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

fn rotation_vectors_keep_their_digits<T: Float>(random: &mut Rng) {
    let tiny = scales::<T>()[1..4].iter().map(|scale| scale.convert()).collect::<Vec<f64>>();
    for angle in
        small_angles::<T>().filter(|&angle| angle > 0.0).chain(tiny).chain([PI - 1e-3, 3.0])
    {
        let axis = direction(random);
        let q = Quaternion::from_scaled_axis(narrow::<T, 3>(axis * angle));
        assert_within!(q.xyz().cast::<f64>() / (angle / 2.0).sin(), axis, 3, angle);
        for same in [q, -q] {
            assert_within!(same.to_scaled_axis().cast::<f64>() / angle, axis, 4, angle);
        }
        let (found, turn) = q.to_axis_angle();
        assert_within!(found.extend(turn / T::from_f64(angle)), axis.extend(1.0), 4, angle);
        assert_within!(q.ln().xyz().cast::<f64>() / angle * 2.0, axis, 4, angle);
    }
    let identity = Quaternion::<T>::IDENTITY;
    assert_eq!(Quaternion::from_scaled_axis(Vector::ZERO), identity);
    assert_eq!((-identity).to_scaled_axis(), Vector::ZERO);
    assert_eq!((-identity).to_axis_angle(), (Vector::X, T::ZERO));
    assert_within!(Quaternion::<T>::from_scaled_axis(Vector::MAX).length(), 1.0, 4);
}

fn exp_undoes_ln<T: Float>(random: &mut Rng) {
    let real = [1.0, -1.0].map(|w| DQuat::IDENTITY * w);
    for unit in (0..100).map(|_| rotation(random)).chain(real) {
        let q = narrow_rotation::<T>(unit * 3.0);
        assert_within!(q.ln().exp(), q, 24);
        let root = q.powf(T::from_f64(0.5));
        assert_within!(root * root, q, 24);
        for scale in &scales::<T>()[1..] {
            assert_within!((q * *scale).ln().xyz(), q.ln().xyz(), 2, scale);
        }
    }
    let zero = Quaternion::<T>::ZERO;
    assert_eq!(zero.ln(), Quaternion::from_xyzw(T::ZERO, T::ZERO, T::ZERO, T::NEG_INFINITY));
    assert_eq!((zero.powf(T::ONE), zero.powf(T::ZERO)), (zero, Quaternion::IDENTITY));
}

in_both_widths!(
    euler_angles_rebuild_the_rotation_at_every_pole,
    gimbal_lock_leaves_one_angle_zero,
    tiny_euler_angles_keep_their_digits,
    close_rotations_are_resolved,
    slerp_long_goes_all_the_way_round,
    rotation_vectors_keep_their_digits,
    exp_undoes_ln,
);
