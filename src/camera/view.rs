//! View transforms: from the world to a camera at the origin.

use super::Handedness;
use crate::layout::SmallLayout;
use crate::matrix::Matrix;
use crate::number::{Mask, Real};
use crate::transform::Affine;
use crate::vector::Vector;

impl<T: Real, L: SmallLayout<T>> Matrix<T, 3, 3, L> {
    /// Returns the rotation from the world to a camera that looks along `direction`.
    ///
    /// The vectors may have any length, and the result is always a rotation. If `up` is zero or
    /// along `direction`, some perpendicular takes its place. A zero `direction` looks the way
    /// the unrotated camera does.
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn look_to(
        direction: Vector<T, 3, L>,
        up: Vector<T, 3, L>,
        handedness: Handedness,
    ) -> Self {
        let z = match handedness {
            Handedness::Right => -direction,
            Handedness::Left => direction,
        };
        let z = z.cmpeq(T::ZERO).all().select(Vector::Z, z.normalize());
        let side = up.normalize().cross(z);
        let noise = T::epsilon() * T::from_f64(4.0);
        let parallel = side.length_squared().cmplt(noise * noise);
        // A short cross product has lost digits, and with them its right angle to `z`.
        let x =
            parallel.select(z.any_orthonormal_pair().0, side - z * side.dot(z)).normalize_fast();
        Self::from_cols(x, z.cross(x), z).transpose()
    }
}

impl<T: Real, L: SmallLayout<T>> Affine<T, 3, L> {
    /// Returns the view transform of a camera at `eye` that looks along `direction`.
    ///
    /// `Mat3::look_to` says what degenerate vectors give.
    #[inline(always)]
    #[must_use]
    pub fn look_to(
        eye: Vector<T, 3, L>,
        direction: Vector<T, 3, L>,
        up: Vector<T, 3, L>,
        handedness: Handedness,
    ) -> Self {
        Self::seen_from(eye, Matrix::<T, 3, 3, L>::look_to(direction, up, handedness))
    }
}

macro_rules! view_matrices {
    ($($look_to:ident $look_at:ident $handedness:ident $axis:literal $ahead:literal;)+) => {$(
        #[doc = concat!("Returns the view matrix that puts `eye` at the origin and turns `direction` to ", $axis, ".")]
        ///
        /// `Mat3::look_to` says what degenerate vectors give.
        #[inline(always)]
        #[must_use]
        pub fn $look_to(eye: Vector<T, 3, L>, direction: Vector<T, 3, L>, up: Vector<T, 3, L>) -> Self {
            Affine::look_to(eye, direction, up, Handedness::$handedness).into()
        }

        #[doc = concat!("Returns the view matrix that puts `eye` at the origin and `center` on ", $axis, ".")]
        ///
        /// `Mat3::look_to` says what degenerate vectors give.
        ///
        /// ```
        /// # use alinea::*;
        #[doc = concat!("let view = Mat4::", stringify!($look_at), "(vec3(5.0, 0.0, 0.0), Vec3::ZERO, Vec3::Y);")]
        #[doc = concat!("assert_eq!(view.transform_point3(Vec3::ZERO).z, ", $ahead, ");")]
        /// ```
        #[inline(always)]
        #[must_use]
        #[doc(alias = "lookAt")]
        pub fn $look_at(eye: Vector<T, 3, L>, center: Vector<T, 3, L>, up: Vector<T, 3, L>) -> Self {
            Self::$look_to(eye, eye.direction_to(center), up)
        }
    )+};
}

impl<T: Real, L: SmallLayout<T>> Matrix<T, 4, 4, L> {
    view_matrices! {
        look_to_rh look_at_rh Right "-z" "-5.0";
        look_to_lh look_at_lh Left "+z" "5.0";
    }
}
