//! Runs of bits in an integer. Bit 0 is the lowest; a run ends at the top of its integer.

use super::{is_signed, width};
use crate::number::{Integer, Mask, repeat_while};

/// Returns `count` set bits from bit `offset` up.
#[inline(always)]
fn run<I: Integer>(offset: u32, count: u32) -> I {
    let below = |bit: u32| if bit < u64::BITS { (1_i64 << bit).wrapping_sub(1) } else { -1 };
    I::from_i64(below(offset.saturating_add(count)) & !below(offset))
}

#[inline(always)]
pub fn mask<I: Integer>(count: I) -> I {
    let last = I::from_i64(width::<I>() as i64 - 1);
    let partial = !(!I::ZERO << count.max_num(I::ZERO).min_num(last));
    count.cmpgt(last).select(!I::ZERO, partial)
}

#[inline(always)]
pub fn extract<I: Integer>(value: I, offset: u32, count: u32) -> I {
    let count = count.min(width::<I>().saturating_sub(offset));
    if count == 0 {
        return I::ZERO;
    }
    value.shl_by(width::<I>() - offset - count).shr_by(width::<I>() - count)
}

#[inline(always)]
pub fn insert<I: Integer>(base: I, field: I, offset: u32, count: u32) -> I {
    fill_zero(base, offset, count) | (field.shl_by(offset % width::<I>()) & run(offset, count))
}

#[inline(always)]
pub fn fill_one<I: Integer>(value: I, offset: u32, count: u32) -> I {
    value | run(offset, count)
}

#[inline(always)]
pub fn fill_zero<I: Integer>(value: I, offset: u32, count: u32) -> I {
    value & !run::<I>(offset, count)
}

#[inline(always)]
pub fn rotate_left<I: Integer>(value: I, count: u32) -> I {
    let (width, count) = (width::<I>(), count % width::<I>());
    insert(value.shl_by(count), value.shr_by((width - count) % width), 0, count)
}

#[inline(always)]
pub fn rotate_right<I: Integer>(value: I, count: u32) -> I {
    rotate_left(value, count.wrapping_neg())
}

/// Returns the index of the highest set bit; all ones if there is none.
#[inline(always)]
pub fn highest_set<I: Integer>(value: I) -> I {
    I::from_i64(width::<I>() as i64 - 1).wrapping_sub(value.leading_zero_count())
}

/// Returns the index of the highest bit that differs from the sign, or -1.
#[inline(always)]
pub fn highest_significant<I: Integer, Index: Integer<Mask = I::Mask>>(value: I) -> Index {
    let bits = if is_signed::<I>() { value ^ value.shr_by(width::<I>() - 1) } else { value };
    Index::from_i64(width::<I>() as i64 - 1) - bits.leading_zero_count().cast_into()
}

/// Returns the index of the lowest set bit, or -1.
#[inline(always)]
pub fn lowest_set<I: Integer, Index: Integer<Mask = I::Mask>>(value: I) -> Index {
    let below: Index = (!value & value.wrapping_sub(I::ONE)).bit_count().cast_into();
    value.cmpeq(I::ZERO).select(!Index::ZERO, below)
}

/// Returns the index of the `nth` set bit, counting from 1 at the low end, or -1.
#[inline(always)]
pub fn nth_set<I: Integer, Index: Integer<Mask = I::Mask>>(value: I, nth: Index) -> Index {
    let (rest, _) = repeat_while(
        width::<I>(),
        (nth.cmpgt(Index::ZERO).select(value, I::ZERO), nth),
        #[inline(always)]
        |(_, nth)| nth.cmpgt(Index::ONE),
        #[inline(always)]
        |(rest, nth)| (rest & rest.wrapping_sub(I::ONE), nth - Index::ONE),
    );
    lowest_set(rest)
}
