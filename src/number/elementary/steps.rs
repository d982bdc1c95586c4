//! Steps: to the neighbouring float, and from 0 to 1 across an edge.

use crate::number::{Integer, Mask, Number, Real};

#[inline(always)]
pub fn next_up<T: Real>(x: T) -> T {
    // Adding 0 turns -0 into 0.
    let bits = (x + T::ZERO).to_bits();
    let step = x.cmplt(T::ZERO).select(T::Bits::MAX, T::Bits::ONE);
    x.cmplt(T::INFINITY).select(T::from_bits(bits.wrapping_add(step)), x)
}

#[inline(always)]
pub fn step<T: Real>(edge: T, x: T) -> T {
    x.cmplt(edge).select(T::ZERO, T::ONE)
}

#[inline(always)]
pub fn smoothstep<T: Real>(x: T, start: T, end: T) -> T {
    let t = T::inverse_lerp(start, end, x);
    let t = t.cmple(T::ZERO).select(T::ZERO, t.cmpgt(T::ONE).select(T::ONE, t));
    let t = (start.cmpeq(end) & !x.is_nan()).select(step(start, x), t);
    t * t * (T::from_f64(3.0) - (t + t))
}
