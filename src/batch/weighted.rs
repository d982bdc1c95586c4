//! Weighted sums of gathered elements.
#![allow(unsafe_code)]

use bytemuck::cast;

use super::element::{Shape, add_term, unrolled};
use super::shuffle::{self, Floats};
use super::span::Span;
use super::transfer::{Indices, Method, set_slots};
use super::{Arrangement, Element, InLanes};
use crate::number::Lanes;
use crate::number::lanes::isa::{Isa, zeros};

impl<E: Element, S: Arrangement> Span<E, S> {
    /// Returns the weighted sum of `K` elements in each lane. Where it can, it adds them as they
    /// lie in memory, and transposes only the sum.
    ///
    /// # Safety
    /// The elements at `indices` must be in range and readable.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn load_weighted<I: Isa, const K: usize>(
        &self,
        indices: &[Lanes<u32, I>; K],
        weights: [Lanes<E::Scalar, I>; K],
    ) -> E::In<I> {
        // SAFETY: the caller vouches for the elements, and the method says how they lie.
        unsafe {
            match const { Self::method::<I, &Lanes<u32, I>>() } {
                Method::Registers | Method::Fours if const { E::SLOTS <= 16 } => {
                    self.add_fours::<I, K>(indices, weights)
                }
                _ => E::weighted_sum(
                    weights,
                    #[inline(always)]
                    |k| self.load::<I, _>(&indices[k]),
                ),
            }
        }
    }

    /// # Safety
    /// As for `load_weighted`, with whole elements of 4 to 16 slots of 32 bits.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn add_fours<I: Isa, const K: usize>(
        &self,
        indices: &[Lanes<u32, I>; K],
        weights: [Lanes<E::Scalar, I>; K],
    ) -> E::In<I> {
        let mut totals = [[zeros::<I, f32>(); 4]; 4];
        unrolled!(few k in 0..K => {
            let weights = shuffle::spread_to_rows::<I>(cast(weights[k].0));
            // Row by row, few addresses are needed at once.
            unrolled!(few row in 0..4 => {
                // SAFETY: the caller vouches for the elements.
                unsafe { self.add_row::<I>(&mut totals, k, row, &indices[k], weights[row]) };
            });
        });
        let mut value = E::In::<I>::ZERO;
        unrolled!(few group in 0..E::SLOTS.div_ceil(4) => {
            let slots = shuffle::transpose::<I>(totals[group]);
            set_slots::<E, I, 4>(&mut value, Self::first_slot(group), slots);
        });
        value
    }

    /// Adds the `k`th term to one row of each group's total.
    ///
    /// # Safety
    /// The elements `at` must be in range and readable.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn add_row<I: Isa>(
        &self,
        totals: &mut [[Floats<I>; 4]; 4],
        k: usize,
        row: usize,
        at: impl Indices,
        weight: Floats<I>,
    ) {
        unrolled!(few group in 0..E::SLOTS.div_ceil(4) => {
            // SAFETY: the caller vouches for the elements, and the group lies within each.
            let term = unsafe { self.load_row::<I>(at, row, Self::first_slot(group)) };
            let [total, term, weight]: [Lanes<E::Scalar, I>; 3] =
                [Lanes(cast(totals[group][row])), Lanes(cast(term)), Lanes(cast(weight))];
            totals[group][row] = cast(add_term(k, total, term, weight).0);
        });
    }
}
