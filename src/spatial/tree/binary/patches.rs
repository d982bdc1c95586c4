//! Fitting a [`Slab`] to a range of a mesh's leaves.

use super::slab::{INSET_BITS, NORMAL_BITS, STEPS, Slab, ZERO};
use crate::fuse::table::{Entries, IndexKind};
use crate::geometry::Aabb;
use crate::number::{Float, Integer, Mask, Number, Real, repeat_while};
use crate::runtime::operand::GpuTable;
use crate::spatial::tree::probe::{Beside, Point};
use crate::spatial::tree::storage::Record;
use crate::trace::Traced;

type Index = Traced<u32>;

/// Larger patches are seldom flat, and would take long to measure.
const MOST_IN_SLAB: u32 = 32;
/// So many of a patch's triangles give it its normal.
const SAMPLES: u32 = 4;

/// Returns the slab around a range of triangles, or one with no normal if they are many.
pub fn slab<T: Float, const K: usize>(
    leaves: GpuTable<Record<T, K>>,
    [start, end]: [Index; 2],
    bounds: Aabb<Traced<T>>,
) -> Slab<Traced<T>> {
    let end = (end - start).cmple(MOST_IN_SLAB).select(end, start);
    let corners = |slot: Index| -> [Point<Traced<T>>; 3] {
        let record = leaves.entries.read(slot, IndexKind::Varying);
        core::array::from_fn(|k| record[k % K].xyz().map(Real::from_bits) - bounds.min)
    };
    let add = |(slot, sum): (Index, Point<Traced<T>>)| {
        let [a, b, c] = corners(slot);
        let (own, stride) = ((b - a).cross(c - a), (end - start + (SAMPLES - 1)) / SAMPLES);
        (slot + stride, own.dot(sum).cmplt(T::ZERO).select(sum - own, sum + own))
    };
    let (_, sum) = repeat_while(SAMPLES, (start, Point::ZERO), |(slot, _)| slot.cmplt(end), add);
    let slab = Slab::across(sum.normalize_or_zero());
    let height = |corner: Point<Traced<T>>| corner.dot(slab.normal());
    let widen = |(slot, heights)| {
        let add = |[low, high]: [Traced<T>; 2], own| [low.min_fast(own), high.max_fast(own)];
        (slot + 1, corners(slot).map(height).into_iter().fold(heights, add))
    };
    let first = (start, [height(corners(start)[0]); 2]);
    let (_, heights) = repeat_while(MOST_IN_SLAB, first, |(slot, _)| slot.cmplt(end), widen);
    slab.narrowed(bounds, heights)
}

impl<R: Real> Slab<R> {
    /// Returns a slab that cuts nothing off. `normal` is a unit vector or zero.
    fn across(normal: Point<R>) -> Self {
        let mut word = Number::from_i64(0);
        for axis in 0..3 {
            let steps = normal[axis] * R::from_i64(ZERO - 1);
            let field: Beside<R, u32> = (steps + R::from_f64(ZERO as f64 + 0.5)).cast_into();
            word = word | field.shl_by(NORMAL_BITS * axis as u32);
        }
        Self(word)
    }

    /// Moves the planes in on the least and the greatest `normal.dot(corner - bounds.min)`.
    fn narrowed(mut self, Aabb { min, max }: Aabb<R>, [least, greatest]: [R; 2]) -> Self {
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

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::geometry::Triangle;
    use crate::{DVec3, Vec3, vec3};

    fn least_cost<T: Float>(triangle: Triangle<T>, normal: Point<T>, point: Point<T>) -> T {
        let (Triangle { a, b, c }, slab) = (triangle, Slab::across(normal));
        let bounds = triangle.bounds();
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
