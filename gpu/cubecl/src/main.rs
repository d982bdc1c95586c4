//! Times CubeCL beside `fuse!` and a copy, on three rows of the `fused` benchmark.
#![warn(clippy::undocumented_unsafe_blocks)]

mod columns;
mod kernels;
mod measure;

use std::path::PathBuf;

use alinea::cuda::Gpu;
use alinea::{Mat4, Matrix, Vec4, Vector, fuse};
use alinea_gpu::device::Device;
use alinea_gpu::report::{self, Page, Table};
use anyhow::{Context, Result};
use clap::Parser;
use cubecl::Runtime;
use cubecl::cuda::{CudaDevice, CudaRuntime};

use measure::{Bench, Row, measure};

/// Times CubeCL beside fuse! and a copy.
#[derive(Parser)]
struct Arguments {
    /// Elements in each array; CubeCL's indices have 32 bits
    #[arg(long, value_name = "COUNT", default_value_t = 10_000_000)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=50_000_000))]
    elements: u32,

    /// Rewrite the CubeCL table of gpu.md in this folder
    #[arg(long, value_name = "FOLDER")]
    docs: Option<PathBuf>,
}

fn main() -> Result<()> {
    let Arguments { elements, docs } = Arguments::parse();
    let device = Device::open()?;
    let gpu = Gpu::from_context(device.stream.context());
    let bench = Bench { gpu, client: CudaRuntime::client(&CudaDevice::default()), elements };

    let mut table = Table::new([
        "operation",
        "copy ms",
        "`Soa` ms",
        "CubeCL ms",
        "`Soa` / CubeCL",
        "CubeCL ms, one block",
    ]);
    macro_rules! row {
        ($title:literal, $A:ty, $B:ty) => {
            let Row { copy, fused, cubecl, launch } =
                measure::<$A, $B>(&bench, |out, a, b| fuse!(|mut out, a, b| out = a * b))
                    .context($title)?;
            let [copy, ours, theirs, ratio, launch] =
                [copy, fused, cubecl, fused / cubecl, launch].map(|figure| format!("{figure:.3}"));
            table.push([$title.into(), copy, ours, theirs, ratio, launch]);
        };
    }
    row!("f32 mat4 * vec4", Mat4, Vec4);
    row!("f32 mat4 * mat4", Mat4, Mat4);
    row!("f64 9x9 * vector", Matrix<f64, 9, 9>, Vector<f64, 9>);

    let text = format!("{}\n\n{table}", device.describe(elements)?);
    println!("{text}");
    let page = Page { file: "gpu.md", parts: vec![("cubecl", text)], charts: vec![] };
    docs.map_or(Ok(()), |folder| report::rewrite(&folder, &[page]))
}
