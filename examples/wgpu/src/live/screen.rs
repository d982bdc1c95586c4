//! The simulation on a surface, which is a window's or a canvas's.

use alinea::UVec2;
use wgpu::CurrentSurfaceTexture;

use crate::options::Options;
use crate::renderer::Renderer;
use crate::simulation::Simulation;
use crate::{Error, adapter};

pub struct Screen {
    pub simulation: Simulation,
    renderer: Renderer,
    surface: wgpu::Surface<'static>,
    settings: wgpu::SurfaceConfiguration,
    is_configured: bool,
}

impl Screen {
    pub async fn new(
        target: wgpu::SurfaceTarget<'static>,
        options: &Options,
    ) -> Result<Self, Error> {
        let instance = adapter::instance();
        let surface = instance.create_surface(target)?;
        let adapter = adapter::choose(&instance, Some(&surface)).await?;
        let mut settings =
            surface.get_default_config(&adapter, 1, 1).ok_or("the GPU cannot draw here")?;
        let formats = surface.get_capabilities(&adapter).formats;
        settings.format =
            formats.into_iter().find(|format| !format.has_srgb_suffix()).unwrap_or(settings.format);
        settings.present_mode = wgpu::PresentMode::AutoVsync;

        let simulation = Simulation::new(&adapter, options).await?;
        let renderer = Renderer::new(&simulation.gpu, settings.format)?;
        Ok(Self { simulation, renderer, surface, settings, is_configured: false })
    }

    pub async fn show_next_frame(&mut self, pixels: UVec2) -> Result<(), Error> {
        self.simulation.advance().await?;

        // A browser shows the texture at the next `await`, so there is none from here on.
        let Self { simulation, renderer, surface, settings, is_configured } = self;
        let most = simulation.gpu.limits().max_texture_dimension_2d;
        let size = pixels.clamp(UVec2::ONE, UVec2::splat(most)).into();
        if !*is_configured || size != (settings.width, settings.height) {
            (settings.width, settings.height) = size;
            surface.configure(&simulation.gpu, settings);
        }
        let current = surface.get_current_texture();
        *is_configured = !matches!(
            current,
            CurrentSurfaceTexture::Suboptimal(_) | CurrentSurfaceTexture::Outdated
        );
        match current {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => {
                renderer.draw(simulation, &frame.texture.create_view(&Default::default()))?;
                simulation.queue.present(frame);
            }
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                return Err("the surface is lost".into());
            }
            _ => {}
        }
        Ok(())
    }
}
