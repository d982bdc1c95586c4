//! View transforms from a point to look at, and as quaternions.

use super::Handedness;
use crate::layout::SmallLayout;
use crate::number::Real;
use crate::{Affine, Matrix, Quaternion, Vector};

impl<T: Real, L: SmallLayout<T>> Quaternion<T, L> {
    /// Returns the rotation from the world to a camera that looks along `direction`.
    ///
    /// `Mat3::look_to` says what degenerate vectors give.
    #[inline(always)]
    #[must_use]
    pub fn look_to(
        direction: Vector<T, 3, L>,
        up: Vector<T, 3, L>,
        handedness: Handedness,
    ) -> Self {
        Self::from_mat3(&Matrix::<T, 3, 3, L>::look_to(direction, up, handedness))
    }
}

macro_rules! look_at {
    ($($Type:ty $(, placed at $eye:ident)?;)+) => {$(
        impl<T: Real, L: SmallLayout<T>> $Type {
            /// Returns [`look_to`](Self::look_to) for the direction from `eye` to `center`.
            #[inline(always)]
            #[must_use]
            pub fn look_at(
                eye: Vector<T, 3, L>,
                center: Vector<T, 3, L>,
                up: Vector<T, 3, L>,
                handedness: Handedness,
            ) -> Self {
                $(let $eye = eye;)?
                Self::look_to($($eye,)? eye.direction_to(center), up, handedness)
            }
        }
    )+};
}
look_at! {
    Quaternion<T, L>;
    Matrix<T, 3, 3, L>;
    Affine<T, 3, L>, placed at position;
}
