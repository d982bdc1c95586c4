//! The proof that a type lies in memory as CUDA, WGSL or GLSL expects.

mod check;
#[cfg(feature = "std")]
mod declare;
mod description;
mod mend;
mod mismatch;
mod path;
mod problem;
mod proof;
mod rules;
mod table;
mod text;
mod types;
mod vertex;
mod witness;
#[cfg(any(feature = "cuda", feature = "naga"))]
mod written;

#[doc(inline)]
pub use crate::__wgpu_attributes as wgpu_attributes;
#[cfg(feature = "derive")]
pub use alinea_macros::GpuLayout;
#[cfg(feature = "std")]
pub use declare::declarations;
pub use description::{Description, Field, Kind, ScalarType, Sequence};
pub use mismatch::Mismatch;
pub use path::MAX_DEPTH;
pub use problem::{MAX_ATTRIBUTES, MAX_SIZE, MAX_STRIDE, Problem};
pub use proof::GpuLayout;
pub use rules::Rules;
pub use vertex::{VertexAttribute, VertexAttributes, VertexFormat};
#[cfg(any(feature = "cuda", feature = "naga"))]
pub use written::SourceError;
#[cfg(feature = "cuda")]
pub(crate) use written::device::DeviceProbe;
