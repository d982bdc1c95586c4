//! Tables in a recording.

use core::marker::PhantomData;

use super::element::gather;
use super::{Symbol, Traced, Tracer, input};
use crate::batch::{Arrangement, Element};
use crate::fuse::table::{Entries, IndexKind, Length, TableBackend};
use crate::ir::{Input, Type};
use crate::number::{Int, Lanes, Mask, Number};

/// The [`Entries`] of a table on a GPU.
#[derive(Clone, Copy)]
pub struct TracedEntries<E> {
    binding: u32,
    /// Being a traced value, it also ties the table to its own body.
    len: Traced<u64>,
    element: PhantomData<E>,
}

impl<E> TracedEntries<E> {
    pub(crate) fn new(binding: u32) -> Self {
        Self {
            binding,
            len: Lanes(Symbol::new(input(Input::Len(binding), Type::U64))),
            element: PhantomData,
        }
    }
}

impl TableBackend for Tracer {
    type Entries<'a, E: Element, S: Arrangement> = TracedEntries<E>;
}

impl<E: Element> Entries<Tracer> for TracedEntries<E> {
    type Element = E;

    fn count(self) -> Length<Tracer> {
        self.len.cast::<usize>().into()
    }

    fn read<I: Int>(self, index: Traced<I>, _: IndexKind) -> E::In<Tracer> {
        gather::<E>(self.binding, index.cast_into())
    }

    fn gather<I: Int>(self, index: Traced<I>, otherwise: E::In<Tracer>) -> E::In<Tracer> {
        // A negative index becomes too large for any table.
        let index: Traced<u64> = index.cast_into();
        index.cmplt(self.len).select(gather::<E>(self.binding, index), otherwise)
    }
}
