//! The operations, and inputs that keep a long chain of each in range.

use fastrand::Rng;
use glam::{Affine3, Mat3, Mat4, Quat, Vec3, Vec4};

use crate::job::{Arguments, Value};

pub struct Operation {
    /// As in each library's `entries!`.
    pub name: &'static str,
    pub label: &'static str,
    /// The name of the twin with no guard.
    pub unguarded: Option<&'static str>,
    /// Whether glam has an operation that promises as much.
    pub has_peer: bool,
    arguments: fn(&mut Rng) -> Arguments,
}

impl Operation {
    const fn new(
        name: &'static str,
        label: &'static str,
        arguments: fn(&mut Rng) -> Arguments,
    ) -> Self {
        Self { name, label, unguarded: None, has_peer: true, arguments }
    }

    const fn guarding(self, twin: &'static str) -> Self {
        Self { unguarded: Some(twin), ..self }
    }

    pub fn inputs(&self, count: usize) -> Vec<Arguments> {
        let mut random = Rng::with_seed(7);
        (0..count).map(|_| (self.arguments)(&mut random)).collect()
    }
}

pub const OPERATIONS: &[Operation] = &[
    Operation::new("dot", "`Vec3::dot`", |r| {
        // Each product is 1, so a chain of them neither grows nor shrinks.
        let a = direction(r);
        both(a, a + a.cross(point(r)))
    }),
    // The sine between two random directions has a geometric mean of 1 / 1.359.
    Operation::new("cross", "`Vec3::cross`", |r| both(point(r), direction(r) * 1.359)),
    Operation::new("lerp", "`Vec3::lerp`", |r| both(point(r), (point(r), r.f32()))),
    Operation::new("length_fast", "`Vec3::length_fast`", |r| both(direction(r), ())),
    Operation::new("normalize_fast", "`Vec3::normalize_fast`", |r| both(point(r), ())),
    Operation::new("normalize", "`Vec3::normalize_or_zero`", |r| both(point(r), ()))
        .guarding("normalize_fast"),
    Operation::new("mat3_vec3", "`Mat3 * Vec3`", |r| both(point(r), turn(r))),
    Operation::new("mat3_mat3", "`Mat3 * Mat3`", |r| both(turn(r), turn(r))),
    Operation::new("mat4_vec4", "`Mat4 * Vec4`", |r| both(point(r).extend(1.0), pose(r))),
    Operation::new("mat4_mat4", "`Mat4 * Mat4`", |r| both(pose(r), pose(r))),
    Operation::new("transform_point", "`Mat4::transform_point3`", |r| both(point(r), pose(r))),
    Operation::new("inverse_fast", "`Mat4::inverse_fast`", |r| both(scaled_pose(r), ())),
    Operation::new("inverse", "`Mat4::try_inverse`", |r| both(scaled_pose(r), ()))
        .guarding("inverse_fast"),
    Operation::new("trs", "`Mat4::from_scale_rotation_translation`", |r| {
        both(scale(r), (rotation(r), point(r)))
    }),
    Operation::new("affine_affine", "`Affine3 * Affine3`", |r| {
        both(Affine3::from_mat4(pose(r)), Affine3::from_mat4(pose(r)))
    }),
    Operation::new("quat_quat", "`Quat * Quat`", |r| both(rotation(r), rotation(r))),
    Operation::new("quat_vec3", "`Quat * Vec3`", |r| both(point(r), rotation(r))),
    Operation::new("slerp", "`Quat::slerp`", |r| both(rotation(r), (rotation(r), r.f32()))),
    Operation::new("min_fast", "`Vec3::min_fast`", |r| both(point(r), point(r))),
    Operation::new("min", "`Vec3::min`", |r| both(point(r), point(r))).guarding("min_fast"),
    Operation::new("max", "`Vec3::max`", |r| both(point(r), point(r))),
    Operation::new("clamp_fast", "`Vec3::clamp_fast`", |r| both(point(r), corners(r))),
    Operation::new("clamp", "`Vec3::clamp`", |r| both(point(r), corners(r))).guarding("clamp_fast"),
    Operation::new("abs", "`Vec3::abs`", |r| both(point(r), ())),
    Operation::new("floor", "`Vec3::floor`", |r| both(point(r).abs() + 1.0, ())),
    Operation::new("compare", "`Vec3::cmplt`, `all`", |r| both(point(r), point(r) + 4.0)),
    Operation::new("select", "`Vec3::cmplt`, `select`", |r| both(point(r), (point(r), point(r)))),
    Operation::new("slab_fast", "a ray and a box, `_fast`", |r| both(point(r), ray_and_box(r))),
    Operation::new("slab", "a ray and a box", |r| both(point(r), ray_and_box(r)))
        .guarding("slab_fast"),
    Operation {
        has_peer: false,
        ..Operation::new("length", "`Vec3::length`", |r| both(direction(r), ()))
            .guarding("length_fast")
    },
];

fn both(a: impl Value, b: impl Value) -> Arguments {
    (a.numbers(), b.numbers())
}

fn normal(random: &mut Rng) -> f32 {
    (0..12).map(|_| random.f32()).sum::<f32>() - 6.0
}

fn point(random: &mut Rng) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| 3.0 * normal(random)))
}

fn direction(random: &mut Rng) -> Vec3 {
    point(random).normalize()
}

fn corners(random: &mut Rng) -> (Vec3, Vec3) {
    let low = point(random);
    (low, low + 8.0 * scale(random))
}

/// Returns the reciprocal of a direction, and a box.
fn ray_and_box(random: &mut Rng) -> (Vec3, (Vec3, Vec3)) {
    (direction(random).recip(), corners(random))
}

fn scale(random: &mut Rng) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| 0.4 + 0.5 * random.f32()))
}

fn rotation(random: &mut Rng) -> Quat {
    Quat::from_vec4(Vec4::from_array([(); 4].map(|()| normal(random))).normalize())
}

fn turn(random: &mut Rng) -> Mat3 {
    Mat3::from_quat(rotation(random))
}

fn pose(random: &mut Rng) -> Mat4 {
    Mat4::from_rotation_translation(rotation(random), point(random))
}

fn scaled_pose(random: &mut Rng) -> Mat4 {
    pose(random) * Mat4::from_scale(scale(random))
}
