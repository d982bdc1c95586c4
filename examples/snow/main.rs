//! Two snowballs collide in a box: MLS-MPM (Hu and others, 2018) with the snow of Stomakhin and
//! others (2013), in three dimensions.
//!
//! `cargo run --release --features cuda,rayon --example snow -- [--cpu]`
//!
//! With the feature `wgpu`, `--wgpu` runs it on any GPU.

mod physics;
#[path = "../stage/mod.rs"]
mod stage;

use alinea::batch::{Aos, Batch};
use alinea::device::Device;
use alinea::{DVec3, DVec4, Vec3, fuse, vec3};
use physics::{GRAVITY, Nodes, Particles, Space, WALL};
use stage::{Dot, Error, Look, Scene};

struct Snow {
    space: Space,
    particles: Particles,
    nodes: Nodes,
    steps: u32,
    first_momentum: DVec3,
    /// For each particle: the most by which the nodes' momentum and mass differed from the particles'.
    transfer_error: DVec4,
    /// The same for the momentum beside that of free fall, until a wall is near.
    flight_error: f64,
    is_in_flight: bool,
}

impl Snow {
    fn time(&self) -> f32 {
        self.steps as f32 * self.space.dt
    }

    /// Compares the nodes, just after they were filled, with the particles.
    fn audit(&mut self) -> Result<(), Error> {
        let count = self.particles.len() as f64;
        let own = fuse!(sum | p = self.particles | p.velocity.as_dvec3())?;
        let on_nodes = fuse!(sum | node = self.nodes | node.as_dvec4())?;
        self.transfer_error = self.transfer_error.max((on_nodes - own.extend(count)).abs() / count);

        let reach = fuse!(max | p = self.particles | (p.position - 0.5).abs().max_element())?;
        self.is_in_flight &= reach < 0.5 - (WALL as f32 + 0.5) / self.space.side as f32;
        if self.is_in_flight {
            let expected = self.first_momentum / count + (GRAVITY * self.time()).as_dvec3();
            self.flight_error = self.flight_error.max(expected.distance(own / count));
        }
        Ok(())
    }
}

impl Scene for Snow {
    const NAME: &str = "snow";
    const PARTICLES: usize = 50_000;
    const STEPS: usize = 2000;
    const LOOK: Look = Look {
        pixels: [142, 142],
        frames_in_a_row: 6,
        colours: [vec3(70.0, 95.0, 140.0), Vec3::splat(255.0)],
    };

    fn new(device: &Device, particles: usize) -> Result<Self, Error> {
        let space = Space::new(particles);
        let mut all: Vec<_> = physics::snowballs().take(particles).collect();
        all.sort_by_key(|p| physics::sort_key(p, space));
        Ok(Self {
            space,
            first_momentum: all.iter().map(|p| p.velocity.as_dvec3()).sum(),
            particles: device.upload(&Batch::from(all))?,
            nodes: device.zeros(space.side.pow(3) as usize)?,
            steps: 0,
            transfer_error: DVec4::ZERO,
            flight_error: 0.0,
            is_in_flight: true,
        })
    }

    fn step(&mut self) -> Result<(), Error> {
        physics::fill_nodes(&mut self.particles, &mut self.nodes, self.space)?;
        if self.steps.is_multiple_of(100) {
            self.audit()?;
        }
        physics::advance_nodes(&mut self.nodes, self.space)?;
        physics::move_particles(&mut self.particles, &self.nodes, self.space)?;
        self.steps += 1;
        Ok(())
    }

    fn frame(&mut self) -> Result<(f32, Vec<Dot>), Error> {
        let mut places: Vec<_> = self.particles.to_vec()?.iter().map(|p| p.position).collect();
        places.sort_by(|a, b| a.z.total_cmp(&b.z));
        Ok((
            self.time(),
            places.iter().map(|place| (place.truncate(), (place.z - 0.35) * 1.8)).collect(),
        ))
    }

    fn state(&self) -> Result<Vec<f32>, Error> {
        Ok(bytemuck::cast_slice(self.particles.to_batch::<Aos>()?.download()?.as_bytes()).to_vec())
    }

    fn check(&self) -> Result<(), Error> {
        let (mass, momentum, flight) = (
            self.transfer_error.w,
            self.transfer_error.truncate().max_element(),
            self.flight_error,
        );
        println!(
            "for each particle, the nodes had its mass to {mass:.1e} and its momentum to {momentum:.1e} m/s"
        );
        println!("in flight, momentum followed gravity alone to {flight:.1e} m/s");
        let is_finite = self.state()?.iter().all(|x| x.is_finite());
        if is_finite && mass < 1e-5 && momentum < 1e-5 && flight < 1e-3 {
            Ok(())
        } else {
            Err("mass or momentum was not conserved".into())
        }
    }
}

fn main() -> std::process::ExitCode {
    stage::main::<Snow>()
}
