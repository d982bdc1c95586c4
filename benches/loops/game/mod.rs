//! Everyday game code. It is compiled twice, with `math` as glam and as alinea.

mod doubles;
mod flat;
mod grids;
mod rotations;
mod transforms;
mod vectors;

use super::math::{self, *};
use crate::job::{Job, number};

pub fn jobs() -> Vec<Job> {
    let groups =
        [flat::jobs, grids::jobs, vectors::jobs, rotations::jobs, transforms::jobs, doubles::jobs];
    groups.into_iter().flat_map(|jobs| jobs()).collect()
}

fn point(i: usize) -> Vec3 {
    Vec3::new(number(3 * i), number(3 * i + 1), number(3 * i + 2))
}

fn turn(i: usize) -> Quat {
    Quat::from_scaled_axis(point(i + 9000) * 1.7)
}

fn placement(i: usize) -> Affine3A {
    let scale = point(i + 7000) * 0.5 + 1.5;
    Affine3A::from_scale_rotation_translation(scale, turn(i), point(i) * 50.0)
}
