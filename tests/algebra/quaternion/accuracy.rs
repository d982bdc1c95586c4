//! Quaternions and their rotation matrices, against exact arithmetic.

use alinea::{EulerRot, Matrix, Quaternion};
use alinea_exact::{Exact, Exacts};

use support::accuracy::Width;
use support::reference::{
    Quat, about, angle, axis, beside, conjugate, flat_angle, lerp, limited, ln, matrix_of, product,
    quat, rotated, xyz,
};
use support::{for_each_width, properties};

fn exp(q: Quat) -> Quat {
    about(xyz(q), xyz(q).length() * 2.0) * q[3].exp()
}

fn arc(from: Quat, to: Quat, t: Exact) -> Quat {
    product(from.unit(), exp(ln(product(conjugate(from.unit()), to.unit())) * t))
}

fn arc_between(a: Exacts<3>, b: Exacts<3>) -> Quat {
    about(a.cross(b), angle(a, b))
}

fn squad([before, start, end, after]: [Quat; 4], t: Exact) -> Quat {
    let control = |key: Quat, others: [Quat; 2]| {
        let [a, b] = others.map(|other| ln(product(conjugate(key), beside(other, key)).unit()));
        product(key, exp((a + b) / -4.0))
    };
    let end = beside(end, start);
    let inner = arc(control(start, [before, end]), control(end, [start, after]), t);
    arc(arc(start, end, t), inner, t * (Exact::ONE - t) * 2.0)
}

fn from_euler(order: EulerRot, angles: [Exact; 3]) -> Quat {
    let name = format!("{order:?}");
    let [a, b, c] =
        [0, 1, 2].map(|i| about(axis(usize::from(name.as_bytes()[i] - b'X')), angles[i]));
    if name.ends_with("Ex") { product(c, product(b, a)) } else { product(a, product(b, c)) }
}

fn algebra<T: Width>() {
    let any = |draw: &mut support::accuracy::Draw<T>| Quaternion::from_vec4(draw.vector());
    properties! {
        draw;
        3, given (a, b) = (any(draw.tame(2)), any(draw)), a * b => product(a, b);
        6, given (q, v) = (draw.tame(1).rotation(), draw.vector::<3>()), q * v => rotated(q, v);
        4, given (q, axis) = (draw.rotation(), draw.vector::<3>()), q.to_swing_twist(axis) => {
            let along = axis.unit() * xyz(q).dot(axis.unit());
            let twist = beside(quat(along, q[3]).unit(), quat(along * Exact::ZERO, Exact::ONE));
            (product(q, conjugate(twist)), twist)
        };
        3, given q = any(draw), q.normalize() => q.unit();
        3, given q = any(draw), q.inverse() => conjugate(q) / q.dot(q);
        4, given q = any(draw), q.ln() => ln(q);
        4, given q = {
            let (top, axis) = (f64::from(T::MAX_EXPONENT + 2) * 2_f64.ln(), draw.unit::<3>());
            let w = [draw.uniform(-top, top), top - draw.uniform(0.0, 1.0), 0.0][draw.random.usize(..3)];
            Quaternion::from_vec4((axis * draw.angle()).extend(T::from_f64(w)))
        }, q.exp() => exp(q);
        5, given (q, power) = (any(draw), draw.parameter()), q.powf(power) => exp(ln(q) * power);
    }
}

