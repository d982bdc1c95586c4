//! Line segments.

use crate::number::exponent::{is_midrange, midrange_limit};
use crate::number::precise::{Fractional, Precise};
use crate::number::{Mask, Real, Scalar};
use crate::vector::Vector;

/// The straight line from `start` to `end`. They may be equal, which makes it a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "zerocopy",
    derive(zerocopy::FromBytes, zerocopy::Immutable, zerocopy::KnownLayout)
)]
#[repr(C)]
pub struct Segment<T: Scalar = f32, const N: usize = 3> {
    /// The point at parameter 0.
    pub start: Vector<T, N>,
    /// The point at parameter 1.
    pub end: Vector<T, N>,
}

impl<T: Real, const N: usize> Segment<T, N> {
    /// Returns the segment between two points.
    #[inline(always)]
    #[must_use]
    pub const fn new(start: Vector<T, N>, end: Vector<T, N>) -> Self {
        Self { start, end }
    }

    /// Returns the point nearest to `point`, which is exactly an end wherever that is nearest.
    ///
    /// ```
    /// # use alinea::{geometry::*, *};
    /// assert_eq!(Segment::new(Vec2::ZERO, vec2(4.0, 0.0)).closest_point(vec2(1.0, 3.0)), Vec2::X);
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    #[doc(alias("closestPointOnLine"))]
    pub fn closest_point(&self, point: Vector<T, N>) -> Vector<T, N> {
        let segment = *self;
        self.is_midrange_with(point).keep_or(
            nearest_point(segment, point),
            #[inline(always)]
            move || nearest_point(segment.precise(), point.precise()).converted(),
        )
    }

    /// Returns a point of `self` and a point of `other` that are as near as any. Parallel segments
    /// give one of their many such pairs.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn closest_points(&self, other: Self) -> (Vector<T, N>, Vector<T, N>) {
        let segment = *self;
        (self.is_midrange_with(other.start) & other.is_midrange_with(self.start)).keep_or(
            nearest_pair(segment, other),
            #[inline(always)]
            move || {
                let (first, second) = nearest_pair(segment.precise(), other.precise());
                (first.converted(), second.converted())
            },
        )
    }

    #[inline(always)]
    fn is_midrange_with(&self, point: Vector<T, N>) -> T::Mask {
        is_midrange((self.end - self.start).extent())
            & (point - self.start).extent().cmplt(midrange_limit::<T>())
    }

    #[inline(always)]
    fn precise(self) -> Segment<Precise<T>, N> {
        Segment { start: self.start.precise(), end: self.end.precise() }
    }
}

/// Returns how many times `direction` reaches furthest along `offset`; 0 for a zero `direction`.
#[cfg_attr(optimized, inline(always))]
pub fn steps_along<T: Fractional, const N: usize>(
    offset: Vector<T, N>,
    direction: Vector<T, N>,
) -> T {
    let squared = direction.length_squared();
    squared.cmpeq(T::ZERO).select(T::ZERO, offset.dot(direction) / squared)
}

/// Tests whether `point`, reached from `start`, has lost at most three bits to cancellation.
#[inline(always)]
pub fn keeps_digits<T: Fractional, const N: usize>(
    start: Vector<T, N>,
    point: Vector<T, N>,
) -> T::Mask {
    start.abs().element_sum().cmple(point.abs().element_sum() * T::from_f64(8.0))
}

#[cfg_attr(optimized, inline(always))]
pub fn nearest_point<T: Fractional, const N: usize>(
    Segment { start, end }: Segment<T, N>,
    point: Vector<T, N>,
) -> Vector<T, N> {
    let along = end - start;
    let (after_start, after_end) = ((point - start).dot(along), (point - end).dot(along));
    // From the nearer end, the error is that end's. A second step takes out what lies along the line.
    let (nearer, reach) =
        after_start.cmplt(-after_end).select((start, after_start), (end, after_end));
    let step = along * (T::ONE / along.length_squared());
    let rough = nearer + step * reach;
    let between = rough + step * (point - rough).dot(along);
    after_start.cmple(T::ZERO).select(start, after_end.cmpge(T::ZERO).select(end, between))
}

#[cfg_attr(optimized, inline(always))]
fn nearest_pair<T: Fractional, const N: usize>(
    first: Segment<T, N>,
    second: Segment<T, N>,
) -> (Vector<T, N>, Vector<T, N>) {
    // Seen along `second`, its line is a point. This keeps its digits where the two are nearly
    // parallel, unlike the determinant of the usual 2x2 system.
    let (along, axis) = (first.end - first.start, second.end - second.start);
    let across = along - axis * steps_along(along, axis);
    let steps_across = {
        #[inline(always)]
        move |offset: Vector<T, N>| steps_along(offset - axis * steps_along(offset, axis), across)
    };
    let t = steps_across(second.start - first.start).max_num(T::ZERO);
    let rough = t.cmpge(T::ONE).select(first.end, first.start + along * t);
    let guess = keeps_digits(first.start.abs() + second.start.abs(), rough).keep_or(
        rough,
        #[inline(always)]
        move || {
            // A second step, from the nearer end of each segment, takes out the error of the first.
            let t = t.min_num(T::ONE);
            let rest = T::ONE - t;
            let (nearer, reach) = t.cmplt(rest).select((first.start, t), (first.end, -rest));
            let rough = nearer + along * reach;
            let (to_start, to_end) = (second.start - rough, second.end - rough);
            let is_start_nearer = (to_start + to_end).dot(axis).cmpgt(T::ZERO);
            let more = steps_across(is_start_nearer.select(to_start, to_end));
            let inside = more.cmplt(rest).select(rough + along * more, first.end);
            more.cmple(-t).select(first.start, inside)
        },
    );
    let on_second = nearest_point(second, guess);
    (nearest_point(first, on_second), on_second)
}
