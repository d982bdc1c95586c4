//! GLM-style vectors, matrices and quaternions, with the same bits on SSE, AVX and CUDA.
#![no_std]
#![cfg_attr(target_arch = "nvptx64", feature(core_intrinsics), allow(internal_features))]
#![deny(unsafe_code)]
#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

#[cfg(feature = "std")]
extern crate std;

// Each group imports only from those above it.
mod forward;
pub mod number;

pub mod layout;

mod bits;
mod color;
mod noise;
mod packing;
mod ulp;

mod alias;
mod align_to;
pub mod camera;
pub mod matrix;
mod quaternion;
pub mod transform;
pub mod vector;

mod decompose;
pub mod geometry;

mod glam_names;
#[cfg(feature = "rand")]
mod random;

pub mod batch;
#[cfg(feature = "cuda")]
pub mod cuda;
pub mod glm;

mod interop;

pub use alias::*;
pub use align_to::{AlignTo, Alignable};
#[cfg(feature = "aligned")]
pub use layout::Aligned;
pub use layout::{Layout, Packed, SmallLayout};
pub use matrix::Matrix;
pub use number::{Float, Real};
pub use quaternion::{EulerRot, Quaternion};
pub use transform::{Affine, DDualQuat, DualQuat, DualQuaternion};
pub use vector::Vector;

#[cfg(all(doctest, feature = "std"))]
#[doc = include_str!("../docs/math.md")]
struct MathPage;
