//! What a compiler found in source text.

use core::fmt::{self, Display, Formatter};
use std::boxed::Box;
use std::string::String;
use std::vec::Vec;

use crate::gpu_layout::ScalarType;

/// A type as a compiler reports it. Vectors, matrices and arrays are all `Repeat`, so that
/// `[[f32; 4]; 4]` matches `mat4x4<f32>`.
pub enum Found {
    Scalar(ScalarType),
    /// `len` is `None` for an array that fills the rest of its buffer.
    Repeat {
        element: Box<Found>,
        len: Option<usize>,
        stride: usize,
    },
    Struct(Vec<FoundMember>),
    /// Something that no Rust type matches, in words.
    Other(String),
}

pub struct FoundMember {
    pub name: String,
    pub offset: usize,
    pub found: Found,
}

impl Found {
    pub fn repeat(element: Self, len: usize, stride: usize) -> Self {
        Self::Repeat { element: Box::new(element), len: Some(len), stride }
    }

    pub fn vector(scalar: ScalarType, len: usize) -> Self {
        Self::repeat(Self::Scalar(scalar), len, scalar.size())
    }
}

impl Display for Found {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar(scalar) => f.write_str(scalar.name()),
            Self::Repeat { element, len: Some(len), .. } => write!(f, "{len} x {element}"),
            Self::Repeat { element, len: None, .. } => write!(f, "an array of {element}"),
            Self::Struct(_) => f.write_str("a struct"),
            Self::Other(words) => f.write_str(words),
        }
    }
}
