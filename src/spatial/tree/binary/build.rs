//! Building a GPU's tree from a sort along a Z-order curve, and fitting its boxes to the shapes. Nothing waits.

use super::patches::slab;
use super::ranges::{Pyramid, furthest, radix_range, range_bounds};
use super::walk::{COUNT_BITS, LINKS, SLABS, leaf_len};
use crate::batch::{self, Aos, InLanes, Numeric, Storage as Arrangement, View};
use crate::device::{DeviceView, Error};
use crate::formula::{Access, On, Uniformity};
use crate::fuse::table::{Entries, IndexKind};
use crate::geometry::Aabb;
use crate::number::{Float, LaneMask, Mask, Number, Real, Scalar};
use crate::runtime::operand::GpuTable;
use crate::runtime::sort::Sorter;
use crate::runtime::{OnGpu, Runtime, Temporary, copy};
use crate::spatial::tree::shapes::{
    Bounds, Corner, KEY_BITS, bounds, curve_key, half_centre, is_valid, point,
};
use crate::spatial::tree::storage::{LEAF, REPEATED, Record, Storage, invalid};
use crate::trace::{Traced, Tracer};
use crate::vector::{Vector, build_vector};
use crate::{Layout, Matrix, UVec4, fuse};

type Index = Traced<u32>;
type Source = Vector<Index, 4>;
type Bits<T> = Traced<<T as Real>::Bits>;
type OnlyGpu<'a, E> = View<'a, E, Aos, OnGpu<'a>>;

const HIGHEST_KEY: u32 = (1 << KEY_BITS) - 1;
/// A shape is compared with the one so many slots before, which also finds a few shapes that repeat in turn.
const PERIOD: u32 = 16;
const ALL: On<Tracer> = On { mask: LaneMask::TRUE, first: 0 };

impl<T: Float, const K: usize, const V: usize> Storage<T, K, V> {
    /// Checks the elements, and copies them to the scratch memory.
    pub fn copy_on_gpu<E: Numeric<Scalar = T>, S: Arrangement>(
        &mut self,
        given: DeviceView<'_, E, S>,
    ) -> Result<(), Error> {
        let mut copy = self.elements.resized(given.len())?.into_gpu();
        fuse!(|mut copy, given = given.into_gpu()| copy = checked::<T, E, K, V>(given))
    }

    /// Builds the tree over `len` shapes: these triangles, or else the copied elements themselves.
    pub fn build_on_gpu<L: Layout<u32, 3>, S: Arrangement>(
        &mut self,
        len: usize,
        triangles: Option<DeviceView<'_, Vector<u32, 3, L>, S>>,
    ) -> Result<(), Error> {
        let node_len = len.max(2) - 1;
        self.sources.reserve_for(len)?;
        self.leaves.reserve_for(len)?;
        self.ranges.reserve_for(node_len)?;
        self.nodes.reserve_for(node_len)?;

        let elements = self.elements.view().into_gpu();
        let runtime = elements.place().runtime;
        let mut unsorted = Temporary::<UVec4>::new(runtime, len)?;
        match triangles {
            Some(triangles) => fuse!(
                |mut source = unsorted.all(), corners = triangles.into_gpu(), index i, table elements| {
                    source = checked_triangle::<T, V>(corners, i, elements);
                }
            ),
            None => fuse!(|mut source = unsorted.all(), index i| source = Vector::splat(i)),
        }?;
        let (sources, keys) = sort_along_curve::<T, K, V>(runtime, unsorted, elements)?;
        copy::copy(self.sources.resized(len)?.into_gpu(), sources.view())?;
        let mut range = self.ranges.resized(node_len)?.into_gpu();
        self.leaves.set_len(len);
        self.nodes.set_len(node_len);
        fuse!(|mut range, index node, table keys = keys.view()| range = radix_range(keys, node))
    }

