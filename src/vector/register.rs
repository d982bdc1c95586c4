//! Moving a vector of up to four elements into a [`Quad`] and back.
#![allow(unsafe_code)]

use super::{Vector, build_vector};
use crate::layout::Layout;
use crate::number::Number;
use crate::number::quad::Quad;

/// Reading the whole value at once keeps it in one register; element by element, it may not.
#[repr(C)]
union Whole<V: Copy, Q: Copy> {
    vector: V,
    quad: Q,
}

impl<T: Number, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    const FOUR_STORED: bool = N <= 4 && size_of::<Self>() == 4 * size_of::<T>();

    /// Whether the stored value is exactly one hardware register.
    pub(crate) const FILLS_REGISTER: bool = Self::FOUR_STORED && T::Quad::IS_REGISTER;

    /// Returns the elements in the low lanes. In a register, the other lanes hold anything;
    /// otherwise zero, which cannot overflow.
    #[inline(always)]
    pub(crate) fn to_quad<Q: Quad<T>>(self) -> Q {
        if const { Self::FOUR_STORED && Q::IS_REGISTER } {
            // SAFETY: both are four initialized values of `T`, since padding is a real field.
            unsafe { Whole { vector: self }.quad }
        } else {
            let lanes: Vector<T, 4> =
                build_vector!(|i| if i < N { self.elements[i] } else { T::ZERO });
            Q::from_array(lanes.elements)
        }
    }

    /// Takes the low lanes, and writes zero in the padding.
    #[inline(always)]
    pub(crate) fn from_quad<Q: Quad<T>>(mut quad: Q) -> Self {
        if const { Self::FOUR_STORED && Q::IS_REGISTER } {
            if const { N == 3 } {
                let [x, y, z, _] = quad.to_array();
                quad = Q::from_array([x, y, z, T::ZERO]);
            }
            // SAFETY: both are four initialized values of `T`.
            unsafe { Whole { quad }.vector }
        } else {
            let lanes = quad.to_array();
            build_vector!(|i| lanes[i])
        }
    }
}
