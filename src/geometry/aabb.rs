//! Axis-aligned bounding boxes.

use crate::layout::Layout;
use crate::matrix::{Matrix, build_matrix};
use crate::number::{Mask, Real, Scalar};
use crate::transform::Affine;
use crate::vector::range::headroom;
use crate::vector::{Vector, build_vector};

/// The solid box from `min` to `max`, with its edges along the axes.
///
/// It is empty if `min` exceeds `max` on any axis, or either has a NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "zerocopy",
    derive(zerocopy::FromBytes, zerocopy::Immutable, zerocopy::KnownLayout)
)]
#[repr(C)]
pub struct Aabb<T: Scalar = f32, const N: usize = 3> {
    /// The corner with the lowest coordinates.
    pub min: Vector<T, N>,
    /// The corner with the highest coordinates.
    pub max: Vector<T, N>,
}

impl<T: Real, const N: usize> Aabb<T, N> {
    /// The box with no points, from which [`including`](Self::including) grows any other.
    pub const EMPTY: Self = Self::new(Vector::INFINITY, Vector::NEG_INFINITY);

    /// Returns the box with these corners, as they are.
    #[inline(always)]
    #[must_use]
    pub const fn new(min: Vector<T, N>, max: Vector<T, N>) -> Self {
        Self { min, max }
    }

    /// Returns the box that reaches `half_size` to either side of `center`.
    #[inline(always)]
    #[must_use]
    pub fn from_center_half_size(center: Vector<T, N>, half_size: Vector<T, N>) -> Self {
        Self::new(center - half_size, center + half_size)
    }

    /// Returns the smallest box around `points`; [`EMPTY`](Self::EMPTY) for none. NaN is ignored.
    ///
    /// ```
    /// # use alinea::{geometry::*, *};
    /// let bounds = Aabb::from_points([vec2(1.0, 5.0), vec2(3.0, -1.0)]);
    /// assert_eq!((bounds.min, bounds.max), (vec2(1.0, -1.0), vec2(3.0, 5.0)));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("bounding_box"))]
    pub fn from_points(points: impl IntoIterator<Item = Vector<T, N>>) -> Self {
        if const { N == 3 && Vector::<T, 4>::FILLS_REGISTER } {
            let Aabb { min, max } =
                Aabb::<T, 4>::around(points.into_iter().map(|point| point.padded()));
            return Self::new(min.unpadded(), max.unpadded());
        }
        Self::around(points)
    }

    #[inline(always)]
    fn around(points: impl IntoIterator<Item = Vector<T, N>>) -> Self {
        let Self { mut min, mut max } = Self::EMPTY;
        for point in points {
            // The corners are never NaN, and win against it.
            (min, max) = (point.min_fast(min), point.max_fast(max));
        }
        Self { min, max }
    }

    /// Tests whether the box has no points. A flat box has some.
    #[inline(always)]
    #[must_use]
    pub fn is_empty(&self) -> T::Mask {
        !self.min.cmple(self.max).all()
    }

    /// Returns the middle; NaN for [`EMPTY`](Self::EMPTY).
    #[inline(always)]
    #[must_use]
    pub fn center(&self) -> Vector<T, N> {
        self.min.midpoint(self.max)
    }

    /// Returns `max - min`, or zero for an empty box.
    #[inline(always)]
    #[must_use]
    pub fn size(&self) -> Vector<T, N> {
        self.is_empty().select(Vector::ZERO, self.max - self.min)
    }

