//! The alignment benchmark: the same operations over each storage, in CUDA C++ and in Rust.

mod kernel;
mod measure;
mod operation;
mod storage;
mod workload;

pub use kernel::{Language, cuda_source, kernel_name};
pub use operation::{Left, OPERATIONS, Operation};
pub use storage::{Shape, Storage};

use std::sync::Arc;

use anyhow::{Context, Result};
use cudarc::driver::CudaModule;

use crate::compile::{self, MultiplyAdd};
use crate::device::Device;
use crate::report::{Chart, Panel, Table, Timing};
use crate::settings::Settings;
use measure::Uploaded;
use workload::Workload;

/// One operation's results: for each storage, the CUDA kernel's timing and then any Rust one's.
struct Results {
    title: &'static str,
    rows: Vec<(&'static str, Vec<Timing>)>,
}

/// Runs every kernel, then prints the table and saves the chart. Fails on any wrong result.
pub fn run(device: &Device, settings: &Settings) -> Result<()> {
    let rust = rust_ptx(settings)?;
    let cuda = compile::cuda(&cuda_source(), MultiplyAdd::Separate)?;
    let mut modules = vec![(Language::Cuda, device.load(&cuda)?)];
    if let Some(rust) = rust {
        modules.push((Language::Rust, device.load(&rust)?));
    }

    let title = format!("Alignment on {}, {} elements", device.name, settings.elements);
    println!("{title}\n");
    let results: Vec<Results> = OPERATIONS
        .iter()
        .map(|operation| measure(device, &modules, &Workload::new(operation, settings.elements)))
        .collect::<Result<_>>()?;
    println!("{}", table(&results));
    println!("GB/s and the share of a copy's rate count useful bytes, for the CUDA kernel.");
    println!(
        "Every result was checked against the host: CUDA's to a tolerance, Rust's to the bit."
    );

    let subtitle =
        "Useful bytes a second, as a share of the rate at which the device copies as many";
    let series = ["CUDA C++", "Rust with alinea"][..modules.len()].to_vec();
    let panels = results.iter().map(panel).collect();
    Chart { title, subtitle: subtitle.into(), series, panels }
        .save(&settings.out.join("alignment.svg"))
}

/// Returns the Rust kernels, or says why the benchmark goes on without them.
pub(crate) fn rust_ptx(settings: &Settings) -> Result<Option<String>> {
    if let Some(path) = &settings.rust_ptx {
        return compile::read_ptx(path).map(Some);
    }
    let built = compile::rust_kernels();
    Ok(built.inspect_err(|reason| println!("The Rust kernels are left out: {reason:#}.\n")).ok())
}

fn measure(
    device: &Device,
    modules: &[(Language, Arc<CudaModule>)],
    workload: &Workload,
) -> Result<Results> {
    let (operation, useful_bytes) = (workload.operation, workload.useful_bytes());
    let copy_ms = device.time_copy(useful_bytes).context(operation.title)?;
    let mut rows = Vec::new();
    for &storage in operation.storages {
        let mut uploaded = Uploaded::new(device, workload, storage).context(operation.title)?;
        let mut timings = Vec::new();
        for (language, module) in modules {
            let Some(name) = kernel_name(*language, operation, storage) else { continue };
            let kernel = module.load_function(&name).context(name.clone())?;
            let ms = uploaded.measure(&kernel, *language).context(name)?;
            timings.push(Timing { ms, useful_bytes, copy_ms });
        }
        rows.push((storage.label(operation.out), timings));
    }
    Ok(Results { title: operation.title, rows })
}

fn table(results: &[Results]) -> Table<7> {
    let mut table =
        Table::new(["operation", "storage", "ms", "GB/s", "of copy", "Rust ms", "Rust / CUDA"]);
    for Results { title, rows } in results {
        for (n, (label, timings)) in rows.iter().enumerate() {
            let (cuda, rust) = (timings[0], timings.get(1));
            table.push([
                if n == 0 { title.to_string() } else { String::new() },
                label.to_string(),
                format!("{:.3}", cuda.ms),
                format!("{:.0}", cuda.gigabytes_per_second()),
                format!("{:.0}%", cuda.percent_of_copy()),
                rust.map(|rust| format!("{:.3}", rust.ms)).unwrap_or_default(),
                rust.map(|rust| format!("{:.2}", rust.ms / cuda.ms)).unwrap_or_default(),
            ]);
        }
    }
    table
}

fn panel(results: &Results) -> Panel {
    let rows = results.rows.iter().map(|(label, timings)| {
        (label.to_string(), timings.iter().map(Timing::percent_of_copy).collect())
    });
    Panel { title: results.title.into(), rows: rows.collect() }
}
