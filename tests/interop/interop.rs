//! The ecosystem features, each with the real crate.

mod cudarc;
mod encase;
mod glam;
mod mint;
mod serde;

#[path = "../support/mod.rs"]
mod support;

/// Returns 1, 2, 3 and so on, so that a value shows where each element went.
fn counting<T: From<u8>, const N: usize>() -> [T; N] {
    core::array::from_fn(|i| T::from(i as u8 + 1))
}
