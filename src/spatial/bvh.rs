//! A tree of users' own boxes, and its queries in plain code.

use core::fmt::{self, Debug, Formatter};
use core::marker::PhantomData;

use super::tree::lanes::in_space;
use super::tree::probe::{Along, Within, first_limit};
use super::tree::storage::Storage;
use super::tree::update::NO_TRIANGLES;
use super::tree::wide::listing::Listing;
use crate::batch::Input;
use crate::batch::view::Host;
use crate::device::Device;
use crate::device::input::Home;
use crate::geometry::{Aabb, Ray};
use crate::number::{Float, Mask, Real};

/// A bounding volume hierarchy: boxes in 2 or 3 dimensions, in a tree that lists those which a box or a ray meets.
///
/// They come in one order, which depends only on the boxes that the tree was built from, and is the same on every
/// device. It is a `table` operand of [`fuse!`](crate::fuse!), which a formula takes as `&Bvh`, or as
/// `&Bvh<f64, 2>` and so on, with the same queries.
///
/// ```
/// use alinea::geometry::Aabb;
/// use alinea::spatial::Bvh;
/// use alinea::{Vec3, fuse};
///
/// let boxes = [0.0, 1.5, 9.0].map(|x| Aabb::from_center_half_size(Vec3::X * x, Vec3::ONE));
/// let bvh = Bvh::new(&boxes)?;
/// assert!(bvh.overlapping(boxes[2]).eq([2]));
///
/// let mut contacts = [0_u32; 3];
/// fuse!(|mut contacts, own = boxes, index i, table bvh| {
///     contacts = bvh.overlapping(own).filter(|&other| other != i).count() as u32;
/// })?;
/// assert_eq!(contacts, [1, 1, 0]);
/// # Ok::<(), alinea::batch::Error>(())
/// ```
///
/// Made of boxes on a device, it is a [`DeviceBvh`].
#[doc(alias("broad_phase", "AabbTree"))]
pub struct Bvh<T: Float = f32, const N: usize = 3, H = Host> {
    pub(super) tree: Storage<T, 2, 2>,
    home: PhantomData<H>,
}

/// A [`Bvh`] on a device. Only formulas query it.
pub type DeviceBvh<T = f32, const N: usize = 3> = Bvh<T, N, Device>;

impl<T: Float, const N: usize, H: Home> Bvh<T, N, H> {
    /// Builds a tree over a copy of `boxes`, which may be empty or endless. On a GPU it waits, to check them.
    ///
    /// It is an error if a box has a NaN, and from 2^27 boxes on.
    pub fn new(boxes: impl Input<Element = Aabb<T, N>, Home = H>) -> Result<Self, H::Error> {
        const { assert!(N == 2 || N == 3, "a tree has 2 or 3 dimensions") };
        let tree = Storage::built(boxes.device_view(), NO_TRIANGLES);
        Ok(Self { tree: tree.map_err(H::error)?, home: PhantomData })
    }

    /// Like [`Mesh::rebuild`](super::Mesh::rebuild), for any number of other boxes.
    pub fn rebuild(
        &mut self,
        boxes: impl Input<Element = Aabb<T, N>, Home = H>,
    ) -> Result<(), H::Error> {
        self.tree.rebuild(boxes.device_view(), NO_TRIANGLES).map_err(H::error)
    }

    /// Like [`Mesh::refit`](super::Mesh::refit), for the same boxes after they have changed. Their order stays.
    pub fn refit(
        &mut self,
        boxes: impl Input<Element = Aabb<T, N>, Home = H>,
    ) -> Result<(), H::Error> {
        self.tree.refit(boxes.device_view(), ["boxes", "the tree"]).map_err(H::error)
    }

    /// Returns the number of boxes.
    #[must_use]
    pub const fn len(&self) -> usize {
        self.tree.len
    }

    /// Tests for having no boxes.
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

#[inline(always)]
pub(super) fn box_probe<R: Real, const N: usize>(aabb: Aabb<R, N>) -> (Within<R>, R) {
    (
        Within(Aabb::new(in_space(aabb.min), in_space(aabb.max))),
        first_limit(R::ZERO, !aabb.is_empty()),
    )
}

#[inline(always)]
pub(super) fn ray_probe<R: Real, const N: usize>(ray: Ray<R, N>, max_t: R) -> (Along<R>, R) {
    Along::new(Ray::new(in_space(ray.origin), in_space(ray.direction)), max_t, R::Mask::TRUE)
}

impl<T: Float, const N: usize> Bvh<T, N> {
    /// Iterates over the index of each box that [intersects](Aabb::intersects_aabb) `aabb`.
    #[inline]
    pub fn overlapping(&self, aabb: Aabb<T, N>) -> impl Iterator<Item = u32> + Clone {
        Listing::new(self.tree.wide(), box_probe(aabb))
    }

    /// Iterates over the index of each box that the ray [enters](Ray::try_intersect_aabb) with `t <= max_t`, in
    /// the tree's order. A ray that is not finite meets none.
    #[inline]
    pub fn along(&self, ray: Ray<T, N>, max_t: T) -> impl Iterator<Item = u32> + Clone {
        Listing::new(self.tree.wide(), ray_probe(ray, max_t))
    }
}

impl<T: Float, const N: usize, H> Debug for Bvh<T, N, H> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "Bvh({} boxes, on {:?})", self.tree.len, self.tree.nodes.device())
    }
}
