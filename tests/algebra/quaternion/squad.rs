//! Splines of rotations.

use alinea::DQuat;
use fastrand::Rng;

use support::assert_within;
use support::values::{beside, rotation, vector};

type T = f64;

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
