//! Opening the GPU, loading kernels on it, and timing them.
#![allow(unsafe_code)]

use std::sync::Arc;
use std::time::Instant;

use alinea::cuda::{Error, Gpu};
use anyhow::{Context, Result};
use cudarc::driver::sys::{self, CUdevice_attribute, CUevent_flags};
use cudarc::driver::{CudaModule, CudaStream, LaunchConfig};

use crate::compile;

/// The first visible GPU. `CUDA_VISIBLE_DEVICES` picks another.
pub struct Device {
    /// The model, such as `NVIDIA H100 80GB HBM3`.
    pub name: String,
    /// The device, as alinea opened it.
    pub gpu: Gpu,
    /// The default stream of the device's primary context.
    pub stream: Arc<CudaStream>,
}

impl Device {
    /// Fails, with a reason that fits on one line, without a driver, a device or NVRTC.
    pub fn open() -> Result<Self> {
        let gpu = Gpu::new(0)?;
        compile::require_nvrtc()?;
        Ok(Self { name: gpu.name()?, stream: gpu.stream()?.clone(), gpu })
    }

    /// Returns the sentence that says what a benchmark of `elements` ran on.
    pub fn describe(&self, elements: u32) -> Result<String> {
        let ecc =
            self.stream.context().attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_ECC_ENABLED)?;
        let ecc = if ecc == 0 { "off" } else { "on" };
        let mut version = 0;
        // SAFETY: the driver is loaded, and writes one integer.
        unsafe { sys::cuDriverGetVersion(&mut version) }.result()?;
        let (name, major, minor) = (&self.name, version / 1000, version % 1000 / 10);
        Ok(format!(
            "Measured on {name} with ECC {ecc} and a CUDA {major}.{minor} driver, over {elements} elements."
        ))
    }

    /// Loads a module from PTX text, such as that of [`compile::cuda`].
    pub fn load(&self, ptx: &str) -> Result<Arc<CudaModule>> {
        self.stream.context().load_module(ptx.into()).context("the driver refused the PTX")
    }

    /// Returns the milliseconds of a copy on the device that reads and writes `bytes` in all.
    ///
    /// Small copies are slower than large ones, so each kernel is compared with its own size.
    pub fn time_copy(&self, bytes: usize) -> Result<f64> {
        time(&self.stream, copier(&self.stream, bytes)?)
    }
}

/// Returns a function that enqueues a copy on the device, which reads and writes `bytes` in all.
pub fn copier(stream: &Arc<CudaStream>, bytes: usize) -> Result<impl FnMut() -> Result<()>> {
    const NOISE_PERIOD: usize = 1 << 20;

    let words = bytes.div_ceil(2 * size_of::<u32>());
    // Zeros can move faster than real data.
    let noise: Vec<u32> = (0..NOISE_PERIOD as u32).map(|i| i.wrapping_mul(0x9E37_79B9)).collect();
    let mut source = stream.alloc_zeros::<u32>(words)?;
    for start in (0..words).step_by(NOISE_PERIOD) {
        let len = NOISE_PERIOD.min(words - start);
        stream.memcpy_htod(&noise[..len], &mut source.slice_mut(start..start + len))?;
    }
    let mut target = stream.alloc_zeros::<u32>(words)?;
    Ok(move || Ok(stream.memcpy_dtod(&source, &mut target)?))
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

/// Returns the microseconds that the CPU spends in `call`, which is given its number: the median of
/// several rounds.
pub fn host_microseconds(gpu: &Gpu, mut call: impl FnMut(u32) -> Result<(), Error>) -> Result<f64> {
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

/// Returns a launch with at least one thread for each of `count` elements, in blocks of `threads`.
pub fn thread_per_element(count: u32, threads: u32) -> LaunchConfig {
    LaunchConfig {
        grid_dim: (count.div_ceil(threads), 1, 1),
        block_dim: (threads, 1, 1),
        shared_mem_bytes: 0,
    }
}
