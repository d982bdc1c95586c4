//! Euler angles in every order: tiny ones, and those in gimbal lock.

use std::f64::consts::{FRAC_PI_2, PI};

use alinea::{DQuat, DVec3, EulerRot, Float, Matrix, Quaternion, Vector};
use fastrand::Rng;

use support::values::{beside, narrow, narrow_rotation, small_angles};
use support::{assert_within, in_both_widths, uniform};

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

in_both_widths!(
    euler_angles_rebuild_the_rotation_at_every_pole,
    gimbal_lock_leaves_one_angle_zero,
    tiny_euler_angles_keep_their_digits
);
