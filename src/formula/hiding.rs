//! Refusing a call in which a method of the user's trait hides the one that lanes would call.
//!
//! Rust tries a receiver `R` as `R`, `&R` and `&mut R`, and then the same for what it points to. At each *step* an
//! inherent method comes first, but a trait's at an earlier step wins. So for each method call, in code that never
//! runs, the macros call a decoy of the same name on the steps that come before the method that lanes call. A
//! trait that has a method there makes that call ambiguous. Where a call has fewer steps, an `S` of the macros' own
//! stands in, whose inherent method nothing can hide.

use core::marker::PhantomData;
use core::ops::{Index, RangeFull};

use super::backend::FormulaBackend;
use super::index::Slice;
use super::unlift::{Deep, Direct, Methods, Named, Shared, Unique, Unlift, family};
use super::witness::{Witness, unreachable};
use crate::Packed;
use crate::fuse::On;

pub mod traits {
    pub use super::{StepsOfOther as _, StepsOfTable as _};
}

/// A method's name. If it is a swizzle, `LEAST_LEN` is the shortest vector that has it.
pub struct Name<const HASH: u64, const LEAST_LEN: usize>;

/// A group of types has a method of the name `N`.
pub trait Has<N> {
    /// Where Rust finds it on the plain type.
    type Found;
}

/// It takes `self`.
pub struct ByValue;
/// It takes `&self`.
pub struct ByRef;
/// It takes `&mut self`.
pub struct ByMut;
/// It takes `self`, and on lanes `&self`.
pub struct Tried;
/// It takes `&self` in a trait that references have too.
pub struct Standard;
/// The plain type lacks it, or is an array that leaves it to its slice.
pub struct Absent;
/// The same, and only references have it on lanes.
pub struct AbsentBehind;
/// An array's slice lacks it too.
pub struct AbsentFromSlice;
/// It takes `self` and arguments of the type `A`, in a trait of ours that the user need not have imported. No decoy
/// can share its step, so it is its own. `R` settles a generic result.
pub struct Added<A, R = Ignored>(PhantomData<(A, R)>);

pub struct Ignored;

impl Ignored {
    pub fn see(self, _: impl Sized) {}
}

/// The steps before the method, from a receiver that is a `T` behind the references `D`.
pub trait Before<'a, D, T: 'a, S> {
    type Steps;
}

macro_rules! before {
    ($($Found:ty { $($Depth:ty: $Steps:ty;)+ })+) => {$($(
        impl<'a, T: 'a, S> Before<'a, $Depth, T, S> for $Found {
            type Steps = $Steps;
        }
    )+)+};
}
before! {
    ByValue {
        Direct: (S, S, S);
        Shared: (&'a T, &'a &'a T, &'a mut &'a T);
        Unique: (&'a mut T, &'a &'a mut T, &'a mut &'a mut T);
        Deep: (&'a T, &'a &'a T, S);
        Named: (S, S, S);
    }
    ByRef {
        Direct: (T, S, S);
        Shared: (S, S, S);
        Unique: (T, &'a mut T, &'a &'a mut T);
        Deep: (&'a &'a T, S, S);
    }
    ByMut {
        Direct: (T, &'a T, S);
        Shared: (S, S, S);
        Unique: (S, S, S);
        Deep: (S, S, S);
    }
    AbsentBehind {
        Shared: (T, &'a T, &'a mut T);
        Deep: (T, &'a T, &'a mut T);
    }
    Standard {
        Direct: (T, S, S);
        Shared: (S, S, S);
        Unique: (&'a mut T, S, S);
        Deep: (S, S, S);
    }
}

impl<'a, D, T: 'a, S> Before<'a, D, T, S> for Tried
where
    ByValue: Before<'a, D, T, S>,
{
    type Steps = <ByValue as Before<'a, D, T, S>>::Steps;
}

impl<'a, D, T: 'a, S> Before<'a, D, T, S> for Absent {
    type Steps = (T, &'a T, &'a mut T);
}

impl<'a, D, T: Index<RangeFull> + 'a, S> Before<'a, D, T, S> for AbsentFromSlice {
    type Steps = (T, &'a T, &'a T::Output);
}

impl<'a, D, T: 'a, S, A, R> Before<'a, D, T, S> for Added<A, R> {
    type Steps = (&'a T, &'a mut T, S);
}

/// Nothing that a user can name comes before it.
pub struct First;

impl<'a, D, T: 'a, S> Before<'a, D, T, S> for First {
    type Steps = (S, S, S);
}

pub trait Found {
    /// Where Rust finds the method on lanes.
    type OnLanes;
    /// The receiver, each argument and what takes the result, of a call that needs no decoy.
    type Call<T, S>;
}

macro_rules! found {
    ($($Found:ty => $OnLanes:ty),+) => {$(
        impl Found for $Found {
            type OnLanes = $OnLanes;
            type Call<T, S> = (S, (), Ignored);
        }
    )+};
}
found! {
    ByValue => ByValue, ByRef => ByRef, ByMut => ByMut, Tried => ByRef, Standard => Standard,
    Absent => First, AbsentBehind => First, AbsentFromSlice => First, First => First
}

impl<A, R> Found for Added<A, R> {
    type OnLanes = ByValue;
    type Call<T, S> = (T, A, R);
}

/// The steps on the plain type `T`, those on its lanes `V`, and a call.
type Steps<'a, F, D, T, V, S> = (
    <F as Before<'a, D, T, S>>::Steps,
    <<F as Found>::OnLanes as Before<'a, D, V, S>>::Steps,
    <F as Found>::Call<T, S>,
);

type OnlyPlain<'a, F, T, S> = (<F as Before<'a, Direct, T, S>>::Steps, (S, S, S), (S, (), Ignored));

