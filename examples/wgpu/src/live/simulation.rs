//! The tank on the program's own wgpu device, which alinea shares. Nothing here blocks, so a browser runs it too.

use alinea::device::Device;

use crate::options::Options;
use crate::physics::Tank;
use crate::sprites::Sprites;
use crate::{Error, checksum, say};

/// With no last step, the dam is put back at this time.
const LAST_TIME: f32 = 20.0;
const FRAMES_A_SECOND: f32 = 60.0;
/// More particles take shorter steps. Beyond this, they play in slow motion.
const MOST_STEPS_A_FRAME: usize = 36;

pub struct Simulation {
    pub gpu: wgpu::Device,
    pub queue: wgpu::Queue,
    pub tank: Tank,
    pub sprites: Sprites,
    pub last_step: Option<usize>,
    device: Device,
    is_done: bool,
}

impl Simulation {
    pub async fn new(adapter: &wgpu::Adapter, options: &Options) -> Result<Self, Error> {
        // WebGPU's default limits are enough.
        let (gpu, queue) = adapter.request_device(&Default::default()).await?;
        let device = Device::from_wgpu_async(&gpu, &queue, options.subnormals).await?;
        let tank = Tank::new(&device, options.particles)?;
        let sprites = Sprites::new(&device, &tank)?;
        say(&format!("{} particles on the {}", tank.positions.len(), device.name()?));
        Ok(Self { gpu, queue, tank, sprites, last_step: options.steps, device, is_done: false })
    }

    /// Whether the last step has run, and its checksum is printed.
    pub fn is_done(&self) -> bool {
        self.is_done
    }

    /// Queues the steps up to the next frame, and the update of the sprites.
    pub async fn advance(&mut self) -> Result<(), Error> {
        if self.is_done {
            return Ok(());
        }
        // This keeps the queue one frame long, and brings any error of the last frame.
        self.device.synchronize_async().await?;
        if self.last_step.is_none() && self.tank.time() > LAST_TIME {
            self.tank = Tank::new(&self.device, self.tank.positions.len())?;
        }
        let real_time = (FRAMES_A_SECOND * self.tank.water.dt).recip().ceil() as usize;
        let left = self.last_step.map_or(usize::MAX, |last| last - self.tank.steps);
        for _ in 0..real_time.min(MOST_STEPS_A_FRAME).min(left) {
            self.tank.step()?;
        }
        self.sprites.update(&self.tank)?;

        if self.last_step == Some(self.tank.steps) {
            let mut state = self.tank.positions.to_vec_async().await?;
            state.extend(self.tank.velocities.to_vec_async().await?);
            say(&format!("checksum {:016x}", checksum::extend(0, bytemuck::cast_slice(&state))));
            self.is_done = true;
        }
        Ok(())
    }
}
