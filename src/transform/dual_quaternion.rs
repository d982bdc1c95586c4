//! Rigid motions as dual quaternions, which blend without losing volume.

use core::fmt::{self, Debug, Formatter};

use super::Affine;
use crate::forward::{assignments, convert, operator, prefix_operator, value_traits};
use crate::layout::{Layout, Packed, SmallLayout};
use crate::number::elementary::logarithm::is_positive_normal;
use crate::number::precise::Fractional;
use crate::number::{
    Backend, Blend, Float, Lanes, Mask, Number, Real, Scalar, Signed, Splat, visit_fields,
};
use crate::quaternion::Quaternion;
use crate::vector::Vector;

/// A rotation followed by a translation, as `real + ε dual`. `a * b` applies `b` first.
///
/// To skin a vertex, add up its joints' motions, each [`aligned_with`](Self::aligned_with) the
/// first and times its weight, and [`normalize`](Self::normalize) the sum. The other methods
/// expect a normalized value.
///
/// ```
/// use alinea::{DualQuat, Quat, Vec3};
///
/// let motion = DualQuat::from_rotation_translation(Quat::IDENTITY, Vec3::X);
/// assert_eq!((motion * motion).transform_point3(Vec3::Y), Vec3::new(2.0, 1.0, 0.0));
/// ```
#[cfg_attr(
    feature = "zerocopy",
    derive(zerocopy::FromBytes, zerocopy::Immutable, zerocopy::KnownLayout)
)]
#[repr(C)]
pub struct DualQuaternion<T: Scalar, L: Layout<T, 4> = Packed> {
    /// The rotation.
    pub real: Quaternion<T, L>,
    /// Half the translation, times the rotation.
    pub dual: Quaternion<T, L>,
}

/// A packed dual quaternion of `f32`.
pub type DualQuat = DualQuaternion<f32>;
/// A packed dual quaternion of `f64`.
pub type DDualQuat = DualQuaternion<f64>;

value_traits!([T: Scalar, L: Layout<T, 4>] DualQuaternion<T, L>, |q| (&q.real, &q.dual));

impl<T: Scalar, L: Layout<T, 4>> DualQuaternion<T, L> {
    /// All zeros, which is no motion: the start of a sum.
    pub const ZERO: Self = Self { real: Quaternion::ZERO, dual: Quaternion::ZERO };

    /// Returns the same parts in the layout `M`.
    #[inline(always)]
    #[must_use]
    pub const fn to_layout<M: Layout<T, 4>>(self) -> DualQuaternion<T, M> {
        DualQuaternion { real: self.real.to_layout(), dual: self.dual.to_layout() }
    }
}

impl<T: Real, L: SmallLayout<T>> DualQuaternion<T, L> {
    /// Leaves every point where it is.
    pub const IDENTITY: Self = Self { real: Quaternion::IDENTITY, dual: Quaternion::ZERO };

