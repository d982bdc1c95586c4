//! What a search asks of a box and of a shape. The lanes may be boxes, as on a CPU, or searches, as on a GPU.
//!
//! A box's test never rejects a shape within it that the shape's own test accepts. So a search gives what
//! the plain loop over every shape gives, whatever the tree.

use crate::geometry::{Aabb, Ray, Triangle};
use crate::number::exponent::two_to_the;
use crate::number::{Backend, Blend, Float, FloatFormat, Lanes, Mask, Number, Real, visit_fields};
use crate::vector::{Vector, build_vector};

pub type Point<R> = Vector<R, 3>;
/// The integer `I` in as many lanes as `R` has.
pub type Beside<R, I> = <<R as Blend>::Mask as Mask>::Integer<I>;

/// The index of no shape. It loses every tie.
pub const NOTHING: u32 = u32::MAX;

/// Something that goes through boxes, the cheapest first.
pub trait Probe<R: Real>: Copy {
    /// Returns the axes along which it comes to a box's `max` first.
    #[inline(always)]
    fn backwards(&self) -> Vector<R::Mask, 3> {
        Vector::splat(R::Mask::FALSE)
    }

    /// Returns the point from which its costs are squared distances, if they are.
    #[inline(always)]
    fn centre(&self) -> Option<Point<R>> {
        None
    }

    /// Returns a cost, from +0 up, that nothing in a box is below, and whether anything in it may be within
    /// `limit`. The box's `min` and `max` are swapped along the axes that are [`backwards`](Self::backwards).
    fn entry(&self, first: Point<R>, last: Point<R>, limit: R) -> (R, R::Mask);

    /// Like `entry`, for a box as it is.
    #[inline(always)]
    fn entry_of(&self, Aabb { min, max }: Aabb<R>, limit: R) -> (R, R::Mask) {
        let backwards = self.backwards();
        self.entry(Vector::select(backwards, max, min), Vector::select(backwards, min, max), limit)
    }
}

/// A probe that measures shapes of `K` corners.
pub trait Search<R: Real, const K: usize>: Probe<R> {
    /// Returns a shape's cost, which is infinite for a miss, and what else the test has found.
    fn cost(&self, corners: [Point<R>; K]) -> (R, Point<R>);

    /// A quick test for a cost that is above `limit`. It is false in any doubt.
    #[inline(always)]
    fn surely_exceeds(&self, _corners: [Point<R>; K], _limit: R) -> R::Mask {
        R::Mask::FALSE
    }
}

/// A probe of single numbers, which a CPU repeats in every lane.
pub trait Spread<T: Float>: Probe<T> {
    type In<B: Backend>: Probe<Lanes<T, B>>;

    fn spread<B: Backend>(&self) -> Self::In<B>;
}

#[inline(always)]
pub fn spread<T: Float, B: Backend>(point: Point<T>) -> Point<Lanes<T, B>> {
    build_vector!(|axis| Lanes::splat(point[axis]))
}

/// Returns the limit that a search starts with. It is finite, so that it refuses a miss, and negative if
/// there is nothing to search for.
#[inline(always)]
pub fn first_limit<R: Real>(given: R, is_wanted: R::Mask) -> R {
    (is_wanted & given.cmpge(R::ZERO)).select(given.abs().min_fast(R::MAX), R::NEG_ONE)
}

/// The shape with the least cost.
#[derive(Clone, Copy)]
pub struct Found<R: Real> {
    pub cost: R,
    /// [`NOTHING`] if no shape is within the limit.
    pub index: Beside<R, u32>,
    /// Where the tree has the shape.
    pub slot: Beside<R, u32>,
    pub detail: Point<R>,
}

impl<R: Real> Found<R> {
    #[inline(always)]
    pub fn nothing_within(limit: R) -> Self {
        Self { cost: limit, index: Number::MAX, ..Self::BLANK_NUMBERS }
    }

    const BLANK_NUMBERS: Self = Self {
        cost: R::ZERO,
        index: crate::number::Scalar::ZERO,
        slot: crate::number::Scalar::ZERO,
        detail: Vector::ZERO,
    };

    #[inline(always)]
    pub fn exists(&self) -> R::Mask {
        self.index.cmpne(<Beside<R, u32> as Number>::MAX)
    }

    /// Returns the limit to go on with. A search for any shape ends at the first.
    #[inline(always)]
    pub fn next_limit(&self, is_any_enough: bool) -> R {
        if is_any_enough { self.exists().select(R::NEG_ONE, self.cost) } else { self.cost }
    }

    /// Tests for a lower cost than this one's, or the same with a lower index.
    #[inline(always)]
    pub fn loses_to(&self, cost: R, index: Beside<R, u32>) -> R::Mask {
        cost.cmplt(self.cost) | cost.cmpeq(self.cost) & index.cmplt(self.index)
    }
}

