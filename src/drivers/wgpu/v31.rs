//! The layer, for wgpu 31.

use ::wgpu;

#[path = "layer.rs"]
#[allow(clippy::duplicate_mod, reason = "each version has its own types")]
pub mod layer;

/// What a shader must start with to use the hardware's `f64`.
const F64_DIRECTIVES: &str = "enable wgpu_f64;\n";
