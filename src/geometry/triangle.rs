//! Triangles in space.

use super::Aabb;
use super::segment::{Segment, nearest_point};
use crate::number::cycle::Cycle;
use crate::number::exponent::midrange_limit;
use crate::number::precise::{Fractional, Precise};
use crate::number::{Float, Mask, Number, Real, Scalar};
use crate::vector::{Vector, build_vector};

/// The flat triangle with three corners. They run counter-clockwise seen from its front, in
/// right-handed coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "zerocopy",
    derive(zerocopy::FromBytes, zerocopy::Immutable, zerocopy::KnownLayout)
)]
#[repr(C)]
pub struct Triangle<T: Scalar = f32> {
    /// The first corner.
    pub a: Vector<T, 3>,
    /// The second corner.
    pub b: Vector<T, 3>,
    /// The third corner.
    pub c: Vector<T, 3>,
}

impl<T: Real> Triangle<T> {
    /// Returns the triangle with these corners.
    #[inline(always)]
    #[must_use]
    pub const fn new(a: Vector<T, 3>, b: Vector<T, 3>, c: Vector<T, 3>) -> Self {
        Self { a, b, c }
    }

    /// Returns the unit normal of the front, for slivers and any size; zero if there is no area.
    ///
    /// ```
    /// # use alinea::{geometry::*, *};
    /// assert_eq!(Triangle::new(Vec3::ZERO, Vec3::X, Vec3::Y).normal(), Vec3::Z);
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    #[doc(alias("triangleNormal"))]
    pub fn normal(&self) -> Vector<T, 3> {
        self.normal_and_area().0
    }

    /// Returns the area, for slivers and any size.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn area(&self) -> T {
        self.normal_and_area().1
    }

    #[inline(always)]
    fn normal_and_area(&self) -> (Vector<T, 3>, T) {
        let (triangle, corner) = (*self, Corner::of(*self));
        corner.is_plain().keep_or(
            corner.normal_and_area(),
            #[inline(always)]
            move || {
                let corner = Corner::of(triangle.precise().widest_first().0);
                let (normal, area) = corner.normal_and_area();
                let measures = (normal.converted(), area.cast_into());
                corner.is_noise().select((Vector::ZERO, T::ZERO), measures)
            },
        )
    }

    /// Returns the weights of `a`, `b` and `c` that give the foot of `point` in the triangle's
    /// plane. They add up to 1. None is negative inside or on an edge, and one is outside.
    /// With no area, all are NaN.
    ///
    /// ```
    /// # use alinea::{geometry::*, *};
    /// let weights = Triangle::new(Vec3::ZERO, Vec3::X, Vec3::Y).barycentric(vec3(0.5, 0.25, 0.0));
    /// assert_eq!(weights, vec3(0.25, 0.5, 0.25));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn barycentric(&self, point: Vector<T, 3>) -> Vector<T, 3> {
        self.checked_barycentric(point).0
    }

    /// Returns [`barycentric`](Self::barycentric), and whether the weights exist and are finite.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn checked_barycentric(&self, point: Vector<T, 3>) -> (Vector<T, 3>, T::Mask) {
        let (triangle, corner) = (*self, Corner::of(*self));
        let (weights, offset) = (corner.weights(point - self.a), point - self.a);
        (corner.is_plain() & corner.is_decisive(weights, offset)).keep_or(
            (weights, T::Mask::TRUE),
            #[inline(always)]
            move || {
                let (triangle, cycle) = triangle.precise().widest_first();
                let corner = Corner::of(triangle);
                let weights: Vector<T, 3> =
                    corner.snapped_weights(point.precise() - triangle.a).converted();
                let exist = weights.is_finite() & !corner.is_noise();
                (exist.select(cycle.undo(weights.to_array()).into(), Vector::NAN), exist)
            },
        )
    }

    /// Returns the point of the triangle that is nearest to `point`. The corners may lie on one
    /// line, or coincide. Rounding never puts it outside the box around them.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn closest_point(&self, point: Vector<T, 3>) -> Vector<T, 3> {
        let (triangle, turned) = (*self, self.widest_first().0);
        let Self { a, b, c } = turned;
        let [from_a, from_b, from_c] =
            [(point - a).extent(), (point - b).extent(), (point - c).extent()];
        // Beside another corner of a large triangle, the way round by `a` would cost digits.
        let direct = from_a.cmple((from_b.min(from_c) + point.extent()) * T::from_f64(8.0));
        let in_range = (from_a + from_b + from_c).cmplt(midrange_limit::<T>());
        let nearest = (Corner::of(turned).is_plain() & direct & in_range).keep_or(
            turned.nearest(point),
            #[inline(always)]
            move || triangle.precise().widest_first().0.nearest(point.precise()).converted(),
        );
        // As the last operand, a NaN stays.
        let Aabb { min, max } = turned.bounds();
        max.min_fast(min.max_fast(nearest))
    }

    #[inline(always)]
    pub(super) fn precise(self) -> Triangle<Precise<T>> {
        Triangle { a: self.a.precise(), b: self.b.precise(), c: self.c.precise() }
    }
}

