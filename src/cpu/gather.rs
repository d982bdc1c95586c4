//! Gathering from a table, and weighted sums of what is gathered.
#![allow(unsafe_code)]

use core::hint::black_box;

use bytemuck::{bytes_of, bytes_of_mut, cast};

use super::shuffle::Shuffles;
use super::transfer::Method;
use super::weighted::{add_fours, add_registers, fills_registers};
use crate::batch::component::Position;
use crate::batch::element::{Anatomy, ComponentVisitor, LeafVisitor, Slots};
use crate::batch::span::Span;
use crate::batch::strides::Arranged;
use crate::batch::view::Host;
use crate::batch::{
    Aos, Arrangement, BLOCK, Element, InLanes, Numeric, Strided, Strides, View, ViewMut,
};
use crate::fuse::room::{Room, Stretch};
use crate::fuse::table::{Entries, Known, Length, weighted_sum};
use crate::number::lanes::isa::{all, rarely};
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
    fn read_weighted<T: Int, W: Primitive, const K: usize>(
        self,
        indices: Vector<Lanes<T, I>, K>,
        weights: [Lanes<W, I>; K],
    ) -> E::In<I>
    where
        E::In<I>: InLanes<I, Scalar = W>,
    {
        if self.is_near() {
            return self.nearest_weighted(indices, weights);
        }
        rarely::<I, _>(
            #[inline(always)]
            move || weighted_sum(weights, |k| self.gather_some(indices[k], E::In::<I>::ZERO)),
        )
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
            return self.nearest_weighted(indices, weights);
        }
        // Out of line, so that the usual path keeps its registers.
        rarely::<I, _>(
            #[inline(always)]
            move || {
                weighted_sum(
                    weights,
                    #[inline(always)]
                    |k| self.gather(indices[k], otherwise),
                )
            },
        )
    }
}

impl<'a, E: Element, S: Arrangement> View<'a, E, S> {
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

