//! The time that the CPU spends in one `fuse!` whose kernel exists.

use std::time::Instant;

use alinea::batch::Soa;
use alinea::cuda::Gpu;
use alinea::{Vec3, fuse};
use anyhow::Result;

/// Returns the microseconds of one step of bouncing particles: the median of several rounds.
pub fn microseconds(gpu: &Gpu) -> Result<f64> {
    const ROUNDS: usize = 21;
    /// Too few to fill the driver's queue, which would make the CPU wait.
    const CALLS_IN_A_ROUND: u32 = 200;

    let (mut p, mut v) = (gpu.zeros::<Vec3, Soa>(1000)?, gpu.zeros::<Vec3, Soa>(1000)?);
    let mut rounds = [0.0; ROUNDS];
    for round in &mut rounds {
        gpu.synchronize()?;
        let start = Instant::now();
        for call in 0..CALLS_IN_A_ROUND {
            let (gravity, dt) = (Vec3::NEG_Y * 9.81, 1e-5 * call as f32);
            fuse!(|mut p, mut v, gravity, dt| {
                v += (gravity - v * (v.length() * 0.02)) * dt;
                v.y = (p.y.cmplt(0.0) & v.y.cmplt(0.0)).select(v.y * -0.8, v.y);
                p += v * dt;
            })?;
        }
        *round = start.elapsed().as_secs_f64() * 1e6 / f64::from(CALLS_IN_A_ROUND);
    }
    rounds.sort_by(f64::total_cmp);
    Ok(rounds[ROUNDS / 2])
}