impl<T: Fractional> Triangle<T> {
    #[inline(always)]
    pub(crate) fn bounds(self) -> Aabb<T> {
        let Self { a, b, c } = self;
        Aabb { min: a.min_fast(b).min_fast(c), max: a.max_fast(b).max_fast(c) }
    }

    /// Returns the same triangle, starting from its widest angle. The two edges there are the
    /// shortest, and are nearly parallel only if all three are.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn widest_first(self) -> (Self, Cycle<T::Mask>) {
        let (ab, bc, ca) = (self.b - self.a, self.c - self.b, self.a - self.c);
        // Unlike the lengths of a needle's two long edges, these do not round alike.
        let [at_a, at_b, at_c] = [ca.dot(ab), ab.dot(bc), bc.dot(ca)];
        let cycle = Cycle { once: at_b.cmpgt(at_a) & at_b.cmpge(at_c), twice: at_c.cmpgt(at_a) };
        let [a, b, c] = cycle.apply([self.a, self.b, self.c]);
        (Self { a, b, c }, cycle)
    }

    /// [`closest_point`](Self::closest_point), where the widest angle is at `a`.
    #[cfg_attr(optimized, inline(always))]
    fn nearest(self, point: Vector<T, 3>) -> Vector<T, 3> {
        let (Self { a, b, c }, corner, offset) = (self, Corner::of(self), point - self.a);
        let weights = corner.weights(offset);
        // So flat a triangle has an unsure normal, and is as good as its longest edge.
        let flat = corner.squared.cmple(corner.squared_edges() * T::roundoff());
        (weights.cmpge(T::ZERO).all() & !flat).branch(
            #[inline(always)]
            || {
                // Of the two ways to the foot, the shorter has the smaller error.
                let normal = corner.spanned / corner.squared.root();
                let (height, within) =
                    (offset.dot(normal), corner.ab * weights.y + corner.ac * weights.z);
                (height * height)
                    .cmplt(within.length_squared())
                    .select(point - normal * height, a + within)
            },
            #[inline(always)]
            || {
                // Only at `a` can the angle be obtuse, so that a point is beyond two edges and still
                // nearest to the middle of one.
                let beside_ab = weights.z.cmplt(T::ZERO) & offset.dot(corner.ab).cmpgt(T::ZERO);
                let end = (weights.y.cmplt(T::ZERO) & !beside_ab).select(c, b);
                let (start, end) = (weights.x.cmplt(T::ZERO) | flat).select((b, c), (a, end));
                nearest_point(Segment { start, end }, point)
            },
        )
    }
}

/// The two edges from a triangle's first corner, and their cross product.
#[derive(Clone, Copy)]
pub(super) struct Corner<T: Scalar> {
    pub ab: Vector<T, 3>,
    pub ac: Vector<T, 3>,
    pub spanned: Vector<T, 3>,
    /// The squared length of `spanned`.
    squared: T,
}

impl<T: Fractional> Corner<T> {
    #[cfg_attr(optimized, inline(always))]
    pub fn of(Triangle { a, b, c }: Triangle<T>) -> Self {
        let (ab, ac) = (b - a, c - a);
        let spanned = ab.cross(ac);
        Self { ab, ac, spanned, squared: spanned.length_squared() }
    }

    #[inline(always)]
    fn squared_edges(&self) -> T {
        self.ab.length_squared() * self.ac.length_squared()
    }

