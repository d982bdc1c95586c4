//! Angles between vectors, and turning one towards another.

use core::f64::consts::PI;

use super::length::is_ordinary;
use super::{Vector, build_vector};
use crate::layout::Layout;
use crate::number::elementary::inverse_trigonometric::moderate_atan2;
use crate::number::elementary::precision::{SignBit, exact_product};
use crate::number::precondition::require_unit;
use crate::number::{Mask, Real, Signed, Splat, plain};

/// `atan2`, but 0 at the origin whatever the signs of the zeros.
#[inline(always)]
pub fn angle_of<T: Real>(sine: T, cosine: T) -> T {
    sine.atan2(cosine + T::ZERO)
}

/// Limits a turn to the `angle` left to the target, and to that left to its opposite.
#[inline(always)]
pub fn limit_turn<T: Real>(turn: T, angle: T) -> T {
    let away = angle - T::from_f64(PI);
    turn.cmpgt(angle).select(angle, turn.cmplt(away).select(away, turn))
}

impl<T: Real, const N: usize, L: Layout<T, N>> Vector<T, N, L> {
    /// Returns the area of the parallelogram that two vectors span.
    #[inline(always)]
    fn spanned_area(self, other: Self) -> T {
        if const { N == 2 } {
            return (self[0] * other[1] - self[1] * other[0]).abs();
        }
        if const { N == 3 } {
            let (a, b) = (self.to_array(), other.to_array());
            return Vector::<T, 3>::from_slice(&a).cross(Vector::from_slice(&b)).length();
        }
        let by_axis: Vector<T, N> = build_vector!(|i| (other * self[i] - self * other[i]).length());
        // Each pair of axes has counted twice.
        by_axis.length() * T::from_f64(core::f64::consts::FRAC_1_SQRT_2)
    }

    /// Returns the angle between two vectors, from 0 to π.
    ///
    /// They may have any length, and be parallel or opposite or nearly so. Zero gives 0.
    ///
    /// ```
    /// # use alinea::*;
    /// # use std::f32::consts::FRAC_PI_2;
    /// assert_eq!(Vec3::X.angle_between(vec3(0.0, 5.0, 0.0)), FRAC_PI_2);
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    #[doc(alias("angle"))]
    pub fn angle_between(self, other: Self) -> T {
        let (area, dot) = if const { N == 3 } {
            let (squared, dot) = (self.cross_xyz(&other).length_squared(), self.dot(other));
            // A `dot` that has overflowed makes this NaN.
            is_ordinary(plain!(squared + (dot * 0.0))).keep_or_mend(
                (squared.sqrt(), dot),
                #[inline(always)]
                move || self.moderate_products(other),
            )
        } else {
            self.moderate_products(other)
        };
        moderate_atan2(area, dot)
    }

    /// Returns the sine and the cosine of the angle between two vectors of any size, times one moderate factor.
    #[cfg_attr(optimized, inline(always))]
    fn moderate_products(self, other: Self) -> (T, T) {
        let (a, b) = (self.moderated(), other.moderated());
        (a.spanned_area(b), a.dot(b))
    }

    /// Turns `self` within the plane of two axes.
    #[inline(always)]
    fn turn(mut self, from: usize, towards: usize, angle: T) -> Self {
        let turned = Vector::<T, 2>::new(self[from], self[towards]).rotate_angle(angle);
        [self[from], self[towards]] = turned.to_array();
        self
    }
}

impl<T: Signed, L: Layout<T, 2>> Vector<T, 2, L> {
    /// Returns `self` turned by a quarter, from x towards y.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(IVec2::X.perp(), IVec2::Y);
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("perpendicular"))]
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// Returns `self.perp().dot(other)`, which is positive if `other` lies to the left.
    ///
    /// ```
    /// # use alinea::*;
    /// assert_eq!(IVec2::X.perp_dot(IVec2::Y), 1);
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("wedge"))]
    pub fn perp_dot(self, other: Self) -> T {
        self.x * other.y - self.y * other.x
    }

    /// Multiplies as complex numbers: turns `other` by the angle of `self`, and scales it by the
    /// length.
    #[inline(always)]
    #[must_use]
    pub fn rotate(self, other: Self) -> Self {
        let ([a, b], [c, d]) = (self.elements, other.elements);
        Self::new(T::minus(T::times(a, c), T::times(b, d)), T::plus(T::times(b, c), T::times(a, d)))
    }
}

