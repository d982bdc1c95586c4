//! Projections, and window coordinates.

use crate::camera::{ClipSpace, DepthRange, window};
use crate::layout::{Layout, SmallLayout};
use crate::number::exponent::is_in_range;
use crate::number::{FloatFormat, Mask, Number, Real};
use crate::vector::build_vector;
use crate::{Matrix, Vector};

const RH_NO: ClipSpace = ClipSpace::OPENGL;
const RH_ZO: ClipSpace = ClipSpace::WGPU;
const LH_NO: ClipSpace = RH_NO.left_handed();
const LH_ZO: ClipSpace = RH_ZO.left_handed();

/// Declares one kind of projection under each of its names.
macro_rules! projections {
    (
        $docs:literal $arguments:tt = $formula:path, like $method:ident
        RH_NO: $($rh_no:ident)+; RH_ZO: $($rh_zo:ident)+; LH_NO: $($lh_no:ident)+; LH_ZO: $($lh_zo:ident)+;
    ) => {
        $(projections!(@one $rh_no RH_NO "Right" "-1" $docs $arguments $formula, $method);)+
        $(projections!(@one $rh_zo RH_ZO "Right" "0" $docs $arguments $formula, $method);)+
        $(projections!(@one $lh_no LH_NO "Left" "-1" $docs $arguments $formula, $method);)+
        $(projections!(@one $lh_zo LH_ZO "Left" "0" $docs $arguments $formula, $method);)+
    };
    (
        @one $name:ident $clip:ident $hand:literal $near:literal $docs:literal
        ($($argument:ident),+) $formula:path, $method:ident
    ) => {
        #[doc = concat!($hand, "-handed, with depth from ", $near, " to 1: ", $docs)]
        ///
        #[doc = concat!("[`Matrix::", stringify!($method), "`] says what degenerate input gives.")]
        #[cfg_attr(optimized, inline(always))]
        #[must_use]
        pub fn $name<T: Real>($($argument: T),+) -> Matrix<T, 4, 4> {
            $formula($($argument),+, $clip)
        }
    };
}

projections! {
    "a perspective projection, with `fov_y` in radians and `aspect` as width over height."
    (fov_y, aspect, near, far) = Matrix::perspective, like perspective
    RH_NO: perspective perspective_rh perspective_no perspective_rh_no;
    RH_ZO: perspective_zo perspective_rh_zo;
    LH_NO: perspective_lh perspective_lh_no;
    LH_ZO: perspective_lh_zo;
}

#[cfg_attr(optimized, inline(always))]
fn perspective_of_picture<T: Real>(
    fov_y: T,
    width: T,
    height: T,
    near: T,
    far: T,
    clip: ClipSpace,
) -> Matrix<T, 4, 4> {
    let aspect = width / height;
    let mut matrix = Matrix::<T, 4, 4>::perspective(fov_y, aspect, near, far, clip);
    let zoom = matrix[1].y;
    matrix[0].x = is_in_range(aspect).keep_or(
        matrix[0].x,
        #[inline(always)]
        move || {
            let [zoom, width, height] =
                Vector::<T, 3>::new(zoom, width, height).precise().to_array();
            (zoom * height / width).cast_into()
        },
    );
    matrix
}

projections! {
    "a perspective projection, with `fov_y` in radians, for a picture of `width` by `height`."
    (fov_y, width, height, near, far) = perspective_of_picture, like perspective
    RH_NO: perspective_fov perspective_fov_rh perspective_fov_no perspective_fov_rh_no;
    RH_ZO: perspective_fov_zo perspective_fov_rh_zo;
    LH_NO: perspective_fov_lh perspective_fov_lh_no;
    LH_ZO: perspective_fov_lh_zo;
}

projections! {
    "a perspective projection with no far plane, and `fov_y` in radians."
    (fov_y, aspect, near) = Matrix::perspective_infinite, like perspective_infinite
    RH_NO: infinite_perspective infinite_perspective_rh infinite_perspective_rh_no;
    RH_ZO: infinite_perspective_rh_zo;
    LH_NO: infinite_perspective_lh infinite_perspective_lh_no;
    LH_ZO: infinite_perspective_lh_zo;
}

projections! {
    "the perspective projection through a rectangle on the near plane."
    (left, right, bottom, top, near, far) = Matrix::frustum, like frustum
    RH_NO: frustum frustum_rh frustum_no frustum_rh_no;
    RH_ZO: frustum_zo frustum_rh_zo;
    LH_NO: frustum_lh frustum_lh_no;
    LH_ZO: frustum_lh_zo;
}

projections! {
    "the parallel projection of a box."
    (left, right, bottom, top, near, far) = Matrix::orthographic, like orthographic
    RH_NO: ortho ortho_rh ortho_no ortho_rh_no;
    RH_ZO: ortho_zo ortho_rh_zo;
    LH_NO: ortho_lh ortho_lh_no;
    LH_ZO: ortho_lh_zo;
}

