//! GLM's quaternion functions. Rotations have length 1, and angles are in radians.

use crate::camera::Handedness;
use crate::layout::{Layout, SmallLayout};
use crate::number::{Real, Splat};
use crate::{EulerRot, Matrix, Quaternion, Vector};

pub use self::quat_look_at_rh as quat_look_at;

/// Negates x, y and z, which undoes a rotation.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn conjugate<T: Real, L: Layout<T, 4>>(q: Quaternion<T, L>) -> Quaternion<T, L> {
    q.conjugate()
}

/// Turns from `start` at 0 to `end` at 1 at a steady rate, along the shorter way. They must have
/// length 1, and may be equal or opposite.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn slerp<T: Real, L: Layout<T, 4>>(
    start: Quaternion<T, L>,
    end: Quaternion<T, L>,
    t: impl Splat<T>,
) -> Quaternion<T, L> {
    start.slerp(end, t)
}

/// Returns the angle of the rotation about [`axis`], from 0 to 2π, accurately near both ends.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn angle<T: Real, L: SmallLayout<T>>(q: Quaternion<T, L>) -> T {
    q.xyz().length().atan2(q.w) * T::from_f64(2.0)
}

/// Returns the unit axis of the rotation; +z if it does not turn.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn axis<T: Real, L: SmallLayout<T>>(q: Quaternion<T, L>) -> Vector<T, 3, L> {
    q.xyz().normalize_or(Vector::Z)
}

/// Returns the rotation by `angle` radians, counter-clockwise about `axis`, which must have
/// length 1.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn angle_axis<T: Real, L: SmallLayout<T>>(
    angle: impl Splat<T>,
    axis: Vector<T, 3, L>,
) -> Quaternion<T, L> {
    Quaternion::from_axis_angle(axis, angle.into_lanes())
}

/// Returns the 3x3 matrix of a rotation, which must have length 1.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn mat3_cast<T: Real, L: SmallLayout<T>>(q: Quaternion<T, L>) -> Matrix<T, 3, 3, L> {
    Matrix::<T, 3, 3, L>::from_quat(q)
}

/// Returns the 4x4 matrix of a rotation, which must have length 1.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn mat4_cast<T: Real, L: SmallLayout<T>>(q: Quaternion<T, L>) -> Matrix<T, 4, 4, L> {
    Matrix::<T, 4, 4, L>::from_quat(q)
}

/// Returns the rotation in the upper left 3x3 of `m`, which must hold no scale or shear.
///
/// As in GLM, its largest part is positive. [`Quaternion::from_mat3`] may give the negative.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn quat_cast<T: Real, const N: usize, L: SmallLayout<T> + Layout<T, N>>(
    m: Matrix<T, N, N, L>,
) -> Quaternion<T, L> {
    let m: Matrix<T, 3, 3, L> = m.resize();
    let (xx, yy, zz) = (m[0].x, m[1].y, m[2].z);
    // Rounded and compared as in GLM, so that a near tie goes the same way.
    let [w, x, y, z] = [xx + yy + zz, xx - yy - zz, yy - xx - zz, zz - xx - yy];
    let (x_leads, y_leads) = (x.cmpgt(w), y.cmpgt(w) & y.cmpgt(x));
    let z_leads = z.cmpgt(w) & z.cmpgt(x) & z.cmpgt(y);
    Quaternion::from_mat3_by(&m, [(x_leads | y_leads) & !z_leads, !y_leads, z_leads])
}

macro_rules! orientations {
    ($($name:ident $handedness:ident $axis:literal),+) => {$(
        #[doc = concat!("Returns the rotation that turns ", $axis, " to `direction`, and y towards `up`.")]
        ///
        /// The vectors may have any length. If they are parallel, a perpendicular replaces `up`.
        #[cfg_attr(optimized, inline(always))]
        #[must_use]
        pub fn $name<T: Real, L: SmallLayout<T>>(
            direction: Vector<T, 3, L>,
            up: Vector<T, 3, L>,
        ) -> Quaternion<T, L> {
            let view = Matrix::<T, 3, 3, L>::look_to(direction, up, Handedness::$handedness);
            quat_cast(view.transpose())
        }
    )+};
}
orientations!(quat_look_at_rh Right "-z", quat_look_at_lh Left "+z");

/// Returns pitch, yaw and roll: turns about the fixed x, then y, then z axis.
///
/// The yaw is from -π/2 to π/2, and the others from -π to π. In gimbal lock the pitch is 0.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn euler_angles<T: Real, L: SmallLayout<T>>(q: Quaternion<T, L>) -> Vector<T, 3, L> {
    let (roll, yaw, pitch) = q.to_euler(EulerRot::ZYX);
    Vector::from_array([pitch, yaw, roll])
}

macro_rules! single_angles {
    ($($name:ident $axis:ident),+) => {$(
        #[doc = concat!("Returns the turn about ", stringify!($axis), " of [`euler_angles`].")]
        #[inline(always)]
        #[must_use]
        pub fn $name<T: Real, L: SmallLayout<T>>(q: Quaternion<T, L>) -> T {
            euler_angles(q).$axis
        }
    )+};
}
single_angles!(pitch x, yaw y, roll z);
