//! Two snowballs collide in a box: MLS-MPM (Hu and others, 2018) with the snow of Stomakhin and
//! others (2013), in three dimensions.
//!
//! `cargo run --release --features cuda,rayon --example snow -- [--cpu]`
//!
//! The box is 1 m wide. Each particle has the mass 1, and stresses are per unit of density.

mod stage;

use alinea::batch::{Aos, Batch};
use alinea::device::{Device, DeviceBatch};
use alinea::{DVec3, DVec4, Element, Mat3, UVec3, Vec3, Vec4, formula, fuse, uvec3, vec3};
use stage::{Dot, Error, Look, Scene};

const GRAVITY: Vec3 = vec3(0.0, -9.81, 0.0);
/// Lamé's parameters.
const MU: f32 = 42.0;
const LAMBDA: f32 = 28.0;
/// Snow gives way when it is squeezed or stretched beyond these.
const ELASTIC: [f32; 2] = [0.975, 1.0075];
const HARDENING: f32 = 10.0;
/// The nodes nearer than this to a side are the wall.
const WALL: u32 = 3;
const RADIUS: f32 = 0.2;
/// Each ball's centre and velocity.
const BALLS: [(Vec3, Vec3); 2] =
    [(vec3(0.29, 0.48, 0.46), vec3(3.5, 1.0, 0.0)), (vec3(0.71, 0.64, 0.54), vec3(-2.5, 0.0, 0.0))];

#[derive(Clone, Copy, Element)]
struct Particle {
    position: Vec3,
    velocity: Vec3,
    /// The gradient of the velocity around it.
    affine: Mat3,
    /// The elastic part of its deformation, and the volume that the plastic part leaves.
    deformation: Mat3,
    plastic: f32,
}

#[derive(Clone, Copy, Element)]
struct Space {
    /// The nodes along each side.
    side: u32,
    dt: f32,
}

/// Returns the first of a particle's 27 nodes, its place from there in cells, and each axis's weights.
#[formula]
fn stencil(position: Vec3, side: u32) -> (u32, Vec3, [Vec3; 3]) {
    let at = position * side as f32;
    let cell = (at - 0.5).as_uvec3();
    let f = at - cell.as_vec3();
    let weights =
        [(1.5 - f) * (1.5 - f) * 0.5, 0.75 - (f - 1.0) * (f - 1.0), (f - 0.5) * (f - 0.5) * 0.5];
    ((cell.z * side + cell.y) * side + cell.x, f, weights)
}

/// Deforms a particle, and gives the nodes its momentum, in `xyz`, and its mass.
#[formula]
fn to_nodes(p: &mut Particle, nodes: &mut [Vec4], Space { side, dt }: Space) {
    let (u, stretches, v) = ((Mat3::IDENTITY + p.affine * dt) * p.deformation).svd();
    let elastic = stretches.clamp(Vec3::splat(ELASTIC[0]), Vec3::splat(ELASTIC[1]));
    let volume = elastic.element_product();
    p.plastic = (p.plastic * stretches.element_product() / volume).clamp(0.6, 20.0);
    p.deformation = u.mul_diagonal_scale(elastic) * v.transpose();

    let hardness = (HARDENING * (1.0 - p.plastic)).exp().min(5.0);
    let principal =
        ((elastic - 1.0) * elastic * (2.0 * MU) + LAMBDA * (volume - 1.0) * volume) * hardness;
    let stress = u.mul_diagonal_scale(principal) * u.transpose();
    let per_cell = p.affine / side as f32 - stress * (4.0 * dt * side as f32);

    let (first, f, w) = stencil(p.position, side);
    let at_first = p.velocity - per_cell * f;
    for z in 0..3 {
        for y in 0..3 {
            for x in 0..3 {
                let velocity = at_first
                    + per_cell[2] * z as f32
                    + per_cell[1] * y as f32
                    + per_cell[0] * x as f32;
                let node = first + (z as u32 * side + y as u32) * side + x as u32;
                nodes[node as usize] += velocity.extend(1.0) * (w[z].z * w[y].y * w[x].x);
            }
        }
    }
}

