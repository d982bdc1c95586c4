//! Going from one number to another.

use core::ops::{Add, Mul};

use super::exponent::two_to_the;
use super::{Mask, Real};

#[inline(always)]
pub fn lerp<T: Real, V: Add<Output = V> + Mul<T, Output = V>>(start: V, end: V, t: T) -> V {
    start * T::minus(T::ONE, t) + end * t
}

#[inline(always)]
pub fn lerp_monotonic<T: Real>(start: T, end: T, t: T) -> T {
    let usual = start + (end - start) * t;
    usual.is_finite().keep_or(
        usual,
        #[inline(always)]
        move || {
            let down = T::from_f64(const { two_to_the(-16) });
            (start * down + (end * down - start * down) * t) / down
        },
    )
}

#[inline(always)]
pub fn inverse_lerp<T: Real>(start: T, end: T, value: T) -> T {
    // Halving keeps a span between huge numbers finite.
    let fits = (end - start).is_finite() & (value - start).is_finite();
    let scale = fits.select(T::ONE, T::from_f64(0.5));
    (value * scale - start * scale) / (end * scale - start * scale)
}

#[inline(always)]
pub fn move_towards<T: Real>(start: T, target: T, distance: T) -> T {
    let offset = target - start;
    (offset.abs().cmple(distance) | start.cmpeq(target))
        .select(target, start + offset.signum() * distance)
}
