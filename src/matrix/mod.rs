//! Column-major matrices of any shape, scalar and layout.

// The reference lists methods in the order of these modules: the everyday ones first.
mod construct;

mod inverse;

mod determinant;

mod convert;
pub(crate) mod product;
mod rows;

mod balance;
mod cofactor;
mod cofactor_guard;
mod elimination;
mod fields;
mod operators;
pub(crate) mod precise;

pub use fields::{Axes2, Axes3, Axes4};

use core::fmt::{self, Debug, Display, Formatter};

use crate::forward::value_traits;
use crate::layout::{Layout, Packed, Takes};
use crate::number::{Blend, Mask, Number, Real, Scalar, visit_fields};
use crate::vector::format::write_name;
use crate::vector::{Vector, build_vector, display_list, for_each_index};

/// `C` columns of `R` values of `T`, each a [`Vector`] in the layout `L`. Most code names an alias
/// such as [`Mat4`](crate::Mat4).
///
/// Vectors are columns, so `a * b * v` applies `b` first. `m[c]` is a column, and `m[c][r]` an
/// element. With 2, 3 or 4 columns, they are also the fields `x_axis` to `w_axis`.
#[cfg_attr(
    feature = "zerocopy",
    derive(zerocopy::FromBytes, zerocopy::Immutable, zerocopy::KnownLayout)
)]
#[repr(C)]
pub struct Matrix<T: Scalar, const C: usize, const R: usize, L: Layout<T, R> = Packed> {
    columns: [Vector<T, R, L>; C],
}

/// Builds a matrix from an expression in the column's index. See [`build_vector`].
macro_rules! build_matrix {
    (|$c:ident| $column:expr) => {{
        let mut columns = [$crate::Vector::ZERO; _];
        let mut $c = 0;
        while $c < $crate::vector::count(&columns) {
            columns[$c] = $column;
            $c += 1;
        }
        $crate::Matrix::from_columns(columns)
    }};
}
pub(crate) use build_matrix;

impl<T: Scalar, const C: usize, const R: usize, L: Layout<T, R>> Matrix<T, C, R, L> {
    /// Returns the matrix with these columns.
    #[inline(always)]
    #[must_use]
    pub const fn from_columns(columns: [Vector<T, R, L>; C]) -> Self {
        Self { columns }
    }

    /// Borrows the columns.
    #[inline(always)]
    #[must_use]
    pub const fn columns(&self) -> &[Vector<T, R, L>; C] {
        &self.columns
    }

    #[cfg(feature = "batch")]
    #[inline(always)]
    pub(crate) const fn columns_mut(&mut self) -> &mut [Vector<T, R, L>; C] {
        &mut self.columns
    }

    /// Returns a column. Panics unless `index < C`.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(Mat4::from_translation(Vec3::X).col(3), vec4(1.0, 0.0, 0.0, 1.0));
    /// ```
    #[inline(always)]
    #[must_use]
    #[track_caller]
    #[doc(alias("column"))]
    pub const fn col(&self, index: usize) -> Vector<T, R, L> {
        self.columns[index]
    }

    /// Borrows a column mutably. Panics unless `index < C`.
    #[inline(always)]
    #[must_use]
    #[track_caller]
    pub const fn col_mut(&mut self, index: usize) -> &mut Vector<T, R, L> {
        &mut self.columns[index]
    }

    /// Returns a row. Panics unless `index < R`.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(mat2(vec2(1.0, 2.0), vec2(3.0, 4.0)).row(0), vec2(1.0, 3.0));
    /// ```
    #[inline(always)]
    #[must_use]
    #[track_caller]
    pub const fn row(&self, index: usize) -> Vector<T, C, L>
    where
        L: Layout<T, C>,
    {
        build_vector!(|c| self.columns[c].as_array()[index])
    }

