//! Quaternions, for rotations in three dimensions.

mod arc;
mod axis_angle;
mod euler;
mod interpolate;
mod operators;
mod rotation;

pub use euler::EulerRot;

use core::fmt::{self, Debug, Display, Formatter};

use crate::forward::{convert, value_traits};
use crate::layout::{Layout, Packed, SmallLayout};
use crate::number::{
    Blend, Cast, Float, Mask, Number, Primitive, Real, Scalar, Signed, visit_fields,
};
use crate::vector::cast::deref_to_fields;
use crate::vector::format::write_name;
use crate::vector::{Vector, Xyzw};

/// The quaternion `x i + y j + z k + w`, stored and constructed in that order. Most code names an
/// alias such as [`Quat`](crate::Quat).
///
/// One of length 1 is a rotation, and its negative is the same rotation. `a * b` applies `b`
/// first, and `q * v` rotates a vector.
#[cfg_attr(
    feature = "zerocopy",
    derive(zerocopy::FromBytes, zerocopy::Immutable, zerocopy::KnownLayout)
)]
#[repr(C)]
pub struct Quaternion<T: Scalar, L: Layout<T, 4> = Packed> {
    xyzw: Vector<T, 4, L>,
}

deref_to_fields!([T: Scalar, L: Layout<T, 4>] Quaternion<T, L> => Xyzw<T>);
value_traits!([T: Scalar, L: Layout<T, 4>] Quaternion<T, L>, |q| &q.xyzw);

impl<T: Scalar, L: Layout<T, 4>> Quaternion<T, L> {
    /// All zeros, which is no rotation: the start of a sum.
    pub const ZERO: Self = Self::from_vec4(Vector::ZERO);

    /// Returns the quaternion with these parts, as they are.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(Quat::from_xyzw(0.0, 0.0, 0.0, 1.0), Quat::IDENTITY);
    /// ```
    #[inline(always)]
    #[must_use]
    pub const fn from_xyzw(x: T, y: T, z: T, w: T) -> Self {
        Self::from_array([x, y, z, w])
    }

    /// Reads `[x, y, z, w]`.
    #[inline(always)]
    #[must_use]
    pub const fn from_array(xyzw: [T; 4]) -> Self {
        Self::from_vec4(Vector::from_array(xyzw))
    }

    /// Reads `(x, y, z, w)`.
    #[inline(always)]
    #[must_use]
    pub const fn from_vec4(xyzw: Vector<T, 4, L>) -> Self {
        Self { xyzw }
    }

    /// Reads x, y, z and w from the start of `slice`. Panics if it is shorter than 4.
    #[inline(always)]
    #[must_use]
    #[track_caller]
    pub const fn from_slice(slice: &[T]) -> Self {
        Self::from_vec4(Vector::from_slice(slice))
    }

    /// Returns `[x, y, z, w]`.
    #[inline(always)]
    #[must_use]
    pub const fn to_array(self) -> [T; 4] {
        self.xyzw.to_array()
    }

    /// Returns `(x, y, z, w)`.
    #[inline(always)]
    #[must_use]
    pub const fn to_vec4(self) -> Vector<T, 4, L> {
        self.xyzw
    }

    /// Writes x, y, z and w to the start of `slice`. Panics if it is shorter than 4.
    #[inline]
    #[track_caller]
    pub fn write_to_slice(self, slice: &mut [T]) {
        self.xyzw.write_to_slice(slice);
    }

    /// Returns the same parts in the layout `M`. `From` does this too.
    #[inline(always)]
    #[must_use]
    pub const fn to_layout<M: Layout<T, 4>>(self) -> Quaternion<T, M> {
        Quaternion::from_array(self.to_array())
    }
}

impl<T: Scalar, L: SmallLayout<T>> Quaternion<T, L> {
    /// Returns the vector part.
    #[inline(always)]
    #[must_use]
    pub const fn xyz(self) -> Vector<T, 3, L> {
        self.xyzw.truncate()
    }
}

impl<T: Number, L: Layout<T, 4>> Quaternion<T, L> {
    /// No rotation.
    pub const IDENTITY: Self = Self::from_vec4(Vector::W);

    /// Converts each part as `as` does.
    #[inline(always)]
    #[must_use]
    pub fn cast<P: Primitive>(self) -> Quaternion<Cast<T, P>, L>
    where
        L: Layout<Cast<T, P>, 4>,
    {
        Quaternion::from_vec4(self.xyzw.cast::<P>())
    }

    /// Returns the dot product: for two rotations, the cosine of half the angle between them, up
    /// to its sign.
    #[inline(always)]
    #[must_use]
    pub fn dot(self, other: Self) -> T {
        self.xyzw.dot(other.xyzw)
    }

    /// Returns `self.dot(self)`.
    #[inline(always)]
    #[must_use]
    pub fn length_squared(self) -> T {
        self.xyzw.length_squared()
    }
}

impl<T: Signed, L: Layout<T, 4>> Quaternion<T, L> {
    /// Negates the vector part. For length 1 this is the inverse, at less cost.
    ///
    /// ```
    /// # use alinea::*;
    /// # use std::f32::consts::FRAC_PI_2;
    /// assert!((Quat::from_rotation_z(FRAC_PI_2).conjugate() * Vec3::Y).abs_diff_eq(Vec3::X, 1e-6));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn conjugate(self) -> Self {
        let signs = Vector::<T, 4, L>::new(T::NEG_ONE, T::NEG_ONE, T::NEG_ONE, T::ONE);
        Self::from_vec4(self.xyzw * signs)
    }
}

impl<T: Real, L: Layout<T, 4>> Quaternion<T, L> {
    /// NaN in every part.
    pub const NAN: Self = Self::from_vec4(Vector::NAN);

