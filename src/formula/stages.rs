//! The adaptors that decide item by item, and so work on any cursor.

use core::marker::PhantomData;

use super::backend::FormulaBackend;
use super::borrowed::Borrowed;
use super::control::Caller;
use super::cursor::{Count, Cursor, Item, Iteration, LoopBody, Truth};
use super::held::{Held, Owned};
use super::maybe::Maybe;
use super::sequence::{Position, Sequence, Sequences};
use super::work::{Finished, Pending};
use super::{Uniformity, adaptors};
use crate::fuse::On;
use crate::number::{LaneMask, Lanes, Mask, Number, Scalar, Value};

pub mod traits {
    pub use super::{Stages as _, Stream as _};
}

/// What a stage makes of one item.
pub struct Step<H, B: FormulaBackend> {
    held: H,
    passes: LaneMask<B>,
    goes_on: LaneMask<B>,
}

impl<H, B: FormulaBackend> Step<H, B> {
    #[inline(always)]
    fn only_if(passes: LaneMask<B>, held: H) -> Self {
        Self { held, passes, goes_on: LaneMask::TRUE }
    }

    #[inline(always)]
    fn as_long_as(passes: LaneMask<B>, held: H) -> Self {
        Self { held, passes, goes_on: passes }
    }
}

/// A cursor whose items go through `stage`, which ends it in some lanes only if `STOPS`.
struct Staged<C: Cursor, F, const STOPS: bool> {
    inner: C,
    /// The lanes that ask for an item at all.
    starts: Truth<C>,
    stage: F,
}

