//! Promises about shapes that allow no rounding, which a bound on the error cannot check.

use std::array::from_fn;

use alinea::geometry::{Aabb, Cubic};
use alinea::{Affine, Vector};
use alinea_exact::Exact;

use crate::draw::Draw;
use crate::judge::{assert_no_faults, cases};
use crate::shapes::{spanned, triangle};
use crate::value::{Argument, Width};

/// Returns a triangle, and a point whose foot is exactly on an edge or a float away from there.
fn beside_an_edge<T: Width>(draw: &mut Draw<T>) -> ([Vector<T, 3>; 3], Vector<T, 3>) {
    // The edge passes through the origin along a diagonal, so its points need no rounding.
    let random = &mut draw.random;
    let diagonal =
        Vector::<T, 3>::from_fn(|i| T::from_i64(random.i64(i64::from(i == 0) * 2 - 1..=1)));
    let [first, last, middle] = [(-9.0, 0.0), (1.0, 9.0), (0.0, 1.0)]
        .map(|(low, high)| T::from_f64(draw.uniform(low, high)));
    let apex = Vector::from_fn(|_| T::from_f64(draw.uniform(-9.0, 9.0)));
    let mut corners = [diagonal * first, diagonal * last, apex];
    let mut point = diagonal * middle;
    let axis = draw.random.usize(..3);
    if point[axis] != T::ZERO {
        point[axis] =
            [point[axis], point[axis].next_up(), point[axis].next_down()][draw.random.usize(..3)];
    }
    draw.random.shuffle(&mut corners);
    let scale = T::from_f64(crate::draw::two_to_the(draw.tame(1).scale));
    (corners.map(|corner| corner * scale), point * scale)
}

fn weights_are_negative_only_outside<T: Width>() {
    assert_no_faults((0..cases() * 4).filter_map(|case| {
        let (corners, point) = beside_an_edge(&mut Draw::<T>::new(case));
        let ([a, b, c], p) = (corners.exact(), point.exact());
        let is_inside = [[p, b, c], [a, p, c], [a, b, p]]
            .into_iter()
            .all(|part| spanned(part).dot(spanned([a, b, c])) >= Exact::ZERO);
        let weights = triangle(corners).barycentric(point);
        let at_corners = corners.map(|corner| triangle(corners).barycentric(corner));
        let adds_up = (weights.element_sum() - T::ONE).abs() <= T::EPSILON * T::from_f64(2.0);
        (weights.cmpge(T::ZERO).all() != is_inside || !adds_up || at_corners != Vector::AXES)
            .then(|| format!("{point} in {corners:?} has {weights}; its corners {at_corners:?}"))
    }));
}

fn loose_boxes<T: Width, const N: usize>() -> impl Iterator<Item = String> {
    (0..cases()).filter_map(|case| {
        let draw = &mut Draw::<T>::new(case);
        let ends = [draw.tame(2).vector::<N>(), draw.vector()];
        let transform = Affine::<T, N> { matrix: draw.matrix(), translation: draw.vector() };
        let corners = (0..1 << N).map(|bits| Vector::from_fn(|i| ends[bits >> i & 1][i]));
        let tight = Aabb::from_points(corners.map(|corner| transform.transform_point(corner)));
        let moved = Aabb::from_points(ends).transformed(transform);
        (moved != tight).then(|| format!("case {case}: {moved:?}, not {tight:?}"))
    })
}

fn a_moved_box_is_that_of_its_moved_corners<T: Width>() {
    assert_no_faults(
        loose_boxes::<T, 2>().chain(loose_boxes::<T, 3>()).chain(loose_boxes::<T, 4>()),
    );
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

in_both_widths!(
    weights_are_negative_only_outside,
    a_moved_box_is_that_of_its_moved_corners,
    level_curves_stay_level,
    curves_keep_their_ends_and_a_steady_velocity,
);
