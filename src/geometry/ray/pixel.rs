//! The ray that a camera sends through a pixel.

use super::Ray;
use crate::camera::{ClipSpace, DepthRange, Handedness};
use crate::matrix::Matrix;
use crate::number::{Mask, Real};
use crate::transform::Affine;
use crate::vector::Vector;

impl<T: Real> Ray<T, 3> {
    /// Returns the ray in the world that a point of a window shows. It starts on the near plane, and its
    /// direction has length 1.
    ///
    /// `pixel` counts from the top left corner of a window of this `size`, as a mouse does: the middle of the
    /// first pixel is (0.5, 0.5). `camera` takes view space to the world, so it is the inverse of a view
    /// matrix. `projection` may be orthographic, and its depth reversed or infinite.
    ///
    /// ```
    /// use alinea::{Affine3, Mat4, Vec3, camera::ClipSpace, geometry::Ray, vec2};
    ///
    /// let projection = Mat4::perspective(1.0, 2.0, 0.5, 100.0, ClipSpace::WGPU);
    /// let (mouse, window) = (vec2(400.0, 200.0), vec2(800.0, 400.0));
    /// let ray = Ray::through_pixel(mouse, window, Affine3::IDENTITY, projection, ClipSpace::WGPU);
    /// assert!(ray.direction.abs_diff_eq(Vec3::NEG_Z, 1e-6));
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    #[doc(alias("viewport_to_world", "screen_to_ray", "unproject", "pick"))]
    pub fn through_pixel(
        pixel: Vector<T, 2>,
        size: Vector<T, 2>,
        camera: Affine<T, 3>,
        projection: Matrix<T, 4, 4>,
        clip: ClipSpace,
    ) -> Self {
        let [x, down] = ((pixel + pixel - size) / size).to_array();
        let y = if clip.y_down { down } else { -down };
        let ahead = if clip.handedness == Handedness::Left { T::ONE } else { T::NEG_ONE };
        // Each row that clip space fixes is a plane, and the ray is where those of x and y meet.
        let [x_row, y_row, z_row, w_row] = *projection.transpose().columns();
        let (across, up) = (x_row - w_row * x, y_row - w_row * y);
        let line = across.truncate().cross(up.truncate());
        let direction = line / line.z * ahead;
        let at_eye = Vector::<T, 3>::new(
            across.y * up.w - up.y * across.w,
            up.x * across.w - across.x * up.w,
            T::ZERO,
        ) / line.z;
        let distance_to = {
            #[inline(always)]
            |plane: Vector<T, 4>| {
                -(plane.truncate().dot(at_eye) + plane.w) / plane.truncate().dot(direction)
            }
        };
        let lowest = if clip.depth == DepthRange::ZeroToOne { z_row } else { z_row + w_row };
        let (first, second) = (distance_to(lowest), distance_to(w_row - z_row));
        // The near plane is the one that faces ahead.
        let near = lowest.truncate().dot(direction).cmpgt(T::ZERO).select(first, second);
        Self::new(
            camera.transform_point(at_eye + direction * near),
            camera.transform_vector(direction).normalize(),
        )
    }
}