    /// Writes the leaves and the boxes from the copied elements.
    pub fn fit_on_gpu(&mut self) -> Result<(), Error> {
        let (elements, sources) = (self.elements.view().into_gpu(), self.sources.view().into_gpu());
        let mut pyramid = Pyramid::<T>::new(elements.place().runtime, sources.len())?;
        let mut record = self.leaves.view_mut().into_gpu();
        fuse!(|mut record, mut own = pyramid.base(), index slot, table sources, table elements| {
            (record, own) = leaf::<T, K, V>(slot, sources, elements);
        })?;
        let (mut line, range) = (self.nodes.view_mut().into_gpu(), self.ranges.view().into_gpu());
        let (len, pyramid) = (sources.len() as u32, pyramid.raised()?);
        let leaves = self.leaves.view().into_gpu();
        // With no shapes, only this table passes on a failure of the copy.
        fuse!(|mut line, range, len, table pyramid, table leaves, table _elements = elements| {
            line = node::<T, K>(range, pyramid, leaves, len);
        })
    }
}

/// Sorts along a curve through all, and then each cell of that along a curve of its own. So a small model
/// in a huge scene is still spread out. Returns the sources in that order, and both keys of each.
fn sort_along_curve<'a, T: Float, const K: usize, const V: usize>(
    runtime: &'a Runtime,
    mut sources: Temporary<'a, UVec4>,
    elements: OnlyGpu<'_, Matrix<T, V, 4>>,
) -> Result<(Temporary<'a, UVec4>, Temporary<'a, u64>), Error> {
    let len = sources.view().len();
    let (mut sorter, mut centres) = (Sorter::new(runtime, len)?, Pyramid::<T>::new(runtime, len)?);
    let (mut order, mut keys) =
        (Temporary::new(runtime, len)?, Temporary::<u64>::new(runtime, len)?);
    let (mut spare_sources, mut spare_keys) =
        (Temporary::new(runtime, len)?, Temporary::new(runtime, len)?);
    copy::fill(keys.all(), 0)?;
    // The second key is sorted first, and the stable sort by the first key then keeps that order.
    for shifts in [&[0_u32][..], &[0, 32]] {
        fuse!(|mut centre = centres.base(), source = sources.view(), table elements| {
            centre = centre_of::<T, K, V>(source, elements);
        })?;
        let (cells, centres) = (keys.view(), centres.raised()?);
        fuse!(|mut key = spare_keys.all(), source = sources.view(), index i, table cells, table centres, table elements| {
            key = finer_key::<T, K, V>(source, i, cells, centres, elements);
        })?;
        core::mem::swap(&mut keys, &mut spare_keys);
        for &shift in shifts {
            fuse!(|mut word = sorter.keys(len), key = keys.view(), shift| word = (key >> shift as u64) as u32)?;
            sorter.sort_keys(HIGHEST_KEY, 1, order.all())?;
            fuse!(
                |mut source = spare_sources.all(), mut key = spare_keys.all(), from = order.view(), table sources = sources.view(), table keys = keys.view()| {
                    (source, key) = (sources.gather(from, source), keys.gather(from, 0));
                }
            )?;
            core::mem::swap(&mut sources, &mut spare_sources);
            core::mem::swap(&mut keys, &mut spare_keys);
        }
    }
    Ok((sources, keys))
}

fn checked<T: Float, E: Numeric<Scalar = T>, const K: usize, const V: usize>(
    mut given: E::In<Tracer>,
) -> Matrix<Traced<T>, V, 4> {
    let corners: [Corner<Traced<T>>; V] = core::array::from_fn(|v| {
        build_vector!(|axis| if axis < E::ROWS {
            *given.component(v * E::ROWS + axis)
        } else {
            Scalar::ZERO
        })
    });
    ALL.fail(!is_valid(corners), const { &invalid::<K>(0) });
    Matrix::from_columns(corners)
}

