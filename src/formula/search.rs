//! The methods that pick one item of a cursor, or stop at one.

use super::control::Caller;
use super::cursor::{Count, Cursor, Item, Iteration, LoopBody, Truth};
use super::held::{Held, Keep, Owned};
use super::maybe::Maybe;
use super::ordering::{OrderingInLanes, TotallyOrdered};
use super::work::Calling;
use crate::fuse::On;
use crate::number::{LaneMask, Lanes, Mask, Number, Scalar, Value};

type BackEnd<C> = <C as Cursor>::BackEnd;
type Kept<C> = <<C as Cursor>::Held as Keep>::Kept;
type Found<C> = Maybe<Kept<C>, BackEnd<C>>;

/// A cursor whose items can outlast their iteration.
pub trait Keeps: Cursor<Held: Keep<Kept: Value<Self::BackEnd>>> {}

impl<C: Cursor<Held: Keep<Kept: Value<C::BackEnd>>>> Keeps for C {}

/// Returns the first of what `pick` gives. A lane stops there.
#[inline(always)]
fn first<C: Cursor, V: Value<C::BackEnd>>(
    cursor: C,
    caller: Caller<'_, C::BackEnd>,
    mut pick: impl FnMut(On<C::BackEnd>, &mut C::Held) -> Maybe<V, C::BackEnd>,
) -> Maybe<V, C::BackEnd> {
    let mut found = Maybe::NONE;
    cursor.drive(
        caller,
        LoopBody { has_exit: true, is_expensive: true },
        #[inline(always)]
        |Iteration { on, .. }, held| {
            caller.closures.set(on.mask);
            let picked = pick(on, held);
            on.assign(&mut found, picked);
            on.mask & !picked.exists
        },
    );
    found
}

/// Folds what `make` gives, from the first of those on.
#[inline(always)]
fn reduced<C: Cursor, V: Value<C::BackEnd>>(
    cursor: C,
    caller: Caller<'_, C::BackEnd>,
    mut make: impl FnMut(&mut C::Held) -> V,
    mut combine: impl FnMut(V, V) -> V,
) -> Maybe<V, C::BackEnd> {
    let mut result: Maybe<V, C::BackEnd> = Maybe::NONE;
    cursor.drive(
        caller,
        LoopBody { has_exit: false, is_expensive: true },
        #[inline(always)]
        |Iteration { on, .. }, held| {
            caller.closures.set(on.mask);
            let next = make(held);
            let combined = Caller { on, ..caller }.only(
                result.exists,
                #[inline(always)]
                || combine(result.value, next),
            );
            let value = V::choose(result.exists, combined, next);
            on.assign(&mut result, Maybe::some(value));
            on.mask
        },
    );
    result
}

/// Of equals, `std` takes the first as the least, and the last as the greatest.
#[inline(always)]
fn keeps_earlier<const LEAST: bool, B: super::FormulaBackend>(
    order: OrderingInLanes<B>,
) -> LaneMask<B> {
    if LEAST { order.is_le() } else { order.is_gt() }
}

#[inline(always)]
fn extreme<const LEAST: bool, C: Keeps>(
    cursor: C,
    caller: Caller<'_, C::BackEnd>,
    mut compare: impl for<'h> FnMut(&Item<'h, C>, &Item<'h, C>) -> OrderingInLanes<C::BackEnd>,
) -> Found<C> {
    reduced(
        cursor,
        caller,
        #[inline(always)]
        |held| held.kept(),
        #[inline(always)]
        |earlier, later| {
            let (mut first, mut second) = (C::Held::held(earlier), C::Held::held(later));
            let order = compare(&first.item(), &second.item());
            Value::choose(keeps_earlier::<LEAST, _>(order), earlier, later)
        },
    )
}

#[inline(always)]
fn extreme_by_key<const LEAST: bool, C: Keeps, K: Key<C::BackEnd>>(
    cursor: C,
    caller: Caller<'_, C::BackEnd>,
    mut key: impl for<'h> FnMut(&Item<'h, C>) -> K,
) -> Found<C> {
    let Maybe { value: (_, item), exists } = reduced(
        cursor,
        caller,
        #[inline(always)]
        |held| {
            let item = Maybe::some(held.kept());
            (Maybe::some(key(&held.item())), item)
        },
        #[inline(always)]
        |earlier, later| {
            let order = K::cmp(&earlier.0.value, &later.0.value);
            keeps_earlier::<LEAST, _>(order).select(earlier, later)
        },
    );
    Maybe { exists, ..item }
}

pub trait Key<B: super::FormulaBackend>: TotallyOrdered<B> + Value<B> {}

impl<K: TotallyOrdered<B> + Value<B>, B: super::FormulaBackend> Key<B> for K {}

