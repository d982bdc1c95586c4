//! Lengths along a cubic, against curves whose length has a formula, and against another rule.

use alinea::geometry::Cubic;
use alinea::number::Lanes;
use alinea::{DVec3, Float, Vector, dvec3};
use alinea_exact::Exact;
use fastrand::Rng;

use support::values::{epsilon, narrow, scales, vector};
use support::{assert_within, in_both_widths};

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

/// Returns the length up to `end` by the tanh-sinh rule, whose nodes crowd towards the ends of a
/// piece. The pieces end where a coordinate turns or is slowest, as one does at any tight bend.
fn reference_length([a, b, c, d]: [DVec3; 4], end: f64) -> f64 {
    let (constant, linear, quadratic) =
        (b - a, ((c - b) - (b - a)) * 2.0, (d - c) - (c - b) * 2.0 + (b - a));
    let mut cuts = vec![0.0, end];
    for [c, b, a] in [0, 1, 2].map(|i| [constant[i], linear[i], quadratic[i]]) {
        let q = -0.5 * (b + (b * b - 4.0 * a * c).sqrt().copysign(b));
        cuts.extend([q / a, c / q, -0.5 * b / a].into_iter().filter(|t| 0.0 < *t && *t < end));
    }
    cuts.sort_by(f64::total_cmp);
    let term = |from: f64, to: f64, node: i32| {
        let x = f64::from(node) / 32.0;
        let (u, half) = (1.5 * x.sinh(), (to - from) / 2.0);
        let t = from + half * (1.0 + u.tanh());
        let speed = 3.0 * (constant + (linear + quadratic * t) * t).length();
        Exact::from(speed * half * 1.5 * x.cosh() / (32.0 * u.cosh().powi(2)))
    };
    let terms = cuts
        .array_windows()
        .flat_map(|&[from, to]| (-110..=110).map(move |node| term(from, to, node)));
    terms.sum::<Exact>().to_f64()
}

/// Curves on or near a line turn back sharply, at times twice within a short stretch.
fn a_length_is_right_through_any_bend<T: Float>(random: &mut Rng) {
    for case in 0..600 {
        let thickness = [0.0, 1.0, 0.5_f64.powi(random.i32(0..20))][case % 3];
        let size = dvec3(1.0, thickness, thickness * f64::from(random.bool()));
        let mut points = [(); 4].map(|()| vector::<f64, 3>(random) * size);
        if case / 3 % 2 == 0 {
            let first = random.f64();
            let second = first + 0.3 * random.f64().powi(2);
            let legs = [
                first * second,
                first * second - (first + second) / 2.0,
                (1.0 - first) * (1.0 - second),
            ];
            (0..3).for_each(|i| points[i + 1].x = points[i].x + legs[i]);
        }
        let curve = Cubic::from_bezier(points.map(narrow::<T, 3>));
        let points = curve.controls.map(|point| point.cast::<f64>());
        let expected = reference_length(points, 1.0);
        assert_within!(curve.length().convert::<f64>() / expected, 1.0, 12, curve);

        let part = T::from_f64(expected * random.f64());
        let covered = reference_length(points, curve.t_at_length(part).convert());
        assert_within!(covered / expected, part.convert::<f64>() / expected, 12, curve, part);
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

in_both_widths!(
    a_length_is_right_through_a_cusp,
    a_length_is_right_through_any_bend,
    a_curve_may_have_any_size
);
