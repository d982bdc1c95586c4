//! Cursors that know their length and can make any of their items: arrays, tables and ranges.

use core::marker::PhantomData;

use super::backend::{FormulaBackend, Uniformity};
use super::borrowed::Borrowed;
use super::control::Caller;
use super::cursor::{Cursor, Iteration, LoopBody};
use super::held::{Held, Moved, Mutable, Owned, Term};
use super::index::{Access, Indexed, IndexedMut, Slice};
use super::work::Finished;
use crate::batch::error::panicking;
use crate::fuse::On;
use crate::fuse::fault::Site;
use crate::number::{LaneMask, Lanes, Mask, Number, Plan, Scalar, Value};

/// An array of up to this many items gives a GPU a copy of the loop's body for each.
const MOST_UNROLLED: u32 = 128;
/// A loop that is sure to be too long takes this many iterations first, in which it may fail otherwise.
const BEFORE_GIVING_UP: u32 = 1 << 16;

pub(super) const TOO_LONG: Site = panicking!("a `for` loop has 2^32 iterations or more");

/// The macros say nothing of a method's argument, but the compiler folds this for a constant.
#[inline(always)]
pub(super) fn uniformity_of<B: FormulaBackend>(amount: Lanes<usize, B>) -> Uniformity {
    if B::shared(amount).is_some() { Uniformity::Known } else { Uniformity::Varying }
}

/// How many items each lane has.
#[derive(Clone, Copy)]
pub struct Extent<B: FormulaBackend> {
    pub is_any: LaneMask<B>,
    /// The position of the last. Unlike the length of a range, this always fits.
    pub last: Lanes<u64, B>,
    /// The length, or `u32::MAX` if that is less.
    pub count: Lanes<u32, B>,
    /// Whether the length may be above `u32::MAX`.
    pub is_wide: bool,
    pub uniformity: Uniformity,
    /// A bound on the length, if the loop is to be unrolled.
    pub unrolled: Option<u32>,
}

impl<B: FormulaBackend> Extent<B> {
    /// Returns the same with another end.
    #[inline(always)]
    #[must_use]
    pub fn ending(self, is_any: LaneMask<B>, last: Lanes<u64, B>) -> Self {
        let capped = if self.is_wide { last.min(u64::from(u32::MAX - 1)) } else { last };
        let count = is_any.select(capped.cast::<u32>() + 1, Lanes::ZERO);
        Self { is_any, last, count, ..self }
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn counted(count: Lanes<u32, B>, uniformity: Uniformity) -> Self {
        let (is_any, last) = (count.cmpne(0), (count - 1).cast_into());
        let known = if uniformity.is_known() { B::known(count) } else { None };
        let unrolled = known.filter(|&count| count <= MOST_UNROLLED);
        Self { is_any, last, count, is_wide: false, uniformity, unrolled }
    }
}

/// The place of an item. Each source reads the width that it needs, and the other is never computed.
#[derive(Clone, Copy)]
pub struct Position<B: FormulaBackend> {
    pub narrow: Lanes<u32, B>,
    pub wide: Lanes<u64, B>,
    pub uniformity: Uniformity,
}

impl<B: FormulaBackend> Position<B> {
    #[inline(always)]
    fn access(self, on: On<B>) -> Access<u32, B> {
        Access { on, index: self.narrow, uniformity: self.uniformity, site: None }
    }
}

pub trait Sequence: Sized {
    type BackEnd: FormulaBackend;
    type Held: for<'h> Held<'h>;

    fn extent(&self) -> Extent<Self::BackEnd>;

    /// Returns [`Cursor::uniformities`] for positions of this uniformity.
    fn uniformities_at(&self, position: Uniformity) -> [Uniformity; 2];

    /// The position is in range in the active lanes.
    fn at(&mut self, on: On<Self::BackEnd>, position: Position<Self::BackEnd>) -> Self::Held;

    /// Takes back what `at` gave for the same arguments, which the body may have changed.
    #[inline(always)]
    fn put_back(&mut self, _: On<Self::BackEnd>, _: Position<Self::BackEnd>, _: Self::Held) {}
}

#[inline(always)]
fn counter_uniformity<B: FormulaBackend>(extent: Extent<B>) -> Uniformity {
    if extent.unrolled.is_some() { Uniformity::Known } else { Uniformity::Uniform }
}

impl<S: Sequence> Cursor for S {
    type BackEnd = S::BackEnd;
    type Held = S::Held;

    #[inline(always)]
    fn is_dense(&self) -> bool {
        true
    }

