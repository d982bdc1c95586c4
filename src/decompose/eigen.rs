//! Eigenvalues and eigenvectors of symmetric matrices.

use super::jacobi::{MOST_SWEEPS, Pair, is_graded, leveled, lifted, sin_cos, sort_columns};
use crate::layout::{Layout, Packed};
use crate::matrix::Matrix;
use crate::number::{Mask, Real, repeat_while};
use crate::vector::Vector;

impl<T: Real, const N: usize, L: Layout<T, N>> Matrix<T, N, N, L> {
    /// Returns the eigenvalues in ascending order, and a rotation whose columns are their
    /// eigenvectors: `self` is `vectors * from_diagonal(values) * vectors.transpose()`.
    ///
    /// Eigenvalues may repeat, and the matrix may have any scale. Each is right to a few ulp of
    /// the largest, and a block that is far smaller than the rest is still diagonalized. A matrix
    /// that is not symmetric counts as its mean with its transpose. An element that is not finite
    /// gives NaN throughout.
    ///
    /// ```
    /// use alinea::{Mat2, vec2};
    ///
    /// let (values, _) = Mat2::from_cols_array(&[2.0, 1.0, 1.0, 2.0]).symmetric_eigen();
    /// assert_eq!(values, vec2(1.0, 3.0));
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn symmetric_eigen(&self) -> (Vector<T, N, L>, Self) {
        let matrix = self.to_layout::<Packed>();
        let (values, vectors) = T::Mask::outlined(
            #[inline(always)]
            move || eigen(matrix),
        );
        (values.to_layout(), vectors.to_layout())
    }
}

#[cfg_attr(optimized, inline(always))]
fn eigen<T: Real, const N: usize>(original: Matrix<T, N, N>) -> (Vector<T, N>, Matrix<T, N, N>) {
    let (matrix, level) = leveled(original);
    let (values, vectors) = diagonalize::<T, N, false>(matrix);
    let (mut values, vectors, level) = (!is_graded(&original, level, values)).keep_or(
        (values, vectors, level),
        #[inline(always)]
        move || {
            let (matrix, level) = lifted(&original, level);
            let (values, vectors) = diagonalize::<T, N, true>(matrix);
            (values, vectors, level)
        },
    );
    let mut vectors = [vectors];
    sort_columns(&mut values, &mut vectors);
    original.is_finite().select((values * level, vectors[0]), (Vector::NAN, Matrix::NAN))
}

/// Returns the eigenvalues in any order, and their vectors. Unless `GRADED`, `matrix` is leveled.
#[cfg_attr(optimized, inline(always))]
fn diagonalize<T: Real, const N: usize, const GRADED: bool>(
    matrix: Matrix<T, N, N>,
) -> (Vector<T, N>, Matrix<T, N, N>) {
    let (diagonalized, vectors) = repeat_while(
        MOST_SWEEPS,
        ((matrix + matrix.transpose()) * T::from_f64(0.5), Matrix::IDENTITY),
        #[inline(always)]
        |(matrix, _)| is_coupled::<T, N, GRADED>(&matrix),
        #[inline(always)]
        |(matrix, vectors)| sweep::<T, N, GRADED>(matrix, vectors),
    );
    (diagonalized.diagonal(), vectors)
}

/// Returns the pair of two axes, and whether it is coupled.
#[inline(always)]
fn pair<T: Real, const N: usize, const GRADED: bool>(
    matrix: &Matrix<T, N, N>,
    p: usize,
    q: usize,
) -> (Pair<T>, T::Mask) {
    let pair = Pair { first: matrix[p][p], second: matrix[q][q], coupling: matrix[p][q] };
    (pair, if GRADED { pair.is_coupled_at_any_scale() } else { pair.is_coupled() })
}

#[cfg_attr(optimized, inline(always))]
fn is_coupled<T: Real, const N: usize, const GRADED: bool>(matrix: &Matrix<T, N, N>) -> T::Mask {
    let mut any = T::Mask::FALSE;
    for p in 0..N {
        for q in p + 1..N {
            any = any | pair::<T, N, GRADED>(matrix, p, q).1;
        }
    }
    any
}

#[cfg_attr(optimized, inline(always))]
fn sweep<T: Real, const N: usize, const GRADED: bool>(
    mut matrix: Matrix<T, N, N>,
    mut vectors: Matrix<T, N, N>,
) -> (Matrix<T, N, N>, Matrix<T, N, N>) {
    for p in 0..N {
        for q in p + 1..N {
            let (pair, is_coupled) = pair::<T, N, GRADED>(&matrix, p, q);
            let tan =
                is_coupled.select(if GRADED { pair.leveled() } else { pair }.tangent(), T::ZERO);
            let (sin, cos) = sin_cos(tan);
            vectors.turn_columns(p, q, sin, cos);
            matrix.turn_columns(p, q, sin, cos);
            // Symmetry gives the two rows, and a closed form the four elements where they cross.
            for c in 0..N {
                (matrix[c][p], matrix[c][q]) = (matrix[p][c], matrix[q][c]);
            }
            (matrix[p][p], matrix[p][q]) = (pair.first + tan * pair.coupling, T::ZERO);
            (matrix[q][q], matrix[q][p]) = (pair.second - tan * pair.coupling, T::ZERO);
        }
    }
    (matrix, vectors)
}
