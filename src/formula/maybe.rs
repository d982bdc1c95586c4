//! `Option` on lanes.

use super::backend::FormulaBackend;
use super::borrowed::{Accepts, Borrowed};
use super::compare::Compare;
use super::control::Caller;
use super::shown::Text;
use super::work::{Calling, Pending};
use crate::batch::error::panicking;
use crate::fuse::On;
use crate::fuse::fault::Site;
use crate::number::{Backend, Blend, LaneMask, Mask, Splat, Value, Visitor};

/// An `Option`: `value` counts where `exists` is set.
#[derive(Clone, Copy)]
pub struct Maybe<V, B: Backend> {
    pub value: V,
    pub exists: LaneMask<B>,
}

impl<V: Value<B>, B: Backend> Blend for Maybe<V, B> {
    type Mask = LaneMask<B>;

    const BLANK: Self = Self { value: V::BLANK, exists: LaneMask::FALSE };

    #[inline(always)]
    fn blend(mask: LaneMask<B>, if_true: Self, if_false: Self) -> Self {
        Self {
            value: V::choose(mask, if_true.value, if_false.value),
            exists: Blend::blend(mask, if_true.exists, if_false.exists),
        }
    }

    #[inline(always)]
    fn visit(&mut self, visitor: &mut impl Visitor<LaneMask<B>>) {
        visitor.truth(&mut self.exists);
        self.value.visit_parts(visitor);
    }
}

impl<V: Value<B>, B: Backend> Default for Maybe<V, B> {
    #[inline(always)]
    fn default() -> Self {
        Self::NONE
    }
}

impl<V: Compare<B>, B: Backend> Compare<B> for Maybe<V, B> {
    #[inline(always)]
    fn equal(&self, other: &Self) -> LaneMask<B> {
        !(self.exists ^ other.exists) & (!self.exists | self.value.equal(&other.value))
    }
}

impl<B: FormulaBackend> On<B> {
    #[inline(always)]
    pub fn some<V>(self, value: V) -> Maybe<V, B> {
        Maybe::some(value)
    }

    #[inline(always)]
    pub fn none<V: Value<B>>(self) -> Maybe<V, B> {
        Maybe::NONE
    }
}

impl<V, B: Backend> Maybe<V, B> {
    #[inline(always)]
    pub fn some(value: V) -> Self {
        Self { value, exists: LaneMask::TRUE }
    }

    #[inline(always)]
    pub fn is_some(&self) -> LaneMask<B> {
        self.exists
    }

    #[inline(always)]
    pub fn is_none(&self) -> LaneMask<B> {
        !self.exists
    }

    #[inline(always)]
    pub fn and<U>(self, other: Maybe<U, B>) -> Maybe<U, B> {
        Maybe { exists: self.exists & other.exists, ..other }
    }

    #[inline(always)]
    pub fn zip<U>(self, other: Maybe<U, B>) -> Maybe<(V, U), B> {
        Maybe { value: (self.value, other.value), exists: self.exists & other.exists }
    }
}

impl<V: Value<B>, B: Backend> Maybe<V, B> {
    pub const NONE: Self = Blend::BLANK;

    #[inline(always)]
    pub fn unwrap_or<A>(self, otherwise: A) -> V
    where
        V: Accepts<A>,
    {
        V::choose(self.exists, self.value, V::accept(otherwise))
    }

    #[inline(always)]
    pub fn unwrap_or_default(self) -> V
    where
        V: Default,
    {
        self.unwrap_or(V::default())
    }

    #[inline(always)]
    pub fn or(self, otherwise: Self) -> Self {
        Self::blend(self.exists, self, otherwise)
    }

    #[inline(always)]
    pub fn xor(self, other: Self) -> Self {
        Self { exists: self.exists ^ other.exists, ..self.or(other) }
    }
}

impl<V, B: Backend> Maybe<Borrowed<V>, B> {
    #[inline(always)]
    pub fn copied(self) -> Maybe<V, B> {
        Maybe { value: self.value.0, exists: self.exists }
    }

    #[inline(always)]
    pub fn cloned(self) -> Maybe<V, B> {
        self.copied()
    }
}

impl<V, B: Backend> Maybe<Maybe<V, B>, B> {
    #[inline(always)]
    pub fn flatten(self) -> Maybe<V, B> {
        Maybe { value: self.value.value, exists: self.exists & self.value.exists }
    }
}

