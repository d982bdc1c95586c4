//! GLM-style vectors, matrices and quaternions, with the same bits on SSE, AVX and CUDA.
//!
//! ```
//! use alinea::{Mat4, Quat, Vec3};
//!
//! let model = Mat4::from_rotation_translation(Quat::from_rotation_z(0.5), Vec3::X);
//! let there_and_back = model.inverse().transform_point3(model.transform_point3(Vec3::Y));
//! assert!(there_and_back.abs_diff_eq(Vec3::Y, 1e-6));
//! ```
//!
//! | for | start at |
//! | --- | --- |
//! | vectors, matrices, rotations and transforms | [`Vec3`], [`Mat4`], [`Quat`], [`Affine3`]; or `use alinea::prelude::*` |
//! | a camera | [`Mat4`], [`camera`] |
//! | rays, boxes, frusta and curves | [`geometry`] |
//! | random numbers, points and rotations | [`random`] |
//! | GLM's and GLSL's free functions | [`glm`] |
//! | proving that a shader or a kernel reads a struct as Rust lays it out | [`layout`] |
//! | running the same math over many elements, on SIMD lanes | [`fuse!`], [`macro@formula`], [`batch`] |
//! | **running it on a GPU** | [`device`] |
//! | finding neighbours, the nearest points, and where a ray meets a mesh | [`spatial`] |
//! | code that is generic over the number | [`number`] |
//!
//! Vectors are columns, matrices are column-major, angles are radians, and quaternions are
//! x, y, z, w. Handedness and depth range are chosen at the call: see [`camera`].
#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![cfg_attr(target_arch = "nvptx64", feature(core_intrinsics), allow(internal_features))]
#![deny(unsafe_code)]
#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

#[cfg(all(target_arch = "x86", not(target_feature = "sse2")))]
compile_error!(
    "alinea needs SSE2 on x86: x87 arithmetic keeps extra digits, which makes `floor` and other \
     results wrong. Build for an i686 target, or with `-C target-feature=+sse2`."
);

#[cfg(feature = "std")]
extern crate std;

// Each group imports only from those above it.
pub mod number;

mod forward;
/// How values lie in memory, and the proof that a GPU reads them so. A layout decides size and
/// alignment, never a result.
pub mod layout {
    #[cfg(feature = "aligned")]
    mod aligned;
    mod boundary;
    mod packed;
    mod traits;

    #[cfg(feature = "aligned")]
    pub use aligned::Aligned;
    pub use boundary::{Alignment, Boundary, Stored};
    pub use packed::Packed;
    pub use traits::{Layout, SmallLayout, Takes};

    // Only the public path is shared: nothing in `src/layout` uses these.
    pub use crate::align_to::{Shape, Tail};
    pub use crate::gpu_layout::*;
}

mod alias;
mod align_to;
pub mod camera;
pub mod matrix;
mod quaternion;
pub mod transform;
pub mod vector;

mod decompose;
pub mod geometry;
pub mod random;
mod records;

mod glam_names;

pub mod glm;

mod gpu_layout;

pub mod batch;

#[cfg(feature = "batch")]
mod fuse;

#[cfg(feature = "batch")]
mod formula;

#[cfg(feature = "batch")]
mod cpu;

#[cfg(feature = "__gpu")]
mod ir;

#[cfg(feature = "__gpu")]
mod trace;

#[cfg(feature = "__gpu")]
mod runtime;

#[cfg(feature = "__gpu")]
mod drivers;

#[cfg(feature = "batch")]
#[doc(alias("gpu", "GPU", "compute"))]
pub mod device;

#[cfg(feature = "batch")]
pub mod spatial;

mod interop;
pub mod prelude;

pub use alias::*;
pub use align_to::{AlignTo, Alignable};
#[cfg(feature = "batch")]
pub use alinea_macros::formula;
pub use batch::Element;
#[cfg(feature = "cuda")]
pub use interop::cuda;
#[cfg(feature = "aligned")]
pub use layout::Aligned;
pub use layout::{Layout, Packed, SmallLayout};
pub use matrix::Matrix;
pub use number::{Float, Real};
pub use quaternion::{EulerRot, Quaternion};
pub use transform::{Affine, DDualQuat, DualQuat, DualQuaternion};
pub use vector::Vector;

// Last, since the compiler's messages use the first name that a trait is exported by.
/// glam's name for [`Real`], which gives `f32` and `f64` `lerp`, `remap`, `smoothstep` and their kin.
#[doc(no_inline)]
pub use number::Real as FloatExt;

#[cfg(feature = "batch")]
#[doc(hidden)]
pub mod __private {
    pub use crate::formula::expansion as formula;
    pub use crate::fuse::expansion::*;
}

/// The manual's examples run as tests.
#[cfg(all(doctest, feature = "batch"))]
mod manual {
    #[cfg(all(feature = "aligned", feature = "derive"))]
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/batches.md")]
    struct Batches;
    #[doc = include_str!("../docs/formulas.md")]
    struct Formulas;
    #[doc = include_str!("../docs/simulation.md")]
    struct Simulation;
    #[doc = include_str!("../docs/queries.md")]
    struct Queries;
    #[doc = include_str!("../docs/math.md")]
    struct Math;
    #[doc = include_str!("../docs/elementary.md")]
    struct Elementary;
    #[cfg(feature = "aligned")]
    #[doc = include_str!("../docs/porting.md")]
    struct Porting;
    #[doc = include_str!("../docs/porting-glm.md")]
    struct PortingGlm;
    #[cfg(all(feature = "aligned", feature = "derive"))]
    #[doc = include_str!("../docs/layout.md")]
    struct Layout;
    #[cfg(feature = "cuda")]
    #[doc = include_str!("../docs/gpu.md")]
    struct Gpu;
    #[cfg(feature = "cuda")]
    #[doc = include_str!("../docs/cuda.md")]
    struct Cuda;
    #[cfg(all(feature = "wgpu", feature = "derive", feature = "naga"))]
    #[doc = include_str!("../docs/wgpu.md")]
    struct Wgpu;
}
