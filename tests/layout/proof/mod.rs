//! The layout proof, on structs chosen by hand. Random ones meet the real compilers in `../compilers`.
#![cfg(all(feature = "derive", feature = "std"))]

mod declarations;
mod derive;
#[cfg(feature = "cuda")]
mod device;
mod measured;
mod mends;
mod refusals;
mod vertices;
#[cfg(feature = "cuda")]
mod written_cuda;
#[cfg(feature = "naga")]
mod written_wgsl;

use alinea::layout::GpuLayout;
use alinea::{AlignedMat3, AlignedQuat, Vec3};

/// Declares `repr(C)` structs that derive `GpuLayout`.
macro_rules! structs {
    ($($(#[$attribute:meta])* $Name:ident $fields:tt)+) => {$(
        #[derive(alinea::layout::GpuLayout)]
        #[repr(C)]
        $(#[$attribute])*
        struct $Name $fields
    )+};
}
use structs;

#[derive(Clone, Copy, GpuLayout)]
#[repr(C)]
#[gpu_layout(cuda, wgsl, wgsl_uniform, std140, std430)]
struct Particle {
    position: Vec3,
    mass: f32,
    orientation: AlignedQuat,
    inertia: AlignedMat3,
}

/// Tests for NVRTC, and skips the test without it.
#[cfg(feature = "cuda")]
fn has_nvrtc() -> bool {
    let Err(alinea::layout::SourceError::Unavailable(reason)) = f32::check_cuda("", "float") else {
        return true;
    };
    support::skip(&reason);
    false
}
