//! Rigid poses: a rotation, and then a translation.

use super::{Affine, Rotation2};
use crate::forward::{assignments, convert, operator};
use crate::matrix::Matrix;
use crate::number::{Real, Scalar, Splat};
use crate::quaternion::Quaternion;
use crate::vector::Vector;

/// Where a rigid body is in the plane, and how it is turned. `a * b` applies `b` first.
///
/// ```
/// use alinea::transform::{Pose2, Rot2};
/// use alinea::vec2;
///
/// let ship = Pose2::new(Rot2::from_direction(vec2(0.0, 1.0)), vec2(5.0, 0.0));
/// assert_eq!(ship.transform_point(vec2(2.0, 0.0)), vec2(5.0, 2.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "zerocopy",
    derive(zerocopy::FromBytes, zerocopy::Immutable, zerocopy::KnownLayout)
)]
#[repr(C)]
pub struct Isometry2<T: Scalar> {
    /// Applied first.
    pub rotation: Rotation2<T>,
    /// Where the origin goes.
    pub translation: Vector<T, 2>,
}

/// Where a rigid body is in space, and how it is turned. `a * b` applies `b` first.
///
/// ```
/// use alinea::{Quat, Vec3, transform::Pose3};
///
/// let car = Pose3::new(Quat::from_rotation_y(0.5), Vec3::X);
/// let wheel = Pose3::new(Quat::IDENTITY, Vec3::Z);
/// assert!(car.inv_mul(car * wheel).translation.abs_diff_eq(Vec3::Z, 1e-6));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "zerocopy",
    derive(zerocopy::FromBytes, zerocopy::Immutable, zerocopy::KnownLayout)
)]
#[repr(C)]
pub struct Isometry3<T: Scalar> {
    /// Applied first. It must have length 1.
    pub rotation: Quaternion<T>,
    /// Where the origin goes.
    pub translation: Vector<T, 3>,
}

/// A 2D pose of `f32`.
pub type Pose2 = Isometry2<f32>;
/// A 2D pose of `f64`.
pub type DPose2 = Isometry2<f64>;
/// A 3D pose of `f32`.
pub type Pose3 = Isometry3<f32>;
/// A 3D pose of `f64`.
pub type DPose3 = Isometry3<f64>;

/// Gives both poses the same methods. `$undo` inverts a rotation, and `$matrix` makes a matrix of one.
macro_rules! poses {
    ($($Pose:ident $N:literal $Rotation:ident $undo:ident $matrix:ident;)+) => {$(
        impl<T: Real> $Pose<T> {
            /// Leaves every point where it is.
            pub const IDENTITY: Self = Self::new($Rotation::IDENTITY, Vector::ZERO);

            /// Returns the pose that rotates, and then translates.
            #[inline(always)]
            #[must_use]
            pub const fn new(rotation: $Rotation<T>, translation: Vector<T, $N>) -> Self {
                Self { rotation, translation }
            }

            /// Returns the pose that only rotates.
            #[inline(always)]
            #[must_use]
            pub const fn from_rotation(rotation: $Rotation<T>) -> Self {
                Self::new(rotation, Vector::ZERO)
            }

            /// Returns the pose that only translates.
            #[inline(always)]
            #[must_use]
            pub const fn from_translation(translation: Vector<T, $N>) -> Self {
                Self::new($Rotation::IDENTITY, translation)
            }

            /// Takes a point from the body's frame to the world's.
            #[inline(always)]
            #[must_use]
            pub fn transform_point(&self, point: Vector<T, $N>) -> Vector<T, $N> {
                self.rotation * point + self.translation
            }

            /// Takes a direction from the body's frame to the world's.
            #[inline(always)]
            #[must_use]
            pub fn transform_vector(&self, vector: Vector<T, $N>) -> Vector<T, $N> {
                self.rotation * vector
            }

            /// Takes a point from the world's frame to the body's.
            #[inline(always)]
            #[must_use]
            pub fn inverse_transform_point(&self, point: Vector<T, $N>) -> Vector<T, $N> {
                self.inverse_transform_vector(point - self.translation)
            }

            /// Takes a direction from the world's frame to the body's.
            #[inline(always)]
            #[must_use]
            pub fn inverse_transform_vector(&self, vector: Vector<T, $N>) -> Vector<T, $N> {
                self.rotation.$undo() * vector
            }

            /// Returns the pose that undoes this one.
            #[inline(always)]
            #[must_use]
            pub fn inverse(&self) -> Self {
                Self::new(self.rotation.$undo(), self.inverse_transform_vector(-self.translation))
            }

            /// Returns `other` as seen from `self`: `self.inverse() * other`, with no loss far from the origin.
            #[inline(always)]
            #[must_use]
            pub fn inv_mul(&self, other: Self) -> Self {
                let translation = self.inverse_transform_point(other.translation);
                Self::new(self.rotation.$undo() * other.rotation, translation)
            }

            /// Removes the error in the rotation's length that many products leave.
            #[inline(always)]
            #[must_use]
            pub fn normalize(&self) -> Self {
                Self::new(self.rotation.normalize(), self.translation)
            }

            /// Blends each part with its `lerp`.
            #[inline(always)]
            #[must_use]
            pub fn lerp(&self, end: Self, t: impl Splat<T>) -> Self {
                Self::new(self.rotation.lerp(end.rotation, t), self.translation.lerp(end.translation, t))
            }

            /// Moves and turns at steady rates.
            #[inline(always)]
            #[must_use]
            pub fn slerp(&self, end: Self, t: impl Splat<T>) -> Self {
                Self::new(self.rotation.slerp(end.rotation, t), self.translation.lerp(end.translation, t))
            }
        }

        impl<T: Real> Default for $Pose<T> {
            #[inline(always)]
            fn default() -> Self {
                Self::IDENTITY
            }
        }

        operator!([T: Real] Mul mul |a: $Pose<T>, b: $Pose<T>| -> $Pose<T> {
            Self::new(a.rotation * b.rotation, a.transform_point(b.translation))
        });
        operator!([T: Real] Mul mul |pose: $Pose<T>, point: Vector<T, $N>| -> Vector<T, $N> {
            pose.transform_point(point)
        });
        assignments!([T: Real] $Pose<T>: MulAssign mul_assign Mul mul);
        convert!([T: Real] |pose: $Pose<T>| -> Affine<T, $N> {
            Self { matrix: Matrix::<T, $N, $N>::$matrix(pose.rotation), translation: pose.translation }
        });
        convert!([T: Real] |pose: $Pose<T>| -> Matrix<T, { $N + 1 }, { $N + 1 }> {
            Affine::from(pose).into()
        });
    )+};
}
poses! {
    Isometry2 2 Rotation2 inverse from;
    Isometry3 3 Quaternion conjugate from_quat;
}
