//! Constants where only the type can tell what they should become.

use core::marker::PhantomData;

use super::control::On;
use super::flow::Flow;
use super::index::Constant;
use super::lift::Lift;
use crate::number::{Backend, LaneMask, Lanes, Primitive};

/// A constant array or slice, which stays where it is.
pub trait Rows {
    type Row;

    fn rows(&self) -> &[Self::Row];

    #[inline(always)]
    fn lent_beside<B: Backend>(&self, _: LaneMask<B>) -> Constant<'_, Self::Row, B> {
        Constant(self.rows(), PhantomData)
    }
}

macro_rules! rows {
    ($([$($N:ident)?] $Type:ty),+) => {$(
        impl<V $(, const $N: usize)?> Rows for $Type {
            type Row = V;

            #[inline(always)]
            fn rows(&self) -> &[V] {
                &self[..]
            }
        }
    )+};
}
rows!([N] [V; N], [N] &[V; N], [] [V], [] &[V]);

/// Any other constant. It takes one more `&` than [`Rows`], so a call tries it later.
pub trait Whole {
    type Plain: Lift;

    fn lent_beside<B: Backend>(&self, _: LaneMask<B>) -> <Self::Plain as Lift>::In<B>;
}

impl<V: Lift> Whole for &V {
    type Plain = V;

    #[inline(always)]
    fn lent_beside<B: Backend>(&self, _: LaneMask<B>) -> V::In<B> {
        V::lifted(self)
    }
}

/// A constant that is a slice, which has no form on lanes but that of a table.
pub trait Slice<V> {
    fn lifted_beside<B: Backend>(&self, mask: LaneMask<B>) -> Constant<'_, V, B>;
}

impl<V> Slice<V> for [V] {
    #[inline(always)]
    fn lifted_beside<B: Backend>(&self, mask: LaneMask<B>) -> Constant<'_, V, B> {
        Rows::lent_beside(self, mask)
    }
}

/// A constant that a body passes to a formula.
#[diagnostic::on_unimplemented(
    message = "a body cannot pass a constant `{Self}` to a formula",
    note = "pass it by value, or list it between the bars and borrow that"
)]
pub trait Argument {
    type In<B: Backend>;

    fn passed<B: Backend>(self) -> Self::In<B>;
}

impl<V: Lift> Argument for V {
    type In<B: Backend> = V::In<B>;

    #[inline(always)]
    fn passed<B: Backend>(self) -> V::In<B> {
        self.lifted()
    }
}

macro_rules! table_arguments {
    ($([$($N:ident)?] $Type:ty),+) => {$(
        impl<'a, V $(, const $N: usize)?> Argument for &'a $Type {
            type In<B: Backend> = Constant<'a, V, B>;

            #[inline(always)]
            fn passed<B: Backend>(self) -> Self::In<B> {
                Constant(self, PhantomData)
            }
        }
    )+};
}
table_arguments!([N] [V; N], [] [V]);

/// What an integer literal can be passed as: lanes, or a plain count for generic code.
pub trait Wanted<B: Backend> {
    type Plain;

    fn made(plain: Self::Plain) -> Self;
}

impl<P: Primitive, B: Backend> Wanted<B> for P {
    type Plain = P;

    #[inline(always)]
    fn made(plain: P) -> P {
        plain
    }
}

impl<P: Primitive, B: Backend> Wanted<B> for Lanes<P, B> {
    type Plain = P;

    #[inline(always)]
    fn made(plain: P) -> Self {
        plain.into()
    }
}

#[inline(always)]
pub fn as_wanted<W: Wanted<B>, B: Flow>(_: On<B>, plain: W::Plain) -> W {
    W::made(plain)
}
