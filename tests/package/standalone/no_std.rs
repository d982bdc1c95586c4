//! Built for nvptx64 with `core` alone, so the assertions judge that target's own layout.
#![no_std]

use core::fmt::{self, Write};

use alinea::layout::{GpuLayout, Rules};
use alinea::{AlignTo, AlignedDVec4, AlignedF16Vec2, AlignedMat3, AlignedQuat, Mat4, Vec3};

#[derive(GpuLayout)]
#[repr(C)]
#[gpu_layout(cuda, wgsl, wgsl_uniform, std140, std430)]
pub struct Particle {
    position: Vec3,
    mass: f32,
    orientation: AlignedQuat,
    inertia: AlignedMat3,
}

#[derive(GpuLayout)]
#[repr(C)]
#[gpu_layout(cuda)]
pub struct Cloud {
    uv: AlignedF16Vec2,
    center: AlignedDVec4,
    view: AlignTo<Mat4, 64>,
    particles: [Particle; 2],
}

const _: () = assert!(Cloud::LAYOUT.size == 320 && Cloud::LAYOUT.align == 64);
const _: () = assert!(Particle::LAYOUT.check(Rules::Scalar).is_err());

/// Checks and prints at run time.
pub fn report(rules: Rules, out: &mut dyn Write) -> fmt::Result {
    match Cloud::check(rules) {
        Ok(()) => write!(out, "{}", Cloud::LAYOUT),
        Err(mismatch) => write!(out, "{mismatch}"),
    }
}
