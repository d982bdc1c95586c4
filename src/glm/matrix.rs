//! GLSL's matrix functions, and GLM's inverses, rows and columns.

use crate::layout::{Layout, SmallLayout};
use crate::matrix::build_matrix;
use crate::number::{Number, Real, Scalar};
use crate::{Affine, Matrix, Quaternion, Vector};

/// A square matrix or a quaternion.
pub trait Invertible: Copy {
    /// See [`inverse`].
    fn inverted(self) -> Self;
}

impl<T: Real, const N: usize, L: Layout<T, N>> Invertible for Matrix<T, N, N, L> {
    #[inline(always)]
    fn inverted(self) -> Self {
        self.inverse()
    }
}

impl<T: Real, L: Layout<T, 4>> Invertible for Quaternion<T, L> {
    #[inline(always)]
    fn inverted(self) -> Self {
        self.inverse()
    }
}

/// A 3x3 or 4x4 matrix, which can hold an affine transform.
pub trait Homogeneous: Copy {
    /// See [`affine_inverse`].
    fn affine_inverted(self) -> Self;
}

macro_rules! homogeneous {
    ($($H:literal holds $N:literal by $from:ident),+) => {$(
        impl<T: Real, L: SmallLayout<T>> Homogeneous for Matrix<T, $H, $H, L> {
            #[inline(always)]
            fn affine_inverted(self) -> Self {
                Affine::<T, $N, L>::$from(self).inverse().into()
            }
        }
    )+};
}
homogeneous!(3 holds 2 by from_mat3, 4 holds 3 by from_mat4);

/// Returns the identity matrix or quaternion: `glm::identity::<mat4>()`.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn identity<M: Identity>() -> M {
    M::default()
}

/// A matrix or a quaternion, whose default is the identity.
pub trait Identity: Default {}

impl<T: Number, const C: usize, const R: usize, L: Layout<T, R>> Identity for Matrix<T, C, R, L> {}
impl<T: Number, L: Layout<T, 4>> Identity for Quaternion<T, L> {}

/// Returns the inverse of a matrix or a quaternion; NaN where it has none.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn inverse<M: Invertible>(m: M) -> M {
    m.inverted()
}

/// Returns the inverse, taking the last row to be that of the identity; NaN where there is none.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn affine_inverse<M: Homogeneous>(m: M) -> M {
    m.affine_inverted()
}

/// Returns the transpose of the inverse, which transforms normals; NaN where there is none.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn inverse_transpose<T: Real, const N: usize, L: Layout<T, N>>(
    m: Matrix<T, N, N, L>,
) -> Matrix<T, N, N, L> {
    m.inverse().transpose()
}

/// Returns the determinant.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn determinant<T: Real, const N: usize, L: Layout<T, N>>(m: Matrix<T, N, N, L>) -> T {
    m.determinant()
}

/// Exchanges rows and columns.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn transpose<T: Scalar, const C: usize, const R: usize, L: Layout<T, R> + Layout<T, C>>(
    m: Matrix<T, C, R, L>,
) -> Matrix<T, R, C, L> {
    m.transpose()
}

/// Multiplies element by element.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn matrix_comp_mult<T: Number, const C: usize, const R: usize, L: Layout<T, R>>(
    x: Matrix<T, C, R, L>,
    y: Matrix<T, C, R, L>,
) -> Matrix<T, C, R, L> {
    build_matrix!(|i| x[i] * y[i])
}

/// Returns the matrix whose column `i` is `column * row[i]`.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn outer_product<T: Number, const C: usize, const R: usize, L: Layout<T, R> + Layout<T, C>>(
    column: Vector<T, R, L>,
    row: Vector<T, C, L>,
) -> Matrix<T, C, R, L> {
    column.outer_product(row)
}

/// Returns a column. Panics unless `index < C`.
#[cfg_attr(optimized, inline(always))]
#[must_use]
#[track_caller]
pub fn column<T: Scalar, const C: usize, const R: usize, L: Layout<T, R>>(
    m: Matrix<T, C, R, L>,
    index: usize,
) -> Vector<T, R, L> {
    m.col(index)
}

/// Returns a row. Panics unless `index < R`.
#[cfg_attr(optimized, inline(always))]
#[must_use]
#[track_caller]
pub fn row<T: Scalar, const C: usize, const R: usize, L: Layout<T, R> + Layout<T, C>>(
    m: Matrix<T, C, R, L>,
    index: usize,
) -> Vector<T, C, L> {
    m.row(index)
}

/// Returns `m` with one column replaced. Panics unless `index < C`.
#[cfg_attr(optimized, inline(always))]
#[must_use]
#[track_caller]
pub fn with_column<T: Scalar, const C: usize, const R: usize, L: Layout<T, R>>(
    mut m: Matrix<T, C, R, L>,
    index: usize,
    column: Vector<T, R, L>,
) -> Matrix<T, C, R, L> {
    m[index] = column;
    m
}

/// Returns `m` with one row replaced. Panics unless `index < R`.
#[cfg_attr(optimized, inline(always))]
#[must_use]
#[track_caller]
pub fn with_row<T: Scalar, const C: usize, const R: usize, L: Layout<T, R> + Layout<T, C>>(
    m: Matrix<T, C, R, L>,
    index: usize,
    row: Vector<T, C, L>,
) -> Matrix<T, C, R, L> {
    with_column(m.transpose(), index, row).transpose()
}
