//! Constructors and constants.

use super::{Matrix, build_matrix};
use crate::layout::{Layout, Takes};
use crate::number::{Number, Real, Scalar};
use crate::vector::{Vector, build_vector};

impl<T: Scalar, const C: usize, const R: usize, L: Layout<T, R>> Matrix<T, C, R, L> {
    /// All zeros.
    pub const ZERO: Self = Self::from_columns([Vector::ZERO; C]);

    /// Returns the matrix whose elements are `element(column, row)`.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(IMat2::from_fn(|column, row| (10 * column + row) as i32).y_axis, ivec2(10, 11));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn from_fn(mut element: impl FnMut(usize, usize) -> T) -> Self {
        build_matrix!(|c| build_vector!(|r| element(c, r)))
    }
}

impl<T: Number, const C: usize, const R: usize, L: Layout<T, R>> Matrix<T, C, R, L> {
    /// Ones on the diagonal, and zeros elsewhere.
    pub const IDENTITY: Self =
        build_matrix!(|c| build_vector!(|r| if c == r { T::ONE } else { T::ZERO }));
}

impl<T: Real, const C: usize, const R: usize, L: Layout<T, R>> Matrix<T, C, R, L> {
    /// NaN in every element.
    pub const NAN: Self = Self::from_columns([Vector::NAN; C]);
}

impl<T: Scalar, const N: usize, L: Layout<T, N>> Matrix<T, N, N, L> {
    /// Returns the matrix with this diagonal, and zeros elsewhere.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(Mat2::from_diagonal(vec2(2.0, 3.0)) * Vec2::ONE, vec2(2.0, 3.0));
    /// ```
    #[inline(always)]
    #[must_use]
    pub const fn from_diagonal<M: Layout<T, N>>(diagonal: Vector<T, N, M>) -> Self
    where
        Self: Takes<M>,
    {
        let diagonal = diagonal.to_layout::<L>();
        build_matrix!(|c| build_vector!(|r| if c == r { diagonal.as_array()[c] } else { T::ZERO }))
    }

    /// Returns the diagonal.
    #[inline(always)]
    #[must_use]
    pub const fn diagonal(&self) -> Vector<T, N, L> {
        build_vector!(|i| self.columns[i].as_array()[i])
    }
}

macro_rules! from_cols {
    ($($C:literal ($($axis:ident),+))+) => {$(
        impl<T: Scalar, const R: usize, L: Layout<T, R>> Matrix<T, $C, R, L> {
            /// Returns the matrix with these columns.
            #[inline(always)]
            #[must_use]
            pub const fn from_cols($($axis: Vector<T, R, L>),+) -> Self {
                Self::from_columns([$($axis),+])
            }
        }
    )+};
}
from_cols!(2 (x_axis, y_axis) 3 (x_axis, y_axis, z_axis) 4 (x_axis, y_axis, z_axis, w_axis));
