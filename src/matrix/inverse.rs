//! Inverses.

use super::Matrix;
use super::cofactor_guard::Wanted;
use super::precise::Eliminated;
use crate::layout::{Layout, Packed};
use crate::number::{Float, Mask, Real};

impl<T: Real, const N: usize, L: Layout<T, N>> Matrix<T, N, N, L> {
    /// Returns the inverse, however tiny or huge the matrix or any of its rows or columns is. Its
    /// relative error is within 4ε times the condition number.
    ///
    /// Every element is NaN where [`try_inverse`](Self::try_inverse) gives `None`.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(Mat4::from_translation(Vec3::X).inverse(), Mat4::from_translation(Vec3::NEG_X));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("invert"))]
    pub fn inverse(&self) -> Self {
        self.checked_inverse().0
    }

    /// [`inverse`](Self::inverse) without its guard, up to 4x4.
    ///
    /// It gives the same bits for a matrix that is well conditioned and of ordinary size. With three
    /// nearly parallel columns it loses twice the digits, and a singular matrix gives nonsense.
    #[inline(always)]
    #[must_use]
    pub fn inverse_fast(&self) -> Self {
        if const { N <= 4 } { self.scaled_adjugate(T::recip).0 } else { self.inverse() }
    }

    /// Returns [`inverse`](Self::inverse), and whether it exists: [`try_inverse`] for lanes.
    ///
    /// [`try_inverse`]: Self::try_inverse
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn checked_inverse(&self) -> (Self, T::Mask) {
        let matrix = *self;
        if const { N > 4 } {
            return T::Mask::outlined(
                #[inline(always)]
                move || careful_inverse(matrix.to_layout::<Packed>()),
            );
        }
        let (inverse, determinant) = self.scaled_adjugate(T::recip);
        // A 3x3 inverse comes as rows. Transposed after both paths meet, it costs a normal matrix nothing.
        let rows = {
            #[inline(always)]
            |inverse: Self| if const { N == 3 } { inverse.transpose() } else { inverse }
        };
        let (inverse, exists) = self.suits_cofactors(determinant, Wanted::Inverse).keep_or(
            (rows(inverse), T::Mask::TRUE),
            #[inline(always)]
            move || {
                let (inverse, exists) = careful_inverse(matrix.to_layout::<Packed>());
                (rows(inverse), exists)
            },
        );
        (rows(inverse), exists)
    }
}

impl<T: Float, const N: usize, L: Layout<T, N>> Matrix<T, N, N, L> {
    /// Returns the inverse, or `None` if the matrix is singular to within rounding, has an element
    /// that is not finite, or has an inverse that is out of range.
    ///
    /// It is singular to within rounding if moving each element by ε/2 of itself can bring the
    /// determinant to zero.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(Mat3::from_diagonal(vec3(1.0, 0.0, 1.0)).try_inverse(), None);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn try_inverse(&self) -> Option<Self> {
        let (inverse, exists) = self.checked_inverse();
        exists.then_some(inverse)
    }
}

#[cfg_attr(optimized, inline(always))]
fn careful_inverse<T: Real, const N: usize, L: Layout<T, N>>(
    matrix: Matrix<T, N, N>,
) -> (Matrix<T, N, N, L>, T::Mask) {
    let (inverse, regular) = if const { N <= 4 } {
        let (inverse, determinant) = matrix.scaled_adjugate(T::recip);
        matrix.has_sound_cofactors(determinant, Wanted::Inverse).keep_or(
            (inverse, T::Mask::TRUE),
            #[inline(always)]
            || pivoted_inverse(&matrix),
        )
    } else {
        pivoted_inverse(&matrix)
    };
    let exists = regular & inverse.is_finite();
    (exists.select(inverse, Matrix::<T, N, N>::NAN).to_layout(), exists)
}

#[cfg_attr(optimized, inline(always))]
fn pivoted_inverse<T: Real, const N: usize>(
    matrix: &Matrix<T, N, N>,
) -> (Matrix<T, N, N>, T::Mask) {
    let (inverse, _, enough) = matrix.ordinary_inverse();
    enough.keep_or(
        (inverse + matrix.correction(inverse), T::Mask::TRUE),
        #[inline(always)]
        || Eliminated::new(matrix).inverse(),
    )
}
