//! Lengths, directions, angles and interpolation, against exact arithmetic.

use alinea::Vector;
use alinea::geometry::Sphere;
use alinea_exact::{Exact, Exacts};

use support::accuracy::{Argument, Draw, Format, Width, cases};
use support::reference::{
    along, angle, axis, flat_angle, flat_turned, lerp, limited, moved, turned,
};
use support::{for_each_width, properties};

fn refracted(v: Exacts<3>, normal: Exacts<3>, eta: Exact) -> Exacts<3> {
    let across = normal.cross(v.cross(normal)) * eta / (normal.dot(normal) * v.length());
    let squared = Exact::ONE - across.dot(across);
    if squared < Exact::ZERO { Exacts::ZERO } else { across - normal.unit() * squared.sqrt() }
}

fn in_any_size<T: Width, const N: usize>() {
    properties! {
        draw;
        3, given v = draw.vector::<N>(), v.length() => v.length();
        3, given v = draw.vector::<N>(), v.length_recip() => Exact::ONE / v.length();
        3, given v = draw.vector::<N>(), v.normalize() => v.unit();
        3, given v = draw.vector::<N>(), v.normalize_and_length() => (v.unit(), v.length());
        3, given (a, b) = (draw.vector::<N>(), draw.vector()), a.distance(b) => (a - b).length();
        4, given (v, a) = (draw.vector::<N>(), draw.vector()), v.project_onto(a) => along(v, a);
        4, given (v, a) = (draw.vector::<N>(), draw.vector()), v.reject_from(a) => v - along(v, a);
        4, given (v, a) = (draw.vector::<N>(), draw.unit()), v.project_onto_normalized(a) => along(v, a);
        4, given (v, a) = (draw.vector::<N>(), draw.unit()), v.reject_from_normalized(a) => v - along(v, a);
        4, given (v, a) = (draw.vector::<N>(), draw.unit()), v.reflect(a) => v - along(v, a) * 2.0;
        4, given (v, a) = (draw.vector::<N>(), draw.unit()), v.orthonormalize(a) => (v - along(v, a)).unit();
        3, given (a, b, d) = (draw.vector::<N>(), draw.vector(), draw.number()), a.move_towards(b, d) => moved(a, b, d);
        3, given (v, low, high) = (draw.vector::<N>(), draw.length(), draw.length()),
            v.clamp_length(low, high) => v.unit() * v.length().max(low).min(high);
        3, given (a, b) = (draw.vector::<N>(), draw.vector()), a.angle_between(b) => angle(a, b);
        1, given (a, b) = (draw.vector::<N>(), draw.vector()), a.midpoint(b) => (a + b) / 2.0;
        2, given (a, b, t) = (draw.vector::<N>(), draw.vector(), draw.between()), a.lerp(b, t) => lerp(a, b, t);
        2, given (a, b, t) = (draw.vector::<N>(), draw.vector(), draw.parameter()),
            a.lerp_monotonic(b, t) => lerp(a, b, t);
        // Plain products, which hold while their terms are in range.
        4, given (a, b) = (draw.tame(2).vector::<N>(), draw.vector()), a.dot(b) => a.dot(b);
        3, given (a, b) = (draw.tame(2).vector::<N>(), draw.vector()), a.distance_squared(b) => (a - b).dot(a - b);
        3, given v = draw.tame(2).vector::<N>(), (v.length_fast(), v.normalize_fast()) => (v.length(), v.unit());
    }
}

fn lengths_and_directions<T: Width>() {
    in_any_size::<T, 3>();
    in_any_size::<T, 4>();
    in_any_size::<T, 7>();
}

/// The reference has no infinity, so a number far beyond the range stands in for it.
fn limits_of_endless_vectors<T: Width, const N: usize>() {
    let Format { epsilon, least, max } = Format::of::<T>();
    for case in 0..cases() {
        let draw = &mut Draw::<T>::new(case);
        let (start, mut endless, reach) =
            (draw.tame(1).vector::<N>(), draw.vector::<N>(), draw.length());
        let mut far = endless.exact();
        for _ in 0..draw.random.usize(1..3) {
            let (i, sign) = (draw.random.usize(..N), [T::ONE, T::NEG_ONE][draw.random.usize(..2)]);
            (endless[i], far.0[i]) = (T::INFINITY * sign, max * max * max * sign.into());
        }
        let (limited, arrived) =
            (far.unit() * reach.into(), moved(start.exact(), far, reach.into()));
        for (found, expected, size) in [
            (endless.clamp_length_max(reach), limited, reach),
            (endless.clamp_length(reach, reach), limited, reach),
            (start.move_towards(endless, reach), arrived, reach + start.length()),
            (Sphere::new(start, reach).closest_point(endless), arrived, reach + start.length()),
        ] {
            let error = (found.exact() - expected).largest();
            assert!(
                error <= epsilon * size.into() * 2.0 + least,
                "case {case}: {found}, not {expected:?}"
            );
        }
        let stays = [
            endless.clamp_length_min(reach),
            endless.move_towards(start, reach),
            endless.move_towards(endless, reach),
            start.move_towards(endless, T::INFINITY),
            endless.map(|x| x.move_towards(x, reach)),
        ];
        assert_eq!(stays, [endless; 5], "case {case}");
        let spoiled = Vector::<T, 2>::new(T::INFINITY, T::NAN);
        assert!(spoiled.clamp_length_max(reach).x.is_nan());
        assert!(Vector::<T, 2>::ZERO.move_towards(spoiled, reach).x.is_nan());
    }
}

