//! What a formula tells a table about a read, so that a CPU can spare a gather.

use core::marker::PhantomData;

use crate::number::{Backend, Int, Kind, LaneMask, Lanes, Number, Primitive};

/// The rows that the active lanes want.
#[derive(Clone, Copy)]
pub struct Rows<I: Int, B: Backend, A, C> {
    pub mask: LaneMask<B>,
    /// The element in lane 0.
    pub first: usize,
    pub index: Lanes<I, B>,
    pub term: A,
    pub check: C,
}

/// Fails the active lanes whose rows are out of range. A read that sees that none is need not call it.
pub trait Check: Fn() + Copy {}

impl<F: Fn() + Copy> Check for F {}

/// One item of an array of `V`s within a row over lanes.
#[derive(Clone, Copy)]
pub struct ItemOfRow<V> {
    /// The bytes from the start of the row to that of the array.
    pub start: usize,
    /// It is below the array's length.
    pub index: usize,
    item: PhantomData<V>,
}

impl<V> ItemOfRow<V> {
    #[inline(always)]
    pub fn new<R>(row: &R, first_item: &V, index: usize) -> Self {
        Self { start: offset_in(row, first_item), index, item: PhantomData }
    }
}

/// Returns the bytes from the start of `whole` to a part of it. The compiler sees that as a constant.
#[inline(always)]
pub fn offset_in<W, P>(whole: *const W, part: *const P) -> usize {
    part.addr().wrapping_sub(whole.addr())
}

/// One term of an index that is a sum, or `()`. It is a guess at what differs between the lanes, and
/// decides no result.
pub trait Addend<B: Backend>: Copy {
    const IS_GIVEN: bool;

    fn or<I: Int>(self, sum: Lanes<I, B>) -> Lanes<I, B>;
}

impl<B: Backend> Addend<B> for () {
    const IS_GIVEN: bool = false;

    #[inline(always)]
    fn or<I: Int>(self, sum: Lanes<I, B>) -> Lanes<I, B> {
        sum
    }
}

impl<P: Primitive, B: Backend> Addend<B> for Lanes<P, B> {
    const IS_GIVEN: bool = !matches!(P::KIND, Kind::Float);

    #[inline(always)]
    fn or<I: Int>(self, _: Lanes<I, B>) -> Lanes<I, B> {
        self.cast_into()
    }
}
