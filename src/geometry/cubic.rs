//! Cubic splines.

use crate::number::{Mask, Real, Scalar, Splat};
use crate::vector::{Vector, for_each_index};

/// One span of a cubic spline, from `t = 0` to `t = 1`. Other values of `t` extrapolate.
///
/// A coordinate that all four points share is kept exactly, so a level curve stays level.
///
/// ```
/// use alinea::{geometry::Cubic, vec2};
///
/// let keys = [vec2(0.0, 0.0), vec2(1.0, 3.0), vec2(2.0, 3.0), vec2(3.0, 0.0)];
/// assert_eq!(Cubic::from_catmull_rom(keys).position(1.0), keys[2]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "zerocopy",
    derive(zerocopy::FromBytes, zerocopy::Immutable, zerocopy::KnownLayout)
)]
#[repr(C)]
pub struct Cubic<T: Scalar = f32, const N: usize = 3> {
    /// The Bézier control points. The curve starts exactly at the first and ends at the last.
    pub controls: [Vector<T, N>; 4],
}

impl<T: Real, const N: usize> Cubic<T, N> {
    /// Returns the Bézier curve with these control points.
    #[inline(always)]
    #[must_use]
    pub const fn from_bezier(controls: [Vector<T, N>; 4]) -> Self {
        Self { controls }
    }

    /// Returns the curve with these ends, and these velocities there. For a glTF animation,
    /// multiply the tangents by the time between the keys.
    ///
    /// ```
    /// # use alinea::{geometry::*, *};
    /// assert_eq!(Cubic::from_hermite(Vec2::ZERO, Vec2::ZERO, Vec2::X, Vec2::ZERO).position(0.5), vec2(0.5, 0.0));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("hermite"))]
    pub fn from_hermite(
        start: Vector<T, N>,
        start_velocity: Vector<T, N>,
        end: Vector<T, N>,
        end_velocity: Vector<T, N>,
    ) -> Self {
        let three = T::from_f64(3.0);
        Self { controls: [start, start + start_velocity / three, end - end_velocity / three, end] }
    }

    /// Returns the uniform Catmull-Rom span from the second point to the third. Points may repeat.
    #[inline(always)]
    #[must_use]
    pub fn from_catmull_rom(points: [Vector<T, N>; 4]) -> Self {
        let ([before, start, end, after], half) = (points, T::from_f64(0.5));
        Self::from_hermite(start, end * half - before * half, end, after * half - start * half)
    }

    /// Returns the span of the uniform B-spline that passes near the second and the third point.
    #[inline(always)]
    #[must_use]
    pub fn from_b_spline(points: [Vector<T, N>; 4]) -> Self {
        let ([before, first, second, after], third) = (points, T::from_f64(1.0 / 3.0));
        let (early, late) =
            (first.lerp_monotonic(second, third), second.lerp_monotonic(first, third));
        let start = first.lerp_monotonic(before, third).midpoint(early);
        let end = second.lerp_monotonic(after, third).midpoint(late);
        Self { controls: [start, early, late, end] }
    }

    /// Returns the curves before and after `t`, each running from 0 to 1.
    #[inline(always)]
    #[must_use]
    pub fn split(&self, t: impl Splat<T>) -> (Self, Self) {
        let (t, [a, b, c, d]) = (t.into_lanes(), self.controls);
        let point = self.position(t);
        (
            Self { controls: [a, bezier([a, b], t), bezier([a, b, c], t), point] },
            Self { controls: [point, bezier([b, c, d], t), bezier([c, d], t), d] },
        )
    }

    /// Returns the point at `t`.
    #[inline(always)]
    #[must_use]
    pub fn position(&self, t: impl Splat<T>) -> Vector<T, N> {
        bezier(self.controls, t.into_lanes())
    }

    /// Returns the derivative of [`position`](Self::position) by `t`.
    #[inline(always)]
    #[must_use]
    pub fn velocity(&self, t: impl Splat<T>) -> Vector<T, N> {
        let (t, [a, b, c, d]) = (t.into_lanes(), self.controls);
        Vector::without_overflow(
            #[inline(always)]
            move |scale: T| {
                let [a, b, c, d] = [a * scale, b * scale, c * scale, d * scale];
                let (nearer, offset) = from_nearer_end([b - a, c - b, d - c], t, T::ONE);
                (nearer + offset) * T::from_f64(3.0)
            },
        )
    }
}

/// Returns the point at `t` on a Bézier curve of any degree.
#[inline(always)]
fn bezier<T: Real, const N: usize, const K: usize>(
    points: [Vector<T, N>; K],
    t: T,
) -> Vector<T, N> {
    // Halving keeps the offsets finite.
    let (nearer, half_offset) = from_nearer_end(points, t, T::from_f64(0.5));
    nearer + half_offset + half_offset
}

/// Returns the end of a Bézier curve that is nearer to `t`, and `scale` times the way from there.
///
/// The rounded weights do not add up to 1, so weighing the points themselves, and not their offsets,
/// would move a coordinate that they all share.
#[cfg_attr(optimized, inline(always))]
fn from_nearer_end<T: Real, const N: usize, const K: usize>(
    points: [Vector<T, N>; K],
    t: T,
    scale: T,
) -> (Vector<T, N>, Vector<T, N>) {
    let rest = T::ONE - t;
    let nearer = t.cmplt(rest).select(points[0], points[K - 1]);
    let mut offset = -Vector::<T, N>::ZERO;
    for_each_index!(i < K => {
        let (mut binomial, mut powers) = (1.0, T::ONE);
        for_each_index!(factor < K => if factor > i {
            powers *= rest;
        } else if factor > 0 {
            (binomial, powers) = (binomial * (K - factor) as f64 / factor as f64, powers * t);
        });
        offset += (points[i] * scale - nearer * scale) * (powers * T::from_f64(binomial));
    });
    (nearer, offset)
}
