//! What a camera sees.

use super::{Aabb, Plane, Sphere};
use crate::camera::DepthRange;
use crate::layout::{Layout, Packed};
use crate::matrix::Matrix;
use crate::number::{Mask, Real, Scalar};
use crate::vector::Vector;

/// The space in front of six planes.
///
/// The tests for spheres and boxes suit culling: they keep whatever is visible, and may keep a
/// shape that passes outside an edge or a corner, where no one plane has all of it behind it.
/// A shape with NaN is culled.
///
/// ```
/// use alinea::camera::ClipSpace;
/// use alinea::geometry::{Frustum, Sphere};
/// use alinea::{Mat4, vec3};
///
/// let projection = Mat4::perspective(1.0, 1.5, 0.1, 100.0, ClipSpace::WGPU);
/// let frustum = Frustum::from_matrix(projection, ClipSpace::WGPU);
/// assert!(frustum.intersects_sphere(Sphere::new(vec3(0.0, 0.0, -10.0), 1.0)));
/// assert!(!frustum.intersects_sphere(Sphere::new(vec3(0.0, 0.0, 10.0), 1.0)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Frustum<T: Scalar = f32> {
    /// The planes of lowest and highest x in clip space, then of y, then of depth. They face inwards.
    pub planes: [Plane<T>; 6],
}

impl<T: Real> Frustum<T> {
    /// Returns the points that `matrix` maps into clip space: of the world for `projection * view`.
    ///
    /// `depth` is a `ClipSpace` or its range. Depth may be reversed. An infinite far plane culls nothing.
    ///
    /// ```
    /// # use alinea::{geometry::*, *};
    /// # use alinea::camera::ClipSpace;
    /// let lens = Mat4::perspective(1.0, 1.0, 0.1, 50.0, ClipSpace::WGPU);
    /// let seen = Frustum::from_matrix(lens, ClipSpace::WGPU.depth);
    /// assert!(seen.contains_point(Vec3::NEG_Z) && !seen.contains_point(Vec3::Z));
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    #[doc(alias("cull", "from_view_projection"))]
    pub fn from_matrix<L: Layout<T, 4>>(
        matrix: Matrix<T, 4, 4, L>,
        depth: impl Into<DepthRange>,
    ) -> Self {
        let matrix = matrix.to_layout::<Packed>();
        // Halving moves no plane, and keeps the sums of the rows finite.
        let scale = (matrix + matrix).is_finite().select(T::ONE, T::from_f64(0.5));
        let [x, y, z, w] = *(matrix * scale).transpose().columns();
        let lowest_depth = match depth.into() {
            DepthRange::NegativeOneToOne => w + z,
            DepthRange::ZeroToOne => z,
        };
        let rows = [w + x, w - x, w + y, w - y, lowest_depth, w - z];
        let mut planes = [Plane { normal: Vector::ZERO, offset: T::ZERO }; 6];
        for i in 0..6 {
            planes[i] = Plane::new(rows[i].truncate(), rows[i].w);
        }
        Self { planes }
    }

    /// Tests whether `point` is inside or on the surface.
    #[inline(always)]
    #[must_use]
    pub fn contains_point(&self, point: Vector<T, 3>) -> T::Mask {
        self.intersects_sphere(Sphere { center: point, radius: T::ZERO })
    }

    /// Tests whether no plane has all of `sphere` behind it.
    #[inline(always)]
    #[must_use]
    pub fn intersects_sphere(&self, sphere: Sphere<T>) -> T::Mask {
        let mut kept = T::Mask::TRUE;
        for plane in &self.planes {
            kept = kept & plane.distance_fast(sphere.center).cmpge(-sphere.radius);
        }
        kept
    }

    /// Tests whether no plane has all of `aabb` behind it. An empty box is culled.
    #[inline(always)]
    #[must_use]
    pub fn intersects_aabb(&self, aabb: Aabb<T>) -> T::Mask {
        let mut kept = !aabb.is_empty();
        // An endless side ends with the range, so that a normal across it gives 0 and not NaN.
        let min = Vector::select(aabb.min.cmplt(T::MIN), Vector::MIN, aabb.min);
        let max = Vector::select(aabb.max.cmpgt(T::MAX), Vector::MAX, aabb.max);
        for plane in &self.planes {
            let foremost = Vector::select(plane.normal.cmpgt(T::ZERO), max, min);
            kept = kept & !plane.distance_fast(foremost).cmplt(T::ZERO);
        }
        kept
    }
}
