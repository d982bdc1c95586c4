//! Running the Rust kernel that takes device batches through `KernelView`.
#![allow(unsafe_code)]

use alinea::Vec3;
use alinea::batch::{Batch, Blocked, Soa};
use anyhow::{Result, ensure};
use cudarc::driver::PushKernelArg;

use crate::device::{Device, thread_per_element};
use crate::settings::Settings;

/// Launches `drift` from kernels/src/batches.rs. Fails unless it gives the host's bits.
pub fn run(device: &Device, settings: &Settings) -> Result<()> {
    const LEN: u32 = 1000;
    /// Starts the velocities within a block.
    const SKIPPED: usize = 5;

    let Some(ptx) = crate::alignment::rust_ptx(settings)? else { return Ok(()) };
    let kernel = device.load(&ptx)?.load_function("drift")?;
    let mut random = fastrand::Rng::with_seed(1);
    let points: Vec<_> =
        (0..LEN as usize + SKIPPED).map(|_| Vec3::from_fn(|_| random.f32())).collect();
    let dt = 0.3_f32;

    let gpu = &device.gpu;
    let mut positions = gpu.upload(&Batch::<Vec3, Soa>::from_slice(&points[..LEN as usize]))?;
    let velocities = gpu.upload(&Batch::<Vec3, Blocked>::from_slice(&points))?;
    {
        let (positions, velocities) =
            (positions.view_mut().lend_mut(), velocities.slice(SKIPPED..)?.lend());
        let mut launch = gpu.stream()?.launch_builder(&kernel);
        launch.arg(&*positions).arg(&*velocities).arg(&dt);
        // SAFETY: the kernel takes these arguments, and checks each index.
        unsafe { launch.launch(thread_per_element(LEN, 256)) }?;
    }
    let expected = points.iter().zip(&points[SKIPPED..]).map(|(&p, &v)| p + v * dt);
    ensure!(positions.to_vec()?.into_iter().eq(expected), "`drift` differs from the host");
    println!("A Rust kernel over Soa and Blocked batches gave the host's bits.\n");
    Ok(())
}
