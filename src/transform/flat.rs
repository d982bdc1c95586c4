//! Transforms in two dimensions. A positive angle turns x towards y.

use super::Affine;
use crate::layout::SmallLayout;
use crate::matrix::Matrix;
use crate::number::Real;
use crate::vector::Vector;

impl<T: Real, L: SmallLayout<T>> Matrix<T, 2, 2, L> {
    /// Returns the rotation by `angle` radians, which turns x towards y.
    ///
    /// ```
    /// # use alinea::*;
    /// # use std::f32::consts::FRAC_PI_2;
    /// assert!((Mat2::from_angle(FRAC_PI_2) * Vec2::X).abs_diff_eq(Vec2::Y, 1e-6));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("Rotation2"))]
    pub fn from_angle(angle: T) -> Self {
        let (sin, cos) = angle.sin_cos();
        Self::from_cols_array(&[cos, sin, -sin, cos])
    }

    /// Returns the matrix that scales, then rotates by `angle` radians.
    #[inline(always)]
    #[must_use]
    pub fn from_scale_angle(scale: Vector<T, 2, L>, angle: T) -> Self {
        Self::from_angle(angle).mul_diagonal_scale(scale)
    }

    /// Returns the upper left 2x2 of `matrix`.
    #[inline(always)]
    #[must_use]
    pub const fn from_mat3(matrix: Matrix<T, 3, 3, L>) -> Self {
        matrix.resize()
    }
}

impl<T: Real, L: SmallLayout<T>> Affine<T, 2, L> {
    /// Returns the transform that applies `matrix`.
    #[inline(always)]
    #[must_use]
    pub const fn from_mat2(matrix: Matrix<T, 2, 2, L>) -> Self {
        Self { matrix, translation: Vector::ZERO }
    }

    /// Returns the transform that applies `matrix`, then translates.
    #[inline(always)]
    #[must_use]
    pub const fn from_mat2_translation(
        matrix: Matrix<T, 2, 2, L>,
        translation: Vector<T, 2, L>,
    ) -> Self {
        Self { matrix, translation }
    }

    /// Returns the rotation by `angle` radians, which turns x towards y.
    #[inline(always)]
    #[must_use]
    pub fn from_angle(angle: T) -> Self {
        Self::from_angle_translation(angle, Vector::ZERO)
    }

    /// Returns the transform that rotates by `angle` radians, then translates.
    #[inline(always)]
    #[must_use]
    pub fn from_angle_translation(angle: T, translation: Vector<T, 2, L>) -> Self {
        Self { matrix: Matrix::<T, 2, 2, L>::from_angle(angle), translation }
    }

    /// Returns the transform that scales, rotates by `angle` radians, then translates.
    ///
    /// ```
    /// # use alinea::*;
    /// let sprite = Affine2::from_scale_angle_translation(Vec2::splat(2.0), 0.0, Vec2::Y);
    /// assert_eq!(sprite.transform_point2(Vec2::X), vec2(2.0, 1.0));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn from_scale_angle_translation(
        scale: Vector<T, 2, L>,
        angle: T,
        translation: Vector<T, 2, L>,
    ) -> Self {
        Self { matrix: Matrix::from_scale_angle(scale, angle), translation }
    }

    /// Transforms a point.
    #[inline(always)]
    #[must_use]
    pub fn transform_point2(&self, point: Vector<T, 2, L>) -> Vector<T, 2, L> {
        self.transform_point(point)
    }

    /// Transforms a direction, which the translation does not move.
    #[inline(always)]
    #[must_use]
    pub fn transform_vector2(&self, vector: Vector<T, 2, L>) -> Vector<T, 2, L> {
        self.transform_vector(vector)
    }
}

/// Gives a homogeneous matrix the constructors of `Affine<T, $N, L>`.
macro_rules! homogeneous_constructors {
    ($N:literal: $($name:ident($($argument:ident: $Type:ty),+);)+) => {$(
        #[doc = concat!("Returns the homogeneous matrix of [`Affine::", stringify!($name), "`].")]
        #[inline(always)]
        #[must_use]
        pub fn $name($($argument: $Type),+) -> Self {
            Affine::<T, $N, L>::$name($($argument),+).into()
        }
    )+};
}
pub(super) use homogeneous_constructors;

impl<T: Real, L: SmallLayout<T>> Matrix<T, 3, 3, L> {
    homogeneous_constructors! {
        2:
        from_translation(translation: Vector<T, 2, L>);
        from_scale(scale: Vector<T, 2, L>);
        from_angle(angle: T);
        from_mat2(matrix: Matrix<T, 2, 2, L>);
        from_scale_angle_translation(scale: Vector<T, 2, L>, angle: T, translation: Vector<T, 2, L>);
    }

    /// Transforms a 2D point. The last row is ignored.
    #[inline(always)]
    #[must_use]
    pub fn transform_point2(&self, point: Vector<T, 2, L>) -> Vector<T, 2, L> {
        self.weighted_sum(&point).truncate()
    }

    /// Transforms a 2D direction, which the translation does not move. The last row is ignored.
    #[inline(always)]
    #[must_use]
    pub fn transform_vector2(&self, vector: Vector<T, 2, L>) -> Vector<T, 2, L> {
        self.resize::<2, 2>() * vector
    }
}
