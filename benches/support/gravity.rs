//! The pull of all bodies on a point, which two benchmarks time.

use alinea::{Vec3, Vec4, formula};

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
