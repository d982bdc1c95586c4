//! Points and directions in three dimensions.

use std::hint::black_box;

use super::math::*;
use super::point;
use crate::job::{Job, folding, items, mapping};

pub fn jobs() -> Vec<Job> {
    let pairs = || items(|i| (point(i) * 9.0, point(i + 1000) * 3.0));
    let aligned = || items(|i| (Vec3A::from(point(i) * 9.0), Vec3A::from(point(i + 1000) * 3.0)));
    let (light, dt) = black_box((Vec3::new(1.0, 8.0, 2.0), 0.016));
    let corner = Vec3A::from(light);
    vec![
        mapping(
            "face normals",
            items(|i| [point(i), point(i + 600), point(i + 1200)]),
            |[a, b, c]| (b - a).cross(c - a).normalize(),
            |normal| normal.x,
        ),
        mapping(
            "shade",
            items(|i| (point(i) * 9.0, point(i + 1000).normalize())),
            move |(p, normal)| {
                let to_light = (light - p).normalize();
                let shine = (-to_light).reflect(normal).dot((-p).normalize()).max(0.0);
                (Vec3::new(0.8, 0.6, 0.4) * normal.dot(to_light).max(0.0) + shine).min(Vec3::ONE)
            },
            |color| color.x,
        ),
        mapping(
            "field of view",
            pairs(),
            move |(p, ahead)| ahead.angle_between(light - p),
            |angle| angle,
        ),
        folding(
            "count those in view",
            (0, items(|i| point(i) * 20.0)),
            move |count, p| {
                let is_near = p.distance_squared(light) < 400.0;
                count + u32::from(is_near && light.angle_between(p - light) < 2.0)
            },
            |count| count as f32,
        ),
        mapping(
            "mesh tangents",
            pairs(),
            |(normal, along)| along.reject_from_normalized(normal.normalize()).normalize_or_zero(),
            |tangent| tangent.x,
        ),
        mapping(
            "slide along walls",
            pairs(),
            move |(v, wall)| v - v.project_onto(wall) + Vec3::NEG_Y * dt,
            |v| v.x,
        ),
        mapping(
            "springs",
            aligned(),
            |(a, b)| {
                let (direction, length) = (b - a).normalize_and_length();
                direction * (length - 1.0)
            },
            |force| force.x,
        ),
        mapping(
            "distance to a box",
            aligned(),
            move |(p, half)| {
                let q = (p - corner).abs() - half.abs();
                q.max(Vec3A::ZERO).length() + q.max_element().min(0.0)
            },
            |distance| distance,
        ),
        mapping(
            "tangent frames",
            items(|i| point(i).normalize()),
            |normal| normal.any_orthonormal_pair(),
            |(tangent, _)| tangent.x,
        ),
        folding(
            "path length",
            ((0.0, Vec3::ZERO), items(point)),
            |(total, last): (f32, Vec3), p| (total + p.distance(last), p),
            |(total, _)| total,
        ),
        folding(
            "follow a target",
            (Vec3A::ZERO, aligned()),
            move |at, (target, _)| at + (target - at).clamp_length_max(9.0) * dt,
            |at| at.x,
        ),
    ]
}
