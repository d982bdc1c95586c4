//! Opening the GPU, loading kernels on it, and timing them.
#![allow(unsafe_code)]

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use cudarc::driver::sys::CUevent_flags;
use cudarc::driver::{CudaContext, CudaModule, CudaStream, LaunchConfig};

use crate::compile;

/// The first visible GPU. `CUDA_VISIBLE_DEVICES` picks another.
pub struct Device {
    /// The model, such as `NVIDIA H100 80GB HBM3`.
    pub name: String,
    /// The default stream of the device's primary context.
    pub stream: Arc<CudaStream>,
}

impl Device {
    /// Fails, with a reason that fits on one line, without a driver, a device or NVRTC.
    pub fn open() -> Result<Self> {
        // SAFETY: this only loads NVIDIA's library, if there is one.
        let has_driver = unsafe { cudarc::driver::sys::is_culib_present() };
        ensure!(has_driver, "no NVIDIA driver was found");
        let context = CudaContext::new(0).context("the NVIDIA driver opened no device")?;
        compile::require_nvrtc()?;
        Ok(Self { name: context.name()?, stream: context.default_stream() })
    }

    /// Loads a module from PTX text, such as that of [`compile::cuda`].
    pub fn load(&self, ptx: &str) -> Result<Arc<CudaModule>> {
        self.stream.context().load_module(ptx.into()).context("the driver refused the PTX")
    }

    /// Returns the milliseconds of a copy on the device that reads and writes `bytes` in all.
    ///
    /// Small copies are slower than large ones, so each kernel is compared with its own size.
    pub fn time_copy(&self, bytes: usize) -> Result<f64> {
        let words = bytes.div_ceil(2 * size_of::<u32>());
        // Zeros can move faster than real data.
        let noise: Vec<u32> = (0..words).map(|i| (i as u32).wrapping_mul(0x9E37_79B9)).collect();
        let source = self.stream.clone_htod(&noise)?;
        let mut target = self.stream.alloc_zeros::<u32>(words)?;
        time(&self.stream, || Ok(self.stream.memcpy_dtod(&source, &mut target)?))
    }
}

/// Returns the milliseconds that `enqueue`'s work takes on `stream`: the median of several rounds,
/// each between two events, after one call to warm up.
pub fn time(stream: &CudaStream, mut enqueue: impl FnMut() -> Result<()>) -> Result<f64> {
    const ROUNDS: usize = 7;
    const CALLS_IN_A_ROUND: u32 = 10;

    // cudarc's default flags turn an event's clock off.
    let mark = || stream.record_event(Some(CUevent_flags::CU_EVENT_DEFAULT));
    enqueue()?;
    let mut rounds = [0.0; ROUNDS];
    for round in &mut rounds {
        let start = mark()?;
        for _ in 0..CALLS_IN_A_ROUND {
            enqueue()?;
        }
        *round = f64::from(start.elapsed_ms(&mark()?)?) / f64::from(CALLS_IN_A_ROUND);
    }
    rounds.sort_by(f64::total_cmp);
    Ok(rounds[ROUNDS / 2])
}

/// Returns a launch with at least one thread for each of `count` elements.
pub fn thread_per_element(count: u32) -> LaunchConfig {
    const BLOCK: u32 = 256;
    LaunchConfig {
        grid_dim: (count.div_ceil(BLOCK), 1, 1),
        block_dim: (BLOCK, 1, 1),
        shared_mem_bytes: 0,
    }
}
