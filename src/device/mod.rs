//! Running on a GPU or on the CPU, chosen at run time. One function serves both, with the same bits.
//!
//! ```
//! use alinea::batch::Aos;
//! use alinea::device::{Device, DeviceBatch, Error};
//! use alinea::{Vec3, fuse};
//!
//! fn fall(pos: &mut DeviceBatch<Vec3, Aos>, by: Vec3) -> Result<(), Error> {
//!     fuse!(|mut pos, by| pos -= by)
//! }
//!
//! for device in [Device::cpu(), Device::best()] {
//!     let mut pos = device.upload(&[Vec3::Y; 100])?;
//!     fall(&mut pos, Vec3::Y)?;
//!     assert_eq!(pos.to_vec()?, [Vec3::ZERO; 100]);
//! }
//! # Ok::<(), Error>(())
//! ```
//!
//! With the feature `cuda`, [`Device::best`] is an NVIDIA GPU if there is one; that needs only its
//! driver. The feature `rayon` gives the CPU threads. Longer bodies go in a [`macro@crate::formula`].

#[cfg(feature = "cuda")]
mod gpu;
pub(crate) mod groups;
mod groups_in_lanes;
mod handle;
pub(crate) mod input;
#[cfg(feature = "cuda")]
pub(crate) mod lend;
mod mask;
pub(crate) mod memory;
mod operand;
mod resize;
mod run;
mod scan;
pub(crate) mod select;
#[cfg(feature = "cuda")]
pub(crate) mod stream;
mod transfer;
#[cfg(feature = "cuda")]
mod verify_layout;
mod view;

pub use groups::{DeviceGroups, Groups};
pub use handle::Device;
pub use mask::DeviceMask;
pub use memory::{DeviceBatch, DeviceView, DeviceViewMut};
pub use transfer::Upload;

pub use crate::fuse::error::Error;
