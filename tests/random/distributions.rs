//! Each draw, brought back to numbers that should be even and independent.

use std::f64::consts::{PI, TAU};

use alinea::random::Rng;
use alinea::{DQuat, DVec2, DVec3};

use crate::{DRAWS, assert_even};

/// Tests each of `K` numbers, and each pair for dependence.
#[track_caller]
fn assert_independent<const K: usize>(mut draw: impl FnMut(&mut Rng) -> [f64; K]) {
    let mut rng = Rng::new(2011, K as u64);
    let all: Vec<_> = (0..DRAWS).map(|_| draw(&mut rng)).collect();
    for i in 0..K {
        assert_even(all.iter().map(|one| one[i]));
        for j in 0..i {
            assert_even(all.iter().map(|one| (one[i] - one[j]).rem_euclid(1.0)));
            assert_even(all.iter().map(|one| (one[i] + one[j]).rem_euclid(1.0)));
        }
    }
}

fn turns(point: DVec2) -> f64 {
    point.y.atan2(point.x) / TAU + 0.5
}

/// The share of a normal distribution below `x`, by its power series.
fn share_below(x: f64) -> f64 {
    let terms = (0..120)
        .scan(x, |term, n| Some(std::mem::replace(term, *term * x * x / f64::from(2 * n + 3))));
    0.5 + terms.sum::<f64>() * (-x * x / 2.0).exp() / TAU.sqrt()
}

#[test]
fn fractions() {
    assert_independent(|rng| [rng.uniform().into(), rng.uniform().into(), rng.uniform_f64()]);
    // The digits below those of `f32` too.
    assert_independent(|rng| [(rng.uniform_f64() * 2_f64.powi(22)).fract()]);
    assert_independent(|rng| [(rng.uniform_f64() * 2_f64.powi(40)).fract()]);
}

#[test]
fn normal_numbers() {
    assert_independent(|rng| [rng.normal().into(), rng.normal_f64()].map(share_below));
    assert_independent(|rng| rng.normal_vec3().as_dvec3().to_array().map(share_below));
    assert_independent(|rng| rng.normal_vec3_f64().to_array().map(share_below));
    // Beyond 3 lie 0.27%: here 270, give or take 16.
    let mut rng = Rng::new(3, 0);
    let far = (0..100_000).filter(|_| rng.normal().abs() > 3.0).count();
    assert!((200..340).contains(&far), "{far}");
}

#[test]
fn circles_and_discs() {
    let on_circle = |point: DVec2, tolerance: f64| {
        assert!((point.length() - 1.0).abs() < tolerance, "{point}");
        turns(point)
    };
    assert_independent(|rng| {
        [on_circle(rng.on_circle().as_dvec2(), 3e-7), on_circle(rng.on_circle_f64(), 1e-15)]
    });
    let in_disc = |point: DVec2| [turns(point), point.length_squared()];
    assert_independent(|rng| in_disc(rng.in_disc().as_dvec2()));
    assert_independent(|rng| in_disc(rng.in_disc_f64()));
}

#[test]
fn spheres_and_balls() {
    // About an axis that the formula does not know.
    let turn = DQuat::from_scaled_axis(DVec3::new(0.3, -1.1, 0.7));
    let on_sphere = |point: DVec3, tolerance: f64| {
        assert!((point.length() - 1.0).abs() < tolerance, "{point}");
        [(turn * point).z / 2.0 + 0.5, turns((turn * point).truncate())]
    };
    assert_independent(|rng| on_sphere(rng.on_sphere().as_dvec3(), 3e-7));
    assert_independent(|rng| on_sphere(rng.on_sphere_f64(), 1e-15));
    let in_ball = |point: DVec3| {
        let [height, around] = on_sphere(point.normalize(), 1e-15);
        [height, around, point.length().powi(3)]
    };
    assert_independent(|rng| in_ball(rng.in_ball().as_dvec3()));
    assert_independent(|rng| in_ball(rng.in_ball_f64()));
}

#[test]
fn rotations() {
    let parts = |q: DQuat, tolerance: f64| {
        assert!((q.length() - 1.0).abs() < tolerance, "{q}");
        let (axis, angle) = (q.xyz().normalize(), q.angle_between(DQuat::IDENTITY));
        [(angle - angle.sin()) / PI, axis.x / 2.0 + 0.5, turns(axis.yz())]
    };
    assert_independent(|rng| parts(rng.rotation().as_dquat(), 3e-7));
    assert_independent(|rng| parts(rng.rotation_f64(), 1e-15));
}
