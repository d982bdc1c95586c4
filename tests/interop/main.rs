//! The ecosystem features, each with the real crate.

#[cfg(feature = "cuda")]
mod cudarc;
#[cfg(feature = "encase")]
mod encase;
#[cfg(feature = "glam")]
mod glam;
#[cfg(feature = "mint")]
mod mint;
#[cfg(feature = "serde")]
mod serde;

#[cfg(feature = "cuda")]
#[path = "../support/mod.rs"]
mod support;

/// Returns 1, 2, 3 and so on, so that a value shows where each element went.
#[allow(dead_code, reason = "every feature may be off")]
fn counting<T: From<u8>, const N: usize>() -> [T; N] {
    core::array::from_fn(|i| T::from(i as u8 + 1))
}
