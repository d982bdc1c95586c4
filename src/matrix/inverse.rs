//! Inverses.

use super::cofactor::crossed_columns;
use super::cofactor_guard::Wanted;
use super::precise::Eliminated;
use super::{Matrix, build_matrix};
use crate::layout::{Layout, Packed};
use crate::number::quad::is_caller_optimized;
use crate::number::{Float, Mask, Real};
use crate::vector::Vector;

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
        if const { N == 3 && Vector::<T, N, L>::FILLS_REGISTER } && is_caller_optimized::<T>() {
            let (rows, exists) = self.inverse_rows(Vector::padded);
            let transposed: Self = build_matrix!(|r| rows[r].unpadded());
            return (transposed.transpose(), exists);
        }
        if const { N == 3 } {
            let (rows, exists) = self.inverse_rows(Clone::clone);
            let transposed: Self = build_matrix!(|r| rows[r]);
            return (transposed.transpose(), exists);
        }
        let (inverse, determinant) = self.scaled_adjugate(T::recip);
        self.suits_cofactors(determinant, Wanted::Inverse).keep_or(
            (inverse, T::Mask::TRUE),
            #[inline(always)]
            move || careful_inverse(matrix.to_layout::<Packed>()),
        )
    }

    /// Returns [`inverse_fast`](Self::inverse_fast), and whether a quick test finds it sound.
    #[inline(always)]
    pub(crate) fn quick_inverse(&self) -> (Self, T::Mask) {
        if const { N > 4 } {
            return self.checked_inverse();
        }
        let (inverse, determinant) = self.scaled_adjugate(T::recip);
        (inverse, self.suits_cofactors(determinant, Wanted::Inverse))
    }

    /// Returns the rows of a 3x3 inverse, each in the form that `working` gives a vector.
    ///
    /// They are scaled after both paths meet, which keeps them in their registers. A normal matrix
    /// then needs no transposition at all.
    #[inline(always)]
    fn inverse_rows<const W: usize, M: Layout<T, W>>(
        &self,
        working: impl Fn(&Vector<T, N, L>) -> Vector<T, W, M>,
    ) -> ([Vector<T, W, M>; 3], T::Mask) {
        let matrix = *self;
        let (rows, determinant) =
            crossed_columns(&[working(&self[0]), working(&self[1]), working(&self[2])]);
        let (rows, factor, exists) = self.suits_cofactors(determinant, Wanted::Inverse).keep_or(
            (rows, determinant.recip(), T::Mask::TRUE),
            #[inline(always)]
            move || {
                let (inverse, exists) = careful_inverse::<T, N, L>(matrix.to_layout());
                let rows = inverse.transpose();
                ([working(&rows[0]), working(&rows[1]), working(&rows[2])], T::ONE, exists)
            },
        );
        ([rows[0] * factor, rows[1] * factor, rows[2] * factor], exists)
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
