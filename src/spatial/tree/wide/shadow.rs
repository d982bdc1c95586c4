//! A quick test for the triangles that a ray surely misses: seen along the ray, those that do not cover its origin.

use crate::geometry::Ray;
use crate::number::cycle::Cycle;
use crate::number::{FloatFormat, Real};
use crate::spatial::tree::probe::Point;

/// The projection along a ray. Its axes are shifted round, so that the ray runs most along the first.
#[derive(Clone, Copy)]
pub struct Shadow<R: Real> {
    pub origin: Point<R>,
    /// The step along the other two axes, for a step along the first.
    pub slopes: [R; 2],
}

impl<R: Real> Shadow<R> {
    /// Also returns how the axes are shifted.
    #[inline(always)]
    pub fn new(Ray { origin, direction }: Ray<R>) -> (Self, Cycle<R::Mask>) {
        let [x, y, z] = direction.abs().to_array();
        let cycle = Cycle { once: y.cmpgt(x) & y.cmpge(z), twice: z.cmpgt(x) };
        let [main, second, third] = cycle.apply(direction.to_array());
        let origin = cycle.apply(origin.to_array()).into();
        (Self { origin, slopes: [second / main, third / main] }, cycle)
    }

    /// Takes corners whose axes are shifted likewise. It is false wherever rounding or overflow leaves a doubt.
    #[inline(always)]
    pub fn surely_misses(&self, [a, b, c]: [Point<R>; 3]) -> R::Mask {
        let seen = {
            #[inline(always)]
            |corner: Point<R>| {
                let [depth, y, z] = (corner - self.origin).to_array();
                let (y, z) = (y - depth * self.slopes[0], z - depth * self.slopes[1]);
                (y, z, y.abs().max_fast(z.abs()), depth.abs())
            }
        };
        let (a, b, c) = (seen(a), seen(b), seen(c));
        let [ab, bc, ca] = [a.0 * b.1 - a.1 * b.0, b.0 * c.1 - b.1 * c.0, c.0 * a.1 - c.1 * a.0];
        let (width, depth) = (a.2.max_fast(b.2).max_fast(c.2), a.3.max_fast(b.3).max_fast(c.3));
        // Each coordinate is off by 3 epsilons of the width and depth at most, and each area has four of them.
        let error = width * (width + depth) * (R::epsilon() * R::from_f64(24.0))
            + R::splat(R::Element::MIN_POSITIVE);
        ab.max_fast(bc).max_fast(ca).min_fast(-ab.min_fast(bc).min_fast(ca)).cmpgt(error)
    }
}
