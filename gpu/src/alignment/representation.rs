//! The alignment choices, as Rust types and as C++ types.

use alinea::layout::{Description, GpuLayout};
use alinea::{AlignTo, AlignedMat4, AlignedVec3, AlignedVec4, Mat4, Vec3, Vec4};

/// The C++ templates that the kernels compute with.
pub const CUDA_TYPES: &str = include_str!("../../cuda/types.cuh");

/// What an array holds, whatever its alignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    /// One `f32`.
    Float,
    /// One `u32`, below the number of elements.
    Index,
    /// Three `f32`.
    Vec3,
    /// Four `f32`.
    Vec4,
    /// Sixteen `f32`.
    Mat4,
}

impl Contents {
    /// Returns the number of useful 32-bit words.
    pub fn words(self) -> usize {
        match self {
            Self::Float | Self::Index => 1,
            Self::Vec3 => 3,
            Self::Vec4 => 4,
            Self::Mat4 => 16,
        }
    }
}

/// A way to store vectors and matrices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Representation {
    /// CUDA's own `float3` and `float4`: the baseline.
    BuiltIn,
    /// Aligned like one float.
    Packed,
    /// Aligned to 8 bytes.
    On8,
    /// Aligned to 16 bytes; stores write a 3-vector's padding.
    On16,
    /// Aligned to 16 bytes, but stores skip a 3-vector's padding.
    Unwritten,
    /// An aligned 4-vector in place of a 3-vector.
    Four,
}

/// A C++ type, with the layout of the Rust type that it stands for.
pub struct Type {
    cuda: &'static str,
    rust: &'static Description,
}

impl Type {
    fn of<Rust: GpuLayout>(cuda: &'static str) -> Self {
        Self { cuda, rust: Rust::LAYOUT }
    }

    /// Returns the number of 32-bit words, padding included.
    pub fn words(&self) -> usize {
        self.rust.size / size_of::<u32>()
    }

    /// Returns C++ that declares the type as `name`, and asserts Rust's numbers.
    pub fn declare(&self, name: &str) -> String {
        let (cuda, Description { size, align, .. }) = (self.cuda, self.rust);
        format!(
            "using {name} = {cuda};\n\
             static_assert(sizeof({name}) == {size} && alignof({name}) == {align});\n"
        )
    }
}

impl Representation {
    /// Returns the type that holds `contents`.
    pub fn type_of(self, contents: Contents) -> Type {
        match (contents, self) {
            (Contents::Float, _) => Type::of::<f32>("float"),
            (Contents::Index, _) => Type::of::<u32>("unsigned"),

            (Contents::Vec3, Self::BuiltIn) => Type::of::<Vec3>("float3"),
            (Contents::Vec3, Self::Packed) => Type::of::<Vec3>("Vector<float, 3>"),
            (Contents::Vec3, Self::On8) => Type::of::<AlignTo<Vec3, 8>>("Padded<float, 8>"),
            (Contents::Vec3, Self::On16) => Type::of::<AlignedVec3>("Padded<float>"),
            (Contents::Vec3, Self::Unwritten) => Type::of::<AlignedVec3>("Vector<float, 3, 16>"),

            (Contents::Vec4, Self::BuiltIn) | (Contents::Vec3, Self::Four) => {
                Type::of::<AlignedVec4>("float4")
            }
            (Contents::Vec4, Self::Packed) => Type::of::<Vec4>("Vector<float, 4>"),
            (Contents::Vec4, Self::On8) => Type::of::<AlignTo<Vec4, 8>>("Vector<float, 4, 8>"),
            (Contents::Vec4, _) => Type::of::<AlignedVec4>("Aligned<float, 4>"),

            (Contents::Mat4, Self::BuiltIn) => Type::of::<AlignedMat4>("Matrix<float4, 4>"),
            (Contents::Mat4, Self::Packed) => Type::of::<Mat4>("Matrix<Vector<float, 4>, 4>"),
            (Contents::Mat4, Self::On8) => {
                Type::of::<AlignTo<Mat4, 8>>("Matrix<Vector<float, 4, 8>, 4>")
            }
            (Contents::Mat4, _) => Type::of::<AlignedMat4>("Matrix<Aligned<float, 4>, 4>"),
        }
    }

    /// Returns the end of a kernel's name.
    pub fn suffix(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Returns the words for a table, in an operation that gives `contents`.
    pub fn label(self, contents: Contents) -> &'static str {
        match self {
            Self::BuiltIn if contents == Contents::Vec3 => "CUDA's float3",
            Self::BuiltIn => "CUDA's float4",
            Self::Packed => "packed",
            Self::On8 => "aligned to 8",
            Self::On16 => "aligned to 16",
            Self::Unwritten => "16, padding unwritten",
            Self::Four => "16, as a 4-vector",
        }
    }
}