impl<R: Real> Blend for Found<R> {
    type Mask = R::Mask;

    const BLANK: Self = Self::BLANK_NUMBERS;

    #[inline(always)]
    fn blend(mask: R::Mask, a: Self, b: Self) -> Self {
        let (cost, index, slot, detail) =
            mask.select((a.cost, a.index, a.slot, a.detail), (b.cost, b.index, b.slot, b.detail));
        Self { cost, index, slot, detail }
    }

    visit_fields!(cost index slot detail);
}

/// The way of a ray, or of a bundle of them, through the planes of boxes.
#[derive(Clone, Copy)]
pub struct Slabs<R: Real> {
    /// The origin and the inverse direction for the planes that it enters by, and for those that it leaves by.
    pub origins: [Point<R>; 2],
    pub inverses: [Point<R>; 2],
}

impl<R: Real> Slabs<R> {
    #[inline(always)]
    pub fn new(ray: Ray<R>) -> Self {
        // A hit's `t` may be low by some 400 roundings in `f32`, and 3,000 in `f64`.
        let early = R::ONE - R::from_f64(const { two_to_the(-13) });
        let inverse = ray.direction.recip();
        // An infinity would put a plane out of reach, and so would a difference that overflows.
        let most = ray.starts_near_zero().select(R::MAX, R::ZERO);
        let entering = (inverse * early).clamp_fast(-most, most);
        Self { origins: [ray.origin; 2], inverses: [entering, inverse] }
    }
}

impl<R: Real> Probe<R> for Slabs<R> {
    #[inline(always)]
    fn backwards(&self) -> Vector<R::Mask, 3> {
        self.inverses[1].cmplt(R::ZERO)
    }

    #[inline(always)]
    fn entry(&self, first: Point<R>, last: Point<R>, limit: R) -> (R, R::Mask) {
        let enter = (first - self.origins[0]) * self.inverses[0];
        let exit = (last - self.origins[1]) * self.inverses[1];
        // Along a face a product is NaN, which limits nothing as the first operand.
        let enter = enter.x.max_fast(enter.y.max_fast(enter.z.max_fast(R::ZERO)));
        if const { R::Mask::IS_RECORDED } {
            // On a GPU each minimum would be a comparison and a selection.
            return (enter, !exit.cmplt(enter).any() & enter.cmple(limit));
        }
        let exit = exit.x.min_fast(exit.y.min_fast(exit.z.min_fast(limit)));
        (enter, enter.cmple(exit))
    }
}

impl<T: Float> Spread<T> for Slabs<T> {
    type In<B: Backend> = Slabs<Lanes<T, B>>;

    #[inline(always)]
    fn spread<B: Backend>(&self) -> Self::In<B> {
        let Self { origins: [a, b], inverses: [c, d] } = *self;
        Slabs { origins: [spread(a), spread(b)], inverses: [spread(c), spread(d)] }
    }
}

/// Looks along a ray. A cost is a `t`.
#[derive(Clone, Copy)]
pub struct Along<R: Real> {
    pub ray: Ray<R>,
    pub slabs: Slabs<R>,
}

impl<R: Real> Along<R> {
    /// Also returns the first limit.
    #[inline(always)]
    pub fn new(ray: Ray<R>, max_t: R, is_wanted: R::Mask) -> (Self, R) {
        let can_hit =
            ray.origin.is_finite() & ray.direction.is_finite() & ray.direction.cmpne(R::ZERO).any();
        (Self { ray, slabs: Slabs::new(ray) }, first_limit(max_t, is_wanted & can_hit))
    }

    /// Returns 1 where the ray leaves by a triangle's front, and -1 where it enters by it.
    #[inline(always)]
    pub fn crossing(&self, [a, b, c]: [Point<R>; 3]) -> Beside<R, i32> {
        let leaves = (b - a).moderated().cross((c - a).moderated()).dot(self.ray.direction);
        let one: Beside<R, i32> = Number::ONE;
        leaves.cmplt(R::ZERO).select(Number::from_i64(-1), one)
    }
}

impl<R: Real> Probe<R> for Along<R> {
    #[inline(always)]
    fn backwards(&self) -> Vector<R::Mask, 3> {
        self.slabs.backwards()
    }

    #[inline(always)]
    fn entry(&self, first: Point<R>, last: Point<R>, limit: R) -> (R, R::Mask) {
        self.slabs.entry(first, last, limit)
    }
}

impl<R: Real> Search<R, 3> for Along<R> {
    #[inline(always)]
    fn cost(&self, [a, b, c]: [Point<R>; 3]) -> (R, Point<R>) {
        self.ray.checked_intersect_triangle(Triangle { a, b, c }).0
    }
}

