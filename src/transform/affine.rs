//! A linear map and a translation, in any dimension.

use core::fmt::{self, Debug, Display, Formatter};
use core::ops::{Deref, DerefMut};

use crate::forward::{assignments, convert, fold, operator, value_traits};
use crate::layout::{Layout, Packed, SmallLayout, Takes};
use crate::matrix::{Axes2, Axes3, Matrix, build_matrix};
use crate::number::{Blend, Cast, Float, Mask, Number, Primitive, Real, Scalar, visit_fields};
use crate::vector::Vector;
use crate::vector::cast::deref_to_fields;

/// The transform `p -> matrix * p + translation`. Most code names an alias such as
/// [`Affine3`](crate::Affine3).
///
/// `a * b` applies `b` first. It has the bytes of a matrix with `N + 1` columns of `N`. In two and
/// three dimensions, `matrix` is also the field `matrix2` or `matrix3`, and the columns are
/// `x_axis` and so on.
#[cfg_attr(
    feature = "zerocopy",
    derive(zerocopy::FromBytes, zerocopy::Immutable, zerocopy::KnownLayout)
)]
#[repr(C)]
pub struct Affine<T: Scalar, const N: usize, L: Layout<T, N> = Packed> {
    /// Rotation, scale and shear.
    pub matrix: Matrix<T, N, N, L>,
    /// What is added afterwards.
    pub translation: Vector<T, N, L>,
}

macro_rules! glam_fields {
    ($($N:literal $Parts:ident $matrix:ident $last:ident $Axes:ident;)+) => {$(
        #[doc = concat!("The fields of a ", $N, "D transform, under glam's names. The matrix's axes are fields too.")]
        #[repr(C)]
        #[allow(missing_docs)]
        pub struct $Parts<T: Scalar, L: Layout<T, $N>> {
            pub $matrix: Matrix<T, $N, $N, L>,
            pub $last: Vector<T, $N, L>,
        }

        deref_to_fields!([T: Scalar, L: Layout<T, $N>] Affine<T, $N, L> => $Parts<T, L>);

        impl<T: Scalar, L: Layout<T, $N>> Deref for $Parts<T, L> {
            type Target = $Axes<Vector<T, $N, L>>;

            #[inline(always)]
            fn deref(&self) -> &Self::Target {
                &self.$matrix
            }
        }

        impl<T: Scalar, L: Layout<T, $N>> DerefMut for $Parts<T, L> {
            #[inline(always)]
            fn deref_mut(&mut self) -> &mut Self::Target {
                &mut self.$matrix
            }
        }
    )+};
}
glam_fields! {
    2 Parts2 matrix2 z_axis Axes2;
    3 Parts3 matrix3 w_axis Axes3;
}

impl<T: Scalar, const N: usize, L: Layout<T, N>> Takes<L> for Affine<T, N, L> {}

value_traits!(
    [T: Scalar, const N: usize, L: Layout<T, N>] Affine<T, N, L>,
    |a| (&a.matrix, &a.translation)
);

impl<T: Scalar, const N: usize, L: Layout<T, N>> Affine<T, N, L> {
    /// Maps every point to the origin.
    pub const ZERO: Self = Self { matrix: Matrix::ZERO, translation: Vector::ZERO };

    /// Returns the transform that scales along each axis.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(Affine2::from_scale(vec2(2.0, 3.0)).transform_point(Vec2::ONE), vec2(2.0, 3.0));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("scale", "new_nonuniform_scaling"))]
    pub const fn from_scale<M: Layout<T, N>>(scale: Vector<T, N, M>) -> Self
    where
        Self: Takes<M>,
    {
        let scale = scale.to_layout::<L>();
        Self { matrix: Matrix::from_diagonal(scale), translation: Vector::ZERO }
    }

    /// Returns the same transform in the layout `M`. `From` does this too.
    #[inline(always)]
    #[must_use]
    pub const fn to_layout<M: Layout<T, N>>(self) -> Affine<T, N, M> {
        Affine { matrix: self.matrix.to_layout(), translation: self.translation.to_layout() }
    }

    /// Returns the columns and then the translation, for `C = N + 1`.
    #[inline(always)]
    pub(crate) const fn to_columns<const C: usize>(self) -> Matrix<T, C, N, L> {
        build_matrix!(|c| if c < N { self.matrix.col(c) } else { self.translation })
    }

    #[inline(always)]
    const fn from_columns<const C: usize>(columns: Matrix<T, C, N, L>) -> Self {
        Self { matrix: build_matrix!(|c| columns.col(c)), translation: columns.col(N) }
    }
}

impl<T: Number, const N: usize, L: Layout<T, N>> Affine<T, N, L> {
    /// Leaves every point where it is.
    pub const IDENTITY: Self = Self::from_translation::<L>(Vector::ZERO);

