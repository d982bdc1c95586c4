//! Two planes around a few triangles, in one word.
//!
//! A box around a slanted patch is mostly empty, so many boxes are nearer to a point than the surface is.
//! Between the planes, few are.

use crate::geometry::Aabb;
#[cfg(feature = "cuda")]
use crate::number::Integer;
use crate::number::{FloatFormat, Number, Real};
use crate::spatial::tree::probe::{Beside, Point};
use crate::vector::build_vector;

const NORMAL_BITS: u32 = 6;
const INSET_BITS: u32 = 7;
/// The field of a normal's element that is zero, and the number of steps from there to -1.
const ZERO: i64 = 1 << (NORMAL_BITS - 1);
const STEPS: i64 = 1 << INSET_BITS;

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

#[cfg(feature = "cuda")]
impl<R: Real> Slab<R> {
    /// Returns a slab that cuts nothing off. `normal` is a unit vector or zero.
    pub fn across(normal: Point<R>) -> Self {
        let mut word = Number::from_i64(0);
        for axis in 0..3 {
            let steps = normal[axis] * R::from_i64(ZERO - 1);
            let field: Beside<R, u32> = (steps + R::from_f64(ZERO as f64 + 0.5)).cast_into();
            word = word | field.shl_by(NORMAL_BITS * axis as u32);
        }
        Self(word)
    }

    /// Moves the planes in on the least and the greatest `normal.dot(corner - bounds.min)`.
    pub fn narrowed(mut self, Aabb { min, max }: Aabb<R>, [least, greatest]: [R; 2]) -> Self {
        let (half, span) = (R::from_f64(0.5), (max - min).element_sum());
        let middle = self.normal().dot(max - min) * half;
        // Rounding takes a closest point off its triangle, by some hundred roundings of the span at most.
        let magnitude = min.abs().element_sum() + span;
        let margin =
            span * R::from_f64(1.0 / 2048.0) + magnitude * (R::epsilon() * R::from_f64(4.0));
        for (side, gap) in (0..).zip([least - middle, middle - greatest]) {
            // The cast makes zero of what is negative or NaN.
            let inset: Beside<R, u32> =
                (((gap - margin) / span + half) * R::from_i64(STEPS)).cast_into();
            let inset = inset.min_fast(Beside::<R, u32>::from_i64(STEPS - 1));
            self.0 = self.0 | inset.shl_by(3 * NORMAL_BITS + side * INSET_BITS);
        }
        self
    }
}

fn fused_dot<R: Real>(a: Point<R>, b: Point<R>, first: R) -> R {
    a.x.mul_add(b.x, a.y.mul_add(b.y, a.z.mul_add(b.z, first)))
}

#[cfg(all(test, feature = "cuda"))]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::geometry::Triangle;
    use crate::{DVec3, Float, Vec3, vec3};

    fn least_cost<T: Float>(triangle: Triangle<T>, normal: Point<T>, point: Point<T>) -> T {
        let (Triangle { a, b, c }, slab) = (triangle, Slab::across(normal));
        let bounds = Aabb::new(a.min(b).min(c), a.max(b).max(c));
        let heights = Point::from_array([a, b, c].map(|own| (own - bounds.min).dot(slab.normal())));
        let heights = [heights.min_element_fast(), heights.max_element_fast()];
        slab.narrowed(bounds, heights).least_cost(bounds, point)
    }

    fn spot(random: &mut Rng) -> DVec3 {
        // Some lie along an axis or a diagonal, where the bound is tightest.
        let spot = DVec3::from_fn(|_| random.f64() * 2.0 - 1.0);
        if random.bool() { spot } else { spot.round() }
    }

    fn assert_never_above<T: Float>() {
        let (epsilon, most) = (T::epsilon().convert::<f64>(), T::MAX.convert::<f64>());
        let random = &mut Rng::with_seed(1);
        for turn in 0..60_000 {
            let unit = if turn % 2 == 0 { 1.0 } else { most.powf(random.f64() * 2.1 - 1.1) };
            let [away, thin, height] = [(); 3].map(|()| epsilon.powf(random.f64() * 2.0 - 1.0));
            let (a, ab) = (spot(random) * away, spot(random));
            let ac = ab * (random.f64() * 3.0 - 1.0) + spot(random) * thin.min(1.0);
            let foot = a + ab * random.f64().powi(4) + ac * random.f64().powi(4);
            let up = if turn % 3 == 0 { spot(random) } else { ab.cross(ac) }.normalize_or_zero();
            let [a, b, c, point] = [a, a + ab, a + ac, foot + up * height]
                .map(|own| (own * unit).clamp(-most, most).map(T::from_f64));
            let triangle = Triangle::new(a, b, c);
            let normal = if turn % 5 == 0 { up.map(T::from_f64) } else { triangle.normal() };
            let cost = triangle.closest_point(point).distance_squared(point);
            let least = least_cost(triangle, normal, point);
            assert!(least <= cost || cost == T::INFINITY, "{least} for {point:?} by {triangle:?}");
        }
    }

    #[test]
    fn no_closest_point_is_nearer_than_its_slab() {
        assert_never_above::<f32>();
        assert_never_above::<f64>();
    }

    #[test]
    fn a_slab_is_nearly_as_far_as_a_slanted_triangle() {
        let (triangle, point) = (Triangle::new(Vec3::X, Vec3::Y, Vec3::Z), vec3(1.0, 1.0, 1.0));
        assert!(least_cost(triangle, triangle.normal(), point) > 0.9 * 4.0 / 3.0);
    }
}