    #[inline(always)]
    fn uniformities(&self) -> [Uniformity; 2] {
        self.uniformities_at(counter_uniformity(self.extent()))
    }

    #[inline(always)]
    fn drive(
        mut self,
        Caller { on, .. }: Caller<'_, S::BackEnd>,
        LoopBody { has_exit, .. }: LoopBody,
        mut run: impl FnMut(Iteration<S::BackEnd>, &mut S::Held) -> LaneMask<S::BackEnd>,
    ) {
        let extent @ Extent { mut count, unrolled, .. } = self.extent();
        let is_too_long = extent.is_any & extent.last.cmpge(u64::from(u32::MAX));
        if extent.is_wide && !has_exit {
            count = is_too_long.select(BEFORE_GIVING_UP.into(), count);
        }
        let plan = Plan {
            is_uniform: extent.uniformity.is_uniform(),
            unrolled,
            ..Plan::uniform(count, has_exit)
        };
        let (mut looped, mut inner) = (on.open_loop(plan), on);
        while inner.open_iteration(&mut looped, LaneMask::TRUE) {
            let (narrow, uniformity) = (looped.iteration(), counter_uniformity(extent));
            let (entered, position) =
                (inner, Position { narrow, wide: narrow.cast_into(), uniformity });
            let mut held = self.at(entered, position);
            inner.mask =
                run(Iteration { on: entered, may_be_last: looped.may_be_last() }, &mut held);
            self.put_back(entered, position, held);
            if !inner.close_iteration(&mut looped) {
                break;
            }
        }
        if extent.is_wide && unrolled.is_none() {
            let has_ended = if has_exit { looped.iteration().cmpeq(count) } else { LaneMask::TRUE };
            on.fail(is_too_long & has_ended, TOO_LONG);
        }
    }
}

/// The items of an array or a table, by reference.
#[derive(Clone)]
pub struct Items<T, B>(T, PhantomData<B>);

impl<T, B> Items<T, B> {
    #[inline(always)]
    pub(super) fn new(source: T) -> Self {
        Self(source, PhantomData)
    }
}

impl<T: Indexed<B>, B: FormulaBackend> Sequence for Items<T, B> {
    type BackEnd = B;
    type Held = Borrowed<T::Item>;

    #[inline(always)]
    fn extent(&self) -> Extent<B> {
        let (len, uniformity) = self.0.length_in_lanes();
        Extent::counted(len.narrow, uniformity)
    }

    #[inline(always)]
    fn uniformities_at(&self, position: Uniformity) -> [Uniformity; 2] {
        [position.and(T::CONTENTS); 2]
    }

    #[inline(always)]
    fn at(&mut self, on: On<B>, position: Position<B>) -> Self::Held {
        Borrowed(self.0.item_at(position.access(on)))
    }
}

pub trait Iter<B: FormulaBackend>: Indexed<B> {
    #[inline(always)]
    fn iter(&self) -> Finished<Items<&Self, B>> {
        Finished(Items::new(self))
    }
}

impl<T: Indexed<B>, B: FormulaBackend> Iter<B> for T {}

/// So that `std`'s iterators and generic code can take `array.iter()`.
impl<'a, V, B, const N: usize> IntoIterator for Items<&'a [V; N], B> {
    type Item = &'a V;
    type IntoIter = core::slice::Iter<'a, V>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.0[..].iter()
    }
}

/// The items of an array, to be changed.
pub struct ItemsMut<'a, V, B, const N: usize>(Items<&'a mut [V; N], B>);

impl<'a, V, B, const N: usize> ItemsMut<'a, V, B, N> {
    #[inline(always)]
    pub(super) fn new(array: &'a mut [V; N]) -> Self {
        Self(Items::new(array))
    }
}

impl<V: Value<B> + 'static, B: FormulaBackend, const N: usize> Sequence for ItemsMut<'_, V, B, N> {
    type BackEnd = B;
    type Held = Mutable<V>;

    #[inline(always)]
    fn extent(&self) -> Extent<B> {
        Extent { unrolled: Some(N as u32), ..self.0.extent() }
    }

    #[inline(always)]
    fn uniformities_at(&self, _: Uniformity) -> [Uniformity; 2] {
        [Uniformity::Varying; 2]
    }

    #[inline(always)]
    fn at(&mut self, on: On<B>, position: Position<B>) -> Self::Held {
        Mutable(self.0.at(on, position).0)
    }

    #[inline(always)]
    fn put_back(&mut self, on: On<B>, position: Position<B>, Mutable(item): Self::Held) {
        self.0.0.replace_item(position.access(on), item);
    }
}

#[derive(Clone)]
pub struct Copied<S>(pub S);

