//! `Option` on lanes.

use super::control::On;
use super::flow::Flow;
use super::method::Pending;
use super::value::Value;
use crate::batch::error::panicking;
use crate::number::{Backend, LaneMask, Mask};

/// An `Option`: `value` counts where `exists` is set.
#[derive(Clone, Copy)]
pub struct Maybe<V, B: Backend> {
    pub value: V,
    pub exists: LaneMask<B>,
}

impl<V: Value<B>, B: Backend> Value<B> for Maybe<V, B> {
    const BLANK: Self = Self { value: V::BLANK, exists: LaneMask::FALSE };

    #[inline(always)]
    fn choose(mask: LaneMask<B>, if_true: Self, if_false: Self) -> Self {
        let (value, exists) =
            Value::choose(mask, (if_true.value, if_true.exists), (if_false.value, if_false.exists));
        Self { value, exists }
    }
}

impl<V: Value<B>, B: Backend> Maybe<V, B> {
    pub const NONE: Self = Self::BLANK;

    #[inline(always)]
    pub fn some(value: V) -> Self {
        Self { value, exists: LaneMask::TRUE }
    }

    #[inline(always)]
    pub fn is_some(self) -> LaneMask<B> {
        self.exists
    }

    #[inline(always)]
    pub fn is_none(self) -> LaneMask<B> {
        !self.exists
    }

    #[inline(always)]
    pub fn unwrap_or(self, otherwise: V) -> V {
        V::choose(self.exists, self.value, otherwise)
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
        Self::choose(self.exists, self, otherwise)
    }
}

/// A closure runs in every executing lane, with or without a value there.
impl<V: Value<B>, B: Backend> Maybe<V, B> {
    #[inline(always)]
    pub fn map<U>(self, change: impl FnOnce(V) -> U) -> Maybe<U, B> {
        Maybe { value: change(self.value), exists: self.exists }
    }

    #[inline(always)]
    pub fn map_or<U: Value<B>>(self, otherwise: U, change: impl FnOnce(V) -> U) -> U {
        self.map(change).unwrap_or(otherwise)
    }

    #[inline(always)]
    pub fn and_then<U>(self, next: impl FnOnce(V) -> Maybe<U, B>) -> Maybe<U, B> {
        let Maybe { value, exists } = next(self.value);
        Maybe { value, exists: self.exists & exists }
    }

    #[inline(always)]
    pub fn filter(self, test: impl FnOnce(&V) -> LaneMask<B>) -> Self {
        Self { exists: self.exists & test(&self.value), ..self }
    }

    #[inline(always)]
    pub fn is_some_and(self, test: impl FnOnce(V) -> LaneMask<B>) -> LaneMask<B> {
        self.exists & test(self.value)
    }

    #[inline(always)]
    pub fn unwrap_or_else(self, otherwise: impl FnOnce() -> V) -> V {
        self.unwrap_or(otherwise())
    }
}

impl<V, B: Flow> Maybe<V, B> {
    #[inline(always)]
    pub fn unwrap(self) -> Pending<impl FnOnce(On<B>) -> V> {
        Pending::new(
            #[inline(always)]
            move |on: On<B>| {
                on.fail(!self.exists, panicking!("unwrapped a `None`"));
                self.value
            },
        )
    }

    #[inline(always)]
    pub fn expect(self, _: &str) -> Pending<impl FnOnce(On<B>) -> V + use<V, B>> {
        self.unwrap()
    }
}
