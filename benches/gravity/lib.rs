//! The pull of all bodies on a point, which the CPU and GPU benchmarks time.

use alinea::{Vec3, Vec4, formula};

/// Each body is a position and a mass.
#[formula]
pub fn gravity(p: Vec3, bodies: &[Vec4]) -> Vec3 {
    let mut sum = Vec3::ZERO;
    for body in bodies {
        let d = body.truncate() - p;
        let r2 = d.length_squared() + 1e-4;
        sum += d * (body.w / (r2 * r2.sqrt()));
    }
    sum
}

/// With fused multiply-adds, and neither a division nor a square root.
#[formula]
pub fn gravity_tuned(p: Vec3, bodies: &[Vec4]) -> Vec3 {
    let mut sum = Vec3::ZERO;
    for body in bodies {
        let d = body.truncate() - p;
        let r = d.x.mul_add(d.x, d.y.mul_add(d.y, d.z.mul_add(d.z, 1e-4))).rsqrt();
        sum = d.mul_add(Vec3::splat(body.w * r * (r * r)), sum);
    }
    sum
}
