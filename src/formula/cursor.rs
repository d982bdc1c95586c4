//! What `for` runs over, and the methods that consume or filter any such thing.

use core::cell::Cell;
use core::iter::{Product, Sum, empty};
use core::ops::{Add, Mul};

use super::backend::{FormulaBackend, Uniformity};
use super::control::Caller;
use super::held::{Held, Owned, Term};
use super::work::{Calling, Finished};
use crate::batch::InLanes;
use crate::fuse::On;
use crate::number::{LaneMask, Lanes, Mask, Number, Scalar, Value};

/// What is known of a loop's body.
#[derive(Clone, Copy)]
pub struct LoopBody {
    /// Whether it has a `break`, a `continue` or a `return`.
    pub has_exit: bool,
    /// Whether it is worth a jump when no lane needs it.
    pub is_expensive: bool,
}

impl LoopBody {
    /// Runs `body` in the active lanes that meet `condition`, and returns the lanes that go on.
    #[inline(always)]
    pub(crate) fn only<B: FormulaBackend>(
        self,
        mut on: On<B>,
        condition: LaneMask<B>,
        body: impl FnOnce(On<B>) -> LaneMask<B>,
    ) -> LaneMask<B> {
        // One call of `body` serves both forms, so that it is compiled once.
        let outside = on.narrow(condition);
        let arm = if self.is_expensive { Some(on.open_arm(LaneMask::TRUE)) } else { None };
        if arm.as_ref().is_none_or(|arm| arm.runs) {
            on.mask = body(on);
        }
        if let Some(arm) = arm {
            on.close_arm(arm, self.has_exit);
        }
        on.widen(outside, self.has_exit);
        on.mask
    }
}

/// One iteration.
#[derive(Clone, Copy)]
pub struct Iteration<B: FormulaBackend> {
    pub on: On<B>,
    /// Whether some lane may stop after it.
    pub may_be_last: bool,
}

pub type Item<'h, C> = <<C as Cursor>::Held as Held<'h>>::Item;

/// Ranges, arrays, tables, groups and a grid's neighbours, and what adaptors make of them.
pub trait Cursor: Sized {
    type BackEnd: FormulaBackend;
    type Held: for<'h> Held<'h>;

    /// Whether a lane that misses an iteration misses all later ones too.
    #[inline(always)]
    fn is_dense(&self) -> bool {
        false
    }

    /// Returns the uniformity of an item, and of its first part if it is a pair.
    #[inline(always)]
    fn uniformities(&self) -> [Uniformity; 2] {
        [Uniformity::Varying; 2]
    }

    /// Gives `run` each item. That returns the lanes which go on.
    fn drive(
        self,
        caller: Caller<'_, Self::BackEnd>,
        body: LoopBody,
        run: impl FnMut(Iteration<Self::BackEnd>, &mut Self::Held) -> Truth<Self>,
    );

