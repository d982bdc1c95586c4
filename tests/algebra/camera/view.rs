//! Views, and turning a model to face a target.

use alinea::camera::{Handedness, model};
use alinea::{DMat4, DVec3, Float, Matrix, SmallLayout, Vector, dvec3};
use fastrand::Rng;

use support::any_layout::{epsilons, two_to_the, vector};
use support::values::{direction, narrow, scales};
use support::{assert_near, assert_within, for_each_float_and_layout, in_both_widths};

#[test]
fn a_view_puts_the_eye_at_the_origin_and_the_target_ahead() {
    let (eye, target) = (dvec3(1.0, 2.0, 3.0), dvec3(5.0, 2.0, 3.0));
    let point = target + dvec3(0.0, 1.0, 2.0);
    let right = DMat4::look_at_rh(eye, target, DVec3::Y);
    assert_eq!(right.transform_point3(point), dvec3(2.0, 1.0, -4.0));
    let left = DMat4::look_at_lh(eye, target, DVec3::Y);
    assert_eq!(left.transform_point3(point), dvec3(-2.0, 1.0, 4.0));
    assert_eq!(DMat4::look_at_rh(eye, eye, DVec3::Y), DMat4::from_translation(-eye));
}

fn a_view_is_a_rotation_whatever_it_is_given<T: Float, L: SmallLayout<T>>() {
    let random = &mut Rng::with_seed(10);
    for case in 0..120 {
        let ahead: Vector<T, 3, L> = Vector::AXES.get(case).copied().unwrap_or(vector(random));
        let nearly = ahead + vector(random) * two_to_the::<T>(-(case as i32) / 2);
        for up in [vector(random), ahead, -ahead, nearly, Vector::ZERO] {
            let mut scale = || two_to_the::<T>(random.i32(-100..100));
            let view =
                Matrix::<T, 3, 3, L>::look_to(ahead * scale(), up * scale(), Handedness::Left);
            assert_near!(view * view.transpose(), Matrix::IDENTITY, epsilons(8));
            assert_near!(view * ahead.normalize(), Vector::Z, epsilons(8));
            assert!(view.determinant() > T::ZERO);
        }
    }
}

fn aiming_along_up_gives_a_rotation<T: Float>(random: &mut Rng) {
    for scale in &scales::<T>()[1..] {
        let aim = narrow::<T, 3>(direction(random));
        for up in [aim, aim * T::from_f64(-0.7), Vector::ZERO] {
            let turn = model::look_to_mat3(aim * *scale, up, Vector::NEG_Z, Vector::Y);
            assert_within!(turn * Vector::<T, 3>::NEG_Z, aim, 4);
            assert_within!(turn.transpose() * turn, Matrix::<T, 3, 3>::IDENTITY, 6);
            assert_within!(turn.determinant(), 1.0, 8);
        }
    }
}

for_each_float_and_layout!(a_view_is_a_rotation_whatever_it_is_given);

in_both_widths!(aiming_along_up_gives_a_rotation);