/// GLM's [`ortho`] of four arguments, for which `near` is -1 and `far` is 1.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn ortho_2d<T: Real>(left: T, right: T, bottom: T, top: T) -> Matrix<T, 4, 4> {
    ortho(left, right, bottom, top, T::NEG_ONE, T::ONE)
}

/// Like [`infinite_perspective`], but points at infinity get the depth `1 - epsilon()`, so that
/// they are not clipped.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn tweaked_infinite_perspective<T: Real>(fov_y: T, aspect: T, near: T) -> Matrix<T, 4, 4> {
    tweaked_infinite_perspective_eps(fov_y, aspect, near, T::epsilon())
}

/// Like [`infinite_perspective`], but points at infinity get the depth `1 - epsilon`.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn tweaked_infinite_perspective_eps<T: Real>(
    fov_y: T,
    aspect: T,
    near: T,
    epsilon: T,
) -> Matrix<T, 4, 4> {
    let mut matrix = infinite_perspective(fov_y, aspect, near);
    matrix[2].z += epsilon;
    matrix[3].z = (epsilon - T::from_f64(2.0)) * near;
    matrix
}

#[inline(always)]
fn as_floats<T: Real, U: Number<Mask = T::Mask>>(
    viewport: Vector<U, 4, impl Layout<U, 4>>,
) -> [T; 4] {
    let floats: Vector<T, 4> = build_vector!(|i| viewport[i].cast_into());
    floats.to_array()
}

/// Takes `point` through two matrices, and only then divides by w.
#[cfg_attr(optimized, inline(always))]
fn through<T: Real, L: SmallLayout<T>>(
    first: Matrix<T, 4, 4, L>,
    second: Matrix<T, 4, 4, L>,
    point: Vector<T, 3, L>,
) -> Vector<T, 3, L> {
    let between = first * point.extend(T::ONE);
    let end = second * between;
    // An overflow on the way reaches `end`, if only as NaN. While the squares stay in range, so does
    // every term that matters.
    let (small, large) = (between.length_squared() * (end.w * end.w), end.length_squared());
    (small.cmpge(T::splat(T::Element::MIN_POSITIVE)) & (small + large).cmple(T::MAX)).keep_or(
        (end / end.w).truncate(),
        #[inline(always)]
        move || {
            let end = second.precise() * (first.precise() * point.extend(T::ONE).precise());
            (end.truncate() / end.w).converted()
        },
    )
}

macro_rules! window_mappings {
    ($($project:ident $un_project:ident $depth:ident $near:literal;)+) => {$(
        #[doc = concat!("Maps a point to the window, by a `projection` with depth from ", $near, " to 1.")]
        ///
        /// `viewport` is x, y, width and height, and the window's depth runs from 0 to 1. A point
        /// in the camera's own plane gives elements that are not finite.
        #[cfg_attr(optimized, inline(always))]
        #[must_use]
        pub fn $project<T: Real, U: Number<Mask = T::Mask>, L: SmallLayout<T>>(
            point: Vector<T, 3, L>,
            model_view: Matrix<T, 4, 4, L>,
            projection: Matrix<T, 4, 4, L>,
            viewport: Vector<U, 4, impl Layout<U, 4>>,
        ) -> Vector<T, 3, L> {
            let device = through(model_view, projection, point);
            window::from_device(device, as_floats(viewport), DepthRange::$depth)
        }

        #[doc = concat!("Undoes [`", stringify!($project), "`]; NaN if a matrix has no inverse.")]
        #[cfg_attr(optimized, inline(always))]
        #[must_use]
        pub fn $un_project<T: Real, U: Number<Mask = T::Mask>, L: SmallLayout<T>>(
            point: Vector<T, 3, L>,
            model_view: Matrix<T, 4, 4, L>,
            projection: Matrix<T, 4, 4, L>,
            viewport: Vector<U, 4, impl Layout<U, 4>>,
        ) -> Vector<T, 3, L> {
            // The product of a deep projection and a distant view is too near singular to invert.
            let device = window::to_device(point, as_floats(viewport), DepthRange::$depth);
            through(projection.inverse(), model_view.inverse(), device)
        }
    )+};
}
window_mappings! {
    project un_project NegativeOneToOne "-1";
    project_no un_project_no NegativeOneToOne "-1";
    project_zo un_project_zo ZeroToOne "0";
}

/// Returns the matrix that, put left of a projection, shows only `size` pixels around `center`.
///
/// `viewport` is x, y, width and height. A `size` that is not positive gives the identity.
#[cfg_attr(optimized, inline(always))]
#[must_use]
pub fn pick_matrix<T: Real, U: Number<Mask = T::Mask>, L: SmallLayout<T>>(
    center: Vector<T, 2, L>,
    size: Vector<T, 2, L>,
    viewport: Vector<U, 4, impl Layout<U, 4>>,
) -> Matrix<T, 4, 4, L> {
    window::pick(center, size, as_floats(viewport))
}
