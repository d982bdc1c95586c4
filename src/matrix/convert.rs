//! Conversions to arrays, other shapes, other scalars and other layouts.

use super::{Matrix, build_matrix};
use crate::forward::convert;
use crate::layout::{Layout, Packed};
use crate::number::{Cast, Number, Primitive, Scalar};
use crate::vector::{Vector, build_vector, for_each_index};

impl<T: Scalar, const C: usize, const R: usize, L: Layout<T, R>> Matrix<T, C, R, L> {
    /// Returns the matrix with these columns.
    #[inline(always)]
    #[must_use]
    pub const fn from_cols_array_2d(columns: &[[T; R]; C]) -> Self {
        build_matrix!(|c| Vector::from_array(columns[c]))
    }

    /// Returns the columns as arrays.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(Mat2::IDENTITY.to_cols_array_2d(), [[1.0, 0.0], [0.0, 1.0]]);
    /// ```
    #[inline(always)]
    #[must_use]
    pub const fn to_cols_array_2d(&self) -> [[T; R]; C] {
        let (mut columns, mut c) = ([[T::ZERO; R]; C], 0);
        while c < C {
            columns[c] = self.columns[c].to_array();
            c += 1;
        }
        columns
    }

    /// Reads the first `C * R` values, column by column. Panics if there are fewer.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(Mat2::from_cols_slice(&[1.0, 2.0, 3.0, 4.0]).y_axis, vec2(3.0, 4.0));
    /// ```
    #[inline(always)]
    #[must_use]
    #[track_caller]
    #[doc(alias("make_mat4", "from_column_slice"))]
    pub const fn from_cols_slice(slice: &[T]) -> Self {
        assert!(slice.len() >= C * R, "the slice is shorter than the matrix");
        build_matrix!(|c| build_vector!(|r| slice[c * R + r]))
    }

    /// Writes `C * R` values, column by column. Panics if `slice` is shorter.
    #[inline(always)]
    #[track_caller]
    pub const fn write_cols_to_slice(&self, slice: &mut [T]) {
        assert!(slice.len() >= C * R, "the slice is shorter than the matrix");
        // With debug assertions, `copy_from_slice` keeps both sides in memory.
        for_each_index!(c < C => for_each_index!(r < R => slice[c * R + r] = self.columns[c].as_array()[r]));
    }

    /// Returns the same elements in the layout `M`. `From` does this too.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub const fn to_layout<M: Layout<T, R>>(self) -> Matrix<T, C, R, M> {
        build_matrix!(|c| self.columns[c].to_layout())
    }

    /// Applies `function` to each element.
    #[inline(always)]
    #[must_use]
    pub fn map<U: Scalar>(self, mut function: impl FnMut(T) -> U) -> Matrix<U, C, R, L>
    where
        L: Layout<U, R>,
    {
        build_matrix!(|c| build_vector!(|r| function(self.columns[c][r])))
    }
}

impl<T: Number, const C: usize, const R: usize, L: Layout<T, R>> Matrix<T, C, R, L> {
    /// Converts each element as `as` does.
    #[inline(always)]
    #[must_use]
    pub fn cast<P: Primitive>(self) -> Matrix<Cast<T, P>, C, R, L>
    where
        L: Layout<Cast<T, P>, R>,
    {
        build_matrix!(|c| self.columns[c].cast::<P>())
    }

    /// Returns the upper left `D` columns and `S` rows, with the identity's elements where `self`
    /// has none, as GLSL's `mat4(mat3)` does.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(Mat3::IDENTITY.resize::<4, 4>(), Mat4::IDENTITY);
    /// ```
    #[inline(always)]
    #[must_use]
    pub const fn resize<const D: usize, const S: usize>(self) -> Matrix<T, D, S, L>
    where
        L: Layout<T, S>,
    {
        build_matrix!(|c| build_vector!(|r| match (c < C && r < R, c == r) {
            (true, _) => self.columns[c].as_array()[r],
            (false, true) => T::ONE,
            (false, false) => T::ZERO,
        }))
    }
}

macro_rules! flat_arrays {
    ($($C:literal x $R:literal),+) => {$(
        impl<T: Scalar, L: Layout<T, $R>> Matrix<T, $C, $R, L> {
            /// Reads the elements column by column.
            #[inline(always)]
            #[must_use]
            pub const fn from_cols_array(elements: &[T; $C * $R]) -> Self {
                Self::from_cols_slice(elements)
            }

            /// Returns the elements column by column.
            #[inline(always)]
            #[must_use]
            pub const fn to_cols_array(&self) -> [T; $C * $R] {
                let mut elements = [T::ZERO; $C * $R];
                self.write_cols_to_slice(&mut elements);
                elements
            }
        }
    )+};
}
flat_arrays!(2 x 2, 2 x 3, 2 x 4, 3 x 2, 3 x 3, 3 x 4, 4 x 2, 4 x 3, 4 x 4, 6 x 6, 9 x 9);

convert!(
    [T: Scalar, const C: usize, const R: usize, L: Layout<T, R>]
    |columns: [[T; R]; C]| -> Matrix<T, C, R, L> { Self::from_cols_array_2d(&columns) }
);
convert!(
    [T: Scalar, const C: usize, const R: usize, L: Layout<T, R>]
    |matrix: Matrix<T, C, R, L>| -> [[T; R]; C] { matrix.to_cols_array_2d() }
);
convert!(
    [const C: usize, const R: usize, L: Layout<f32, R> + Layout<f64, R>]
    |matrix: Matrix<f32, C, R, L>| -> Matrix<f64, C, R, L> { matrix.cast::<f64>() }
);

macro_rules! as_flat_array {
    ($([$($generics:tt)*] $N:literal $L:ty;)+) => {$(
        impl<T: Primitive, $($generics)*> AsRef<[T; $N * $N]> for Matrix<T, $N, $N, $L> {
            #[inline(always)]
            fn as_ref(&self) -> &[T; $N * $N] {
                bytemuck::cast_ref(self)
            }
        }

        impl<T: Primitive, $($generics)*> AsMut<[T; $N * $N]> for Matrix<T, $N, $N, $L> {
            #[inline(always)]
            fn as_mut(&mut self) -> &mut [T; $N * $N] {
                bytemuck::cast_mut(self)
            }
        }
    )+};
}
// Aligned columns of three have padding between them.
as_flat_array! {
    [L: Layout<T, 2>] 2 L;
    [] 3 Packed;
    [L: Layout<T, 4>] 4 L;
}
