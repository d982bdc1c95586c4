//! Why a comparison with source text failed.

use core::fmt::{self, Debug, Display, Formatter};
use std::string::String;

use crate::gpu_layout::Mismatch;

/// Why a Rust type could not be shown to match a GPU's source.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum SourceError {
    /// An offset, a stride, a size or an alignment differs.
    Mismatch(Mismatch),
    /// A field has another type on one side, or is missing there.
    Field {
        /// The way to the field, such as `Scene.lights[0].color`.
        path: String,
        /// What Rust has.
        rust: String,
        /// What the source has.
        source: String,
    },
    /// The source does not compile, or lacks the type. Holds the compiler's message.
    Invalid(String),
    /// NVRTC or the device could not be used. Holds the reason.
    Unavailable(String),
}

impl Display for SourceError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mismatch(mismatch) => Display::fmt(mismatch, f),
            Self::Field { path, rust, source } => {
                write!(f, "`{path}` is {rust} in Rust, but {source} in the source")
            }
            Self::Invalid(message) | Self::Unavailable(message) => f.write_str(message),
        }
    }
}

/// The message again, since `unwrap` and a `main` that returns the error print this.
impl Debug for SourceError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl core::error::Error for SourceError {}

impl From<Mismatch> for SourceError {
    fn from(mismatch: Mismatch) -> Self {
        Self::Mismatch(mismatch)
    }
}
