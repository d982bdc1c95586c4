//! Distances and closest points of planes and spheres, against exact arithmetic.

use alinea::Vector;
use alinea::geometry::{Plane, Sphere};
use alinea_exact::{Exact, Exacts};

use crate::reference::spanned;
use support::accuracy::{Format, Width};
use support::reference::moved;
use support::{for_each_width, properties};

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

for_each_width!(planes_and_balls);