    #[inline(always)]
    fn map<V: Copy, F>(self, change: F) -> Finished<Map<Self, F>>
    where
        F: for<'h> FnMut(Item<'h, Self>) -> V,
    {
        Finished(Map(self, change))
    }

    #[inline(always)]
    fn filter<F>(self, test: F) -> Finished<Filter<Self, F>>
    where
        F: for<'h> FnMut(&Item<'h, Self>) -> Truth<Self>,
    {
        Finished(Filter(self, test))
    }

    #[inline(always)]
    fn fold<V: Value<Self::BackEnd>, F>(
        self,
        mut accumulator: V,
        mut combine: F,
    ) -> Calling<impl FnOnce(Caller<'_, Self::BackEnd>) -> V>
    where
        F: for<'h> FnMut(V, Item<'h, Self>) -> V,
    {
        Calling::new(
            #[inline(always)]
            move |caller: Caller<'_, Self::BackEnd>| {
                self.drive(
                    caller,
                    LoopBody { has_exit: false, is_expensive: false },
                    #[inline(always)]
                    |Iteration { on, .. }, held| {
                        caller.closures.set(on.mask);
                        let next = combine(accumulator, held.item());
                        on.assign(&mut accumulator, next);
                        on.mask
                    },
                );
                accumulator
            },
        )
    }

    #[inline(always)]
    fn for_each<F>(self, mut visit: F) -> Calling<impl FnOnce(Caller<'_, Self::BackEnd>)>
    where
        F: for<'h> FnMut(Item<'h, Self>),
    {
        self.fold(
            (),
            #[inline(always)]
            move |(), item| visit(item),
        )
    }

    #[inline(always)]
    fn count(self) -> Calling<impl FnOnce(Caller<'_, Self::BackEnd>) -> Count<Self>> {
        self.fold(
            Scalar::ZERO,
            #[inline(always)]
            |count, _| count + Lanes::ONE,
        )
    }

    /// `S` is the plain type, as a turbofish names it.
    #[inline(always)]
    fn sum<S>(self) -> Calling<impl FnOnce(Caller<'_, Self::BackEnd>) -> Total<Self>>
    where
        Self::Held: Term,
        Total<Self>: InLanes<Self::BackEnd, Plain = S> + Sum,
        Total<Self>: Add<Output = Total<Self>>,
    {
        Terms(self).fold(
            empty::<Total<Self>>().sum(),
            #[inline(always)]
            |sum: Total<Self>, term| sum + term,
        )
    }

    #[inline(always)]
    fn product<S>(self) -> Calling<impl FnOnce(Caller<'_, Self::BackEnd>) -> Total<Self>>
    where
        Self::Held: Term,
        Total<Self>: InLanes<Self::BackEnd, Plain = S> + Product,
        Total<Self>: Mul<Output = Total<Self>>,
    {
        Terms(self).fold(
            empty::<Total<Self>>().product(),
            #[inline(always)]
            |product: Total<Self>, factor| product * factor,
        )
    }
}

pub type Truth<C> = LaneMask<<C as Cursor>::BackEnd>;
pub type Count<C> = Lanes<usize, <C as Cursor>::BackEnd>;
type Total<C> = <<C as Cursor>::Held as Term>::Value;

struct Terms<C>(C);
#[derive(Clone)]
pub struct Map<C, F>(pub(super) C, pub(super) F);
#[derive(Clone)]
pub struct Filter<C, F>(pub(super) C, pub(super) F);

impl<C: Cursor<Held: Term>> Cursor for Terms<C> {
    type BackEnd = C::BackEnd;
    type Held = Owned<Total<C>>;

    #[inline(always)]
    fn drive(
        self,
        caller: Caller<'_, C::BackEnd>,
        body: LoopBody,
        mut run: impl FnMut(Iteration<C::BackEnd>, &mut Self::Held) -> Truth<C>,
    ) {
        self.0.drive(
            caller,
            body,
            #[inline(always)]
            |step, held| run(step, &mut Owned(held.value())),
        );
    }
}

impl<C: Cursor, V: Copy, F: for<'h> FnMut(Item<'h, C>) -> V> Cursor for Map<C, F> {
    type BackEnd = C::BackEnd;
    type Held = Owned<V>;

    #[inline(always)]
    fn is_dense(&self) -> bool {
        self.0.is_dense()
    }

    #[inline(always)]
    fn drive(
        mut self,
        caller: Caller<'_, C::BackEnd>,
        body: LoopBody,
        mut run: impl FnMut(Iteration<C::BackEnd>, &mut Owned<V>) -> Truth<C>,
    ) {
        self.0.drive(
            caller,
            LoopBody { is_expensive: true, ..body },
            #[inline(always)]
            |step, held| {
                caller.closures.set(step.on.mask);
                run(step, &mut Owned(self.1(held.item())))
            },
        );
    }
}

impl<C: Cursor, F: for<'h> FnMut(&Item<'h, C>) -> Truth<C>> Cursor for Filter<C, F> {
    type BackEnd = C::BackEnd;
    type Held = C::Held;

    #[inline(always)]
    fn uniformities(&self) -> [Uniformity; 2] {
        self.0.uniformities()
    }

    #[inline(always)]
    fn drive(
        mut self,
        caller: Caller<'_, C::BackEnd>,
        body: LoopBody,
        mut run: impl FnMut(Iteration<C::BackEnd>, &mut C::Held) -> Truth<C>,
    ) {
        self.0.drive(
            caller,
            LoopBody { is_expensive: true, ..body },
            #[inline(always)]
            |step, held| {
                caller.closures.set(step.on.mask);
                let passes = self.1(&held.item());
                body.only(
                    step.on,
                    passes,
                    #[inline(always)]
                    |on| run(Iteration { on, ..step }, held),
                )
            },
        );
    }
}

impl<B: FormulaBackend> On<B> {
    /// Runs a `for` loop.
    #[inline(always)]
    pub fn drive<C: Cursor<BackEnd = B>>(
        self,
        closures: &Cell<LaneMask<B>>,
        cursor: C,
        body: LoopBody,
        run: impl FnMut(Iteration<B>, &mut C::Held) -> LaneMask<B>,
    ) {
        cursor.drive(Caller { on: self, closures }, body, run);
    }
}
