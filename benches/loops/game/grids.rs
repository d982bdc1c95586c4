//! Integer vectors: tiles, voxels and pixels.

use std::hint::black_box;

use super::math::*;
use super::point;
use crate::job::{Job, folding, items, mapping};

pub fn jobs() -> Vec<Job> {
    let voxels = || items(|i| (point(i) * 100.0).as_ivec3());
    let (size, goal) = black_box((IVec3::new(60, 70, 80), IVec2::new(7, -9)));
    vec![
        mapping(
            "grid: cell of a point",
            items(point),
            |p| (p * 40.0).floor().as_ivec3(),
            |c| c.x as f32,
        ),
        mapping(
            "grid: chunk and offset",
            voxels(),
            |v| (v.div_euclid(IVec3::splat(16)), v.rem_euclid(IVec3::splat(16)).as_uvec3()),
            |(chunk, offset)| chunk.x as f32 + offset.y as f32,
        ),
        mapping("grid: wrap around", voxels(), move |v| v.rem_euclid(size), |v| v.x as f32),
        folding(
            "grid: count those inside",
            (0, voxels()),
            move |count, v| count + u32::from(v.cmpge(IVec3::ZERO).all() && v.cmplt(size).all()),
            |count| count as f32,
        ),
        mapping(
            "grid: path costs",
            items(|i| (point(i) * 50.0).truncate().as_ivec2()),
            move |tile| {
                let (way, step) = ((goal - tile).abs(), (goal - tile).signum());
                way.max_element() * 10 + way.min_element() * 4 + step.x
            },
            |cost| cost as f32,
        ),
        mapping(
            "grid: index",
            voxels(),
            move |v| v.clamp(IVec3::ZERO, size - 1).dot(IVec3::new(1, size.x, size.x * size.y)),
            |index| index as f32,
        ),
        mapping(
            "grid: blend pixels",
            items(|i| {
                (point(i).abs().extend(0.5), (point(i + 1).abs() * 255.0).extend(9.0).as_u8vec4())
            }),
            |(over, under)| {
                let blend = (under.as_vec4() / 255.0).lerp(over, over.w);
                (blend.clamp(Vec4::ZERO, Vec4::ONE) * 255.0).round().as_u8vec4()
            },
            |pixel| pixel.x.into(),
        ),
    ]
}
