//! What alinea's test suites share.
//!
//! Every example waits for this crate. So long code here is generic or `#[inline]`, and only its callers compile it.

#[cfg(feature = "full")]
pub mod accuracy;
#[cfg(feature = "wgpu")]
pub mod adapters;
pub mod any_layout;
pub mod catalog;
#[cfg(feature = "batch")]
pub mod devices;
#[cfg(feature = "batch")]
pub mod elements;
#[cfg(feature = "cuda")]
pub mod gpus;
#[cfg(feature = "batch")]
pub mod instruction_sets;
#[cfg(feature = "batch")]
pub mod integer_sums;
#[cfg(feature = "full")]
pub mod reference;
mod skip;
#[cfg(all(feature = "full", feature = "batch"))]
pub mod structs;
#[cfg(feature = "rayon")]
pub mod subnormals;
pub mod values;

use alinea::Float;

pub use skip::{say_skipped, shared, skip, skip_gpu};

/// Returns the bits of `value`, with one pattern for every NaN: payloads may differ.
pub fn bits<T: Float>(value: T) -> u64 {
    let wide: f64 = value.convert();
    if wide.is_nan() { u64::MAX } else { wide.to_bits() }
}

/// Returns a value spread evenly over `low..high`.
pub fn uniform<T: Float>(random: &mut fastrand::Rng, low: f64, high: f64) -> T {
    T::from_f64(low + random.f64() * (high - low))
}
