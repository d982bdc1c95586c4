//! The running totals of a reduction's tile.

use core::hint::black_box;
use core::marker::PhantomData;

use super::index::Indices;
use super::shuffle::Shuffles;
use super::sweep::Sink;
use crate::batch::component::Position;
use crate::batch::element::ComponentVisitor;
use crate::batch::message::to_bits;
use crate::fuse::columns::{self, Reducible, for_each_column, visit_columns, with_primitive};
use crate::fuse::reduce::{ACCUMULATORS, Fold, Reduction};
use crate::number::{Kind, LaneMask, Lanes, Mask, Primitive};

/// The accumulators of one column of up to 32 bits. One of 64 bits takes two.
type Slot = [u32; ACCUMULATORS];

/// Those of each column in turn.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Accumulators<M, const WORDS: usize>([Slot; WORDS], PhantomData<M>);

/// The slots of the columns that are yet to be visited.
struct Columns<'a>(&'a mut [Slot]);

impl<'a> Columns<'a> {
    #[inline(always)]
    fn next<P: Primitive>(&mut self) -> &'a mut [P] {
        let own = self.0.split_off_mut(..size_of::<P>().div_ceil(4)).expect("each column has room");
        &mut bytemuck::cast_slice_mut(own)[..ACCUMULATORS]
    }

    #[cfg_attr(optimized, inline(always))]
    fn start_next(&mut self, fold: Fold, number: (Kind, usize)) {
        with_primitive!(number, T => self.next::<T>().fill(fold.identity()));
    }

    #[cfg_attr(optimized, inline(always))]
    fn total_of_next(&mut self, fold: Fold, number: (Kind, usize)) -> u64 {
        with_primitive!(number, T => to_bits(fold.accumulators(self.next::<T>().as_chunks().0[0])))
    }
}

impl<M: Reduction, const WORDS: usize> Accumulators<M, WORDS> {
    #[inline(always)]
    pub fn new<R: Reducible>() -> Self {
        let mut all = Self([[0; ACCUMULATORS]; WORDS], PhantomData);
        if M::FOLD != Fold::Sum {
            let mut columns = Columns(&mut all.0);
            for_each_column::<R>(M::FOLD, |kind, size| columns.start_next(M::FOLD, (kind, size)));
        }
        all
    }

    #[inline(always)]
    pub fn totals<R: Reducible>(&mut self) -> [u64; WORDS] {
        let (mut columns, mut totals, mut count) = (Columns(&mut self.0), [0; WORDS], 0);
        for_each_column::<R>(M::FOLD, |kind, size| {
            totals[count] = columns.total_of_next(M::FOLD, (kind, size));
            count += 1;
        });
        totals
    }
}

/// Combines the totals of two neighbours.
pub fn merge<M: Reduction, R: Reducible, const WORDS: usize>(
    mut left: [u64; WORDS],
    right: [u64; WORDS],
) -> [u64; WORDS] {
    let mut at = 0;
    for_each_column::<R>(M::FOLD, |kind, size| {
        left[at] = columns::merge(M::FOLD, (kind, size), left[at], right[at]);
        at += 1;
    });
    left
}

impl<M: Reduction, R: Reducible, const WORDS: usize> Sink<R> for Accumulators<M, WORDS> {
    #[inline(always)]
    fn take<I: Shuffles, X: Indices>(&mut self, at: X, term: R::Value<I>) {
        visit_columns::<R, M, I>(term, &mut Taking::<M, X>(Columns(&mut self.0), at, PhantomData));
    }
}

/// Folds each column of the elements at `X` into its accumulators.
struct Taking<'a, M, X>(Columns<'a>, X, PhantomData<M>);

impl<M: Reduction, X: Indices, I: Shuffles> ComponentVisitor<I> for Taking<'_, M, X> {
    #[cfg_attr(optimized, inline(always))]
    fn component<P: Primitive>(&mut self, term: &mut Lanes<P, I>, _: Position) {
        let Self(columns, at, _) = self;
        let totals: &mut [I::Array<P>] = bytemuck::cast_slice_mut(columns.next::<P>());
        let (first, distinct) = (at.index(0), at.index(I::WIDTH - 1) - at.index(0) + 1);
        let total = &mut totals[first % ACCUMULATORS / I::WIDTH];
        let mut combined = M::FOLD.combine(Lanes(*total), *term);
        if const { !X::CONSECUTIVE } {
            let is_own = LaneMask::<I>(I::flags_from_bits(u16::MAX >> (16 - distinct)));
            combined = is_own.select(combined, Lanes(*total));
        }
        // Seeing one address, the compiler would turn a selection into a slow masked store.
        let total = if const { matches!(M::FOLD, Fold::Sum) } { total } else { black_box(total) };
        *total = combined.0;
    }
}
