//! The forms in which a loop holds an item.

use super::borrowed::Borrowed;

/// An item as a cursor makes it. The body sees it through a borrow, since a table's row is a reference.
pub trait Held<'h> {
    type Item;

    fn item(&'h mut self) -> Self::Item;
}

#[derive(Clone, Copy)]
pub struct Owned<V>(pub V);
/// A copy, which is put back after the iteration.
pub struct Mutable<V>(pub V);
/// An item of one of `std`'s iterators, which is taken once.
pub struct Moved<V>(pub Option<V>);

macro_rules! held {
    ($([$($generics:tt)*] $Type:ty => $Item:ty, |$this:ident| $item:expr;)+) => {$(
        impl<'h, $($generics)*> Held<'h> for $Type {
            type Item = $Item;

            #[inline(always)]
            fn item(&'h mut self) -> $Item {
                let $this = self;
                $item
            }
        }
    )+};
}
held! {
    [V: Copy] Owned<V> => V, |held| held.0;
    [V: 'static] Borrowed<V> => &'h V, |held| &held.0;
    [V: 'static] Mutable<V> => &'h mut V, |held| &mut held.0;
    [V] Moved<V> => V, |held| held.0.take().expect("a loop takes each item once");
    [F: Held<'h>, S: Held<'h>] (F, S) => (F::Item, S::Item), |pair| (pair.0.item(), pair.1.item());
}

/// An item that can outlast its iteration, as a value.
pub trait Keep {
    type Kept: Copy;

    fn kept(&self) -> Self::Kept;
    fn held(kept: Self::Kept) -> Self;
}

macro_rules! keeps {
    ($([$($generics:tt)*] $Type:ty => $Kept:ty, |$this:ident| $kept:expr, |$from:ident| $held:expr;)+) => {$(
        impl<$($generics)*> Keep for $Type {
            type Kept = $Kept;

            #[inline(always)]
            fn kept(&self) -> $Kept {
                let $this = self;
                $kept
            }

            #[inline(always)]
            fn held($from: $Kept) -> Self {
                $held
            }
        }
    )+};
}
keeps! {
    [V: Copy] Owned<V> => V, |held| held.0, |kept| Self(kept);
    [V: Copy] Borrowed<V> => Self, |held| *held, |kept| kept;
    [F: Keep, S: Keep] (F, S) => (F::Kept, S::Kept), |pair| (pair.0.kept(), pair.1.kept()), |kept| (F::held(kept.0), S::held(kept.1));
}

/// An item that is a value, or a reference to one.
pub trait Term {
    type Value: Copy;

    fn value(&self) -> Self::Value;
}

macro_rules! terms {
    ($($Held:ident)+) => {$(
        impl<V: Copy> Term for $Held<V> {
            type Value = V;

            #[inline(always)]
            fn value(&self) -> V {
                self.0
            }
        }
    )+};
}
terms!(Owned Borrowed);
