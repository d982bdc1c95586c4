//! Splitting a long call into several launches, where a display's watchdog would end one.
//!
//! A *wave* is as many blocks as the GPU runs at once; a smaller launch would hardly be shorter.
//! A launch takes as many waves as the program alone shows to be short, which is one if a loop has no
//! limit, and more once an earlier call has proved quick. No result depends on the cuts.

use core::time::Duration;
use std::boxed::Box;
use std::time::Instant;

use super::driver::{Compiled, Driver, Fence};
use crate::fuse::error::Error;
use crate::ir::Program;

/// The operations of each thread in a wave that are sure to be short: a third of a second, if all
/// are `f64` divisions on a consumer's GPU.
const SHORT_OPERATIONS: usize = 1 << 15;
/// What a launch should last at most, by the measure of earlier ones. Windows allows 2 s.
const SHORT_TIME: Duration = Duration::from_millis(100);
/// Other data may cost more, so a measurement lengthens launches at most this many times.
const MOST_GROWTH: usize = 16;

#[derive(Clone, Copy)]
pub struct Watchdog {
    threads_per_wave: usize,
    most_elements: usize,
}

impl Watchdog {
    pub fn new(threads_per_wave: usize) -> Self {
        Self { threads_per_wave, most_elements: usize::MAX }
    }

    /// Adds a limit on the elements of a launch to what the GPU asks for.
    pub fn limited(own: Option<Self>, most_elements: usize) -> Self {
        let threads_per_wave = own.map_or(most_elements, |own| own.threads_per_wave);
        Self { threads_per_wave, most_elements }
    }
}

/// A call whose time is being measured.
struct Timed {
    start: Instant,
    waves: usize,
    sizes: u64,
}

/// How one kernel's calls are split.
pub struct Splitter {
    blocks_per_wave: usize,
    short_waves: usize,
    most_blocks: usize,
    /// Follows the call that is being timed.
    fence: Box<dyn Fence>,
    timed: Option<Timed>,
    /// The waves that fit [`SHORT_TIME`], for arguments of these sizes.
    measured: Option<(usize, u64)>,
}

impl Splitter {
    pub fn new(
        watchdog: Watchdog,
        program: &Program,
        compiled: &Compiled,
        driver: &dyn Driver,
    ) -> Result<Self, Error> {
        let (elements, threads) =
            (compiled.elements_per_block, compiled.resources.threads_per_block);
        Ok(Self {
            blocks_per_wave: (watchdog.threads_per_wave / threads).max(1),
            short_waves: (SHORT_OPERATIONS
                / program.most_operations().max(1)
                / (elements / threads))
                .max(1),
            most_blocks: (watchdog.most_elements / elements).max(1),
            fence: driver.fence()?,
            timed: None,
            measured: None,
        })
    }

    /// Has `queue` launch a call of so many blocks, and tells it how many to take at a time.
    pub fn split(
        &mut self,
        blocks: usize,
        arguments: impl Iterator<Item = u64>,
        queue: impl FnOnce(usize) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let waves = blocks.div_ceil(self.blocks_per_wave);
        if waves <= self.short_waves {
            return queue(self.most_blocks);
        }
        // There is no clock to learn from.
        if cfg!(all(target_family = "wasm", target_os = "unknown")) {
            return queue(
                self.short_waves.saturating_mul(self.blocks_per_wave).min(self.most_blocks),
            );
        }
        // The call may have ended long ago, so this errs on the side of short launches.
        if let Some(Timed { start, waves, sizes }) = self.timed.take_if(|_| self.fence.is_passed())
        {
            let fitting = waves as f64 * SHORT_TIME.div_duration_f64(start.elapsed());
            self.measured = Some((fitting as usize, sizes));
        }
        // A longer table or a larger count may mean longer loops.
        let mix =
            |hash: u64, argument: u64| hash.wrapping_mul(67) ^ u64::from(argument.leading_zeros());
        let (sizes, start) = (arguments.fold(0, mix), Instant::now());
        let fitting = self.measured.filter(|&(_, of)| of == sizes).map_or(0, |(waves, _)| waves);
        let at_a_time = fitting.clamp(self.short_waves, MOST_GROWTH * self.short_waves);
        queue(at_a_time.saturating_mul(self.blocks_per_wave).min(self.most_blocks))?;
        if self.timed.is_none() {
            self.fence.place()?;
            self.timed = Some(Timed { start, waves, sizes });
        }
        Ok(())
    }
}
