//! Closest points of segments and rays, against exact arithmetic.

use alinea::Vector;
use alinea::geometry::{Ray, Segment};
use alinea_exact::{Exact, Exacts};

use crate::reference::{
    between_segments, blurred, large_and_level, nearest_pair, on_ray, on_segment, on_triangle,
    triangle,
};
use support::accuracy::{Argument, Draw, Width};
use support::{for_each_width, properties};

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

for_each_width!(segments_and_large_shapes, long_segments_and_rays);
