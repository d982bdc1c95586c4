//! The structs that the host and the shader both read.

use alinea::layout::GpuLayout;
use alinea::{AlignedMat3, AlignedVec3, Vec3};
use bytemuck::{Pod, Zeroable};

#[derive(Clone, Copy, Debug, GpuLayout, Pod, Zeroable)]
#[repr(C)]
#[gpu_layout(wgsl)]
pub struct Particle {
    pub position: Vec3,
    pub mass: f32,
    /// With a packed `Mat3` here, the build fails and says why.
    pub mobility: AlignedMat3,
    pub velocity: AlignedVec3,
}

#[derive(Clone, Copy, Debug, GpuLayout, Pod, Zeroable)]
#[repr(C)]
#[gpu_layout(wgsl_uniform)]
pub struct Step {
    pub seconds: f32,
    #[gpu_layout(padding)]
    pub _pad: [u32; 3],
    pub force: AlignedVec3,
}