/// A call of the method `N` on an `R`.
///
/// Lanes have forgotten their plain type's layout `L`, and a table whether it was an array of `LEN` items. Those
/// stay open until the steps have been tried, so that a trait of any of them counts.
pub struct Call<R: ?Sized, N, S, B, L, const LEN: usize>(Witness<(*const R, N, S, B, L)>);

impl<R: ?Sized, N, S, B: FormulaBackend, L, const LEN: usize> Call<R, N, S, B, L, LEN> {
    pub fn new(_: On<B>, _: Witness<*const R>, _: N, _: S) -> Self {
        unreachable()
    }
}

impl<R: ?Sized, N, S, B> Call<R, N, S, B, Packed, 0> {
    pub fn close(self) {}
}

impl<'a, R: ?Sized, N, S, B, L, const LEN: usize, F> Call<R, N, S, B, L, LEN>
where
    R: Unlift<L, Methods: Has<N, Found = F>, Base: 'a, Lanes: 'a>,
    F: Found<OnLanes: Before<'a, R::Depth, R::Lanes, S>> + Before<'a, R::Depth, R::Base, S>,
{
    pub fn __steps(self) -> Steps<'a, F, R::Depth, R::Base, R::Lanes, S> {
        unreachable()
    }
}

pub trait StepsOfTable<Steps>: Sized {
    fn __steps(self) -> Steps {
        unreachable()
    }
}

impl<'a, R, N, S, B: FormulaBackend, L, const LEN: usize, E: 'a, F>
    StepsOfTable<OnlyPlain<'a, F, [E; LEN], S>> for Call<R, N, S, B, L, LEN>
where
    R: Slice<B, Item: Unlift<L, Plain = E>>,
    Methods<family::Array>: Has<N, Found = F>,
    F: Before<'a, Direct, [E; LEN], S>,
{
}

pub trait StepsOfOther<S> {
    fn __steps(&mut self) -> OnlyPlain<'static, First, (), S> {
        unreachable()
    }
}

impl<R: ?Sized, N, S, B, L, const LEN: usize> StepsOfOther<S> for Call<R, N, S, B, L, LEN> {}

impl<R: ?Sized, N, S, B, L, const LEN: usize> Clone for Call<R, N, S, B, L, LEN> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R: ?Sized, N, S, B, L, const LEN: usize> Copy for Call<R, N, S, B, L, LEN> {}