fn conversions<T: Width>() {
    properties! {
        draw;
        3, given (k, a) = (draw.unit(), draw.angle()), Quaternion::<T>::from_axis_angle(k, a) => about(k, a);
        4, given (k, a) = (draw.unit(), draw.angle()), Matrix::<T, 3, 3>::from_axis_angle(k, a) => matrix_of(about(k, a));
        3, given v = draw.unit::<3>() * draw.angle(), Quaternion::from_scaled_axis(v) => about(v, v.length());
        2, given a = draw.angle(), {
            [Quaternion::<T>::from_rotation_x, Quaternion::from_rotation_y, Quaternion::from_rotation_z].map(|f| f(a))
        } => [0, 1, 2].map(|i| about(axis(i), a));
        2, given a = draw.angle(), {
            let makers = [Matrix::<T, 3, 3>::from_rotation_x, Matrix::<T, 3, 3>::from_rotation_y, Matrix::<T, 3, 3>::from_rotation_z];
            makers.map(|f| f(a))
        } => [0, 1, 2].map(|i| matrix_of(about(axis(i), a)));
        3, given q = draw.rotation(), q.to_axis_angle() => (xyz(q).unit(), xyz(ln(q)).length() * 2.0);
        3, given q = draw.rotation(), q.to_scaled_axis() => xyz(ln(beside(q, axis(3)))) * 2.0;
        3, given q = draw.rotation(), Matrix::<T, 3, 3>::from_quat(q) => matrix_of(q);
        3, given q = draw.rotation(), {
            let back = Quaternion::from_mat3(&Matrix::<T, 3, 3>::from_quat(q));
            back * back.dot(q).signum()
        } => q;
        4, given [a, b] = draw.points(), Quaternion::from_rotation_arc(a, b) => arc_between(a, b);
        4, given [a, b] = draw.points(), Quaternion::from_rotation_arc_colinear(a, b) => {
            arc_between(a, if a.dot(b) < Exact::ZERO { -b } else { b })
        };
        3, given (a, b) = (draw.vector(), draw.vector()),
            Quaternion::<T>::from_rotation_arc_2d(a, b) => about(axis(2), flat_angle(a, b));
    }
}

fn euler_angles<T: Width>() {
    for order in EulerRot::ALL.into_iter().skip(T::FRACTION_BITS as usize % 2).step_by(2) {
        properties! {
            draw;
            3, given [a, b, c] = [(); 3].map(|()| draw.angle()), {
                (Quaternion::<T>::from_euler(order, a, b, c), Matrix::<T, 3, 3>::from_euler(order, a, b, c))
            } => (from_euler(order, [a, b, c]), matrix_of(from_euler(order, [a, b, c])));
            // The angles themselves are not unique at a pole; the rotation that they make is.
            6, given q = Quaternion::<T>::from_euler(order, draw.angle(), draw.angle(), draw.angle()), {
                let (a, b, c) = q.to_euler(order);
                beside(from_euler(order, [a, b, c].map(T::into)), support::accuracy::Argument::exact(&q))
            } => q.unit();
        }
    }
}

fn interpolation<T: Width>() {
    properties! {
        draw;
        3, given (a, b) = (draw.rotation(), draw.rotation()), a.angle_between(b) => angle(a, beside(b, a)) * 2.0;
        3, given (a, b, t) = (draw.rotation(), draw.rotation(), draw.parameter()),
            a.lerp(b, t) => lerp(a, beside(b, a), t).unit();
        5, given (a, b, t) = (draw.rotation(), draw.rotation(), draw.parameter()), a.slerp(b, t) => arc(a, beside(b, a), t);
        5, given (a, b, t) = (draw.rotation(), draw.rotation(), draw.parameter()), a.slerp_long(b, t) => arc(a, b, t);
        5, given (a, b, most) = (draw.rotation(), draw.rotation(), draw.angle()), {
            let turned = a.rotate_towards(b, most);
            if turned == b { b * a.dot(b).signum() } else { turned }
        } => {
            let whole = angle(a, beside(b, a)) * 2.0;
            arc(a, beside(b, a), limited(most, whole) / whole)
        };
        8, given (keys, t) = ([(); 4].map(|()| draw.rotation()), draw.between()), Quaternion::squad(keys, t) => squad(keys, t);
        4, given (q, w, dt) = (draw.rotation(), draw.unit::<3>() * draw.angle(), draw.parameter()), {
            (q.integrate(w, dt), q.integrate_local(w, dt))
        } => {
            let step = about(w, w.length() * dt);
            (product(step, q).unit(), product(q, step).unit())
        };
    }
}

for_each_width!(algebra, conversions, euler_angles, interpolation);
