//! Products and inverses of quaternions, and conversion to and from matrices.

use std::f64::consts::{FRAC_PI_2, PI};

use alinea::{Float, Matrix, Quat, Quaternion, SmallLayout, Vector, quat, vec3};
use fastrand::Rng;

use support::any_layout::{epsilons, least_exponent, rotation, two_to_the, vector};
use support::{assert_near, for_each_float_and_layout, uniform};

#[test]
fn units_multiply_as_hamilton_said() {
    let [i, j, k] = [quat(1.0, 0.0, 0.0, 0.0), quat(0.0, 1.0, 0.0, 0.0), quat(0.0, 0.0, 1.0, 0.0)];
    assert_eq!([i * j, j * k, k * i, j * i], [k, i, j, -k]);
    assert_eq!(i * j * k, -Quat::IDENTITY);
    assert_eq!(quat(1.0, 2.0, 3.0, 4.0) * quat(5.0, 6.0, 7.0, 8.0), quat(24.0, 48.0, 48.0, -6.0));
    assert_eq!(k * vec3(1.0, 2.0, 3.0), vec3(-1.0, -2.0, 3.0));
}

fn quarter_turns_are_counter_clockwise<T: Float, L: SmallLayout<T>>() {
    let (angle, [x, y, z]) = (T::from_f64(FRAC_PI_2), Vector::<T, 3, L>::AXES);
    assert_near!(Quaternion::from_rotation_x(angle) * y, z, epsilons(2));
    assert_near!(Quaternion::from_rotation_y(angle) * z, x, epsilons(2));
    assert_near!(Quaternion::from_rotation_z(angle) * x, y, epsilons(2));
    assert_near!(Quaternion::from_axis_angle(z, angle) * x, y, epsilons(2));
    assert_near!(Matrix::<T, 2, 2, L>::from_angle(angle) * x.xy(), y.xy(), epsilons(2));
}

fn products_apply_the_right_factor_first<T: Float, L: SmallLayout<T>>() {
    let random = &mut Rng::with_seed(6);
    for _ in 0..200 {
        let (p, q) = (rotation::<T, L>(random), rotation::<T, L>(random));
        let v: Vector<T, 3, L> = vector(random);
        assert_near!((p * q) * v, p * (q * v), epsilons(16));
        assert_near!(Matrix::<T, 3, 3, L>::from_quat(p) * v, p * v, epsilons(8));
        assert_near!(p.inverse() * (p * v), v, epsilons(24));
        let (axis, (a, b)) = (v.normalize(), v.normalize().any_orthonormal_pair());
        assert_near!(a.cross(b), axis, epsilons(8));
    }
}

fn matrices_convert_back_half_turns_included<T: Float, L: SmallLayout<T>>() {
    let random = &mut Rng::with_seed(7);
    for case in 0..300 {
        let any = vector::<T, 3, L>(random).normalize();
        let axis = Vector::AXES.get(case / 2).copied().unwrap_or(any);
        let angle = if case % 2 == 0 { T::from_f64(PI) } else { uniform(random, -7.0, 7.0) };
        let q = Quaternion::from_axis_angle(axis, angle);
        let back = Quaternion::from_mat4(&Matrix::<T, 4, 4, L>::from_axis_angle(axis, angle));
        assert_near!(back * back.dot(q).signum(), q, epsilons(8));
    }
}

fn quaternion_inverse_holds_at_every_scale<T: Float, L: SmallLayout<T>>() {
    let q = Quaternion::<T, L>::from_array([1, -2, 2, 4].map(T::from_i64));
    for power in -T::MAX_EXPONENT..=T::MAX_EXPONENT - 3 {
        let scale: T = two_to_the(power);
        let inverse = (q * scale).try_inverse().unwrap_or_else(|| panic!("none at 2^{power}"));
        assert_near!(inverse * scale, q.conjugate() / T::from_i64(25), epsilons(4));
    }
    let least = Quaternion::<T, L>::IDENTITY * two_to_the::<T>(least_exponent::<T>());
    for none in [Quaternion::ZERO, Quaternion::NAN, q * T::INFINITY, least] {
        assert_eq!(none.try_inverse(), None);
        assert!(none.inverse().to_vec4().is_nan_mask().all());
    }
}

for_each_float_and_layout!(
    quarter_turns_are_counter_clockwise,
    products_apply_the_right_factor_first,
    matrices_convert_back_half_turns_included,
    quaternion_inverse_holds_at_every_scale
);
