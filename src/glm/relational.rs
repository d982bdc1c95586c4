//! Comparisons, component by component.

use super::components::componentwise;
use super::{Components, ulp};
use crate::number::{Mask, Number, Real};

pub use self::not as not_;

componentwise! {
    /// Tests `x < y`, which is false for NaN.
    fn less_than<T: Number>(x, y) -> T::Mask = x.cmplt(y);
    /// Tests `x <= y`, which is false for NaN.
    fn less_than_equal<T: Number>(x, y) -> T::Mask = x.cmple(y);
    /// Tests `x > y`, which is false for NaN.
    fn greater_than<T: Number>(x, y) -> T::Mask = x.cmpgt(y);
    /// Tests `x >= y`, which is false for NaN.
    fn greater_than_equal<T: Number>(x, y) -> T::Mask = x.cmpge(y);
    /// Tests `x == y`, which is false for NaN.
    fn equal<T: Number>(x, y) -> T::Mask = x.cmpeq(y);
    /// Tests `x != y`, which is true for NaN.
    fn not_equal<T: Number>(x, y) -> T::Mask = x.cmpne(y);

    /// Tests `abs(x - y) < epsilon`, which is false for NaN and for infinities.
    fn epsilon_equal<T: Real>(x, y, epsilon) -> T::Mask = (x - y).abs().cmplt(epsilon);
    /// Returns the opposite of [`epsilon_equal`].
    fn epsilon_not_equal<T: Real>(x, y, epsilon) -> T::Mask = !(x - y).abs().cmplt(epsilon);
    /// GLM's `equal(x, y, epsilon)`: tests `abs(x - y) <= epsilon`, which is false for NaN.
    /// An infinity is at no distance from itself.
    fn equal_eps<T: Real>(x, y, epsilon) -> T::Mask =
        x.cmpeq(y).select(T::ZERO, x - y).abs().cmple(epsilon);
    /// GLM's `equal(x, y, ulps)`: tests for at most `ulps` floats' distance, which is false for NaN.
    fn equal_ulps<T: Real>(x, y; ulps: u32) -> T::Mask =
        ulp::distance(x, y).cmple(T::Bits::from_i64(ulps as i64)) & !(x.is_nan() | y.is_nan());

    /// Returns the opposite of each truth value.
    fn not<T: Mask>(x) = !x;
}

/// Tests whether any truth value is set.
#[inline(always)]
#[must_use]
pub fn any<M: Mask, const N: usize>(x: impl Components<N, Scalar = M>) -> M {
    x.to_components().any()
}

/// Tests whether every truth value is set.
#[inline(always)]
#[must_use]
pub fn all<M: Mask, const N: usize>(x: impl Components<N, Scalar = M>) -> M {
    x.to_components().all()
}
