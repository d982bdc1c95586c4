//! Asking real compilers, and a real device, about declarations in source text.

mod comparison;
#[cfg(feature = "cuda")]
pub mod cuda;
#[cfg(feature = "cuda")]
pub mod device;
mod error;
mod found;
#[cfg(feature = "cuda")]
mod nvidia;
#[cfg(feature = "naga")]
mod reading;
#[cfg(feature = "naga")]
pub mod wgsl;

pub use error::SourceError;
