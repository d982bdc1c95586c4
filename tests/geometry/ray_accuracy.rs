//! Ray casts: hit or miss exactly as the reference says, and at the right place.

use alinea::Vector;
#[cfg(feature = "cuda")]
use alinea::device::{Device, Error};
use alinea::geometry::{Aabb, Plane, Ray, Sphere, Triangle};
use alinea_exact::{Exact, Exacts};

use crate::reference::spanned;
use support::accuracy::{Argument, Draw, Format, Style, Width, assert_no_faults, cases};
use support::{for_each_width, properties};

type Point = Exacts<3>;

/// Returns a ray that starts on, or aims at, a corner, an edge or the middle of these points.
fn ray_at<T: Width>(draw: &mut Draw<T>, [a, b, c]: [Vector<T, 3>; 3]) -> Ray<T> {
    let whole = draw.style == Style::Whole;
    let mut part =
        || if whole { T::from_f64(f64::from(draw.random.u8(..5)) / 4.0) } else { draw.between() };
    let (target, other) = (a.lerp(b, part()).lerp(c, part()), draw.vector());
    match draw.random.u8(..6) {
        0 => Ray::new(target, other),
        1 => Ray::new(other, draw.vector()),
        _ => Ray::new(other, target * T::from_f64(0.5) - other * T::from_f64(0.5)),
    }
}

/// Returns the parameter where the line crosses the plane, and the weights of the corners there.
fn crossing([origin, direction]: [Point; 2], [a, b, c]: [Point; 3]) -> (Exact, Point) {
    let volume = |p, q| spanned([origin, p, q]).dot(direction);
    let (normal, volumes) =
        (spanned([a, b, c]), Exacts([volume(b, c), volume(c, a), volume(a, b)]));
    ((a - origin).dot(normal) / direction.dot(normal), volumes / direction.dot(normal))
}

fn triangles<T: Width>() {
    let (format, mut counts) = (Format::of::<T>(), [0; 3]);
    let steady = if size_of::<T>() == 4 { 32.0 } else { 256.0 };
    let faults: Vec<_> = (0..cases() * 8)
        .filter_map(|case| {
            let draw = &mut Draw::<T>::new(case);
            let corners = draw.points();
            let (ray, [a, b, c]) = (ray_at(draw, corners), corners);
            let found = ray.try_intersect_triangle(Triangle::new(a, b, c));
            let (line, corners) = ([ray.origin, ray.direction].exact(), corners.exact());
            let (t, weights) = crossing(line, corners);
            let least = weights.0.into_iter().fold(Exact::ONE, Exact::min);

            // What rounding to twice the digits does to a weight. From 1/64 the triangle is edge on.
            let [a, b, c] = corners;
            let mut edges = [a - b, b - c, c - a].map(Exacts::length);
            edges.sort_by(|a, b| a.partial_cmp(b).unwrap());
            let reach = (a - line[0]).length() + edges[2];
            let approach = spanned(corners).dot(line[1].unit()).abs();
            let blur = reach * edges[2] / approach * format.epsilon * format.epsilon * 256.0;
            let hits = least >= Exact::ZERO && t >= Exact::ZERO;
            counts[usize::from(hits) + usize::from(hits && (least.is_zero() || t.is_zero()))] += 1;

            let right = match found {
                None => !(hits && t < format.max && blur < Exact::from(1.0 / 64.0)),
                Some((found_t, found_weights)) => {
                    let t_error = (t.abs() * steady * format.epsilon + format.least)
                        + blur * reach / line[1].length();
                    let weight_error = blur / format.epsilon / 32.0 + format.epsilon * 64.0;
                    least >= -blur
                        && (found_t.into() - t).abs() <= t_error
                        && (found_weights.exact() - weights).largest() <= weight_error
                        && found_weights.min_element() >= T::ZERO
                }
            };
            (!right).then(|| {
                format!(
                    "case {case}: {ray:?} at {corners:?} gave {found:?}, not {t:?} and {weights:?}"
                )
            })
        })
        .collect();
    assert_no_faults(faults);
    assert!(
        counts.iter().all(|&count| count > cases() / 4),
        "misses, hits and touches: {counts:?}"
    );
}

