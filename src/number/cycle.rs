//! Shifting three values round, by an amount that may differ between lanes.

use super::{Blend, Mask};

/// A shift by one place where `once` is set, and else by two where `twice` is.
#[derive(Clone, Copy)]
pub struct Cycle<M> {
    pub once: M,
    pub twice: M,
}

impl<M: Mask> Cycle<M> {
    #[inline(always)]
    pub fn apply<V: Blend<Mask = M>>(self, [x, y, z]: [V; 3]) -> [V; 3] {
        self.once.select([y, z, x], self.twice.select([z, x, y], [x, y, z]))
    }

    #[inline(always)]
    pub fn undo<V: Blend<Mask = M>>(self, [x, y, z]: [V; 3]) -> [V; 3] {
        self.once.select([z, x, y], self.twice.select([y, z, x], [x, y, z]))
    }
}
