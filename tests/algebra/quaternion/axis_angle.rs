//! Rotation vectors, `exp` and `ln`, for tiny turns and those near a full one.

use std::f64::consts::PI;

use alinea::{DQuat, Float, Quaternion, Vector};
use fastrand::Rng;

use support::values::{direction, narrow, narrow_rotation, rotation, scales, small_angles};
use support::{assert_within, in_both_widths};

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

in_both_widths!(rotation_vectors_keep_their_digits, exp_undoes_ln);
