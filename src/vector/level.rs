//! Scaling by a power of two, which keeps products in range and rounds nothing.

use super::Vector;
use crate::layout::Layout;
use crate::number::{FloatFormat, Mask, Real};

/// Returns the greatest power of two up to `magnitude`, subnormals included; 1 for zero.
#[inline(always)]
pub fn power_below<T: Real>(magnitude: T) -> T {
    let subnormal = magnitude.cmplt(T::splat(T::Element::MIN_POSITIVE));
    let (lift, drop) = subnormal.select((T::epsilon().recip(), T::epsilon()), (T::ONE, T::ONE));
    let power = T::from_bits((magnitude * lift).to_bits() & T::INFINITY.to_bits());
    magnitude.cmpeq(T::ZERO).select(T::ONE, power * drop)
}

impl<T: Real, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Returns the power of two that [`leveled`](Self::leveled) divides by.
    #[inline(always)]
    pub(crate) fn level(self) -> T {
        power_below(self.abs().max_element())
    }

    /// Returns the same direction with its largest magnitude from 1 to 2. Zero stays zero.
    #[inline(always)]
    pub(crate) fn leveled(self) -> Self {
        self / self.level()
    }
}
