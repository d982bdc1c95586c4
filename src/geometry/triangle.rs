//! Triangles in space.

use super::Segment;
use crate::number::{Float, Mask, Real, Scalar};
use crate::vector::Vector;

/// The flat triangle with three corners. They run counter-clockwise seen from its front, in
/// right-handed coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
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
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn normal(&self) -> Vector<T, 3> {
        (self.b - self.a).leveled().accurate_cross((self.c - self.a).leveled()).normalize()
    }

    /// Returns the area.
    #[inline(always)]
    #[must_use]
    pub fn area(&self) -> T {
        (self.b - self.a).cross(self.c - self.a).length() * T::from_f64(0.5)
    }

    /// Returns the weights of `a`, `b` and `c` that give the foot of `point` in the triangle's
    /// plane. They add up to 1, and none is negative inside. With no area, all are NaN.
    #[inline(always)]
    #[must_use]
    pub fn barycentric(&self, point: Vector<T, 3>) -> Vector<T, 3> {
        self.checked_barycentric(point).0
    }

    /// Returns [`barycentric`](Self::barycentric), and whether the weights exist and are finite.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn checked_barycentric(&self, point: Vector<T, 3>) -> (Vector<T, 3>, T::Mask) {
        let (to_b, to_c) = (self.b - self.a, self.c - self.a);
        let level = to_b.abs().max(to_c.abs()).level();
        let (to_b, to_c, to_point) = (to_b / level, to_c / level, (point - self.a) / level);
        let spanned = to_b.accurate_cross(to_c);
        let normal = spanned.leveled();
        let whole = spanned.dot(normal);
        let b = to_point.accurate_cross(to_c).dot(normal) / whole;
        let c = to_b.accurate_cross(to_point).dot(normal) / whole;
        let weights = Vector::<T, 3>::new(T::ONE - (b + c), b, c);
        (weights.is_finite().select(weights, Vector::NAN), weights.is_finite())
    }

    /// Returns the point of the triangle that is nearest to `point`. The corners may lie on one
    /// line, or coincide.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn closest_point(&self, point: Vector<T, 3>) -> Vector<T, 3> {
        let weights = self.barycentric(point);
        let foot = self.a + ((self.b - self.a) * weights.y + (self.c - self.a) * weights.z);
        let edges = [(self.a, self.b), (self.b, self.c), (self.c, self.a)];
        weights.cmpge(T::ZERO).all().branch(
            #[inline(always)]
            || foot,
            #[inline(always)]
            || {
                let mut best = self.a;
                for (start, end) in edges {
                    let candidate = Segment { start, end }.closest_point(point);
                    // The side of the bisector decides, where two long distances would round alike.
                    let beyond = (point - best.midpoint(candidate)).leveled();
                    let further = beyond.dot((candidate - best).leveled()).cmple(T::ZERO);
                    best = further.select(best, candidate);
                }
                best
            },
        )
    }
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
