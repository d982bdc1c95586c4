//! A range of integers as an operand: its elements take no memory.

use core::ops::{Range, RangeInclusive};

use super::operand::{Suits, becomes_operand, operand};
use super::place::Unplaced;
use crate::number::{Int, Kind, Lanes};

/// So many integers, from `start` on.
#[derive(Clone, Copy, Debug)]
pub struct Counting<I> {
    pub(crate) start: I,
    /// `usize::MAX` stands for more than can be counted.
    pub(crate) len: usize,
}

impl<I: Int> Counting<I> {
    #[inline(always)]
    fn new(start: I, end: I, is_inclusive: bool) -> Self {
        let wide = |number: I| match I::KIND {
            Kind::Signed => i128::from(number.convert::<i64>()),
            _ => i128::from(number.convert::<u64>()),
        };
        let len = (wide(end) - wide(start) + i128::from(is_inclusive)).max(0);
        Self { start, len: len.try_into().unwrap_or(usize::MAX) }
    }
}

impl<I: Int> From<Range<I>> for Counting<I> {
    #[inline(always)]
    fn from(range: Range<I>) -> Self {
        Self::new(range.start, range.end, false)
    }
}

impl<I: Int> From<RangeInclusive<I>> for Counting<I> {
    #[inline(always)]
    fn from(range: RangeInclusive<I>) -> Self {
        // One that has been iterated to its end keeps its bounds.
        Self::new(*range.start(), *range.end(), !range.is_empty())
    }
}

operand!([I: Int] Counting<I>, in Unplaced, as Lanes<I, B>, |range| Suits::Exactly(range.len));

becomes_operand!([I: Int] Read |range: Range<I>| -> Counting<I> { range.clone().into() });
becomes_operand!([I: Int] Read |range: RangeInclusive<I>| -> Counting<I> { range.clone().into() });