    /// Returns the motion that rotates, then translates. `rotation` must have length 1.
    ///
    /// ```
    /// # use alinea::*;
    /// let motion = DualQuat::from_rotation_translation(Quat::IDENTITY, Vec3::Y);
    /// assert_eq!(motion.transform_point3(Vec3::X), vec3(1.0, 1.0, 0.0));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn from_rotation_translation(
        rotation: Quaternion<T, L>,
        translation: Vector<T, 3, L>,
    ) -> Self {
        let half = Quaternion::from_vec4((translation * T::from_f64(0.5)).extend(T::ZERO));
        Self { real: rotation, dual: half * rotation }
    }

    /// Returns the motion of a transform with no scale, shear or mirror. `From` goes back.
    #[inline(always)]
    #[must_use]
    pub fn from_affine3(transform: &Affine<T, 3, L>) -> Self {
        Self::from_rotation_translation(
            Quaternion::from_mat3(&transform.matrix),
            transform.translation,
        )
    }

    /// Returns the rotation, and the translation that follows it.
    #[inline(always)]
    #[must_use]
    pub fn to_rotation_translation(self) -> (Quaternion<T, L>, Vector<T, 3, L>) {
        (self.real, ((self.dual + self.dual) * self.real.conjugate()).xyz())
    }

    /// Transforms a point.
    #[inline(always)]
    #[must_use]
    pub fn transform_point3(self, point: Vector<T, 3, L>) -> Vector<T, 3, L> {
        self.real * point + self.to_rotation_translation().1
    }

    /// Transforms a direction, which the translation does not move.
    #[inline(always)]
    #[must_use]
    pub fn transform_vector3(self, vector: Vector<T, 3, L>) -> Vector<T, 3, L> {
        self.real * vector
    }

    /// Returns the motion that undoes this one.
    #[inline(always)]
    #[must_use]
    pub fn inverse(self) -> Self {
        Self { real: self.real.conjugate(), dual: self.dual.conjugate() }
    }

    /// Returns the nearest rigid motion, whatever the scale. A zero `real` part gives zero.
    #[inline(always)]
    #[must_use]
    pub fn normalize(self) -> Self {
        let (real, length) = (self.real.normalize(), self.real.length());
        let dual = is_positive_normal(length).keep_or(
            self.dual / length,
            #[inline(always)]
            move || {
                let length = self.real.to_vec4().precise().length_squared().root();
                let dual =
                    Quaternion::from_vec4((self.dual.to_vec4().precise() / length).converted());
                self.real.to_vec4().cmpeq(T::ZERO).all().select(Quaternion::ZERO, dual)
            },
        );
        Self { real, dual: dual - real * real.dot(dual) }
    }

    /// Returns `self` or its negative, which is the same motion: whichever is nearer to `other`.
    #[inline(always)]
    #[must_use]
    pub fn aligned_with(self, other: Self) -> Self {
        self.real.dot(other.real).cmplt(T::ZERO).select(-self, self)
    }

    /// Interpolates linearly along the shorter way, and normalizes.
    #[inline(always)]
    #[must_use]
    pub fn lerp(self, end: Self, t: impl Splat<T>) -> Self {
        let t = t.into_lanes();
        (self * (T::ONE - t) + end.aligned_with(self) * t).normalize()
    }

    /// Moves from `self` at `t = 0` to `end` at `t = 1` along a screw, at a steady rate and the
    /// shorter way round. The rotations may be equal, and `t` may extrapolate.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn sclerp(self, end: Self, t: impl Splat<T>) -> Self {
        let t = t.into_lanes();
        let (whole, shift) = (self.inverse() * end).to_rotation_translation();
        let turn = whole.to_scaled_axis();
        let part = Quaternion::from_scaled_axis(turn * t);
        // Across the axis the path is a circle, and its chord grows with the sine of half the turn.
        let half_angle = turn.length() * T::from_f64(0.5);
        let straight = half_angle.cmplt(T::epsilon());
        let chord = straight.select(t, (half_angle * t).sin() / half_angle.sin());
        let along = shift.project_onto(turn);
        let lag = Quaternion::from_scaled_axis(turn * ((t - T::ONE) * T::from_f64(0.5)));
        self * Self::from_rotation_translation(part, along * t + lag * (shift - along) * chord)
    }
}

convert!([T: Real, L: SmallLayout<T>] |motion: DualQuaternion<T, L>| -> Affine<T, 3, L> {
    let (rotation, translation) = motion.to_rotation_translation();
    Self::from_rotation_translation(rotation, translation)
});

operator!([T: Signed, L: Layout<T, 4>] Mul mul
    |a: DualQuaternion<T, L>, b: DualQuaternion<T, L>| -> DualQuaternion<T, L> {
        Self { real: a.real * b.real, dual: a.real * b.dual + a.dual * b.real }
    }
);
operator!([T: Number, L: Layout<T, 4>] Add add
    |a: DualQuaternion<T, L>, b: DualQuaternion<T, L>| -> DualQuaternion<T, L> {
        Self { real: a.real + b.real, dual: a.dual + b.dual }
    }
);
operator!([T: Number, L: Layout<T, 4>] Mul mul
    |q: DualQuaternion<T, L>, weight: T| -> DualQuaternion<T, L> {
        Self { real: q.real * weight, dual: q.dual * weight }
    }
);
operator!([P: Float, B: Backend, L: Layout<Lanes<P, B>, 4>] Mul mul
    |q: DualQuaternion<Lanes<P, B>, L>, weight: P| -> DualQuaternion<Lanes<P, B>, L> {
        q * Lanes::<P, B>::splat(weight)
    }
);
prefix_operator!([T: Signed, L: Layout<T, 4>] Neg neg |q: DualQuaternion<T, L>| {
    Self { real: -q.real, dual: -q.dual }
});
assignments!(
    [T: Number, L: Layout<T, 4>] DualQuaternion<T, L>:
    AddAssign add_assign Add add,
    MulAssign mul_assign Mul mul
);

impl<T: Real, L: SmallLayout<T>> Default for DualQuaternion<T, L> {
    /// Returns the identity.
    #[inline(always)]
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl<T: Scalar, L: Layout<T, 4>> Blend for DualQuaternion<T, L> {
    type Mask = T::Mask;

    const BLANK: Self = Self::ZERO;

    #[inline(always)]
    fn blend(mask: T::Mask, if_true: Self, if_false: Self) -> Self {
        let (real, dual) =
            mask.select((if_true.real, if_true.dual), (if_false.real, if_false.dual));
        Self { real, dual }
    }

    visit_fields!(real dual);
}

impl<T: Scalar, L: Layout<T, 4>> Debug for DualQuaternion<T, L> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("DualQuat").field("real", &self.real).field("dual", &self.dual).finish()
    }
}
