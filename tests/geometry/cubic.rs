//! Splines of points.

use std::array::from_fn;

use alinea::geometry::Cubic;
use alinea::{DVec3, Vector};
use alinea_exact::{Exact, Exacts};
use fastrand::Rng;

use crate::reference::{Point, blurred};
use support::accuracy::{Argument, Draw, Width, assert_no_faults, cases};
use support::values::vector;
use support::{assert_within, for_each_width, properties};

type T = f64;

#[test]
fn each_spline_has_its_textbook_weights() {
    let mut random = Rng::with_seed(1);
    for _ in 0..50 {
        let (p, t): ([DVec3; 4], T) =
            ([(); 4].map(|()| vector(&mut random)), random.f64() * 2.0 - 0.5);
        let (s, t2, t3) = (1.0 - t, t * t, t * t * t);
        let blend = |weights: [T; 4]| (0..4).map(|i| p[i] * weights[i]).sum::<DVec3>();
        let bezier = blend([s * s * s, 3.0 * s * s * t, 3.0 * s * t2, t3]);
        let hermite = blend([2.0 * t3 - 3.0 * t2 + 1.0, t * s * s, 3.0 * t2 - 2.0 * t3, -t2 * s]);
        let catmull_rom =
            blend([-t * s * s, 3.0 * t3 - 5.0 * t2 + 2.0, 4.0 * t2 - 3.0 * t3 + t, -t2 * s]) / 2.0;
        let middle = |t: T| (3.0 * t - 6.0) * t * t + 4.0;
        let b_spline = blend([s * s * s, middle(t), middle(s), t3]) / 6.0;
        let curve = Cubic::from_bezier(p);
        assert_within!(curve.position(t), bezier, 32);
        assert_within!(Cubic::from_hermite(p[0], p[1], p[2], p[3]).position(t), hermite, 32);
        assert_within!(Cubic::from_catmull_rom(p).position(t), catmull_rom, 32);
        assert_within!(Cubic::from_b_spline(p).position(t), b_spline, 32);

        assert_eq!((curve.position(0.0), curve.position(1.0)), (p[0], p[3]));
        let slope = (curve.position(t + 1e-5) - curve.position(t - 1e-5)) / 2e-5;
        assert!(curve.velocity(t).abs_diff_eq(slope, 1e-8));
        let (early, late) = curve.split(0.25);
        assert_within!(early.position(t), curve.position(t * 0.25), 32);
        assert_within!(late.position(t), curve.position(0.25 + t * 0.75), 64);
    }
}

/// Returns the point and the velocity of the cubic whose coefficients are `basis * points / 6`.
fn cubic(basis: [[i8; 4]; 4], points: [Point; 4], t: Exact) -> (Point, Point) {
    let [a, b, c, d] =
        basis.map(|row| (0..4).fold(Exacts::ZERO, |sum, i| sum + points[i] * f64::from(row[i])));
    ((a + (b + (c + d * t) * t) * t) / 6.0, (b + (c * 2.0 + d * t * 3.0) * t) / 6.0)
}

fn curves<T: Width>() {
    type Make<T> = fn([Vector<T, 3>; 4]) -> Cubic<T>;
    let kinds: [(Make<T>, [[i8; 4]; 4]); 4] = [
        (Cubic::from_bezier, [[6, 0, 0, 0], [-18, 18, 0, 0], [18, -36, 18, 0], [-6, 18, -18, 6]]),
        (
            |[a, b, c, d]| Cubic::from_hermite(a, b, c, d),
            [[6, 0, 0, 0], [0, 6, 0, 0], [-18, -12, 18, -6], [12, 6, -12, 6]],
        ),
        (Cubic::from_catmull_rom, [[0, 6, 0, 0], [-3, 0, 3, 0], [6, -15, 12, -3], [-3, 9, -9, 3]]),
        (Cubic::from_b_spline, [[1, 4, 1, 0], [-3, 0, 3, 0], [3, -6, 3, 0], [-1, 3, -3, 1]]),
    ];
    for (make, basis) in kinds {
        properties! {
            draw;
            3, given points = draw.points(), make(points).controls.exact().map(|p| blurred::<T>(p, &points.exact())) => {
                let [(a, start), (d, end)] = [Exact::ZERO, Exact::ONE].map(|t| cubic(basis, points, t));
                [a, a + start / 3.0, d - end / 3.0, d].map(|p| blurred::<T>(p, &points))
            };
        }
    }
    let bezier = kinds[0].1;
    properties! {
        draw;
        4, given (points, t) = (draw.points(), draw.between()),
            Cubic::from_bezier(points).position(t) => cubic(bezier, points, t).0;
        8, given (points, t) = (draw.points(), draw.between()),
            Cubic::from_bezier(points).velocity(t) => cubic(bezier, points, t).1;
        5, given (points, t) = (draw.points(), draw.between()), {
            Cubic::from_bezier(points).split(t).0.position(T::from_f64(0.5))
        } => cubic(bezier, points, t / 2.0).0;
    }
}

fn level_curves_stay_level<T: Width>() {
    assert_no_faults((0..cases()).flat_map(|case| {
        let draw = &mut Draw::<T>::new(case);
        let (height, t) = (draw.number(), draw.parameter());
        let keys: [Vector<T, 2>; 4] = from_fn(|_| Vector::<T, 2>::new(draw.number(), height));
        let flat = |key: Vector<T, 2>| key.with_y(T::ZERO);
        let hermite = Cubic::from_hermite(keys[0], flat(keys[1]), keys[2], flat(keys[3]));
        [
            Cubic::from_bezier(keys),
            Cubic::from_catmull_rom(keys),
            Cubic::from_b_spline(keys),
            hermite,
        ]
        .into_iter()
        .filter(move |curve| {
            let (before, after) = curve.split(t);
            let points = [&before.controls[..], &after.controls, &[curve.position(t)]].concat();
            points.iter().any(|point| point.y != height) || curve.velocity(t).y != T::ZERO
        })
        .map(move |curve| format!("case {case}: {curve:?} at {t}"))
    }));
}

fn curves_keep_their_ends_and_a_steady_velocity<T: Width>() {
    assert_no_faults((0..cases()).filter_map(|case| {
        let draw = &mut Draw::<T>::new(case);
        let (curve, t) = (Cubic::from_bezier(draw.points()), draw.parameter());
        let ends = [T::ZERO, T::ONE].map(|t| curve.position(t));
        let leg = draw.tame(1).vector::<3>();
        let steady = Cubic::from_bezier([-1, 0, 1, 2].map(|steps| leg * T::from_i64(steps)));
        (ends != [curve.controls[0], curve.controls[3]]
            || steady.velocity(t) != leg * T::from_i64(3))
        .then(|| format!("case {case}: {curve:?} or {steady:?} at {t}"))
    }));
}

for_each_width!(curves, level_curves_stay_level, curves_keep_their_ends_and_a_steady_velocity);
