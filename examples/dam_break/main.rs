//! A column of water collapses in a tank: weakly compressible SPH in two dimensions, on a grid.
//!
//! `cargo run --release --features cuda,rayon --example dam_break -- [--cpu]`
//!
//! With the feature `wgpu`, `--wgpu` runs it on any GPU.

mod physics;
#[path = "../stage/mod.rs"]
mod stage;

use alinea::device::Device;
use alinea::{Real, Vec2, fuse, vec2, vec3};
use physics::{TANK, Tank};
use stage::{Dot, Error, Look, Scene};

/// The front of a column twice as high as wide (2.25 inches), as `t * sqrt(2 * g / width)` and
/// `x / width`: J. C. Martin and W. J. Moyce, "An experimental study of the collapse of liquid
/// columns on a rigid horizontal plane", 1952, figure 3, as read off by the PySPH project.
const MEASURED: [(f32, f32); 5] =
    [(0.832, 1.217), (1.219, 1.474), (1.997, 2.292), (2.547, 2.995), (3.345, 4.134)];
/// Their gate took time to open, and their floor had friction, so a simulation runs ahead.
const MOST_DIFFERENCE: f32 = 0.2;

struct DamBreak {
    tank: Tank,
    /// The front at each time of `MEASURED` so far.
    fronts: Vec<f32>,
}

impl Scene for DamBreak {
    const NAME: &str = "dam_break";
    const PARTICLES: usize = 8192;
    const STEPS: usize = 15_000;
    const LOOK: Look = Look {
        pixels: [286, 156],
        frames_in_a_row: 3,
        colours: [vec3(30.0, 100.0, 220.0), vec3(235.0, 250.0, 255.0)],
    };

    fn new(device: &Device, particles: usize) -> Result<Self, Error> {
        Ok(Self { tank: Tank::new(device, particles)?, fronts: Vec::new() })
    }

    fn step(&mut self) -> Result<(), Error> {
        let Self { tank, fronts } = self;
        tank.step()?;
        if MEASURED.get(fronts.len()).is_some_and(|&(due, _)| tank.time() * Real::sqrt(2.0) >= due)
        {
            fronts.push(fuse!(max | p = tank.positions | p.x)? + 0.5 * tank.water.spacing);
        }
        Ok(())
    }

    fn frame(&mut self) -> Result<(f32, Vec<Dot>), Error> {
        let Tank { positions, velocities, .. } = &self.tank;
        let dot = |(p, v): (Vec2, Vec2)| (p / vec2(TANK, 3.0), v.length() / 2.5);
        let dots = positions.to_vec()?.into_iter().zip(velocities.to_vec()?).map(dot);
        Ok((self.tank.time(), dots.collect()))
    }

    fn state(&self) -> Result<Vec<f32>, Error> {
        let Tank { positions, velocities, .. } = &self.tank;
        Ok(bytemuck::cast_slice(&[positions.to_vec()?, velocities.to_vec()?].concat()).to_vec())
    }

    fn check(&self) -> Result<(), Error> {
        for (&front, (time, measured)) in self.fronts.iter().zip(MEASURED) {
            let difference = front / measured - 1.0;
            println!(
                "front at {time:.2}: {front:.2}; Martin and Moyce measured {measured:.2} ({:+.0}%)",
                100.0 * difference
            );
            if difference.is_nan() || difference.abs() > MOST_DIFFERENCE {
                return Err("the front is not where it was measured".into());
            }
        }
        Ok(())
    }
}

fn main() -> std::process::ExitCode {
    stage::main::<DamBreak>()
}
