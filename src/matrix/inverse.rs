//! Determinants and inverses.

use super::Matrix;
use super::balance::Balanced;
use super::elimination::eliminate;
use crate::layout::{Layout, Packed};
use crate::number::exponent::two_to_the;
use crate::number::{Float, FloatFormat, Mask, Real};

/// Cofactors are trusted while the determinant is at least 2 to this power of its terms.
const fn trusted_cancellation<T: Real>() -> i32 {
    -(2 * T::Element::FRACTION_BITS as i32 / 3 + 1)
}

impl<T: Real, const N: usize, L: Layout<T, N>> Matrix<T, N, N, L> {
    /// Returns the determinant.
    ///
    /// It overflows or underflows long before a matrix stops being invertible, so test for that
    /// with [`try_inverse`](Self::try_inverse).
    #[inline(always)]
    #[must_use]
    pub fn determinant(&self) -> T {
        if const { N <= 4 } {
            return self.scaled_adjugate(T::recip).1;
        }
        let matrix = self.to_layout::<Packed>();
        T::Mask::outlined(
            #[inline(always)]
            move || {
                let balanced = Balanced::new(matrix);
                let (_, determinant) = eliminate::<T, N, 0>(balanced.matrix, Matrix::ZERO);
                balanced.unbalance_determinant(determinant)
            },
        )
    }

    /// Returns the inverse, however tiny or huge the matrix or any of its rows or columns is.
    ///
    /// Every element is NaN where [`try_inverse`](Self::try_inverse) gives `None`.
    #[inline(always)]
    #[must_use]
    pub fn inverse(&self) -> Self {
        self.checked_inverse().0
    }

    /// [`inverse`](Self::inverse) without its guard, up to 4x4.
    ///
    /// It gives the same bits unless the determinant overflows, underflows, or cancels to less
    /// than 2^-16 (`f64`: 2^-35) of its terms. A singular matrix gives meaningless values.
    #[inline(always)]
    #[must_use]
    pub fn inverse_fast(&self) -> Self {
        if const { N <= 4 } { self.scaled_adjugate(T::recip).0 } else { self.inverse() }
    }

    /// Returns [`inverse`](Self::inverse), and whether it exists: [`try_inverse`] for lanes.
    ///
    /// [`try_inverse`]: Self::try_inverse
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn checked_inverse(&self) -> (Self, T::Mask) {
        let matrix = self.to_layout::<Packed>();
        if const { N > 4 } {
            return T::Mask::outlined(
                #[inline(always)]
                move || careful_inverse(matrix),
            );
        }
        let (inverse, determinant) = self.scaled_adjugate(T::recip);
        determinant.abs().cmpgt(matrix.least_safe_determinant()).keep_or(
            (inverse, T::Mask::TRUE),
            #[inline(always)]
            move || careful_inverse(matrix),
        )
    }
}

impl<T: Float, const N: usize, L: Layout<T, N>> Matrix<T, N, N, L> {
    /// Returns the inverse, or `None` if the matrix is singular to within rounding, has an element
    /// that is not finite, or has an inverse that is out of range.
    #[inline(always)]
    #[must_use]
    pub fn try_inverse(&self) -> Option<Self> {
        let (inverse, exists) = self.checked_inverse();
        exists.then_some(inverse)
    }
}

impl<T: Real, const N: usize> Matrix<T, N, N> {
    /// Returns a cheap bound: a determinant above it has neither cancelled nor left the range.
    #[inline(always)]
    fn least_safe_determinant(&self) -> T {
        // The product of the column norms bounds the terms. The floor turns tiny columns away,
        // and the detour through 2^44 overflows if any product of columns could.
        let terms =
            (self.column_norms() + T::from_f64(const { two_to_the(-20) })).element_product();
        let share = const { two_to_the(trusted_cancellation::<T>() - 44) };
        terms * T::from_f64(const { two_to_the(44) }) * T::from_f64(share)
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn careful_inverse<T: Real, const N: usize, L: Layout<T, N>>(
    original: Matrix<T, N, N>,
) -> (Matrix<T, N, N, L>, T::Mask) {
    let balanced = Balanced::new(original);
    let matrix = balanced.matrix;
    let (inverse, regular) = if const { N <= 4 } {
        // Scaling by powers of two is exact, so this keeps the bits of `inverse_fast`.
        let (inverse, determinant) = matrix.scaled_adjugate(T::recip);
        let least =
            matrix.determinant_terms() * T::from_f64(two_to_the(trusted_cancellation::<T>()));
        determinant.abs().cmpgt(least + T::splat(T::Element::MIN_POSITIVE)).branch(
            #[inline(always)]
            || (inverse, T::Mask::TRUE),
            #[inline(always)]
            || pivoted_inverse(matrix),
        )
    } else {
        // One round of refinement mends the small elements, which unbalancing may make the largest.
        let (inverse, regular) = pivoted_inverse(matrix);
        (inverse + inverse * (Matrix::<T, N, N>::IDENTITY - matrix * inverse), regular)
    };
    let inverse = balanced.unbalance_inverse(inverse);
    let exists = regular & original.is_finite() & inverse.is_finite();
    (exists.select(inverse, Matrix::<T, N, N>::NAN).to_layout(), exists)
}

/// Returns the inverse, and whether the condition number leaves it any correct digit.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn pivoted_inverse<T: Real, const N: usize>(
    matrix: Matrix<T, N, N>,
) -> (Matrix<T, N, N>, T::Mask) {
    let (inverse, _) = eliminate::<T, N, N>(matrix, Matrix::IDENTITY);
    let condition = matrix.column_norms().max_element() * inverse.column_norms().max_element();
    (inverse, (condition * T::epsilon()).cmplt(T::from_f64(0.5)))
}
