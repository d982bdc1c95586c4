//! GLSL's integer functions, and rounding to powers of two and to multiples.

use core::ops::Rem;

use super::bits::{carry, field, round};
use super::components::{componentwise, each};
use super::{Argument, Components, IntLike, Retype, Word};
use crate::number::{Integer, Number};

pub use self::{
    ceil_multiple as next_multiple, ceil_power_of_two as next_power_of_two,
    floor_multiple as prev_multiple, floor_power_of_two as prev_power_of_two,
};

/// A number with `%`: an integer or a float, or lanes of one.
pub trait Divisible: Number + Rem<Output = Self> {}

impl<T: Number + Rem<Output = T>> Divisible for T {}

componentwise! {
    /// Counts the set bits.
    fn bit_count<T: Integer>(x) -> IntLike<T, i32> = x.bit_count().cast_into();
    /// Returns the index of the lowest set bit, or -1 for zero.
    fn find_lsb<T: Integer>(x) -> IntLike<T, i32> = field::lowest_set(x);
    /// Returns the index of the highest set bit, or of the highest clear one if `x` is negative;
    /// -1 if there is none.
    fn find_msb<T: Integer>(x) -> IntLike<T, i32> = field::highest_significant(x);

    /// Tests whether the magnitude is a power of two, which 0 is not.
    fn is_power_of_two<T: Integer>(x) -> T::Mask = round::is_power_of_two(x);
    /// Rounds the magnitude up to a power of two. 0 stays, and a result too large wraps.
    fn ceil_power_of_two<T: Integer>(x) = round::ceil_power_of_two(x);
    /// Rounds the magnitude down to a power of two. 0 stays.
    fn floor_power_of_two<T: Integer>(x) = round::floor_power_of_two(x);
    /// Rounds the magnitude to the nearest power of two, ties down. 0 stays, and a result too
    /// large wraps.
    fn round_power_of_two<T: Integer>(x) = round::round_power_of_two(x);

    /// Tests `x % step == 0`. Only 0 is a multiple of 0.
    fn is_multiple<T: Integer>(x, step) -> T::Mask = round::is_multiple(x, step);
    /// Rounds up to a multiple of `step`, of either sign. A zero `step` does what it does in `%`,
    /// and a result too large what it does in `+`.
    fn ceil_multiple<T: Divisible>(x, step) = round::ceil_multiple(x, step);
    /// Rounds down to a multiple of `step`, of either sign. A zero `step` does what it does in `%`,
    /// and a result too large what it does in `+`.
    fn floor_multiple<T: Divisible>(x, step) = round::floor_multiple(x, step);
    /// Rounds to the nearest multiple of `step`, of either sign, ties away from zero. A zero `step`
    /// does what it does in `%`, and a result too large what it does in `+`.
    fn round_multiple<T: Divisible>(x, step) = round::round_multiple(x, step);
}

/// Returns the index of the `nth` set bit, counting from 1 at the low end; -1 if there is none.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn find_nsb<T: Integer, V, const N: usize>(x: V, nth: impl Argument<V::Output>) -> V::Output
where
    V: Components<N, Scalar = T> + Retype<IntLike<T, i32>, N>,
{
    let nth: V::Output = nth.spread();
    each!(|x, nth| field::nth_set(x, nth))
}

macro_rules! two_results {
    ($($(#[$docs:meta])* $name:ident $I:ty = $formula:path;)+) => {$(
        $(#[$docs])*
        #[cfg_attr(optimized, inline(always))]
        #[must_use]
        pub fn $name<V: Components<N, Scalar: Word<$I>>, const N: usize>(
            x: V,
            y: impl Argument<V>,
        ) -> (V, V) {
            let y: V = y.spread();
            (each!(|x, y| $formula(x, y).0), each!(|x, y| $formula(x, y).1))
        }
    )+};
}
two_results! {
    /// Returns the wrapped sum, and a carry of 0 or 1.
    uadd_carry u32 = carry::add_carry;
    /// Returns the wrapped `x - y`, and a borrow of 0 or 1.
    usub_borrow u32 = carry::sub_borrow;
    /// Returns the upper and the lower 32 bits of the product.
    umul_extended u32 = carry::mul_extended;
    /// Returns the upper and the lower 32 bits of the signed product.
    imul_extended i32 = carry::mul_extended;
}
