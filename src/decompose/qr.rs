//! QR decomposition and orthonormalization.

use crate::layout::{Layout, Packed};
use crate::matrix::{Matrix, build_matrix};
use crate::number::{Mask, Real};
use crate::vector::Vector;

/// Returns a rotation and an upper triangular matrix whose product is `matrix`.
///
/// Only the last row can have a negative element on the diagonal. Givens rotations, unlike the
/// method of Gram and Schmidt, need no fallback for columns that depend on each other.
#[cfg_attr(optimized, inline(always))]
pub fn rotation_and_triangle<T: Real, const C: usize, const R: usize>(
    matrix: Matrix<T, C, R>,
) -> (Matrix<T, R, R>, Matrix<T, C, R>) {
    let mut rows = matrix.transpose();
    let mut rotation = Matrix::<T, R, R>::IDENTITY;
    for c in 0..C {
        for r in c + 1..R {
            let pair = Vector::<T, 2>::new(rows[c][c], rows[r][c]).leveled();
            let length = pair.length_fast();
            let [cos, sin] = length.cmpeq(T::ZERO).select(Vector::X, pair / length).to_array();
            rows.turn_columns(c, r, sin, cos);
            rotation.turn_columns(c, r, sin, cos);
            rows[r][c] = T::ZERO;
        }
    }
    (rotation, rows.transpose())
}

impl<T: Real, const C: usize, const R: usize, L: Layout<T, R>> Matrix<T, C, R, L> {
    /// Returns a square orthogonal `q`, and an upper triangular `r` with no negative element on
    /// its diagonal, such that `self` is `q * r`.
    ///
    /// The matrix may have any shape and rank. An element that is not finite gives NaN throughout.
    ///
    /// ```
    /// # use alinea::*;
    /// let m = mat2(vec2(0.6, 0.8), vec2(1.0, 0.0));
    /// let (q, r) = m.qr();
    /// assert!((q * r).abs_diff_eq(m, 1e-6));
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn qr(&self) -> (Matrix<T, R, R, L>, Self) {
        let matrix = self.to_layout::<Packed>();
        let (q, r) = T::Mask::outlined(
            #[inline(always)]
            move || {
                let (mut q, mut r): (_, Matrix<T, C, R>) =
                    rotation_and_triangle(build_matrix!(|c| matrix[c].leveled()));
                if C >= R {
                    let sign = r[R - 1][R - 1].cmplt(T::ZERO).select(T::NEG_ONE, T::ONE);
                    q[R - 1] *= sign;
                    for c in R - 1..C {
                        r[c][R - 1] *= sign;
                    }
                }
                let r: Matrix<T, C, R> = build_matrix!(|c| r[c] * matrix[c].level());
                matrix.is_finite().select((q, r), (Matrix::NAN, Matrix::NAN))
            },
        );
        (q.to_layout(), r.to_layout())
    }

    /// Makes each column a unit vector at a right angle to those before it, keeping the first
    /// one's direction: the leading columns of `q` in [`qr`](Self::qr).
    ///
    /// A column that is zero or depends on those before it gives way to some direction that fits.
    /// The rotation that is nearest in all columns alike comes from [`polar`](Self::polar).
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn orthonormalize(&self) -> Self {
        const { assert!(C <= R, "more columns than rows cannot all be at right angles") };
        let (q, _) = self.qr();
        build_matrix!(|c| q[c])
    }
}
