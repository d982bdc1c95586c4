//! The snow's formulas and its first state, which `examples/ranks` runs too.
//!
//! The box is 1 m wide. Each particle has the mass 1, and stresses are per unit of density.

use alinea::batch::Aos;
use alinea::device::{DeviceBatch, Error};
use alinea::{Element, Mat3, UVec3, Vec3, Vec4, formula, fuse, uvec3, vec3};
use bytemuck::{Pod, Zeroable};

pub const GRAVITY: Vec3 = vec3(0.0, -9.81, 0.0);
/// Lamé's parameters.
const MU: f32 = 42.0;
const LAMBDA: f32 = 28.0;
/// Snow gives way when it is squeezed or stretched beyond these.
const ELASTIC: [f32; 2] = [0.975, 1.0075];
const HARDENING: f32 = 10.0;
/// The nodes nearer than this to a side are the wall.
pub const WALL: u32 = 3;
const RADIUS: f32 = 0.2;
/// Each ball's centre and velocity.
const BALLS: [(Vec3, Vec3); 2] =
    [(vec3(0.29, 0.48, 0.46), vec3(3.5, 1.0, 0.0)), (vec3(0.71, 0.64, 0.54), vec3(-2.5, 0.0, 0.0))];

#[derive(Clone, Copy, Element, Pod, Zeroable)]
#[repr(C)]
pub struct Particle {
    pub position: Vec3,
    pub velocity: Vec3,
    /// The gradient of the velocity around it.
    affine: Mat3,
    /// The elastic part of its deformation, and the volume that the plastic part leaves.
    deformation: Mat3,
    plastic: f32,
}

#[derive(Clone, Copy, Element)]
pub struct Space {
    /// The nodes along each side.
    pub side: u32,
    pub dt: f32,
    /// The number of the first node in memory. They count along x, then y, then z.
    pub first_node: u32,
}

impl Space {
    /// Returns a box with about eight particles in a cell.
    pub fn new(particles: usize) -> Self {
        let cells = particles as f32 / (8.0 * 8.38 * RADIUS * RADIUS * RADIUS);
        let side =
            (40..).find(|side| (side * side * side) as f32 >= cells).expect("some side is enough");
        Self { side, dt: 0.012 / side as f32, first_node: 0 }
    }
}

/// Returns the first of a particle's 27 nodes, its place from there in cells, and each axis's weights.
#[formula]
fn stencil(position: Vec3, Space { side, first_node, .. }: Space) -> (u32, Vec3, [Vec3; 3]) {
    let at = position * side as f32;
    let cell = (at - 0.5).as_uvec3();
    let f = at - cell.as_vec3();
    let weights =
        [(1.5 - f) * (1.5 - f) * 0.5, 0.75 - (f - 1.0) * (f - 1.0), (f - 0.5) * (f - 0.5) * 0.5];
    ((cell.z * side + cell.y) * side + cell.x - first_node, f, weights)
}

/// Deforms a particle, and gives the nodes its momentum, in `xyz`, and its mass.
#[formula]
fn to_nodes(p: &mut Particle, nodes: &mut [Vec4], space: Space) {
    let Space { side, dt, .. } = space;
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

    let (first, f, w) = stencil(p.position, space);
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
fn node_velocity(node: Vec4, index: u32, Space { side, dt, .. }: Space) -> Vec3 {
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
fn from_nodes(p: &mut Particle, nodes: &[Vec4], space: Space) {
    let Space { side, dt, .. } = space;
    let (first, f, w) = stencil(p.position, space);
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

pub type Particles = DeviceBatch<Particle>;
pub type Nodes = DeviceBatch<Vec4, Aos>;

/// The first part of a step. Each node adds its terms in the order of `particles`.
pub fn fill_nodes(particles: &mut Particles, nodes: &mut Nodes, space: Space) -> Result<(), Error> {
    fuse!(|mut node = nodes| node = Vec4::ZERO)?;
    fuse!(|mut p = particles, add nodes, space| to_nodes(&mut p, nodes, space))
}

pub fn advance_nodes(nodes: &mut Nodes, space: Space) -> Result<(), Error> {
    fuse!(|mut node = nodes, index i, space| node = node_velocity(node, space.first_node + i, space).extend(node.w))
}

pub fn move_particles(particles: &mut Particles, nodes: &Nodes, space: Space) -> Result<(), Error> {
    fuse!(|mut p = particles, table nodes, space| from_nodes(&mut p, nodes, space))
}

/// Returns the two balls' particles, without end.
pub fn snowballs() -> impl Iterator<Item = Particle> {
    let mut random = fastrand::Rng::with_seed(1);
    let in_cube = std::iter::repeat_with(move || Vec3::from_fn(|_| random.f32() * 2.0 - 1.0));
    let in_ball = in_cube.filter(|offset| offset.length_squared() < 1.0);
    in_ball.zip(BALLS.into_iter().cycle()).map(|(offset, (centre, velocity))| Particle {
        position: centre + offset * RADIUS,
        velocity,
        affine: Mat3::ZERO,
        deformation: Mat3::IDENTITY,
        plastic: 1.0,
    })
}

/// Particles start in the stable order of this key, so those that share nodes lie side by side.
pub fn sort_key(p: &Particle, space: Space) -> u32 {
    stencil(p.position, space).0
}
