//! Random numbers and points. Each function takes the generator first.

mod draw;
mod generator;

pub use generator::Generator;

use super::components::each;
use super::{Argument, Components};
use crate::number::{Float, Primitive, Real};
use crate::{Quaternion, Vector};

/// Draws each component evenly from `low` to `high`, both included.
///
/// Panics if `low` is above `high`, or if either is not finite.
#[must_use]
#[track_caller]
pub fn linear_rand<V: Components<N, Scalar: Primitive>, const N: usize, Version>(
    rng: &mut (impl Generator<Version, V::Scalar> + ?Sized),
    low: V,
    high: impl Argument<V>,
) -> V {
    let high: V = high.spread();
    each!(|low, high| {
        let (from, to): (f64, f64) = (low.convert(), high.convert());
        let span: V::Scalar = (to - from).convert();
        if span.convert::<f64>().is_finite() {
            rng.draw_between(low, high)
        } else {
            let half = rng.draw_between((from / 2.0).convert(), (to / 2.0).convert());
            (half.convert::<f64>() * 2.0).convert()
        }
    })
}

/// Draws each component from the normal distribution with this mean and standard deviation.
#[must_use]
pub fn gauss_rand<T: Float, V: Components<N, Scalar = T>, const N: usize, Version>(
    rng: &mut (impl Generator<Version> + ?Sized),
    mean: V,
    deviation: impl Argument<V>,
) -> V {
    let deviation: V = deviation.spread();
    each!(|mean, deviation| {
        let normal = T::from_f64(draw::normal(rng));
        let value = mean + deviation * normal;
        // The product alone may overflow.
        if value.is_finite() { value } else { deviation.mul_add(normal, mean) }
    })
}

macro_rules! points {
    ($($name:ident $N:literal $place:literal = $draw:ident;)+) => {$(
        #[doc = concat!("Draws a point evenly from ", $place, " about the origin. The sign of `radius` does not matter.")]
        #[must_use]
        pub fn $name<T: Float, Version>(rng: &mut (impl Generator<Version> + ?Sized), radius: T) -> Vector<T, $N> {
            draw::$draw(rng).map(T::from_f64) * radius
        }
    )+};
}
points! {
    circular_rand 2 "the rim of a circle" = on_circle;
    disk_rand 2 "the inside of a circle" = in_disk;
    spherical_rand 3 "the surface of a sphere" = on_sphere;
    ball_rand 3 "the inside of a sphere" = in_ball;
}

/// Draws evenly from all rotations.
#[must_use]
pub(crate) fn quat_rand<T: Float, Version>(
    rng: &mut (impl Generator<Version> + ?Sized),
) -> Quaternion<T> {
    // On the sphere in four dimensions, the squared length of two coordinates is even.
    let share = rng.draw_fraction();
    let parts =
        (draw::on_circle(rng) * Real::sqrt(share), draw::on_circle(rng) * Real::sqrt(1.0 - share));
    Quaternion::from_vec4(Vector::<f64, 4>::from(parts).map(T::from_f64))
}