    /// Returns the length, as [`Vector::length`] does.
    #[inline(always)]
    #[must_use]
    pub fn length(self) -> T {
        self.xyzw.length()
    }

    /// Scales to length 1, as [`Vector::normalize`] does: zero gives zero.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(quat(0.0, 0.0, 0.0, 4.0).normalize(), Quat::IDENTITY);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn normalize(self) -> Self {
        Self::from_vec4(self.xyzw.normalize())
    }

    /// Returns [`normalize`](Self::normalize), and whether `self` is finite and not zero.
    #[inline(always)]
    #[must_use]
    pub fn checked_normalize(self) -> (Self, T::Mask) {
        let (xyzw, exists) = self.xyzw.checked_normalize();
        (Self::from_vec4(xyzw), exists)
    }

    /// [`normalize`](Self::normalize) without its guard, as [`Vector::normalize_fast`].
    #[inline(always)]
    #[must_use]
    pub fn normalize_fast(self) -> Self {
        Self::from_vec4(self.xyzw.normalize_fast())
    }

    /// Returns the inverse, for any length. Every part is NaN if there is none.
    ///
    /// ```
    /// # use alinea::*;
    /// let turn = Quat::from_rotation_x(0.7);
    /// assert!((turn.inverse() * turn).abs_diff_eq(Quat::IDENTITY, 1e-6));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn inverse(self) -> Self {
        self.checked_inverse().0
    }

    /// Returns [`inverse`](Self::inverse), and whether it exists and is finite.
    #[inline(always)]
    #[must_use]
    pub fn checked_inverse(self) -> (Self, T::Mask) {
        let conjugate = self.conjugate();
        // A rotation's length is 1 to within what dividing by it would round.
        (self.length_squared() - T::ONE).abs().cmple(T::epsilon() * T::from_f64(1.5)).keep_or(
            (conjugate, T::Mask::TRUE),
            #[inline(always)]
            move || {
                let (scaled, squared, unscale) = conjugate.xyzw.rescaled();
                let inverse = Self::from_vec4(scaled / squared * unscale.recip());
                let exists = inverse.is_finite();
                (exists.select(inverse, Self::NAN), exists)
            },
        )
    }

    /// Tests whether no part is infinite or NaN.
    #[inline(always)]
    #[must_use]
    pub fn is_finite(self) -> T::Mask {
        self.xyzw.is_finite()
    }

    /// Tests whether any part is NaN.
    #[inline(always)]
    #[must_use]
    pub fn is_nan(self) -> T::Mask {
        self.xyzw.is_nan()
    }

    /// Tests whether every part is within `max_abs_diff` of `other`'s. A rotation and its negative
    /// are not.
    #[inline(always)]
    #[must_use]
    pub fn abs_diff_eq(self, other: Self, max_abs_diff: T) -> T::Mask {
        self.xyzw.abs_diff_eq(other.xyzw, max_abs_diff)
    }
}

impl<T: Float, L: Layout<T, 4>> Quaternion<T, L> {
    /// Returns [`normalize`](Self::normalize), or `None` if `self` is zero or not finite.
    #[inline(always)]
    #[must_use]
    pub fn try_normalize(self) -> Option<Self> {
        self.xyzw.try_normalize().map(Self::from_vec4)
    }

    /// Returns the inverse, or `None` if `self` is zero or either is not finite.
    #[inline(always)]
    #[must_use]
    pub fn try_inverse(self) -> Option<Self> {
        let (inverse, exists) = self.checked_inverse();
        exists.then_some(inverse)
    }
}

impl<T: Number, L: Layout<T, 4>> Default for Quaternion<T, L> {
    /// Returns the identity.
    #[inline(always)]
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl<T: Scalar, L: Layout<T, 4>> Blend for Quaternion<T, L> {
    type Mask = T::Mask;

    const BLANK: Self = Self::ZERO;

    #[inline(always)]
    fn blend(mask: T::Mask, if_true: Self, if_false: Self) -> Self {
        Self::from_vec4(mask.select(if_true.xyzw, if_false.xyzw))
    }

    visit_fields!(xyzw);
}

impl<T: Scalar + Display, L: Layout<T, 4>> Display for Quaternion<T, L> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.xyzw, f)
    }
}

impl<T: Scalar, L: Layout<T, 4>> Debug for Quaternion<T, L> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_name::<T>("Quat", &[], L::IS_ALIGNED, f)?;
        f.debug_tuple("").field(&self.x).field(&self.y).field(&self.z).field(&self.w).finish()
    }
}

impl<T: Scalar, L: Layout<T, 4>> AsRef<[T; 4]> for Quaternion<T, L> {
    #[inline(always)]
    fn as_ref(&self) -> &[T; 4] {
        self.xyzw.as_array()
    }
}

impl<T: Scalar, L: Layout<T, 4>> AsMut<[T; 4]> for Quaternion<T, L> {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut [T; 4] {
        self.xyzw.as_mut_array()
    }
}

convert!([T: Scalar, L: Layout<T, 4>] |q: Quaternion<T, L>| -> Vector<T, 4, L> { q.xyzw });
convert!([T: Scalar, L: Layout<T, 4>] |q: Quaternion<T, L>| -> [T; 4] { q.to_array() });
convert!([T: Scalar, L: Layout<T, 4>] |q: Quaternion<T, L>| -> (T, T, T, T) { q.xyzw.into() });
convert!([T: Scalar, L: Layout<T, 4>] |xyzw: [T; 4]| -> Quaternion<T, L> { Self::from_array(xyzw) });
convert!([L: Layout<f32, 4> + Layout<f64, 4>] |q: Quaternion<f32, L>| -> Quaternion<f64, L> {
    q.cast::<f64>()
});
