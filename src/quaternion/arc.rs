//! The way from one direction, or one rotation, to another.

use super::Quaternion;
use crate::layout::SmallLayout;
use crate::matrix::Matrix;
use crate::number::elementary::inverse_trigonometric::moderate_atan2;
use crate::number::exponent::{is_between, midrange_limit};
use crate::number::precondition::require_unit;
use crate::number::{Mask, Real, Splat};
use crate::vector::Vector;
use crate::vector::angle::limit_turn;

impl<T: Real, L: SmallLayout<T>> Quaternion<T, L> {
    /// Returns the rotation that turns x, y and z into these axes. See
    /// [`from_mat3`](Self::from_mat3).
    #[inline(always)]
    #[must_use]
    pub fn from_rotation_axes(
        x_axis: Vector<T, 3, L>,
        y_axis: Vector<T, 3, L>,
        z_axis: Vector<T, 3, L>,
    ) -> Self {
        Self::from_mat3(&Matrix::from_columns([x_axis, y_axis, z_axis]))
    }

    /// Returns the smallest rotation that turns the direction `from` into the direction `to`.
    ///
    /// They may have any length. Opposite directions give a half turn about
    /// [`Vector::any_orthonormal_vector`], and zero gives the identity.
    ///
    /// ```
    /// # use alinea::*;
    /// assert!((Quat::from_rotation_arc(Vec3::X, vec3(0.0, 0.0, 9.0)) * Vec3::X).abs_diff_eq(Vec3::Z, 1e-6));
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    #[doc(alias("rotation_between", "FromToRotation"))]
    pub fn from_rotation_arc(from: Vector<T, 3, L>, to: Vector<T, 3, L>) -> Self {
        let (rotation, is_sound) = Self::through_halfway(from, to);
        is_sound.keep_or(
            rotation,
            #[inline(always)]
            move || {
                let (from, to) = (from.leveled(), to.leveled());
                let (rotation, is_sound) = Self::through_halfway(from, to);
                is_sound.branch(
                    #[inline(always)]
                    || rotation,
                    #[inline(always)]
                    || Self::to_opposite(from, to),
                )
            },
        )
    }

    /// Turns twice as far as from `from` to the vector halfway between the two. Also tests that the
    /// vectors are in range, and not nearly opposite.
    #[inline(always)]
    fn through_halfway(from: Vector<T, 3, L>, to: Vector<T, 3, L>) -> (Self, T::Mask) {
        let squared = to.length_squared();
        let ratio = (squared / from.length_squared()).sqrt();
        let halfway = to + from * ratio;
        let (spread, normal) = (halfway.length_squared(), from.cross(halfway));
        let parts = Self::from_vec4((normal * (ratio + ratio)).extend(spread));
        let limit = midrange_limit::<T>();
        let in_range = is_between(squared, limit.recip(), limit * limit)
            & is_between(ratio, limit.recip(), limit);
        (parts.normalize_fast(), in_range & spread.cmpgt(squared * T::from_f64(1.0 / 16.0)))
    }

    /// [`from_rotation_arc`](Self::from_rotation_arc) of leveled vectors that are nearly opposite, or zero.
    #[cfg_attr(optimized, inline(always))]
    fn to_opposite(from: Vector<T, 3, L>, to: Vector<T, 3, L>) -> Self {
        let (dot, lengths) = (from.dot(to), (from.length_squared() * to.length_squared()).sqrt());
        let (normal, from) = (from.accurate_cross(to), from.normalize_fast());
        let is_parallel = normal.cmpeq(T::ZERO).all();
        let axis = is_parallel.select(from.any_orthonormal_vector(), normal).orthonormalize(from);
        // The tangent of half the angle is (1 - cos) / sin.
        let parts = (axis * (lengths - dot)).extend(normal.length());
        lengths.cmpeq(T::ZERO).select(Self::IDENTITY, Self::from_vec4(parts.normalize_fast()))
    }

    /// Returns the smallest rotation that turns `from` into `to` or its opposite: at most a
    /// quarter turn. See [`from_rotation_arc`](Self::from_rotation_arc).
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn from_rotation_arc_colinear(from: Vector<T, 3, L>, to: Vector<T, 3, L>) -> Self {
        Self::from_rotation_arc(
            from,
            from.leveled().dot(to.leveled()).cmplt(T::ZERO).select(-to, to),
        )
    }

