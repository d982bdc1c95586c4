//! Determinants and adjugates.

use super::cofactor_guard::Wanted;
use super::precise::Eliminated;
use super::{Matrix, build_matrix};
use crate::layout::{Layout, Packed};
use crate::number::{FloatFormat, Mask, Real};
use crate::vector::Vector;

impl<T: Real, const N: usize, L: Layout<T, N>> Matrix<T, N, N, L> {
    /// Returns the determinant, with a relative error within 4ε times the condition number; NaN
    /// if an element is not finite.
    ///
    /// It leaves the range long before a matrix stops being invertible, so test for that with
    /// [`try_inverse`](Self::try_inverse).
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(Mat3::from_diagonal(vec3(2.0, 3.0, -1.0)).determinant(), -6.0);
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    #[doc(alias("det"))]
    pub fn determinant(&self) -> T {
        let matrix = *self;
        if const { N > 4 } {
            return T::Mask::outlined(
                #[inline(always)]
                move || careful_determinant(matrix.to_layout::<Packed>()),
            );
        }
        let determinant = self.determinant_fast();
        self.suits_cofactors(determinant, Wanted::Determinant).keep_or(
            determinant,
            #[inline(always)]
            move || careful_determinant(matrix.to_layout::<Packed>()),
        )
    }

    /// [`determinant`](Self::determinant) without its guard, up to 4x4.
    ///
    /// It gives the same bits for a matrix that is well conditioned and of ordinary size. With three
    /// nearly parallel columns it loses twice the digits.
    #[inline(always)]
    #[must_use]
    pub fn determinant_fast(&self) -> T {
        if const { N == 3 } {
            return self.cofactors3().1;
        }
        if const { N <= 4 } { self.scaled_adjugate(T::recip).1 } else { self.determinant() }
    }

    /// Returns the transposed matrix of cofactors: the inverse times the determinant, which a
    /// singular matrix has too.
    ///
    /// Its transpose carries a surface's normals along, even under a zero scale.
    ///
    /// ```
    /// # use alinea::*;
    /// let flatten = Mat3::from_diagonal(vec3(1.0, 0.0, 1.0));
    /// assert_eq!(flatten.adjugate().transpose() * vec3(0.6, 0.8, 0.0), vec3(0.0, 0.8, 0.0));
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    #[doc(alias("adjoint", "cofactor", "normal_matrix", "inverseTranspose"))]
    pub fn adjugate(&self) -> Self {
        if const { N <= 4 } {
            let precise = self.precise().adjugate_fast();
            return build_matrix!(|c| precise[c].converted());
        }
        let mut adjugate = Self::ZERO;
        for (c, r) in (0..N * N).map(|i| (i / N, i % N)) {
            let mut reduced = *self;
            (0..N).for_each(|other| reduced[other][c] = T::ZERO);
            reduced[r] = Vector::AXES[c];
            adjugate[c][r] = reduced.determinant();
        }
        adjugate
    }
}

#[cfg_attr(optimized, inline(always))]
fn careful_determinant<T: Real, const N: usize>(matrix: Matrix<T, N, N>) -> T {
    if const { N > 4 } {
        return pivoted_determinant(&matrix);
    }
    let determinant = matrix.determinant_fast();
    matrix.has_sound_cofactors(determinant, Wanted::Determinant).keep_or(
        determinant,
        #[inline(always)]
        || pivoted_determinant(&matrix),
    )
}

#[cfg_attr(optimized, inline(always))]
fn pivoted_determinant<T: Real, const N: usize>(matrix: &Matrix<T, N, N>) -> T {
    let (_, determinant, enough) = matrix.ordinary_inverse();
    // Above this floor, the product of the pivots has not underflowed on the way either.
    let floor = T::splat(T::Element::MIN_POSITIVE).sqrt();
    (enough & determinant.is_finite() & determinant.abs().cmpgt(floor)).keep_or(
        determinant,
        #[inline(always)]
        || matrix.is_finite().select(Eliminated::new(matrix).determinant(), T::NAN),
    )
}
