//! Lengths along a cubic.

use core::f64::consts::FRAC_1_SQRT_2;

use super::Cubic;
use crate::number::elementary::precision::by_width;
use crate::number::{Float, FloatFormat, Mask, Real, Splat, repeat_while};
use crate::vector::{Vector, build_vector};

/// The positive nodes of the 8-point Gauss-Legendre rule on -1 to 1, each with its weight.
const GAUSS: [(f64, f64); 4] = [
    (0.183_434_642_495_649_8, 0.362_683_783_378_362),
    (0.525_532_409_916_329, 0.313_706_645_877_887_27),
    (0.796_666_477_413_626_7, 0.222_381_034_453_374_48),
    (0.960_289_856_497_536_3, 0.101_228_536_290_376_26),
];

/// The steps between a curve's control points, at an ordinary size.
#[derive(Clone, Copy)]
struct Legs<T: Real, const N: usize> {
    legs: [Vector<T, N>; 3],
    /// What a length along these is multiplied by, in turn, to be one along the curve.
    unscale: [T; 2],
}

impl<T: Real, const N: usize> Legs<T, N> {
    #[inline(always)]
    fn new(Cubic { controls: [a, b, c, d] }: Cubic<T, N>) -> Self {
        let fits = (b - a).is_finite() & (c - b).is_finite() & (d - c).is_finite();
        let half = fits.select(T::ONE, T::from_f64(0.5));
        let legs = [b * half - a * half, c * half - b * half, d * half - c * half];
        let level = legs[0].abs().max(legs[1].abs()).max(legs[2].abs()).level();
        Self {
            legs: [legs[0] / level, legs[1] / level, legs[2] / level],
            unscale: [level, half.recip()],
        }
    }

    /// Returns a third of the velocity, as a polynomial in the distance from `t`.
    #[cfg_attr(optimized, inline(always))]
    fn around(&self, t: T) -> Hodograph<T, N> {
        let [a, b, c] = self.legs;
        let (early, late) = (a.lerp(b, t), b.lerp(c, t));
        Hodograph {
            constant: early.lerp(late, t),
            linear: (late - early) * T::from_f64(2.0),
            quadratic: (c - b) - (b - a),
        }
    }

    /// Walks in spans that the rule measures exactly, to the end or to the span in which `goal` lies.
    /// Returns where that starts, the span, and the length before it.
    #[cfg_attr(optimized, inline(always))]
    fn walk(self, goal: T) -> (T, T, T) {
        repeat_while(
            4096,
            (T::ZERO, T::ZERO, T::ZERO),
            #[inline(always)]
            |(t, last_span, _)| t.cmplt(T::ONE) & last_span.cmpeq(T::ZERO),
            #[inline(always)]
            |(t, _, before)| {
                let hodograph = self.around(t);
                let next = (t + hodograph.smooth_span()).min(T::ONE);
                let after = before + hodograph.length(next - t);
                after.cmpgt(goal).select((t, next - t, before), (next, T::ZERO, after))
            },
        )
    }
}

/// The coefficients of a third of a cubic's velocity.
#[derive(Clone, Copy)]
struct Hodograph<T: Real, const N: usize> {
    constant: Vector<T, N>,
    linear: Vector<T, N>,
    quadratic: Vector<T, N>,
}

impl<T: Real, const N: usize> Hodograph<T, N> {
    /// Returns a span over which [`length`](Self::length) is right to within rounding.
    ///
    /// The rule's error depends on how far away the speed's nearest complex zero is. A bound on that
    /// cannot miss a tight bend, as comparing two estimates can.
    #[cfg_attr(optimized, inline(always))]
    fn smooth_span(&self) -> T {
        // There is no zero within the radius at which the other terms add up to this margin.
        let margin = self.constant.length_fast() * T::from_f64(FRAC_1_SQRT_2);
        let slope = self.linear.length_fast() * T::from_f64(0.5);
        let radius =
            margin / (slope + (slope * slope + margin * self.quadratic.length_fast()).sqrt());
        // With only a quadratic term the radius is NaN, and the speed a polynomial: any span will do.
        let span = (radius * by_width::<T>(0.95, 0.45)).min(T::ONE);
        // Across a cusp, the error is far below the square of the span.
        span.max(T::epsilon().sqrt())
    }

