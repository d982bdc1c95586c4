//! Splines of points and of rotations, screws, and polar coordinates.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, SQRT_2};

use alinea::geometry::Cubic;
use alinea::{DDualQuat, DQuat, DVec2, DVec3, dvec2, dvec3};
use fastrand::Rng;

use crate::values::{beside, rotation, vector};

type T = f64;

#[test]
fn each_spline_has_its_textbook_weights() {
    let mut random = Rng::with_seed(1);
    for _ in 0..50 {
        let (p, t): ([DVec3; 4], T) =
            ([(); 4].map(|()| vector(&mut random)), random.f64() * 2.0 - 0.5);
        let (s, t2, t3) = (1.0 - t, t * t, t * t * t);
        let blend = |weights: [T; 4]| (0..4).map(|i| p[i] * weights[i]).sum::<DVec3>();
        let bezier = blend([s * s * s, 3.0 * s * s * t, 3.0 * s * t2, t3]);
        let hermite = blend([2.0 * t3 - 3.0 * t2 + 1.0, t * s * s, 3.0 * t2 - 2.0 * t3, -t2 * s]);
        let catmull_rom =
            blend([-t * s * s, 3.0 * t3 - 5.0 * t2 + 2.0, 4.0 * t2 - 3.0 * t3 + t, -t2 * s]) / 2.0;
        let middle = |t: T| (3.0 * t - 6.0) * t * t + 4.0;
        let b_spline = blend([s * s * s, middle(t), middle(s), t3]) / 6.0;
        let curve = Cubic::from_bezier(p);
        assert_within!(curve.position(t), bezier, 32);
        assert_within!(Cubic::from_hermite(p[0], p[1], p[2], p[3]).position(t), hermite, 32);
        assert_within!(Cubic::from_catmull_rom(p).position(t), catmull_rom, 32);
        assert_within!(Cubic::from_b_spline(p).position(t), b_spline, 32);

        assert_eq!((curve.position(0.0), curve.position(1.0)), (p[0], p[3]));
        let slope = (curve.position(t + 1e-5) - curve.position(t - 1e-5)) / 2e-5;
        assert!(curve.velocity(t).abs_diff_eq(slope, 1e-8));
        let (early, late) = curve.split(0.25);
        assert_within!(early.position(t), curve.position(t * 0.25), 32);
        assert_within!(late.position(t), curve.position(0.25 + t * 0.75), 64);
    }
}

#[test]
fn squad_passes_through_its_keys_smoothly() {
    let mut random = Rng::with_seed(2);
    for _ in 0..50 {
        let mut key = rotation(&mut random);
        let keys = [1.0, -1.0, -1.0, 1.0, -1.0].map(|sign| {
            key = key.integrate(vector(&mut random), 1.0);
            key * sign
        });
        let [early, late] = [0, 1].map(|first| keys[first..first + 4].try_into().unwrap());
        assert_within!(DQuat::squad(late, 0.0), keys[2], 4);
        assert_within!(beside(DQuat::squad(early, 1.0), keys[2]), keys[2], 4);
        let arriving = (keys[2] * DQuat::squad(early, 1.0 - 1e-6).conjugate()).to_scaled_axis();
        let leaving = (DQuat::squad(late, 1e-6) * keys[2].conjugate()).to_scaled_axis();
        assert!(arriving.abs_diff_eq(leaving, 1e-10), "{arriving} {leaving}");
        assert_within!(DQuat::squad([key; 4], 0.3), key, 4);
    }
}

#[test]
fn a_screw_with_no_turn_is_a_straight_line() {
    let turn = DQuat::from_rotation_y(0.7);
    let start = DDualQuat::from_rotation_translation(turn, DVec3::ZERO);
    for angle in [0.0, 1e-300, 1e-17, 1e-15] {
        let end = DDualQuat::from_rotation_translation(turn.integrate(DVec3::X, angle), DVec3::ONE);
        for same in [end, -end] {
            let (rotation, shift) = start.sclerp(same, 0.25).to_rotation_translation();
            assert_within!(rotation, turn, 4);
            assert_within!(shift, DVec3::splat(0.25), 4);
        }
    }
    assert_eq!(DDualQuat::ZERO.normalize(), DDualQuat::ZERO);
}

#[test]
fn polar_coordinates_follow_glm() {
    assert_eq!(dvec2(0.0, -2.0).to_polar(), (2.0, -FRAC_PI_2));
    assert_within!(DVec2::from_polar(SQRT_2, FRAC_PI_4), DVec2::ONE, 2);
    let coordinates = DVec3::from(dvec3(1.0, 1.0, 0.0).to_spherical());
    assert_within!(coordinates, dvec3(SQRT_2, FRAC_PI_4, FRAC_PI_2), 1);
    assert_eq!(DVec3::NEG_Y.to_spherical(), (1.0, -FRAC_PI_2, 0.0));
    let mut random = Rng::with_seed(3);
    for point in (0..50).map(|_| vector::<T, 3>(&mut random)) {
        let (radius, latitude, longitude) = point.to_spherical();
        assert_within!(DVec3::from_spherical(radius, latitude, longitude), point, 4);
    }
}
