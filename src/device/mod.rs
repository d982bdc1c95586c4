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
//! driver. The feature `wgpu` adds `Device::wgpu`, for any GPU. The feature `rayon` gives the CPU threads. Longer bodies go in a [`macro@crate::formula`].

mod cpu_engine;
pub(crate) mod dispatch;
pub(crate) mod engine;
pub(crate) mod groups;
mod groups_in_lanes;
mod handle;
pub(crate) mod input;
pub(crate) mod keyed_groups;
mod later;
mod mask;
pub(crate) mod memory;
mod operand;
pub(crate) mod order;
mod range;
mod ranking;
mod resize;
mod select;
mod transfer;
mod view;

// A build with no GPU has types in the runtime's place that have no values, so no other file has to ask.
cfg_select! {
    feature = "__gpu" => {
        mod awaited;
        mod gpu_engine;
        mod with_gpu;

        use crate::runtime::{GpuMemory, GpuValue, OnGpu, Runtime};
        pub(crate) use gpu_engine::GpuEngine;
        pub use crate::runtime::Kernel;
    }
    _ => {
        mod no_runtime;
        mod without_gpu;

        use no_runtime::{GpuMemory, GpuValue, OnGpu, Runtime};
        pub(crate) use cpu_engine::CpuEngine as GpuEngine;
    }
}

pub(crate) use cpu_engine::CpuEngine;
pub use groups::{DeviceGroups, Groups};
pub use handle::Device;
pub use input::{Home, Input};
pub use keyed_groups::{DeviceKeyedGroups, KeyedGroups};
pub use later::Later;
pub use mask::DeviceMask;
pub use memory::{DeviceBatch, DeviceView, DeviceViewMut, OnDevice};
pub use order::{DeviceOrder, Order};
pub use range::DeviceRange;
pub use transfer::Upload;

#[cfg(feature = "__wgpu")]
pub use crate::drivers::wgpu::{Subnormals, WgpuBuffer, WgpuDevice};
pub use crate::fuse::error::{DriverError, Error};
