//! Weighted sums of gathered elements.
#![allow(unsafe_code)]

use bytemuck::cast;

use super::element::{Shape, add_term, unrolled};
use super::shuffle::{self, Floats};
use super::span::Span;
use super::transfer::{Indices, Method, from_registers, set_slots};
use super::{Arrangement, Element, InLanes};
use crate::number::lanes::isa::{Isa, zeros};
use crate::number::{Lanes, Primitive};

/// [`add_term`] on registers that hold the 32-bit number `P`.
#[inline(always)]
fn add_floats<P: Primitive, I: Isa>(
    k: usize,
    total: Floats<I>,
    term: Floats<I>,
    weight: Floats<I>,
) -> Floats<I> {
    cast(add_term::<Lanes<P, I>>(k, Lanes(cast(total)), Lanes(cast(term)), Lanes(cast(weight))).0)
}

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
                Method::Registers => self.add_registers::<I, K>(indices, weights),
                Method::Fours if const { E::SLOTS <= 16 } => {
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
    /// As for `load_weighted`, with [`Method::Registers`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn add_registers<I: Isa, const K: usize>(
        &self,
        indices: &[Lanes<u32, I>; K],
        mut weights: [Lanes<E::Scalar, I>; K],
    ) -> E::In<I> {
        // From memory, a product repeats its weight in every lane at no cost.
        core::hint::black_box(&mut weights);
        let mut totals = [zeros::<I, f32>(); 16];
        unrolled!(few k in 0..K => {
            unrolled!(for lane in 0..16 => {
                // SAFETY: the caller vouches for the element.
                let term = unsafe { self.load_register::<I>(&indices[k], lane) };
                let weight = Lanes::<E::Scalar, I>::from(weights[k].0[lane]);
                totals[lane] = add_floats::<E::Scalar, I>(k, totals[lane], term, cast(weight.0));
            });
        });
        from_registers::<E, I>(totals)
    }

    /// # Safety
    /// As for `load_weighted`, with [`Method::Fours`] and at most 16 slots.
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
            totals[group][row] = add_floats::<E::Scalar, I>(k, totals[group][row], term, weight);
        });
    }
}
