//! Random numbers and points, from the caller's generator.

use core::f64::consts::TAU;

use rand::Rng;

use crate::number::Real;
use crate::{DVec2, DVec3, dvec2};

pub fn on_circle(rng: &mut (impl Rng + ?Sized)) -> DVec2 {
    let (sin, cos) = Real::sin_cos(rng.random::<f64>() * TAU);
    dvec2(cos, sin)
}

pub fn in_disk(rng: &mut (impl Rng + ?Sized)) -> DVec2 {
    on_circle(rng) * Real::sqrt(rng.random::<f64>())
}

pub fn on_sphere(rng: &mut (impl Rng + ?Sized)) -> DVec3 {
    // Slices of equal thickness have equal area.
    let z = 2.0 * rng.random::<f64>() - 1.0;
    (on_circle(rng) * Real::sqrt((1.0 - z) * (1.0 + z))).extend(z)
}

pub fn in_ball(rng: &mut (impl Rng + ?Sized)) -> DVec3 {
    on_sphere(rng) * Real::cbrt(rng.random::<f64>())
}

/// Draws from the standard normal distribution, by the method of Box and Muller.
pub fn normal(rng: &mut (impl Rng + ?Sized)) -> f64 {
    on_circle(rng).x * Real::sqrt(-2.0 * Real::ln_1p(-rng.random::<f64>()))
}
