//! With the feature `check-preconditions`, each mistake panics and says what is wrong, and no sound call does.

use std::panic::catch_unwind;

use alinea::camera::ClipSpace;
use alinea::geometry::Aabb;
use alinea::transform::Pose3;
use alinea::{Affine3, DQuat, DVec3, Mat3, Mat4, Quat, Vec3, vec3};

const LONG: Vec3 = vec3(0.0, 2.0, 0.0);
const HEAVY: Quat = Quat::from_xyzw(0.0, 0.0, 1.0, 1.0);

fn main() {
    let mistakes: [(fn(), &str); 12] = [
        (|| _ = Quat::from_axis_angle(LONG, 1.0), "axis of a rotation"),
        (|| _ = DQuat::from_axis_angle(DVec3::ZERO, 1.0), "axis of a rotation"),
        (|| _ = Mat4::from_axis_angle(LONG, 1.0), "axis of a rotation"),
        (|| _ = Vec3::X.rotate_axis(LONG, 1.0), "axis of a rotation"),
        (|| _ = Mat4::from_quat(HEAVY), "a rotation must"),
        (|| _ = Pose3::from_rotation(HEAVY) * Vec3::X, "a rotation must"),
        (|| _ = Quat::IDENTITY.slerp(HEAVY, 0.5), "rotations to blend"),
        (|| _ = Quat::from_mat3(&Mat3::from_diagonal(LONG)), "each column"),
        (|| _ = Vec3::X.reflect(LONG), "`reflect`"),
        (|| _ = Vec3::X.project_onto_normalized(LONG), "`project_onto_normalized`"),
        (|| _ = LONG.any_orthonormal_pair(), "basis"),
        (|| _ = Mat4::perspective(1.0, 1.0, 0.1, 9.0, ClipSpace::WGPU).transform_point3(LONG), "perspective"),
    ];
    // Degenerate input whose result the docs define is no mistake.
    for (a, b) in [(Vec3::ZERO, LONG), (LONG, Vec3::ZERO), (LONG, -LONG), (LONG, LONG), (Vec3::NAN, LONG)] {
        _ = (Quat::from_rotation_arc(a, b), a.slerp(b, 0.3), a.rotate_towards(b, 0.3));
        _ = (Mat4::look_at_rh(a, b, LONG), Quat::from_scaled_axis(a), Aabb::EMPTY.closest_point(a));
        _ = Affine3::from_cols(a, b, Vec3::ONE, a).try_to_scale_rotation_translation();
    }
    std::panic::set_hook(Box::new(|_| {}));
    for (mistake, words) in mistakes {
        let message = catch_unwind(mistake).err().and_then(|payload| payload.downcast::<&str>().ok());
        if !message.is_some_and(|message| message.contains(words)) {
            eprintln!("nothing panicked about {words}");
            std::process::exit(1);
        }
    }
    println!("{} mistakes panic", mistakes.len());
}