impl<T: Real, L: Layout<T, 2>> Vector<T, 2, L> {
    /// Returns the unit vector `angle` radians from x towards y.
    ///
    /// ```
    /// # use alinea::*;
    /// # use std::f32::consts::FRAC_PI_2;
    /// assert!(Vec2::from_angle(FRAC_PI_2).abs_diff_eq(Vec2::Y, 1e-6));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn from_angle(angle: impl Splat<T>) -> Self {
        let (sin, cos) = angle.into_lanes().sin_cos();
        Self::new(cos, sin)
    }

    /// Returns the angle from x towards y, from -π to π. Zero gives 0.
    ///
    /// ```
    /// # use alinea::*;
    /// # use std::f32::consts::FRAC_PI_2;
    /// assert_eq!(Vec2::NEG_Y.to_angle(), -FRAC_PI_2);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn to_angle(self) -> T {
        angle_of(self.y, self.x)
    }

    /// Returns the angle that turns `self` towards `other`, from -π to π. Zero gives 0.
    ///
    /// ```
    /// # use alinea::*;
    /// # use std::f32::consts::FRAC_PI_2;
    /// assert_eq!(Vec2::Y.angle_to(Vec2::X), -FRAC_PI_2);
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    #[doc(alias("orientedAngle"))]
    pub fn angle_to(self, other: Self) -> T {
        let (a, b) = (self.moderated(), other.moderated());
        let across = a.perp_dot(b);
        moderate_atan2(across.abs(), a.dot(b)).with_sign_bit(across)
    }

    /// Turns `self` by `angle` radians, from x towards y.
    ///
    /// ```
    /// # use alinea::*;
    /// # use std::f32::consts::FRAC_PI_2;
    /// assert!(Vec2::X.rotate_angle(FRAC_PI_2).abs_diff_eq(Vec2::Y, 1e-6));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn rotate_angle(self, angle: impl Splat<T>) -> Self {
        self.rotate(Self::from_angle(angle))
    }

    /// Turns by at most `max_angle` radians, stopping in the direction of `target`. A negative
    /// angle turns away, as far as the opposite direction. The length is kept.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn rotate_towards(self, target: Self, max_angle: impl Splat<T>) -> Self {
        let angle = self.angle_to(target);
        self.rotate_angle(limit_turn(max_angle.into_lanes(), angle.abs()) * angle.signum())
    }
}

/// Returns `a * b - c * d`, accurately even where the products cancel.
#[inline(always)]
fn difference_of_products<T: Real>(a: T, b: T, c: T, d: T) -> T {
    let ((first, first_error), (second, second_error)) = (exact_product(a, b), exact_product(c, d));
    (first - second) + (first_error - second_error)
}

macro_rules! about_an_axis {
    ($($name:ident $axis:literal: $from:literal $from_name:literal $towards:literal $towards_name:literal;)+) => {$(
        #[doc = concat!("Turns `self` by `angle` radians about ", $axis, ", from ", $from_name, " towards ", $towards_name, ".")]
        #[inline(always)]
        #[must_use]
        pub fn $name(self, angle: impl Splat<T>) -> Self {
            self.turn($from, $towards, angle.into_lanes())
        }
    )+};
}

impl<T: Real, L: Layout<T, 3>> Vector<T, 3, L> {
    about_an_axis! {
        rotate_x "x": 1 "y" 2 "z";
        rotate_y "y": 2 "z" 0 "x";
        rotate_z "z": 0 "x" 1 "y";
    }