    /// Returns the area of all faces, or in two dimensions the perimeter. An empty box has none.
    ///
    /// ```
    /// # use alinea::{geometry::*, *};
    /// assert_eq!(Aabb::new(Vec3::ZERO, vec3(1.0, 2.0, 3.0)).surface_area(), 22.0);
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("perimeter", "half_area"))]
    pub fn surface_area(&self) -> T {
        let size = self.max - self.min;
        let mut faces = Vector::<T, N>::ONE;
        for step in 1..N {
            let next: Vector<T, N> = build_vector!(|i| size[(i + step) % N]);
            faces *= next;
        }
        let half = faces.element_sum();
        self.is_empty().select(T::ZERO, half + half)
    }

    /// Returns the smallest box around `self` and `point`. NaN in `point` is ignored.
    #[inline(always)]
    #[must_use]
    pub fn including(&self, point: Vector<T, N>) -> Self {
        let Self { min, max } = self.or_empty();
        Self::new(min.min(point), max.max(point))
    }

    /// Returns the smallest box around both. An empty box adds nothing.
    #[inline(always)]
    #[must_use]
    pub fn union(&self, other: Self) -> Self {
        let (a, b) = (self.or_empty(), other.or_empty());
        Self::new(a.min.min(b.min), a.max.max(b.max))
    }

    /// Returns the points that are in both; [`EMPTY`](Self::EMPTY) if there are none.
    #[inline(always)]
    #[must_use]
    pub fn intersection(&self, other: Self) -> Self {
        let shared = Self::new(self.min.max(other.min), self.max.min(other.max));
        self.intersects_aabb(other).select(shared, Self::EMPTY)
    }

    /// Replaces any other empty box by the one whose corners bound nothing.
    #[inline(always)]
    fn or_empty(&self) -> Self {
        (!self.is_empty()).keep_or_mend(
            *self,
            #[inline(always)]
            || Self::EMPTY,
        )
    }

    /// Tests whether `point` is inside or on the surface. NaN is not.
    ///
    /// ```
    /// # use alinea::{geometry::*, *};
    /// assert!(Aabb::new(Vec3::ZERO, Vec3::ONE).contains_point(Vec3::X));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn contains_point(&self, point: Vector<T, N>) -> T::Mask {
        (self.min.cmple(point) & point.cmple(self.max)).all()
    }

    /// Tests whether two boxes share a point. An empty box shares none.
    ///
    /// ```
    /// # use alinea::{geometry::*, *};
    /// assert!(Aabb::new(Vec2::ZERO, Vec2::ONE).intersects_aabb(Aabb::new(Vec2::ONE, Vec2::MAX)));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias("overlaps"))]
    pub fn intersects_aabb(&self, other: Self) -> T::Mask {
        self.overlaps(other) & !(self.is_empty() | other.is_empty())
    }

    /// [`intersects_aabb`](Self::intersects_aabb), for boxes that are not empty.
    #[inline(always)]
    pub(super) fn overlaps(&self, other: Self) -> T::Mask {
        self.min.cmple(other.max).all() & other.min.cmple(self.max).all()
    }

    /// Returns the point of the box that is nearest to `point`: `point` itself, if it is inside.
    /// An empty box gives NaN.
    #[inline(always)]
    #[must_use]
    pub fn closest_point(&self, point: Vector<T, N>) -> Vector<T, N> {
        (self.is_empty() | point.is_nan()).select(Vector::NAN, point.clamp(self.min, self.max))
    }

    /// Returns the smallest box around the transformed box. An empty one stays empty.
    ///
    /// It holds what `transform_point` gives for any point of `self`, with no margin for rounding.
    ///
    /// ```
    /// # use alinea::{geometry::*, *};
    /// let moved = Aabb::new(Vec3::ZERO, Vec3::ONE).transformed(Affine3::from_translation(Vec3::X));
    /// assert!(moved.max.abs_diff_eq(vec3(2.0, 1.0, 1.0), 1e-6));
    /// ```
    #[cfg_attr(optimized, inline(always))]
    #[must_use]
    pub fn transformed<L: Layout<T, N>>(&self, transform: Affine<T, N, L>) -> Self {
        let (aabb, Affine { matrix, translation }) = (*self, transform);
        let ends = [
            matrix.mul_diagonal_scale(self.min.to_layout::<L>()),
            matrix.mul_diagonal_scale(self.max.to_layout::<L>()),
        ];
        let [min, max] = image(ends, translation);
        ((max - min).cmplt(T::INFINITY).all() & !self.is_empty()).keep_or(
            Self::new(min.to_layout(), max.to_layout()),
            #[inline(always)]
            move || aabb.transformed_at_any_size(transform.to_layout()),
        )
    }

    #[cfg_attr(optimized, inline(always))]
    fn transformed_at_any_size(self, Affine { matrix, translation }: Affine<T, N>) -> Self {
        let scaled = {
            #[inline(always)]
            |scale: T| {
                // Zero times an endless side is zero here, so an unbounded box gives no NaN.
                let times = {
                    #[inline(always)]
                    |corner: Vector<T, N>| -> Matrix<T, N, N> {
                        build_matrix!(|c| Vector::select(
                            matrix[c].cmpeq(T::ZERO),
                            Vector::ZERO,
                            matrix[c] * (corner[c] * scale)
                        ))
                    }
                };
                image([times(self.min), times(self.max)], translation * scale)
            }
        };
        let (down, up) = headroom::<T>();
        let ([min, max], [small_min, small_max]) = (scaled(T::ONE), scaled(down));
        let image = Self::new(
            Vector::select(min.is_finite_mask(), min, small_min * up),
            Vector::select(max.is_finite_mask(), max, small_max * up),
        );
        self.is_empty().select(Self::EMPTY, image)
    }
}

/// Returns the corners of a transformed box, given the matrix's columns times each end of its sides.
#[cfg_attr(optimized, inline(always))]
fn image<T: Real, const N: usize, L: Layout<T, N>>(
    [a, b]: [Matrix<T, N, N, L>; 2],
    translation: Vector<T, N, L>,
) -> [Vector<T, N, L>; 2] {
    // A NaN in either reaches one of these.
    let (lowest, highest) =
        (build_matrix!(|c| a[c].min_fast(b[c])), build_matrix!(|c| b[c].max_fast(a[c])));
    // Rounding is monotonic, so sums in a point's own order bound every transformed point.
    [
        Affine { matrix: lowest, translation }.transform_point(Vector::ONE),
        Affine { matrix: highest, translation }.transform_point(Vector::ONE),
    ]
}
