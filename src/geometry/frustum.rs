//! What a camera sees.

use super::{Aabb, Capsule, Obb, Plane, Sphere};
use crate::camera::DepthRange;
use crate::layout::{Layout, Packed};
use crate::matrix::{Matrix, build_matrix};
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
#[cfg_attr(
    feature = "zerocopy",
    derive(zerocopy::FromBytes, zerocopy::Immutable, zerocopy::KnownLayout)
)]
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
        self.each_keeps(
            #[inline(always)]
            |four| (along(four, sphere.center) + four[3]).cmpge(-sphere.radius).all(),
        )
    }

    /// Tests whether no plane has all of `aabb` behind it. An empty box is culled.
    #[inline(always)]
    #[must_use]
    pub fn intersects_aabb(&self, aabb: Aabb<T>) -> T::Mask {
        // An endless side ends with the range, so that a normal across it gives 0 and not NaN.
        let (min, max) = (aabb.min.extend(T::ZERO), aabb.max.extend(T::ZERO));
        let exists = min.cmple(max).all();
        let (min, max) = (min.max_fast(T::MIN), max.min_fast(T::MAX));
        let is_kept = self.each_keeps(
            #[inline(always)]
            |[nx, ny, nz, offset]| {
                let foremost = {
                    #[inline(always)]
                    |normal: Vector<T, 4>, axis: usize| {
                        (normal * min[axis]).max_fast(normal * max[axis])
                    }
                };
                !(foremost(nx, 0) + foremost(ny, 1) + foremost(nz, 2) + offset).cmplt(T::ZERO).any()
            },
        );
        exists & is_kept
    }

    /// Tests whether no plane has all of `obb` behind it. An empty box is culled.
    #[inline(always)]
    #[must_use]
    pub fn intersects_obb(&self, obb: Obb<T>) -> T::Mask {
        let [a, b, c] = *obb.axes.mul_diagonal_scale(obb.half_size).columns();
        let is_kept = self.each_keeps(
            #[inline(always)]
            |four| {
                let reach = along(four, a).abs() + along(four, b).abs() + along(four, c).abs();
                (along(four, obb.center) + four[3]).cmpge(-reach).all()
            },
        );
        is_kept & !obb.is_empty()
    }

    /// Tests whether no plane has all of `capsule` behind it.
    #[inline(always)]
    #[must_use]
    pub fn intersects_capsule(&self, capsule: Capsule<T>) -> T::Mask {
        let is_kept = self.each_keeps(
            #[inline(always)]
            |four| {
                let foremost = along(four, capsule.start).max_fast(along(four, capsule.end));
                (foremost + four[3]).cmpge(-capsule.radius).all()
            },
        );
        is_kept & !capsule.start.is_nan()
    }

    /// Runs a test on four planes at a time, with a vector for each of their four numbers. For a single
    /// frustum those are registers.
    #[inline(always)]
    fn each_keeps(&self, keeps: impl Fn([Vector<T, 4>; 4]) -> T::Mask) -> T::Mask {
        let four = {
            #[inline(always)]
            |picks: [usize; 4]| {
                let planes: Matrix<T, 4, 4> = build_matrix!(|c| self.planes[picks[c]]
                    .normal
                    .extend(self.planes[picks[c]].offset));
                *planes.transpose().columns()
            }
        };
        // The sides cull the most.
        let (sides, ends) = (four([0, 1, 2, 3]), four([4, 5, 4, 5]));
        keeps(sides).branch_if_single(
            #[inline(always)]
            || keeps(ends),
            #[inline(always)]
            || T::Mask::FALSE,
        )
    }
}

/// Returns the dot products of `vector` with the normals of four planes.
#[inline(always)]
fn along<T: Real>([x, y, z, _]: [Vector<T, 4>; 4], vector: Vector<T, 3>) -> Vector<T, 4> {
    x * vector.x + y * vector.y + z * vector.z
}
