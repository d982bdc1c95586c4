//! The batches that the renderer reads. Formulas fill them, and the CPU never sees them.

use alinea::batch::Aos;
use alinea::device::{Device, DeviceBatch, DeviceMask, Error};
use alinea::layout::GpuLayout;
use alinea::{Element, UVec4, Vec2, Vec4, formula, fuse, uvec4};

use crate::physics::Tank;

/// A sprite is a strip of two triangles.
pub const CORNERS: u32 = 4;

/// An element of a batch, and an instance's vertex attributes.
#[derive(Clone, Copy, Element, GpuLayout)]
#[repr(C)]
#[gpu_layout(vertex)]
pub struct Sprite {
    position: Vec2,
    velocity: Vec2,
    /// From 0 to 1.
    froth: f32,
}

/// Water froths where it is fast and has room, which is at a surface.
#[formula]
fn sprite(position: Vec2, velocity: Vec2, measures: Vec4) -> Sprite {
    let (speed, volume) = (velocity.length(), measures.w);
    let froth = (speed - 0.5).clamp(0.0, 1.0) * ((volume - 1.05) * 3.0).clamp(0.0, 1.0);
    Sprite { position, velocity, froth }
}

pub struct Sprites {
    pub water: DeviceBatch<Sprite, Aos>,
    /// The water that froths comes first. Only the GPU knows how much that is.
    pub foam: DeviceBatch<Sprite, Aos>,
    /// The arguments of the foam's `draw_indirect`.
    pub foam_draw: DeviceBatch<UVec4, Aos>,
    froths: DeviceMask,
}

impl Sprites {
    pub fn new(device: &Device, tank: &Tank) -> Result<Self, Error> {
        let len = tank.positions.len();
        Ok(Self {
            water: device.zeros(len)?,
            foam: device.zeros(len)?,
            foam_draw: device.zeros(1)?,
            froths: device.zero_mask(len)?,
        })
    }

    pub fn update(&mut self, tank: &Tank) -> Result<(), Error> {
        let (Self { water, foam, foam_draw, froths }, Tank { positions, velocities, measures, .. }) =
            (self, tank);
        fuse!(|mut water, mut froths, positions, velocities, measures| {
            water = sprite(positions, velocities, measures);
            froths = water.froth > 0.0;
        })?;
        let count = water.filter_later(froths, foam)?;
        fuse!(|mut foam_draw, count| foam_draw = uvec4(CORNERS, count, 0, 0))
    }
}
