//! Poses and solids, against what an engine writes over glam to have them.

use std::hint::black_box;

use alinea::geometry::{Aabb, Capsule, Obb, Ray};
use alinea::transform::{Pose2, Pose3, Rot2, Srt};
use alinea::{Mat3, Quat, Vec3, vec3};

use crate::job::{Job, items, mapping, number};

type TheirPose = (glam::Quat, glam::Vec3);
type TheirSrt = (glam::Vec3, glam::Quat, glam::Vec3);
type TheirObb = (glam::Vec3, glam::Mat3, glam::Vec3);

fn point(i: usize) -> Vec3 {
    vec3(number(3 * i), number(3 * i + 1), number(3 * i + 2))
}

fn pose(i: usize) -> Pose3 {
    Pose3::new(Quat::from_scaled_axis(point(i + 9000) * 1.7), point(i))
}

fn node(i: usize) -> Srt {
    Srt { scale: point(i + 5000) + 2.0, ..pose(i).into() }
}

fn obb(i: usize) -> Obb {
    Obb::new(point(i), Mat3::from_quat(pose(i).rotation), point(i + 5000).abs() * 0.6)
}

fn their_point(point: Vec3) -> glam::Vec3 {
    point.to_array().into()
}

fn their_pose(pose: Pose3) -> TheirPose {
    (glam::Quat::from_array(pose.rotation.to_array()), their_point(pose.translation))
}

fn their_node(node: Srt) -> TheirSrt {
    let (rotation, translation) = their_pose(node.pose());
    (their_point(node.scale), rotation, translation)
}

fn their_obb(obb: Obb) -> TheirObb {
    (
        their_point(obb.center),
        glam::Mat3::from_cols_array(&obb.axes.to_cols_array()),
        their_point(obb.half_size),
    )
}

/// The fifteen axes, with an exit after each.
fn boxes_meet((p, a, own): TheirObb, (q, b, others): TheirObb) -> bool {
    let (turn, offset) = (a.transpose() * b, a.transpose() * (q - p));
    let spread = turn.abs();
    let at = |m: &glam::Mat3, i: usize, j: usize| m.col(j % 3)[i % 3];
    (0..3).all(|i| offset[i].abs() <= own[i] + spread.row(i).dot(others))
        && (0..3).all(|j| offset.dot(turn.col(j)).abs() <= others[j] + spread.col(j).dot(own))
        && (0..3).all(|i| {
            (0..3).all(|j| {
                let reach = own[(i + 1) % 3] * at(&spread, i + 2, j)
                    + own[(i + 2) % 3] * at(&spread, i + 1, j)
                    + others[(j + 1) % 3] * at(&spread, i, j + 2)
                    + others[(j + 2) % 3] * at(&spread, i, j + 1);
                (offset[(i + 2) % 3] * at(&turn, i + 1, j)
                    - offset[(i + 1) % 3] * at(&turn, i + 2, j))
                .abs()
                    <= reach + 1e-6
            })
        })
}

fn segment_distance_squared([a, b]: [glam::Vec3; 2], [c, d]: [glam::Vec3; 2]) -> f32 {
    let (u, v, w) = (b - a, d - c, a - c);
    let (uu, uv, vv, uw, vw) = (u.dot(u), u.dot(v), v.dot(v), u.dot(w), v.dot(w));
    let determinant = uu * vv - uv * uv;
    let s =
        if determinant > 1e-12 { ((uv * vw - vv * uw) / determinant).clamp(0.0, 1.0) } else { 0.0 };
    let t = ((uv * s + vw) / vv).clamp(0.0, 1.0);
    (w + u * ((uv * t - uw) / uu).clamp(0.0, 1.0) - v * t).length_squared()
}

/// A job on our types, and the same on glam's, over the same inputs.
macro_rules! pair {
    ($name:literal, $input:expr, $convert:expr; $ours:expr, $our_probe:expr; $theirs:expr, $their_probe:expr) => {
        (
            mapping($name, items($input), $ours, $our_probe),
            mapping(
                $name,
                items($input).into_iter().map($convert).collect(),
                $theirs,
                $their_probe,
            ),
        )
    };
}

