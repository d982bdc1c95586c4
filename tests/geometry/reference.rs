//! Closest points in exact arithmetic.

use alinea::Vector;
use alinea::geometry::Triangle;
use alinea_exact::{Exact, Exacts};

use support::accuracy::{Draw, Width};
use support::reference::{along, quat};

pub type Point = Exacts<3>;

/// Returns the cross product of two edges, which no order of the corners makes inexact here.
pub fn spanned([a, b, c]: [Point; 3]) -> Point {
    a.cross(b) + b.cross(c) + c.cross(a)
}

pub fn weights([a, b, c]: [Point; 3], p: Point) -> Point {
    let normal = spanned([a, b, c]);
    Exacts([[p, b, c], [a, p, c], [a, b, p]].map(|part| spanned(part).dot(normal)))
        / normal.dot(normal)
}

pub fn on_segment([a, b]: [Point; 2], p: Point) -> Point {
    match ((p - a).dot(b - a), (p - b).dot(b - a)) {
        (after, _) if after <= Exact::ZERO => a,
        (_, after) if after >= Exact::ZERO => b,
        _ => a + along(p - a, b - a),
    }
}

pub fn on_ray(origin: Point, direction: Point, p: Point) -> Point {
    let is_behind = (p - origin).dot(direction) <= Exact::ZERO;
    if is_behind { origin } else { origin + along(p - origin, direction) }
}

pub fn on_triangle([a, b, c]: [Point; 3], p: Point) -> Point {
    if weights([a, b, c], p).0.iter().all(|&weight| weight >= Exact::ZERO) {
        return p - along(p - a, spanned([a, b, c]));
    }
    let nearer =
        |u: Point, v: Point| if (u - v).dot(u + v - p * 2.0) < Exact::ZERO { u } else { v };
    [[a, b], [b, c], [c, a]].map(|edge| on_segment(edge, p)).into_iter().reduce(nearer).unwrap()
}

pub fn nearest_pair([a, b, c, d]: [Point; 4]) -> [Point; 2] {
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

pub fn between_segments(points: [Point; 4]) -> Exact {
    let [p, q] = nearest_pair(points);
    (p - q).length()
}

pub fn triangle<T: Width>([a, b, c]: [Vector<T, 3>; 3]) -> Triangle<T> {
    Triangle::new(a, b, c)
}

/// Puts ε times the size of a shape beside a result, which may then be off by ε² times that size.
pub fn blurred<T: Width>(result: Point, corners: &[Point]) -> Exacts<4> {
    quat(
        result,
        corners.iter().fold(Exact::ZERO, |size, p| size.max(p.largest())) * T::EPSILON.into(),
    )
}

/// Returns the corners of a large shape in the plane y = 0, and a point near the origin.
pub fn large_and_level<T: Width>(draw: &mut Draw<T>) -> ([Vector<T, 3>; 3], Vector<T, 3>) {
    let size = 1.0 + 1.0 / (64.0 * draw.little());
    let mut flat =
        |x: f64, z: f64| Vector::<f64, 3>::new(x + draw.uniform(-0.3, 0.3), 0.0, z) * size;
    let corners = [flat(-1.0, -1.0), flat(1.0, -1.0), flat(0.0, 1.0)];
    (
        corners.map(|corner| corner.map(T::from_f64)),
        Vector::from_fn(|_| T::from_f64(draw.uniform(-0.3, 0.3))),
    )
}
