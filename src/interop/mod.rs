//! Other crates' traits and types, and `From` between the layouts.

#[cfg(any(feature = "approx", feature = "approx-07"))]
mod approx;
#[cfg(feature = "arbitrary")]
mod arbitrary;
#[cfg(feature = "cuda")]
pub mod cuda;
#[cfg(feature = "half")]
mod half;
#[cfg(feature = "aligned")]
mod layouts;
#[cfg(target_arch = "x86_64")]
mod m128;

#[cfg(any(feature = "encase", feature = "encase-012"))]
mod encase;
#[cfg(any(feature = "glam", feature = "glam-033"))]
mod glam;
#[cfg(feature = "mint")]
mod mint;
#[cfg(any(feature = "rand", feature = "rand-010"))]
mod rand;
#[cfg(all(feature = "rkyv", target_endian = "little"))]
mod rkyv;
#[cfg(feature = "serde")]
mod serde;
#[cfg(feature = "__wgpu")]
mod wgpu;