/// Declares each method from its work, which has the cursor and the caller.
macro_rules! searches {
    (|$cursor:ident, $caller:ident| $(
        fn $name:ident[$($generics:tt)*]($($argument:ident: $Type:ty)?) -> $Output:ty $(where [$($bounds:tt)+])? = $work:expr;
    )+) => {
        pub trait Searches: Cursor {$(
            #[inline(always)]
            #[allow(unused_mut)]
            fn $name<$($generics)*>(self $(, mut $argument: $Type)?) -> Calling<impl FnOnce(Caller<'_, Self::BackEnd>) -> $Output>
            $(where $($bounds)+)?
            {
                let $cursor = self;
                Calling::new(#[inline(always)] move |$caller: Caller<'_, Self::BackEnd>| $work)
            }
        )+}
    };
}
searches! {
    |cursor, caller|
    fn any[](test: impl for<'h> FnMut(Item<'h, Self>) -> Truth<Self>) -> Truth<Self> =
        first(cursor, caller, #[inline(always)] |_, held| Maybe { value: (), exists: test(held.item()) }).exists;
    fn all[](test: impl for<'h> FnMut(Item<'h, Self>) -> Truth<Self>) -> Truth<Self> =
        !first(cursor, caller, #[inline(always)] |_, held| Maybe { value: (), exists: !test(held.item()) }).exists;
    fn position[](test: impl for<'h> FnMut(Item<'h, Self>) -> Truth<Self>) -> Maybe<Count<Self>, Self::BackEnd> = {
        let mut seen: Count<Self> = Lanes::ZERO;
        first(cursor, caller, #[inline(always)] |on, held| {
            let value = seen;
            on.assign(&mut seen, value + Lanes::ONE);
            Maybe { value, exists: test(held.item()) }
        })
    };
    fn find_map[V: Value<Self::BackEnd>](pick: impl for<'h> FnMut(Item<'h, Self>) -> Maybe<V, Self::BackEnd>) -> Maybe<V, Self::BackEnd> =
        first(cursor, caller, #[inline(always)] |_, held| pick(held.item()));
    fn find[](test: impl for<'h> FnMut(&Item<'h, Self>) -> Truth<Self>) -> Found<Self> where [Self: Keeps] =
        first(cursor, caller, #[inline(always)] |_, held| Maybe { value: held.kept(), exists: test(&held.item()) });
    fn next[]() -> Found<Self> where [Self: Keeps] =
        first(cursor, caller, #[inline(always)] |_, held| Maybe::some(held.kept()));
    fn nth[](skipped: Count<Self>) -> Found<Self> where [Self: Keeps] =
        first(cursor, caller, #[inline(always)] |on, held| {
            let left = skipped;
            on.assign(&mut skipped, left - Lanes::ONE);
            Maybe { value: held.kept(), exists: left.cmpeq(0) }
        });
    fn last[]() -> Found<Self> where [Self: Keeps] =
        reduced(cursor, caller, #[inline(always)] |held| held.kept(), #[inline(always)] |_, later| later);
    fn reduce[V: Value<Self::BackEnd>](combine: impl FnMut(V, V) -> V) -> Maybe<V, Self::BackEnd> where [Self: Cursor<Held = Owned<V>>] =
        reduced(cursor, caller, #[inline(always)] |held| held.0, combine);

    fn min_by[](compare: impl for<'h> FnMut(&Item<'h, Self>, &Item<'h, Self>) -> OrderingInLanes<Self::BackEnd>) -> Found<Self>
        where [Self: Keeps] = extreme::<true, _>(cursor, caller, compare);
    fn max_by[](compare: impl for<'h> FnMut(&Item<'h, Self>, &Item<'h, Self>) -> OrderingInLanes<Self::BackEnd>) -> Found<Self>
        where [Self: Keeps] = extreme::<false, _>(cursor, caller, compare);
    fn min_by_key[K: Key<Self::BackEnd>](key: impl for<'h> FnMut(&Item<'h, Self>) -> K) -> Found<Self>
        where [Self: Keeps] = extreme_by_key::<true, _, _>(cursor, caller, key);
    fn max_by_key[K: Key<Self::BackEnd>](key: impl for<'h> FnMut(&Item<'h, Self>) -> K) -> Found<Self>
        where [Self: Keeps] = extreme_by_key::<false, _, _>(cursor, caller, key);
    fn min[]() -> Found<Self> where [Self: Keeps, for<'h> Item<'h, Self>: TotallyOrdered<Self::BackEnd>] =
        extreme::<true, _>(cursor, caller, #[inline(always)] |a, b| TotallyOrdered::cmp(a, b));
    fn max[]() -> Found<Self> where [Self: Keeps, for<'h> Item<'h, Self>: TotallyOrdered<Self::BackEnd>] =
        extreme::<false, _>(cursor, caller, #[inline(always)] |a, b| TotallyOrdered::cmp(a, b));
}

impl<C: Cursor> Searches for C {}
