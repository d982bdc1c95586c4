//! The rotation from one direction to another, when they are nearly parallel or opposite.

use std::f64::consts::PI;

use alinea::{Float, Quaternion};
use fastrand::Rng;

use support::values::close_pairs;
use support::{assert_within, in_both_widths};

fn arcs_reach_their_target<T: Float>(random: &mut Rng) {
    for (a, b, angle) in close_pairs::<T>(random) {
        let arc = Quaternion::from_rotation_arc(a, b);
        assert_within!(arc * a, b, 8, a);
        assert_within!(arc.length(), 1.0, 2);
        assert_within!(arc.to_axis_angle().1, angle, 4, a, b);
        let nearer = if angle > PI / 2.0 { -b } else { b };
        assert_within!(Quaternion::from_rotation_arc_colinear(a, b) * a, nearer, 8, a);
    }
}

in_both_widths!(arcs_reach_their_target);
