//! Lengths along a cubic, against curves whose length has a formula.

use alinea::geometry::Cubic;
use alinea::number::Lanes;
use alinea::{DVec3, Float, Vector, dvec3};
use fastrand::Rng;

use crate::values::{epsilon, narrow, scales};

/// The curve `(u^2, u^3)` from `u = from` to `to`, which has a cusp at 0.
fn cusp(from: f64, to: f64) -> [DVec3; 4] {
    let blossom = |a: f64, b: f64, c: f64| dvec3((a * b + b * c + a * c) / 3.0, a * b * c, 0.0);
    [blossom(from, from, from), blossom(from, from, to), blossom(from, to, to), blossom(to, to, to)]
}

/// Its length from 0 to `u`, with the sign of `u`.
fn length_to(u: f64) -> f64 {
    (1.5 * (2.25 * u * u).ln_1p()).exp_m1() * 8.0 / 27.0 * u.signum()
}

fn a_length_is_right_through_a_cusp<T: Float>(random: &mut Rng) {
    for _ in 0..100 {
        let (from, to) = (-random.f64().powi(4) * 2.0 + 0.02 * random.f64(), 1.0 + random.f64());
        let (controls, expected) =
            (cusp(from, to).map(narrow::<T, 3>), length_to(to) - length_to(from));
        let (curve, bound) = (Cubic::from_bezier(controls), 30.0 * epsilon::<T>() * expected);
        let error = (curve.length().convert::<f64>() - expected).abs();
        assert!(error <= bound, "{from}..{to}: {}", error / bound);

        for (step, t) in curve.even_steps(3).enumerate() {
            let covered = length_to(from + (to - from) * t.convert::<f64>()) - length_to(from);
            assert!(
                (covered - expected * step as f64 / 3.0).abs() <= bound,
                "{from}..{to}, step {step}"
            );
        }
        let lanes = Cubic::from_bezier(controls.map(|point| point.map(Lanes::<T>::from)));
        assert_eq!(lanes.length().to_array()[3], curve.length());
        assert_eq!(lanes.t_at_length(T::ONE).to_array()[3], curve.t_at_length(T::ONE));
    }
}

fn a_curve_may_have_any_size<T: Float>(_: &mut Rng) {
    let curve = |scale: T| {
        Cubic::from_bezier([0, 4, 4, 0].map(|x| Vector::<T, 2>::X * T::from_i64(x) * scale))
    };
    for scale in scales::<T>() {
        let (length, t) =
            (curve(scale).length() / scale, curve(scale).t_at_length(scale * T::from_f64(3.75)));
        assert!(
            (length.convert::<f64>() - 6.0).abs() < 1e-5
                && (t.convert::<f64>() - 0.75).abs() < 1e-5,
            "{scale}: {length}, {t}"
        );
    }
    assert_eq!(curve(T::ZERO).length(), T::ZERO);
    assert_eq!(
        [T::NEG_ONE, T::ZERO, T::MAX].map(|length| curve(T::ONE).t_at_length(length)),
        [T::ZERO, T::ZERO, T::ONE]
    );
    assert!(curve(T::NAN).length().is_nan() && curve(T::ONE).t_at_length(T::NAN).is_nan());
}

in_both_widths!(a_length_is_right_through_a_cusp, a_curve_may_have_any_size);
