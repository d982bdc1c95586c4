//! Projections: from view space to clip space.

use super::{ClipSpace, DepthRange, Handedness};
use crate::layout::SmallLayout;
use crate::matrix::Matrix;
use crate::number::{Mask, Real};

/// Returns `(a + b) / (high - low)`, even if the sum or the difference overflows.
#[inline(always)]
fn per_span<T: Real>(a: T, b: T, low: T, high: T) -> T {
    let scale = ((a + b).is_finite() & (high - low).is_finite()).select(T::ONE, T::from_f64(0.5));
    (a * scale + b * scale) / (high * scale - low * scale)
}

/// Returns `(a, b)` such that a point at distance `d` gets the depth `a + b / d`.
#[inline(always)]
fn perspective_depth<T: Real>(near: T, far: T, range: DepthRange) -> (T, T) {
    let (endless, reversed_endless) = (far.cmpeq(T::INFINITY), near.cmpeq(T::INFINITY));
    let span = far - near;
    let far_share = endless.select(T::ONE, far / span);
    // The share of the greater distance is the one that cannot underflow.
    let near_share = reversed_endless.select(T::NEG_ONE, near / span);
    let b = far.cmplt(near).select(-far * near_share, -near * far_share);
    match range {
        DepthRange::ZeroToOne => (far_share, b),
        DepthRange::NegativeOneToOne => {
            let finite = reversed_endless.select(T::NEG_ONE, per_span(far, near, near, far));
            (endless.select(T::ONE, finite), b + b)
        }
    }
}

impl<T: Real, L: SmallLayout<T>> Matrix<T, 4, 4, L> {
    /// Adapts a projection that looks along +z, with y up, to `clip`.
    #[inline(always)]
    fn oriented(columns: [[T; 4]; 4], clip: ClipSpace) -> Self {
        let mut matrix = Self::from_cols_array_2d(&columns);
        // Subtracting from zero, unlike negating, leaves no -0 behind.
        if clip.handedness == Handedness::Right {
            matrix[2] = Self::ZERO[2] - matrix[2];
        }
        if clip.y_down {
            for column in 0..4 {
                matrix[column].y = T::ZERO - matrix[column].y;
            }
        }
        matrix
    }

    #[inline(always)]
    fn pinhole(scale: [T; 2], shift: [T; 2], near: T, far: T, clip: ClipSpace) -> Self {
        let (zero, (a, b)) = (T::ZERO, perspective_depth(near, far, clip.depth));
        let columns = [
            [scale[0], zero, zero, zero],
            [zero, scale[1], zero, zero],
            [shift[0], shift[1], a, T::ONE],
            [zero, zero, b, zero],
        ];
        Self::oriented(columns, clip)
    }

    /// Returns a perspective projection. `vertical_fov` is in radians, `aspect_ratio` is width
    /// over height, and `near` and `far` are positive distances.
    ///
    /// `far` may be infinite. Exchange `near` and `far` for reversed depth. Equal distances, or a
    /// zero angle or ratio, give elements that are not finite.
    ///
    /// ```
    /// # use alinea::*;
    /// # use alinea::camera::ClipSpace;
    /// let lens = Mat4::perspective(60_f32.to_radians(), 16.0 / 9.0, 0.5, 100.0, ClipSpace::OPENGL);
    /// assert!(lens.project_point3(vec3(0.0, 0.0, -0.5)).abs_diff_eq(Vec3::NEG_Z, 1e-6));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("perspective_rh", "perspective_lh", "perspectiveRH", "new_perspective"))]
    pub fn perspective(vertical_fov: T, aspect_ratio: T, near: T, far: T, clip: ClipSpace) -> Self {
        let (sin, cos) = (vertical_fov * T::from_f64(0.5)).sin_cos();
        let zoom = cos / sin;
        Self::pinhole([zoom / aspect_ratio, zoom], [T::ZERO; 2], near, far, clip)
    }

    /// Returns a [`perspective`](Self::perspective) projection with no far plane.
    #[inline(always)]
    #[must_use]
    pub fn perspective_infinite(
        vertical_fov: T,
        aspect_ratio: T,
        near: T,
        clip: ClipSpace,
    ) -> Self {
        Self::perspective(vertical_fov, aspect_ratio, near, T::INFINITY, clip)
    }

    /// Returns a [`perspective`](Self::perspective) projection with no far plane, and depth 1 at
    /// `near`.
    ///
    /// ```
    /// # use alinea::*;
    /// # use alinea::camera::ClipSpace;
    /// let lens = Mat4::perspective_infinite_reverse(1.0, 1.0, 0.1, ClipSpace::WGPU);
    /// assert!(lens.project_point3(vec3(0.0, 0.0, -0.1)).abs_diff_eq(Vec3::Z, 1e-6));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("perspective_infinite_reverse_rh"))]
    pub fn perspective_infinite_reverse(
        vertical_fov: T,
        aspect_ratio: T,
        near: T,
        clip: ClipSpace,
    ) -> Self {
        Self::perspective(vertical_fov, aspect_ratio, T::INFINITY, near, clip)
    }

    /// Returns the perspective projection through a rectangle on the near plane.
    ///
    /// `far` may be infinite. An empty rectangle or range gives elements that are not finite.
    #[inline(always)]
    #[must_use]
    pub fn frustum(left: T, right: T, bottom: T, top: T, near: T, far: T, clip: ClipSpace) -> Self {
        let scale = [per_span(near, near, left, right), per_span(near, near, bottom, top)];
        let shift = [-per_span(right, left, left, right), -per_span(top, bottom, bottom, top)];
        Self::pinhole(scale, shift, near, far, clip)
    }

    /// Returns the parallel projection of a box; `near` and `far` are distances along the view.
    ///
    /// An empty box gives elements that are not finite.
    ///
    /// ```
    /// # use alinea::*;
    /// # use alinea::camera::ClipSpace;
    /// let flat = Mat4::orthographic(0.0, 800.0, 0.0, 600.0, 0.0, 1.0, ClipSpace::WGPU);
    /// assert!(flat.project_point3(vec3(800.0, 300.0, 0.0)).abs_diff_eq(Vec3::X, 1e-6));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("ortho", "orthographic_rh", "new_orthographic"))]
    pub fn orthographic(
        left: T,
        right: T,
        bottom: T,
        top: T,
        near: T,
        far: T,
        clip: ClipSpace,
    ) -> Self {
        let (zero, one) = (T::ZERO, T::ONE);
        let (depth_scale, depth_shift) = match clip.depth {
            DepthRange::ZeroToOne => {
                (per_span(one, zero, near, far), per_span(near, -zero, near, far))
            }
            DepthRange::NegativeOneToOne => {
                (per_span(one, one, near, far), per_span(far, near, near, far))
            }
        };
        let [x, y] = [per_span(right, left, left, right), per_span(top, bottom, bottom, top)];
        let columns = [
            [per_span(one, one, left, right), zero, zero, zero],
            [zero, per_span(one, one, bottom, top), zero, zero],
            [zero, zero, depth_scale, zero],
            [-x, -y, -depth_shift, one],
        ];
        Self::oriented(columns, clip)
    }
}
