//! Which rank has which part of the box.
//!
//! A rank sums the nodes of a *slab*: some layers across z. It holds every particle that can reach
//! them, and a *halo* of the layers around, in which those particles find their other nodes.

use std::ops::Range;

/// A particle's nodes lie in its own layer and so many after it.
pub const REACH: usize = 2;

/// A particle's *depth* is its place along z, in half layers.
#[derive(Clone, Default)]
pub struct Slabs {
    /// The first ranks' slabs, in order. Any other ranks hold nothing.
    slabs: Vec<Range<usize>>,
    side: usize,
    halo: usize,
}

impl Slabs {
    /// Cuts the layers that have snow, so that the largest share that any rank holds, of the
    /// particles or of the nodes, is least. `counts` has the number of particles at each depth.
    pub fn balanced(counts: &[usize], ranks: usize, halo: usize) -> Self {
        let mut this = Self { slabs: Vec::new(), side: counts.len() / 2, halo };
        let occupied = || (0..counts.len()).filter(|&depth| counts[depth] > 0);
        let first = occupied().min().unwrap_or(0).saturating_sub(this.slack()) / 2;
        let last = (occupied().max().unwrap_or(0) + this.slack()) / 2 + REACH;
        let end = this.side.min(last + 1);

        let all: usize = counts.iter().sum();
        // Both shares, over the denominator `all * side`.
        let load = |slab: Range<usize>| {
            let particles: usize = counts[this.depths(&slab)].iter().sum();
            let layers = this.nodes(&slab, halo).len() / this.side.pow(2);
            (particles * this.side).max(layers * all)
        };
        let cut = |limit: usize| {
            let (mut slabs, mut start) = (Vec::new(), first);
            while start < end {
                let next =
                    (start + 1..=end).take_while(|&next| load(start..next) <= limit).last()?;
                slabs.push(start..next);
                start = next;
            }
            (slabs.len() <= ranks).then_some(slabs)
        };
        let (mut too_low, mut enough) = (0, load(first..end));
        while too_low + 1 < enough {
            let middle = usize::midpoint(too_low, enough);
            if cut(middle).is_some() { enough = middle } else { too_low = middle }
        }
        this.slabs = cut(enough).expect("this limit is enough");
        this
    }

    /// How far a particle's depth may change before the particles must be dealt out again.
    ///
    /// A rank holds the particles within this much of reaching its slab, so none reaches it unseen.
    /// Those may also drift as far the other way, and the halo still has their nodes.
    pub fn slack(&self) -> usize {
        self.halo - REACH
    }

    /// Returns the ranks that hold a particle at this depth.
    pub fn holders(&self, depth: usize) -> Range<usize> {
        self.slabs.partition_point(|slab| self.depths(slab).end <= depth)
            ..self.slabs.partition_point(|slab| self.depths(slab).start <= depth)
    }

    /// Returns the rank that sums this node.
    pub fn owner(&self, node: usize) -> usize {
        self.slabs.partition_point(|slab| self.nodes(slab, 0).end <= node)
    }

    pub fn own_nodes(&self, rank: usize) -> Range<usize> {
        self.slabs.get(rank).map_or(0..0, |slab| self.nodes(slab, 0))
    }

    pub fn held_nodes(&self, rank: usize) -> Range<usize> {
        self.slabs.get(rank).map_or(0..0, |slab| self.nodes(slab, self.halo))
    }

    fn nodes(&self, slab: &Range<usize>, halo: usize) -> Range<usize> {
        let layer = self.side * self.side;
        slab.start.saturating_sub(halo) * layer..self.side.min(slab.end + halo) * layer
    }

    fn depths(&self, slab: &Range<usize>) -> Range<usize> {
        (2 * slab.start).saturating_sub(2 * REACH + self.slack())
            ..(2 * slab.end + self.slack()).min(2 * self.side)
    }
}
