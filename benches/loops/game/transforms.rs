//! Matrices and affine transforms.

use std::hint::black_box;

use super::math::*;
use super::{placement, point, turn};
use crate::job::{Job, folding, items, mapping};

pub fn jobs() -> Vec<Job> {
    let models = || items(|i| Mat4::from(placement(i)));
    let camera = black_box(Mat4::from(placement(4000)).transpose());
    let inertia = black_box(Mat3::from_diagonal(Vec3::new(1.0, 2.0, 3.0)));
    vec![
        mapping(
            "model matrices",
            items(|i| (point(i), turn(i), point(i + 1))),
            |(scale, q, p)| Mat4::from_scale_rotation_translation(scale, q, p),
            |m| m.y_axis.x,
        ),
        mapping("transform a mesh", items(point), move |p| camera.transform_point3(p), |p| p.x),
        mapping("project a mesh", items(point), move |p| camera.project_point3(p), |p| p.x),
        mapping("invert matrices", models(), |m| m.inverse(), |m| m.w_axis.x),
        mapping("invert transforms", items(placement), |a| a.inverse(), |a| a.translation.x),
        mapping("mirrored?", models(), |m| Mat3::from_mat4(m).determinant(), |volume| volume),
        mapping(
            "take matrices apart",
            models(),
            |m| m.to_scale_rotation_translation(),
            |(s, _, _)| s.x,
        ),
        mapping(
            "world inertia",
            items(turn),
            move |q| {
                let rotation = Mat3::from_quat(q);
                (rotation * inertia * rotation.transpose()).inverse()
            },
            |m| m.x_axis.x,
        ),
        mapping("transpose for upload", models(), |m| m.transpose().to_cols_array(), |m| m[3]),
        folding(
            "chain of bones",
            (Affine3A::IDENTITY, items(|i| Affine3A::from_rotation_translation(turn(i), point(i)))),
            |above, bone| above * bone,
            |tip| tip.translation.x,
        ),
    ]
}
