//! The alignment benchmark: the same operations over each representation, in CUDA C++ and in Rust.

mod kernel;
mod measure;
mod operation;
mod representation;
mod workload;

pub use kernel::{Language, cuda_source, kernel_name};
pub use operation::{Left, OPERATIONS, Operation};
pub use representation::{Contents, Representation};

use std::sync::Arc;

use anyhow::{Context, Result};
use cudarc::driver::CudaModule;

use crate::compile::{self, MultiplyAdd};
use crate::device::Device;
use crate::report::{Chart, Page, Panel, Table, Timing};
use crate::settings::Settings;
use measure::{Run, Uploaded};
use workload::Workload;

/// One operation's results over one representation.
struct Row {
    operation: &'static Operation,
    representation: Representation,
    useful_bytes: usize,
    copy_ms: f64,
    /// The CUDA kernel's runs, and then any Rust one's: at the usual block size, then at the others.
    runs: Vec<Vec<Run>>,
}

impl Row {
    fn label(&self) -> String {
        self.representation.label(self.operation.out).into()
    }

    /// Returns each language's timing at the usual block size.
    fn timings(&self) -> Vec<Timing> {
        let &Self { useful_bytes, copy_ms, .. } = self;
        self.runs.iter().map(|runs| Timing { ms: runs[0].ms, useful_bytes, copy_ms }).collect()
    }
}

/// Runs every kernel, then prints the table and saves the chart. Fails on any wrong result.
pub fn run(device: &Device, settings: &Settings) -> Result<Page> {
    let rust = rust_ptx(settings)?;
    let cuda = compile::cuda(&cuda_source(), MultiplyAdd::Separate)?;
    let mut modules = vec![(Language::Cuda, device.load(&cuda)?)];
    if let Some(rust) = rust {
        modules.push((Language::Rust, device.load(&rust)?));
    }

    let title = format!("Alignment on {}, {} elements", device.name, settings.elements);
    println!("{title}\n");
    let measure = |operation| {
        measure(device, &modules, &Workload::new(operation, settings.elements), &settings.threads)
    };
    let results: Vec<Vec<Row>> = OPERATIONS.iter().map(measure).collect::<Result<_>>()?;
    let (table, rows) = (table(&results), || results.iter().flatten());
    println!("{table}");
    println!("GB/s and the share of a copy's rate count useful bytes, for the CUDA kernel.");
    println!(
        "Every result was checked against the host: CUDA's to a tolerance, Rust's to the bit."
    );

    if !settings.threads.is_empty() {
        println!("\n{}", block_sizes(rows(), &settings.threads));
        println!("Resident threads are those that fit on a multiprocessor at once.");
    }

    let series = ["CUDA C++", "Rust with alinea"][..modules.len()].to_vec();
    let chart = Chart {
        subtitle: crate::report::SHARE_OF_COPY.into(),
        title,
        series,
        panels: results.iter().map(|rows| panel(rows)).collect(),
    };
    chart.save(&settings.out.join("alignment.svg"))?;

    let mut parts =
        vec![("hardware", device.describe(settings.elements)?), ("alignment", table.to_string())];
    if !settings.threads.is_empty() {
        let product = rows().filter(|row| {
            (row.operation.out, row.representation) == (Contents::Mat4, Representation::On16)
        });
        parts.push(("block sizes", block_sizes(product, &settings.threads).to_string()));
    }
    Ok(Page { file: "alignment.md", parts, charts: vec![("alignment.svg", chart)] })
}

/// Returns the Rust kernels, or says why the benchmark goes on without them.
pub(crate) fn rust_ptx(settings: &Settings) -> Result<Option<String>> {
    if let Some(path) = &settings.rust_ptx {
        return compile::read_ptx(path).map(Some);
    }
    let built = compile::rust_kernels();
    if settings.docs.is_some() {
        return built.map(Some).context("--docs needs the Rust kernels");
    }
    Ok(built.inspect_err(|reason| println!("The Rust kernels are left out: {reason:#}.\n")).ok())
}

fn measure(
    device: &Device,
    modules: &[(Language, Arc<CudaModule>)],
    workload: &Workload,
    other_sizes: &[u32],
) -> Result<Vec<Row>> {
    let (operation, useful_bytes) = (workload.operation, workload.useful_bytes());
    let copy_ms = device.time_copy(useful_bytes).context(operation.title)?;
    let (mut rows, mut download) = (Vec::new(), Vec::new());
    for &representation in operation.representations {
        let mut uploaded =
            Uploaded::new(device, workload, representation).context(operation.title)?;
        let sizes = [&[operation.threads(representation)], other_sizes].concat();
        let mut runs = Vec::new();
        for (language, module) in modules {
            let Some(name) = kernel_name(*language, operation, representation) else { continue };
            let kernel = module.load_function(&name).context(name.clone())?;
            runs.push(uploaded.measure(&kernel, *language, &sizes, &mut download).context(name)?);
        }
        rows.push(Row { operation, representation, useful_bytes, copy_ms, runs });
    }
    Ok(rows)
}

fn table(results: &[Vec<Row>]) -> Table<7> {
    let mut table =
        Table::new(["operation", "storage", "ms", "GB/s", "of copy", "Rust ms", "Rust / CUDA"]);
    for (n, row) in results.iter().flat_map(|rows| rows.iter().enumerate()) {
        let timings = row.timings();
        let (cuda, rust) = (timings[0], timings.get(1));
        table.push([
            if n == 0 { row.operation.title.into() } else { String::new() },
            row.label(),
            format!("{:.3}", cuda.ms),
            format!("{:.0}", cuda.gigabytes_per_second()),
            format!("{:.0}%", cuda.percent_of_copy()),
            rust.map(|rust| format!("{:.3}", rust.ms)).unwrap_or_default(),
            rust.map(|rust| format!("{:.2}", rust.ms / cuda.ms)).unwrap_or_default(),
        ]);
    }
    table
}

fn block_sizes<'a>(rows: impl Iterator<Item = &'a Row>, sizes: &[u32]) -> Table<7> {
    let mut table = Table::new([
        "kernel",
        "threads",
        "resident",
        "ms",
        "Rust resident",
        "Rust ms",
        "Rust / CUDA",
    ]);
    for row in rows {
        let [cuda, rust] = &row.runs[..] else { continue };
        for (n, ((threads, cuda), rust)) in sizes.iter().zip(&cuda[1..]).zip(&rust[1..]).enumerate()
        {
            table.push([
                if n == 0 {
                    format!("{}, {}", row.operation.title, row.label())
                } else {
                    String::new()
                },
                threads.to_string(),
                cuda.resident_threads.to_string(),
                format!("{:.3}", cuda.ms),
                rust.resident_threads.to_string(),
                format!("{:.3}", rust.ms),
                format!("{:.2}", rust.ms / cuda.ms),
            ]);
        }
    }
    table
}

fn panel(rows: &[Row]) -> Panel {
    let bars =
        |row: &Row| (row.label(), row.timings().iter().map(Timing::percent_of_copy).collect());
    Panel { title: rows[0].operation.title.into(), rows: rows.iter().map(bars).collect() }
}