    /// Tests whether the cross product is no more than its own rounding.
    #[cfg_attr(optimized, inline(always))]
    fn is_noise(&self) -> T::Mask {
        let noise = cross_terms(self.ab, self.ac) * (T::roundoff() * T::from_f64(4.0));
        self.spanned.abs().cmple(noise).all()
    }

    #[cfg_attr(optimized, inline(always))]
    fn normal_and_area(&self) -> (Vector<T, 3>, T) {
        let length = self.squared.root();
        (self.spanned / length, length * T::from_f64(0.5))
    }

    /// Returns the weights of the corners for the point at `offset` from the first.
    #[cfg_attr(optimized, inline(always))]
    fn weights(&self, offset: Vector<T, 3>) -> Vector<T, 3> {
        let b = offset.cross(self.ac).dot(self.spanned) / self.squared;
        let c = self.ab.cross(offset).dot(self.spanned) / self.squared;
        Vector::from_array([T::ONE - (b + c), b, c])
    }

    /// Returns [`weights`](Self::weights), taking each one that is within its error as zero.
    #[cfg_attr(optimized, inline(always))]
    fn snapped_weights(&self, offset: Vector<T, 3>) -> Vector<T, 3> {
        let weights = self.weights(offset);
        let b = self.weight_error(weights.y, offset, self.ac);
        let c = self.weight_error(weights.z, offset, self.ab);
        let errors = Vector::from_array([b + c, b, c]);
        // The largest weight is at least a third, so it stays.
        let is_noise = weights.abs().cmple(errors) & weights.cmplt(T::from_f64(0.25));
        let noise = Vector::select(is_noise, weights, Vector::ZERO);
        (weights - noise) / (T::ONE - noise.element_sum())
    }

    /// Bounds the error of the `weight` that `offset` spans with `edge`.
    #[cfg_attr(optimized, inline(always))]
    fn weight_error(&self, weight: T, offset: Vector<T, 3>, edge: Vector<T, 3>) -> T {
        let normal = self.spanned.abs();
        let of_part = cross_terms(offset, edge).dot(normal);
        let of_normal =
            (offset.cross(edge).abs() + normal * weight.abs()).dot(cross_terms(self.ab, self.ac));
        (of_part + of_normal) * (T::roundoff() * T::from_f64(10.0)) / self.squared
    }
}

impl<T: Real> Corner<T> {
    /// Tests whether the cross product is in range, and has lost at most three bits.
    #[inline(always)]
    fn is_plain(&self) -> T::Mask {
        let floor = (midrange_limit::<T>() * midrange_limit::<T>()).recip();
        let edges = (self.ab.length_squared() + floor) * (self.ac.length_squared() + floor);
        (edges * T::from_f64(1.0 / 64.0)).cmplt(self.squared) & self.squared.is_finite()
    }

    /// Tests whether the `weights` at a plain corner are finite, and rounding cannot have changed
    /// the sign of the lowest.
    #[inline(always)]
    fn is_decisive(&self, weights: Vector<T, 3>, offset: Vector<T, 3>) -> T::Mask {
        let (lowest, share) = (weights.min_element_fast(), T::epsilon() * T::from_f64(128.0));
        let edges = self.ab.length_squared() + self.ac.length_squared();
        let noise = offset.length_squared() * (edges * (share * share));
        // Queries at the corners are common, and their weights are exact.
        let at_corner = lowest.cmpeq(T::ZERO) & weights.max_element_fast().cmpeq(T::ONE);
        ((lowest * lowest * self.squared).cmpgt(noise) | at_corner) & weights.x.is_finite()
    }
}

/// Returns the sum of the magnitudes of the two terms in each element of a cross product.
#[cfg_attr(optimized, inline(always))]
pub(super) fn cross_terms<T: Fractional>(a: Vector<T, 3>, b: Vector<T, 3>) -> Vector<T, 3> {
    let (a, b) = (a.abs(), b.abs());
    build_vector!(|i| a[(i + 1) % 3] * b[(i + 2) % 3] + a[(i + 2) % 3] * b[(i + 1) % 3])
}

impl<T: Float> Triangle<T> {
    /// Returns [`barycentric`](Self::barycentric), or `None` if the triangle has no area.
    #[inline]
    #[must_use]
    pub fn try_barycentric(&self, point: Vector<T, 3>) -> Option<Vector<T, 3>> {
        let (weights, exist) = self.checked_barycentric(point);
        exist.then_some(weights)
    }
}
