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
//! [`fuse!`](crate::fuse) describes what a body can do; `docs/batches.md` is the manual.

mod bit_mask;
mod dispatch;
pub(crate) mod element;
mod encoded;
pub(crate) mod error;
mod fields;
#[doc(hidden)]
pub mod fuse;
mod owned;
pub(crate) mod shapes;
mod span;
pub(crate) mod strides;
mod transfer;
mod view;

pub use bit_mask::BitMask;
pub use dispatch::{InstructionSet, cap_instruction_set, instruction_set};
pub use element::{Element, InLanes};
pub use encoded::{EncodedView, Encoding};
pub use error::Error;
#[doc(hidden)]
pub use fields::{Records, field_type};
pub use fuse::Table;
pub use owned::Batch;
pub use strides::{
    Aos, Arrangement, BLOCK, Blocked, Padding, Scattered, Soa, Storage, Strided, Strides,
};
pub use view::{Iter, View, ViewMut};

pub use crate::__fields as fields;
