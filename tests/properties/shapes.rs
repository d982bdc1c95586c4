//! Measures and closest points of shapes, and curves.

use alinea::camera::{ClipSpace, DepthRange};
use alinea::geometry::{Aabb, Cubic, Frustum, Plane, Ray, Segment, Sphere, Triangle};
use alinea::{Affine, Matrix, Vector};
use alinea_exact::{Exact, Exacts};

use crate::draw::Draw;
use crate::judge::{Format, assert_no_faults, cases};
use crate::value::{Argument, Width};
use crate::vectors::{along, moved};

type Point = Exacts<3>;

/// Returns the cross product of two edges, which no order of the corners makes inexact here.
pub fn spanned([a, b, c]: [Point; 3]) -> Point {
    a.cross(b) + b.cross(c) + c.cross(a)
}

fn weights([a, b, c]: [Point; 3], p: Point) -> Point {
    let normal = spanned([a, b, c]);
    Exacts([[p, b, c], [a, p, c], [a, b, p]].map(|part| spanned(part).dot(normal)))
        / normal.dot(normal)
}

fn on_segment([a, b]: [Point; 2], p: Point) -> Point {
    match ((p - a).dot(b - a), (p - b).dot(b - a)) {
        (after, _) if after <= Exact::ZERO => a,
        (_, after) if after >= Exact::ZERO => b,
        _ => a + along(p - a, b - a),
    }
}

fn on_ray(origin: Point, direction: Point, p: Point) -> Point {
    let is_behind = (p - origin).dot(direction) <= Exact::ZERO;
    if is_behind { origin } else { origin + along(p - origin, direction) }
}

fn on_triangle([a, b, c]: [Point; 3], p: Point) -> Point {
    if weights([a, b, c], p).0.iter().all(|&weight| weight >= Exact::ZERO) {
        return p - along(p - a, spanned([a, b, c]));
    }
    let nearer =
        |u: Point, v: Point| if (u - v).dot(u + v - p * 2.0) < Exact::ZERO { u } else { v };
    [[a, b], [b, c], [c, a]].map(|edge| on_segment(edge, p)).into_iter().reduce(nearer).unwrap()
}

fn nearest_pair([a, b, c, d]: [Point; 4]) -> [Point; 2] {
    let across = |v: Point| v - along(v, d - c);
    let squared = across(b - a).dot(across(b - a));
    let t = if squared.is_zero() { squared } else { across(c - a).dot(across(b - a)) / squared };
    let middle = a + (b - a) * t.max(Exact::ZERO).min(Exact::ONE);
    let from_first = [a, b, middle].map(|p| [p, on_segment([c, d], p)]);
    let from_second = [c, d].map(|q| [on_segment([a, b], q), q]);
    let gap = |[p, q]: [Point; 2]| (p - q).dot(p - q);
    let nearer = |best, pair| if gap(pair) < gap(best) { pair } else { best };
    from_first.into_iter().chain(from_second).reduce(nearer).unwrap()
}

fn between_segments(points: [Point; 4]) -> Exact {
    let [p, q] = nearest_pair(points);
    (p - q).length()
}

pub fn triangle<T: Width>([a, b, c]: [Vector<T, 3>; 3]) -> Triangle<T> {
    Triangle::new(a, b, c)
}

