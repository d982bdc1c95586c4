//! Steps that depend on a float's width, and sums and products that keep their rounding error.

use crate::number::{Blend, FloatFormat, Integer, Mask, Number, Real, plain};

/// `f64` in as many lanes as `T` has.
pub type Double<T> = <<T as Blend>::Mask as Mask>::Real<f64>;

#[inline(always)]
pub const fn is_f32<T: Real>() -> bool {
    size_of::<T::Element>() == size_of::<f32>()
}

#[inline(always)]
pub fn by_width<T: Real>(single: f32, double: f64) -> T {
    T::from_f64(if const { is_f32::<T>() } { single as f64 } else { double })
}

#[inline(always)]
pub fn sign_bit<T: Real>() -> T::Bits {
    T::from_f64(-0.0).to_bits()
}

/// [`Real::copysign`] at less cost, for a result that is NaN wherever `sign` is.
pub trait SignBit: Real {
    #[inline(always)]
    fn with_sign_bit(self, sign: Self) -> Self {
        Self::join_sign(self, sign)
    }
}

impl<T: Real> SignBit for T {}

/// Rounds an `x` that is below `0.5 / epsilon`. The integer agrees with it in its low bits.
#[inline(always)]
pub fn nearest_whole<T: Real>(x: T) -> (T, T::Bits) {
    let shift: T = by_width(1.5 / f32::EPSILON, 1.5 / f64::EPSILON);
    let shifted = plain!(x + shift);
    (plain!(shifted - shift), shifted.to_bits())
}

/// Brings `x` within `-bound` and `bound`. NaN stays.
#[inline(always)]
pub fn within<T: Real>(x: T, bound: T) -> T {
    let capped = bound.cmplt(x).select(bound, x);
    capped.cmplt(-bound).select(-bound, capped)
}

/// Returns the rounded sum and what it lacks. `large` must be zero or have the higher exponent.
#[inline(always)]
pub fn ordered_sum<T: Real>(large: T, small: T) -> (T, T) {
    let sum = plain!(large + small);
    (sum, plain!((large - sum) + small))
}

/// Returns the rounded sum and what it lacks.
#[inline(always)]
pub fn exact_sum<T: Real>(a: T, b: T) -> (T, T) {
    let sum = a + b;
    let from_b = sum - a;
    (sum, (a - (sum - from_b)) + (b - from_b))
}

/// Returns `x` cut to its first `count` binary digits.
#[inline(always)]
pub fn leading_digits<T: Real>(x: T, count: u32) -> T {
    T::from_bits(x.to_bits() & T::Bits::MAX.shl_by(T::Element::FRACTION_BITS + 1 - count))
}

/// Returns the upper half of the digits of `x`, and the rest.
#[inline(always)]
pub fn halves<T: Real>(x: T) -> (T, T) {
    let upper = leading_digits(x, T::Element::FRACTION_BITS.div_ceil(2));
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

/// Returns twice what the rounded `root` of `square` lacks. `square` is zero or far above ε⁴.
#[inline(always)]
pub fn twice_root_error<T: Real>(square: T, root: T) -> T {
    let (upper, lower) = halves(root);
    let residue = (square - upper * upper) - lower * (root + upper);
    residue / (root + T::epsilon() * T::epsilon())
}