    /// Returns the smallest rotation about z that turns the direction `from` into the direction
    /// `to`. They may have any length, and zero gives the identity.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn from_rotation_arc_2d(from: Vector<T, 2, L>, to: Vector<T, 2, L>) -> Self {
        Self::from_rotation_z(from.angle_to(to))
    }

    /// Returns `(swing, twist)` with `self == swing * twist`. The twist turns about `axis`, and the
    /// swing about an axis at a right angle to that.
    ///
    /// `self` must have length 1, and `axis` may have any. If `axis` is zero, or the swing a half
    /// turn, the twist is the identity.
    ///
    /// ```
    /// # use alinea::*;
    /// let (bend, roll) = (Quat::from_rotation_x(0.8), Quat::from_rotation_y(0.3));
    /// let (swing, twist) = (bend * roll).to_swing_twist(Vec3::Y);
    /// assert!(swing.abs_diff_eq(bend, 1e-6));
    /// assert!(twist.abs_diff_eq(roll, 1e-6));
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn to_swing_twist(self, axis: Vector<T, 3, L>) -> (Self, Self) {
        let twist =
            Self::from_vec4(self.xyz().project_onto(axis).extend(self.w).normalize_or(Vector::W))
                .on_side_of(Self::IDENTITY);
        (self * twist.conjugate(), twist)
    }

    /// Returns the vector part of the turn from `self` to `other` in the axes of `self`, and the
    /// arc between them as 4-vectors.
    #[inline(always)]
    fn turn_to(self, other: Self) -> (Vector<T, 3, L>, T) {
        // Taking `self` off changes only w, and leaves a small difference nothing to cancel.
        let vector = (self.conjugate() * (other - self.on_side_of(other))).xyz();
        (vector, moderate_atan2(vector.length(), self.dot(other)))
    }

    /// Returns the angle of the shortest turn between two rotations, from 0 to π, accurately
    /// however small it is. Both must have length 1.
    ///
    /// ```
    /// # use alinea::*;
    /// let angle = Quat::from_rotation_x(0.2).angle_between(Quat::from_rotation_x(0.7));
    /// assert!((angle - 0.5).abs() < 1e-6);
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    #[doc(alias("angle_to"))]
    pub fn angle_between(self, other: Self) -> T {
        let (_, half) = self.turn_to(other.on_side_of(self));
        half + half
    }

    /// Turns by at most `max_angle` radians along the shortest way, and stops at `target`. A
    /// negative angle turns away, until `target` is a half turn off. Both must have length 1.
    ///
    /// ```
    /// # use alinea::*;
    /// assert!(Quat::IDENTITY.rotate_towards(Quat::from_rotation_z(2.0), 0.5).abs_diff_eq(Quat::from_rotation_z(0.5), 1e-6));
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn rotate_towards(self, target: Self, max_angle: impl Splat<T>) -> Self {
        require_unit!(self, target, "the rotations to blend must have length 1");
        let (vector, half) = self.turn_to(target.on_side_of(self));
        let turn = limit_turn(max_angle.into_lanes(), half + half);
        let turned = self * Self::from_axis_angle(vector.normalize_or(Vector::X), turn);
        turn.cmpeq(half + half).select(target, turned)
    }

    /// Like [`slerp`](Self::slerp), but keeps the sign of `end`, so it takes the longer way where
    /// their dot product is negative. Exact negatives give a full turn about the local x axis.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn slerp_long(self, end: Self, t: impl Splat<T>) -> Self {
        require_unit!(self, end, "the rotations to blend must have length 1");
        let t = t.into_lanes();
        let (vector, half) = self.turn_to(end);
        let (nearer, step) = t.cmple(T::from_f64(0.5)).select((self, t), (end, t - T::ONE));
        nearer * Self::from_axis_angle(vector.normalize_or(Vector::X), (half + half) * step)
    }

    /// Turns from `keys[1]` at `t = 0` to `keys[2]` at `t = 1` on Shoemake's spherical cubic, whose
    /// angular velocity is continuous from one span of evenly timed keys to the next.
    ///
    /// The keys must have length 1; their signs do not matter. Repeat the first and last key.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn squad(keys: [Self; 4], t: impl Splat<T>) -> Self {
        let t = t.into_lanes();
        let [before, start, end, after] = keys;
        let end = end.on_side_of(start);
        let inner = start.squad_control(before, end).slerp_long(end.squad_control(start, after), t);
        start.slerp_long(end, t).slerp_long(inner, (t + t) * (T::ONE - t))
    }

    #[cfg_attr(optimized, inline(always))]
    fn squad_control(self, before: Self, after: Self) -> Self {
        let undo = self.conjugate();
        let bend = (undo * before).to_scaled_axis() + (undo * after).to_scaled_axis();
        self * Self::from_scaled_axis(bend * T::from_f64(-0.25))
    }
}