fn infinite_elements_give_the_direction<T: Width>() {
    limits_of_endless_vectors::<T, 2>();
    limits_of_endless_vectors::<T, 3>();
    limits_of_endless_vectors::<T, 4>();
}

fn in_the_plane<T: Width>() {
    properties! {
        draw;
        3, given v = draw.vector::<2>(), v.to_polar() => (v.length(), v[1].atan2(v[0]));
        3, given (r, a) = (draw.number(), draw.angle()), Vector::<T, 2>::from_polar(r, a) => flat_turned(axis(0) * r, a);
        3, given (v, a) = (draw.vector::<2>(), draw.angle()), v.rotate_angle(a) => flat_turned(v, a);
        3, given (a, b) = (draw.vector::<2>(), draw.vector()), a.angle_to(b) => flat_angle(a, b);
        3, given (a, b) = (draw.vector::<2>(), draw.vector()), a.angle_between(b) => angle(a, b);
        2, given (a, b) = (draw.tame(2).vector::<2>(), draw.vector()), a.perp_dot(b) => a[0] * b[1] - a[1] * b[0];
        4, given (a, b, most) = (draw.vector::<2>(), draw.vector(), draw.angle()), a.rotate_towards(b, most) => {
            let whole = flat_angle(a, b);
            flat_turned(a, limited(most, whole.abs()) * whole / whole.abs())
        };
    }
}

fn in_space<T: Width>() {
    properties! {
        draw;
        2, given [a, b] = draw.tame(2).points(), a.cross(b) => a.cross(b);
        4, given (v, k, a) = (draw.vector::<3>(), draw.unit(), draw.angle()), v.rotate_axis(k, a) => turned(v, k, a);
        3, given (v, a) = (draw.vector::<3>(), draw.angle()),
            [v.rotate_x(a), v.rotate_y(a), v.rotate_z(a)] => [0, 1, 2].map(|i| turned(v, axis(i), a));
        3, given ([a, b], k) = {
            let axis = draw.tame(1).unit::<3>();
            let (x, y) = axis.any_orthonormal_pair();
            ([(); 2].map(|()| draw.vector::<2>()).map(|v| x * v.x + y * v.y), axis)
        }, a.angle_to(b, k) => {
            a.unit().cross(b.unit()).dot(k).atan2(a.unit().dot(b.unit()))
        };
        5, given ([a, b], most) = (draw.points(), draw.angle()),
            a.rotate_towards(b, most) => turned(a, a.cross(b), limited(most, angle(a, b)));
        6, given ([a, b], t) = (draw.points(), draw.parameter()), a.slerp(b, t) => {
            turned(a.unit(), a.cross(b), angle(a, b) * t) * (a.length() * (Exact::ONE - t) + b.length() * t)
        };
        4, given (v, n, eta) = {
            let (v, n) = (draw.unit::<3>(), draw.unit());
            let eta = if draw.random.bool() { T::from_f64(draw.uniform(0.3, 3.0)) } else { draw.length() };
            (v, if v.dot(n) > T::ZERO { -n } else { n }, eta)
        }, v.refract(n, eta) => refracted(v, n, eta);
        4, given v = draw.unit::<3>(), {
            let (a, b) = v.any_orthonormal_pair();
            (a.cross(b), b.cross(v) - a + v, v.any_orthogonal_vector().normalize().dot(v) + T::ONE)
        } => (v, v, Exact::ONE);
        3, given (r, up, round) = (draw.number(), draw.angle(), draw.angle()),
            Vector::<T, 3>::from_spherical(r, up, round) => turned(turned(axis(2) * r, axis(0), -up), axis(1), round);
        1, given v = draw.vector::<4>(), v.project() => Exacts([v[0], v[1], v[2]]) / v[3];
    }
    properties! {
        draw, Elements;
        3, given v = draw.vector::<3>(), v.to_spherical() => {
            let longitude = if v[0].is_zero() && v[2] < Exact::ZERO { Exact::UNDEFINED } else { v[0].atan2(v[2]) };
            (v.length(), v[1].atan2(Exacts([v[0], v[2]]).length()), longitude)
        };
    }
}

for_each_width!(
    lengths_and_directions,
    infinite_elements_give_the_direction,
    in_the_plane,
    in_space
);