fn checked_triangle<T: Float, const V: usize>(
    corners: Vector<Index, 3>,
    index: Index,
    vertices: GpuTable<Matrix<T, V, 4>>,
) -> Source {
    for index in corners.to_array() {
        let site = Some(&batch::Error::NoSuchVertex { triangle: 0, index: 0, len: 0 });
        Access { on: ALL, index, uniformity: Uniformity::Varying, site }
            .exists(vertices.entries.count(), site);
    }
    corners.extend(index)
}

fn corners_of<T: Float, const K: usize, const V: usize>(
    source: Source,
    elements: GpuTable<Matrix<T, V, 4>>,
) -> [Corner<Traced<T>>; K] {
    core::array::from_fn(|k| elements.entries.read(source[k], IndexKind::Varying)[k % V])
}

fn centre_of<T: Float, const K: usize, const V: usize>(
    source: Source,
    elements: GpuTable<Matrix<T, V, 4>>,
) -> Bounds<Traced<T>> {
    point(half_centre(bounds(corners_of::<T, K, V>(source, elements))))
}

/// Appends to a shape's key its place among those that have the same.
fn finer_key<T: Float, const K: usize, const V: usize>(
    source: Source,
    slot: Index,
    keys: GpuTable<u64>,
    centres: GpuTable<Bounds<T>>,
    elements: GpuTable<Matrix<T, V, 4>>,
) -> Traced<u64> {
    let (len, key) = (keys.entries.count().narrow, keys.entries.read(slot, IndexKind::Varying));
    let is_alike = |other: Index| keys.gather(other, u64::MAX).cmpeq(key);
    let start = slot - furthest(|steps| is_alike(slot - steps));
    let end = slot + furthest(|steps| is_alike(slot + steps)) + 1;
    let own = bounds(corners_of::<T, K, V>(source, elements));
    key << 32 | curve_key(own, range_bounds(centres, len, [start, end])).cast::<u64>()
}

/// The last number of the bounds' `max` is 1 unless the shape is [`REPEATED`], and so that of a range's.
fn leaf<T: Float, const K: usize, const V: usize>(
    slot: Index,
    sources: GpuTable<UVec4>,
    elements: GpuTable<Matrix<T, V, 4>>,
) -> (Matrix<Bits<T>, K, 4>, Bounds<Traced<T>>) {
    let [source, earlier] =
        [slot, slot.max(PERIOD) - PERIOD].map(|at| sources.entries.read(at, IndexKind::Varying));
    let [corners, before] = [source, earlier].map(|source| corners_of::<T, K, V>(source, elements));
    let repeats =
        (0..K).fold(earlier.w.cmplt(source.w), |all, k| all & corners[k].cmpeq(before[k]).all());
    let mut own = bounds(corners);
    own.max.w = (!repeats).into();
    let record = corners.map(|corner| {
        build_vector!(|axis| if axis < 3 { corner[axis].to_bits() } else { source.w.cast_into() })
    });
    (Matrix::from_columns(record), own)
}

fn node<T: Float, const K: usize>(
    range: Vector<Index, 4>,
    pyramid: GpuTable<Bounds<T>>,
    leaves: GpuTable<Record<T, K>>,
    len: Index,
) -> Vector<Bits<T>, 16> {
    let mut line = Vector::ZERO;
    for child in 0..2 {
        let (start, end) = (range[child], range[child + 1]);
        let own = range_bounds(pyramid, len, [start, end]);
        for axis in 0..3 {
            line[6 * child + axis] = own.min[axis].to_bits();
            line[6 * child + 3 + axis] = own.max[axis].to_bits();
        }
        let (leaf, node) = (start << COUNT_BITS | (end - start) | LEAF, range.y + child as u32 - 1);
        let link = (end - start).cmple(leaf_len(K)).select(leaf, node);
        line[LINKS + child] = own.max.w.cmpeq(T::ZERO).select(link | REPEATED, link).cast_into();
        if K == 3 {
            let own = Aabb::new(own.min.xyz(), own.max.xyz());
            line[SLABS + child] = slab(leaves, [start, end], own).0.cast_into();
        }
    }
    line
}
