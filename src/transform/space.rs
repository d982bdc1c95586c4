//! Transforms in three dimensions.

use super::Affine;
use super::flat::homogeneous_constructors;
use crate::layout::{SmallLayout, Takes};
use crate::matrix::Matrix;
use crate::number::precondition::refuse_if;
use crate::number::{FloatFormat, Mask, Real};
use crate::quaternion::Quaternion;
use crate::vector::Vector;

impl<T: Real, L: SmallLayout<T>> Matrix<T, 3, 3, L> {
    /// Returns the upper left 3x3 of `matrix`.
    #[inline(always)]
    #[must_use]
    pub const fn from_mat4<M: SmallLayout<T>>(matrix: Matrix<T, 4, 4, M>) -> Self
    where
        Self: Takes<M>,
    {
        let matrix = matrix.to_layout::<L>();
        matrix.resize()
    }

    /// Returns the rotation by `angle` radians about `axis`, which must have length 1.
    ///
    /// It is counter-clockwise when the axis points at the viewer, in right-handed coordinates.
    ///
    /// ```
    /// # use alinea::*;
    /// # use std::f32::consts::FRAC_PI_2;
    /// assert!((Mat3::from_axis_angle(Vec3::Z, FRAC_PI_2) * Vec3::X).abs_diff_eq(Vec3::Y, 1e-6));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("rotate"))]
    pub fn from_axis_angle<M: SmallLayout<T>>(axis: Vector<T, 3, M>, angle: T) -> Self
    where
        Self: Takes<M>,
    {
        let axis = axis.to_layout::<L>();
        Self::from_columns(axis.turned_axes(angle))
    }

    #[inline(always)]
    fn turning(from: usize, towards: usize, angle: T) -> Self {
        let (sin, cos) = angle.sin_cos();
        let mut matrix = Self::IDENTITY;
        (matrix[from][from], matrix[from][towards]) = (cos, sin);
        (matrix[towards][from], matrix[towards][towards]) = (-sin, cos);
        matrix
    }

    /// Returns the rotation by `angle` radians about x, which turns y towards z.
    #[inline(always)]
    #[must_use]
    pub fn from_rotation_x(angle: T) -> Self {
        Self::turning(1, 2, angle)
    }

    /// Returns the rotation by `angle` radians about y, which turns z towards x.
    ///
    /// ```
    /// # use alinea::*;
    /// # use std::f32::consts::FRAC_PI_2;
    /// assert!((Mat3::from_rotation_y(FRAC_PI_2) * Vec3::Z).abs_diff_eq(Vec3::X, 1e-6));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("eulerAngleY"))]
    pub fn from_rotation_y(angle: T) -> Self {
        Self::turning(2, 0, angle)
    }

    /// Returns the rotation by `angle` radians about z, which turns x towards y.
    #[inline(always)]
    #[must_use]
    pub fn from_rotation_z(angle: T) -> Self {
        Self::turning(0, 1, angle)
    }
}

macro_rules! rotations {
    ($($name:ident($($argument:ident: $Type:ty),+);)+) => {$(
        #[doc = concat!("Returns the rotation of `Mat3::", stringify!($name), "`, with no translation.")]
        #[inline(always)]
        #[must_use]
        pub fn $name($($argument: $Type),+) -> Self {
            Self::from_mat3(Matrix::<T, 3, 3, L>::$name($($argument),+))
        }
    )+};
}

impl<T: Real, L: SmallLayout<T>> Affine<T, 3, L> {
    rotations! {
        from_rotation_x(angle: T);
        from_rotation_y(angle: T);
        from_rotation_z(angle: T);
    }

    /// Returns the transform that rotates. `rotation` must have length 1.
    #[inline(always)]
    #[must_use]
    pub fn from_quat<M: SmallLayout<T>>(rotation: Quaternion<T, M>) -> Self
    where
        Self: Takes<M>,
    {
        let rotation = rotation.to_layout::<L>();
        Self { matrix: Matrix::<T, 3, 3, L>::from_quat(rotation), translation: Vector::ZERO }
    }

    /// Returns the rotation by `angle` radians about `axis`, which must have length 1.
    #[inline(always)]
    #[must_use]
    pub fn from_axis_angle<M: SmallLayout<T>>(axis: Vector<T, 3, M>, angle: T) -> Self
    where
        Self: Takes<M>,
    {
        let axis = axis.to_layout::<L>();
        Self {
            matrix: Matrix::<T, 3, 3, L>::from_axis_angle(axis, angle),
            translation: Vector::ZERO,
        }
    }

    /// Returns the transform that applies `matrix`.
    #[inline(always)]
    #[must_use]
    pub const fn from_mat3<M: SmallLayout<T>>(matrix: Matrix<T, 3, 3, M>) -> Self
    where
        Self: Takes<M>,
    {
        let matrix = matrix.to_layout::<L>();
        Self { matrix, translation: Vector::ZERO }
    }

    /// Returns the transform that applies `matrix`, then translates.
    #[inline(always)]
    #[must_use]
    pub const fn from_mat3_translation<M: SmallLayout<T>>(
        matrix: Matrix<T, 3, 3, M>,
        translation: Vector<T, 3, M>,
    ) -> Self
    where
        Self: Takes<M>,
    {
        let matrix = matrix.to_layout::<L>();
        let translation = translation.to_layout::<L>();
        Self { matrix, translation }
    }

