//! Transforms that aim an object: from its own axes to the world.
//!
//! `forward_axis` and `up_axis` say how the object was modelled: +z and +y in glTF, -z and +y for
//! an OpenGL camera. All vectors may have any length, and the result is always a rotation. If `up`
//! is zero or along the direction, some perpendicular takes its place. A zero direction aims at +z.
//!
//! ```
//! use alinea::{Vec3, camera::model};
//!
//! let rotation = model::look_to_mat3(Vec3::X, Vec3::Y, Vec3::NEG_Z, Vec3::Y);
//! assert_eq!(rotation * Vec3::NEG_Z, Vec3::X);
//! ```

use super::Handedness;
use crate::layout::SmallLayout;
use crate::number::Real;
use crate::{Affine, Matrix, Quaternion, Vector};

/// Returns the rotation that turns `forward_axis` to `direction`, and `up_axis` towards `up`.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn look_to_mat3<T: Real, L: SmallLayout<T>>(
    direction: Vector<T, 3, L>,
    up: Vector<T, 3, L>,
    forward_axis: Vector<T, 3, L>,
    up_axis: Vector<T, 3, L>,
) -> Matrix<T, 3, 3, L> {
    let from_world = Matrix::<T, 3, 3, L>::look_to(direction, up, Handedness::Left);
    let from_object = Matrix::<T, 3, 3, L>::look_to(forward_axis, up_axis, Handedness::Left);
    from_world.transpose() * from_object
}

macro_rules! aimed {
    ($($name:ident($($argument:ident),+) -> $Output:ty, $doc:literal $body:block)+) => {$(
        #[doc = $doc]
        #[inline(always)]
        #[must_use]
        pub fn $name<T: Real, L: SmallLayout<T>>($($argument: Vector<T, 3, L>),+) -> $Output $body
    )+};
}
aimed! {
    look_to_quat(direction, up, forward_axis, up_axis) -> Quaternion<T, L>,
    "Returns [`look_to_mat3`] as a quaternion." {
        Quaternion::from_mat3(&look_to_mat3(direction, up, forward_axis, up_axis))
    }
    look_to_affine3(eye, direction, up, forward_axis, up_axis) -> Affine<T, 3, L>,
    "Returns the transform that applies [`look_to_mat3`], then moves the object to `eye`." {
        Affine { matrix: look_to_mat3(direction, up, forward_axis, up_axis), translation: eye }
    }
    look_to_mat4(eye, direction, up, forward_axis, up_axis) -> Matrix<T, 4, 4, L>,
    "Returns [`look_to_affine3`] as a homogeneous matrix." {
        look_to_affine3(eye, direction, up, forward_axis, up_axis).into()
    }
    look_at_mat3(eye, center, up, forward_axis, up_axis) -> Matrix<T, 3, 3, L>,
    "Returns [`look_to_mat3`] for the direction from `eye` to `center`." {
        look_to_mat3(eye.direction_to(center), up, forward_axis, up_axis)
    }
    look_at_quat(eye, center, up, forward_axis, up_axis) -> Quaternion<T, L>,
    "Returns [`look_to_quat`] for the direction from `eye` to `center`." {
        look_to_quat(eye.direction_to(center), up, forward_axis, up_axis)
    }
    look_at_affine3(eye, center, up, forward_axis, up_axis) -> Affine<T, 3, L>,
    "Returns [`look_to_affine3`] for the direction from `eye` to `center`." {
        look_to_affine3(eye, eye.direction_to(center), up, forward_axis, up_axis)
    }
    look_at_mat4(eye, center, up, forward_axis, up_axis) -> Matrix<T, 4, 4, L>,
    "Returns [`look_to_mat4`] for the direction from `eye` to `center`." {
        look_to_mat4(eye, eye.direction_to(center), up, forward_axis, up_axis)
    }
}