/// Puts ε times the size of a shape beside a result, which may then be off by ε² times that size.
fn blurred<T: Width>(result: Point, corners: &[Point]) -> Exacts<4> {
    crate::rotations::quat(
        result,
        corners.iter().fold(Exact::ZERO, |size, p| size.max(p.largest())) * T::EPSILON.into(),
    )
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

/// Returns the corners of a large shape in the plane y = 0, and a point near the origin.
fn large_and_level<T: Width>(draw: &mut Draw<T>) -> ([Vector<T, 3>; 3], Vector<T, 3>) {
    let size = 1.0 + 1.0 / (64.0 * draw.little());
    let mut flat =
        |x: f64, z: f64| Vector::<f64, 3>::new(x + draw.uniform(-0.3, 0.3), 0.0, z) * size;
    let corners = [flat(-1.0, -1.0), flat(1.0, -1.0), flat(0.0, 1.0)];
    (
        corners.map(|corner| corner.map(T::from_f64)),
        Vector::from_fn(|_| T::from_f64(draw.uniform(-0.3, 0.3))),
    )
}

fn segments_and_large_shapes<T: Width>() {
    properties! {
        draw;
        3, given [a, b, p] = draw.points(), Segment::new(a, b).closest_point(p) => on_segment([a, b], p);
        3, given [o, d, p] = draw.points(), Ray::new(o, d).closest_point(p) => on_ray(o, d, p);
        2, given ([o, d], t) = (draw.points(), draw.parameter()), Ray::new(o, d).at(t) => o + d * t;
        // The pair need not be unique: each is on its segment, and they are as near as any.
        4, given points = draw.points::<4>(), {
            let [a, b, c, d] = points;
            let (p, q) = Segment::new(a, b).closest_points(Segment::new(c, d)).exact();
            let ([a, b, c, d], size) = (points.exact(), Exacts(points.exact().map(Exacts::largest)).largest());
            let off = [p - on_segment([a, b], p), q - on_segment([c, d], q)].map(Exacts::length);
            Exacts([(p - q).length(), off[0], off[1], size]) / 4.0
        } => Exacts([between_segments(points), Exact::ZERO, Exact::ZERO, Exacts(points.map(Exacts::largest)).largest()]) / 4.0;
    }
    properties! {
        draw, Elements;
        3, given (t, p) = large_and_level(draw), triangle(t).closest_point(p) => on_triangle(t, p);
        3, given (t, p) = large_and_level(draw), {
            let [a, b] = [t[0], t[1]].map(|end| end.with_z(T::ZERO));
            blurred::<T>(Segment::new(a, b).closest_point(p).exact(), &t.exact())
        } => blurred::<T>(Exacts([p[0], Exact::ZERO, Exact::ZERO]), &t);
    }
}

/// Returns a segment that passes near the origin. Either end, or both, may be far away.
fn passing_by<T: Width>(draw: &mut Draw<T>) -> [Vector<T, 3>; 2] {
    let mut near = || Vector::<f64, 3>::from_fn(|_| draw.uniform(-1.0, 1.0));
    let (middle, slanted) = (near(), near());
    let direction = if draw.random.bool() { slanted } else { Vector::AXES[draw.random.usize(..3)] };
    [-1.0, 1.0].map(|side| {
        let reach = if draw.random.bool() { 1.0 + 1.0 / (64.0 * draw.little()) } else { 2.0 };
        (middle + direction * (side * reach)).map(T::from_f64)
    })
}

/// The points are right to their own rounding, and not only to that of the far ends.
fn long_segments_and_rays<T: Width>() {
    properties! {
        draw, Elements;
        6, given [[a, b], [c, d]] = loop {
            let pair = [passing_by(draw), passing_by(draw)];
            // Parallel segments have many nearest pairs.
            if (pair[0][1] - pair[0][0]).cross(pair[1][1] - pair[1][0]) != Vector::ZERO {
                break pair;
            }
        }, Segment::new(a, b).closest_points(Segment::new(c, d)) => nearest_pair([a, b, c, d]);
        4, given (o, d, p) = {
            let [a, b] = passing_by(draw);
            (a, (b - a).normalize(), Vector::<T, 3>::from_fn(|_| T::from_f64(draw.uniform(-1.0, 1.0))))
        }, Ray::new(o, d).closest_point(p) => on_ray(o, d, p);
    }
}

fn planes_and_balls<T: Width>() {
    let parts = |plane: Plane<T>| (plane.normal, plane.offset);
    properties! {
        draw;
        3, given (n, d) = (draw.vector(), draw.number()), parts(Plane::new(n, d)) => (n.unit(), d / n.length());
        3, given [p, n] = draw.points(), parts(Plane::from_point_normal(p, n)) => (n.unit(), -n.unit().dot(p));
        6, given [a, b, c] = draw.points(), {
            let Plane { normal, offset } = Plane::from_points(a, b, c);
            (normal, Vector::<T, 2>::new(offset, (a * T::EPSILON).length()))
        } => {
            let normal = spanned([a, b, c]).unit();
            (normal, Exacts([-normal.dot(a), a.length() * T::EPSILON.into()]))
        };
        3, given (normal, offset, p) = (draw.unit(), draw.number(), draw.vector()),
            Plane { normal, offset }.signed_distance(p) => normal.dot(p) + offset;
        3, given (normal, offset, p) = (draw.unit(), draw.number(), draw.vector()),
            Plane { normal, offset }.closest_point(p) => p - normal * (normal.dot(p) + offset);
        3, given ([c, p], r) = (draw.points(), draw.length()), Sphere::new(c, r).signed_distance(p) => (p - c).length() - r;
        3, given ([c, p], r) = (draw.points(), draw.length()), Sphere::new(c, r).closest_point(p) => moved(c, p, r);
        1, given ([a, b], r, s) = (draw.points(), draw.length(), draw.length()), {
            let other = Sphere::new(b, s);
            [Sphere::new(a, r).intersects_sphere(other), other.contains_point(a)].map(|met| Exact::from(f64::from(met)))
        } => [r + s, s].map(|reach| verdict((a - b).length() - reach, Format::of::<T>()));
    }
}

/// Returns 1 for no gap and 0 for one; nothing for a gap that subnormals cannot show.
fn verdict(gap: Exact, format: Format) -> Exact {
    if gap.abs() < format.least * 2.0 {
        Exact::UNDEFINED
    } else {
        f64::from(gap <= Exact::ZERO).into()
    }
}

fn boxes<T: Width>() {
    properties! {
        draw;
        1, given [a, b] = draw.points(), Aabb::from_points([a, b]).center() => (a + b) / 2.0;
        3, given ([a, b], t) = {
            let (corners, translation) = (draw.points(), draw.vector());
            (corners, Affine { matrix: Matrix::<T, 3, 3>::from_quat(draw.rotation()), translation })
        }, {
            let moved = Aabb::from_points([a, b]).transformed(t);
            (moved.min, moved.max)
        } => {
            let (center, reach) = (t.0 * (a + b) / 2.0 + t.1, t.0.abs() * (a - b).abs() / 2.0);
            (center - reach, center + reach)
        };
    }
    properties! {
        draw, Elements;
        3, given m = draw.matrix::<4>(), {
            Frustum::from_matrix(m, DepthRange::NegativeOneToOne).planes.map(|plane| (plane.normal, plane.offset))
        } => [0, 1, 2, 3, 4, 5].map(|i| {
            let row = m.transpose().0[3] + m.transpose().0[i / 2] * [1.0, -1.0][i % 2];
            let normal = Exacts([row[0], row[1], row[2]]);
            (normal.unit(), row[3] / normal.length())
        });
    }
}

/// A box is culled exactly if one plane has all of it behind it, whichever of its sides are endless.
fn endless_boxes_are_culled<T: Width>() {
    let mut culled = 0;
    for case in 0..cases() {
        let draw = &mut Draw::<T>::new(case % 2 + 36 * case);
        let [near, far] = [T::ONE, if draw.random.bool() { T::INFINITY } else { T::from_f64(9.0) }];
        let lens = Matrix::<T, 4, 4>::perspective(T::ONE, T::ONE, near, far, ClipSpace::WGPU);
        let forward = Vector::AXES[case % 3] * T::from_f64([1.0, -1.0][draw.random.usize(..2)]);
        let view = Matrix::<T, 4, 4>::look_to_rh(
            Vector::splat(T::from_f64(0.1)),
            forward,
            Vector::AXES[(case + 1) % 3],
        );
        let frustum = Frustum::from_matrix(lens * view, DepthRange::ZeroToOne);
        let Aabb { min, max } = Aabb::from_points(draw.points::<2>());
        let mut open =
            |side: Vector<T, 3>, end: T| side.map(|x| if draw.random.bool() { end } else { x });
        let aabb = Aabb::new(open(min, T::NEG_INFINITY), open(max, T::INFINITY));
        let behind = frustum.planes.iter().any(|Plane { normal, offset }| {
            let used = (0..3).filter(|&i| normal[i] != T::ZERO);
            let terms = used.map(|i| {
                normal[i].into()
                    * if normal[i] > T::ZERO { aabb.max[i] } else { aabb.min[i] }.into()
            });
            terms.sum::<Exact>() + Into::<Exact>::into(*offset) < Exact::ZERO
        });
        assert_eq!(frustum.intersects_aabb(aabb), !behind, "{aabb:?} in {frustum:?}");
        culled += usize::from(behind);
    }
    assert!(culled > cases() / 4);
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

in_both_widths!(
    triangles,
    segments_and_large_shapes,
    long_segments_and_rays,
    planes_and_balls,
    boxes,
    endless_boxes_are_culled,
    curves
);
