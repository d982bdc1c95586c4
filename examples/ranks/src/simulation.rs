//! A step of `snow` on one rank of many.

use std::ops::Range;

use alinea::batch::Aos;
use alinea::device::{Device, DeviceBatch};
use alinea::{Vec3, Vec4, formula, fuse};

use crate::job::Job;
use crate::physics::{self, Nodes, Space};
use crate::share::Share;
use crate::slabs::{REACH, Slabs};
use crate::{Error, checksum};

/// Returns a particle's place along z in half layers. Half of it is the layer of its first node.
#[formula]
fn depth(position: Vec3, side: u32) -> u32 {
    let cell = position * side as f32 - 0.5;
    // Beyond a side, its nodes would be those of another layer.
    assert!(cell.cmplt(Vec3::splat((side - REACH as u32) as f32)).all(), "snow has left the box");
    (cell.z * 2.0) as u32
}

pub struct Simulation<'a> {
    job: &'a Job,
    space: Space,
    halo: usize,
    share: Share,
    slabs: Slabs,
    first_slabs: Slabs,
    nodes: Nodes,
    /// Each particle's depth when it was last dealt.
    dealt_at: DeviceBatch<u32, Aos>,
    pub deals: usize,
    pub most_particles: usize,
    pub most_nodes: usize,
}

impl<'a> Simulation<'a> {
    pub fn new(
        job: &'a Job,
        device: &Device,
        particles: usize,
        halo: usize,
    ) -> Result<Self, Error> {
        let space = Space::new(particles);
        let mut this = Self {
            job,
            space,
            halo,
            share: Share::new(job, device, particles, space)?,
            slabs: Slabs::default(),
            first_slabs: Slabs::default(),
            nodes: device.zeros(0)?,
            dealt_at: device.zeros(0)?,
            deals: 0,
            most_particles: 0,
            most_nodes: 0,
        };
        this.rebalance()?;
        this.first_slabs = this.slabs.clone();
        Ok(this)
    }

    pub fn step(&mut self) -> Result<(), Error> {
        physics::fill_nodes(&mut self.share.particles, &mut self.nodes, self.space)?;
        physics::advance_nodes(&mut self.nodes, self.space)?;
        self.fill_halo()?;
        // All copies of a particle read the same nodes, so they stay equal with no message.
        physics::move_particles(&mut self.share.particles, &self.nodes, self.space)?;

        let side = self.space.side;
        let drift = fuse! {
            max |p = self.share.particles, then = self.dealt_at, side| depth(p.position, side).abs_diff(then)
        }?;
        if self.job.max(drift as usize) > self.slabs.slack() {
            self.rebalance()?;
        }
        Ok(())
    }

    /// Replaces the halo's nodes, whose sums lack other ranks' particles, with their owners'.
    fn fill_halo(&mut self) -> Result<(), Error> {
        let (me, first) = (self.job.rank, self.space.first_node as usize);
        let passed = |from: usize, to: usize| -> Range<usize> {
            let (own, held) = (self.slabs.own_nodes(from), self.slabs.held_nodes(to));
            let (start, end) = (own.start.max(held.start), own.end.min(held.end));
            if from != to && start < end { start - first..end - first } else { 0..0 }
        };
        let parts = (0..self.job.ranks).map(|to| self.nodes.slice(passed(me, to))?.to_vec());
        let parts: Vec<Vec<Vec4>> = parts.collect::<Result<_, _>>()?;
        for (from, part) in self.job.swap(&parts).iter().enumerate() {
            self.nodes.slice_mut(passed(from, me))?.upload_from(part[..].into())?;
        }
        Ok(())
    }

    /// Cuts new slabs, and deals the particles out to them, however far they have moved.
    fn rebalance(&mut self) -> Result<(), Error> {
        let depths = self.depths()?.to_vec()?;
        let mut counts = vec![0; 2 * self.space.side as usize];
        for (tag, &depth) in self.share.tags.iter().zip(&depths) {
            counts[depth as usize] += usize::from(tag.holders().start == self.job.rank);
        }
        self.slabs = Slabs::balanced(&self.job.sums(&counts), self.job.ranks, self.halo);
        let holders: Vec<_> = (0..counts.len()).map(|depth| self.slabs.holders(depth)).collect();
        self.share.deal(self.job, |index, _| holders[depths[index] as usize].clone())?;
        self.dealt_at = self.depths()?;

        let held = self.slabs.held_nodes(self.job.rank);
        self.space.first_node = held.start as u32;
        if held.len() != self.nodes.len() {
            self.nodes = self.nodes.device().zeros(held.len())?;
        }
        self.deals += 1;
        self.most_particles = self.most_particles.max(self.share.particles.len());
        self.most_nodes = self.most_nodes.max(self.nodes.len());
        Ok(())
    }

    fn depths(&self) -> Result<DeviceBatch<u32, Aos>, Error> {
        let (particles, side) = (&self.share.particles, self.space.side);
        let mut depths = particles.device().zeros(particles.len())?;
        fuse!(|mut depths, p = particles, side| depths = depth(p.position, side))?;
        Ok(depths)
    }

    /// Returns the checksum of all the particles, in the one-process order.
    pub fn into_checksum(mut self) -> Result<u64, Error> {
        // Ids start with the first node, so the first slabs cut them into balanced, ascending runs.
        self.share.deal(self.job, |_, tag| {
            let home = self.first_slabs.owner(tag.id[0] as usize);
            home..home + 1
        })?;
        let own = self.share.particles.to_vec()?;
        Ok(self.job.in_turn(|hash| checksum::extend(hash, bytemuck::cast_slice(&own))))
    }
}
