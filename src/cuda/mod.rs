//! The same `fuse!` on an NVIDIA GPU, with the same bits. Only the driver is needed.
//!
//! ```
//! use alinea::batch::Batch;
//! use alinea::cuda::Gpu;
//! use alinea::{Vec3, fuse};
//!
//! let gpu = Gpu::new(0).unwrap_or_else(|_| Gpu::simulated());
//! let points: Batch<Vec3> = Batch::from_slice(&[Vec3::X, Vec3::Y]);
//! let (mut pos, vel) = (gpu.upload(&points)?, gpu.upload(&[Vec3::Z; 2])?);
//! let dt = 0.5;
//! fuse!(|mut pos, vel, dt| pos += vel * dt)?;
//! assert!(gpu.last_kernel().unwrap().ptx().contains("mul.rn.f32"));
//! assert_eq!(pos.download()?.get(1), Some(Vec3::new(0.0, 1.0, 0.5)));
//! assert_eq!(fuse!(sum |pos| pos)?, Vec3::ONE);
//! # Ok::<(), alinea::cuda::Error>(())
//! ```
//!
//! [`Gpu`] is another name for [`Device`](crate::device::Device), whose batches are here too.
//!
//! The first call runs the body on [`Traced`] numbers, which record it. The recording is printed
//! as PTX for the driver, and later calls find that [`Kernel`]. `docs/gpu.md` is the manual.
//!
//! Batches on the two sides do not mix in one body:
//!
//! ```compile_fail,E0277
//! let gpu = alinea::cuda::Gpu::simulated();
//! let (mut there, here) = (gpu.upload(&[1.0_f32]).unwrap(), vec![2.0_f32]);
//! alinea::fuse!(|mut there, here| there += here);
//! ```

pub(crate) mod card;
pub(crate) mod copy;
pub(crate) mod driver;
pub(crate) mod journal;
mod kernel;
pub(crate) mod launch;
pub(crate) mod operand;
pub(crate) mod place;
mod ptx;
pub(crate) mod queue;
pub(crate) mod run;
pub(crate) mod scan;
mod scatter;
mod scratch;
pub(crate) mod sort;
pub(crate) mod status;
mod watchdog;

pub use cudarc;
pub use kernel::Kernel;
pub use operand::DeviceTable;

pub use crate::batch::KernelView;
// Only the public path is shared: nothing in this folder uses these.
pub use crate::device::{
    Device as Gpu, DeviceBatch, DeviceMask, DeviceView, DeviceViewMut, Upload,
};
pub use crate::device::{lend::Lent, stream::PinnedBatch, stream::Stream};
pub use crate::fuse::error::Error;
pub use crate::trace::{Traced, Tracer};

/// The CUDA C++ header with the view that matches [`KernelView`], for NVRTC or a file.
pub const HEADER: &str = include_str!("alinea.cuh");
