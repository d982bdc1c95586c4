//! Tables that a body gathers from, on the CPU.
#![allow(unsafe_code)]

use core::marker::PhantomData;

use super::Host;
use super::host::OnHost;
use super::operand::{Extent, becomes_operand, operand};
use crate::batch::transfer::Indices;
use crate::batch::{Aos, Arrangement, BLOCK, Batch, Element, Storage, View, ViewMut};
use crate::number::lanes::isa::{Isa, all};
use crate::number::{Int, Lanes, Mask, Number, Splat};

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
    fn new(view: View<'a, E, S>) -> Self {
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
        let Some(last) = self.view.len().checked_sub(1) else {
            return otherwise.into_lanes();
        };
        let last = I::cast_from_u64((last as u64).min(I::MAX.convert()));
        let exists = index.cmpge(I::ZERO) & index.cmple(last);
        let safe = exists.select(index, I::ZERO).0;
        let mut indices = [0; BLOCK];
        for (lane, index) in indices[..B::WIDTH].iter_mut().enumerate() {
            *index = safe[lane].convert();
        }
        // SAFETY: every index is from 0 to the last, and the view may read.
        let found = unsafe { self.view.span().load::<B, _>(&indices) };
        if all(exists) {
            return found;
        }
        core::hint::cold_path();
        exists.select(found, otherwise)
    }
}

operand!(['a, E: Element, S: Arrangement] Table<'a, E, S>, in Host, as Table<'a, E, S, B>, |_| Extent::Any);

impl<'a, E: Element, S: Arrangement> OnHost for Table<'a, E, S> {
    #[inline(always)]
    unsafe fn load<I: Isa, At: Indices>(&self, _: At) -> Table<'a, E, S, I> {
        Table::new(self.view)
    }
}

becomes_operand!([E: Element] ReadTable |slice: [E]| -> Table<'a, E, Aos> { Table::new(slice.into()) });
becomes_operand!([E: Element, S: Storage] ReadTable |batch: Batch<E, S>| -> Table<'a, E, S> {
    Table::new(batch.view())
});
becomes_operand!([E: Element, S: Arrangement] ReadTable |view: View<'_, E, S>| -> Table<'a, E, S> {
    Table::new(*view)
});
becomes_operand!([E: Element, S: Arrangement] ReadTable |view: ViewMut<'_, E, S>| -> Table<'a, E, S> {
    Table::new(view.view())
});
