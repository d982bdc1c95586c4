//! The trait that users call.

#[cfg(feature = "std")]
use super::declare::declarations;
use super::description::Description;
use super::mismatch::Mismatch;
use super::rules::Rules;
use super::vertex::VertexAttributes;
#[cfg(any(feature = "cuda", feature = "naga"))]
use super::written::{self, SourceError};

/// A type whose layout can be checked against, and declared in, CUDA, WGSL and GLSL.
///
/// Numbers, arrays and alinea's types have it. Derive it for a struct with the feature `derive`:
///
/// ```
/// # #[cfg(all(feature = "derive", feature = "std"))] {
/// use alinea::layout::{GpuLayout, Rules};
/// use alinea::{AlignedMat3, AlignedQuat, Vec3};
///
/// #[derive(Clone, Copy, GpuLayout)]
/// #[repr(C)]
/// #[gpu_layout(cuda, wgsl, std430)] // Fails the build unless these hold.
/// struct Particle {
///     position: Vec3,
///     mass: f32,
///     orientation: AlignedQuat,
///     inertia: AlignedMat3,
/// }
///
/// assert!(Particle::declaration(Rules::Wgsl).unwrap().contains("inertia: mat3x3<f32>"));
/// assert_eq!(
///     Particle::check(Rules::Scalar).unwrap_err().to_string(),
///     "`Particle.inertia` has columns 16 bytes apart in Rust, but 12 in the scalar layout; use Mat3",
/// );
/// # }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no layout on a GPU",
    note = "fields can be numbers of up to 64 bits, alinea's types, arrays, and structs that derive `GpuLayout`"
)]
pub trait GpuLayout {
    /// Where Rust puts each part. It prints as a table of offsets and padding.
    const LAYOUT: &'static Description;

    /// Tests whether the same fields, declared in the same order under `rules`, put every scalar
    /// where Rust does, and give an array of this type the same stride.
    ///
    /// # Errors
    /// The first difference, with the change that mends it.
    fn check(rules: Rules) -> Result<(), Mismatch> {
        Self::LAYOUT.check(rules)
    }

    /// Returns the format and the offset of each attribute of a vertex buffer of this type.
    /// [`wgpu_attributes!`](super::wgpu_attributes) gives them as wgpu's own.
    ///
    /// # Errors
    /// Those of `check(Rules::Vertex)`.
    fn vertex_attributes() -> Result<VertexAttributes, Mismatch> {
        Self::LAYOUT.vertex_attributes()
    }

    /// Returns source text that declares this struct and those inside it: CUDA C++, WGSL or GLSL.
    ///
    /// For several structs in one source file, use [`declarations`].
    ///
    /// # Errors
    /// Those of [`check`](Self::check).
    #[cfg(feature = "std")]
    fn declaration(rules: Rules) -> Result<std::string::String, Mismatch> {
        declarations(rules, &[Self::LAYOUT])
    }

    /// Compares this type with the type `name` in hand-written CUDA C++. Needs NVRTC, but no GPU.
    ///
    /// Fields are matched by name, except padding and those whose name starts with `_`.
    ///
    /// # Errors
    /// The first difference, or why `source` could not be compiled.
    #[cfg(feature = "cuda")]
    fn check_cuda(source: &str, name: &str) -> Result<(), SourceError> {
        written::cuda::check(Self::LAYOUT, source, name)
    }

    /// Compares this type with the struct `name` in hand-written WGSL, as naga reads it.
    ///
    /// Fields are matched by name, except padding and those whose name starts with `_`.
    ///
    /// # Errors
    /// The first difference, or why `source` is not valid.
    #[cfg(feature = "naga")]
    fn check_wgsl(source: &str, name: &str) -> Result<(), SourceError> {
        written::wgsl::check(Self::LAYOUT, source, name)
    }
}
