//! Gathering from a table, and weighted sums of what is gathered.
#![allow(unsafe_code)]

use core::hint::black_box;

use bytemuck::cast;

use super::index::Indices;
use super::shuffle::{self, Floats, Shuffles};
use super::transfer::{Method, set_slots};
use crate::batch::component::Position;
use crate::batch::element::{Anatomy, ComponentVisitor, Slots, unrolled};
use crate::batch::span::Span;
use crate::batch::strides::Arranged;
use crate::batch::{Aos, Arrangement, BLOCK, Element, InLanes, Numeric, View};
use crate::fuse::table::{Entries, Known, Length, add_term, weighted_sum};
use crate::number::lanes::isa::{all, rarely, zeros};
use crate::number::{Int, LaneMask, Lanes, Mask, Number, Primitive};
use crate::vector::{Vector, build_vector};

impl<E: Element, S: Arrangement, I: Shuffles> Entries<I> for View<'_, E, S> {
    type Element = E;

    #[inline(always)]
    fn count(self) -> Length<I> {
        self.len().into()
    }

    #[inline(always)]
    fn read<T: Int>(self, index: Lanes<T, I>, known: Known) -> E::In<I> {
        let first = self.get(index.0[0].convert());
        match (known, first) {
            (Known::Nothing, _) if self.is_near() => self.nearest(index),
            (Known::Nothing, _) => self.gather_some(index, E::In::<I>::ZERO),
            (_, Some(entry)) => entry.in_every_lane(),
            (Known::Uniform, None) => E::In::<I>::ZERO,
            // With no second value to join, each number is broadcast as it is loaded.
            (Known::UniformInRange, None) => unreachable!("a loop stays within its table"),
        }
    }

    #[inline(always)]
    fn gather<T: Int>(self, index: Lanes<T, I>, otherwise: E::In<I>) -> E::In<I> {
        if !self.is_near() {
            return self.gather_some(index, otherwise);
        }
        let (entry, exists) = (self.nearest(index), self.has(index));
        if all(exists) { entry } else { exists.select(entry, otherwise) }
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
            let mut offsets = InMemory(offsets.to_array());
            let offsets = offsets.hidden();
            // SAFETY: every index is in the table, and the view may read.
            return unsafe { self.span().load_weighted::<I, K>(offsets, weights) };
        }
        rarely::<I, _>(
            #[inline(always)]
            move || weighted_sum::<E, I, K>(weights, |k| self.gather_some(indices[k], otherwise)),
        )
    }
}

impl<E: Element, S: Arrangement> View<'_, E, S> {
    /// Asks for an element's memory. It may lie past the end.
    #[inline(always)]
    #[allow(unused_variables, reason = "other CPUs have no stable way to ask")]
    pub(super) fn prefetch(self, index: usize) {
        #[cfg(target_arch = "x86_64")]
        E::for_each_component(
            #[inline(always)]
            |c| {
                use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
                if c.at.before == 0 || !S::ARRANGED.keeps_elements_whole() {
                    // SAFETY: a prefetch never faults, and every x86-64 CPU has it.
                    unsafe { _mm_prefetch::<_MM_HINT_T0>(self.span().address_of(index, c).cast()) }
                }
            },
        );
    }

    /// The factor between an index and what the loads take for it.
    #[inline(always)]
    fn scale(self) -> usize {
        match S::ARRANGED {
            Arranged::Aos => size_of::<E>(),
            Arranged::Strided => self.strides().element,
            _ => 1,
        }
    }

    /// Whether the elements are three numbers of 32 bits, one after another.
    const HAS_TRIPLES: bool = matches!(S::ARRANGED, Arranged::Aos)
        && size_of::<E>() == 12
        && E::COMPONENTS == 3
        && E::SCALAR == 4;

    /// Tests for a table that is not too short, and in which a `u32` can place every element.
    #[inline(always)]
    fn is_near(self) -> bool {
        self.len() > usize::from(Self::HAS_TRIPLES)
            && u32::try_from(self.len().saturating_mul(self.scale().max(1))).is_ok()
    }

    /// Turns indices into a near table into what the loads take.
    #[inline(always)]
    fn offsets<T: Int, I: Shuffles>(self, index: Lanes<T, I>) -> Lanes<u32, I> {
        index.cast::<u32>() * self.scale() as u32
    }

    /// Gathers from a near table. An index that is out of range gives some element.
    #[inline(always)]
    fn nearest<T: Int, I: Shuffles>(self, index: Lanes<T, I>) -> E::In<I> {
        let (span, last) = (self.span(), self.len() as u32 - 1);
        let index = index.cast::<u32>().min(last);
        let mut offsets = self.offsets(index);
        if const { !Self::HAS_TRIPLES || !I::IS_FAST } {
            // SAFETY: every index is in the table, and the view may read.
            return unsafe { span.load::<I, _>(InMemory(offsets).hidden()) };
        }
        // One load takes an element with the next one's first word, or the last with the word before it.
        let is_last = index.cmpeq(last);
        offsets -= is_last.select(Lanes::from(4), 0);
        let fours = Span::<Vector<f32, 4>, Aos>::new(span.base(), 0, span.strides());
        // SAFETY: a near table of triples has two or more, so those words are all its own.
        let [a, b, c, d] = unsafe { fours.load::<I, _>(InMemory(offsets).hidden()) }.to_array();
        let words = is_last.select([b, c, d], [a, b, c]);
        let mut entry = E::In::<I>::ZERO;
        E::visit_components(&mut entry, &mut FromWords(words));
        entry
    }

    /// Tests each index, if the table is not empty.
    #[inline(always)]
    fn has<T: Int, I: Shuffles>(self, index: Lanes<T, I>) -> LaneMask<I> {
        let last = (self.len().saturating_sub(1) as u64).min(T::MAX.convert());
        index.cmpge(T::ZERO) & index.cmple(T::cast_from_u64(last))
    }

    /// Gathers out of line, from any table.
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

/// Offsets that the loads read from memory one by one. A store across two cache lines could not
/// hand them on, and each would wait for it.
#[repr(align(64))]
struct InMemory<T>(T);

impl<T> InMemory<T> {
    #[inline(always)]
    fn hidden(&mut self) -> &T {
        black_box(&mut self.0);
        &self.0
    }
}

/// Fills each component from the word at its offset.
struct FromWords<I: Shuffles>([Lanes<f32, I>; 3]);

impl<I: Shuffles> ComponentVisitor<I> for FromWords<I> {
    #[inline(always)]
    fn component<P: Primitive>(&mut self, lanes: &mut Lanes<P, I>, at: Position) {
        *lanes = Lanes(cast(self.0[at.offset / 4].0));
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
