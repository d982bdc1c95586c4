//! Random numbers and points, from the caller's generator.

use core::f64::consts::TAU;

use super::generator::Generator;
use crate::number::Real;
use crate::{DVec2, DVec3, dvec2};

pub fn on_circle<Version>(rng: &mut (impl Generator<Version> + ?Sized)) -> DVec2 {
    let (sin, cos) = Real::sin_cos(rng.draw_fraction() * TAU);
    dvec2(cos, sin)
}

pub fn in_disk<Version>(rng: &mut (impl Generator<Version> + ?Sized)) -> DVec2 {
    on_circle(rng) * Real::sqrt(rng.draw_fraction())
}

pub fn on_sphere<Version>(rng: &mut (impl Generator<Version> + ?Sized)) -> DVec3 {
    // Slices of equal thickness have equal area.
    let z = 2.0 * rng.draw_fraction() - 1.0;
    (on_circle(rng) * Real::sqrt((1.0 - z) * (1.0 + z))).extend(z)
}

pub fn in_ball<Version>(rng: &mut (impl Generator<Version> + ?Sized)) -> DVec3 {
    on_sphere(rng) * Real::cbrt(rng.draw_fraction())
}

/// Draws from the standard normal distribution, by the method of Box and Muller.
pub fn normal<Version>(rng: &mut (impl Generator<Version> + ?Sized)) -> f64 {
    on_circle(rng).x * Real::sqrt(-2.0 * Real::ln_1p(-rng.draw_fraction()))
}