    /// Returns the same elements as a view of any stride, if they are whole.
    #[inline(always)]
    pub(super) fn as_strided(self) -> Option<View<'a, E, Strided>> {
        let span =
            Span::new(self.span().address(0), self.len(), Strides::of_whole::<E>(self.scale()));
        // SAFETY: it names the same memory.
        S::ARRANGED.keeps_elements_whole().then(|| unsafe { View::from_span(span, Host) })
    }

    /// Returns a view, in `room`, of as many whole elements `stride` bytes apart, which `fill` sets.
    /// `T` is `Strided`, or `Aos` if that is its stride.
    pub(super) fn copied<T: Arrangement>(
        self,
        room: &'a Room,
        stride: usize,
        fill: impl FnOnce(ViewMut<'_, E, T>),
    ) -> Option<View<'a, E, T>> {
        assert!(stride >= size_of::<E>() && stride.is_multiple_of(align_of::<E>()));
        assert!(
            T::ARRANGED == Arranged::Strided
                || T::ARRANGED == Arranged::Aos && stride == size_of::<E>()
        );
        let span = |base: *const Stretch| {
            Span::new(base.cast_mut().cast(), self.len(), Strides::of_whole::<E>(stride))
        };
        let memory = room.filled(self.len() * stride, |memory| {
            // SAFETY: the memory holds the elements, and any bits make one.
            fill(unsafe { ViewMut::from_span(span(memory.as_mut_ptr()), Host) });
        })?;
        // SAFETY: as above, and the room lends it for `'a`.
        Some(unsafe { View::from_span(span(memory.as_ptr()), Host) })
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
            return unsafe { span.load::<I, _>(&InMemory([offsets]).hidden()[0]) };
        }
        // One load takes an element with the next one's first word, or the last with the word before it.
        let is_last = index.cmpeq(last);
        offsets -= is_last.select(Lanes::from(4), 0);
        let fours = Span::<Vector<f32, 4>, Aos>::new(span.base(), 0, span.strides());
        // SAFETY: a near table of triples has two or more, so those words are all its own.
        let [a, b, c, d] =
            unsafe { fours.load::<I, _>(&InMemory([offsets]).hidden()[0]) }.to_array();
        let words = is_last.select([b, c, d], [a, b, c]);
        let mut entry = E::In::<I>::ZERO;
        E::visit_components(&mut entry, &mut FromWords(words));
        entry
    }

    /// The weighted sum of what [`nearest`](Self::nearest) gives, for an element of one number type.
    #[inline(always)]
    fn nearest_weighted<T: Int, W: Primitive, I: Shuffles, const K: usize>(
        self,
        indices: Vector<Lanes<T, I>, K>,
        weights: [Lanes<W, I>; K],
    ) -> E::In<I> {
        let (last, mut sum) = (self.len() as u32 - 1, E::In::<I>::ZERO);
        let offsets: Vector<Lanes<u32, I>, K> =
            build_vector!(|k| self.offsets(indices[k].cast::<u32>().min(last)));
        E::visit_leaves(
            &mut sum,
            &mut WeighLeaf { table: self.span(), offsets: offsets.to_array(), weights },
        );
        sum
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

/// Lanes that loads read from memory one by one, while the store is still on its way. A store
/// across two cache lines could not hand them on, and each would wait for it.
#[repr(align(64))]
struct InMemory<T>(T);

impl<P: Primitive, I: Shuffles, const K: usize> InMemory<[Lanes<P, I>; K]> {
    #[inline(always)]
    fn hidden(&mut self) -> &[Lanes<P, I>; K] {
        let registers = self.0;
        black_box(&mut self.0);
        if const { size_of::<Lanes<P, I>>() == 64 } {
            // On Intel, neither can the upper half of a store of 64 bytes.
            for (stored, lanes) in self.0.iter_mut().zip(&registers) {
                bytes_of_mut(&mut stored.0)[32..].copy_from_slice(&bytes_of(&lanes.0)[32..]);
            }
            black_box(&mut self.0);
        }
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

/// Fills an element that is its own one leaf. Its maker vouches for the offsets.
struct WeighLeaf<E, S, W: Primitive, I: Shuffles, const K: usize> {
    table: Span<E, S>,
    offsets: [Lanes<u32, I>; K],
    weights: [Lanes<W, I>; K],
}

impl<E: Element, S: Arrangement, W: Primitive, I: Shuffles, const K: usize> LeafVisitor<I>
    for WeighLeaf<E, S, W, I, K>
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn leaf<N: Numeric>(&mut self, sum: &mut N::In<I>, _: Option<&N::In<I>>, _: Position) {
        assert!(!E::IS_STRUCT);
        let weights: Vector<Lanes<N::Scalar, I>, K> =
            build_vector!(|k| self.weights[k].cast_into());
        let (table, mut offsets, weights) =
            (self.table.recast::<N>(), InMemory(self.offsets), weights.to_array());
        let offsets = offsets.hidden();
        // SAFETY: the elements are in the table, and the method says how they lie.
        *sum = unsafe {
            match const { Span::<N, S>::method::<I, &Lanes<u32, I>>() } {
                Method::Registers | Method::Fours
                    if const { N::SLOTS <= 16 && fills_registers::<N, I>() } =>
                {
                    add_registers::<N, I, K>(
                        InMemory(weights).hidden(),
                        #[inline(always)]
                        |k, lane, slots| {
                            let start = table.locate(&offsets[k], lane).add(4 * slots.start);
                            I::read_lanes(core::slice::from_raw_parts(start, 4 * slots.len()))
                        },
                    )
                }
                Method::Fours if const { N::SLOTS <= 16 } => add_fours::<N, I, K>(
                    &weights,
                    #[inline(always)]
                    |k, row, first| table.load_row::<I>(&offsets[k], row, first),
                ),
                _ => weighted_sum(
                    weights,
                    #[inline(always)]
                    |k| table.load_numbers::<I, _>(&offsets[k]),
                ),
            }
        };
    }
}
