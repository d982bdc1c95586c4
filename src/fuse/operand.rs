//! What can stand between the bars of `fuse!`, wherever it then runs.

use super::{Anywhere, Meets, TableBackend};
use crate::batch::Element;
use crate::number::Lanes;

/// The numbers of elements that an operand suits.
#[derive(Clone, Copy)]
pub enum Suits {
    /// It suits any number.
    Any,
    /// It suits any number that a `u32` can index.
    Indexed,
    /// It has so many elements to write. It suits any number, or with `true`, those that `Indexed` does.
    Updated(usize, bool),
    Exactly(usize),
}

/// One operand, or several nested as `(first, (second, ()))`.
pub trait Operand {
    type Place;
    /// What the body sees.
    type Value<B: TableBackend>: Copy;

    /// Reports the lengths that each operand suits, in order.
    fn lengths(&self, report: &mut impl FnMut(Suits));
}

impl Operand for () {
    type Place = Anywhere;
    type Value<B: TableBackend> = ();

    #[inline(always)]
    fn lengths(&self, _: &mut impl FnMut(Suits)) {}
}

impl<First: Operand<Place: Meets<Rest::Place>>, Rest: Operand> Operand for (First, Rest) {
    type Place = <First::Place as Meets<Rest::Place>>::Place;
    type Value<B: TableBackend> = (First::Value<B>, Rest::Value<B>);

    #[inline(always)]
    fn lengths(&self, report: &mut impl FnMut(Suits)) {
        self.0.lengths(report);
        self.1.lengths(report);
    }
}

/// A value that `fuse!` can read. As a method, it is found through `Vec`, `Box` and references.
pub trait Read {
    type Operand<'a>: Settle
    where
        Self: 'a;

    fn fuse_read(&self) -> Self::Operand<'_>;
}

/// A value that `fuse!` can read and write.
pub trait Write {
    type Operand<'a>: Operand
    where
        Self: 'a;

    fn fuse_write(&mut self) -> Self::Operand<'_>;
}

/// A value that a body can gather from.
pub trait ReadTable {
    type Operand<'a>: Operand
    where
        Self: 'a;

    fn fuse_table(&self) -> Self::Operand<'_>;
}

/// A value that a body can write at any index.
pub trait Add {
    type Operand<'a>: Operand
    where
        Self: 'a;

    fn fuse_add(&mut self) -> Self::Operand<'_>;
}

/// Implements [`Operand`] for a type that is one operand.
macro_rules! operand {
    ([$($generics:tt)*] $Type:ty, in $Place:ty, as $Value:ty, |$this:pat_param| $suits:expr) => {
        impl<$($generics)*> $crate::fuse::Operand for $Type {
            type Place = $Place;
            type Value<B: $crate::fuse::TableBackend> = $Value;

            #[inline(always)]
            fn lengths(&self, report: &mut impl FnMut($crate::fuse::operand::Suits)) {
                let $this = self;
                report($suits);
            }
        }
    };
}
pub(crate) use operand;

/// Implements [`Read`], [`Write`], [`ReadTable`] or [`Add`] by an expression. `'a` is the borrow.
macro_rules! becomes_operand {
    ([$($generics:tt)*] Read |$this:ident: $Type:ty| -> $Operand:ty $body:block) => {
        becomes_operand!(@impl [$($generics)*] Read fuse_read [] $this $Type, $Operand, $body);
    };
    ([$($generics:tt)*] Write |$this:ident: $Type:ty| -> $Operand:ty $body:block) => {
        becomes_operand!(@impl [$($generics)*] Write fuse_write [mut] $this $Type, $Operand, $body);
    };
    ([$($generics:tt)*] ReadTable |$this:ident: $Type:ty| -> $Operand:ty $body:block) => {
        becomes_operand!(@impl [$($generics)*] ReadTable fuse_table [] $this $Type, $Operand, $body);
    };
    ([$($generics:tt)*] Add |$this:ident: $Type:ty| -> $Operand:ty $body:block) => {
        becomes_operand!(@impl [$($generics)*] Add fuse_add [mut] $this $Type, $Operand, $body);
    };
    (@impl [$($generics:tt)*] $Trait:ident $name:ident [$($mutable:tt)?] $this:ident $Type:ty, $Operand:ty, $body:block) => {
        impl<$($generics)*> $crate::fuse::operand::$Trait for $Type {
            type Operand<'a> = $Operand where Self: 'a;

            #[inline(always)]
            fn $name(&$($mutable)? self) -> Self::Operand<'_> {
                let $this = self;
                $body
            }
        }
    };
}
pub(crate) use becomes_operand;

/// One value, the same for every element.
#[derive(Clone, Copy)]
pub struct Broadcast<E>(pub(crate) E);

/// An element between the bars: a [`Broadcast`], unless it is an array, over which the call runs.
pub struct Single<'a, E>(pub(super) &'a E);

/// A plain truth value that all elements share. A GPU has a kernel for each of the two.
#[derive(Clone, Copy)]
pub struct Switch(pub(crate) bool);

/// Each element's own index.
#[derive(Clone, Copy)]
pub struct Index;

operand!([E: Element] Broadcast<E>, in Anywhere, as E::In<B>, |_| Suits::Any);
operand!([] Switch, in Anywhere, as bool, |_| Suits::Any);
operand!([] Index, in Anywhere, as Lanes<u32, B>, |_| Suits::Indexed);

becomes_operand!([E: Element] Read |value: E| -> Single<'a, E> { Single(value) });

/// Makes an operand of what [`Read`] gives. An array has a method of its own, which comes first.
pub trait Settle {
    type Operand: Operand;

    fn fuse_settle(self) -> Self::Operand;
}

impl<O: Operand> Settle for O {
    type Operand = O;

    #[inline(always)]
    fn fuse_settle(self) -> O {
        self
    }
}

impl<E: Element> Settle for Single<'_, E> {
    type Operand = Broadcast<E>;

    #[inline(always)]
    fn fuse_settle(self) -> Broadcast<E> {
        Broadcast(*self.0)
    }
}
