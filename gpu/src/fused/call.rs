//! The time that the CPU spends in one `fuse!` whose kernel exists.

use alinea::batch::Soa;
use alinea::cuda::Gpu;
use alinea::{DMat4, Vec3, fuse};
use anyhow::Result;

use crate::device::host_microseconds;

/// Returns the microseconds of one step of bouncing particles.
pub fn particle_step(gpu: &Gpu) -> Result<f64> {
    let (mut p, mut v) = (gpu.zeros::<Vec3, Soa>(1000)?, gpu.zeros::<Vec3, Soa>(1000)?);
    host_microseconds(gpu, |call| {
        let (gravity, dt) = (Vec3::NEG_Y * 9.81, 1e-5 * call as f32);
        fuse!(|mut p, mut v, gravity, dt| {
            v += (gravity - v * (v.length() * 0.02)) * dt;
            v.y = (p.y.cmplt(0.0) & v.y.cmplt(0.0)).select(v.y * -0.8, v.y);
            p += v * dt;
        })
    })
}

/// Returns the microseconds of a body with thousands of operations.
pub fn long_body(gpu: &Gpu) -> Result<f64> {
    let mut m = gpu.upload(&[DMat4::IDENTITY; 1000])?;
    host_microseconds(gpu, |_| fuse!(|mut m| m = m.inverse()))
}
