//! Steps that depend on a float's width, and sums and products that keep their rounding error.

use crate::number::{Blend, FloatFormat, Integer, Mask, Number, Real};

/// `f64` in as many lanes as `T` has.
pub type Double<T> = <<T as Blend>::Mask as Mask>::Real<f64>;

#[inline(always)]
pub const fn is_f32<T: Real>() -> bool {
    size_of::<T::Element>() == size_of::<f32>()
}

#[inline(always)]
pub fn by_width<T: Real>(single: f32, double: f64) -> T {
    T::from_f64(if is_f32::<T>() { single as f64 } else { double })
}

#[inline(always)]
pub fn sign_bit<T: Real>() -> T::Bits {
    (-T::ZERO).to_bits()
}

/// Rounds an `x` that is below `0.5 / epsilon`. The integer agrees with it in its low bits.
#[inline(always)]
pub fn nearest_whole<T: Real>(x: T) -> (T, T::Bits) {
    let shift: T = by_width(1.5 / f32::EPSILON, 1.5 / f64::EPSILON);
    let shifted = x + shift;
    (shifted - shift, shifted.to_bits())
}

/// Returns the rounded sum and what it lacks. `large` must be zero or have the higher exponent.
#[inline(always)]
pub fn ordered_sum<T: Real>(large: T, small: T) -> (T, T) {
    let sum = large + small;
    (sum, (large - sum) + small)
}

/// Returns the upper half of the digits of `x`, and the rest.
#[inline(always)]
pub fn halves<T: Real>(x: T) -> (T, T) {
    let dropped = T::Element::FRACTION_BITS / 2 + 1;
    let upper = T::from_bits(x.to_bits() & T::Bits::MAX.shl_by(dropped));
    (upper, x - upper)
}

/// Returns the rounded product and what it lacks, to about twice the precision of `T`.
#[inline(always)]
pub fn exact_product<T: Real>(a: T, b: T) -> (T, T) {
    let product = a * b;
    let ((a_upper, a_lower), (b_upper, b_lower)) = (halves(a), halves(b));
    let error = (a_upper * b_upper - product) + a_upper * b_lower + a_lower * b_upper;
    (product, error + a_lower * b_lower)
}