/// Returns a span's ends as separate results. A miss is at -1.
fn reported<T: Width>(span: Option<(T, T)>) -> [T; 2] {
    span.map_or([T::NEG_ONE; 2], |(enter, exit)| [enter, exit])
}

fn ahead(enter: Exact, exit: Exact) -> [Exact; 2] {
    if enter > exit || exit < Exact::ZERO {
        [-Exact::ONE; 2]
    } else {
        [enter.max(Exact::ZERO), exit]
    }
}

fn through_ball<T: Width>(
    [origin, direction]: [Point; 2],
    center: Point,
    radius: Exact,
) -> [Exact; 2] {
    let (speed, middle) = (direction.dot(direction), (center - origin).dot(direction));
    let moment = (center - origin).cross(direction);
    let squared = radius * radius * speed - moment.dot(moment);
    if squared < Exact::ZERO {
        // Within the rounding of twice the digits, a miss may count as a touch.
        let Format { epsilon, .. } = Format::of::<T>();
        let blur = ((center - origin).length() + radius) * epsilon * epsilon * 256.0;
        let clear = moment.length() > (radius + blur) * speed.sqrt();
        return [if clear { -Exact::ONE } else { Exact::UNDEFINED }; 2];
    }
    ahead((middle - squared.sqrt()) / speed, (middle + squared.sqrt()) / speed)
}

fn through_box<T: Width>([origin, direction]: [Point; 2], [a, b]: [Point; 2]) -> [Exact; 2] {
    let (mut enter, mut exit) = (-Exact::ONE, Exact::ONE.ldexp(9999));
    for i in 0..3 {
        let [low, high] = [a[i].min(b[i]) - origin[i], a[i].max(b[i]) - origin[i]];
        if !direction[i].is_zero() {
            let [low, high] = [low / direction[i], high / direction[i]];
            (enter, exit) = (enter.max(low.min(high)), exit.min(low.max(high)));
        } else if low > Exact::ZERO || high < Exact::ZERO {
            exit = -Exact::ONE;
        }
    }
    // Within rounding, a miss may count as a touch.
    let grazes = enter > exit && enter < exit * (Format::of::<T>().epsilon * 8.0 + 1.0);
    if grazes { [Exact::UNDEFINED; 2] } else { ahead(enter, exit) }
}

fn balls_boxes_and_planes<T: Width>() {
    let aimed = |draw: &mut Draw<T>| {
        let [a, b] = draw.points();
        let ray = ray_at(draw, [a, b, a.min(b)]);
        ([ray.origin, ray.direction], [a, b])
    };
    properties! {
        draw;
        4, given (([o, d], [c, _]), r) = (aimed(draw), draw.length()),
            reported(Ray::new(o, d).try_intersect_sphere(Sphere::new(c, r))) => through_ball::<T>([o, d], c, r);
    }
    properties! {
        draw, Elements;
        3, given ([o, d], corners) = aimed(draw),
            reported(Ray::new(o, d).try_intersect_aabb(Aabb::from_points(corners))) => through_box::<T>([o, d], corners);
    }
    properties! {
        draw;
        3, given ([o, d], normal, offset) = (draw.points(), draw.unit(), draw.number()), {
            reported(Ray::new(o, d).try_intersect_plane(Plane { normal, offset }).map(|t| (t, t)))
        } => {
            let t = -(normal.dot(o) + offset) / normal.dot(d);
            ahead(t, t)
        };
    }
}

