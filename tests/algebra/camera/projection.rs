//! Projections, in every clip space.

use std::f64::consts::FRAC_PI_2;

use alinea::camera::{ClipSpace, DepthRange, Handedness};
use alinea::{DMat4, DVec3, Float, Matrix, Vector, dvec3};
use fastrand::Rng;

use support::values::narrow;
use support::{assert_near, assert_within, in_both_widths, uniform};

type Mat4<T> = Matrix<T, 4, 4>;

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

fn deep_projections_invert<T: Float>(random: &mut Rng) {
    for far in [1e3, 1e7, 1e12, 1e20, 1e30, f64::INFINITY].map(T::from_f64) {
        for near in [1e-6, 0.05, 10.0].map(T::from_f64) {
            let [fov, aspect] = [(); 2].map(|()| uniform(random, 0.3, 2.5));
            let projection = Mat4::perspective(fov, aspect, near, far, ClipSpace::WGPU);
            let depth = |distance: T| projection.project_point3(Vector::NEG_Z * distance).z;
            assert_within!(depth(near), 0.0, 2);
            assert_within!(depth(far.min(T::from_f64(1e30))), 1.0, 2);
            let screen = narrow::<T, 3>(DVec3::new(0.5, -0.25, 0.9));
            let point = projection.inverse().project_point3(screen);
            assert_within!(projection.project_point3(point), screen, 4, near, far);
        }
    }
}

in_both_widths!(deep_projections_invert);
