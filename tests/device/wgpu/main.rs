//! What only wgpu has. The suites of `device` run through it too.
#![cfg(feature = "wgpu")]

mod arithmetic;
mod awaited;
mod errors;
mod limits;
mod sharing;

use alinea::device::{Device, Subnormals};
use support::adapters::{on_wgpu, portable_gpu, wgpu};
use support::devices::Outcome;

/// A user's own device and queue, within WebGPU's default limits.
struct Host {
    gpu: wgpu::Device,
    queue: wgpu::Queue,
    device: Device,
}

impl Host {
    fn new() -> Option<Self> {
        let (gpu, queue) = portable_gpu()?;
        let device = Device::from_wgpu(&gpu, &queue, Subnormals::Keep).unwrap();
        Some(Self { gpu, queue, device })
    }

    fn buffer(&self, numbers: &[u32], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let contents = bytemuck::cast_slice(numbers);
        let descriptor = wgpu::util::BufferInitDescriptor { label: None, contents, usage };
        wgpu::util::DeviceExt::create_buffer_init(&self.gpu, &descriptor)
    }
}

fn with_host(test: impl FnOnce(&Host) -> Outcome) {
    Host::new().map_or(Ok(()), |host| test(&host)).unwrap();
}
