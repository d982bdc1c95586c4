//! The indices of a gather, on their way from a register to one load for each lane.

use super::index::Indices;
use super::shuffle::Shuffles;
use crate::number::{Int, Lanes, Number, unrolled};

/// Returns the greatest `T` that is at most `last`.
#[inline(always)]
pub fn limit<T: Int>(last: usize) -> T {
    T::cast_from_u64((last as u64).min(T::MAX.convert()))
}

/// Memory for `K` sets of unsigned indices.
///
/// The loads rely on store-to-load forwarding, which fails for a store across two cache lines.
#[repr(align(64))]
pub struct GatherIndices<U: Int, I: Shuffles, const K: usize>([Lanes<U, I>; K]);

impl<U: Int, I: Shuffles, const K: usize> GatherIndices<U, I, K> {
    #[inline(always)]
    pub fn new() -> Self {
        Self([Lanes::MIN; K])
    }

    /// Returns a function that gives each set, with `last` in place of any greater index.
    #[inline(always)]
    pub fn up_to<'p>(
        &'p mut self,
        last: usize,
        sets: [Lanes<U, I>; K],
    ) -> impl Fn(usize) -> IndexSet<'p, U, I> {
        if const { I::SPILLS } {
            unrolled!(few k in 0..K => {
                I::spill(sets[k].min_fast(limit::<U>(last)).0, &mut self.0[k].0);
            });
            core::hint::black_box(&mut self.0);
        } else {
            self.0 = sets;
        }
        let sets = &self.0;
        #[inline(always)]
        move |k| IndexSet(&sets[k], last)
    }
}

impl<U: Int, I: Shuffles> GatherIndices<U, I, 1> {
    /// Returns a lane that only a variable names.
    #[inline(always)]
    pub fn one_of(indices: Lanes<U, I>, lane: usize) -> U {
        let mut memory = Self::new();
        I::spill(indices.0, &mut memory.0[0].0);
        memory.0[0].0[lane]
    }
}

/// One set of [`GatherIndices`], and the last row. Lanes that do not spill clamp each index as they extract it.
#[derive(Clone, Copy)]
pub struct IndexSet<'p, U: Int, I: Shuffles>(&'p Lanes<U, I>, usize);

impl<U: Int, I: Shuffles> Indices for IndexSet<'_, U, I> {
    const CONSECUTIVE: bool = false;

    #[inline(always)]
    fn index(self, lane: usize) -> usize {
        let Self(lanes, last) = self;
        let index: u64 = lanes.0[lane].convert();
        if const { I::SPILLS } {
            I::kept_scalar(index as usize)
        } else {
            index.min(last as u64) as usize
        }
    }
}
