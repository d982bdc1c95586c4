//! Quaternions.

use std::hint::black_box;

use super::math::*;
use super::{point, turn};
use crate::job::{Job, folding, items, mapping};

pub fn jobs() -> Vec<Job> {
    let pairs = || items(|i| (turn(i), turn(i + 1000)));
    let (parent, share) = black_box((turn(5000), 0.3));
    vec![
        mapping("rotate points", items(|i| (turn(i), point(i))), |(q, p)| q * p, |p| p.x),
        mapping("rotate a mesh", items(point), move |p| parent * p + Vec3::Y, |p| p.x),
        mapping("nlerp", pairs(), move |(a, b)| a.lerp(b, share), |q| q.x),
        mapping("slerp", pairs(), move |(a, b)| a.slerp(b, share), |q| q.x),
        mapping(
            "turrets on target",
            items(|i| (Quat::from_rotation_y(point(i).x.atan2(point(i).z)), point(i))),
            move |(q, way)| q.slerp(Quat::from_rotation_y(way.x.atan2(way.z)), share),
            |q| q.y,
        ),
        mapping("turn towards", pairs(), move |(a, b)| a.rotate_towards(b, share), |q| q.x.abs()),
        mapping("angle between rotations", pairs(), |(a, b)| a.angle_between(b), |angle| angle),
        mapping(
            "angular velocity",
            pairs(),
            |(a, b)| (b * a.inverse()).to_axis_angle(),
            |(_, angle)| angle,
        ),
        mapping(
            "from Euler angles",
            items(point),
            |angles| Quat::from_euler(EulerRot::YXZ, angles.x, angles.y, angles.z),
            |q| q.x,
        ),
        mapping("to Euler angles", items(turn), |q| q.to_euler(EulerRot::YXZ), |(yaw, _, _)| yaw),
        mapping(
            "from matrices",
            items(|i| Mat3::from_quat(turn(i))),
            |m| Quat::from_mat3(&m),
            |q| q.x.abs(),
        ),
        mapping(
            "align to the ground",
            items(|i| (point(i) + Vec3::Y).normalize()),
            |normal| Quat::from_rotation_arc(Vec3::Y, normal),
            |q| q.x,
        ),
        folding(
            "spin",
            (Quat::IDENTITY, items(point)),
            move |q, spin| (Quat::from_axis_angle(Vec3::Y, spin.x * share) * q).normalize(),
            |q| q.w,
        ),
    ]
}
