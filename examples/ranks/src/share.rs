//! One rank's particles: always a subsequence of the one-process batch, in the same order.

use std::ops::Range;

use alinea::device::Device;
use bytemuck::{Pod, Zeroable};

use crate::Error;
use crate::job::Job;
use crate::physics::{self, Particles, Space};

/// What the host knows of a particle.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Tag {
    /// Its key in the first state, and its number among the snowballs': the one-process order.
    pub id: [u32; 2],
    /// The range of ranks that have a copy. The first speaks for all.
    holders: [u32; 2],
}

impl Tag {
    pub fn holders(&self) -> Range<usize> {
        self.holders[0] as usize..self.holders[1] as usize
    }

    fn held_by(id: [u32; 2], holders: Range<usize>) -> Self {
        Self { id, holders: [holders.start as u32, holders.end as u32] }
    }
}

pub struct Share {
    pub particles: Particles,
    pub tags: Vec<Tag>,
}

impl Share {
    /// Makes this rank's equal part of the particles. They are in order once they have been dealt.
    pub fn new(job: &Job, device: &Device, count: usize, space: Space) -> Result<Self, Error> {
        let [start, end] = [job.rank, job.rank + 1].map(|rank| count * rank / job.ranks);
        let own: alinea::batch::Batch<_> = physics::snowballs().take(end).skip(start).collect();
        let tag = |(p, number)| {
            Tag::held_by([physics::sort_key(&p, space), number], job.rank..job.rank + 1)
        };
        Ok(Self {
            tags: own.iter().zip(start as u32..).map(tag).collect(),
            particles: device.upload(&own)?,
        })
    }

    /// Gives each particle to the ranks that `holders` names for its index and tag. Only new copies travel.
    pub fn deal(
        &mut self,
        job: &Job,
        holders: impl Fn(usize, Tag) -> Range<usize>,
    ) -> Result<(), Error> {
        let device = self.particles.device().clone();
        let (mut kept, mut leaving) = (Vec::new(), vec![Vec::new(); job.ranks]);
        for (index, tag) in self.tags.iter_mut().enumerate() {
            let (before, after) = (tag.holders(), holders(index, *tag));
            *tag = Tag::held_by(tag.id, after.clone());
            if after.contains(&job.rank) {
                kept.push(index as u32);
            }
            if before.start == job.rank {
                after
                    .filter(|rank| !before.contains(rank))
                    .for_each(|rank| leaving[rank].push(index as u32));
            }
        }

        let tags_at =
            |indices: &[u32], tags: &[Tag]| indices.iter().map(|&i| tags[i as usize]).collect();
        let tags: Vec<_> = leaving.iter().map(|indices| tags_at(indices, &self.tags)).collect();
        let particles =
            leaving.iter().map(|indices| self.particles.take(&device.upload(indices)?)?.to_vec());
        let arrived = job.swap(&particles.collect::<Result<Vec<_>, _>>()?);
        let held = self.tags.len();
        self.tags.extend(job.swap(&tags).into_iter().flatten());
        self.particles.reserve(self.tags.len() - held)?;
        for part in arrived {
            self.particles.extend_from(device.upload(&part)?.view())?;
        }

        // Merged by id, and not left at the end: a node's sum depends on the order of its terms.
        let mut order = kept;
        order.extend(held as u32..self.tags.len() as u32);
        order.sort_by_key(|&index| self.tags[index as usize].id);
        if !order.iter().copied().eq(0..self.tags.len() as u32) {
            self.particles = self.particles.take(&device.upload(&order)?)?;
            self.tags = tags_at(&order, &self.tags);
        }
        Ok(())
    }
}
