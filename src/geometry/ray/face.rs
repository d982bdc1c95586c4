//! A ray and a triangle.
//!
//! The ray and each edge span a volume, whose sign says on which side the ray passes. Each volume
//! comes with a bound on its error. A sign is believed only beyond that, and otherwise computed
//! again in precise numbers, where a volume within its bound is zero. So every ray that meets the
//! triangle exactly is a hit, which makes shared edges watertight.

use super::misses::unless_missed;
use super::{Ray, reported};
use crate::geometry::triangle::{Corner, Triangle, cross_terms};
use crate::number::elementary::precision::by_width;
use crate::number::exponent::midrange_limit;
use crate::number::precise::Fractional;
use crate::number::{FloatFormat, Mask, Number, Real, Scalar};
use crate::vector::Vector;

/// Where the ray crosses, the weights of the corners there, and whether it does.
type Hit<T> = ((T, Vector<T, 3>), <T as crate::number::Blend>::Mask);

#[inline(always)]
fn no_hit<T: Real>() -> Hit<T> {
    ((T::INFINITY, Vector::NAN), T::Mask::FALSE)
}

/// A sum of products, and the sum of their magnitudes.
#[derive(Clone, Copy)]
struct Sum<V> {
    value: V,
    terms: V,
}

#[derive(Clone, Copy)]
struct Volumes<T: Scalar> {
    /// For the edge opposite each corner: its weight times `approach`.
    edges: Sum<Vector<T, 3>>,
    /// How fast the ray moves along the normal.
    approach: Sum<T>,
    /// How far the triangle lies along the normal.
    height: Sum<T>,
}

/// Returns the largest error of a volume, as a share of its terms.
#[inline(always)]
fn error_share<T: Fractional>() -> T {
    T::roundoff() * T::from_f64(10.0)
}

impl<T: Fractional> Volumes<T> {
    #[cfg_attr(optimized, inline(always))]
    fn new(Ray { origin, direction }: Ray<T>, triangle: Triangle<T>) -> Self {
        let (Corner { ab, ac, spanned, .. }, offset) = (Corner::of(triangle), triangle.a - origin);
        let normal = Sum { value: spanned, terms: cross_terms(ab, ac) };
        let sweep = Sum { value: offset.cross(direction), terms: cross_terms(offset, direction) };
        let (approach, b, c) = (normal.dot(direction), sweep.dot(ac), sweep.dot(-ab));
        let edges = Sum {
            value: Vector::from_array([approach.value - (b.value + c.value), b.value, c.value]),
            terms: Vector::from_array([approach.terms + (b.terms + c.terms), b.terms, c.terms]),
        };
        Self { edges, approach, height: normal.dot(offset) }
    }

    /// Returns the answer, taking each volume that is within its error as zero.
    #[cfg_attr(optimized, inline(always))]
    fn touch(&self) -> Hit<T> {
        let Self { edges, approach, height } = *self;
        let errors = edges.terms * error_share::<T>();
        let volumes = Vector::select(edges.value.abs().cmple(errors), Vector::ZERO, edges.value);
        let weights = volumes / volumes.element_sum();
        let on_face = height.value.abs().cmple(height.terms * error_share());
        let t = on_face.select(T::ZERO, height.value / approach.value);
        // Seen edge on, or with no area, the volumes are only noise.
        let facing = approach.value.abs().cmpgt(errors.element_sum() * T::from_f64(16.0));
        ((t, weights.abs()), facing & weights.cmpge(T::ZERO).all() & t.cmpge(T::ZERO))
    }
}

impl<T: Fractional> Sum<Vector<T, 3>> {
    #[inline(always)]
    fn dot(self, other: Vector<T, 3>) -> Sum<T> {
        Sum { value: self.value.dot(other), terms: self.terms.dot(other.abs()) }
    }
}

impl<T: Real> Sum<T> {
    /// Tests whether the value has lost nothing to underflow, and at most four bits to cancellation:
    /// seven in `f64`, which has more to spare and pays more for the precise way.
    #[inline(always)]
    fn is_steady(self) -> T::Mask {
        (self.value.abs() * by_width::<T>(16.0, 128.0)).cmpgt(self.terms + underflow::<T>())
    }
}

/// Returns a volume so large that underflow in midrange factors cannot have changed its digits.
#[inline(always)]
pub fn underflow<T: Real>() -> T {
    let limit = midrange_limit::<T>();
    (limit * limit * limit).recip()
}

