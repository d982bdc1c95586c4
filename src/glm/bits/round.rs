//! Rounding to a power of two, or to a multiple.

use core::ops::Rem;

use super::field::highest_set;
use crate::number::{Integer, Mask, Number};

/// Negates `x` where `sign` is negative.
#[inline(always)]
fn times_sign<I: Integer>(x: I, sign: I) -> I {
    sign.cmplt(I::ZERO).select(I::ZERO.wrapping_sub(x), x)
}

#[inline(always)]
pub fn is_power_of_two<I: Integer>(x: I) -> I::Mask {
    times_sign(x, x).bit_count().cmpeq(I::ONE)
}

#[inline(always)]
pub fn floor_power_of_two<I: Integer>(x: I) -> I {
    let magnitude = times_sign(x, x);
    times_sign(magnitude & (I::ONE << highest_set(magnitude | I::ONE)), x)
}

#[inline(always)]
pub fn ceil_power_of_two<I: Integer>(x: I) -> I {
    let floor = floor_power_of_two(x);
    floor.cmpeq(x).select(x, floor.shl_by(1))
}

#[inline(always)]
pub fn round_power_of_two<I: Integer>(x: I) -> I {
    let floor = floor_power_of_two(x);
    let past_middle =
        times_sign(x - floor, x).cmpgt(times_sign(floor.shr_by(1), x).max_num(I::ZERO));
    past_middle.select(floor.shl_by(1), floor)
}

/// Returns how far `x` is past the multiple next to it towards zero.
#[inline(always)]
fn excess<T: Number + Rem<Output = T>>(x: T, step: T) -> T {
    // The lowest integer over -1 would panic.
    let is_minus_one = (step.min_num(T::ZERO) + T::ONE).cmpeq(T::ZERO);
    x % is_minus_one.select(T::ONE, step)
}

/// Moves by the magnitude of `step`, which need not fit in `T`, or stays.
#[inline(always)]
fn stepped<T: Number>(multiple: T, step: T, up: T::Mask, down: T::Mask) -> T {
    let (add, subtract) = step.cmplt(T::ZERO).select((down, up), (up, down));
    multiple + add.select(step, T::ZERO) - subtract.select(step, T::ZERO)
}

#[inline(always)]
pub fn floor_multiple<T: Number + Rem<Output = T>>(x: T, step: T) -> T {
    let rest = excess(x, step);
    stepped(x - rest, step, T::Mask::FALSE, rest.cmplt(T::ZERO))
}

#[inline(always)]
pub fn ceil_multiple<T: Number + Rem<Output = T>>(x: T, step: T) -> T {
    let rest = excess(x, step);
    stepped(x - rest, step, rest.cmpgt(T::ZERO), T::Mask::FALSE)
}

#[inline(always)]
pub fn round_multiple<T: Number + Rem<Output = T>>(x: T, step: T) -> T {
    let rest = excess(x, step);
    let (below, above) = (T::ZERO - rest.min_num(T::ZERO), rest.max_num(T::ZERO));
    step.cmplt(T::ZERO).branch(
        #[inline(always)]
        move || {
            let up = (above + (step + above)).cmpge(T::ZERO).select(step, T::ZERO);
            x - rest - up + (below + (step + below)).cmpge(T::ZERO).select(step, T::ZERO)
        },
        #[inline(always)]
        move || {
            let up = above.cmpge(step - above).select(step, T::ZERO);
            x - rest + up - below.cmpge(step - below).select(step, T::ZERO)
        },
    )
}

#[inline(always)]
pub fn is_multiple<I: Integer>(x: I, step: I) -> I::Mask {
    // `%` panics on a single integer for 0, and for the lowest value over -1.
    let (zero, unit) = (step.cmpeq(I::ZERO), times_sign(step, step).cmpeq(I::ONE));
    zero.select(x, x % (zero | unit).select(I::ONE, step)).cmpeq(I::ZERO)
}
