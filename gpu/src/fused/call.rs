//! The time that the CPU spends in one `fuse!` whose kernel exists.

use std::time::Instant;

use alinea::batch::Soa;
use alinea::cuda::{Error, Gpu};
use alinea::{DMat4, Vec3, fuse};
use anyhow::Result;

/// Returns the microseconds of one step of bouncing particles.
pub fn particle_step(gpu: &Gpu) -> Result<f64> {
    let (mut p, mut v) = (gpu.zeros::<Vec3, Soa>(1000)?, gpu.zeros::<Vec3, Soa>(1000)?);
    microseconds(gpu, |call| {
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
    microseconds(gpu, |_| fuse!(|mut m| m = m.inverse()))
}

/// Returns the median of several rounds.
fn microseconds(gpu: &Gpu, mut call: impl FnMut(u32) -> Result<(), Error>) -> Result<f64> {
    const ROUNDS: usize = 21;
    /// Too few to fill the driver's queue, which would make the CPU wait.
    const CALLS_IN_A_ROUND: u32 = 200;

    let mut rounds = [0.0; ROUNDS];
    for round in &mut rounds {
        gpu.synchronize()?;
        let start = Instant::now();
        (0..CALLS_IN_A_ROUND).try_for_each(&mut call)?;
        *round = start.elapsed().as_secs_f64() * 1e6 / f64::from(CALLS_IN_A_ROUND);
    }
    rounds.sort_by(f64::total_cmp);
    Ok(rounds[ROUNDS / 2])
}