/// Turns a node's momentum into its next velocity. Snow sticks to the walls that it moves into.
#[formula]
fn node_velocity(node: Vec4, index: u32, Space { side, dt }: Space) -> Vec3 {
    if node.w <= 0.0 {
        return Vec3::ZERO;
    }
    let velocity = node.truncate() / node.w + GRAVITY * dt;
    let at = uvec3(index % side, index / side % side, index / (side * side));
    let low = at.cmplt(UVec3::splat(WALL)) & velocity.cmplt(Vec3::ZERO);
    let high = at.cmpgt(UVec3::splat(side - WALL)) & velocity.cmpgt(Vec3::ZERO);
    if (low | high).any() { Vec3::ZERO } else { velocity }
}

#[formula]
fn from_nodes(p: &mut Particle, nodes: &[Vec4], Space { side, dt }: Space) {
    let (first, f, w) = stencil(p.position, side);
    let (mut velocity, mut moments) = (Vec3::ZERO, Mat3::ZERO);
    for z in 0..3 {
        for y in 0..3 {
            for x in 0..3 {
                let node = first + (z as u32 * side + y as u32) * side + x as u32;
                let share = nodes[node as usize].truncate() * (w[z].z * w[y].y * w[x].x);
                velocity += share;
                moments += Mat3::from_cols(share * x as f32, share * y as f32, share * z as f32);
            }
        }
    }
    let about_particle = moments - Mat3::from_cols(velocity * f.x, velocity * f.y, velocity * f.z);
    p.affine = about_particle * (4.0 * side as f32);
    p.velocity = velocity;
    p.position += velocity * dt;
}

struct Snow {
    space: Space,
    particles: DeviceBatch<Particle>,
    nodes: DeviceBatch<Vec4, Aos>,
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
        // About eight particles in a cell.
        let cells = particles as f32 / (8.0 * 8.38 * RADIUS * RADIUS * RADIUS);
        let side =
            (40..).find(|side| (side * side * side) as f32 >= cells).expect("some side is enough");
        let mut random = fastrand::Rng::with_seed(1);
        let in_cube = std::iter::repeat_with(|| Vec3::from_fn(|_| random.f32() * 2.0 - 1.0));
        let particle = |(offset, (centre, velocity)): (Vec3, (Vec3, Vec3))| Particle {
            position: centre + offset * RADIUS,
            velocity,
            affine: Mat3::ZERO,
            deformation: Mat3::IDENTITY,
            plastic: 1.0,
        };
        let in_ball = in_cube.filter(|offset| offset.length_squared() < 1.0);
        let mut all: Vec<_> =
            in_ball.zip(BALLS.into_iter().cycle()).map(particle).take(particles).collect();
        // Particles that share nodes then lie side by side.
        all.sort_by_key(|p| stencil(p.position, side).0);
        Ok(Self {
            space: Space { side, dt: 0.012 / side as f32 },
            first_momentum: all.iter().map(|p| p.velocity.as_dvec3()).sum(),
            particles: device.upload(&Batch::from(all))?,
            nodes: device.zeros(side.pow(3) as usize)?,
            steps: 0,
            transfer_error: DVec4::ZERO,
            flight_error: 0.0,
            is_in_flight: true,
        })
    }

    fn step(&mut self) -> Result<(), Error> {
        let space = self.space;
        fuse!(|mut node = self.nodes| node = Vec4::ZERO)?;
        fuse!(|mut p = self.particles, add nodes = self.nodes, space| to_nodes(&mut p, nodes, space))?;
        if self.steps.is_multiple_of(100) {
            self.audit()?;
        }
        fuse!(|mut node = self.nodes, index i, space| node = node_velocity(node, i, space).extend(node.w))?;
        fuse!(|mut p = self.particles, table nodes = self.nodes, space| from_nodes(&mut p, nodes, space))?;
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
