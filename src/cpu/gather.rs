//! Gathering from a table in memory, and weighted sums of what is gathered.
#![allow(unsafe_code)]

use core::hint::select_unpredictable;
use core::slice;

use bytemuck::cast;

use super::gather_indices::{GatherIndices, IndexSet, limit};
use super::index::{InBlock, Indices, Run};
use super::memory::prefetch;
use super::register_table::{Column, MOST_ROWS, RegisterTable};
use super::shuffle::Shuffles;
use super::transfer::method;
use super::weighted::{Weights, add_whole};
use crate::batch::component::Position;
use crate::batch::element::{Anatomy, ComponentVisitor, LeafVisitor, Slots};
use crate::batch::span::Span;
use crate::batch::strides::Arranged;
use crate::batch::view::Host;
use crate::batch::{
    Aos, Arrangement, BLOCK, Element, InLanes, Numeric, Soa, Strided, Strides, View, ViewMut,
};
use crate::fuse::scratch::{AlignedBytes, ScratchBuffer};
use crate::fuse::table::{IndexKind, weighted_sum};
use crate::number::{Int, LaneMask, Lanes, Mask, Number, Primitive};
use crate::vector::{Vector, build_vector};

impl<'a, E: Element, S: Arrangement> View<'a, E, S> {
    /// Asks for an element's memory. It may lie past the end.
    #[inline(always)]
    pub(super) fn prefetch(self, index: usize) {
        E::for_each_component(
            #[inline(always)]
            |c| {
                if c.at.before == 0 || !S::ARRANGED.keeps_elements_whole() {
                    prefetch(self.span().address_of(index, c));
                }
            },
        );
    }