    /// Returns the transform that adds `translation`.
    ///
    /// ```
    /// # use alinea::*;
    /// let (parent, child) = (Affine3::from_translation(Vec3::X), Affine3::from_translation(Vec3::Y));
    /// assert_eq!((parent * child).translation, vec3(1.0, 1.0, 0.0));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("translate", "new_translation"))]
    pub const fn from_translation<M: Layout<T, N>>(translation: Vector<T, N, M>) -> Self
    where
        Self: Takes<M>,
    {
        let translation = translation.to_layout::<L>();
        Self { matrix: Matrix::IDENTITY, translation }
    }

    /// Converts each element as `as` does.
    #[inline(always)]
    #[must_use]
    pub fn cast<P: Primitive>(self) -> Affine<Cast<T, P>, N, L>
    where
        L: Layout<Cast<T, P>, N>,
    {
        Affine { matrix: self.matrix.cast::<P>(), translation: self.translation.cast::<P>() }
    }

    /// Transforms a point. The bits are those of the homogeneous matrix's product.
    #[inline(always)]
    #[must_use]
    pub fn transform_point(&self, point: Vector<T, N, L>) -> Vector<T, N, L> {
        if const { N == 3 } {
            self.to_columns::<4>().weighted_sum(&point)
        } else {
            self.matrix * point + self.translation
        }
    }

    /// Transforms a direction, which the translation does not move.
    #[inline(always)]
    #[must_use]
    pub fn transform_vector(&self, vector: Vector<T, N, L>) -> Vector<T, N, L> {
        self.matrix * vector
    }
}

impl<T: Real, const N: usize, L: Layout<T, N>> Affine<T, N, L> {
    /// NaN in every element.
    pub const NAN: Self = Self { matrix: Matrix::NAN, translation: Vector::NAN };

    /// Returns the transform that moves `origin` to zero, and then applies `matrix`.
    #[inline(always)]
    pub(crate) fn seen_from(origin: Vector<T, N, L>, matrix: Matrix<T, N, N, L>) -> Self {
        let translation = Vector::without_overflow(
            #[inline(always)]
            move |scale: T| -(matrix * (origin * scale)),
        );
        Self { matrix, translation }
    }

    /// Returns the inverse, as [`Matrix::inverse`] does: all NaN if there is none.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(Affine3::from_translation(Vec3::X).inverse().transform_point3(Vec3::X), Vec3::ZERO);
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("affineInverse"))]
    pub fn inverse(&self) -> Self {
        self.checked_inverse().0
    }

    /// [`inverse`](Self::inverse) without its guard, as [`Matrix::inverse_fast`].
    #[inline(always)]
    #[must_use]
    pub fn inverse_fast(&self) -> Self {
        let matrix = self.matrix.inverse_fast();
        Self { matrix, translation: -(matrix * self.translation) }
    }

    /// Returns [`inverse`](Self::inverse), and whether it exists and is finite.
    #[inline(always)]
    #[must_use]
    pub fn checked_inverse(&self) -> (Self, T::Mask) {
        let (whole, (matrix, is_sound)) = (*self, self.matrix.quick_inverse());
        let translation = -(matrix * self.translation);
        (is_sound & translation.is_finite()).keep_or(
            (Self { matrix, translation }, T::Mask::TRUE),
            #[inline(always)]
            move || {
                // A matrix with no inverse gives NaN, which reaches the translation.
                let inverse = Self::seen_from(whole.translation, whole.matrix.inverse());
                let exists = inverse.translation.is_finite();
                (exists.select(inverse, Self::NAN), exists)
            },
        )
    }

    /// Tests whether no element is infinite or NaN.
    #[inline(always)]
    #[must_use]
    pub fn is_finite(&self) -> T::Mask {
        self.matrix.is_finite() & self.translation.is_finite()
    }

    /// Tests whether any element is NaN.
    #[inline(always)]
    #[must_use]
    pub fn is_nan(&self) -> T::Mask {
        self.matrix.is_nan() | self.translation.is_nan()
    }

    /// Tests whether every element is within `max_abs_diff` of `other`'s. NaN never is.
    #[inline(always)]
    #[must_use]
    pub fn abs_diff_eq(&self, other: Self, max_abs_diff: T) -> T::Mask {
        self.matrix.abs_diff_eq(other.matrix, max_abs_diff)
            & self.translation.abs_diff_eq(other.translation, max_abs_diff)
    }
}

impl<T: Float, const N: usize, L: Layout<T, N>> Affine<T, N, L> {
    /// Returns the inverse, or `None` if the matrix has none or the translation is not finite.
    #[inline(always)]
    #[must_use]
    pub fn try_inverse(&self) -> Option<Self> {
        let (inverse, exists) = self.checked_inverse();
        exists.then_some(inverse)
    }
}

