//! Batches, views, slices and masks as operands.

use super::operand::{Extent, becomes_operand, operand};
use super::{Table, Target};
use crate::batch::view::Host;
use crate::batch::{
    Aos, Arrangement, Batch, BitMask, Element, EncodedView, Storage, View, ViewMut,
};
use crate::number::LaneMask;

/// Elements to read. `STARTS_BLOCK` says that the first is known to start a block, as in a batch.
pub struct Reader<'a, E, S, P, const STARTS_BLOCK: bool>(pub(crate) View<'a, E, S, P>);

/// Elements to read and write. `STARTS_BLOCK` is as in [`Reader`].
pub struct Writer<'a, E, S, P, const STARTS_BLOCK: bool>(pub(crate) ViewMut<'a, E, S, P>);

/// Elements to gather from.
pub struct Lookup<'a, E, S, P>(pub(crate) View<'a, E, S, P>);

operand!(
    [E: Element, S: Arrangement, P: Target, const STARTS_BLOCK: bool] Reader<'_, E, S, P, STARTS_BLOCK>,
    in P, as E::In<B>, |reader| Extent::Exactly(reader.0.len())
);
operand!(
    [E: Element, S: Arrangement, P: Target, const STARTS_BLOCK: bool] Writer<'_, E, S, P, STARTS_BLOCK>,
    in P, as E::In<B>, |writer| Extent::Exactly(writer.0.len())
);
operand!(
    ['a, E: Element, S: Arrangement, P: Target] Lookup<'a, E, S, P>,
    in P, as Table<P::Rows<'a, E, S>, B>, |_| Extent::Any
);

/// Makes operands of a type that has `view` and `view_mut`.
macro_rules! borrows_as_views {
    ($generics:tt $Type:ty, in $Place:ty, starts a block: $starts:literal) => {
        becomes_operand!($generics Read |source: $Type| -> Reader<'a, E, S, $Place, $starts> {
            Reader(source.view())
        });
        becomes_operand!($generics Write |target: $Type| -> Writer<'a, E, S, $Place, $starts> {
            Writer(target.view_mut())
        });
        becomes_operand!($generics ReadTable |source: $Type| -> Lookup<'a, E, S, $Place> {
            Lookup(source.view())
        });
    };
}
#[cfg(feature = "cuda")]
pub(crate) use borrows_as_views;

borrows_as_views!([E: Element, S: Storage] Batch<E, S>, in Host, starts a block: true);
borrows_as_views!([E: Element, S: Arrangement, P: Target] ViewMut<'_, E, S, P>, in P, starts a block: false);

becomes_operand!([E: Element, S: Arrangement, P: Target] Read |view: View<'_, E, S, P>| -> Reader<'a, E, S, P, false> {
    Reader(*view)
});
becomes_operand!([E: Element, S: Arrangement, P: Target] ReadTable |view: View<'_, E, S, P>| -> Lookup<'a, E, S, P> {
    Lookup(*view)
});

operand!([E: Element] EncodedView<'_, E>, in Host, as E::In<B>, |view| Extent::Exactly(view.len()));
becomes_operand!([E: Element] Read |view: EncodedView<'_, E>| -> EncodedView<'a, E> { *view });

operand!([] &BitMask, in Host, as LaneMask<B>, |mask| Extent::Exactly(mask.len()));
operand!([] &mut BitMask, in Host, as LaneMask<B>, |mask| Extent::Exactly(mask.len()));
becomes_operand!([] Read |mask: BitMask| -> &'a BitMask { mask });
becomes_operand!([] Write |mask: BitMask| -> &'a mut BitMask { mask });

/// What [`Read`](super::operand::Read), [`Write`](super::operand::Write) and [`ReadTable`](super::operand::ReadTable) are to
/// other operands. The bounds are on the methods, since only then does the compiler print
/// [`Element`]'s advice for a slice of the user's own structs.
pub trait Slice<E> {
    fn fuse_read(&self) -> Reader<'_, E, Aos, Host, true>
    where
        E: Element;

    fn fuse_write(&mut self) -> Writer<'_, E, Aos, Host, true>
    where
        E: Element;

    fn fuse_table(&self) -> Lookup<'_, E, Aos, Host>
    where
        E: Element;
}

impl<E> Slice<E> for [E] {
    #[inline(always)]
    fn fuse_read(&self) -> Reader<'_, E, Aos, Host, true>
    where
        E: Element,
    {
        Reader(self.into())
    }

    #[inline(always)]
    fn fuse_write(&mut self) -> Writer<'_, E, Aos, Host, true>
    where
        E: Element,
    {
        Writer(self.into())
    }

    #[inline(always)]
    fn fuse_table(&self) -> Lookup<'_, E, Aos, Host>
    where
        E: Element,
    {
        Lookup(self.into())
    }
}