    /// Turns `self` by `angle` radians about `axis`, which must have length 1.
    ///
    /// The turn is counter-clockwise when the axis points at the viewer, in right-handed
    /// coordinates.
    ///
    /// ```
    /// # use alinea::*;
    /// # use std::f32::consts::FRAC_PI_2;
    /// assert!(Vec3::X.rotate_axis(Vec3::Z, FRAC_PI_2).abs_diff_eq(Vec3::Y, 1e-6));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn rotate_axis(self, axis: Self, angle: impl Splat<T>) -> Self {
        let [x, y, z] = axis.turned_axes(angle.into_lanes());
        Self::without_overflow(
            #[inline(always)]
            move |scale: T| x * (self.x * scale) + y * (self.y * scale) + z * (self.z * scale),
        )
    }

    /// Returns x, y and z, turned by `angle` radians about the unit vector `self`.
    #[inline(always)]
    pub(crate) fn turned_axes(self, angle: T) -> [Self; 3] {
        require_unit!(self, "the axis of a rotation must have length 1");
        let (sin, cos) = angle.sin_cos();
        let [x, y, z] = (self * sin).to_array();
        let mut axes =
            [Self::new(T::ZERO, z, -y), Self::new(-z, T::ZERO, x), Self::new(y, -x, T::ZERO)];
        for i in 0..3 {
            let along = self * self[i];
            axes[i] += along + (Self::AXES[i] - along) * cos;
        }
        axes
    }

    /// Returns the angle from `self` to `other` about the unit `axis`, from -π to π, for vectors
    /// at a right angle to that axis. Zero gives 0.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn angle_to(self, other: Self, axis: Self) -> T {
        let (a, b) = (self.moderated(), other.moderated());
        angle_of(a.cross(b).dot(axis), a.dot(b))
    }

    /// Returns some vector at a right angle to `self`, which is zero only if `self` is.
    #[inline(always)]
    #[must_use]
    pub fn any_orthogonal_vector(self) -> Self {
        let [x, y, z] = self.to_array();
        x.abs().cmpgt(y.abs()).select(Self::new(-z, T::ZERO, x), Self::new(T::ZERO, z, -y))
    }

    /// Returns some unit vector at a right angle to `self`, which must have length 1.
    #[inline(always)]
    #[must_use]
    pub fn any_orthonormal_vector(self) -> Self {
        self.any_orthonormal_pair().1
    }

    /// Returns the cross product of two leveled vectors, accurately even if they are nearly
    /// parallel.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn accurate_cross(self, other: Self) -> Self {
        build_vector!(|i| {
            let (j, k) = ((i + 1) % 3, (i + 2) % 3);
            difference_of_products(self[j], other[k], self[k], other[j])
        })
    }

    /// Returns the unit axis and the angle of the shortest turn towards `other`.
    #[cfg_attr(optimized, inline(always))]
    fn shortest_turn(self, other: Self) -> (Self, T) {
        let (a, b) = (self.leveled(), other.leveled());
        let normal = a.accurate_cross(b);
        let axis = normal.cmpeq(T::ZERO).all().select(a.any_orthogonal_vector(), normal);
        (axis.orthonormalize(a.normalize()), angle_of(normal.length(), a.dot(b)))
    }

    /// Turns by at most `max_angle` radians, stopping in the direction of `target`. A negative
    /// angle turns away, as far as the opposite direction.
    ///
    /// The length is kept. Parallel and opposite vectors turn about
    /// [`any_orthogonal_vector`](Self::any_orthogonal_vector).
    ///
    /// ```
    /// # use alinea::*;
    /// # use std::f32::consts::FRAC_PI_2;
    /// assert!(Vec3::X.rotate_towards(Vec3::NEG_X, FRAC_PI_2).abs_diff_eq(Vec3::Y, 1e-6));
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn rotate_towards(self, target: Self, max_angle: impl Splat<T>) -> Self {
        let (axis, angle) = self.shortest_turn(target);
        self.rotate_axis(axis, limit_turn(max_angle.into_lanes(), angle))
    }

    /// Turns from `self` at `t = 0` to `end` at `t = 1` at a steady rate, while the length changes
    /// linearly. Other values of `t` extrapolate.
    ///
    /// Opposite vectors turn about [`any_orthogonal_vector`](Self::any_orthogonal_vector). If either
    /// is zero, this is [`lerp`](Self::lerp).
    ///
    /// ```
    /// # use alinea::*;
    /// assert!(Vec3::X.slerp(Vec3::Y, 0.5).abs_diff_eq(vec3(1.0, 1.0, 0.0).normalize(), 1e-6));
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn slerp(self, end: Self, t: impl Splat<T>) -> Self {
        let t = t.into_lanes();
        let (axis, angle) = self.shortest_turn(end);
        let (nearer, step) = t.cmple(T::from_f64(0.5)).select((self, t), (end, t - T::ONE));
        let direction = nearer.normalize().rotate_axis(axis, angle * step);
        let straight = step.cmpeq(T::ZERO) | self.cmpeq(T::ZERO).all() | end.cmpeq(T::ZERO).all();
        let turned = Self::without_overflow(
            #[inline(always)]
            move |scale: T| {
                let (first, last) = ((self * scale).length(), (end * scale).length());
                direction * (t.cmple(T::from_f64(0.5)).select(first, last) + (last - first) * step)
            },
        );
        straight.select(self.lerp(end, t), turned)
    }
}
