//! Gaussian elimination, for large matrices and for those that cofactors get wrong.

use super::{Matrix, build_matrix};
use crate::number::{Mask, Number, Real};
use crate::vector::{Vector, build_vector};

/// A matrix scaled by powers of two so that each row's and column's largest element is near 1.
///
/// Element `[c][r]` of the original is that of `matrix` times `2^(columns[c] + rows[r])`.
pub struct Balanced<T: Real, const N: usize> {
    pub matrix: Matrix<T, N, N>,
    pub columns: Vector<T::Int, N>,
    pub rows: Vector<T::Int, N>,
}

impl<T: Real, const N: usize> Balanced<T, N> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(matrix: Matrix<T, N, N>) -> Self {
        // Working on exponents, no element underflows between the two scalings.
        let of_zero = T::Int::from_i64(-(1 << 20));
        let exponents: Matrix<T::Int, N, N> = build_matrix!(|c| build_vector!(|r| {
            matrix[c][r].cmpeq(T::ZERO).select(of_zero, matrix[c][r].exponent())
        }));
        let columns: Vector<T::Int, N> = build_vector!(|c| exponents[c].max_element());
        let rows: Vector<T::Int, N> = build_vector!(|r| (exponents.row(r) - columns).max_element());
        let matrix =
            build_matrix!(|c| build_vector!(|r| matrix[c][r].ldexp(-(columns[c] + rows[r]))));
        Self { matrix, columns, rows }
    }

    /// Turns the inverse of the balanced matrix into that of the original.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn unbalance_inverse(&self, inverse: Matrix<T, N, N>) -> Matrix<T, N, N> {
        build_matrix!(|c| build_vector!(|r| inverse[c][r].ldexp(-(self.rows[c] + self.columns[r]))))
    }

    /// Turns the determinant of the balanced matrix into that of the original.
    #[inline(always)]
    pub fn unbalance_determinant(&self, determinant: T) -> T {
        determinant.ldexp((self.columns + self.rows).element_sum())
    }
}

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
