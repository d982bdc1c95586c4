//! A tree of points, and its queries in plain code.

use core::fmt::{self, Debug, Formatter};
use core::marker::PhantomData;

use super::tree::lanes::in_space;
use super::tree::probe::{Around, Found};
use super::tree::storage::Storage;
use super::tree::update::NO_TRIANGLES;
use crate::batch::Input;
use crate::batch::view::Host;
use crate::device::Device;
use crate::device::input::Home;
use crate::number::Float;
use crate::{Layout, Vector};

/// Points in 2 or 3 dimensions, in a tree that finds the nearest at any distance. For all those within one
/// radius, a [`Grid`](super::Grid) is faster.
///
/// Each query gives exactly what a plain loop over `distance_squared` gives, and of equals the lowest index. It is
/// a `table` operand of [`fuse!`](crate::fuse!), which a formula takes as `&PointTree`, or as `&PointTree<f64, 2>`
/// and so on, with the same queries.
///
/// ```
/// use alinea::spatial::PointTree;
/// use alinea::{Vec3, fuse, vec3};
///
/// let tree = PointTree::new(&[Vec3::X, Vec3::Y, Vec3::Z])?;
/// assert_eq!(tree.nearest(vec3(0.0, 5.0, 1.0), f32::INFINITY), Some((1, Vec3::Y)));
/// assert_eq!(tree.k_nearest::<3>(vec3(1.0, 1.0, 0.0), 1.5), [Some((0, Vec3::X)), Some((1, Vec3::Y)), None]);
///
/// let mut scan = [vec3(0.9, 0.1, 0.0), vec3(7.0, 0.0, 0.0)];
/// fuse!(|mut p = scan, table tree| p = tree.nearest(p, 0.5).map_or(p, |(_index, q)| q))?;
/// assert_eq!(scan, [Vec3::X, vec3(7.0, 0.0, 0.0)]);
/// # Ok::<(), alinea::batch::Error>(())
/// ```
///
/// Made of points on a device, it is a [`DevicePointTree`].
#[doc(alias("KdTree", "knn"))]
pub struct PointTree<T: Float = f32, const N: usize = 3, H = Host> {
    pub(super) tree: Storage<T, 1, 1>,
    home: PhantomData<H>,
}

/// A [`PointTree`] on a device. Only formulas query it.
pub type DevicePointTree<T = f32, const N: usize = 3> = PointTree<T, N, Device>;

impl<T: Float, const N: usize, H: Home> PointTree<T, N, H> {
    /// Builds a tree over a copy of `points`. On a GPU it waits, to check them.
    ///
    /// It is an error if a point is not finite, and from 2^27 points on.
    pub fn new<L: Layout<T, N>>(
        points: impl Input<Element = Vector<T, N, L>, Home = H>,
    ) -> Result<Self, H::Error> {
        const { assert!(N == 2 || N == 3, "a tree has 2 or 3 dimensions") };
        let tree = Storage::built(points.device_view(), NO_TRIANGLES);
        Ok(Self { tree: tree.map_err(H::error)?, home: PhantomData })
    }

    /// Like [`Mesh::rebuild`](super::Mesh::rebuild), for any number of other points.
    pub fn rebuild<L: Layout<T, N>>(
        &mut self,
        points: impl Input<Element = Vector<T, N, L>, Home = H>,
    ) -> Result<(), H::Error> {
        self.tree.rebuild(points.device_view(), NO_TRIANGLES).map_err(H::error)
    }

    /// Like [`Mesh::refit`](super::Mesh::refit), for the same points after they have moved.
    pub fn refit<L: Layout<T, N>>(
        &mut self,
        points: impl Input<Element = Vector<T, N, L>, Home = H>,
    ) -> Result<(), H::Error> {
        self.tree.refit(points.device_view(), ["points", "the tree"]).map_err(H::error)
    }

    /// Returns the number of points.
    #[must_use]
    pub const fn len(&self) -> usize {
        self.tree.len
    }

    /// Tests for having no points.
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

#[inline(always)]
fn neighbour<T: Float, const N: usize, L: Layout<T, N>>(
    found: Found<T>,
) -> Option<(u32, Vector<T, N, L>)> {
    found.exists().then(|| (found.index, found.detail.resize::<N>(T::ZERO).to_layout()))
}

impl<T: Float, const N: usize> PointTree<T, N> {
    /// Returns the index and the position of the point that is nearest to `point`. Its `distance_squared` must be
    /// finite, and at most `max_distance * max_distance`.
    #[inline]
    #[must_use]
    pub fn nearest<L: Layout<T, N>>(
        &self,
        point: Vector<T, N, L>,
        max_distance: T,
    ) -> Option<(u32, Vector<T, N, L>)> {
        let probe = Around::new(in_space(point.to_layout()), max_distance, true);
        neighbour(self.tree.wide().least(probe, false))
    }

    /// Returns the `K` [`nearest`](Self::nearest) points, from the nearest on, and then `None` if there are fewer.
    #[inline]
    #[must_use]
    pub fn k_nearest<const K: usize>(
        &self,
        point: Vector<T, N, impl Layout<T, N>>,
        max_distance: T,
    ) -> [Option<(u32, Vector<T, N>)>; K] {
        self.tree
            .wide()
            .several_nearest(Around::new(in_space(point.to_layout()), max_distance, true))
            .map(neighbour)
    }
}

impl<T: Float, const N: usize, H> Debug for PointTree<T, N, H> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "PointTree({} points, on {:?})", self.tree.len, self.tree.nodes.device())
    }
}
