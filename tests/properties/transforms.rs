//! Matrix products, affine transforms and rigid motions.

use alinea::{Affine, DualQuaternion, Matrix, Vector};
use alinea_exact::{Exact, Exacts, Square};

use crate::draw::Draw;
use crate::rotations::{
    Quat, about, beside, conjugate, ln, matrix_of, product, quat, rotated, xyz,
};
use crate::value::Width;
use crate::vectors::{along, axis, flat_turned, lerp};

fn affine<T: Width, const N: usize>(draw: &mut Draw<T>) -> Affine<T, N> {
    Affine { matrix: draw.matrix(), translation: draw.vector() }
}

fn products<T: Width>() {
    properties! {
        draw, Elements;
        2, given (m, v) = (draw.tame(2).matrix::<4>(), draw.vector::<4>()), (m * v, v * m) => (m * v, m.transpose() * v);
        2, given (a, b) = (draw.tame(2).matrix::<3>(), draw.matrix::<3>()), a * b => a * b;
        2, given (a, b) = (affine::<T, 3>(draw.tame(2)), affine::<T, 3>(draw)), a * b => (a.0 * b.0, a.0 * b.1 + a.1);
        2, given (a, v) = (affine::<T, 2>(draw.tame(2)), draw.vector()),
            (a.transform_point2(v), a.transform_vector2(v)) => (a.0 * v + a.1, a.0 * v);
        2, given (m, v) = (draw.tame(2).matrix::<4>(), draw.vector()),
            (m.transform_point3(v), m.transform_vector3(v)) => (xyz(m * quat(v, Exact::ONE)), xyz(m * quat(v, Exact::ZERO)));
    }
    properties! {
        draw;
        3, given (m, v) = {
            let point = draw.vector();
            (draw.tame(5).matrix::<4>(), point)
        }, m.project_point3(v) => xyz(m * quat(v, Exact::ONE)) / (m * quat(v, Exact::ONE))[3];
    }
}

fn scaled<const N: usize>(rotation: Square<N>, scale: Exacts<N>) -> Square<N> {
    Square(std::array::from_fn(|c| rotation.0[c] * scale[c]))
}

fn parts<T: Width>() {
    properties! {
        draw;
        3, given (s, q, t) = (draw.vector(), draw.rotation(), draw.vector()),
            Affine::<T, 3>::from_scale_rotation_translation(s, q, t) => (scaled(matrix_of(q), s), t);
        12, given a = Affine::<T, 3>::from_scale_rotation_translation(draw.vector(), draw.rotation(), draw.vector()), {
            let (s, q, t) = a.try_to_scale_rotation_translation().expect("no shear");
            Affine::<T, 3>::from_scale_rotation_translation(s, q, t)
        } => a;
        2, given (s, angle, t) = (draw.vector(), draw.angle(), draw.vector()), {
            Affine::<T, 2>::from_scale_angle_translation(s, angle, t)
        } => (scaled(Square([0, 1].map(|i| flat_turned(axis(i), angle))), s), t);
        6, given a = Affine::<T, 2>::from_scale_angle_translation(draw.vector(), draw.angle(), draw.vector()), {
            let (s, angle, t) = a.to_scale_angle_translation();
            Affine::<T, 2>::from_scale_angle_translation(s, angle, t)
        } => a;
        6, given a = {
            let rotation = Matrix::<T, 3, 3>::from_quat(draw.rotation());
            let scale = Vector::from_fn(|_| T::from_f64(draw.uniform(0.7, 2.0)));
            Affine { matrix: rotation.mul_diagonal_scale(scale), translation: draw.vector() }
        }, a.inverse() => {
            let inverse = a.0.inverse_and_determinant().0;
            (inverse, -(inverse * a.1))
        };
    }
}

type Motion = [Quat; 2];

fn motion<T: Width>(draw: &mut Draw<T>) -> DualQuaternion<T> {
    DualQuaternion::from_rotation_translation(draw.rotation(), draw.tame(1).vector())
}

fn motion_of(rotation: Quat, translation: Exacts<3>) -> Motion {
    [rotation, product(quat(translation, Exact::ZERO), rotation) / 2.0]
}

fn translation([real, dual]: Motion) -> Exacts<3> {
    xyz(product(dual, conjugate(real))) * 2.0 / real.dot(real)
}

fn composed(a: Motion, b: Motion) -> Motion {
    [product(a[0], b[0]), product(a[0], b[1]) + product(a[1], b[0])]
}

fn normalized(motion: Motion) -> Motion {
    motion_of(motion[0].unit(), translation(motion))
}

fn aligned(motion: Motion, with: Motion) -> Motion {
    if beside(motion[0], with[0]) == motion[0] { motion } else { motion.map(|q| -q) }
}

/// Turns about the screw's fixed line, and slides along it.
fn screw(a: Motion, b: Motion, t: Exact) -> Motion {
    let whole = composed(normalized(a).map(conjugate), normalized(aligned(b, a)));
    let (turn, shift) = (xyz(ln(whole[0])) * 2.0, translation(whole));
    if turn.largest().exponent() < -200 {
        return composed(a, motion_of(axis(3), shift * t));
    }
    let ((sin, cos), slide) = ((turn.length() / 2.0).sin_cos(), along(shift, turn));
    let pivot = (shift - slide + turn.unit().cross(shift) * cos / sin) / 2.0;
    let part = about(turn, turn.length() * t);
    composed(a, motion_of(part, pivot - rotated(part, pivot) + slide * t))
}

fn rigid_motions<T: Width>() {
    properties! {
        draw;
        3, given (q, t) = (draw.rotation(), draw.vector()), DualQuaternion::from_rotation_translation(q, t) => motion_of(q, t);
        4, given m = motion(draw), m.to_rotation_translation() => (m[0], translation(m));
        6, given (m, p) = (motion(draw), draw.vector()), m.transform_point3(p) => rotated(m[0], p) + translation(m);
        3, given (a, b) = (motion(draw), motion(draw)), a * b => composed(a, b);
        4, given m = DualQuaternion {
            real: alinea::Quaternion::from_vec4(draw.vector()),
            dual: alinea::Quaternion::from_vec4(draw.vector()),
        }, m.normalize() => normalized(m);
        5, given (a, b, t) = (motion(draw), motion(draw), draw.between()),
            a.lerp(b, t) => normalized([0, 1].map(|i| lerp(a[i], aligned(b, a)[i], t)));
        10, given (a, b, t) = (motion(draw), motion(draw), draw.parameter()), {
            let motion = a.sclerp(b, t);
            // Each translation takes part at every `t`, so the error is relative to both.
            (motion.real, motion.dual.to_vec4().resize::<5>(a.dual.length() + b.dual.length()))
        } => {
            let ([real, dual], size) = (screw(a, b, t), a[1].length() + b[1].length());
            (real, Exacts([dual[0], dual[1], dual[2], dual[3], size]))
        };
    }
}

in_both_widths!(products, parts, rigid_motions);
