//! The aligned layout.

use super::{Alignment, Layout, Stored};
use crate::number::Sealed;

/// The layout of CUDA's `float2` and `float4`, and of arrays in WGSL and std430.
///
/// A vector has 2, 3 or 4 elements, and its size and alignment are both
/// `size_of::<T>() * N.next_power_of_two()`. The fourth lane of a 3-vector is a real field:
/// constructors and operations write zero there, and no result depends on it.
#[derive(Clone, Copy, Debug)]
pub struct Aligned;

impl Sealed for Aligned {}

macro_rules! aligned_sizes {
    ($($N:literal + $padding:literal on $Size:ident),+) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Stored> Layout<T, $N> for Aligned {
            type Padding = [T; $padding];
            type Alignment = <T::$Size as Alignment>::Marker;

            const ZERO_PADDING: Self::Padding = [T::ZERO; $padding];
            const IS_ALIGNED: bool = true;
        }
    )+};
}
aligned_sizes!(2 + 0 on Two, 3 + 1 on Four, 4 + 0 on Four);