impl<R: Real> Search<R, 2> for Along<R> {
    #[inline(always)]
    fn cost(&self, [min, max]: [Point<R>; 2]) -> (R, Point<R>) {
        (self.ray.checked_intersect_aabb(Aabb { min, max }).0.0, Vector::ZERO)
    }
}

impl<T: Float> Spread<T> for Along<T> {
    type In<B: Backend> = Along<Lanes<T, B>>;

    #[inline(always)]
    fn spread<B: Backend>(&self) -> Self::In<B> {
        let ray = Ray::new(spread(self.ray.origin), spread(self.ray.direction));
        Along { ray, slabs: self.slabs.spread() }
    }
}

/// Looks around a point. A cost is a squared distance.
#[derive(Clone, Copy)]
pub struct Around<R: Real>(pub Point<R>);

impl<R: Real> Around<R> {
    /// Also returns the first limit.
    #[inline(always)]
    pub fn new(point: Point<R>, max_distance: R, is_wanted: R::Mask) -> (Self, R) {
        let is_wanted = is_wanted & point.is_finite() & max_distance.cmpge(R::ZERO);
        (Self(point), first_limit(max_distance * max_distance, is_wanted))
    }
}

impl<R: Real> Probe<R> for Around<R> {
    #[inline(always)]
    fn centre(&self) -> Option<Point<R>> {
        Some(self.0)
    }

    #[inline(always)]
    fn entry(&self, min: Point<R>, max: Point<R>, limit: R) -> (R, R::Mask) {
        // Rounding keeps order, so no point within the box comes out nearer. An empty box is at infinity.
        let cost = self.0.min_fast(max).max_fast(min).distance_squared(self.0);
        (cost, cost.cmple(limit))
    }
}

impl<R: Real> Search<R, 3> for Around<R> {
    #[inline(always)]
    fn cost(&self, [a, b, c]: [Point<R>; 3]) -> (R, Point<R>) {
        self.cost([Triangle { a, b, c }.closest_point(self.0)])
    }

    /// Tests whether all corners lie beyond the limit, in the direction of the triangle's centre.
    #[inline(always)]
    fn surely_exceeds(&self, [a, b, c]: [Point<R>; 3], limit: R) -> R::Mask {
        let (a, b, c) = (a - self.0, b - self.0, c - self.0);
        let towards = a + b + c;
        let nearest = a.dot(towards).min_fast(b.dot(towards)).min_fast(c.dot(towards));
        // Rounding takes `closest_point` off the triangle by a small part of this.
        let sizes =
            (a.abs() + b.abs() + c.abs()).element_sum() * R::from_f64(32.0) + self.0.extent();
        let radius = limit.sqrt() + sizes * (R::epsilon() * R::from_f64(8.0));
        let least = radius * radius * towards.length_squared() + R::splat(R::Element::MIN_POSITIVE);
        (nearest * nearest.abs()).cmpgt(least)
    }
}

impl<R: Real> Search<R, 1> for Around<R> {
    #[inline(always)]
    fn cost(&self, [point]: [Point<R>; 1]) -> (R, Point<R>) {
        (point.distance_squared(self.0), point)
    }
}

impl<T: Float> Spread<T> for Around<T> {
    type In<B: Backend> = Around<Lanes<T, B>>;

    #[inline(always)]
    fn spread<B: Backend>(&self) -> Self::In<B> {
        Around(spread(self.0))
    }
}

/// Looks within a box. Whatever meets it costs nothing.
#[derive(Clone, Copy)]
pub struct Within<R: Real>(pub Aabb<R>);

impl<R: Real> Probe<R> for Within<R> {
    #[inline(always)]
    fn entry(&self, min: Point<R>, max: Point<R>, _: R) -> (R, R::Mask) {
        (R::ZERO, self.0.intersects_aabb(Aabb { min, max }))
    }
}

impl<R: Real> Search<R, 2> for Within<R> {
    #[inline(always)]
    fn cost(&self, [min, max]: [Point<R>; 2]) -> (R, Point<R>) {
        (self.entry(min, max, R::ZERO).1.select(R::ZERO, R::INFINITY), Vector::ZERO)
    }
}

impl<T: Float> Spread<T> for Within<T> {
    type In<B: Backend> = Within<Lanes<T, B>>;

    #[inline(always)]
    fn spread<B: Backend>(&self) -> Self::In<B> {
        Within(Aabb::new(spread(self.0.min), spread(self.0.max)))
    }
}

/// Puts a shape among the `COUNT` with the least costs, which are in order.
#[inline(always)]
pub fn ranked<R: Real, const COUNT: usize>(
    mut least: [Found<R>; COUNT],
    mut new: Found<R>,
) -> [Found<R>; COUNT] {
    for kept in &mut least {
        (*kept, new) = kept.loses_to(new.cost, new.index).select((new, *kept), (*kept, new));
    }
    least
}