    /// Returns the matrix whose columns are the rows of `self`.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(mat2(vec2(1.0, 2.0), vec2(3.0, 4.0)).transpose().x_axis, vec2(1.0, 3.0));
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub const fn transpose(&self) -> Matrix<T, R, C, L>
    where
        L: Layout<T, C>,
    {
        if const { T::HAS_REGISTER && <L as Layout<T, R>>::IS_ALIGNED } {
            let whole: Self = build_matrix!(|c| self.columns[c].joined());
            return build_matrix!(|r| whole.row(r));
        }
        let mut rows = Matrix::<T, R, C, L>::ZERO;
        for_each_index!(c < C => for_each_index!(r < R => {
            rows.columns[r].as_mut_array()[c] = self.columns[c].as_array()[r]
        }));
        rows
    }
}

impl<T: Real, const C: usize, const R: usize, L: Layout<T, R>> Matrix<T, C, R, L> {
    /// Tests whether no element is infinite or NaN.
    #[inline(always)]
    #[must_use]
    pub fn is_finite(&self) -> T::Mask {
        let columns: Vector<T::Mask, C> = build_vector!(|c| self.columns[c].is_finite());
        columns.all()
    }

    /// Tests whether any element is NaN.
    #[inline(always)]
    #[must_use]
    pub fn is_nan(&self) -> T::Mask {
        let columns: Vector<T::Mask, C> = build_vector!(|c| self.columns[c].is_nan());
        columns.any()
    }

    /// Tests whether every element is within `max_abs_diff` of `other`'s. NaN never is.
    #[inline(always)]
    #[must_use]
    pub fn abs_diff_eq(&self, other: Self, max_abs_diff: T) -> T::Mask {
        let columns: Vector<T::Mask, C> =
            build_vector!(|c| self.columns[c].abs_diff_eq(other.columns[c], max_abs_diff));
        columns.all()
    }
}

impl<T: Scalar, const C: usize, const R: usize, L: Layout<T, R>> Takes<L> for Matrix<T, C, R, L> {}

value_traits!(
    [T: Scalar, const C: usize, const R: usize, L: Layout<T, R>] Matrix<T, C, R, L>,
    |m| &m.columns
);

impl<T: Number, const C: usize, const R: usize, L: Layout<T, R>> Default for Matrix<T, C, R, L> {
    /// Returns the identity.
    #[inline(always)]
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl<T: Scalar, const C: usize, const R: usize, L: Layout<T, R>> Blend for Matrix<T, C, R, L> {
    type Mask = T::Mask;

    const BLANK: Self = Self::ZERO;

    #[cfg_attr(optimized, inline(always))]
    fn blend(mask: T::Mask, if_true: Self, if_false: Self) -> Self {
        Self { columns: mask.select(if_true.columns, if_false.columns) }
    }

    visit_fields!(columns);
}

impl<T: Scalar, const C: usize, const R: usize, L: Layout<T, R>> core::ops::Index<usize>
    for Matrix<T, C, R, L>
{
    type Output = Vector<T, R, L>;

    /// Borrows a column. Panics unless `index < C`.
    #[inline(always)]
    #[track_caller]
    fn index(&self, index: usize) -> &Vector<T, R, L> {
        &self.columns[index]
    }
}

impl<T: Scalar, const C: usize, const R: usize, L: Layout<T, R>> core::ops::IndexMut<usize>
    for Matrix<T, C, R, L>
{
    #[inline(always)]
    #[track_caller]
    fn index_mut(&mut self, index: usize) -> &mut Vector<T, R, L> {
        &mut self.columns[index]
    }
}

impl<T: Scalar + Display, const C: usize, const R: usize, L: Layout<T, R>> Display
    for Matrix<T, C, R, L>
{
    /// Writes the list of columns.
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        display_list(&self.columns, f)
    }
}

impl<T: Scalar, const C: usize, const R: usize, L: Layout<T, R>> Debug for Matrix<T, C, R, L> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_name::<T>("Mat", &[C, R], L::IS_ALIGNED, f)?;
        if C > 4 {
            return self.columns.fmt(f);
        }
        let mut fields = f.debug_struct("");
        for (name, column) in ["x_axis", "y_axis", "z_axis", "w_axis"].iter().zip(&self.columns) {
            fields.field(name, column);
        }
        fields.finish()
    }
}