    /// Returns the length of the curve over the next `span`.
    #[cfg_attr(optimized, inline(always))]
    fn length(&self, span: T) -> T {
        let speeds: Vector<T, 8> = build_vector!(|i| {
            let t = span * T::from_f64(0.5 + GAUSS[i / 2].0 * [-0.5, 0.5][i % 2]);
            (self.constant + (self.linear + self.quadratic * t) * t).length_fast()
        });
        speeds.dot(build_vector!(|i| T::from_f64(GAUSS[i / 2].1 * 1.5))) * span
    }
}

impl<T: Real, const N: usize> Cubic<T, N> {
    /// Returns the length of the curve from `t = 0` to `t = 1`, within about 30ε, through cusps too.
    ///
    /// ```
    /// use alinea::{geometry::Cubic, vec2};
    ///
    /// let out_and_back = Cubic::from_bezier([0.0, 4.0, 4.0, 0.0].map(|x| vec2(x, 0.0)));
    /// assert!((out_and_back.length() - 6.0).abs() < 1e-5);
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias = "arc_length", alias = "arclen")]
    pub fn length(&self) -> T {
        let legs = Legs::new(*self);
        T::Mask::outlined(
            #[inline(always)]
            move || legs.walk(T::INFINITY).2 * legs.unscale[0] * legs.unscale[1],
        )
    }

    /// Returns the `t` at which the curve has covered `length`: 0 for a length of zero or less, and 1
    /// for one beyond its end.
    ///
    /// ```
    /// use alinea::{geometry::Cubic, vec2};
    ///
    /// let speeding_up = Cubic::from_bezier([0.0, 0.0, 0.0, 8.0].map(|x| vec2(x, 0.0)));
    /// assert!((speeding_up.t_at_length(1.0) - 0.5).abs() < 1e-6);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn t_at_length(&self, length: impl Splat<T>) -> T {
        let (legs, length) = (Legs::new(*self), length.into_lanes());
        let goal = length / legs.unscale[1] / legs.unscale[0];
        T::Mask::outlined(
            #[inline(always)]
            move || {
                let (t, span, before) = legs.walk(goal);
                let hodograph = legs.around(t);
                let (part, _) = repeat_while(
                    T::Element::FRACTION_BITS + 1,
                    (T::ZERO, span * T::from_f64(0.5)),
                    #[inline(always)]
                    |(_, step)| step.cmpgt(T::ZERO),
                    #[inline(always)]
                    |(part, step)| {
                        let falls_short = hodograph.length(part + step).cmple(goal - before);
                        (falls_short.select(part + step, part), step * T::from_f64(0.5))
                    },
                );
                let found = length.cmple(T::ZERO).select(T::ZERO, t + part);
                (length.is_nan() | before.is_nan()).select(T::NAN, found)
            },
        )
    }
}

impl<T: Float, const N: usize> Cubic<T, N> {
    /// Returns the `steps + 1` values of `t`, from 0 to 1, that cut the curve into parts of equal length.
    ///
    /// ```
    /// use alinea::{geometry::Cubic, vec2};
    ///
    /// let curve = Cubic::from_bezier([0.0, 0.0, 1.0, 4.0].map(|x| vec2(x, 0.0)));
    /// let posts: Vec<f32> = curve.even_steps(4).map(|t| curve.position(t).x.round()).collect();
    /// assert_eq!(posts, [0.0, 1.0, 2.0, 3.0, 4.0]);
    /// ```
    pub fn even_steps(&self, steps: usize) -> impl Iterator<Item = T> + use<T, N> {
        // At an ordinary size, the whole length is sure to fit.
        let [a, b, c] = Legs::new(*self).legs;
        let curve = Self { controls: [Vector::ZERO, a, a + b, a + b + c] };
        let length = curve.length();
        (0..=steps).map(move |step| match step {
            0 => T::ZERO,
            _ if step == steps => T::ONE,
            _ => curve.t_at_length(length * T::from_f64(step as f64 / steps as f64)),
        })
    }
}
