//! Dot and cross products, and sums over a vector's elements.

use super::Vector;
use crate::layout::Layout;
use crate::number::quad::Quad;
use crate::number::{Number, Real};

impl<T: Number, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Combines the elements: four as `(x, z), (y, w)`, which suits a register; others in order.
    #[inline(always)]
    pub(crate) fn reduce(self, combine: impl Fn(T, T) -> T) -> T {
        const { assert!(N > 0, "an empty vector has no elements to combine") };
        let e = self.elements;
        if const { N == 4 } {
            return combine(combine(e[0], e[2]), combine(e[1], e[3]));
        }
        let (mut total, mut i) = (e[0], 1);
        while i < N {
            total = combine(total, e[i]);
            i += 1;
        }
        total
    }

    /// Adds the elements: four as `(x + z) + (y + w)`, any other number from first to last.
    #[inline(always)]
    #[must_use]
    pub fn element_sum(self) -> T {
        self.reduce(T::add)
    }

    /// Multiplies the elements, in the order of [`element_sum`](Self::element_sum).
    #[inline(always)]
    #[must_use]
    pub fn element_product(self) -> T {
        self.reduce(T::mul)
    }

    /// Returns the dot product, `(self * other).element_sum()`.
    #[inline(always)]
    #[must_use]
    pub fn dot(self, other: Self) -> T {
        (self * other).element_sum()
    }
}

/// The cross product of the low three lanes.
#[inline(always)]
pub fn cross<T: Copy, Q: Quad<T>>(a: Q, b: Q) -> Q {
    let zxy = a.mul(b.shuffle::<1, 2, 0, 3>()).sub(a.shuffle::<1, 2, 0, 3>().mul(b));
    zxy.shuffle::<1, 2, 0, 3>()
}

impl<T: Number, L: Layout<T, 3>> Vector<T, 3, L> {
    /// Returns the cross product: `X.cross(Y)` is `Z`. Parallel vectors give zero.
    #[inline(always)]
    #[must_use]
    pub fn cross(self, other: Self) -> Self {
        if const { Self::FILLS_REGISTER } {
            Self::from_quad(cross::<T, T::Quad>(self.to_quad(), other.to_quad()))
        } else {
            Self::from_quad(cross::<T, [T; 4]>(self.to_quad(), other.to_quad()))
        }
    }
}

impl<T: Real, L: Layout<T, 3>> Vector<T, 3, L> {
    /// Returns two unit vectors `(a, b)` with `a.cross(b) == self`, for a `self` of length 1.
    ///
    /// The method is that of Duff et al., "Building an Orthonormal Basis, Revisited" (2017).
    #[inline(always)]
    #[must_use]
    pub fn any_orthonormal_pair(self) -> (Self, Self) {
        let [x, y, z] = self.elements;
        let side = T::ONE.copysign(z);
        let k = T::NEG_ONE / (side + z);
        let shear = x * y * k;
        (
            Self::new(T::ONE + side * x * x * k, side * shear, -side * x),
            Self::new(shear, side + y * y * k, -y),
        )
    }
}
