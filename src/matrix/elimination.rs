//! Gaussian elimination, for large matrices and for those that cofactors get wrong.

use super::{Matrix, build_matrix};
use crate::number::{Mask, Real};
use crate::vector::Vector;

/// Solves `matrix * x = right` with partial pivoting, and returns `x` and the determinant.
///
/// A zero pivot gives a determinant of zero, and an `x` that is not finite.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn eliminate<T: Real, const N: usize, const K: usize>(
    matrix: Matrix<T, N, N>,
    right: Matrix<T, K, N>,
) -> (Matrix<T, K, N>, T) {
    let (mut rows, mut solved) = (matrix.transpose(), right.transpose());
    let mut determinant = T::ONE;
    for k in 0..N {
        for r in k + 1..N {
            let larger = rows[r][k].abs().cmpgt(rows[k][k].abs());
            (rows[k], rows[r]) = larger.select((rows[r], rows[k]), (rows[k], rows[r]));
            (solved[k], solved[r]) = larger.select((solved[r], solved[k]), (solved[k], solved[r]));
            determinant = larger.select(-determinant, determinant);
        }
        let (pivot_row, pivot_solved) = (rows[k], solved[k]);
        let pivot = pivot_row[k];
        determinant *= pivot;
        let divisor = pivot.cmpeq(T::ZERO).select(T::ONE, pivot);
        for r in k + 1..N {
            let factor = rows[r][k] / divisor;
            rows[r] -= pivot_row * factor;
            solved[r] -= pivot_solved * factor;
        }
    }
    for from_end in 0..N {
        let k = N - 1 - from_end;
        let mut remainder = solved[k];
        for c in k + 1..N {
            remainder -= solved[c] * rows[k][c];
        }
        solved[k] = remainder / rows[k][k];
    }
    (solved.transpose(), determinant)
}

impl<T: Real, const N: usize> Matrix<T, N, N> {
    /// Returns the sum of magnitudes in each column.
    #[inline(always)]
    pub(super) fn column_norms(&self) -> Vector<T, N> {
        let magnitudes: Self = build_matrix!(|r| self.row(r).abs());
        magnitudes.combine([])
    }
}
