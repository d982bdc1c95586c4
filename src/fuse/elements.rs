//! Batches, views, slices and masks as operands.

use super::operand::{Single, Suits, becomes_operand, operand};
use super::scatter::Updated;
use super::scratch::{MayCopy, ScratchBuffer};
use super::{Table, Target};
use crate::batch::view::Host;
use crate::batch::{
    Aos, Arrangement, Batch, BitMask, Element, EncodedView, Numeric, Storage, View, ViewMut,
};
use crate::number::LaneMask;

/// Elements to read, and to write if `WRITE`: the view then stands for a mutable one.
///
/// `STARTS_BLOCK` says that the first is known to start a block, as in a batch.
pub struct Elements<'a, E, S, P, const STARTS_BLOCK: bool, const WRITE: bool>(
    pub(crate) View<'a, E, S, P>,
);

impl<E, S, P: Copy, const STARTS_BLOCK: bool> Clone for Elements<'_, E, S, P, STARTS_BLOCK, false> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E, S, P: Copy, const STARTS_BLOCK: bool> Copy for Elements<'_, E, S, P, STARTS_BLOCK, false> {}

/// The bits of a mask, in exactly enough words. `WRITE` is as in [`Elements`].
pub struct Bits<'a, P, const WRITE: bool> {
    pub(crate) words: View<'a, u64, Aos, P>,
    pub(crate) len: usize,
}

impl<P: Copy> Clone for Bits<'_, P, false> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: Copy> Copy for Bits<'_, P, false> {}

/// Elements to gather from.
#[derive(Clone, Copy)]
pub struct Lookup<'a, E, S, P: Copy>(
    pub(crate) View<'a, E, S, P>,
    pub(crate) Option<&'a ScratchBuffer>,
);

impl<'a, E, S, P: Copy> MayCopy<'a> for Lookup<'a, E, S, P> {
    #[inline(always)]
    fn with_scratch(self, scratch: &'a ScratchBuffer) -> Self {
        Self(self.0, Some(scratch))
    }
}

operand!(
    [E: Element, S: Arrangement, P: Target, const STARTS_BLOCK: bool, const WRITE: bool]
    Elements<'_, E, S, P, STARTS_BLOCK, WRITE>,
    in P, as E::In<B>, |elements| Suits::Exactly(elements.0.len())
);
operand!([P, const WRITE: bool] Bits<'_, P, WRITE>, in P, as LaneMask<B>, |bits| Suits::Exactly(bits.len));
operand!(
    ['a, E: Element, S: Arrangement, P: Target] Lookup<'a, E, S, P>,
    in P, as Table<B::Entries<'a, E, S>, B>, |_| Suits::Any
);

/// Makes operands of a type that has `view` and `view_mut`.
macro_rules! borrows_as_views {
    ($generics:tt $Type:ty, in $Place:ty, starts a block: $starts:literal) => {
        becomes_operand!($generics Read |source: $Type| -> Elements<'a, E, S, $Place, $starts, false> {
            Elements(source.view())
        });
        becomes_operand!($generics Write |target: $Type| -> Elements<'a, E, S, $Place, $starts, true> {
            Elements(target.view_mut().into_view())
        });
        becomes_operand!($generics ReadTable |source: $Type| -> Lookup<'a, E, S, $Place> {
            Lookup(source.view(), None)
        });
        becomes_operand!($generics Add |target: $Type| -> $crate::fuse::scatter::Updated<'a, E, S, $Place> {
            $crate::fuse::scatter::Updated::new(target.view_mut())
        });
    };
}
pub(crate) use borrows_as_views;

borrows_as_views!([E: Element, S: Storage] Batch<E, S>, in Host, starts a block: true);
borrows_as_views!([E: Element, S: Arrangement, P: Target] ViewMut<'_, E, S, P>, in P, starts a block: false);

becomes_operand!([E: Element, S: Arrangement, P: Target] Read |view: View<'_, E, S, P>| -> Elements<'a, E, S, P, false, false> {
    Elements(*view)
});
becomes_operand!([E: Element, S: Arrangement, P: Target] ReadTable |view: View<'_, E, S, P>| -> Lookup<'a, E, S, P> {
    Lookup(*view, None)
});

operand!([E: Numeric] EncodedView<'_, E>, in Host, as E::In<B>, |view| Suits::Exactly(view.len()));
becomes_operand!([E: Numeric] Read |view: EncodedView<'_, E>| -> EncodedView<'a, E> { *view });

becomes_operand!([] Read |mask: BitMask| -> Bits<'a, Host, false> {
    Bits { words: mask.words().into(), len: mask.len() }
});
becomes_operand!([] Write |mask: BitMask| -> Bits<'a, Host, true> {
    Bits { len: mask.len(), words: ViewMut::from(mask.words_mut()).into_view() }
});

impl<'a, E: Element, const N: usize> Single<'a, [E; N]> {
    #[inline(always)]
    pub fn fuse_settle(self) -> Elements<'a, E, Aos, Host, true, false> {
        self.0[..].fuse_read()
    }
}

/// What [`Read`](super::operand::Read), [`Write`](super::operand::Write) and [`ReadTable`](super::operand::ReadTable) are to
/// other operands. The bounds are on the methods, since only then does the compiler print
/// [`Element`]'s advice for a slice of the user's own structs.
pub trait Slice<E> {
    fn fuse_read(&self) -> Elements<'_, E, Aos, Host, true, false>
    where
        E: Element;

    fn fuse_write(&mut self) -> Elements<'_, E, Aos, Host, true, true>
    where
        E: Element;

    fn fuse_table(&self) -> Lookup<'_, E, Aos, Host>
    where
        E: Element;

    fn fuse_add(&mut self) -> Updated<'_, E, Aos, Host>
    where
        E: Element;
}

impl<E> Slice<E> for [E] {
    #[inline(always)]
    fn fuse_read(&self) -> Elements<'_, E, Aos, Host, true, false>
    where
        E: Element,
    {
        Elements(self.into())
    }

    #[inline(always)]
    fn fuse_write(&mut self) -> Elements<'_, E, Aos, Host, true, true>
    where
        E: Element,
    {
        Elements(ViewMut::from(self).into_view())
    }

    #[inline(always)]
    fn fuse_table(&self) -> Lookup<'_, E, Aos, Host>
    where
        E: Element,
    {
        Lookup(self.into(), None)
    }

    #[inline(always)]
    fn fuse_add(&mut self) -> Updated<'_, E, Aos, Host>
    where
        E: Element,
    {
        Updated::new(self.into())
    }
}
