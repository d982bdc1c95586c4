//! Reading and writing rows, minors and single elements of a column-major matrix.

use super::{Matrix, build_matrix};
use crate::layout::{Layout, SmallLayout, Takes};
use crate::number::{Number, Real, Scalar, Signed};
use crate::vector::{Vector, build_vector};

impl<T: Scalar, const C: usize, const R: usize, L: Layout<T, R>> Matrix<T, C, R, L> {
    /// Reads the first `C * R` values, row by row. Panics if there are fewer.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(Mat2::from_rows_slice(&[1.0, 2.0, 3.0, 4.0]).y_axis, vec2(2.0, 4.0));
    /// ```
    #[inline(always)]
    #[must_use]
    #[track_caller]
    #[doc(alias("from_row_slice"))]
    pub const fn from_rows_slice(slice: &[T]) -> Self {
        assert!(slice.len() >= C * R, "the slice is shorter than the matrix");
        build_matrix!(|c| build_vector!(|r| slice[r * C + c]))
    }

    /// Replaces a row. Panics unless `index < R`.
    #[inline(always)]
    #[track_caller]
    pub fn set_row(&mut self, index: usize, row: Vector<T, C, L>)
    where
        L: Layout<T, C>,
    {
        for c in 0..C {
            self[c][index] = row[c];
        }
    }

    /// Returns the matrix without one column and one row; `M` is one less than either size.
    #[inline(always)]
    #[track_caller]
    fn without<const M: usize>(&self, column: usize, row: usize) -> Matrix<T, M, M, L>
    where
        L: Layout<T, M>,
    {
        assert!(column < C && row < R, "the matrix has no such column or row");
        build_matrix!(|c| build_vector!(|r| {
            self[c + usize::from(c >= column)][r + usize::from(r >= row)]
        }))
    }
}

macro_rules! by_rows {
    ($($N:literal ($($row:ident),+))+) => {$(
        impl<T: Scalar, const C: usize, L: Layout<T, $N> + Layout<T, C>> Matrix<T, C, $N, L> {
            /// Returns the matrix with these rows.
            #[inline(always)]
            #[must_use]
            pub const fn from_rows($($row: Vector<T, C, L>),+) -> Self {
                Matrix::from_columns([$($row),+]).transpose()
            }
        }

        impl<T: Scalar, L: Layout<T, $N>> Matrix<T, $N, $N, L> {
            /// Reads the elements row by row.
            #[inline(always)]
            #[must_use]
            pub const fn from_rows_array(elements: &[T; $N * $N]) -> Self {
                Self::from_rows_slice(elements)
            }

            /// Returns the elements row by row.
            #[inline(always)]
            #[must_use]
            pub const fn to_rows_array(&self) -> [T; $N * $N] {
                self.transpose().to_cols_array()
            }
        }
    )+};
}
by_rows!(2 (row0, row1) 3 (row0, row1, row2) 4 (row0, row1, row2, row3));

impl<T: Scalar, L: SmallLayout<T>> Matrix<T, 2, 2, L> {
    /// Returns `matrix` without one column and one row. Panics unless both are below 3.
    #[inline(always)]
    #[must_use]
    #[track_caller]
    pub fn from_mat3_minor(matrix: Matrix<T, 3, 3, L>, column: usize, row: usize) -> Self {
        matrix.without::<2>(column, row)
    }
}

impl<T: Scalar, L: SmallLayout<T>> Matrix<T, 3, 3, L> {
    /// Returns `matrix` without one column and one row. Panics unless both are below 4.
    #[inline(always)]
    #[must_use]
    #[track_caller]
    pub fn from_mat4_minor<M: SmallLayout<T>>(
        matrix: Matrix<T, 4, 4, M>,
        column: usize,
        row: usize,
    ) -> Self
    where
        Self: Takes<M>,
    {
        let matrix = matrix.to_layout::<L>();
        matrix.without::<3>(column, row)
    }
}

impl<T: Number, const C: usize, const R: usize, L: Layout<T, R>> Matrix<T, C, R, L> {
    /// Multiplies on the right by the rotation that turns the axis `from` towards `towards`.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn turn_columns(&mut self, from: usize, towards: usize, sin: T, cos: T) {
        let (a, b) = (self[from], self[towards]);
        (self[from], self[towards]) = (a * cos + b * sin, b * cos - a * sin);
    }
}

impl<T: Signed, const C: usize, const R: usize, L: Layout<T, R>> Matrix<T, C, R, L> {
    /// Returns the magnitude of each element.
    #[inline(always)]
    #[must_use]
    pub fn abs(&self) -> Self {
        build_matrix!(|c| self[c].abs())
    }
}

impl<T: Real, const C: usize, const R: usize, L: Layout<T, R>> Matrix<T, C, R, L> {
    /// Returns the reciprocal of each element, which is not the inverse. Zero gives infinity.
    #[inline(always)]
    #[must_use]
    pub fn recip(&self) -> Self {
        build_matrix!(|c| self[c].recip())
    }
}
