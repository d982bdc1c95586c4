//! The kinds of GPU. Each implements [`Driver`](crate::runtime::Driver), and nothing else knows which it is.

#[cfg(feature = "cuda")]
pub(crate) mod cuda;
#[cfg(feature = "cuda")]
pub(crate) mod interpreter;
#[cfg(feature = "__wgpu")]
pub(crate) mod wgpu;
