//! Rotations from axes, angles and matrices, and back to a matrix.

use super::Quaternion;
use crate::layout::{SmallLayout, Takes};
use crate::matrix::Matrix;
use crate::number::precondition::require_unit;
use crate::number::{Mask, Real};
use crate::vector::Vector;

impl<T: Real, L: SmallLayout<T>> Quaternion<T, L> {
    /// Returns the rotation by `angle` radians about `axis`, which must have length 1.
    ///
    /// It is counter-clockwise when the axis points at the viewer, in right-handed coordinates.
    ///
    /// ```
    /// # use alinea::*;
    /// # use std::f32::consts::FRAC_PI_2;
    /// assert!((Quat::from_axis_angle(Vec3::Y, FRAC_PI_2) * Vec3::Z).abs_diff_eq(Vec3::X, 1e-6));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("angleAxis"))]
    pub fn from_axis_angle(axis: Vector<T, 3, L>, angle: T) -> Self {
        require_unit!(axis, "the axis of a rotation must have length 1");
        let (sin, cos) = (angle * T::from_f64(0.5)).sin_cos();
        Self::from_vec4((axis * sin).extend(cos))
    }

    #[inline(always)]
    fn about_coordinate_axis(axis: usize, angle: T) -> Self {
        let mut rotation = Self::ZERO;
        (rotation[axis], rotation[3]) = (angle * T::from_f64(0.5)).sin_cos();
        rotation
    }

    /// Returns the rotation by `angle` radians about x, which turns y towards z.
    ///
    /// ```
    /// # use alinea::*;
    /// # use std::f32::consts::FRAC_PI_2;
    /// assert!((Quat::from_rotation_x(FRAC_PI_2) * Vec3::Y).abs_diff_eq(Vec3::Z, 1e-6));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn from_rotation_x(angle: T) -> Self {
        Self::about_coordinate_axis(0, angle)
    }

    /// Returns the rotation by `angle` radians about y, which turns z towards x.
    #[inline(always)]
    #[must_use]
    pub fn from_rotation_y(angle: T) -> Self {
        Self::about_coordinate_axis(1, angle)
    }

    /// Returns the rotation by `angle` radians about z, which turns x towards y.
    #[inline(always)]
    #[must_use]
    pub fn from_rotation_z(angle: T) -> Self {
        Self::about_coordinate_axis(2, angle)
    }

    /// Returns the rotation that `matrix` performs, half turns included.
    ///
    /// The matrix must have no scale, shear or mirror.
    ///
    /// ```
    /// # use alinea::*;
    /// assert!(Quat::from_mat3(&Mat3::from_rotation_y(0.5)).abs_diff_eq(Quat::from_rotation_y(0.5), 1e-6));
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    #[doc(alias("quat_cast", "from_rotation_matrix"))]
    pub fn from_mat3(matrix: &Matrix<T, 3, 3, L>) -> Self {
        require_unit!(
            matrix[0],
            matrix[1],
            matrix[2],
            "each column of a rotation matrix must have length 1"
        );
        Self::from_axes(matrix)
    }

    /// [`from_mat3`](Self::from_mat3), for a caller that drops the result if the matrix is no rotation.
    #[inline(always)]
    pub(crate) fn from_axes(matrix: &Matrix<T, 3, 3, L>) -> Self {
        let (xx, yy, zz) = (matrix[0].x, matrix[1].y, matrix[2].z);
        let choice = [zz.cmple(T::ZERO), (xx - yy).cmpge(T::ZERO), (xx + yy).cmple(T::ZERO)];
        Self::from_mat3_by(matrix, choice)
    }

    /// Finds the rotation from one of its parts, which comes out positive. The masks must choose
    /// one of at least a half, which is safe to divide by.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn from_mat3_by(
        matrix: &Matrix<T, 3, 3, L>,
        [x_or_y_wins, x_beats_y, z_beats_w]: [T::Mask; 3],
    ) -> Self {
        let [[xx, xy, xz], [yx, yy, yz], [zx, zy, zz]] = matrix.to_cols_array_2d();
        // Each candidate is the answer times four times one of its parts.
        let (below, above) = (T::ONE - zz, T::ONE + zz);
        let (difference, sum) = (xx - yy, xx + yy);
        let (four_squares, parts) = x_or_y_wins.branch_if_single(
            #[inline(always)]
            || {
                let (x, y) = (below + difference, below - difference);
                x_beats_y.branch_if_single(
                    #[inline(always)]
                    || (x, [x, xy + yx, xz + zx, yz - zy]),
                    #[inline(always)]
                    || (y, [xy + yx, y, yz + zy, zx - xz]),
                )
            },
            #[inline(always)]
            || {
                let (z, w) = (above - sum, above + sum);
                z_beats_w.branch_if_single(
                    #[inline(always)]
                    || (z, [xz + zx, yz + zy, z, xy - yx]),
                    #[inline(always)]
                    || (w, [yz - zy, zx - xz, xy - yx, w]),
                )
            },
        );
        Self::from_array(parts) * (T::from_f64(0.5) / four_squares.sqrt())
    }

    /// Returns the rotation in the upper left 3x3 of `matrix`. See [`from_mat3`](Self::from_mat3).
    #[inline(always)]
    #[must_use]
    pub fn from_mat4(matrix: &Matrix<T, 4, 4, L>) -> Self {
        Self::from_mat3(&matrix.resize())
    }
}

impl<T: Real, L: SmallLayout<T>> Matrix<T, 3, 3, L> {
    /// Returns the matrix of `rotation`, which must have length 1.
    ///
    /// ```
    /// # use alinea::*;
    /// assert!(Mat3::from_quat(Quat::from_rotation_y(0.5)).abs_diff_eq(Mat3::from_rotation_y(0.5), 1e-6));
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    #[doc(alias("mat3_cast", "toMat3", "to_rotation_matrix"))]
    pub fn from_quat<M: SmallLayout<T>>(rotation: Quaternion<T, M>) -> Self
    where
        Self: Takes<M>,
    {
        require_unit!(rotation, "a rotation must have length 1");
        let rotation = rotation.to_layout::<L>();
        let [x, y, z, w] = rotation.to_array();
        let [x2, y2, z2] = [x + x, y + y, z + z];
        // Unlike 1 - 2(y² + z²), this diagonal does not double the error in the length.
        let [xx, yy, zz, ww] = [x * x, y * y, z * z, w * w];
        Self::from_cols_array_2d(&[
            [(ww + xx) - (yy + zz), x * y2 + w * z2, x * z2 - w * y2],
            [x * y2 - w * z2, (ww - xx) + (yy - zz), y * z2 + w * x2],
            [x * z2 + w * y2, y * z2 - w * x2, (ww - xx) - (yy - zz)],
        ])
    }
}
