//! A mesh of triangles, and its queries in plain code.

use core::fmt::{self, Debug, Formatter};
use core::marker::PhantomData;

use super::answers::{Closest, Hit, signed_distance};
use super::inside::is_inside;
use super::tree::probe::{Along, Around, Found};
use super::tree::storage::Storage;
use crate::batch::Input;
use crate::batch::view::Host;
use crate::device::Device;
use crate::device::input::Home;
use crate::geometry::Ray;
use crate::number::Float;
use crate::{Layout, Vector};

/// Triangles in a tree, for rays, closest points and distances.
///
/// Each query gives exactly what a plain loop over every [`Triangle`](crate::geometry::Triangle) gives, and of
/// equals the one with the lowest index. It is a `table` operand of [`fuse!`](crate::fuse!), which a formula
/// takes as `&Mesh` or `&Mesh<f64>`, with the same queries.
///
/// ```
/// use alinea::geometry::Ray;
/// use alinea::spatial::Mesh;
/// use alinea::{Vec3, formula, fuse, uvec3, vec3};
///
/// #[formula]
/// fn height(p: Vec3, ground: &Mesh) -> f32 {
///     ground.cast(Ray::new(p, Vec3::NEG_Y), f32::INFINITY).map_or(f32::INFINITY, |hit| hit.t)
/// }
///
/// let ground = Mesh::new(&[Vec3::ZERO, Vec3::Z, Vec3::X], &[uvec3(0, 1, 2)])?;
/// assert_eq!(ground.closest(vec3(2.0, 1.0, 0.0), 10.0).unwrap().point, Vec3::X);
///
/// let (birds, mut heights) = ([vec3(0.25, 3.0, 0.25), vec3(5.0, 3.0, 5.0)], [0.0; 2]);
/// fuse!(|mut heights, birds, table ground| heights = height(birds, ground))?;
/// assert_eq!(heights, [3.0, f32::INFINITY]);
/// # Ok::<(), alinea::batch::Error>(())
/// ```
///
/// Made of vertices on a device, it is a [`DeviceMesh`].
#[doc(alias("TriMesh", "raycast", "sdf"))]
pub struct Mesh<T: Float = f32, H = Host> {
    pub(super) tree: Storage<T, 3, 1>,
    home: PhantomData<H>,
}

/// A [`Mesh`] on a device. Only formulas query it.
pub type DeviceMesh<T = f32> = Mesh<T, Device>;

impl<T: Float, H: Home> Mesh<T, H> {
    /// Builds a tree over a copy of the triangles, each of which is three indices into `vertices`. On a GPU it
    /// waits, to check them.
    ///
    /// It is an error if a vertex is not finite, if an index is out of range, and from 2^27 triangles on.
    pub fn new<L: Layout<T, 3>, M: Layout<u32, 3>>(
        vertices: impl Input<Element = Vector<T, 3, L>, Home = H>,
        triangles: impl Input<Element = Vector<u32, 3, M>, Home = H>,
    ) -> Result<Self, H::Error> {
        let tree = Storage::built(vertices.device_view(), Some(triangles.device_view()));
        Ok(Self { tree: tree.map_err(H::error)?, home: PhantomData })
    }

    /// Builds the tree anew in the same memory, over any number of triangles, with the errors of [`new`](Self::new).
    ///
    /// On a GPU it does not wait. Bad input spoils the mesh until the next `rebuild`.
    pub fn rebuild<L: Layout<T, 3>, M: Layout<u32, 3>>(
        &mut self,
        vertices: impl Input<Element = Vector<T, 3, L>, Home = H>,
        triangles: impl Input<Element = Vector<u32, 3, M>, Home = H>,
    ) -> Result<(), H::Error> {
        self.tree.rebuild(vertices.device_view(), Some(triangles.device_view())).map_err(H::error)
    }

    /// Moves the vertices, and keeps the triangles and the shape of the tree. It is many times faster than
    /// [`rebuild`](Self::rebuild), and allocates nothing. Queries stay exact, but slow down if neighbours drift apart.
    ///
    /// It is an error if a vertex is not finite, or if their number has changed. On a GPU it does not wait, and
    /// such a vertex spoils the mesh until the next `refit`.
    pub fn refit<L: Layout<T, 3>>(
        &mut self,
        vertices: impl Input<Element = Vector<T, 3, L>, Home = H>,
    ) -> Result<(), H::Error> {
        self.tree.refit(vertices.device_view(), ["vertices", "the mesh"]).map_err(H::error)
    }

    /// Returns the number of triangles.
    #[must_use]
    pub const fn len(&self) -> usize {
        self.tree.len
    }

    /// Tests for having no triangles.
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<T: Float> Mesh<T> {
    #[inline(always)]
    fn around(&self, point: Vector<T, 3>, max_distance: T) -> Found<T> {
        self.tree.wide().least(Around::new(point, max_distance, true), false)
    }

    /// Returns the ray's first hit with `t <= max_t`, on either side of a triangle.
    ///
    /// Each triangle's `t` is that of [`Ray::try_intersect_triangle`], so no ray slips through an edge, and one
    /// that starts on a face hits it at 0.
    #[inline]
    #[must_use]
    pub fn cast(&self, ray: Ray<T>, max_t: T) -> Option<Hit<T>> {
        let found = self.tree.wide().least(Along::new(ray, max_t, true), false);
        found.exists().then(|| Hit::of(found, self.tree.wide().corners(found.slot)))
    }

    /// Tests whether [`cast`](Self::cast) would give a hit. It stops at any, as a shadow needs.
    #[inline]
    #[must_use]
    #[doc(alias("any_hit", "occluded"))]
    pub fn is_hit(&self, ray: Ray<T>, max_t: T) -> bool {
        self.tree.wide().least(Along::new(ray, max_t, true), true).exists()
    }

    /// Returns the point of the mesh that is nearest to `point`, if that is within `max_distance`.
    ///
    /// It is the [`closest_point`](crate::geometry::Triangle::closest_point) with the least `distance_squared`.
    /// That must be finite, and at most `max_distance * max_distance`.
    #[inline]
    #[must_use]
    pub fn closest<L: Layout<T, 3>>(
        &self,
        point: Vector<T, 3, L>,
        max_distance: T,
    ) -> Option<Closest<T>> {
        let found = self.around(point.to_layout(), max_distance);
        found.exists().then(|| Closest::of(found, self.tree.wide().corners(found.slot)))
    }

    /// Tests whether `point` is inside the surface or on it.
    ///
    /// The mesh may have holes, and parts that overlap: inside is where it winds around the point by more than
    /// a half, as 4 to 64 rays measure that. Neighbouring triangles must face the same way, in or out.
    #[must_use]
    pub fn contains<L: Layout<T, 3>>(&self, point: Vector<T, 3, L>) -> bool {
        is_inside::<T>(true, |direction, is_wanted| {
            let ray = Ray::new(point.to_layout(), direction);
            self.tree.wide().crossings(Along::new(ray, T::INFINITY, is_wanted))
        })
    }

    /// Returns the distance to the [`closest`](Self::closest) point, which is negative where the mesh
    /// [`contains`](Self::contains) `point`. With no triangles it is infinite.
    #[must_use]
    pub fn signed_distance<L: Layout<T, 3>>(&self, point: Vector<T, 3, L>) -> T {
        let point = point.to_layout();
        signed_distance(point, self.around(point, T::INFINITY), self.contains(point))
    }
}

impl<T: Float, H> Debug for Mesh<T, H> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "Mesh({} triangles, on {:?})", self.tree.len, self.tree.nodes.device())
    }
}
