//! Many elements, one fused expression, any layout.
//!
//! ```
//! use alinea::batch::{Batch, BitMask, Blocked, Soa};
//! use alinea::{Vec3, fuse, vec3};
//!
//! let mut pos: Batch<Vec3, Soa> = Batch::from_slice(&[Vec3::X, Vec3::Y, Vec3::Z]);
//! let vel: Batch<Vec3, Blocked> = (0..3).map(|i| vec3(0.0, i as f32, 0.0)).collect();
//! let dt = 0.5;
//! fuse!(|mut pos, vel, dt| pos += vel * dt)?;
//!
//! let mut high = BitMask::zeros(pos.len());
//! fuse!(|mut high, pos| high = pos.y.cmpgt(1.25))?;
//! assert_eq!(pos.filter(&high)?.to_vec(), [vec3(0.0, 1.5, 0.0)]);
//! assert_eq!(fuse!(max |pos| pos)?, vec3(1.0, 1.5, 1.0));
//! # Ok::<(), alinea::batch::Error>(())
//! ```
//!
//! [`fuse!`](crate::fuse!) describes what a body can do; `docs/batches.md` is the manual.
//! Without the feature `batch`, only [`KernelView`] and what it needs are here.
#![cfg_attr(not(feature = "batch"), allow(dead_code, unused_imports))]

mod built_in;
pub(crate) mod component;
pub(crate) mod element;
pub(crate) mod error;
mod kernel_view;
pub(crate) mod message;
pub(crate) mod span;
pub(crate) mod strides;
pub(crate) mod view;

pub use element::{Element, InLanes, Makeup, Numeric};
pub use error::Error;
pub use kernel_view::KernelView;
pub use message::Message;
pub use strides::{
    Aos, Arrangement, BLOCK, Blocked, Padding, Scattered, Soa, Storage, Strided, Strides,
};

#[cfg(feature = "batch")]
mod bit_mask;
#[cfg(feature = "batch")]
mod choices;
#[cfg(feature = "batch")]
pub(crate) mod encoded;
#[cfg(feature = "batch")]
pub(crate) mod fields;
#[cfg(feature = "batch")]
pub(crate) mod float_mode;
#[cfg(feature = "batch")]
mod iter;
#[cfg(feature = "batch")]
pub(crate) mod lift;
#[cfg(feature = "batch")]
pub(crate) mod owned;
#[cfg(feature = "batch")]
mod slices;
#[cfg(feature = "batch")]
pub(crate) mod structs;

#[cfg(feature = "batch")]
pub use alinea_macros::Element;

/// What `#[derive(Element)]` expands to.
#[cfg(feature = "batch")]
#[doc(hidden)]
pub mod __derive {
    pub use super::structs::*;
}

#[cfg(feature = "batch")]
#[doc(inline)]
pub use crate::__fields as fields;
#[cfg(feature = "batch")]
#[doc(hidden)]
pub use fields::{AsRecords, AsRecordsMut, Records, field_type};
#[cfg(feature = "batch")]
pub use {
    bit_mask::BitMask,
    encoded::{EncodedView, Encoding},
    iter::Iter,
    owned::Batch,
    view::{Host, Place, View, ViewMut},
};

// Only the public path is shared: nothing in this folder uses these.
#[cfg(feature = "batch")]
pub use crate::{
    cpu::{InstructionSet, cap_instruction_set, instruction_set},
    device::groups::Groups,
    device::input::Input,
    device::keyed_groups::KeyedGroups,
    device::order::Order,
    formula::WeightedSum,
    fuse::{Entries, Table},
};