/// Forwards to the matrices with one more column, `$H`, whose size no generic can compute.
macro_rules! with_one_more_column {
    ($($N:literal $H:literal ($($axis:ident),+) $from_homogeneous:ident;)+) => {$(
        impl<T: Scalar, L: Layout<T, $N>> Affine<T, $N, L> {
            /// Returns the transform with these columns; the last is the translation.
            #[inline(always)]
            #[must_use]
            pub const fn from_cols($($axis: Vector<T, $N, L>),+) -> Self {
                Self::from_columns(Matrix::from_columns([$($axis),+]))
            }

            /// Reads the columns one after the other; the last is the translation.
            #[inline(always)]
            #[must_use]
            pub const fn from_cols_array(elements: &[T; $N * $H]) -> Self {
                Self::from_cols_slice(elements)
            }

            /// Returns the columns one after the other; the last is the translation.
            #[inline(always)]
            #[must_use]
            pub const fn to_cols_array(&self) -> [T; $N * $H] {
                self.to_columns::<$H>().to_cols_array()
            }

            /// Returns the transform with these columns; the last is the translation.
            #[inline(always)]
            #[must_use]
            pub const fn from_cols_array_2d(columns: &[[T; $N]; $H]) -> Self {
                Self::from_columns(Matrix::from_cols_array_2d(columns))
            }

            /// Returns the columns; the last is the translation.
            #[inline(always)]
            #[must_use]
            pub const fn to_cols_array_2d(&self) -> [[T; $N]; $H] {
                self.to_columns::<$H>().to_cols_array_2d()
            }

            /// Reads the columns from the start of `slice`. Panics if it is too short.
            #[inline(always)]
            #[must_use]
            #[track_caller]
            pub const fn from_cols_slice(slice: &[T]) -> Self {
                Self::from_columns::<$H>(Matrix::from_cols_slice(slice))
            }

            /// Writes the columns to the start of `slice`. Panics if it is too short.
            #[inline(always)]
            #[track_caller]
            pub const fn write_cols_to_slice(&self, slice: &mut [T]) {
                self.to_columns::<$H>().write_cols_to_slice(slice);
            }
        }

        impl<T: Number, L: SmallLayout<T>> Affine<T, $N, L> {
            /// Drops the last row of a homogeneous matrix, which must hold no projection.
            #[inline(always)]
            #[must_use]
            pub const fn $from_homogeneous<M: SmallLayout<T>>(matrix: Matrix<T, $H, $H, M>) -> Self
            where
                Self: Takes<M>,
            {
                Self::from_columns(matrix.resize::<$H, $N>().to_layout())
            }
        }

        convert!([T: Number, L: SmallLayout<T>] |a: Affine<T, $N, L>| -> Matrix<T, $H, $H, L> {
            a.to_columns::<$H>().resize()
        });
        operator!([T: Number, L: SmallLayout<T>] Mul mul
            |a: Affine<T, $N, L>, m: Matrix<T, $H, $H, L>| -> Matrix<T, $H, $H, L> {
                Matrix::<T, $H, $H, L>::from(a) * m
            }
        );
        operator!([T: Number, L: SmallLayout<T>] Mul mul
            |m: Matrix<T, $H, $H, L>, a: Affine<T, $N, L>| -> Matrix<T, $H, $H, L> {
                m * Self::from(a)
            }
        );
    )+};
}
with_one_more_column! {
    2 3 (x_axis, y_axis, z_axis) from_mat3;
    3 4 (x_axis, y_axis, z_axis, w_axis) from_mat4;
}

operator!([T: Number, const N: usize, L: Layout<T, N>] Mul mul
    |a: Affine<T, N, L>, b: Affine<T, N, L>| -> Affine<T, N, L> {
        Self { matrix: a.matrix * b.matrix, translation: a.transform_point(b.translation) }
    }
);
assignments!([T: Number, const N: usize, L: Layout<T, N>] Affine<T, N, L>: MulAssign mul_assign Mul mul);
fold!([T: Number, const N: usize, L: Layout<T, N>] Product product: Affine<T, N, L> = Self::IDENTITY, *);

impl<T: Number, const N: usize, L: Layout<T, N>> Default for Affine<T, N, L> {
    /// Returns the identity.
    #[inline(always)]
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl<T: Scalar, const N: usize, L: Layout<T, N>> Blend for Affine<T, N, L> {
    type Mask = T::Mask;

    const BLANK: Self = Self::ZERO;

    #[inline(always)]
    fn blend(mask: T::Mask, if_true: Self, if_false: Self) -> Self {
        Self {
            matrix: mask.select(if_true.matrix, if_false.matrix),
            translation: mask.select(if_true.translation, if_false.translation),
        }
    }

    visit_fields!(matrix translation);
}

impl<T: Scalar + Display, const N: usize, L: Layout<T, N>> Display for Affine<T, N, L> {
    /// Writes the list of columns; the last is the translation.
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        crate::vector::display_list(self.matrix.columns().iter().chain([&self.translation]), f)
    }
}

impl<T: Scalar, const N: usize, L: Layout<T, N>> Debug for Affine<T, N, L> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        crate::vector::format::write_name::<T>("Affine", &[N], L::IS_ALIGNED, f)?;
        let name = ["matrix2", "matrix3"].get(N.wrapping_sub(2)).unwrap_or(&"matrix");
        f.debug_struct("")
            .field(name, &self.matrix)
            .field("translation", &self.translation)
            .finish()
    }
}
