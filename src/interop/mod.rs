//! Other crates' traits, and `From` between the layouts.

#[cfg(feature = "approx")]
mod approx;
#[cfg(feature = "half")]
mod half;
#[cfg(feature = "aligned")]
mod layouts;
mod plain_data;
mod plain_geometry;
