//! Euler angles in all 24 orders.

use super::Quaternion;
use crate::layout::SmallLayout;
use crate::matrix::Matrix;
use crate::number::{Mask, Real, Splat};
use crate::vector::Vector;

macro_rules! orders {
    ($($(#[$default:meta])? $Intrinsic:ident $Extrinsic:ident $axes:expr;)+) => {
        /// The axes of three turns, in the order of their angles.
        ///
        /// In a plain order each turn is about an axis that the earlier turns have moved:
        /// `XYZ` is `from_rotation_x(a) * from_rotation_y(b) * from_rotation_z(c)`. In an `Ex` order
        /// the axes stay fixed: `XYZEx` is the same three factors, from right to left.
        ///
        /// The default, `YXZ`, is yaw, pitch and roll where y is up.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub enum EulerRot {
            $(
                #[doc = concat!("About the moving axes ", stringify!($Intrinsic), ".")]
                $(#[$default])?
                $Intrinsic,
            )+
            $(
                #[doc = concat!("About the fixed axes ", stringify!($Intrinsic), ".")]
                $Extrinsic,
            )+
        }

        impl EulerRot {
            /// Every order.
            pub const ALL: [Self; 24] = [$(Self::$Intrinsic,)+ $(Self::$Extrinsic,)+];

            /// Returns the axes as the name spells them, and whether they stay fixed.
            #[inline(always)]
            const fn spelling(self) -> ([usize; 3], bool) {
                match self {
                    $(Self::$Intrinsic => ($axes, false), Self::$Extrinsic => ($axes, true),)+
                }
            }
        }
    };
}
orders! {
    ZYX ZYXEx [2, 1, 0];
    ZXY ZXYEx [2, 0, 1];
    #[default] YXZ YXZEx [1, 0, 2];
    YZX YZXEx [1, 2, 0];
    XYZ XYZEx [0, 1, 2];
    XZY XZYEx [0, 2, 1];
    ZYZ ZYZEx [2, 1, 2];
    ZXZ ZXZEx [2, 0, 2];
    YXY YXYEx [1, 0, 1];
    YZY YZYEx [1, 2, 1];
    XYX XYXEx [0, 1, 0];
    XZX XZXEx [0, 2, 0];
}

impl EulerRot {
    /// Changes between the order of the name and that of the factors, from left to right.
    #[inline(always)]
    fn arrange<V: Copy>(self, [a, b, c]: [V; 3]) -> [V; 3] {
        if self.spelling().1 { [c, b, a] } else { [a, b, c] }
    }

    #[inline(always)]
    fn factor_axes(self) -> [usize; 3] {
        self.arrange(self.spelling().0)
    }
}

impl<T: Real, L: SmallLayout<T>> Quaternion<T, L> {
    /// Returns the rotation by three angles in radians, about the axes of `order`.
    ///
    /// ```
    /// # use alinea::*;
    /// let (yaw, pitch, roll) = (0.5, -0.2, 0.0);
    /// let head = Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll);
    /// assert!(head.abs_diff_eq(Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch), 1e-6));
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    #[doc(alias("yawPitchRoll", "from_euler_angles"))]
    pub fn from_euler(
        order: EulerRot,
        a: impl Splat<T>,
        b: impl Splat<T>,
        c: impl Splat<T>,
    ) -> Self {
        let angles = order.arrange([a.into_lanes(), b.into_lanes(), c.into_lanes()]);
        let (sines, cosines) = (Vector::<T, 3>::from_array(angles) * T::from_f64(0.5)).sin_cos();
        let (axes, mut factors) = (order.factor_axes(), [Self::ZERO; 3]);
        for i in 0..3 {
            (factors[i][axes[i]], factors[i][3]) = (sines[i], cosines[i]);
        }
        factors[0] * factors[1] * factors[2]
    }

    /// Returns angles from which [`from_euler`](Self::from_euler) rebuilds this rotation, at and
    /// near gimbal lock too.
    ///
    /// The outer angles are from -π to π. With three different axes, the middle one is from -π/2
    /// to π/2. Otherwise it is, as in glam, from -π to 0 for `XYX`, `YZY` and `ZXZ`, and from 0 to
    /// π for the rest. In gimbal lock the last angle is 0, or the first in an `Ex` order.
    ///
    /// ```
    /// # use alinea::*;
    /// let (yaw, pitch, roll) = Quat::from_rotation_y(0.5).to_euler(EulerRot::YXZ);
    /// assert!(vec3(yaw, pitch, roll).abs_diff_eq(vec3(0.5, 0.0, 0.0), 1e-6));
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    #[doc(alias("eulerAngles", "euler_angles"))]
    pub fn to_euler(self, order: EulerRot) -> (T, T, T) {
        let [first, second, third] = order.factor_axes();
        let cyclic = second == (first + 1) % 3;
        let sign = if cyclic { T::ONE } else { T::NEG_ONE };
        let (w, i, j, k) = (self.w, self[first], self[second], self[3 - first - second] * sign);
        // Two points whose angles are half the sum and half the difference of the outer angles.
        let point = Vector::<T, 2>::new;
        let (sum, difference) = if first == third {
            (point(w, i), point(j, k) * -sign)
        } else {
            (point(w + j, i + k), point(w - j, i - k))
        };
        let (sum_length, difference_length) = (sum.length(), difference.length());
        let (middle, last_sign) = if first == third {
            let half = difference_length.atan2(sum_length);
            ((half + half) * -sign, T::ONE)
        } else {
            let half_sine = w * j + i * k;
            ((half_sine + half_sine).atan2(sum_length * difference_length), sign)
        };
        // At a pole one point is rounding noise, and any angle of it rebuilds the rotation.
        let noise = (sum_length + difference_length) * (T::epsilon() + T::epsilon());
        let sum = sum_length.cmplt(noise).select(difference, sum);
        let difference = difference_length.cmplt(noise).select(sum, difference);
        let leading = sum.rotate(difference).to_angle();
        let last = point(difference.dot(sum), difference.perp_dot(sum)).to_angle() * last_sign;
        // Adding zero turns -0 into 0.
        let [a, b, c] = order.arrange([leading + T::ZERO, middle + T::ZERO, last + T::ZERO]);
        (a, b, c)
    }
}

impl<T: Real, L: SmallLayout<T>> Matrix<T, 3, 3, L> {
    /// Returns the rotation by three angles in radians, about the axes of `order`.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn from_euler(
        order: EulerRot,
        a: impl Splat<T>,
        b: impl Splat<T>,
        c: impl Splat<T>,
    ) -> Self {
        let angles = order.arrange([a.into_lanes(), b.into_lanes(), c.into_lanes()]);
        let (sines, cosines) = Vector::<T, 3>::from_array(angles).sin_cos();
        let (axes, mut matrix) = (order.factor_axes(), Self::IDENTITY);
        for i in 0..3 {
            matrix.turn_columns((axes[i] + 1) % 3, (axes[i] + 2) % 3, sines[i], cosines[i]);
        }
        matrix
    }

    /// Returns [`Quaternion::to_euler`] of a matrix with no scale, shear or mirror.
    #[inline(always)]
    #[must_use]
    pub fn to_euler(&self, order: EulerRot) -> (T, T, T) {
        Quaternion::from_mat3(self).to_euler(order)
    }
}

impl<T: Real, L: SmallLayout<T>> Matrix<T, 4, 4, L> {
    /// Returns the rotation by three angles in radians, about the axes of `order`.
    #[inline(always)]
    #[must_use]
    pub fn from_euler(
        order: EulerRot,
        a: impl Splat<T>,
        b: impl Splat<T>,
        c: impl Splat<T>,
    ) -> Self {
        Matrix::<T, 3, 3, L>::from_euler(order, a, b, c).resize()
    }

    /// Returns [`Quaternion::to_euler`] of the upper left 3x3, which has no scale, shear or mirror.
    #[inline(always)]
    #[must_use]
    pub fn to_euler(&self, order: EulerRot) -> (T, T, T) {
        Quaternion::from_mat4(self).to_euler(order)
    }
}
