//! Slices, and so `Vec`s and arrays, as operands.

use super::Table;
use super::spans::{Reader, Writer};
use crate::batch::{Aos, Element};

/// What [`Read`](super::Read), [`Write`](super::Write) and [`ReadTable`](super::ReadTable) are to
/// other operands. The bounds are on the methods, since only then does the compiler print
/// [`Element`]'s advice for a slice of the user's own structs.
pub trait Slice<E> {
    fn fuse_read(&self) -> Reader<'_, E, Aos, true>
    where
        E: Element;

    fn fuse_write(&mut self) -> Writer<'_, E, Aos, true>
    where
        E: Element;

    fn fuse_table(&self) -> Table<'_, E, Aos>
    where
        E: Element;
}

impl<E> Slice<E> for [E] {
    #[inline(always)]
    fn fuse_read(&self) -> Reader<'_, E, Aos, true>
    where
        E: Element,
    {
        Reader(self.into())
    }

    #[inline(always)]
    fn fuse_write(&mut self) -> Writer<'_, E, Aos, true>
    where
        E: Element,
    {
        Writer::new(self.into())
    }

    #[inline(always)]
    fn fuse_table(&self) -> Table<'_, E, Aos>
    where
        E: Element,
    {
        Table::new(self.into())
    }
}
