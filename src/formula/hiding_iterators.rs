//! The same test as in `hiding.rs`, for a receiver that is an iterator or a range.
//!
//! A cursor does not tell which of `std`'s types it stands for, and the body of `fuse!` has no plain form to
//! ask. So the decoy is called on all of them, with their parameters left open.

use core::iter::{
    Chain, Cloned, Copied, Empty, Enumerate, Filter, FilterMap, FlatMap, Flatten, Map, MapWhile,
    Once, Repeat, RepeatN, Rev, Scan, Skip, SkipWhile, StepBy, Take, TakeWhile, Zip,
};
use core::ops::{Range, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};
use core::{array, option, slice};

use super::backend::FormulaBackend;
use super::cursor::Cursor;
use super::hiding::Call;
use super::range;
use super::witness::{Witness, unreachable};
use crate::number::Primitive;

pub mod traits {
    pub use super::{OfBorrowed as _, OfIterator as _, OfOther as _};
}

/// The parameters of the plain types. They stay open until those have been tried.
pub struct Open<A, B, C>(Witness<(A, B, C)>);

/// It meets the bounds of every parameter.
type Anything = Empty<Empty<()>>;

impl Open<Anything, Anything, Anything> {
    pub fn close(self) {}
}

macro_rules! plain_types {
    ($($Type:ty),+ $(,)?) => {
        /// The receivers to try as values and behind `&`.
        type Plain<'a, A, B, C, const LEN: usize> = (($($Type,)+), ($(&'a $Type,)+), Open<A, B, C>);
        /// Those to try for a receiver that is behind the references `W`.
        type Behind<'a, W, A, B, C, const LEN: usize> = (
            ($(<W as References>::First<'a, $Type>,)+),
            ($(<W as References>::Second<'a, $Type>,)+),
            Open<A, B, C>,
        );
        type StandIns<S> = ($(plain_types!(@stand_in $Type, S),)+);
    };
    (@stand_in $Type:ty, $S:ty) => { $S };
}
// The macros know how many these are.
plain_types! {
    Range<A>, RangeFrom<A>, RangeInclusive<A>, RangeTo<A>, RangeToInclusive<A>,
    slice::Iter<'a, A>, slice::IterMut<'a, A>, slice::Chunks<'a, A>, slice::ChunksExact<'a, A>, slice::Windows<'a, A>,
    array::IntoIter<A, LEN>, option::IntoIter<A>, Empty<A>, Once<A>, Repeat<A>, RepeatN<A>,
    Chain<A, B>, Cloned<A>, Copied<A>, Enumerate<A>, Filter<A, B>, FilterMap<A, B>, FlatMap<A, B, C>, Flatten<A>,
    Map<A, B>, MapWhile<A, B>, Rev<A>, Scan<A, B, C>, Skip<A>, SkipWhile<A, B>, StepBy<A>, Take<A>, TakeWhile<A, B>,
    Zip<A, B>,
}

/// Gives the plain types. `How` only keeps the impls apart.
pub trait OfIterator<How, const LEN: usize>: Sized {
    fn __iterators<'a, A: Iterator<Item: IntoIterator>, B: IntoIterator, C>(
        self,
    ) -> Plain<'a, A, B, C, LEN> {
        unreachable()
    }
}

impl<R: Cursor, N, S, B, L, const LEN: usize> OfIterator<[(); 0], LEN>
    for Call<R, N, S, B, L, LEN>
{
}

impl<R: Iterator, N, S, B, L, const LEN: usize> OfIterator<[(); 1], LEN>
    for Call<R, N, S, B, L, LEN>
{
}

/// A range of floats is no cursor.
impl<P: Primitive, N, S, B: FormulaBackend, L, const LEN: usize> OfIterator<[(); 2], LEN>
    for &Call<range::Range<P, B>, N, S, B, L, LEN>
{
}

/// The steps between a receiver with references around it and `&T`.
pub trait References {
    type Base;
    type First<'a, T: 'a>;
    type Second<'a, T: 'a>;
}

macro_rules! references {
    ($($Receiver:ty => $First:ty, $Second:ty;)+) => {$(
        impl<R> References for $Receiver {
            type Base = R;
            type First<'a, T: 'a> = $First;
            type Second<'a, T: 'a> = $Second;
        }
    )+};
}
references! {
    &mut R => &'a mut T, &'a &'a mut T;
    &&mut R => &'a mut T, &'a &'a mut T;
    &&R => T, &'a &'a T;
}

/// Gives the plain types behind the references `W`, for a method that takes `&self`.
pub trait OfBorrowed<W: References, How, const LEN: usize>: Sized {
    fn __borrowed<'a, A: Iterator<Item: IntoIterator>, B: IntoIterator, C>(
        self,
    ) -> Behind<'a, W, A, B, C, LEN> {
        unreachable()
    }
}

impl<W: References, How, N, S, B, L, const LEN: usize> OfBorrowed<W, How, LEN>
    for Call<W, N, S, B, L, LEN>
where
    Call<W::Base, N, S, B, L, LEN>: OfIterator<How, LEN>,
{
}

impl<W, P: Primitive, N, S, B: FormulaBackend, L, const LEN: usize> OfBorrowed<W, (), LEN>
    for &Call<W, N, S, B, L, LEN>
where
    W: References<Base = range::Range<P, B>>,
{
}

type Nothing<S> = (StandIns<S>, StandIns<S>, Open<Anything, Anything, Anything>);

pub trait OfOther<S> {
    fn __borrowed(&mut self) -> Nothing<S> {
        unreachable()
    }

    fn __iterators(&mut self) -> Nothing<S> {
        unreachable()
    }
}

impl<R: ?Sized, N, S, B, L, const LEN: usize> OfOther<S> for Call<R, N, S, B, L, LEN> {}
