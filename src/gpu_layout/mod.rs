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
mod witness;
#[cfg(any(feature = "cuda", feature = "naga"))]
mod written;

#[cfg(feature = "derive")]
pub use alinea_macros::GpuLayout;
#[cfg(feature = "std")]
pub use declare::declarations;
pub use description::{Description, Field, Kind, ScalarType, Sequence};
pub use mismatch::Mismatch;
pub use path::MAX_DEPTH;
pub use problem::{MAX_SIZE, Problem};
pub use proof::GpuLayout;
pub use rules::Rules;
#[cfg(any(feature = "cuda", feature = "naga"))]
pub use written::SourceError;
#[cfg(feature = "cuda")]
pub(crate) use written::device::DeviceProbe;
