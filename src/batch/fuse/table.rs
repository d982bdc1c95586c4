//! Tables that a body gathers from, on the CPU.
#![allow(unsafe_code)]

use core::hint::black_box;
use core::marker::PhantomData;

use super::Host;
use super::on_host::OnHost;
use super::operand::{Extent, becomes_operand, operand};
use crate::batch::element::Shape;
use crate::batch::transfer::Indices;
use crate::batch::{Arrangement, BLOCK, Batch, Element, Storage, View, ViewMut};
use crate::number::lanes::isa::{Isa, all, rarely};
use crate::number::{Int, LaneMask, Lanes, Mask, Number, Splat};
use crate::vector::{Vector, build_vector};

/// What a `table` operand of [`fuse!`](crate::fuse) is in the body.
pub struct Table<'a, E, S, B = ()> {
    view: View<'a, E, S>,
    backend: PhantomData<B>,
}

impl<E, S, B> Clone for Table<'_, E, S, B> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<E, S, B> Copy for Table<'_, E, S, B> {}

impl<'a, E, S, B> Table<'a, E, S, B> {
    #[inline(always)]
    pub(super) fn new(view: View<'a, E, S>) -> Self {
        Self { view, backend: PhantomData }
    }
}

impl<E: Element, S: Arrangement, B: Isa> Table<'_, E, S, B> {
    /// Returns the element at `index`, or `otherwise` where that is negative or past the end.
    ///
    /// Whole elements gather fastest, so keep a table in a slice, a `Vec` or `Aos`.
    #[inline(always)]
    #[must_use]
    pub fn gather<I: Int>(self, index: Lanes<I, B>, otherwise: impl Splat<E::In<B>>) -> E::In<B> {
        if all(self.has(index)) && !self.view.is_empty() {
            // SAFETY: every index is in the table, and the view may read.
            return unsafe { self.view.span().load::<B, _>(&spread(index)) };
        }
        self.gather_some(index, otherwise.into_lanes())
    }

    /// Returns `gather(indices[0]) * weights[0] + gather(indices[1]) * weights[1] + ..`, added in
    /// that order: a blend of joint matrices, or an interpolation between neighbours.
    ///
    /// It has the bits of that expression, and is faster on a table of whole elements.
    #[inline(always)]
    #[must_use]
    pub fn gather_weighted<I: Int, const K: usize>(
        self,
        indices: Vector<Lanes<I, B>, K>,
        weights: Vector<Lanes<E::Scalar, B>, K>,
        otherwise: impl Splat<E::In<B>>,
    ) -> E::In<B> {
        let otherwise = otherwise.into_lanes();
        let exist: Vector<LaneMask<B>, K> = build_vector!(|k| self.has(indices[k]));
        if all(exist.all()) && !self.view.is_empty() {
            // SAFETY: every index is in the table, and the view may read.
            return unsafe {
                self.view.span().load_weighted::<B, K>(
                    #[inline(always)]
                    |k| spread(indices[k]),
                    weights.to_array(),
                )
            };
        }
        rarely::<B, _>(
            #[inline(always)]
            move || {
                E::weighted_sum(weights.to_array(), |k| self.gather_some(indices[k], otherwise))
            },
        )
    }

    /// Tests each index, if the table is not empty.
    #[inline(always)]
    fn has<I: Int>(self, index: Lanes<I, B>) -> LaneMask<B> {
        let last = (self.view.len().saturating_sub(1) as u64).min(I::MAX.convert());
        index.cmpge(I::ZERO) & index.cmple(I::cast_from_u64(last))
    }

    /// Gathers where some index is out of range, out of line.
    #[inline(always)]
    fn gather_some<I: Int>(self, index: Lanes<I, B>, otherwise: E::In<B>) -> E::In<B> {
        rarely::<B, _>(
            #[inline(always)]
            move || {
                if self.view.is_empty() {
                    return otherwise;
                }
                let exists = self.has(index);
                let safe = spread(exists.select(index, I::ZERO));
                // SAFETY: element 0 exists, and stands in for those that do not.
                exists.select(unsafe { self.view.span().load::<B, _>(&safe) }, otherwise)
            },
        )
    }
}

/// Returns each lane's index by itself.
#[inline(always)]
fn spread<I: Int, B: Isa>(mut lanes: Lanes<I, B>) -> [usize; BLOCK] {
    // Reading each back from memory is faster than taking it out of a register.
    black_box(&mut lanes);
    let mut indices = [0; BLOCK];
    for (lane, index) in indices[..B::WIDTH].iter_mut().enumerate() {
        // SAFETY: it reads through a reference.
        *index = unsafe { core::ptr::read_volatile(&lanes.0[lane]) }.convert();
    }
    indices
}

operand!(['a, E: Element, S: Arrangement] Table<'a, E, S>, in Host, as Table<'a, E, S, B>, |_| Extent::Any);

impl<'a, E: Element, S: Arrangement> OnHost for Table<'a, E, S> {
    #[inline(always)]
    unsafe fn load<I: Isa, At: Indices>(&self, _: At) -> Table<'a, E, S, I> {
        Table::new(self.view)
    }
}

becomes_operand!([E: Element, S: Storage] ReadTable |batch: Batch<E, S>| -> Table<'a, E, S> {
    Table::new(batch.view())
});
becomes_operand!([E: Element, S: Arrangement] ReadTable |view: View<'_, E, S>| -> Table<'a, E, S> {
    Table::new(*view)
});
becomes_operand!([E: Element, S: Arrangement] ReadTable |view: ViewMut<'_, E, S>| -> Table<'a, E, S> {
    Table::new(view.view())
});
