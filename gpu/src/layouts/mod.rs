//! The table of layouts, and its check on the device.

mod catalog;
mod probe;

pub use catalog::probes;
pub use probe::Probe;

use anyhow::{Context, Result};

use crate::compile::{self, MultiplyAdd};
use crate::device::Device;
use crate::report::Table;
use crate::twin::CUDA_TYPES;

/// Returns CUDA C++ with a kernel for each probe, which compiles only if Rust's numbers hold.
pub fn cuda_source(probes: &[Probe]) -> String {
    let kernels: String = probes.iter().map(Probe::cuda_source).collect();
    [CUDA_TYPES, include_str!("../../cuda/probe.cu"), &kernels].concat()
}

/// Prints each type's layout. With a device, fails unless the device agrees on every type.
pub fn run(device: Option<&Device>) -> Result<()> {
    let probes = probes();
    let mut table = Table::new(["Rust", "size", "alignment", "column stride", "CUDA C++"]);
    for probe in &probes {
        table.push([
            probe.name.into(),
            probe.size.to_string(),
            probe.alignment.to_string(),
            probe.column_stride().map(|stride| stride.to_string()).unwrap_or_default(),
            probe.cuda_type.clone(),
        ]);
    }
    println!("Layouts, in bytes\n\n{table}");

    if let Some(device) = device {
        let module = device.load(&compile::cuda(&cuda_source(&probes), MultiplyAdd::Separate)?)?;
        for probe in &probes {
            probe.check(device, &module).context(probe.name)?;
        }
        let (name, count) = (&device.name, probes.len());
        println!("{name} agrees on all {count} types: size, alignment, offsets, marked values.\n");
    }
    Ok(())
}
