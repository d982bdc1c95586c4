//! The rows that a gather takes, on their way from a register to one load for each lane.

use super::index::Indices;
use super::shuffle::Shuffles;
use crate::batch::element::unrolled;
use crate::number::{Int, Lanes, Number};

/// Returns the greatest `T` that is at most `last`.
#[inline(always)]
pub fn limit<T: Int>(last: usize) -> T {
    T::cast_from_u64((last as u64).min(T::MAX.convert()))
}

/// `K` sets of unsigned indices, each of which stands for a row up to the last.
///
/// Loads read them while their store is still on its way. A store across two cache lines could
/// not hand them on, and each load would wait for it.
#[repr(C, align(64))]
pub struct Picks<U: Int, I: Shuffles, const K: usize> {
    sets: [Lanes<U, I>; K],
    last: usize,
}

impl<U: Int, I: Shuffles, const K: usize> Picks<U, I, K> {
    #[inline(always)]
    pub fn up_to(last: usize) -> Self {
        Self { sets: [Lanes::MIN; K], last }
    }

    /// Narrow lanes limit each index as they take it out, which costs them less.
    #[inline(always)]
    pub fn fill(&mut self, set: impl Fn(usize) -> Lanes<U, I>) -> &Self {
        unrolled!(few k in 0..K => {
            if const { I::SPILLS } {
                I::spill(set(k).min_fast(limit::<U>(self.last)).0, &mut self.sets[k].0);
            } else {
                self.sets[k] = set(k);
            }
        });
        if const { I::SPILLS } {
            core::hint::black_box(&mut self.sets);
        }
        self
    }

    #[inline(always)]
    pub fn set(&self, k: usize) -> Set<'_, U, I> {
        Set(&self.sets[k], self.last)
    }
}

/// One set of [`Picks`], and the last row.
#[derive(Clone, Copy)]
pub struct Set<'p, U: Int, I: Shuffles>(&'p Lanes<U, I>, usize);

impl<U: Int, I: Shuffles> Indices for Set<'_, U, I> {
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