    /// Returns the same elements as a view of any stride, if they are whole.
    #[inline(always)]
    pub(super) fn as_strided(self) -> Option<View<'a, E, Strided>> {
        let stride =
            if S::ARRANGED == Arranged::Aos { size_of::<E>() } else { self.strides().element };
        let span = Span::new(self.span().address(0), self.len(), Strides::of_whole::<E>(stride));
        // SAFETY: it names the same memory.
        S::ARRANGED.keeps_elements_whole().then(|| unsafe { View::from_span(span, Host) })
    }

    /// Returns a view, in `scratch`, of as many whole elements `stride` bytes apart, which `fill` sets.
    /// `T` is `Strided`, or `Aos` if that is its stride.
    pub(super) fn copied<T: Arrangement>(
        self,
        scratch: &'a ScratchBuffer,
        stride: usize,
        fill: impl FnOnce(ViewMut<'_, E, T>),
    ) -> Option<View<'a, E, T>> {
        assert!(stride >= size_of::<E>() && stride.is_multiple_of(align_of::<E>()));
        assert!(
            T::ARRANGED == Arranged::Strided
                || T::ARRANGED == Arranged::Aos && stride == size_of::<E>()
        );
        let span = |base: *const AlignedBytes| {
            Span::new(base.cast_mut().cast(), self.len(), Strides::of_whole::<E>(stride))
        };
        let memory = scratch.filled(self.len() * stride, |memory| {
            // SAFETY: the memory holds the elements, and any bits make one.
            fill(unsafe { ViewMut::from_span(span(memory.as_mut_ptr()), Host) });
        })?;
        // SAFETY: as above, and the scratch buffer lends it for `'a`.
        Some(unsafe { View::from_span(span(memory.as_ptr()), Host) })
    }

    /// Returns a column, in `scratch`, for each component, whose first rows `fill` sets. Panics unless
    /// the elements fit a [`RegisterTable`].
    pub(super) fn copied_to_columns(
        self,
        scratch: &'a ScratchBuffer,
        fill: impl FnOnce(ViewMut<'_, E, Soa>),
    ) -> Option<&'a [Column]> {
        assert!(RegisterTable::<E>::FITS && self.len() <= MOST_ROWS);
        let row = size_of::<Column>();
        let strides = Strides { element: 4, block: 4 * BLOCK, row, column: row * E::ROWS };
        let memory = scratch.filled(E::COMPONENTS * row, |memory| {
            memory[..(E::COMPONENTS * row).div_ceil(size_of::<AlignedBytes>())]
                .fill(AlignedBytes::ZERO);
            let span = Span::new(memory.as_mut_ptr().cast(), self.len(), strides);
            // SAFETY: the memory holds the columns, and any bits make an element.
            fill(unsafe { ViewMut::from_span(span, Host) });
        })?;
        // SAFETY: every byte of the columns is set, and the scratch buffer lends them for `'a`.
        Some(unsafe { slice::from_raw_parts(memory.as_ptr().cast(), E::COMPONENTS) })
    }

    /// Whether the elements are three numbers of 32 bits, one after another.
    const HAS_TRIPLES: bool = matches!(S::ARRANGED, Arranged::Aos)
        && size_of::<E>() == 12
        && E::COMPONENTS == 3
        && E::SCALAR == 4
        && !E::HAS_CHOICES;

    /// Reads one element for all lanes, or zero if there is none.
    #[inline(always)]
    pub(super) fn read_uniform<I: Shuffles>(self, index: usize, kind: IndexKind) -> E::In<I> {
        match (self.get(index), kind) {
            (Some(entry), _) => entry.in_every_lane(),
            // With no second value to join, each number is broadcast as it is loaded.
            (None, IndexKind::UniformInRange) => unreachable!("a loop stays within its table"),
            (None, _) => E::In::<I>::ZERO,
        }
    }

    /// Returns one number of each element. Panics unless a component of its size stands `at`.
    #[inline(always)]
    pub(super) fn column<P: Primitive>(self, at: Position) -> View<'a, P, S::Field> {
        let mut exists = false;
        if const { E::HAS_GAPS || E::MIXES_WIDTHS } {
            E::for_each_component(
                #[inline(always)]
                |c| exists |= c.at == at && c.size == size_of::<P>(),
            );
        } else {
            // Any bytes within such an element will do.
            exists = size_of::<P>() == E::SCALAR
                && at.offset <= size_of::<E>() - E::SCALAR
                && at.before < E::CENSUS.bytes;
        }
        assert!(exists, "the items of an array lie evenly apart");
        // SAFETY: the numbers are initialized bytes of the elements, and take any bits.
        unsafe { View::from_span(self.span().field::<P>(at), Host) }
    }

    /// Loads the elements from `first` on. Panics unless they are there, or if they may straddle a block.
    #[inline(always)]
    pub(super) fn load_run<I: Shuffles>(self, first: usize) -> E::In<I> {
        assert!(
            first < self.len().saturating_sub(I::WIDTH - 1) && S::ARRANGED != Arranged::Blocked
        );
        // SAFETY: the elements are in range and in no block, and the view may read.
        unsafe { self.span().load::<I, _>(Run(first)) }
    }

    /// Loads the set of lanes in `Blocked` that has a row, and the next set. Panics unless both are there.
    #[inline(always)]
    pub(super) fn load_sets<I: Shuffles>(self, row: usize) -> [E::In<I>; 2] {
        let shift = self.span().positions().0;
        let low = shift.wrapping_add(row) / I::WIDTH * I::WIDTH;
        assert!(
            low.wrapping_sub(shift) < self.len().saturating_sub(2 * I::WIDTH - 1)
                && S::ARRANGED == Arranged::Blocked
        );
        let (span, high) = (self.span().starting_at(0), low + I::WIDTH);
        let [low, high] = [
            InBlock { block: low / BLOCK, first: low % BLOCK },
            InBlock { block: high / BLOCK, first: high % BLOCK },
        ];
        // SAFETY: those positions are elements of the view, which may read, and each set lies in one block.
        unsafe { [span.load::<I, _>(low), span.load::<I, _>(high)] }
    }

    #[inline(always)]
    pub(super) fn has<T: Int, I: Shuffles>(self, index: Lanes<T, I>) -> LaneMask<I> {
        let Some(last) = self.len().checked_sub(1) else { return LaneMask::FALSE };
        index.cmpge(T::ZERO) & index.cmple(limit::<T>(last))
    }

    /// Gives a meaningless value where `index` is out of range.
    #[inline(always)]
    pub(super) fn read_lanes<T: Int, I: Shuffles>(self, index: Lanes<T, I>) -> E::In<I> {
        if const { size_of::<T>() <= 4 } {
            self.nearest(index.cast::<u32>())
        } else {
            self.nearest(index.cast::<u64>())
        }
    }

    /// Gathers by unsigned indices. One that is out of range gives the last element, or zero.
    #[inline(always)]
    fn nearest<U: Int, I: Shuffles>(self, index: Lanes<U, I>) -> E::In<I> {
        let (span, mut entry) = (self.span(), E::In::<I>::ZERO);
        let Some(last) = self.len().checked_sub(1) else { return entry };
        if const { !Self::HAS_TRIPLES || !I::IS_FAST } {
            // SAFETY: every index is in the table, and the view may read.
            return unsafe { span.load::<I, _>(GatherIndices::new().up_to(last, [index])(0)) };
        }
        // One load takes an element with the next one's first word. The last has none, and is broadcast.
        let Some(end) = self.get(last) else { return entry };
        if last == 0 {
            return end.in_every_lane();
        }
        let fours =
            Span::<Vector<f32, 4>, Strided>::new(span.base(), last, Strides::of_whole::<E>(12));
        // SAFETY: an element follows every index.
        let words = unsafe { fours.load::<I, _>(GatherIndices::new().up_to(last - 1, [index])(0)) };
        E::visit_components(&mut entry, &mut FromWords(words.to_array()));
        index.cmpgt(limit::<U>(last - 1)).select(end.in_every_lane(), entry)
    }

    /// The weighted sum of what [`read_lanes`](Self::read_lanes) gives, for an element of one number type.
    #[inline(always)]
    pub(super) fn read_weighted<T: Int, W: Primitive, I: Shuffles, const K: usize>(
        self,
        indices: Vector<Lanes<T, I>, K>,
        weights: [Lanes<W, I>; K],
    ) -> E::In<I> {
        let mut sum = E::In::<I>::ZERO;
        let table = self.span();
        if self.is_empty() {
            return sum;
        }
        if const { size_of::<T>() <= 4 } {
            let indices = build_vector!(|k| indices[k].cast::<u32>());
            E::visit_leaves(&mut sum, &mut WeighLeaf { table, indices, weights });
        } else {
            let indices = build_vector!(|k| indices[k].cast::<u64>());
            E::visit_leaves(&mut sum, &mut WeighLeaf { table, indices, weights });
        }
        sum
    }
}

