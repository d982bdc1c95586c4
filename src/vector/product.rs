//! Dot and cross products, and sums over a vector's elements.

use super::Vector;
use crate::layout::Layout;
use crate::number::precondition::require_unit;
use crate::number::quad::{Quad, is_caller_optimized};
use crate::number::{Number, Real};

/// Combines `$N` terms: four as `(0, 2), (1, 3)`, which suits a register; others in order.
///
/// As a function it would cost an unoptimized build a call for each term, and a copy of them all.
macro_rules! reduce {
    ($combine:expr, |$i:ident < $N:ident| $term:expr) => {{
        const { assert!($N > 0, "an empty vector has no elements to combine") };
        macro_rules! term {
            ($index:expr) => {{
                let $i: usize = $index;
                $term
            }};
        }
        if const { $N == 4 } {
            $combine($combine(term!(0), term!(2)), $combine(term!(1), term!(3)))
        } else {
            let mut total = term!(0);
            $crate::vector::for_each_index!(next < $N => if next > 0 {
                total = $combine(total, term!(next));
            });
            total
        }
    }};
}
pub(super) use reduce;

impl<T: Number, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Combines the elements in the order of [`element_sum`](Self::element_sum).
    #[inline(always)]
    pub(crate) fn reduce(self, combine: impl Fn(T, T) -> T) -> T {
        reduce!(combine, |i < N| self.elements[i])
    }

    /// Adds the elements: four as `(x + z) + (y + w)`, any other number from first to last.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(ivec3(1, 2, 3).element_sum(), 6);
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("compAdd", "sum"))]
    pub fn element_sum(self) -> T {
        reduce!(T::plus, |i < N| self.elements[i])
    }

    /// Multiplies the elements, in the order of [`element_sum`](Self::element_sum).
    #[inline(always)]
    #[must_use]
    pub fn element_product(self) -> T {
        reduce!(T::times, |i < N| self.elements[i])
    }

    /// Returns the dot product, `(self * other).element_sum()`.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(vec3(1.0, 2.0, 3.0).dot(vec3(4.0, 0.0, -1.0)), 1.0);
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("inner_product", "scalar_product"))]
    pub fn dot(self, other: Self) -> T {
        if const { Self::FILLS_REGISTER } && is_caller_optimized::<T>() {
            (self * other).element_sum()
        } else {
            reduce!(T::plus, |i < N| T::times(self.elements[i], other.elements[i]))
        }
    }

    /// Returns the cross product of the first three elements. A fourth holds anything.
    #[inline(always)]
    pub(crate) fn cross_xyz(&self, other: &Self) -> Self {
        if const { Self::FILLS_REGISTER } && is_caller_optimized::<T>() {
            let (a, b): (T::Quad, T::Quad) = (self.as_quad(), other.as_quad());
            let zxy = a.mul(b.shuffle::<1, 2, 0, 3>()).sub(a.shuffle::<1, 2, 0, 3>().mul(b));
            return Self::from_quad(zxy.shuffle::<1, 2, 0, 3>());
        }
        let (a, b, mut cross) = (&self.elements, &other.elements, Self::ZERO);
        cross.elements[0] = T::minus(T::times(a[1], b[2]), T::times(a[2], b[1]));
        cross.elements[1] = T::minus(T::times(a[2], b[0]), T::times(a[0], b[2]));
        cross.elements[2] = T::minus(T::times(a[0], b[1]), T::times(a[1], b[0]));
        cross
    }
}

impl<T: Number, L: Layout<T, 3>> Vector<T, 3, L> {
    /// Returns the cross product: `X.cross(Y)` is `Z`. Parallel vectors give zero.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(Vec3::X.cross(Vec3::Y), Vec3::Z);
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("vector_product"))]
    pub fn cross(self, other: Self) -> Self {
        self.cross_xyz(&other)
    }
}

impl<T: Real, L: Layout<T, 3>> Vector<T, 3, L> {
    /// Returns two unit vectors `(a, b)` with `a.cross(b) == self`, for a `self` of length 1.
    ///
    /// The method is that of Duff et al., "Building an Orthonormal Basis, Revisited" (2017).
    ///
    /// ```
    /// # use alinea::*;
    /// let (tangent, bitangent) = Vec3::Y.any_orthonormal_pair();
    /// assert_eq!(tangent.cross(bitangent), Vec3::Y);
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("basis"))]
    pub fn any_orthonormal_pair(self) -> (Self, Self) {
        require_unit!(self, "the vector to complete a basis from must have length 1");
        let [x, y, z] = self.elements;
        let side = z.signum();
        let k = T::NEG_ONE / (side + z);
        let shear = x * y * k;
        (
            Self::new(T::ONE + side * x * x * k, side * shear, -side * x),
            Self::new(shear, side + y * y * k, -y),
        )
    }
}
