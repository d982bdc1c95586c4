//! Rotations in two dimensions.

use crate::forward::{assignments, convert, operator};
use crate::matrix::Matrix;
use crate::number::{Real, Scalar, Splat};
use crate::vector::Vector;

/// A turn in the plane, kept as its cosine and sine. A positive angle turns x towards y.
///
/// ```
/// use alinea::{Vec2, transform::Rot2};
///
/// let quarter = Rot2::from_angle(std::f32::consts::FRAC_PI_2);
/// assert!((quarter * quarter * Vec2::X).abs_diff_eq(Vec2::NEG_X, 1e-6));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "zerocopy",
    derive(zerocopy::FromBytes, zerocopy::Immutable, zerocopy::KnownLayout)
)]
#[repr(C)]
#[doc(alias("UnitComplex"))]
pub struct Rotation2<T: Scalar> {
    /// The cosine of the angle.
    pub cos: T,
    /// The sine of the angle.
    pub sin: T,
}

/// A 2D rotation of `f32`.
pub type Rot2 = Rotation2<f32>;
/// A 2D rotation of `f64`.
pub type DRot2 = Rotation2<f64>;

impl<T: Real> Rotation2<T> {
    /// Turns nothing.
    pub const IDENTITY: Self = Self { cos: T::ONE, sin: T::ZERO };

    /// Returns the turn by `angle` radians.
    #[inline(always)]
    #[must_use]
    pub fn from_angle(angle: impl Splat<T>) -> Self {
        Self::from_unit(Vector::from_angle(angle))
    }

    /// Returns the turn that takes x to `direction`, of any length. Zero gives no turn.
    #[inline(always)]
    #[must_use]
    pub fn from_direction(direction: Vector<T, 2>) -> Self {
        Self::from_unit(direction.normalize_or(Vector::X))
    }

    #[inline(always)]
    fn from_unit(unit: Vector<T, 2>) -> Self {
        Self { cos: unit.x, sin: unit.y }
    }

    /// Returns where x goes.
    #[inline(always)]
    #[must_use]
    pub fn direction(self) -> Vector<T, 2> {
        Vector::from_array([self.cos, self.sin])
    }

    /// Returns the angle, from -π to π.
    #[inline(always)]
    #[must_use]
    pub fn angle(self) -> T {
        self.direction().to_angle()
    }

    /// Returns the angle of the shorter turn from `self` to `other`.
    #[inline(always)]
    #[must_use]
    pub fn angle_to(self, other: Self) -> T {
        self.inv_mul(other).angle()
    }

    /// Removes the error in length that many products leave.
    #[inline(always)]
    #[must_use]
    pub fn normalize(self) -> Self {
        Self::from_direction(self.direction())
    }

    /// Returns the opposite turn.
    #[inline(always)]
    #[must_use]
    pub fn inverse(self) -> Self {
        Self { cos: self.cos, sin: -self.sin }
    }

    /// Returns `self.inverse() * other`.
    #[inline(always)]
    #[must_use]
    pub fn inv_mul(self, other: Self) -> Self {
        self.inverse() * other
    }

    /// Blends along the chord, so faster in the middle than [`slerp`](Self::slerp) does. Halfway between
    /// opposite turns it gives `self`.
    #[inline(always)]
    #[must_use]
    #[doc(alias("nlerp"))]
    pub fn lerp(self, end: Self, t: impl Splat<T>) -> Self {
        Self::from_unit(self.direction().lerp(end.direction(), t).normalize_or(self.direction()))
    }

    /// Turns at a steady rate, the shorter way round.
    #[inline(always)]
    #[must_use]
    pub fn slerp(self, end: Self, t: impl Splat<T>) -> Self {
        self * Self::from_angle(self.angle_to(end) * t.into_lanes())
    }
}

impl<T: Real> Default for Rotation2<T> {
    #[inline(always)]
    fn default() -> Self {
        Self::IDENTITY
    }
}

operator!([T: Real] Mul mul |turn: Rotation2<T>, vector: Vector<T, 2>| -> Vector<T, 2> {
    turn.direction().rotate(vector)
});
operator!([T: Real] Mul mul |a: Rotation2<T>, b: Rotation2<T>| -> Rotation2<T> {
    Self::from_unit(a * b.direction())
});
assignments!([T: Real] Rotation2<T>: MulAssign mul_assign Mul mul);
convert!([T: Real] |turn: Rotation2<T>| -> Matrix<T, 2, 2> {
    Self::from_cols(turn.direction(), turn.direction().perp())
});