#[inline(always)]
fn staged<const STOPS: bool, C: Cursor, H, F>(inner: C, stage: F) -> Staged<C, F, STOPS>
where
    F: FnMut(Caller<'_, C::BackEnd>, &mut C::Held) -> Step<H, C::BackEnd>,
{
    Staged { inner, starts: LaneMask::TRUE, stage }
}

impl<C: Cursor, H: for<'h> Held<'h>, F, const STOPS: bool> Cursor for Staged<C, F, STOPS>
where
    F: FnMut(Caller<'_, C::BackEnd>, &mut C::Held) -> Step<H, C::BackEnd>,
{
    type BackEnd = C::BackEnd;
    type Held = H;

    #[inline(always)]
    fn drive(
        self,
        caller: Caller<'_, C::BackEnd>,
        body: LoopBody,
        mut run: impl FnMut(Iteration<C::BackEnd>, &mut H) -> Truth<C>,
    ) {
        let Self { inner, starts, mut stage } = self;
        inner.drive(
            Caller { on: caller.on.within(caller.on.mask & starts), ..caller },
            LoopBody { has_exit: body.has_exit || STOPS, is_expensive: true },
            #[inline(always)]
            |Iteration { on, .. }, held| {
                caller.closures.set(on.mask);
                let Step { mut held, passes, goes_on } = stage(Caller { on, ..caller }, held);
                let survivors = body.only(
                    on,
                    passes,
                    #[inline(always)]
                    |on| run(Iteration { on, may_be_last: true }, &mut held),
                );
                survivors & goes_on
            },
        );
    }
}

/// Drives a cursor as a part of a longer one, and returns the lanes that have not left.
#[inline(always)]
fn drive_part<C: Cursor>(
    part: C,
    caller: Caller<'_, C::BackEnd>,
    body: LoopBody,
    run: &mut impl FnMut(Iteration<C::BackEnd>, &mut C::Held) -> Truth<C>,
) -> Truth<C> {
    let mut has_left = LaneMask::FALSE;
    part.drive(
        caller,
        body,
        #[inline(always)]
        |step, held| {
            let goes_on = run(step, held);
            if body.has_exit {
                let left = has_left | step.on.mask & !goes_on;
                step.on.overwrite(true, &mut has_left, left);
            }
            goes_on
        },
    );
    caller.on.mask & !has_left
}

struct Chain<C, D>(C, D);

impl<C: Cursor, D: Cursor<BackEnd = C::BackEnd, Held = C::Held>> Cursor for Chain<C, D> {
    type BackEnd = C::BackEnd;
    type Held = C::Held;

    #[inline(always)]
    fn drive(
        self,
        caller: Caller<'_, C::BackEnd>,
        body: LoopBody,
        mut run: impl FnMut(Iteration<C::BackEnd>, &mut C::Held) -> Truth<C>,
    ) {
        let survivors = drive_part(self.0, caller, body, &mut run);
        self.1.drive(Caller { on: caller.on.within(survivors), ..caller }, body, run);
    }
}

struct FlatMap<C, F, How>(C, F, PhantomData<How>);

impl<C: Cursor, T: Cursors<C::BackEnd, How>, How, F> Cursor for FlatMap<C, F, (T, How)>
where
    F: for<'h> FnMut(Item<'h, C>) -> T,
{
    type BackEnd = C::BackEnd;
    type Held = <T::Cursor as Cursor>::Held;

    #[inline(always)]
    fn drive(
        mut self,
        caller: Caller<'_, C::BackEnd>,
        body: LoopBody,
        mut run: impl FnMut(Iteration<C::BackEnd>, &mut Self::Held) -> Truth<C>,
    ) {
        self.0.drive(
            caller,
            LoopBody { is_expensive: true, ..body },
            #[inline(always)]
            |Iteration { on, .. }, held| {
                caller.closures.set(on.mask);
                let part = self.1(held.item()).into_cursor();
                drive_part(part, Caller { on, ..caller }, body, &mut run)
            },
        );
    }
}

/// What `chain` and `flat_map` take. `How` only keeps the impls apart.
#[diagnostic::on_unimplemented(message = "a formula cannot loop over a `{Self}`")]
pub trait Cursors<B: FormulaBackend, How> {
    type Cursor: Cursor<BackEnd = B>;

    fn into_cursor(self) -> Self::Cursor;
}

impl<T: Sequences<B, How>, B: FormulaBackend, How> Cursors<B, (How,)> for T {
    type Cursor = T::Sequence;

    #[inline(always)]
    fn into_cursor(self) -> T::Sequence {
        self.into_sequence()
    }
}

impl<S: Stream> Cursors<S::BackEnd, ()> for S {
    type Cursor = S;

    #[inline(always)]
    fn into_cursor(self) -> S {
        self
    }
}

/// Declares each adaptor from the cursor that it makes.
macro_rules! adaptors {
    (|$this:ident| $(
        fn $name:ident[$($generics:tt)*]($($argument:ident: $Type:ty),*) -> $Held:ty $(where [$($bounds:tt)+])? = $cursor:expr;
    )+) => {$(
        #[inline(always)]
        #[allow(unused_mut)]
        fn $name<$($generics)*>(self, $(mut $argument: $Type),*) -> Finished<impl Stream<BackEnd = Self::BackEnd, Held = $Held>>
        $(where $($bounds)+)?
        {
            let $this = self;
            Finished($cursor)
        }
    )+};
}

pub trait Stages: Cursor {
    adaptors! {
        |cursor|
        fn filter_map[V: Copy](pick: impl for<'h> FnMut(Item<'h, Self>) -> Maybe<V, Self::BackEnd>) -> Owned<V> =
            staged::<false, _, _, _>(cursor, #[inline(always)] move |_, held| {
                let picked = pick(held.item());
                Step::only_if(picked.exists, Owned(picked.value))
            });
        fn map_while[V: Copy](pick: impl for<'h> FnMut(Item<'h, Self>) -> Maybe<V, Self::BackEnd>) -> Owned<V> =
            staged::<true, _, _, _>(cursor, #[inline(always)] move |_, held| {
                let picked = pick(held.item());
                Step::as_long_as(picked.exists, Owned(picked.value))
            });
        fn take_while[](test: impl for<'h> FnMut(&Item<'h, Self>) -> Truth<Self>) -> Self::Held where [Self::Held: Copy] =
            staged::<true, _, _, _>(cursor, #[inline(always)] move |_, held| {
                let passes = test(&held.item());
                Step::as_long_as(passes, *held)
            });
        fn skip_while[](test: impl for<'h> FnMut(&Item<'h, Self>) -> Truth<Self>) -> Self::Held where [Self::Held: Copy] = {
            let mut skips = LaneMask::TRUE;
            staged::<false, _, _, _>(cursor, #[inline(always)] move |caller, held| {
                let still = skips & caller.only(skips, #[inline(always)] || test(&held.item()));
                caller.on.assign(&mut skips, still);
                Step::only_if(!still, *held)
            })
        };
        fn scan[S: Value<Self::BackEnd>, V: Copy](
            state: S, step: impl for<'h> FnMut(&mut S, Item<'h, Self>) -> Maybe<V, Self::BackEnd>
        ) -> Owned<V> =
            staged::<true, _, _, _>(cursor, #[inline(always)] move |caller, held| {
                let mut next = state;
                let made = step(&mut next, held.item());
                caller.on.assign(&mut state, next);
                Step::as_long_as(made.exists, Owned(made.value))
            });
        fn chain[T: Cursors<Self::BackEnd, How, Cursor: Cursor<Held = Self::Held>>, How](other: T) -> Self::Held =
            Chain(cursor, other.into_cursor());
        fn flat_map[T: Cursors<Self::BackEnd, How>, How](part: impl for<'h> FnMut(Item<'h, Self>) -> T) -> <T::Cursor as Cursor>::Held =
            FlatMap(cursor, part, PhantomData::<(T, How)>);
    }
}

impl<C: Cursor> Stages for C {}

/// Returns a stage that also gets the number of earlier items. A loop has fewer than 2^32.
#[inline(always)]
#[allow(clippy::type_complexity)]
fn counting<const STOPS: bool, C: Cursor, H>(
    cursor: C,
    mut stage: impl FnMut(On<C::BackEnd>, Lanes<u32, C::BackEnd>, &mut C::Held) -> Step<H, C::BackEnd>,
) -> Staged<C, impl FnMut(Caller<'_, C::BackEnd>, &mut C::Held) -> Step<H, C::BackEnd>, STOPS> {
    let mut seen = Lanes::ZERO;
    staged(
        cursor,
        #[inline(always)]
        move |Caller { on, .. }, held| {
            let earlier = seen;
            on.assign(&mut seen, earlier + 1);
            on.fail(earlier.cmpeq(u32::MAX), super::sequence::TOO_LONG);
            stage(on, earlier, held)
        },
    )
}

