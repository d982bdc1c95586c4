//! The transform of a node in a scene or a skeleton.

use super::{Affine, Isometry3};
use crate::forward::{assignments, convert, operator};
use crate::matrix::Matrix;
use crate::number::{Real, Scalar, Splat};
use crate::quaternion::Quaternion;
use crate::vector::Vector;

/// A scale along the axes, then a rotation, then a translation. `a * b` applies `b` first.
///
/// It cannot hold shear. So a product equals that of the matrices only if `a`'s scale is the same along
/// each axis, or `b` does not rotate; else it multiplies the scales axis by axis, as scene graphs do. For the
/// exact product, convert both to [`Affine`]. Points are always transformed exactly, in both directions.
///
/// ```
/// use alinea::{Quat, Vec3, transform::Srt};
///
/// let giant = Srt::new(Vec3::splat(3.0), Quat::IDENTITY, Vec3::X);
/// let hat = Srt { translation: Vec3::Y, ..Srt::IDENTITY };
/// assert_eq!((giant * hat).translation, Vec3::new(1.0, 3.0, 0.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "zerocopy",
    derive(zerocopy::FromBytes, zerocopy::Immutable, zerocopy::KnownLayout)
)]
#[repr(C)]
#[doc(alias("Transform", "trs"))]
pub struct ScaleRotationTranslation<T: Scalar> {
    /// Applied first.
    pub scale: Vector<T, 3>,
    /// It must have length 1.
    pub rotation: Quaternion<T>,
    /// Where the origin goes.
    pub translation: Vector<T, 3>,
}

/// A scale, rotation and translation of `f32`.
pub type Srt = ScaleRotationTranslation<f32>;
/// A scale, rotation and translation of `f64`.
pub type DSrt = ScaleRotationTranslation<f64>;

impl<T: Real> ScaleRotationTranslation<T> {
    /// Leaves every point where it is.
    pub const IDENTITY: Self = Self::new(Vector::ONE, Quaternion::IDENTITY, Vector::ZERO);

    /// Returns the transform with these parts.
    #[inline(always)]
    #[must_use]
    pub const fn new(
        scale: Vector<T, 3>,
        rotation: Quaternion<T>,
        translation: Vector<T, 3>,
    ) -> Self {
        Self { scale, rotation, translation }
    }

    /// Takes a transform apart, as [`Affine::to_scale_rotation_translation`] does. Shear is lost.
    #[inline(always)]
    #[must_use]
    pub fn from_affine3(transform: &Affine<T, 3>) -> Self {
        let (scale, rotation, translation) = transform.to_scale_rotation_translation();
        Self { scale, rotation, translation }
    }

    /// Returns the rotation and the translation.
    #[inline(always)]
    #[must_use]
    pub const fn pose(&self) -> Isometry3<T> {
        Isometry3::new(self.rotation, self.translation)
    }

    #[inline(always)]
    const fn scaled(scale: Vector<T, 3>, pose: Isometry3<T>) -> Self {
        Self::new(scale, pose.rotation, pose.translation)
    }

    /// Takes a point from the node's frame to its parent's.
    #[inline(always)]
    #[must_use]
    pub fn transform_point(&self, point: Vector<T, 3>) -> Vector<T, 3> {
        self.pose().transform_point(point * self.scale)
    }

    /// Takes an offset from the node's frame to its parent's.
    #[inline(always)]
    #[must_use]
    pub fn transform_vector(&self, vector: Vector<T, 3>) -> Vector<T, 3> {
        self.rotation * (vector * self.scale)
    }

    /// Takes a point from the parent's frame to the node's. A zero scale gives an infinity or NaN.
    #[inline(always)]
    #[must_use]
    pub fn inverse_transform_point(&self, point: Vector<T, 3>) -> Vector<T, 3> {
        self.pose().inverse_transform_point(point) / self.scale
    }

    /// Takes an offset from the parent's frame to the node's. A zero scale gives an infinity or NaN.
    #[inline(always)]
    #[must_use]
    pub fn inverse_transform_vector(&self, vector: Vector<T, 3>) -> Vector<T, 3> {
        self.pose().inverse_transform_vector(vector) / self.scale
    }

    /// Returns the transform `x` for which `self * x` is the identity. With unequal scales and a rotation,
    /// the true inverse has shear: use [`inverse_transform_point`](Self::inverse_transform_point) for points.
    #[inline(always)]
    #[must_use]
    pub fn inverse(&self) -> Self {
        let (scale, Isometry3 { rotation, translation }) =
            (self.scale.recip(), self.pose().inverse());
        Self::new(scale, rotation, translation * scale)
    }

    /// Returns the transform `x` for which `self * x` is `other`: what a node needs under a new parent.
    #[inline(always)]
    #[must_use]
    #[doc(alias("reparented_to"))]
    pub fn inv_mul(&self, other: Self) -> Self {
        let Isometry3 { rotation, translation } = self.pose().inv_mul(other.pose());
        Self::new(other.scale / self.scale, rotation, translation / self.scale)
    }

    /// Blends each part with its `lerp`.
    #[inline(always)]
    #[must_use]
    pub fn lerp(&self, end: Self, t: impl Splat<T>) -> Self {
        Self::scaled(self.scale.lerp(end.scale, t), self.pose().lerp(end.pose(), t))
    }

    /// Like [`lerp`](Self::lerp), but turns at a steady rate.
    #[inline(always)]
    #[must_use]
    pub fn slerp(&self, end: Self, t: impl Splat<T>) -> Self {
        Self::scaled(self.scale.lerp(end.scale, t), self.pose().slerp(end.pose(), t))
    }
}

impl<T: Real> Default for ScaleRotationTranslation<T> {
    #[inline(always)]
    fn default() -> Self {
        Self::IDENTITY
    }
}

operator!([T: Real] Mul mul
    |a: ScaleRotationTranslation<T>, b: ScaleRotationTranslation<T>| -> ScaleRotationTranslation<T> {
        Self::new(a.scale * b.scale, a.rotation * b.rotation, a.transform_point(b.translation))
    }
);
operator!([T: Real] Mul mul |node: ScaleRotationTranslation<T>, point: Vector<T, 3>| -> Vector<T, 3> {
    node.transform_point(point)
});
assignments!([T: Real] ScaleRotationTranslation<T>: MulAssign mul_assign Mul mul);
convert!([T: Real] |pose: Isometry3<T>| -> ScaleRotationTranslation<T> { Self::scaled(Vector::ONE, pose) });
convert!([T: Real] |node: ScaleRotationTranslation<T>| -> Affine<T, 3> {
    Self::from_scale_rotation_translation(node.scale, node.rotation, node.translation)
});
convert!([T: Real] |node: ScaleRotationTranslation<T>| -> Matrix<T, 4, 4> { Affine::from(node).into() });
