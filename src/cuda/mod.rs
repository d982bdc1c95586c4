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
//! The body runs once on [`Traced`] numbers, which record it. The recording is looked up among the
//! [`Kernel`]s so far, or else printed as PTX for the driver. `docs/gpu.md` is the manual.
//!
//! Batches on the two sides do not mix in one body:
//!
//! ```compile_fail,E0277
//! let gpu = alinea::cuda::Gpu::simulated();
//! let (mut there, here) = (gpu.upload(&[1.0_f32]).unwrap(), vec![2.0_f32]);
//! alinea::fuse!(|mut there, here| there += here);
//! ```

mod driver;
mod error;
mod gpu;
mod kernel;
mod launch;
mod lend;
mod mask;
mod memory;
mod operand;
mod ptx;
mod run;
mod stream;
mod transfer;
mod verify_layout;
mod view;

pub use cudarc;
pub use error::Error;
pub use gpu::Gpu;
pub use kernel::Kernel;
pub use lend::{HEADER, Lent};
pub use mask::DeviceMask;
pub use memory::{DeviceBatch, DeviceView, DeviceViewMut};
pub use operand::DeviceTable;
pub use stream::{PinnedBatch, Stream};
pub use transfer::Upload;

pub use crate::batch::KernelView;
pub use crate::trace::{Traced, Tracer};
