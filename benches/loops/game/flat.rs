//! Two dimensions.

use std::hint::black_box;

use super::math::*;
use crate::job::{Job, folding, items, mapping, number};

fn spot(i: usize) -> Vec2 {
    Vec2::new(number(2 * i), number(2 * i + 1)) * 20.0
}

pub fn jobs() -> Vec<Job> {
    let (player, dt) = black_box((Vec2::new(3.0, -2.0), 0.016));
    let pairs = || items(|i| (spot(i), spot(i + 1000)));
    let camera = black_box(Affine2::from_scale_angle_translation(Vec2::splat(2.0), 0.3, player));
    vec![
        mapping(
            "2D: chase",
            pairs(),
            move |(p, v)| (v + (player - p).normalize_or_zero() * dt).clamp_length_max(18.0),
            |v| v.x,
        ),
        mapping("2D: walk", items(spot), move |p| p.move_towards(player, dt), |p| p.x),
        mapping("2D: aim", pairs(), move |(p, v)| v.angle_to(player - p), |angle| angle),
        mapping(
            "2D: orbit",
            items(|i| (spot(i), number(i) * 3.0)),
            move |(p, angle)| player + Vec2::from_angle(angle).rotate(p),
            |p| p.x,
        ),
        mapping(
            "2D: bounce off circles",
            pairs(),
            move |(p, v)| {
                if p.distance(player) < 15.0 { v.reflect((p - player).normalize()) } else { v }
            },
            |v| v.x,
        ),
        mapping(
            "2D: push out of a box",
            items(spot),
            move |p| p - p.clamp(player - 5.0, player + 5.0),
            |p| p.x + p.y,
        ),
        mapping(
            "2D: sprites",
            pairs(),
            move |(p, size)| {
                let sprite = camera * Affine2::from_scale_angle_translation(size, p.x * 0.1, p);
                [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]
                    .map(|corner| sprite.transform_point2(corner))
            },
            |corners| corners[2].x,
        ),
        mapping(
            "2D: to local space",
            items(|i| Affine2::from_angle_translation(number(i) * 3.0, spot(i))),
            move |sprite| sprite.inverse().transform_point2(player),
            |p| p.x,
        ),
        mapping("2D: slide", pairs(), |(v, wall)| v.reject_from(wall), |v| v.x),
        folding(
            "2D: count the boxes hit",
            (0, pairs()),
            move |count, (a, b)| {
                count + u32::from(player.cmpge(a.min(b)).all() && player.cmple(a.max(b)).all())
            },
            |count| count as f32,
        ),
        folding(
            "2D: keep apart",
            (Vec2::ZERO, items(spot)),
            move |push, p| {
                let (away, distance) = (player - p, (player - p).length());
                if distance < 8.0 { push + away.normalize() / distance } else { push }
            },
            |push| push.x,
        ),
        folding(
            "2D: bounds",
            ((Vec2::MAX, Vec2::MIN), items(spot)),
            |(low, high), p| (low.min(p), high.max(p)),
            |(low, high)| high.x - low.y,
        ),
    ]
}
