//! Large worlds and orbits, in `f64`.

use std::hint::black_box;

use super::math::*;
use super::{placement, point, turn};
use crate::job::{Job, folding, items, mapping};

fn far(i: usize) -> DVec3 {
    point(i).as_dvec3() * 1e7
}

pub fn jobs() -> Vec<Job> {
    let eye = black_box(far(4000));
    let models = || items(|i| Mat4::from(placement(i)).as_dmat4());
    let camera = black_box(Mat4::from(placement(4000)).as_dmat4());
    vec![
        mapping(
            "f64: gravity",
            items(far),
            move |p| (eye - p) * (1e14 / (eye - p).length().powi(3)),
            |a| a.x as f32,
        ),
        mapping("f64: floating origin", items(far), move |p| (p - eye).as_vec3(), |p| p.x),
        mapping(
            "f64: local up",
            items(far),
            |p| p.normalize().cross(DVec3::Z),
            |east| east.x as f32,
        ),
        mapping(
            "f64: compose poses",
            items(|i| (turn(i).as_dquat(), turn(i + 1).as_dquat(), far(i))),
            |(a, b, p)| ((a * b).normalize(), a * p),
            |(_, p)| p.x as f32,
        ),
        mapping("f64: multiply matrices", models(), move |m| camera * m, |m| m.w_axis.x as f32),
        mapping("f64: invert matrices", models(), |m| m.inverse(), |m| m.w_axis.x as f32),
        folding(
            "f64: bounds",
            ((DVec3::MAX, DVec3::MIN), items(far)),
            |(low, high), p| (low.min(p), high.max(p)),
            |(low, high)| (high.x - low.y) as f32,
        ),
    ]
}
