//! The options that every section shares.

use std::path::PathBuf;

use crate::long_bodies::Part;

/// What the command line sets.
#[derive(clap::Args, Clone, Debug)]
pub struct Settings {
    /// Elements in each array of a benchmark
    #[arg(long, value_name = "COUNT", default_value_t = 10_000_000)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100_000_000))]
    pub elements: u32,

    /// The folder for charts
    #[arg(long, value_name = "FOLDER", default_value = "target/charts")]
    pub out: PathBuf,

    /// Rewrite the tables and charts of alignment.md, cuda.md and wgpu.md in this folder
    #[arg(long, value_name = "FOLDER")]
    pub docs: Option<PathBuf>,

    /// Also time the alignment kernels with each of these numbers of threads in a block
    #[arg(long, value_name = "COUNT,...", value_delimiter = ',')]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1024))]
    pub threads: Vec<u32>,

    /// PTX built from gpu/kernels, for a machine without cargo [default: build it now]
    #[arg(long, value_name = "FILE")]
    pub rust_ptx: Option<PathBuf>,

    /// Run only these parts of long-bodies [default: all]
    #[arg(long, value_name = "PART,...", value_delimiter = ',')]
    pub only: Vec<Part>,

    /// Write the PTX of long-bodies into this folder, and time none of it. This needs no GPU
    #[arg(long, value_name = "FOLDER")]
    pub ptx: Option<PathBuf>,
}
