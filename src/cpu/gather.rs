//! Gathering from a table, and weighted sums of what is gathered.
#![allow(unsafe_code)]

use core::hint::black_box;

use bytemuck::cast;

use super::index::Indices;
use super::shuffle::{self, Floats, Shuffles};
use super::transfer::{Method, set_slots};
use crate::batch::element::{Slots, unrolled};
use crate::batch::span::Span;
use crate::batch::strides::Arranged;
use crate::batch::{Arrangement, BLOCK, Element, InLanes, Numeric, View};
use crate::fuse::table::{Entries, Known, add_term, weighted_sum};
use crate::number::lanes::isa::{all, rarely, zeros};
use crate::number::{Int, LaneMask, Lanes, Mask, Number};
use crate::vector::{Vector, build_vector};

impl<E: Element, S: Arrangement, I: Shuffles> Entries<I> for View<'_, E, S> {
    type Element = E;

    #[inline(always)]
    fn count(self) -> Lanes<usize, I> {
        self.len().into()
    }

    #[inline(always)]
    fn read<T: Int>(self, index: Lanes<T, I>, known: Known) -> E::In<I> {
        let first = self.get(index.0[0].convert());
        match (known, first) {
            (Known::Nothing, _) => self.gather(index, E::In::<I>::ZERO),
            (_, Some(entry)) => entry.in_every_lane(),
            (Known::Uniform, None) => E::In::<I>::ZERO,
            // With no second value to join, each number is broadcast as it is loaded.
            (Known::UniformInRange, None) => unreachable!("a loop stays within its table"),
        }
    }

    #[inline(always)]
    fn gather<T: Int>(self, index: Lanes<T, I>, otherwise: E::In<I>) -> E::In<I> {
        if all(self.has(index)) && self.is_near() {
            let mut offsets = self.offsets(index);
            black_box(&mut offsets);
            // SAFETY: every index is in the table, and the view may read.
            return unsafe { self.span().load::<I, _>(&offsets) };
        }
        self.gather_some(index, otherwise)
    }

    #[inline(always)]
    fn gather_weighted<T: Int, const K: usize>(
        self,
        indices: Vector<Lanes<T, I>, K>,
        weights: [Lanes<E::Scalar, I>; K],
        otherwise: E::In<I>,
    ) -> E::In<I>
    where
        E: Numeric,
    {
        let exist: Vector<LaneMask<I>, K> = build_vector!(|k| self.has(indices[k]));
        if all(exist.all()) && self.is_near() {
            let offsets: Vector<Lanes<u32, I>, K> = build_vector!(|k| self.offsets(indices[k]));
            let mut offsets = offsets.to_array();
            black_box(&mut offsets);
            // SAFETY: every index is in the table, and the view may read.
            return unsafe { self.span().load_weighted::<I, K>(&offsets, weights) };
        }
        rarely::<I, _>(
            #[inline(always)]
            move || weighted_sum::<E, I, K>(weights, |k| self.gather_some(indices[k], otherwise)),
        )
    }
}

impl<E: Element, S: Arrangement> View<'_, E, S> {
    /// The factor between an index and what the loads take for it.
    #[inline(always)]
    fn scale(self) -> usize {
        match S::ARRANGED {
            Arranged::Aos => size_of::<E>(),
            Arranged::Strided => self.strides().element,
            _ => 1,
        }
    }

    /// Tests for a table that is not empty, and in which a `u32` can place every element.
    #[inline(always)]
    fn is_near(self) -> bool {
        !self.is_empty() && u32::try_from(self.len().saturating_mul(self.scale().max(1))).is_ok()
    }

    /// Turns indices into a near table into what the loads take.
    #[inline(always)]
    fn offsets<T: Int, I: Shuffles>(self, index: Lanes<T, I>) -> Lanes<u32, I> {
        index.cast::<u32>() * self.scale() as u32
    }

    /// Tests each index, if the table is not empty.
    #[inline(always)]
    fn has<T: Int, I: Shuffles>(self, index: Lanes<T, I>) -> LaneMask<I> {
        let last = (self.len().saturating_sub(1) as u64).min(T::MAX.convert());
        index.cmpge(T::ZERO) & index.cmple(T::cast_from_u64(last))
    }

    /// Gathers out of line: where some index is out of range, or the table is vast.
    #[inline(always)]
    fn gather_some<T: Int, I: Shuffles>(self, index: Lanes<T, I>, otherwise: E::In<I>) -> E::In<I> {
        rarely::<I, _>(
            #[inline(always)]
            move || {
                if self.is_empty() {
                    return otherwise;
                }
                let exists = self.has(index);
                let (lanes, mut safe) = (exists.select(index, T::ZERO).0, [0; BLOCK]);
                for lane in 0..I::WIDTH {
                    safe[lane] = lanes[lane].convert();
                }
                // SAFETY: element 0 exists, and stands in for those that do not.
                exists.select(unsafe { self.span().load::<I, _>(&safe) }, otherwise)
            },
        )
    }
}

impl<E: Numeric, S: Arrangement> Span<E, S> {
    /// Returns the weighted sum of `K` elements in each lane. Where it can, it adds them as they
    /// lie in memory, and transposes only the sum.
    ///
    /// # Safety
    /// The elements at `indices` must be in range and readable.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn load_weighted<I: Shuffles, const K: usize>(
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
                _ => weighted_sum::<E, I, K>(
                    weights,
                    #[inline(always)]
                    |k| self.load_numbers::<I, _>(&indices[k]),
                ),
            }
        }
    }

    /// # Safety
    /// As for `load_weighted`, with whole elements of 4 to 16 slots of 32 bits.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn add_fours<I: Shuffles, const K: usize>(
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
    unsafe fn add_row<I: Shuffles>(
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
