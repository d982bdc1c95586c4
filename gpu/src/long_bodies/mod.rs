//! Long bodies: what their rare paths cost in registers, in run time and in the first call.

mod featherstone;
mod first_calls;
mod lidar;
mod spatial;

use std::fs;
use std::path::Path;
use std::time::Instant;

use alinea::cuda::{Error, Gpu, Kernel};
use anyhow::{Context, Result};
use clap::ValueEnum;

use crate::device::Device;
use crate::settings::Settings;

/// One result in this many is checked against the plain function.
const CHECKED: usize = 1021;

/// A benchmark with a table of its own.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Part {
    /// A time step of a robot arm, beside the same step in CUDA C++
    Featherstone,
    /// Rays against a scene, by Ray's own tests and by textbook ones
    Lidar,
    /// The time to record, compile and run a body
    FirstCalls,
}

fn parts(settings: &Settings) -> &[Part] {
    if settings.only.is_empty() { Part::value_variants() } else { &settings.only }
}

/// Times each part, and prints its table. Fails on any wrong result.
pub fn run(device: &Device, settings: &Settings) -> Result<()> {
    if std::env::var_os("CUDA_CACHE_DISABLE").is_none_or(|value| value != "1") {
        println!("Without CUDA_CACHE_DISABLE=1, a first call may only read the driver's cache.\n");
    }
    for part in parts(settings) {
        let text = match part {
            Part::Featherstone => featherstone::measure(device, settings.elements)?,
            Part::Lidar => lidar::measure(device, settings.elements)?,
            Part::FirstCalls => first_calls::measure(device)?,
        };
        println!("{text}");
    }
    Ok(())
}

/// Writes the PTX of each part's kernels into `folder`. It needs no GPU.
pub fn write_ptx(folder: &Path, settings: &Settings) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let gpu = Gpu::simulated();
    for part in parts(settings) {
        let kernels = match part {
            Part::Featherstone => featherstone::ptx(&gpu)?,
            Part::Lidar => lidar::ptx(&gpu)?,
            Part::FirstCalls => first_calls::ptx(&gpu)?,
        };
        for (name, ptx) in kernels {
            let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
            let path = folder.join(words.collect::<Vec<_>>().join("-").to_lowercase() + ".ptx");
            fs::write(&path, ptx).with_context(|| format!("cannot write {}", path.display()))?;
            println!("Wrote {}", path.display());
        }
    }
    Ok(())
}

/// The PTX of some kernels, each with its name.
type Listings = Vec<(String, String)>;

/// What the first call of a body took and made.
struct FirstCall {
    /// To record, compile, launch and wait.
    seconds: f64,
    kernel: Kernel,
}

impl FirstCall {
    fn of(gpu: &Gpu, call: impl FnOnce() -> Result<(), Error>) -> Result<Self> {
        gpu.synchronize()?;
        let start = Instant::now();
        call()?;
        gpu.synchronize()?;
        let seconds = start.elapsed().as_secs_f64();
        Ok(Self { seconds, kernel: gpu.last_kernel().context("the call made no kernel")? })
    }

    /// Returns the registers, the bytes of local memory and the seconds, for a table.
    fn cells(&self) -> [String; 3] {
        let [registers, local] = [self.kernel.registers(), self.kernel.local_memory()]
            .map(|figure| figure.unwrap_or_default().to_string());
        [registers, local, format!("{:.3}", self.seconds)]
    }
}

/// Returns a number within ±1.
fn signed(random: &mut fastrand::Rng) -> f32 {
    random.f32() * 2.0 - 1.0
}
