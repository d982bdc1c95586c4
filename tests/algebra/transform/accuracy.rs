//! Affine transforms and dual quaternions, against exact arithmetic.

use alinea::{Affine, DualQuaternion, Matrix, Vector};
use alinea_exact::{Exact, Exacts, Square};

use support::accuracy::{Draw, Width};
use support::reference::{
    Quat, about, along, axis, beside, conjugate, flat_turned, lerp, ln, matrix_of, product, quat,
    rotated, xyz,
};
use support::{for_each_width, properties};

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

for_each_width!(parts, rigid_motions);
