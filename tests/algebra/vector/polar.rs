//! Polar and spherical coordinates.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, SQRT_2};

use alinea::{DVec2, DVec3, dvec2, dvec3};
use fastrand::Rng;

use support::assert_within;
use support::values::vector;

type T = f64;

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
