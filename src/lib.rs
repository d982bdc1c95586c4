#![no_std]
#![cfg_attr(target_arch = "nvptx64", feature(core_intrinsics), allow(internal_features))]
#![deny(unsafe_code)]
#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]
//! alinea

#[cfg(feature = "std")]
extern crate std;

pub mod number;

pub use number::{Float, Real};