pub fn pairs() -> impl Iterator<Item = (Job, Job)> {
    let (poses, nodes) = (|i| [pose(i), pose(i + 1)], |i| [node(i), node(i + 1)]);
    let flat = |i| Pose2::new(Rot2::from_angle(number(i) * 3.0), point(i).truncate());
    let capsule = |i| Capsule::new(point(i), point(i) + point(i + 700) * 0.6, 0.2);
    let (share, ray) = black_box((0.3, Ray::new(vec3(0.1, 3.0, 0.2), vec3(0.1, -1.0, 0.05))));
    let (origin, direction) = (their_point(ray.origin), their_point(ray.direction));
    [
        pair!("poses: multiply", poses, |two| two.map(their_pose);
            |[a, b]| a * b, |pose| pose.translation.x;
            |[a, b]: [TheirPose; 2]| (a.0 * b.0, a.0 * b.1 + a.1), |pose| pose.1.x),
        pair!("poses: relative", poses, |two| two.map(their_pose);
            |[a, b]| a.inv_mul(b), |pose| pose.translation.x;
            |[a, b]: [TheirPose; 2]| (a.0.inverse() * b.0, a.0.inverse() * (b.1 - a.1)), |pose| pose.1.x),
        pair!("poses: invert", pose, their_pose;
            |pose| pose.inverse(), |pose| pose.translation.x;
            |(q, p): TheirPose| (q.inverse(), q.inverse() * -p), |pose| pose.1.x),
        pair!("2D poses: relative", |i| [flat(i), flat(i + 1)], bytemuck::cast;
            |[a, b]| a.inv_mul(b), |pose| pose.translation.x;
            |[[r, p], [s, q]]: [[glam::Vec2; 2]; 2]| {
                let back = glam::vec2(r.x, -r.y);
                [back.rotate(s), back.rotate(q - p)]
            }, |pose| pose[1].x),
        pair!("nodes: multiply", nodes, |two| two.map(their_node);
            |[a, b]| a * b, |node| node.translation.x;
            |[a, b]: [TheirSrt; 2]| (a.0 * b.0, a.1 * b.1, a.1 * (a.0 * b.2) + a.2), |node| node.2.x),
        pair!("nodes: blend", nodes, |two| two.map(their_node);
            move |[a, b]| a.slerp(b, share), |node| node.rotation.x;
            move |[a, b]: [TheirSrt; 2]| (a.0.lerp(b.0, share), a.1.slerp(b.1, share), a.2.lerp(b.2, share)), |node| node.1.x),
        pair!("oriented boxes meet", |i| [obb(i), obb(i + 1)], |two| two.map(their_obb);
            |[a, b]| a.intersects_obb(b), f32::from;
            |[a, b]: [TheirObb; 2]| boxes_meet(a, b), f32::from),
        pair!("ray and oriented box", obb, their_obb;
            move |obb| ray.try_intersect_obb(obb).map(|span| span.0), |t| t.unwrap_or(-1.0);
            move |(center, axes, half): TheirObb| {
                let (from, along) = (axes.transpose() * (origin - center), axes.transpose() * direction);
                let (a, b) = ((-half - from) / along, (half - from) / along);
                let (enter, exit) = (a.min(b).max_element().max(0.0), a.max(b).min_element());
                (enter <= exit).then_some(enter)
            }, |t| t.unwrap_or(-1.0)),
        pair!("capsules meet", |i| [capsule(i), capsule(i + 1)],
            |two| two.map(|capsule| ([capsule.start, capsule.end].map(their_point), capsule.radius));
            |[a, b]| a.intersects_capsule(b), f32::from;
            |[a, b]: [([glam::Vec3; 2], f32); 2]| segment_distance_squared(a.0, b.0) <= (a.1 + b.1).powi(2), f32::from),
        pair!("surface areas", |i| Aabb::new(point(i) - 2.0, point(i + 1)), bytemuck::cast;
            |aabb| aabb.surface_area(), |area| area;
            |[min, max]: [glam::Vec3; 2]| {
                let size = (max - min).max(glam::Vec3::ZERO);
                2.0 * (size.x * size.y + size.y * size.z + size.z * size.x)
            }, |area| area),
        pair!("octahedral normals", point, their_point;
            |normal| normal.to_octahedral(), |point| point.x;
            |normal: glam::Vec3| {
                let flat = normal.truncate() / normal.abs().element_sum();
                if normal.z < 0.0 { (1.0 - glam::vec2(flat.y, flat.x).abs()) * flat.signum() } else { flat }
            }, |point| point.x),
    ]
    .into_iter()
}
