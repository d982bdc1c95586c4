//! Any GPU that wgpu reaches. A program is printed as hardened WGSL, within WebGPU's default limits.
//!
//! `layer` alone names wgpu's types. `queue` gathers launches into submissions, which `progress` follows.

mod api;
mod compile;
mod driver;
mod kernel;
mod packing;
mod progress;
mod queue;
mod self_test;
mod sort;
mod storage;
mod transfer;
#[cfg(feature = "wgpu-30")]
mod v30;
#[cfg(feature = "wgpu")]
mod v31;
mod versions;
mod wgsl;

pub use driver::Wgpu;
pub use self_test::Subnormals;
#[cfg(not(feature = "wgpu"))]
pub use v30::layer::open;
#[cfg(feature = "wgpu")]
pub use v31::layer::open;
pub use versions::{WgpuBuffer, WgpuDevice};