impl<S: Sequence<Held: Term>> Sequence for Copied<S> {
    type BackEnd = S::BackEnd;
    type Held = Owned<<S::Held as Term>::Value>;

    #[inline(always)]
    fn extent(&self) -> Extent<S::BackEnd> {
        self.0.extent()
    }

    #[inline(always)]
    fn uniformities_at(&self, position: Uniformity) -> [Uniformity; 2] {
        self.0.uniformities_at(position)
    }

    #[inline(always)]
    fn at(&mut self, on: On<S::BackEnd>, position: Position<S::BackEnd>) -> Self::Held {
        Owned(self.0.at(on, position).value())
    }
}

/// What `for` and `zip` take as a sequence. `How` only keeps the impls apart.
#[diagnostic::on_unimplemented(message = "a formula cannot count the items of a `{Self}`")]
pub trait Sequences<B: FormulaBackend, How>: Sized {
    type Sequence: Sequence<BackEnd = B>;

    fn into_sequence(self) -> Self::Sequence;

    #[inline(always)]
    fn __into_iter(self) -> Finished<Self::Sequence> {
        Finished(self.into_sequence())
    }
}

macro_rules! sequences {
    ($($how:literal [$($generics:tt)*] $Type:ty => $Sequence:ty, |$this:ident| $sequence:expr;)+) => {$(
        impl<$($generics)*, B: FormulaBackend> Sequences<B, [(); $how]> for $Type {
            type Sequence = $Sequence;

            #[inline(always)]
            fn into_sequence(self) -> $Sequence {
                let $this = self;
                $sequence
            }
        }
    )+};
}
sequences! {
    0 [S: Sequence<BackEnd = B>] S => S, |sequence| sequence;
    1 [T: Slice<B>] T => Items<T, B>, |table| Items::new(table);
    2 [V: Value<B> + 'static, const N: usize] [V; N] => Copied<Items<[V; N], B>>, |array| Copied(Items::new(array));
    3 ['a, V: Value<B> + 'static, const N: usize] &'a mut [V; N] => ItemsMut<'a, V, B, N>, |array| ItemsMut::new(array);
    4 ['a, V: Value<B> + 'static] core::slice::Iter<'a, V> => Items<&'a [V], B>, |items| Items::new(items.as_slice());
}

/// What stands after `in`.
pub struct Source<T, B>(PhantomData<fn() -> (T, B)>);

impl<B: FormulaBackend> On<B> {
    #[inline(always)]
    pub fn source<T>(self, _: &T) -> Source<T, B> {
        Source(PhantomData)
    }
}

impl<C: Cursor<BackEnd = B>, B: FormulaBackend> Source<C, B> {
    #[inline(always)]
    pub fn cursor(self, cursor: C) -> C {
        cursor
    }
}

pub trait Iterate<T: Sequences<B, How>, B: FormulaBackend, How>: Sized {
    #[inline(always)]
    fn cursor(self, source: T) -> T::Sequence {
        source.into_sequence()
    }
}

impl<T: Sequences<B, How>, B: FormulaBackend, How> Iterate<T, B, How> for Source<T, B> {}

pub trait IterateStd<T, B> {
    #[inline(always)]
    fn cursor(&self, source: T) -> StdIterator<T::IntoIter, B>
    where
        T: IntoIterator,
    {
        StdIterator(source.into_iter(), PhantomData)
    }
}

impl<T, B> IterateStd<T, B> for Source<T, B> {}

/// One of `std`'s iterators, which all lanes share. A GPU gets a copy of the body for each item.
pub struct StdIterator<I, B>(I, PhantomData<B>);

impl<I: Iterator, B: FormulaBackend> Cursor for StdIterator<I, B> {
    type BackEnd = B;
    type Held = Moved<I::Item>;

    #[inline(always)]
    fn drive(
        mut self,
        Caller { mut on, closures }: Caller<'_, B>,
        LoopBody { has_exit, .. }: LoopBody,
        mut run: impl FnMut(Iteration<B>, &mut Self::Held) -> LaneMask<B>,
    ) {
        if self.0.size_hint().1.is_none() {
            let site = panicking!("a `for` loop over one of std's iterators needs one that ends");
            return on.fail(LaneMask::TRUE, site);
        }
        loop {
            closures.set(on.mask);
            let Some(item) = self.0.next() else { break };
            on.mask = LoopBody { has_exit, is_expensive: has_exit }.only(
                on,
                LaneMask::TRUE,
                #[inline(always)]
                |on| run(Iteration { on, may_be_last: true }, &mut Moved(Some(item))),
            );
        }
    }
}
