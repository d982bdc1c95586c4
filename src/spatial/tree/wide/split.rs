//! Cutting some shapes in two: by the surface area heuristic, or along a Z-order curve.

use super::layout::WIDTH;
use crate::geometry::Aabb;
use crate::number::{Float, Primitive};
use crate::spatial::tree::shapes::{Bounds, Corner, curve_key, half_centre, joined, point};
use crate::vector::Vector;

const BINS: usize = 16;

#[derive(Clone, Copy)]
pub struct Item<T: Float> {
    pub bounds: Bounds<T>,
    /// Its place on the curve, if it is sorted along one.
    pub key: u64,
    pub index: u32,
}

/// Where to cut, and how likely a search is to come to each side.
pub struct Split {
    pub middle: usize,
    pub weights: [f64; 2],
}

impl Split {
    fn by_count(middle: usize, len: usize) -> Self {
        Self { middle, weights: [middle as f64, (len - middle) as f64] }
    }

    /// Leaves the first side with whole leaves.
    pub fn in_half(len: usize) -> Self {
        Self::by_count((len / 2).next_multiple_of(WIDTH).min(len - 1), len)
    }
}

fn frame_of<T: Float>(items: &[Item<T>]) -> Bounds<T> {
    items.iter().fold(Aabb::EMPTY, |frame, item| joined(frame, point(half_centre(item.bounds))))
}

/// Sorts along a curve through all, and then each cell of that along a curve of its own, as a GPU does.
pub fn sort_along_curve<T: Float>(items: &mut [Item<T>]) {
    let sort = |items: &mut [Item<T>]| {
        let frame = frame_of(items);
        for item in &mut *items {
            item.key = item.key << 32 | u64::from(curve_key(item.bounds, frame));
        }
        items.sort_unstable_by_key(|item| (item.key, item.index));
    };
    sort(items);
    items.chunk_by_mut(|a, b| a.key == b.key).for_each(sort);
}

/// Cuts sorted items at the highest bit in which their keys differ.
pub fn along_curve<T: Float>(items: &mut [Item<T>]) -> Split {
    match (items[0].key ^ items[items.len() - 1].key).checked_ilog2() {
        Some(bit) => {
            Split::by_count(items.partition_point(|item| item.key >> bit & 1 == 0), items.len())
        }
        None => Split::in_half(items.len()),
    }
}

/// Cuts at the median along the longest axis, which bounds the depth.
pub fn at_median<T: Float>(items: &mut [Item<T>]) -> Split {
    let (frame, split) = (frame_of(items), Split::in_half(items.len()));
    let axis: usize = (frame.max - frame.min).xyz().max_position();
    let place = |item: &Item<T>| half_centre(item.bounds)[axis].convert::<f64>();
    items.select_nth_unstable_by(split.middle, |a, b| {
        place(a).total_cmp(&place(b)).then(a.index.cmp(&b.index))
    });
    split
}

#[derive(Clone, Copy)]
struct Bin<T: Float> {
    bounds: Bounds<T>,
    count: usize,
}

impl<T: Float> Bin<T> {
    const EMPTY: Self = Self { bounds: Aabb::EMPTY, count: 0 };

    #[inline(always)]
    fn add(&mut self, bounds: Bounds<T>, count: usize) {
        *self = Self { bounds: joined(self.bounds, bounds), count: self.count + count };
    }

    /// Returns half the surface in units of `1 / scale`. A margin gives lines and points one too.
    #[inline(always)]
    fn area(&self, scale: T) -> T {
        let size = (self.bounds.max - self.bounds.min) * scale + T::from_f64(1.0 / 1024.0);
        size.x * size.y + (size.x + size.y) * size.z
    }

    /// A leaf costs as much with one shape as with all.
    #[inline(always)]
    fn cost(&self, scale: T) -> T {
        self.area(scale) * T::from_i64(self.count.div_ceil(WIDTH) as i64)
    }
}

/// Cuts where the two sides' surfaces, times their leaves, add up to the least.
pub fn by_area<T: Float>(items: &mut [Item<T>]) -> Split {
    let frame = frame_of(items);
    let size = frame.max - frame.min;
    let per_unit = Vector::splat(T::from_f64(BINS as f64 - 0.01)) / size;
    let per_unit = Vector::select(per_unit.cmple(T::MAX), per_unit, Vector::ZERO);
    // Beside this number, the last bits of a sum are a rounded integer.
    let counter = T::epsilon().recip() * T::from_f64(1.5);
    let bins_of = {
        #[inline(always)]
        move |item: &Item<T>| -> Corner<T> {
            (half_centre(item.bounds) - frame.min) * per_unit - T::from_f64(0.499) + counter
        }
    };
    let number = |bin: T| bin.to_bits().convert::<usize>() % BINS;

    let mut bins = [[Bin::EMPTY; BINS]; 3];
    for item in &*items {
        let own = bins_of(item);
        for (axis, bins) in bins.iter_mut().enumerate() {
            bins[number(own[axis])].add(item.bounds, 1);
        }
    }
    let whole = bins[0].iter().fold(Aabb::EMPTY, |whole, bin| joined(whole, bin.bounds));
    let scale = (whole.max - whole.min).max_element_fast().recip();
    let (mut least, mut best) = (T::INFINITY, None);
    for (axis, bins) in bins.iter().enumerate() {
        let mut above = *bins;
        for bin in (1..BINS).rev() {
            let Bin { bounds, count } = above[bin];
            above[bin - 1].add(bounds, count);
        }
        let mut below = Bin::EMPTY;
        for bin in 1..BINS {
            below.add(bins[bin - 1].bounds, bins[bin - 1].count);
            let cost = below.cost(scale) + above[bin].cost(scale);
            if below.count > 0 && above[bin].count > 0 && cost < least {
                (least, best) = (cost, Some((axis, bin, [below, above[bin]])));
            }
        }
    }
    let Some((axis, bin, sides)) = best else { return at_median(items) };

    // With no branch: each item is swapped, and the middle moves on past those that belong below.
    let mut middle = 0;
    for at in 0..items.len() {
        let is_below = number(bins_of(&items[at])[axis]) < bin;
        items.swap(middle, at);
        middle += usize::from(is_below);
    }
    let weight = |side: Bin<T>| side.area(scale).convert::<f64>() / scale.convert::<f64>().powi(2);
    Split { middle, weights: sides.map(weight) }
}