impl<T: Real> Ray<T, 3> {
    /// Returns where the ray crosses a triangle from either side, with the weights of the corners
    /// there, and whether it does. A miss has NaN weights.
    ///
    /// Edges and corners belong to the triangle, so no ray slips between two that share them. A ray
    /// that starts on the face hits at 0. A triangle with no area, or seen edge on, is missed.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn checked_intersect_triangle(
        &self,
        triangle: Triangle<T>,
    ) -> ((T, Vector<T, 3>), T::Mask) {
        unless_missed(
            || self.surely_misses_triangle(triangle),
            no_hit(),
            #[inline(always)]
            || self.hit_where(T::Mask::TRUE, triangle),
        )
    }

    /// Lanes that are not wanted give anything, and never take the long way.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn hit_where(&self, is_wanted: T::Mask, triangle: Triangle<T>) -> Hit<T> {
        let (ray, Triangle { a, b, c }, miss) = (*self, triangle, no_hit());
        if const { T::Mask::IS_SINGLE } && ray.passes_far_from(triangle).is_surely_set() {
            return miss;
        }
        let Volumes { edges, approach, height } = Volumes::new(ray, triangle);
        let errors = edges.terms * error_share::<T>() + underflow::<T>();
        let (left, right) = (edges.value.cmpgt(errors), edges.value.cmplt(-errors));
        let size = ((b - a).abs() + (c - a).abs()) + ((a - ray.origin).abs() + ray.direction.abs());
        let in_range = size.element_sum().cmplt(midrange_limit::<T>());
        let missed = in_range & left.any() & right.any() | !is_wanted;
        missed.branch(
            #[inline(always)]
            || miss,
            #[inline(always)]
            || {
                let inside = in_range & (left.all() | right.all());
                let t = height.value / approach.value;
                let usual = ((t, edges.value / approach.value), t.cmpgt(T::ZERO) & t.is_finite());
                // Lanes that have missed must not send the others the long way.
                let settled = missed | (inside & approach.is_steady() & height.is_steady());
                let hit = settled.keep_or(
                    usual,
                    #[inline(always)]
                    move || ray.touch_precisely(triangle),
                );
                hit.1.select(hit, miss)
            },
        )
    }

    #[cfg_attr(optimized, inline(always))]
    fn touch_precisely(self, given: Triangle<T>) -> Hit<T> {
        let (triangle, cycle) = given.precise().widest_first();
        let ((t, weights), met) = Volumes::new(self.precise(), triangle).touch();
        // At a grazing angle `t` may be mostly noise. A tree relies on its lying in the triangle's box.
        let bounds = triangle.bounds();
        let ((enter, _), in_bounds) = self.precise().between(bounds.min, bounds.max);
        let ((t, _), hit) = reported(((enter.max_fast(t), t), met & in_bounds));
        let weights: Vector<T, 3> = weights.converted();
        // Lanes do not start with this test, and must agree with a single ray.
        ((t, cycle.undo(weights.to_array()).into()), hit & !self.passes_far_from(given))
    }

    /// A quick test for a sure miss: seen along some axis, all corners lie clearly on one side of the ray.
    #[inline(always)]
    fn passes_far_from(self, Triangle { a, b, c }: Triangle<T>) -> T::Mask {
        let four = {
            #[inline(always)]
            |v: Vector<T, 3>| Vector::<T, 4>::new(v.x, v.y, v.z, v.z)
        };
        let (origin, direction) = (four(self.origin), four(self.direction));
        let [a, b, c] = [four(a) - origin, four(b) - origin, four(c) - origin];
        let next = direction.yzxx();
        let side = {
            #[inline(always)]
            |corner: Vector<T, 4>| corner * next - corner.yzxx() * direction
        };
        let (sides, reach) = ([side(a), side(b), side(c)], a.abs() + b.abs() + c.abs());
        // An overflow makes this infinite, and then nothing is sure.
        let terms = reach * next.abs() + reach.yzxx() * direction.abs();
        let error = terms * error_share::<T>() + T::splat(T::Element::MIN_POSITIVE);
        let least = sides[0].min_fast(sides[1]).min_fast(sides[2]);
        let most = sides[0].max_fast(sides[1]).max_fast(sides[2]);
        least.max_fast(-most).cmpgt(error).any()
    }
}