/// With whole numbers nothing is rounded, so touching a ball or a box must count.
fn touching_is_meeting<T: Width>() {
    let (random, mut touches) = (&mut fastrand::Rng::with_seed(1), 0);
    for _ in 0..cases() * 20 {
        let mut whole =
            |reach: i64| Vector::<T, 3>::from_fn(|_| T::from_i64(random.i64(-reach..=reach)));
        let (origin, direction, center, corner) = (whole(3), whole(2), whole(3), whole(3));
        let (ray, line) = (Ray::new(origin, direction), [origin, direction].exact());
        if direction == Vector::ZERO {
            continue;
        }
        let radius = T::from_i64(random.i64(0..=3));
        let [enter, exit] = through_ball::<T>(line, center.exact(), radius.into());
        let found = ray.try_intersect_sphere(Sphere::new(center, radius));
        assert_eq!(found.is_some(), exit >= Exact::ZERO, "{ray:?} at {center} and {radius}");
        touches += usize::from(enter == exit && found.is_some());
        let exit = through_box::<T>(line, [center, corner].exact())[1];
        assert_eq!(
            ray.try_intersect_aabb(Aabb::from_points([center, corner])).is_some(),
            exit >= Exact::ZERO
        );
    }
    assert!(touches > cases() / 10, "only {touches} rays touch");
}

#[cfg(feature = "cuda")]
type Cast<T> = fn(&Device, &[Ray<T>], &[Triangle<T>], &[T]) -> Result<Vec<Vector<T, 3>>, Error>;

/// A GPU starts with a quick test for a miss, which must never cull a ray that grazes.
#[cfg(feature = "cuda")]
fn a_gpu_finds_the_same_hits<T: Width + alinea::Element<Scalar = T>>(cast: Cast<T>) {
    let (mut rays, mut faces, mut radii, mut expected) = (vec![], vec![], vec![], vec![]);
    for case in 0..cases() * 16 {
        let draw = &mut Draw::<T>::new(case);
        let [a, b, c] = draw.points();
        let ray = ray_at(draw, [a, b, if case % 5 < 2 { a.min(b) } else { c }]);
        let off = T::from_f64(1.0 + draw.little() * draw.uniform(-1.0, 1.0));
        let radius = ray.closest_point(c).distance(c) * off;
        expected.push(Vector::from_array([
            ray.checked_intersect_sphere(Sphere::new(c, radius)).0.0,
            ray.checked_intersect_aabb(Aabb::new(a.min(b), a.max(b))).0.0,
            ray.checked_intersect_triangle(Triangle::new(a, b, c)).0.0,
        ]));
        rays.push(ray);
        faces.push(Triangle::new(a, b, c));
        radii.push(radius);
    }
    for shape in 0..3 {
        let hits = expected.iter().filter(|t| t[shape].is_finite()).count();
        assert!((rays.len() / 8..rays.len() * 7 / 8).contains(&hits), "{hits} hit shape {shape}");
    }
    support::devices::on_every_driver(|gpu| {
        for (case, found) in cast(gpu, &rays, &faces, &radii)?.into_iter().enumerate() {
            assert_eq!(found, expected[case], "case {case}");
        }
        Ok(())
    });
}

#[cfg(feature = "cuda")]
#[test]
fn a_gpu_skips_only_misses() {
    macro_rules! cast {
        () => {
            |gpu, rays, faces, radii| {
                let (ray, face, radius) =
                    (gpu.upload(rays)?, gpu.upload(faces)?, gpu.upload(radii)?);
                let mut found = gpu.zeros::<Vector<_, 3>, alinea::batch::Aos>(rays.len())?;
                alinea::fuse!(|mut found, ray, face, radius| {
                    let (a, b) = (face.a, face.b);
                    found = Vector::from_array([
                        ray.checked_intersect_sphere(Sphere::new(face.c, radius)).0.0,
                        ray.checked_intersect_aabb(Aabb::new(a.min(b), a.max(b))).0.0,
                        ray.checked_intersect_triangle(face).0.0,
                    ]);
                })?;
                found.to_vec()
            }
        };
    }
    a_gpu_finds_the_same_hits::<f32>(cast!());
    a_gpu_finds_the_same_hits::<f64>(cast!());
}

for_each_width!(triangles, balls_boxes_and_planes, touching_is_meeting);
