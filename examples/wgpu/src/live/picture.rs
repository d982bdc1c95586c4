//! The last frame in a PNG file, with no display.

use std::path::Path;
use std::sync::mpsc;

use alinea::{UVec2, uvec2};

use crate::options::Options;
use crate::renderer::{self, Renderer};
use crate::simulation::Simulation;
use crate::{Error, adapter, say};

/// A row is a multiple of 256 bytes, as a copy needs.
const PIXELS: UVec2 = uvec2(896, 504);
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// The wave has come back from the far wall, and breaks.
const BEST_TIME: f32 = 7.8;

pub async fn draw(options: &Options, path: &Path) -> Result<(), Error> {
    let adapter = adapter::choose(&adapter::instance(), None).await?;
    let mut simulation = Simulation::new(&adapter, options).await?;
    let cannot_write =
        |error: &dyn std::error::Error| format!("cannot write {}: {error}", path.display());
    // A bad path fails now, and not after the long wait. An old picture stays until then.
    std::fs::File::options()
        .create(true)
        .append(true)
        .open(path)
        .map_err(|error| cannot_write(&error))?;

    simulation.last_step.get_or_insert((BEST_TIME / simulation.tank.water.dt) as usize);
    while !simulation.is_done() {
        simulation.advance().await?;
    }
    let target = renderer::texture(&simulation.gpu, PIXELS, FORMAT);
    Renderer::new(&simulation.gpu, FORMAT)?
        .draw(&simulation, &target.create_view(&Default::default()))?;
    std::fs::write(path, encode(&read(&simulation, &target)?)?)
        .map_err(|error| cannot_write(&error))?;
    say(&format!("drew {}", path.display()));
    Ok(())
}

/// Returns the red, green and blue of each pixel.
fn read(
    Simulation { gpu, queue, .. }: &Simulation,
    texture: &wgpu::Texture,
) -> Result<Vec<u8>, Error> {
    let buffer = &gpu.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(4 * PIXELS.x * PIXELS.y),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * PIXELS.x), ..Default::default() };
    let mut encoder = gpu.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer, layout },
        texture.size(),
    );
    queue.submit([encoder.finish()]);

    let (sender, receiver) = mpsc::channel();
    buffer.map_async(wgpu::MapMode::Read, .., move |outcome| {
        sender.send(outcome).expect("the receiver waits")
    });
    gpu.poll(wgpu::PollType::wait_indefinitely())?;
    receiver.recv()??;
    Ok(buffer.get_mapped_range(..)?.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect())
}

fn encode(rgb: &[u8]) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, PIXELS.x, PIXELS.y);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rgb)?;
    writer.finish()?;
    Ok(file)
}
