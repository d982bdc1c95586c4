//! Layouts that cannot be proved. A `no_std` crate without an allocator gets the same words.
#![no_std]

use alinea::layout::GpuLayout;
use alinea::{Mat3, Vec3};

#[derive(GpuLayout)] #[repr(C)] #[gpu_layout(cuda, scalar)] struct Sound { position: Vec3 }

#[derive(GpuLayout)] #[repr(C)] #[gpu_layout(cuda, wgsl)] struct Rock { inertia: Mat3 }
//~^ ERROR: `Rock.inertia` has columns 12 bytes apart in Rust, but 16 in WGSL; use AlignedMat3

#[derive(GpuLayout)] #[repr(C)] #[gpu_layout(std430)] struct Ray { from: Vec3, to: Vec3 }
//~^ ERROR: `Ray.to` is at offset 12 in Rust, but 16 in std430; add 4 bytes of padding before `to`

#[derive(GpuLayout)] #[repr(C)] #[gpu_layout(cuda)] struct Flag { set: bool }
//~^ ERROR: `Flag.set` holds `bool`

#[derive(GpuLayout)] #[repr(align(16))] struct Loose { x: f32 }
//~^ ERROR: `Loose` lacks `#[repr(C)]`

#[derive(GpuLayout)] #[repr(C)] enum Mode { On }
//~^ ERROR: only a struct has a `GpuLayout`

#[derive(GpuLayout)] #[repr(C)] #[gpu_layout(hlsl)] struct Other { x: f32 }
//~^ ERROR: unknown rules `hlsl`: expected one of cuda, wgsl, wgsl_uniform, std140, std430, scalar

#[derive(GpuLayout)] #[repr(C)] #[gpu_layout(wgsl)] struct Pair<T>(T, T);
//~^ ERROR: `const _: () = <Pair<..>>::LAYOUT.assert(Rules::Wgsl);`

#[derive(GpuLayout)] #[repr(C)] struct Skipped { #[gpu_layout(skip)] x: f32 }
//~^ ERROR: a field takes only `padding` or `normalized`

#[derive(GpuLayout)] #[repr(C)] struct Letter { x: char }
//~^ ERROR: `char` has no layout on a GPU
