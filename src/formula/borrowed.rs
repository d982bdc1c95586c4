//! A reference that differs between lanes, such as the `&E` in what `table.get(i)` gives.
//!
//! It is a copy of each lane's item. A variable that is bound to one gets a true reference to that copy.

use core::marker::PhantomData;
use core::ops::Deref;

use super::backend::FormulaBackend;
use crate::fuse::On;
use crate::number::{Backend, Blend, LaneMask, Value, Visitor};

pub mod traits {
    pub use super::{OpenBorrowed as _, OpenOther as _};
}

/// It is no [`Blend`], by which [`Opening`] tells it from other values.
#[derive(Clone, Copy)]
pub struct Borrowed<V>(pub V);

impl<V> Deref for Borrowed<V> {
    type Target = V;

    #[inline(always)]
    fn deref(&self) -> &V {
        &self.0
    }
}

macro_rules! values {
    ($($Type:ty as $Plain:ty, |$this:ident| ($($part:expr),+), |$from:pat_param| $made:expr, [$($T:ident)+];)+) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($T: Blend<Mask = LaneMask<B>>,)+ B: Backend> Value<B> for $Type {
            const BLANK: Self = {
                let $from = <$Plain as Blend>::BLANK;
                $made
            };

            #[inline(always)]
            fn choose(mask: LaneMask<B>, if_true: Self, if_false: Self) -> Self {
                let $this = if_true;
                let if_true = ($($part,)+);
                let $this = if_false;
                let $from = Blend::blend(mask, if_true, ($($part,)+));
                $made
            }

            #[inline(always)]
            fn visit_parts(&mut self, visitor: &mut impl Visitor<LaneMask<B>>) {
                let $this = self;
                $($part.visit(visitor);)+
            }
        }
    )+};
}
// The pairs are the items of `enumerate` and `zip`.
values! {
    Borrowed<V> as (V,), |item| (item.0), |(v,)| Borrowed(v), [V];
    (U, Borrowed<V>) as (U, V), |pair| (pair.0, pair.1.0), |(u, v)| (u, Borrowed(v)), [U V];
    (Borrowed<U>, V) as (U, V), |pair| (pair.0.0, pair.1), |(u, v)| (Borrowed(u), v), [U V];
    (Borrowed<U>, Borrowed<V>) as (U, V), |pair| (pair.0.0, pair.1.0), |(u, v)| (Borrowed(u), Borrowed(v)), [U V];
}

/// What an `A` can stand in for, as in `table.get(i).unwrap_or(&0.0)`.
pub trait Accepts<A> {
    fn accept(other: A) -> Self;
}

impl<V> Accepts<V> for V {
    #[inline(always)]
    fn accept(other: V) -> V {
        other
    }
}

impl<V: Copy> Accepts<&V> for Borrowed<V> {
    #[inline(always)]
    fn accept(other: &V) -> Self {
        Self(*other)
    }
}

/// A `V` on its way into a variable. If it is borrowed, a slot beside the variable takes the copy.
pub struct Opening<V, B>(PhantomData<fn() -> (V, B)>);

impl<B: FormulaBackend> On<B> {
    #[inline(always)]
    pub fn opening<V>(self, _: &V) -> Opening<V, B> {
        Opening(PhantomData)
    }
}

impl<V: Blend, B> Opening<V, B> {
    #[inline(always)]
    pub fn opened(self, value: V, _: &mut Option<()>) -> V {
        value
    }
}

pub trait OpenBorrowed<V>: Sized {
    #[inline(always)]
    fn opened(self, value: Borrowed<V>, slot: &mut Option<V>) -> &V {
        slot.insert(value.0)
    }
}

impl<V, B> OpenBorrowed<V> for Opening<Borrowed<V>, B> {}

pub trait OpenOther<V> {
    #[inline(always)]
    fn opened(&self, value: V, _: &mut Option<()>) -> V {
        value
    }
}

impl<V, B> OpenOther<V> for Opening<V, B> {}
