//! What can differ between Rust and a GPU.

use super::description::{Description, Kind, ScalarType};

/// The size in bytes of the largest type that can be checked. Shader compilers count in 32 bits.
pub const MAX_SIZE: usize = i32::MAX as usize;
/// The most vertex attributes that every device takes.
pub const MAX_ATTRIBUTES: usize = 16;
/// The widest vertex that every device takes, in bytes.
pub const MAX_STRIDE: usize = 2048;

/// What a [`Mismatch`](super::Mismatch) is about. Numbers are in bytes: Rust's, and what the GPU
/// has or demands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "`rust` and `gpu` mean the same in each variant")]
pub enum Problem {
    /// A field starts elsewhere. Offsets count from the start of the outermost struct.
    Offset { rust: usize, gpu: usize },
    /// The columns of a matrix lie at another distance.
    ColumnStride { rust: usize, gpu: usize },
    /// The elements of an array lie at another distance.
    ArrayStride { rust: usize, gpu: usize },
    /// An array of the whole type would have another stride.
    Size { rust: usize, gpu: usize },
    /// CUDA aligns a struct more strictly.
    Alignment { rust: usize, gpu: usize },
    /// The language lacks this scalar, or gives it no fixed size.
    Scalar(ScalarType),
    /// A struct has no data, or an array no elements.
    Empty,
    /// The type nests deeper than [`MAX_DEPTH`](super::MAX_DEPTH).
    TooDeep,
    /// The type is larger than [`MAX_SIZE`].
    TooLarge,
    /// No vertex format has so many of these numbers.
    NoFormat,
    /// A field that is marked `normalized` holds no integers of 8 or 16 bits.
    NotNormalizable,
    /// A vertex has more than [`MAX_ATTRIBUTES`] attributes.
    TooManyAttributes,
    /// A vertex is larger than [`MAX_STRIDE`].
    TooWide,
}

impl Problem {
    /// Says that the columns or elements of `sequence` lie `gpu` bytes apart on the GPU.
    pub(super) const fn stride(sequence: &Description, gpu: usize) -> Self {
        let sequence = sequence.unwrapped();
        let Kind::Repeat { element, .. } = sequence.kind else { unreachable!() };
        match sequence.shape() {
            Some(shape) if shape.has_columns() => Self::ColumnStride { rust: element.size, gpu },
            _ => Self::ArrayStride { rust: element.size, gpu },
        }
    }
}
