//! What only an NVIDIA GPU has: streams, contexts, PTX, and loans to kernels that are written by hand.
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
//! A [`Gpu`] dereferences to its [`Device`](crate::device::Device), whose batches are here too.
//!
//! The first call runs the body on [`Traced`] numbers, which record it. The recording is printed
//! as PTX for the driver, and later calls find that [`Kernel`]. `docs/cuda.md` is the manual.
//!
//! Batches on the two sides do not mix in one body:
//!
//! ```compile_fail,E0277
//! let gpu = alinea::cuda::Gpu::simulated();
//! let (mut there, here) = (gpu.upload(&[1.0_f32]).unwrap(), vec![2.0_f32]);
//! alinea::fuse!(|mut there, here| there += here);
//! ```

mod gpu;
mod lend;
mod stream;
mod verify_layout;

pub use cudarc;
pub use gpu::Gpu;
pub use lend::Lent;
pub use stream::{PinnedBatch, Stream};

pub use crate::batch::KernelView;
pub use crate::device::{
    DeviceBatch, DeviceMask, DeviceView, DeviceViewMut, Error, Kernel, Upload,
};
pub use crate::trace::{Traced, Tracer};

/// The CUDA C++ header with the view that matches [`KernelView`], for NVRTC or a file.
pub const HEADER: &str = include_str!("alinea.cuh");
