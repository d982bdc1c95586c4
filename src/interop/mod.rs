//! Other crates' traits, and `From` between the layouts.

#[cfg(feature = "approx")]
mod approx;
#[cfg(feature = "half")]
mod half;
#[cfg(feature = "aligned")]
mod layouts;
mod plain_data;

#[cfg(feature = "cuda")]
mod device_layout;
#[cfg(feature = "encase")]
mod encase;
#[cfg(any(feature = "glam", feature = "glam-033"))]
mod glam;
mod gpu_layout;
#[cfg(feature = "mint")]
mod mint;
#[cfg(feature = "serde")]
mod serde;
