//! The command line of `alinea-gpu`.

use std::process::ExitCode;

use alinea_gpu::device::Device;
use alinea_gpu::settings::Settings;
use alinea_gpu::{alignment, catalog, fused, gravity, long_bodies, report, through_wgpu, views};
use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};

/// Checks alinea's layouts on a CUDA device, and measures what each one costs.
#[derive(Parser)]
struct Arguments {
    /// What to run [default: everything]
    sections: Vec<Section>,

    #[command(flatten)]
    settings: Settings,
}

#[derive(Clone, Copy, ValueEnum)]
enum Section {
    /// Each type's size and alignment, checked on the device
    Layouts,
    /// The same kernels over each alignment, in CUDA C++ and in Rust
    Alignment,
    /// A Rust kernel over device batches, checked on the device
    Views,
    /// fuse! in each layout, beside kernels written by hand
    Fused,
    /// A formula with a long loop, beside tiled kernels written by hand
    Gravity,
    /// A robot arm, a lidar, and the first calls of long formulas
    LongBodies,
    /// The same calls through wgpu, beside CUDA on the same GPU
    Wgpu,
}

fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { sections, settings } = arguments;
    let sections = if sections.is_empty() { Section::value_variants() } else { sections };
    let mut device = Device::open();
    if let Some(folder) = &settings.docs {
        ensure!(folder.is_dir(), "{} is not a folder", folder.display());
        device = Ok(device.context("--docs needs a GPU")?);
    }
    let mut pages = Vec::new();
    for section in sections {
        match (section, &device) {
            (Section::Layouts, device) => catalog::run(device.as_ref().ok())?,
            (Section::LongBodies, _) if let Some(folder) = &settings.ptx => {
                long_bodies::write_ptx(folder, settings)?;
            }
            (_, Err(_)) => {}
            (Section::Alignment, Ok(device)) => pages.push(alignment::run(device, settings)?),
            (Section::Views, Ok(device)) => views::run(device, settings)?,
            (Section::Fused, Ok(device)) => pages.push(fused::run(device, settings)?),
            (Section::Gravity, Ok(device)) => pages.push(gravity::run(device, settings)?),
            (Section::LongBodies, Ok(device)) => long_bodies::run(device, settings)?,
            (Section::Wgpu, Ok(device)) => pages.push(through_wgpu::run(device, settings)?),
        }
    }
    if let Err(reason) = device {
        println!("Nothing was run on a GPU: {reason:#}.");
    }
    settings.docs.as_ref().map_or(Ok(()), |folder| report::rewrite(folder, &pages))
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