/// Declares methods whose closures run only in the lanes that plain Rust runs them for.
macro_rules! calling {
    (|$this:ident, $caller:ident| $(fn $name:ident[$($generics:tt)*]($($argument:ident: $Type:ty),+) -> $Output:ty = $body:expr;)+) => {
        impl<V: Value<B>, B: FormulaBackend> Maybe<V, B> {$(
            #[inline(always)]
            pub fn $name<$($generics)*>(self, $($argument: $Type),+) -> Calling<impl FnOnce(Caller<'_, B>) -> $Output> {
                let $this = self;
                Calling::new(#[inline(always)] move |$caller: Caller<'_, B>| $body)
            }
        )+}
    };
}
calling! {
    |option, caller|
    fn map[U](change: impl FnOnce(V) -> U) -> Maybe<U, B> = option.mapped(caller, change);
    fn map_or[U: Value<B>](otherwise: U, change: impl FnOnce(V) -> U) -> U =
        option.mapped(caller, change).unwrap_or(otherwise);
    fn map_or_else[U: Value<B>](otherwise: impl FnOnce() -> U, change: impl FnOnce(V) -> U) -> U =
        option.mapped(caller, change).unwrap_or(caller.only(!option.exists, otherwise));
    fn and_then[U](next: impl FnOnce(V) -> Maybe<U, B>) -> Maybe<U, B> = option.mapped(caller, next).flatten();
    fn filter[](test: impl FnOnce(&V) -> LaneMask<B>) -> Self =
        Self { exists: option.exists & option.mapped(caller, #[inline(always)] |value| test(&value)).value, ..option };
    fn is_some_and[](test: impl FnOnce(V) -> LaneMask<B>) -> LaneMask<B> = option.exists & option.mapped(caller, test).value;
    fn is_none_or[](test: impl FnOnce(V) -> LaneMask<B>) -> LaneMask<B> = !option.exists | option.mapped(caller, test).value;
    fn unwrap_or_else[](otherwise: impl FnOnce() -> V) -> V = option.unwrap_or(caller.only(!option.exists, otherwise));
    fn or_else[](otherwise: impl FnOnce() -> Self) -> Self = option.or(caller.only(!option.exists, otherwise));
}

impl<V: Value<B>, B: FormulaBackend> Maybe<V, B> {
    #[inline(always)]
    fn mapped<U>(self, caller: Caller<'_, B>, change: impl FnOnce(V) -> U) -> Maybe<U, B> {
        let value = caller.only(
            self.exists,
            #[inline(always)]
            || change(self.value),
        );
        Maybe { value, exists: self.exists }
    }

    #[inline(always)]
    pub fn replace(&mut self, value: V) -> Pending<impl FnOnce(On<B>) -> Self> {
        self.exchange(Self::some(value))
    }

    #[inline(always)]
    pub fn take(&mut self) -> Pending<impl FnOnce(On<B>) -> Self> {
        self.exchange(Self::NONE)
    }

    #[inline(always)]
    fn exchange(&mut self, new: Self) -> Pending<impl FnOnce(On<B>) -> Self> {
        Pending::new(
            #[inline(always)]
            move |on: On<B>| {
                let old = *self;
                on.assign(self, new);
                old
            },
        )
    }
}

impl<V, B: FormulaBackend> Maybe<V, B> {
    #[inline(always)]
    pub fn unwrap(self) -> Pending<impl FnOnce(On<B>) -> V> {
        self.or_fail(panicking!("called `Option::unwrap()` on a `None` value"))
    }

    #[inline(always)]
    pub fn expect(self, message: &'static Text) -> Pending<impl FnOnce(On<B>) -> V> {
        self.or_fail(&message.failure)
    }

    #[inline(always)]
    fn or_fail(self, site: Site) -> Pending<impl FnOnce(On<B>) -> V> {
        Pending::new(
            #[inline(always)]
            move |on: On<B>| {
                on.fail(!self.exists, site);
                self.value
            },
        )
    }
}

/// The methods of `bool` that give an `Option`.
pub trait Then<B: FormulaBackend>: Splat<LaneMask<B>> {
    #[inline(always)]
    fn then_some<V>(self, value: V) -> Maybe<V, B> {
        Maybe { value, exists: self.into_lanes() }
    }

    #[inline(always)]
    fn then<V>(
        self,
        make: impl FnOnce() -> V,
    ) -> Calling<impl FnOnce(Caller<'_, B>) -> Maybe<V, B>> {
        Calling::new(
            #[inline(always)]
            move |caller: Caller<'_, B>| self.then_some(caller.only(self.into_lanes(), make)),
        )
    }
}

impl<B: FormulaBackend> Then<B> for LaneMask<B> {}