impl<E: Numeric, S: Arrangement> View<'_, E, S> {
    /// The weighted sum, with `otherwise` for each row that the table lacks.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn read_weighted_or<T: Int, I: Shuffles, const K: usize>(
        self,
        indices: Vector<Lanes<T, I>, K>,
        weights: Weights<E, I, K>,
        otherwise: E::In<I>,
    ) -> E::In<I> {
        if const { !adds_whole::<E, S, I>() || size_of::<T>() > 4 } {
            return weighted_sum(
                weights,
                #[inline(always)]
                |k| self.has(indices[k]).select(self.read_lanes(indices[k]), otherwise),
            );
        }
        // Each lane's fallback becomes a whole element, so an index out of range only changes an address.
        let mut memory = [E::zeroed(); BLOCK];
        let strides = Strides::of_whole::<E>(size_of::<E>());
        let fallbacks = Span::<E, Aos>::new(memory.as_mut_ptr().cast(), BLOCK, strides);
        // SAFETY: a block has an element for each lane.
        unsafe { fallbacks.store_numbers::<I, _>(InBlock { block: 0, first: 0 }, otherwise) };

        // Once it is unsigned, a negative index is beyond these rows too.
        let rows = (self.len() as u64).min(T::MAX.convert::<u64>() + 1) as usize;
        let indices: Vector<Lanes<u32, I>, K> = build_vector!(|k| indices[k].cast::<u32>());
        let mut sets = GatherIndices::new();
        let sets = sets.up_to(rows, indices.to_array());
        add_whole::<E, I, K>(
            weights,
            #[inline(always)]
            |k, lane| {
                let index = sets(k).index(lane);
                let (row, fallback) = (self.span().address(index), fallbacks.address(lane));
                let address = select_unpredictable(index < rows, row, fallback);
                // SAFETY: a whole element lies there, and numbers have no unset bytes.
                unsafe { slice::from_raw_parts(address, size_of::<E>()) }
            },
        )
    }
}

/// Whether [`add_whole`] can take the elements.
const fn adds_whole<E: Numeric, S: Arrangement, I: Shuffles>() -> bool {
    matches!(Span::<E, S>::method::<I, IndexSet<'_, u32, I>>(), method::REGISTERS | method::FOURS)
        && E::SLOTS <= 16
}

/// Fills each component from the word at its offset.
struct FromWords<I: Shuffles>([Lanes<f32, I>; 4]);

impl<I: Shuffles> ComponentVisitor<I> for FromWords<I> {
    #[inline(always)]
    fn component<P: Primitive>(&mut self, lanes: &mut Lanes<P, I>, at: Position) {
        *lanes = Lanes(cast(self.0[at.offset / 4].0));
    }
}

/// Fills an element that is its own one leaf, from a readable table that is not empty.
struct WeighLeaf<E, S, T: Int, W: Primitive, I: Shuffles, const K: usize> {
    table: Span<E, S>,
    indices: Vector<Lanes<T, I>, K>,
    weights: [Lanes<W, I>; K],
}

impl<E: Element, S: Arrangement, T: Int, W: Primitive, I: Shuffles, const K: usize> LeafVisitor<I>
    for WeighLeaf<E, S, T, W, I, K>
{
    #[cfg_attr(optimized, inline(always))]
    fn leaf<N: Numeric>(&mut self, sum: &mut N::In<I>, _: Option<&N::In<I>>, _: Position) {
        assert!(!E::IS_STRUCT);
        let weights: Vector<Lanes<N::Scalar, I>, K> =
            build_vector!(|k| self.weights[k].cast_into());
        let (table, last, weights) =
            (self.table.recast::<N>(), self.table.len() - 1, weights.to_array());
        let mut memory = GatherIndices::new();
        let sets = memory.up_to(last, self.indices.to_array());
        *sum = if const { adds_whole::<N, S, I>() } {
            add_whole::<N, I, K>(
                weights,
                // SAFETY: every index is in the table, whose elements are whole.
                #[inline(always)]
                |k, lane| unsafe {
                    slice::from_raw_parts(table.address(sets(k).index(lane)), size_of::<N>())
                },
            )
        } else {
            weighted_sum(
                weights,
                // SAFETY: every index is in the table.
                #[inline(always)]
                |k| unsafe { table.load_numbers::<I, _>(sets(k)) },
            )
        };
    }
}