    /// Returns the transform that rotates, then translates. `rotation` must have length 1.
    ///
    /// ```
    /// # use alinea::*;
    /// # use std::f32::consts::FRAC_PI_2;
    /// let pose = Affine3::from_rotation_translation(Quat::from_rotation_z(FRAC_PI_2), Vec3::Z);
    /// assert!(pose.transform_point3(Vec3::X).abs_diff_eq(vec3(0.0, 1.0, 1.0), 1e-6));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("Isometry3"))]
    pub fn from_rotation_translation<M: SmallLayout<T>>(
        rotation: Quaternion<T, M>,
        translation: Vector<T, 3, M>,
    ) -> Self
    where
        Self: Takes<M>,
    {
        let rotation = rotation.to_layout::<L>();
        let translation = translation.to_layout::<L>();
        Self { matrix: Matrix::<T, 3, 3, L>::from_quat(rotation), translation }
    }

    /// Returns the transform that scales, rotates, then translates. `rotation` must have length 1.
    ///
    /// ```
    /// # use alinea::*;
    /// let pose = Affine3::from_scale_rotation_translation(Vec3::splat(2.0), Quat::IDENTITY, Vec3::Y);
    /// assert_eq!(pose.transform_point3(Vec3::X), vec3(2.0, 1.0, 0.0));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("trs", "compose"))]
    pub fn from_scale_rotation_translation<M: SmallLayout<T>>(
        scale: Vector<T, 3, M>,
        rotation: Quaternion<T, M>,
        translation: Vector<T, 3, M>,
    ) -> Self
    where
        Self: Takes<M>,
    {
        let scale = scale.to_layout::<L>();
        let rotation = rotation.to_layout::<L>();
        let translation = translation.to_layout::<L>();
        let matrix = Matrix::<T, 3, 3, L>::from_quat(rotation).mul_diagonal_scale(scale);
        Self { matrix, translation }
    }

    /// Transforms a point.
    #[inline(always)]
    #[must_use]
    pub fn transform_point3<M: SmallLayout<T>>(&self, point: Vector<T, 3, M>) -> Vector<T, 3, M>
    where
        Self: Takes<M>,
    {
        self.transform_point(point.to_layout()).to_layout()
    }

    /// Transforms a direction, which the translation does not move.
    #[inline(always)]
    #[must_use]
    pub fn transform_vector3<M: SmallLayout<T>>(&self, vector: Vector<T, 3, M>) -> Vector<T, 3, M>
    where
        Self: Takes<M>,
    {
        self.transform_vector(vector.to_layout()).to_layout()
    }
}

impl<T: Real, L: SmallLayout<T>> Matrix<T, 4, 4, L> {
    homogeneous_constructors! {
        3:
        from_translation(translation: Vector<T, 3, L>);
        from_scale(scale: Vector<T, 3, L>);
        from_quat(rotation: Quaternion<T, L>);
        from_axis_angle(axis: Vector<T, 3, L>, angle: T);
        from_rotation_x(angle: T);
        from_rotation_y(angle: T);
        from_rotation_z(angle: T);
        from_mat3(matrix: Matrix<T, 3, 3, L>);
        from_mat3_translation(matrix: Matrix<T, 3, 3, L>, translation: Vector<T, 3, L>);
        from_rotation_translation(rotation: Quaternion<T, L>, translation: Vector<T, 3, L>);
        from_scale_rotation_translation(
            scale: Vector<T, 3, L>, rotation: Quaternion<T, L>, translation: Vector<T, 3, L>
        );
    }

    /// Transforms a point. The last row is ignored; for a projection, use
    /// [`project_point3`](Self::project_point3).
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(Mat4::from_translation(Vec3::Y).transform_point3(Vec3::X), vec3(1.0, 1.0, 0.0));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn transform_point3(&self, point: Vector<T, 3, L>) -> Vector<T, 3, L> {
        refuse_if!(
            (self.row(3) - Vector::<T, 4, L>::W).abs().cmpgt(T::from_f64(1e-4)).any(),
            "`transform_point3` ignores perspective: use `project_point3`"
        );
        self.weighted_sum(&point).unpadded()
    }

    /// Transforms a direction, which the translation does not move. The last row is ignored.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(Mat4::from_translation(Vec3::Y).transform_vector3(Vec3::X), Vec3::X);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn transform_vector3(&self, vector: Vector<T, 3, L>) -> Vector<T, 3, L> {
        self.resize::<3, 4>().weighted_sum(&vector).unpadded()
    }

    /// Transforms a point and divides by w. Where w is zero, the result is infinite or NaN.
    ///
    /// ```
    /// # use alinea::*;
    /// # use alinea::camera::ClipSpace;
    /// # use std::f32::consts::FRAC_PI_2;
    /// let lens = Mat4::perspective(FRAC_PI_2, 1.0, 1.0, 100.0, ClipSpace::WGPU);
    /// assert!(lens.project_point3(vec3(1.0, 0.0, -1.0)).abs_diff_eq(Vec3::X, 1e-6));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn project_point3(&self, point: Vector<T, 3, L>) -> Vector<T, 3, L> {
        let homogeneous = self.weighted_sum(&point);
        let matrix = *self;
        let floor = T::splat(T::Element::MIN_POSITIVE) / T::epsilon();
        (homogeneous.is_finite() & homogeneous.w.abs().cmpgt(floor)).keep_or(
            (homogeneous / homogeneous.w).unpadded(),
            #[inline(always)]
            move || {
                let homogeneous = matrix.precise().weighted_sum(&point.precise());
                (homogeneous.truncate() / homogeneous.w).converted()
            },
        )
    }
}
