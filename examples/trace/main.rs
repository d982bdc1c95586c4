//! A path tracer that gives the same bits on any CPU or GPU. `light.rs` holds its formulas.
//!
//! ```text
//! cargo run --release --features cuda,rayon --example trace -- Fox.glb --picture fox.png
//! ```

mod arguments;
mod built_in;
#[path = "../stage/checksum.rs"]
mod checksum;
#[path = "../stage/choice.rs"]
mod choice;
#[path = "../files/mod.rs"]
mod files;
mod import;
mod light;
mod png;
mod scene;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::io::{IsTerminal, Write};
use std::process::ExitCode;
use std::time::Instant;

use alinea::batch::{Soa, instruction_set};
use alinea::device::{self, Device};
use alinea::spatial::Mesh;
use alinea::{UVec2, Vec3, fuse};
use arguments::Arguments;
use files::asset::Asset;
use files::{output, printable};
use light::World;
use scene::Scene;

type Error = Box<dyn std::error::Error>;

fn main() -> ExitCode {
    match run(std::env::args_os().skip(1), &mut std::io::stdout()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(problem) => {
            eprintln!("trace: {}", printable(&problem.to_string()));
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: impl Iterator<Item = OsString>, terminal: &mut impl Write) -> Result<(), Error> {
    let Some(Arguments { model, size, samples, picture, device }) = Arguments::parse(arguments)?
    else {
        return Ok(writeln!(terminal, "{}", arguments::HELP)?);
    };
    let (scene, inputs) = match &model {
        Some(path) => Asset::read(path)
            .and_then(|asset| Ok((import::scene(&asset)?, asset.files)))
            .map_err(|problem| format!("{}: {problem}", path.display()))?,
        None => (built_in::still_life(), Vec::new()),
    };
    let picture = picture.map_or_else(arguments::default_picture, Ok)?;
    // This is undone at once. A picture that cannot be written fails now, not after the long wait.
    drop(output::write_all(&[(&picture, Vec::new())], &inputs)?);

    let device = device.open()?;
    let lanes =
        if device.is_cpu() { format!(" with {}", instruction_set()) } else { String::new() };
    let work = format!("{} triangles, {} by {} pixels", scene.triangles.len(), size.x, size.y);
    writeln!(terminal, "{work}, {samples} samples each, on the {}{lanes}", device.name()?)?;

    let start = Instant::now();
    let pixels = render(&device, &scene, size, samples, |done| show_progress(done, samples))?;
    let seconds = start.elapsed().as_secs_f64();

    let rgb: Vec<u8> =
        pixels.iter().flat_map(|pixel| pixel.to_array()).map(light::to_byte).collect();
    output::write_all(&[(&picture, png::encode(&rgb, size))], &inputs)?.keep();
    writeln!(terminal, "{seconds:.2} s; drew {}", picture.display())?;
    Ok(writeln!(terminal, "checksum {:016x}", checksum(&pixels))?)
}

/// Returns the mean light at each pixel. `progress` hears how many samples are done, up to 100 times.
fn render(
    device: &Device,
    scene: &Scene,
    size: UVec2,
    samples: u32,
    mut progress: impl FnMut(u32),
) -> Result<Vec<Vec3>, device::Error> {
    let mesh = Mesh::new(&device.upload(&scene.vertices)?, &device.upload(&scene.triangles)?)?;
    let (faces, materials) = (device.upload(&scene.faces)?, device.upload(&scene.materials)?);
    let camera = scene.camera(size);
    let mut sum = device.zeros::<Vec3, Soa>((size.x * size.y) as usize)?;
    for sample in 0..samples {
        fuse!(|mut sum, index pixel, sample, camera, table mesh, table faces, table materials| {
            sum += World { mesh, faces, materials }.sample(camera, pixel, sample)
        })?;
        if (sample + 1) * 100 / samples > sample * 100 / samples {
            device.synchronize()?;
            progress(sample + 1);
        }
    }
    fuse!(|mut sum, samples| sum /= samples as f32)?;
    sum.to_vec()
}

/// A terminal gets a line that changes. A log gets a line for each quarter.
fn show_progress(done: u32, samples: u32) {
    if std::io::stderr().is_terminal() {
        eprint!("sample {done} of {samples}{}", if done < samples { '\r' } else { '\n' });
    } else if done * 4 / samples > (done - 1) * 4 / samples {
        eprintln!("sample {done} of {samples}");
    }
}

fn checksum(pixels: &[Vec3]) -> u64 {
    checksum::extend(0, bytemuck::cast_slice(pixels))
}
