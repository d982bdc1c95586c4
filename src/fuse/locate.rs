//! `argmin` and `argmax`: one reduction finds the value, and a second the first element that has it.

use crate::number::{Backend, Lanes, Mask, Number, Primitive};

/// Copies an operand that is only read, for the first of the two.
#[inline(always)]
pub fn again<O: Copy>(operand: &O) -> O {
    *operand
}

/// Gives the index where the value is the one wanted, and elsewhere more than any index.
#[inline(always)]
pub fn index_if_equal<P: Primitive, B: Backend>(
    value: Lanes<P, B>,
    wanted: Lanes<P, B>,
    index: Lanes<u32, B>,
) -> Lanes<u64, B> {
    value.cmpeq(wanted).select(index.cast_into(), Lanes::MAX)
}

#[inline(always)]
pub fn located<P: Primitive>(index: u64, value: P) -> Option<(usize, P)> {
    (index != u64::MAX).then_some((index as usize, value))
}
