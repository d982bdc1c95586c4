//! The water's formulas, its first state and its step, which `examples/wgpu` runs too.
//!
//! The column is 1 wide and 2 high, gravity is 1, and so is the density of water at rest.

use alinea::batch::{Aos, Soa};
use alinea::device::{Device, DeviceBatch, Error};
use alinea::spatial::{DeviceGrid, Grid};
use alinea::{Element, Vec2, Vec4, formula, fuse, vec2};

pub const TANK: f32 = 5.5;
/// Ten times the water's greatest speed keeps its density within about 1%.
const SOUND: f32 = 20.0;
const VISCOSITY: f32 = 0.02;

#[derive(Clone, Copy, Element)]
pub struct Water {
    /// The distance between particles at the start.
    pub spacing: f32,
    radius: f32,
    /// Makes the kernel's sum over the first lattice 1.
    weight: f32,
    pub dt: f32,
}

/// Wendland's kernel, of the distance as a share of the radius.
#[formula]
fn kernel(q: f32) -> f32 {
    let rest = (1.0 - q) * (1.0 - q);
    rest * rest * (1.0 + 4.0 * q)
}

/// Returns what a particle's neighbours need of it: its velocity, pressure term and volume.
#[formula]
fn measure(p: Vec2, v: Vec2, grid: &Grid<f32, 2>, water: Water) -> Vec4 {
    let (mut sum, per_radius) = (0.0, 1.0 / water.radius);
    for (_, q) in grid.near(p) {
        sum += kernel(p.distance_squared(q).sqrt() * per_radius);
    }
    let density = sum * water.weight;
    // Water at a surface has few neighbours, and does not pull on them.
    let pressure = SOUND * SOUND * (density - 1.0).max(0.0);
    Vec4::new(v.x, v.y, pressure / (density * density), 1.0 / density)
}

#[formula]
fn acceleration(p: Vec2, own: Vec4, all: &[Vec4], grid: &Grid<f32, 2>, water: Water) -> Vec2 {
    let (mut push, per_radius) = (Vec2::ZERO, 1.0 / water.radius);
    let friction = VISCOSITY * SOUND * water.radius * 0.25;
    for (index, q) in grid.near(p) {
        let (other, gap) = (all[index as usize], p - q);
        let closing = (own - other).xy().dot(gap)
            / (gap.length_squared() + 0.0025 * water.radius * water.radius);
        let rest = 1.0 - gap.length_squared().sqrt() * per_radius;
        push += gap
            * ((own.z + other.z - friction * (own.w + other.w) * closing) * (rest * rest * rest));
    }
    // The walls and the floor are stiff springs, along which water slips.
    let margin = 0.5 * water.spacing;
    let inside = p.clamp(Vec2::splat(margin), vec2(TANK - margin, f32::MAX));
    let stiffness = SOUND * SOUND / (water.spacing * water.spacing);
    push * (20.0 * water.weight * per_radius * per_radius) + (inside - p) * stiffness - Vec2::Y
}

pub struct Tank {
    pub water: Water,
    pub positions: DeviceBatch<Vec2>,
    pub velocities: DeviceBatch<Vec2>,
    /// What `measure` gave in the last step.
    pub measures: DeviceBatch<Vec4, Aos>,
    pub steps: usize,
    spare: DeviceBatch<Vec2>,
    grid: DeviceGrid<f32, 2>,
}

impl Tank {
    /// Starts with about so many particles.
    pub fn new(device: &Device, particles: usize) -> Result<Self, Error> {
        let across = (particles / 2).isqrt();
        let spacing = 1.0 / across as f32;
        let lattice = (0..49).map(|i| vec2((i % 7 - 3) as f32, (i / 7 - 3) as f32).length() / 3.0);
        let weight = 1.0 / lattice.filter(|&q| q < 1.0).map(kernel).sum::<f32>();
        let water = Water { spacing, radius: 3.0 * spacing, weight, dt: 0.6 * spacing / SOUND };

        let place = |i: usize| (vec2((i % across) as f32, (i / across) as f32) + 0.5) * spacing;
        let positions: Vec<_> = (0..2 * across * across).map(place).collect();
        let (len, positions) = (positions.len(), device.upload(&positions)?.to_batch::<Soa>()?);
        let (velocities, spare, measures) =
            (device.zeros(len)?, device.zeros(len)?, device.zeros(len)?);
        let grid = Grid::new(&positions, water.radius)?;
        Ok(Self { water, positions, velocities, measures, steps: 0, spare, grid })
    }

    pub fn step(&mut self) -> Result<(), Error> {
        let Self { water, positions: p, velocities: v, spare, measures, grid, .. } = self;
        grid.rebuild(&*p)?;
        for batch in [&mut *p, &mut *v] {
            batch.take_into(grid.order(), spare)?;
            std::mem::swap(batch, spare);
        }
        grid.renumber()?;
        fuse!(|mut measures, p, v, table grid, water| measures = measure(p, v, grid, water))?;
        fuse!(|mut p, mut v, own = measures, table all = measures, table grid, water| {
            v += acceleration(p, own, all, grid, water) * water.dt;
            p += v * water.dt;
        })?;

        self.steps += 1;
        Ok(())
    }

    pub fn time(&self) -> f32 {
        self.steps as f32 * self.water.dt
    }
}
