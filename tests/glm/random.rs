//! Random points have the moments of their distributions.

use alinea::{DVec3, Vector, glm};
use rand::RngCore;

struct Seeded(fastrand::Rng);

impl RngCore for Seeded {
    fn next_u32(&mut self) -> u32 {
        self.0.u32(..)
    }

    fn next_u64(&mut self) -> u64 {
        self.0.u64(..)
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        self.0.fill(bytes);
    }
}

/// Checks each component's mean and variance, and that every point is `allowed`.
fn check<const N: usize>(
    draw: impl Fn(&mut Seeded) -> Vector<f64, N>,
    (mean, variance): (f64, f64),
    allowed: impl Fn(Vector<f64, N>) -> bool,
) {
    let mut rng = Seeded(fastrand::Rng::with_seed(4));
    let points: Vec<_> = (0..10_000).map(|_| draw(&mut rng) - mean).collect();
    assert!(points.iter().all(|&point| allowed(point + mean)));
    let [first, second] = [1, 2].map(|power| {
        let moments = points.iter().map(|point| point.map(|x| (x / variance.sqrt()).powi(power)));
        moments.sum::<Vector<f64, N>>() / 10_000.0
    });
    assert!(
        first.abs_diff_eq(Vector::ZERO, 0.05) && second.abs_diff_eq(Vector::ONE, 0.05),
        "{first} {second}"
    );
}

#[test]
fn each_distribution_has_its_moments() {
    check(|rng| glm::circular_rand(rng, 2.0), (0.0, 2.0), |p| (p.length() - 2.0).abs() < 1e-14);
    check(|rng| glm::disk_rand(rng, 2.0), (0.0, 1.0), |p| p.length() <= 2.0);
    check(|rng| glm::spherical_rand(rng, 3.0), (0.0, 3.0), |p| (p.length() - 3.0).abs() < 1e-14);
    check(|rng| glm::ball_rand(rng, 5.0), (0.0, 5.0), |p| p.length() <= 5.0);
    check(|rng| glm::gauss_rand(rng, DVec3::splat(7.0), 3.0), (7.0, 9.0), |p| p.is_finite());
    check(|rng| glm::linear_rand(rng, DVec3::ONE, 7.0), (4.0, 3.0), |p| p == p.clamp(1.0, 7.0));
    let turned = |rng: &mut Seeded| rand::Rng::random::<alinea::DQuat>(rng) * DVec3::X;
    check(turned, (0.0, 1.0 / 3.0), |p| (p.length() - 1.0).abs() < 1e-14);
    check(rand::Rng::random::<DVec3>, (0.5, 1.0 / 12.0), |p| p == p.saturate());
    let dice = |rng: &mut Seeded| glm::linear_rand(rng, glm::ivec2::ONE, 6).cast::<f64>();
    check(dice, (3.5, 35.0 / 12.0), |p| p == p.clamp(1.0, 6.0));
}

#[test]
fn the_widest_ranges_do_not_overflow() {
    let evenly = |rng: &mut Seeded| glm::linear_rand(rng, DVec3::MIN, f64::MAX) / f64::MAX;
    check(evenly, (0.0, 1.0 / 3.0), |p| p.is_finite());
    let singles = |rng: &mut Seeded| glm::linear_rand(rng, glm::vec2::MIN, f32::MAX) / f32::MAX;
    check(|rng| singles(rng).cast::<f64>(), (0.0, 1.0 / 3.0), |p| p.is_finite());
    for seed in 0..200 {
        let draw = |scale: f64| {
            glm::gauss_rand(&mut Seeded(fastrand::Rng::with_seed(seed)), -scale, scale)
        };
        let unit = draw(1.0);
        assert!(unit.abs() >= 1.0 || (draw(f64::MAX) / f64::MAX - unit).abs() < 1e-15, "{seed}");
    }
}
