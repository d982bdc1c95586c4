//! Lengths along a cubic.

use super::Cubic;
use crate::number::{Float, FloatFormat, Mask, Real, Splat, repeat_while};
use crate::vector::{Vector, build_vector};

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

    /// Returns the length from `t` to `t + span`, by Lobatto's rule of five points. Unlike Gauss's
    /// it looks at the ends, so a cusp cannot hide there.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn estimate(&self, t: T, span: T) -> T {
        const INNER: f64 = 0.172_673_164_646_011_43;
        let ([a, b, c], places) = (self.legs, [0.0, INNER, 0.5, 1.0 - INNER, 1.0]);
        let thirds_of_speeds: Vector<T, 5> = build_vector!(|i| {
            let t = t + span * T::from_f64(places[i]);
            a.lerp(b, t).lerp(b.lerp(c, t), t).length_fast()
        });
        let weights = build_vector!(|i| T::from_f64([9.0, 49.0, 64.0, 49.0, 9.0][i]));
        thirds_of_speeds.dot(weights) * span / T::from_f64(60.0)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finer_estimate(&self, t: T, span: T) -> T {
        let half = span * T::from_f64(0.5);
        self.estimate(t, half) + self.estimate(t + half, half)
    }

    /// Walks in spans that the rule measures exactly, to the end or to the span in which `goal` lies.
    /// Returns where that starts, the span, and the length before it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn walk(self, goal: T) -> (T, T, T) {
        let (t, span, length, _) = repeat_while(
            4096,
            (T::ZERO, T::from_f64(0.25), T::ZERO, T::Mask::TRUE),
            #[inline(always)]
            |(t, _, _, goes_on)| goes_on & t.cmplt(T::ONE),
            #[inline(always)]
            |(t, span, length, goes_on)| {
                let fine = self.finer_estimate(t, span);
                let is_rough =
                    (fine - self.estimate(t, span)).abs().cmpgt(T::epsilon() * T::from_f64(2.0));
                let onward =
                    (t + span, (span + span).min(T::ONE - (t + span)), length + fine, goes_on);
                let measured =
                    (length + fine).cmpgt(goal).select((t, span, length, T::Mask::FALSE), onward);
                is_rough.select((t, span * T::from_f64(0.5), length, goes_on), measured)
            },
        );
        (t, span, length)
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
                let (part, _) = repeat_while(
                    T::Element::FRACTION_BITS + 1,
                    (T::ZERO, span * T::from_f64(0.5)),
                    #[inline(always)]
                    |(_, step)| step.cmpgt(T::ZERO),
                    #[inline(always)]
                    |(part, step)| {
                        let falls_short = legs.finer_estimate(t, part + step).cmple(goal - before);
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
