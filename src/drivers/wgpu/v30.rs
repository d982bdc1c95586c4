//! The layer, for wgpu 30.

use ::wgpu_30 as wgpu;

#[path = "layer.rs"]
#[allow(clippy::duplicate_mod, reason = "each version has its own types")]
pub mod layer;
