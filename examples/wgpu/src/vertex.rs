//! Has wgpu check a vertex's attributes against the shader input that was declared from the same struct.

use alinea::layout::{GpuLayout, Mismatch, Rules, wgpu_attributes};
use alinea::{U8Vec4, U16Vec4, Vec3};

#[derive(GpuLayout)]
#[repr(C)]
#[allow(dead_code, reason = "only its layout is used")]
struct Vertex {
    position: Vec3,
    joints: U16Vec4,
    #[gpu_layout(normalized)]
    weights: U8Vec4,
}

const SHADER: &str = "@vertex fn main(vertex: Vertex) -> @builtin(position) vec4f {
    return vec4f(vertex.position, dot(vertex.weights, vec4f(vertex.joints)));
}";

/// wgpu panics if the two disagree.
pub fn build_pipeline(device: &wgpu::Device) -> Result<wgpu::RenderPipeline, Mismatch> {
    let source = wgpu::ShaderSource::Wgsl((Vertex::declaration(Rules::Vertex)? + SHADER).into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let buffer = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu_attributes!(Vertex),
    };
    Ok(device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(buffer)],
        },
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: wgpu::TextureFormat::Depth32Float,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        fragment: None,
        multiview_mask: None,
        cache: None,
    }))
}