/// An item that is a reference.
pub trait Refers {
    type Value: Copy;

    fn referent(&self) -> Self::Value;
}

impl<V: Copy> Refers for Borrowed<V> {
    type Value = V;

    #[inline(always)]
    fn referent(&self) -> V {
        self.0
    }
}

impl<R: core::ops::Deref<Target: Copy>> Refers for Owned<R> {
    type Value = R::Target;

    #[inline(always)]
    fn referent(&self) -> R::Target {
        *self.0
    }
}

/// A cursor that is no [`Sequence`], and so must count its items as they come.
pub trait Stream: Cursor {
    adaptors! {
        |cursor|
        fn copied[]() -> Owned<<Self::Held as Refers>::Value> where [Self::Held: Refers] =
            staged::<false, _, _, _>(cursor, #[inline(always)] |_, held| Step::only_if(LaneMask::TRUE, Owned(held.referent())));
        fn cloned[]() -> Owned<<Self::Held as Refers>::Value> where [Self::Held: Refers] = cursor.copied().0;
        fn enumerate[]() -> (Owned<Count<Self>>, Self::Held) where [Self::Held: Copy] =
            counting::<false, _, _>(cursor, #[inline(always)] |_, earlier, held| {
                Step::only_if(LaneMask::TRUE, (Owned(earlier.cast_into()), *held))
            });
        fn skip[](skipped: Count<Self>) -> Self::Held where [Self::Held: Copy] =
            counting::<false, _, _>(cursor, #[inline(always)] move |_, earlier, held| {
                Step::only_if(skipped.cmple(earlier.cast::<usize>()), *held)
            });
        fn take[](most: Count<Self>) -> Self::Held where [Self::Held: Copy] = Staged {
            starts: most.cmpne(0),
            ..counting::<true, _, _>(cursor, #[inline(always)] move |_, earlier, held| {
                Step { held: *held, passes: LaneMask::TRUE, goes_on: (most - 1).cmpgt(earlier.cast::<usize>()) }
            })
        };
        fn zip[T: Sequences<Self::BackEnd, How>, How](other: T) -> (Self::Held, <T::Sequence as Sequence>::Held)
            where [Self::Held: Copy, <T::Sequence as Sequence>::Held: Copy] = {
            let mut other = other.into_sequence();
            let count = other.extent().count;
            counting::<true, _, _>(cursor, #[inline(always)] move |on, narrow, held| {
                let exists = narrow.cmplt(count);
                let position = Position { narrow, wide: narrow.cast_into(), uniformity: Uniformity::Varying };
                Step::as_long_as(exists, (*held, other.at(on.within(on.mask & exists), position)))
            })
        };
    }

    #[inline(always)]
    fn step_by(
        self,
        step: Count<Self>,
    ) -> Pending<impl FnOnce(On<Self::BackEnd>) -> Stepped<Self>> {
        Pending::new(
            #[inline(always)]
            move |on: On<Self::BackEnd>| {
                on.fail(step.cmpeq(0), adaptors::ZERO_STEP);
                Stepped(self, step)
            },
        )
    }

    #[inline(always)]
    fn __into_iter(self) -> Finished<Self> {
        Finished(self)
    }
}

pub struct Stepped<C: Cursor>(C, Count<C>);

impl<C: Cursor<Held: Copy>> Cursor for Stepped<C> {
    type BackEnd = C::BackEnd;
    type Held = C::Held;

    #[inline(always)]
    fn drive(
        self,
        caller: Caller<'_, C::BackEnd>,
        body: LoopBody,
        run: impl FnMut(Iteration<C::BackEnd>, &mut C::Held) -> Truth<C>,
    ) {
        let (Self(inner, step), mut to_skip) = (self, Count::<C>::ZERO);
        let stepped = staged::<false, _, _, _>(
            inner,
            #[inline(always)]
            move |Caller { on, .. }, held| {
                let passes = to_skip.cmpeq(0);
                let left = passes.select(step, to_skip) - 1;
                on.assign(&mut to_skip, left);
                Step::only_if(passes, *held)
            },
        );
        stepped.drive(caller, body, run);
    }
}

macro_rules! streams {
    ($([$($generics:tt)*] $Type:ty;)+) => {$(
        impl<$($generics)*> Stream for $Type where Self: Cursor {}
    )+};
}
streams! {
    [C: Cursor, F, const STOPS: bool] Staged<C, F, STOPS>;
    [C, D] Chain<C, D>;
    [C, F, How] FlatMap<C, F, How>;
    [C: Cursor] Stepped<C>;
    [C, F] super::cursor::Map<C, F>;
    [C, F] super::cursor::Filter<C, F>;
}
