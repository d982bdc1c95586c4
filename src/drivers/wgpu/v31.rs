//! The layer, for wgpu 31.

use ::wgpu;

#[path = "layer.rs"]
#[allow(clippy::duplicate_mod, reason = "each version has its own types")]
pub mod layer;
