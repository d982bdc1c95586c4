//! Views and projections, in every clip space.

use std::f64::consts::FRAC_PI_2;

use alinea::camera::{ClipSpace, DepthRange, Handedness};
use alinea::{DMat4, DVec3, Float, Matrix, SmallLayout, Vector, dvec3};
use fastrand::Rng;

use crate::random::{epsilons, two_to_the, vector};

for_each_float_and_layout!(a_view_is_a_rotation_whatever_it_is_given);

/// Calls `check` with each clip space, and a test that the point at (x, y, distance) goes to
/// (x, y, depth), where y is up and depth runs from 0 to 1.
fn in_each_clip_space(check: impl Fn(ClipSpace, &dyn Fn(DMat4, DVec3, DVec3))) {
    for right in [ClipSpace::OPENGL, ClipSpace::WGPU, ClipSpace::VULKAN] {
        for clip in [right, right.left_handed()] {
            check(clip, &|projection, mut point, mut expected| {
                if clip.handedness == Handedness::Right {
                    point.z = -point.z;
                }
                if clip.y_down {
                    expected.y = -expected.y;
                }
                if clip.depth == DepthRange::NegativeOneToOne {
                    expected.z = 2.0 * expected.z - 1.0;
                }
                assert_near!(projection.project_point3(point), expected, 1e-12);
            });
        }
    }
}

#[test]
fn corners_of_the_volume_reach_the_corners_of_clip_space() {
    in_each_clip_space(|clip, maps| {
        let perspective = DMat4::perspective(FRAC_PI_2, 2.0, 1.0, 10.0, clip);
        maps(perspective, dvec3(2.0, 1.0, 1.0), dvec3(1.0, 1.0, 0.0));
        maps(perspective, dvec3(-20.0, -10.0, 10.0), dvec3(-1.0, -1.0, 1.0));
        let frustum = DMat4::frustum(-1.0, 3.0, 2.0, 5.0, 2.0, 8.0, clip);
        maps(frustum, dvec3(3.0, 5.0, 2.0), dvec3(1.0, 1.0, 0.0));
        maps(frustum, dvec3(-4.0, 8.0, 8.0), dvec3(-1.0, -1.0, 1.0));
        let orthographic = DMat4::orthographic(-1.0, 3.0, 2.0, 5.0, -2.0, 8.0, clip);
        maps(orthographic, dvec3(3.0, 5.0, -2.0), dvec3(1.0, 1.0, 0.0));
        maps(orthographic, dvec3(-1.0, 2.0, 8.0), dvec3(-1.0, -1.0, 1.0));
    });
}

#[test]
fn depth_may_be_endless_or_reversed() {
    in_each_clip_space(|clip, maps| {
        let (near, far) = (DVec3::Z * 2.0, DVec3::Z * 1e15);
        let endless = DMat4::perspective_infinite(1.0, 1.5, 2.0, clip);
        maps(endless, near, DVec3::ZERO);
        maps(endless, far, DVec3::Z);
        let endless_reversed = DMat4::perspective_infinite_reverse(1.0, 1.5, 2.0, clip);
        maps(endless_reversed, near, DVec3::Z);
        maps(endless_reversed, far, DVec3::ZERO);
        let reversed = DMat4::perspective(1.0, 1.5, 9.0, 2.0, clip);
        maps(reversed, near, DVec3::Z);
        maps(reversed, DVec3::Z * 9.0, DVec3::ZERO);
    });
}

#[test]
fn an_empty_volume_is_not_finite() {
    let clip = ClipSpace::WGPU;
    assert!(!DMat4::perspective(1.0, 1.0, 2.0, 2.0, clip).is_finite());
    assert!(!DMat4::perspective(0.0, 1.0, 1.0, 2.0, clip).is_finite());
    assert!(!DMat4::frustum(1.0, 1.0, 0.0, 1.0, 1.0, 2.0, clip).is_finite());
    assert!(!DMat4::orthographic(0.0, 1.0, 1.0, 1.0, 1.0, 2.0, clip).is_finite());
}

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
