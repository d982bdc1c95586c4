//! Vectors and quaternions in exact arithmetic, which the references of many formulas are made of.

use alinea_exact::{Exact, Exacts, Square};

pub fn along<const N: usize>(v: Exacts<N>, axis: Exacts<N>) -> Exacts<N> {
    if axis.largest().is_zero() { axis } else { axis * v.dot(axis) / axis.dot(axis) }
}

pub fn angle<const N: usize>(a: Exacts<N>, b: Exacts<N>) -> Exact {
    let (a, b) = (a.unit(), b.unit());
    (a - b).length().atan2((a + b).length()) * 2.0
}

pub fn lerp<const N: usize>(a: Exacts<N>, b: Exacts<N>, t: Exact) -> Exacts<N> {
    a * (Exact::ONE - t) + b * t
}

pub fn moved<const N: usize>(from: Exacts<N>, to: Exacts<N>, distance: Exact) -> Exacts<N> {
    if (to - from).length() <= distance { to } else { from + (to - from).unit() * distance }
}

pub fn flat_angle(a: Exacts<2>, b: Exacts<2>) -> Exact {
    let (a, b) = (a.unit(), b.unit());
    (a[0] * b[1] - a[1] * b[0]).atan2(a.dot(b))
}

pub fn flat_turned(v: Exacts<2>, angle: Exact) -> Exacts<2> {
    let (sin, cos) = angle.sin_cos();
    v * cos + Exacts([-v[1], v[0]]) * sin
}

/// Limits a turn to the angle left to the target, and to its opposite.
pub fn limited(turn: Exact, angle: Exact) -> Exact {
    turn.min(angle).max(angle - Exact::pi())
}

pub fn axis<const N: usize>(index: usize) -> Exacts<N> {
    Exacts(std::array::from_fn(|i| Exact::from(f64::from(i == index))))
}

pub type Quat = Exacts<4>;

pub fn xyz(q: Quat) -> Exacts<3> {
    Exacts([q[0], q[1], q[2]])
}

pub fn quat(v: Exacts<3>, w: Exact) -> Quat {
    Exacts([v[0], v[1], v[2], w])
}

pub fn conjugate(q: Quat) -> Quat {
    quat(-xyz(q), q[3])
}

pub fn product(a: Quat, b: Quat) -> Quat {
    let (u, v) = (xyz(a), xyz(b));
    quat(v * a[3] + u * b[3] + u.cross(v), a[3] * b[3] - u.dot(v))
}

pub fn rotated(q: Quat, v: Exacts<3>) -> Exacts<3> {
    xyz(product(product(q, quat(v, Exact::ZERO)), conjugate(q))) / q.dot(q)
}

pub fn matrix_of(q: Quat) -> Square<3> {
    Square([0, 1, 2].map(|i| rotated(q, axis(i))))
}

pub fn about(axis: Exacts<3>, angle: Exact) -> Quat {
    let (sin, cos) = (angle / 2.0).sin_cos();
    quat(if sin.is_zero() { Exacts::ZERO } else { axis.unit() * sin }, cos)
}

pub fn turned(v: Exacts<3>, axis: Exacts<3>, angle: Exact) -> Exacts<3> {
    rotated(about(axis, angle), v)
}

pub fn ln(q: Quat) -> Quat {
    let angle = xyz(q).length().atan2(q[3]);
    quat(if angle.is_zero() { Exacts::ZERO } else { xyz(q).unit() * angle }, q.length().ln())
}

pub fn beside(q: Quat, other: Quat) -> Quat {
    if q.dot(other) < Exact::ZERO { -q } else { q }
}
