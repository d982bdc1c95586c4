//! Draws the sprites in two passes. The first adds them up into a smooth field. The second shades that as water,
//! and puts the foam on top.

use alinea::layout::{GpuLayout, Rules, wgpu_attributes};
use alinea::{UVec2, Vec2, uvec2, vec2};
use bytemuck::{Pod, Zeroable};

use crate::Error;
use crate::physics::TANK;
use crate::simulation::Simulation;
use crate::sprites::{CORNERS, Sprite};

const FIELD_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
/// The tank's width, and as much of its height as is always in view.
const SHOWN: Vec2 = vec2(TANK, 3.0);
const MARGIN: f32 = 0.12;

/// Its lengths are in the tank's units.
#[derive(Clone, Copy, GpuLayout, Pod, Zeroable)]
#[repr(C)]
#[gpu_layout(wgsl_uniform)]
struct Camera {
    /// The place at the picture's lower left corner.
    corner: Vec2,
    size: Vec2,
    pixel: f32,
    spacing: f32,
    tank: Vec2,
}

impl Camera {
    fn fit(pixels: UVec2, spacing: f32) -> Self {
        let pixel = ((SHOWN + 2.0 * MARGIN) / pixels.as_vec2()).max_element();
        let size = pixels.as_vec2() * pixel;
        Self { corner: (SHOWN - size) / 2.0, size, pixel, spacing, tank: SHOWN }
    }
}

pub struct Renderer {
    splat: wgpu::RenderPipeline,
    shade: wgpu::RenderPipeline,
    foam: wgpu::RenderPipeline,
    camera: wgpu::Buffer,
    /// Has the size of the last target.
    field: wgpu::Texture,
}

impl Renderer {
    /// The shader writes sRGB itself, so `format` is one that does not convert.
    pub fn new(gpu: &wgpu::Device, format: wgpu::TextureFormat) -> Result<Self, Error> {
        // The shader's structs are declared from Rust's, and wgpu checks the attributes against them.
        let source = Sprite::declaration(Rules::Vertex)?
            + &Camera::declaration(Rules::WgslUniform)?
            + include_str!("water.wgsl");
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let module =
            &gpu.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let sprites = [Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<Sprite>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu_attributes!(Sprite),
        })];

        let pipeline = |name: &str, buffers, format, dst_factor| {
            let mix = wgpu::BlendComponent { dst_factor, ..wgpu::BlendComponent::REPLACE };
            let blend = Some(wgpu::BlendState { color: mix, alpha: mix });
            gpu.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(name),
                layout: None,
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(&format!("{name}_vertex")),
                    compilation_options: Default::default(),
                    buffers,
                },
                primitive: wgpu::PrimitiveState {
                    topology: wgpu::PrimitiveTopology::TriangleStrip,
                    ..Default::default()
                },
                depth_stencil: None,
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(&format!("{name}_fragment")),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState {
                        format,
                        blend,
                        write_mask: wgpu::ColorWrites::ALL,
                    })],
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        Ok(Self {
            splat: pipeline("splat", &sprites, FIELD_FORMAT, wgpu::BlendFactor::One),
            shade: pipeline("shade", &[], format, wgpu::BlendFactor::Zero),
            foam: pipeline("foam", &sprites, format, wgpu::BlendFactor::OneMinusSrcAlpha),
            camera: gpu.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: size_of::<Camera>() as u64,
                usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            }),
            field: texture(gpu, UVec2::ONE, FIELD_FORMAT),
        })
    }

    pub fn draw(
        &mut self,
        simulation: &Simulation,
        target: &wgpu::TextureView,
    ) -> Result<(), Error> {
        let Simulation { gpu, queue, tank, sprites, .. } = simulation;
        let pixels = uvec2(target.texture().width(), target.texture().height());
        if self.field.size() != target.texture().size() {
            self.field = texture(gpu, pixels, FIELD_FORMAT);
        }
        let field = self.field.create_view(&Default::default());
        queue.write_buffer(
            &self.camera,
            0,
            bytemuck::bytes_of(&Camera::fit(pixels, tank.water.spacing)),
        );

        let resources =
            [self.camera.as_entire_binding(), wgpu::BindingResource::TextureView(&field)];
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        let choose = |pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline, entries| {
            let layout = &pipeline.get_bind_group_layout(0);
            let group =
                gpu.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &group, &[]);
        };

        // Lending a batch submits the calls that fill it, so they run before these passes.
        let mut encoder = gpu.create_command_encoder(&Default::default());
        let mut pass = begin_pass(&mut encoder, &field);
        choose(&mut pass, &self.splat, &entries[..1]);
        pass.set_vertex_buffer(0, sprites.water.wgpu_slice(gpu)?);
        pass.draw(0..CORNERS, 0..sprites.water.len().try_into()?);
        drop(pass);

        let mut pass = begin_pass(&mut encoder, target);
        choose(&mut pass, &self.shade, &entries);
        pass.draw(0..CORNERS, 0..1);
        choose(&mut pass, &self.foam, &entries[..1]);
        pass.set_vertex_buffer(0, sprites.foam.wgpu_slice(gpu)?);
        pass.draw_indirect(sprites.foam_draw.wgpu_buffer(gpu)?, 0);
        drop(pass);
        queue.submit([encoder.finish()]);
        Ok(())
    }
}

/// Makes a texture to draw in, and then to read or copy.
pub fn texture(gpu: &wgpu::Device, pixels: UVec2, format: wgpu::TextureFormat) -> wgpu::Texture {
    use wgpu::TextureUsages as Usages;
    gpu.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: pixels.x, height: pixels.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: Usages::RENDER_ATTACHMENT | Usages::TEXTURE_BINDING | Usages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

/// The pass starts with all zeros.
fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    let colour = wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(colour)],
        ..Default::default()
    })
}
