//! Moves particles in a compute shader and on the host, and fails unless the two agree.
//!
//!     cargo run --manifest-path examples/wgpu/Cargo.toml

mod shared;
mod vertex;

use std::error::Error;
use std::sync::mpsc;

use alinea::{AlignedMat3, Vec3, aligned_vec3, vec3};
use wgpu::BufferUsages;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use shared::{Particle, Step};

const SHADER: &str =
    concat!(include_str!(concat!(env!("OUT_DIR"), "/shared.wgsl")), include_str!("advance.wgsl"));

/// WGSL may fuse and reorder arithmetic, so the last bits can differ.
const TOLERANCE: f32 = 1e-4;

fn main() -> Result<(), Box<dyn Error>> {
    let particles: Vec<Particle> = (0..1000).map(particle).collect();
    let step = Step { seconds: 0.25, _pad: [0; 3], force: aligned_vec3(1.0, -9.8, 3.0) };

    let from_shader = advance_in_shader(&particles, &step)?;
    assert_eq!(from_shader.len(), particles.len());
    for (before, shader) in particles.iter().zip(&from_shader) {
        let host = advance(*before, &step);
        let agree = host.position.abs_diff_eq(shader.position, TOLERANCE)
            && host.velocity.abs_diff_eq(shader.velocity, TOLERANCE)
            && (host.mass, host.mobility) == (shader.mass, shader.mobility);
        if !agree {
            return Err(format!("the host has {host:?}, but the shader {shader:?}").into());
        }
    }
    println!("{} particles agree with the host to {TOLERANCE}", from_shader.len());
    Ok(())
}

fn particle(index: u16) -> Particle {
    let t = f32::from(index) / 100.0;
    Particle {
        position: vec3(t, t.sin(), t.cos()),
        mass: 1.0 + t,
        mobility: AlignedMat3::from_axis_angle(aligned_vec3(1.0, 2.0, 3.0).normalize(), t),
        velocity: aligned_vec3(0.5, -t, 2.0),
    }
}

fn advance(mut particle: Particle, step: &Step) -> Particle {
    particle.velocity += particle.mobility * step.force * (step.seconds / particle.mass);
    particle.position += Vec3::from(particle.velocity) * step.seconds;
    particle
}

fn advance_in_shader(particles: &[Particle], step: &Step) -> Result<Vec<Particle>, Box<dyn Error>> {
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    println!("running on {}", adapter.get_info().name);
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    vertex::build_pipeline(&device)?;

    // The structs go to the GPU as they lie in memory: the layout has been proved.
    let upload = |contents: &[u8], usage| {
        device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    };
    let bytes = bytemuck::cast_slice(particles);
    let storage = upload(bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    let uniform = upload(bytemuck::bytes_of(step), BufferUsages::UNIFORM);

    let source = wgpu::ShaderSource::Wgsl(SHADER.into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: Some("advance"),
        compilation_options: Default::default(),
        cache: None,
    });
    let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[(0, &storage), (1, &uniform)].map(|(binding, buffer)| wgpu::BindGroupEntry {
            binding,
            resource: buffer.as_entire_binding(),
        }),
    });

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &bindings, &[]);
    pass.dispatch_workgroups(u32::try_from(particles.len().div_ceil(64))?, 1, 1);
    drop(pass);
    queue.submit([encoder.finish()]);

    let (sender, receiver) = mpsc::channel();
    wgpu::util::DownloadBuffer::read_buffer(&device, &queue, &storage.slice(..), move |bytes| {
        let particles = bytes.map(|bytes| bytemuck::pod_collect_to_vec::<u8, Particle>(&bytes));
        sender.send(particles).expect("the receiver waits");
    });
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(receiver.recv()??)
}
