//! Normals, areas, barycentric weights and closest points of triangles.

use alinea::geometry::{Aabb, Segment, Triangle};
use alinea::{Float, Vector};
use alinea_exact::{Exact, Exacts};
use fastrand::Rng;

use crate::reference::{blurred, on_triangle, spanned, triangle, weights};
use crate::samples::points;
use support::accuracy::{Argument, Draw, Format, Width, assert_no_faults, cases, two_to_the};
use support::values::scales;
use support::{assert_within, for_each_width, in_both_widths, properties, uniform};

/// Now and then makes points coincide or line up.
fn awkward_points<T: Float, const K: usize>(random: &mut Rng) -> [Vector<T, 3>; K] {
    let rounded = random.bool();
    points(random).map(|point| if rounded { point.round().with_z(T::ZERO) } else { point })
}

/// A point of a convex shape is the nearest one if no corner lies on the far side of it.
fn assert_nearest<T: Float>(point: Vector<T, 3>, found: Vector<T, 3>, corners: &[Vector<T, 3>]) {
    for &corner in corners {
        let gain = (point - found).dot(corner - found);
        assert!(gain <= T::EPSILON * T::from_f64(200.0), "{found} for {point} in {corners:?}");
    }
    let slack = Vector::splat(T::EPSILON);
    let bounds =
        Aabb::from_points(corners.iter().flat_map(|&corner| [corner - slack, corner + slack]));
    assert!(bounds.contains_point(found), "{found} is off {corners:?}");
}

fn closest_points_are_closest<T: Float>(random: &mut Rng) {
    for _ in 0..1500 {
        let [a, b, c, mut d] = awkward_points::<T, 4>(random);
        if random.u8(..4) == 0 {
            d = c + (b - a) * uniform::<T>(random, -1.0, 1.0);
        }
        let on_face = Triangle::new(a, b, c).closest_point(d);
        assert_nearest(d, on_face, &[a, b, c]);
        let (first, second) = Segment::new(a, b).closest_points(Segment::new(c, d));
        assert_nearest(second, first, &[a, b]);
        assert_nearest(first, second, &[c, d]);

        let scale = scales::<T>()[random.usize(1..7)];
        let scaled = Triangle::new(a * scale, b * scale, c * scale).closest_point(d * scale);
        assert_within!(scaled / scale, on_face, 64);
    }
}

fn triangles<T: Width>() {
    properties! {
        draw;
        4, given (t, p) = (draw.points(), draw.vector()), blurred::<T>(triangle(t).closest_point(p).exact(), &t.exact()) => blurred::<T>(on_triangle(t, p), &t);
        6, given (t, p) = (draw.points(), draw.vector()), triangle(t).barycentric(p) => weights(t, p);
    }
    // These are right for the corners as they are, however ill conditioned.
    let faults = (0..cases() * 4).filter_map(|case| {
        let corners = Draw::<T>::new(case).points();
        let (shape, exact) = (triangle(corners), spanned(corners.exact()));
        let [a, b, c] = corners.exact();
        let mut edges = [a - b, b - c, c - a].map(Exacts::length);
        edges.sort_by(|a, b| a.partial_cmp(b).unwrap());
        let format = Format::of::<T>();
        // Twice the digits of the two shorter edges' product are the limit.
        let error =
            (exact.length() + edges[0] * edges[1] * format.epsilon * 8.0) * format.epsilon * 16.0;
        let area = exact.length() / 2.0;
        let area_fits =
            area + error > format.max || (shape.area().into() - area).abs() <= error + format.least;
        let normal_fits = (shape.normal().exact() * exact.length() - exact).largest() <= error
            && (!area.is_zero()
                || shape.normal() == Vector::ZERO && shape.try_barycentric(shape.a).is_none());
        (!area_fits || !normal_fits)
            .then(|| format!("{shape:?}: {} and {}, not {exact:?}", shape.area(), shape.normal()))
    });
    assert_no_faults(faults);
}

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
    let scale = T::from_f64(two_to_the(draw.tame(1).scale));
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

in_both_widths!(closest_points_are_closest);

for_each_width!(triangles, weights_are_negative_only_outside);
