//! Two planes around a few triangles, in one word.
//!
//! A box around a slanted patch is mostly empty, so many boxes are nearer to a point than the surface is.
//! Between the planes, few are.

use crate::geometry::Aabb;
use crate::number::{FloatFormat, Number, Real};
use crate::spatial::tree::probe::{Beside, Point};
use crate::vector::build_vector;

pub const NORMAL_BITS: u32 = 6;
pub const INSET_BITS: u32 = 7;
/// The field of a normal's element that is zero, and the number of steps from there to -1.
pub const ZERO: i64 = 1 << (NORMAL_BITS - 1);
pub const STEPS: i64 = 1 << INSET_BITS;

/// A normal, and then how many steps each plane lies in from its farthest place.
///
/// That place is half of the box's *span*, the sum of its sides, from its centre. So with no inset a plane
/// cuts nothing off, whatever the normal.
#[derive(Clone, Copy)]
pub struct Slab<R: Real>(pub Beside<R, u32>);

impl<R: Real> Slab<R> {
    /// Returns two factors whose product is a field times `scale`. That spares a shift.
    fn field(self, first: u32, bits: u32, scale: f64) -> (R, R) {
        let own = self.0 & Number::from_i64(((1 << bits) - 1) << first);
        (own.cast_into(), R::from_f64(scale / f64::from(1_u32 << first)))
    }

    /// Its length is about 1, or else 0.
    pub fn normal(self) -> Point<R> {
        build_vector!(|axis| {
            let (steps, step) =
                self.field(NORMAL_BITS * axis as u32, NORMAL_BITS, 1.0 / ZERO as f64);
            steps.mul_add(step, R::NEG_ONE)
        })
    }

    /// Returns no more than the squared distance from `point` of the `closest_point` of any triangle within.
    pub fn least_cost(self, Aabb { min, max }: Aabb<R>, point: Point<R>) -> R {
        let (half, normal, sides) = (R::from_f64(0.5), self.normal(), max - min);
        let (centre, span) = (sides.mul_add(half, min - point), sides.element_sum());
        // Each length is cut by more than all rounding, here and in the triangle's test.
        let share = R::epsilon() * R::from_f64(32.0);
        let margin = fused_dot(centre.abs(), Point::splat(share), span * share);
        let (middle, reach) = (fused_dot(normal, centre, R::ZERO), span.mul_add(half, margin));
        let [lower, upper] = [(0, middle - reach), (1, middle + reach)].map(|(side, farthest)| {
            let inwards = [1.0, -1.0][side as usize] / STEPS as f64;
            let (steps, step) =
                self.field(3 * NORMAL_BITS + side * INSET_BITS, INSET_BITS, inwards);
            steps.mul_add(step * span, farthest)
        });
        // After an overflow a length is NaN, which counts for nothing as the first operand.
        let height = lower.max_fast(upper.min_fast(R::ZERO));
        // The way to any point between the planes is at least the hypotenuse over the foot on the nearer one.
        let aside = sides.mul_add(-half, normal.mul_add(height, -centre).abs()) - margin;
        let (aside, tiny) = (aside.max_fast(Point::ZERO), R::splat(R::Element::MIN_POSITIVE));
        let for_length = fused_dot(normal, -normal, R::from_f64(2.0));
        height.mul_add(height * for_length, fused_dot(aside, aside, -tiny))
    }
}

fn fused_dot<R: Real>(a: Point<R>, b: Point<R>, first: R) -> R {
    a.x.mul_add(b.x, a.y.mul_add(b.y, a.z.mul_add(b.z, first)))
}
