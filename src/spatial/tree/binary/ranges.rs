//! What a GPU's build asks of a range of sorted shapes: its bounds, and its place in a radix tree.

use crate::batch::{Aos, View};
use crate::device::Error;
use crate::fuse;
use crate::fuse::table::{Entries, IndexKind};
use crate::geometry::Aabb;
use crate::number::{Float, Integer, Mask, Number, repeat_while};
use crate::runtime::operand::GpuTable;
use crate::runtime::scratch::GpuSlice;
use crate::runtime::{OnGpu, Runtime, Temporary};
use crate::spatial::tree::shapes::{Bounds, joined};
use crate::trace::Traced;
use crate::vector::Vector;

type Index = Traced<u32>;

/// Each level of a pyramid joins so many boxes of the one below.
const FAN: u32 = 8;

/// Boxes, and after them levels of the bounds of their whole groups.
///
/// Any range is a few boxes of each level. So every node finds its own bounds, and none waits for its children.
pub struct Pyramid<'a, T: Float> {
    boxes: Temporary<'a, Bounds<T>>,
    len: usize,
}

impl<'a, T: Float> Pyramid<'a, T> {
    pub fn new(runtime: &'a Runtime, len: usize) -> Result<Self, Error> {
        Ok(Self { boxes: Temporary::new(runtime, len + len / (FAN as usize - 1))?, len })
    }

    pub fn base(&mut self) -> GpuSlice<'_, Bounds<T>> {
        self.boxes.first(self.len)
    }

    /// Fills the levels above the base, and returns all.
    pub fn raised(&mut self) -> Result<View<'_, Bounds<T>, Aos, OnGpu<'_>>, Error> {
        let (mut start, mut len) = (0, self.len);
        while len >= FAN as usize {
            let (below, above) = self.boxes.all().slice(start..)?.split_at(len)?;
            (start, len) = (start + len, len / FAN as usize);
            let (below, mut group) = (below.into_view(), above.slice(..len)?);
            fuse!(|mut group, index i, table below| group = group_bounds::<T>(below, i))?;
        }
        self.boxes.view().slice(..start + len)
    }
}

fn group_bounds<T: Float>(below: GpuTable<Bounds<T>>, group: Index) -> Bounds<Traced<T>> {
    let member = |at| below.entries.read(group * FAN + at, IndexKind::Varying);
    (1..FAN).map(member).fold(member(0), joined)
}

/// Returns the bounds of a range of the `len` boxes at a pyramid's base.
pub fn range_bounds<T: Float>(
    pyramid: GpuTable<Bounds<T>>,
    len: Index,
    [start, end]: [Index; 2],
) -> Bounds<Traced<T>> {
    let climb = |(whole, [start, end, offset, len]): (Bounds<Traced<T>>, [Index; 4])| {
        let head = ((start + (FAN - 1)) & !(FAN - 1)).min(end);
        let tail = (end & !(FAN - 1)).max(head);
        let past_head = |at: Index| at.cmpeq(head).select(tail, at);
        let add = |(whole, at): (Bounds<Traced<T>>, Index)| {
            (
                joined(whole, pyramid.entries.read(offset + at, IndexKind::Varying)),
                past_head(at + 1),
            )
        };
        let (whole, _) =
            repeat_while(2 * FAN, (whole, past_head(start)), |(_, at)| at.cmplt(end), add);
        (whole, [head / FAN, tail / FAN, offset + len, len / FAN])
    };
    let first = (Aabb::EMPTY, [start, end, 0.into(), len]);
    repeat_while(u32::BITS, first, |(_, [start, end, ..])| start.cmplt(end), climb).0
}

/// Returns the most steps for which `holds` is true. It is for none, and stays false once it is.
pub fn furthest(holds: impl Fn(Index) -> <Index as crate::number::Blend>::Mask) -> Index {
    let beyond = repeat_while(u32::BITS, Index::ONE, &holds, |steps| steps + steps);
    let halve = |(found, stride): (Index, Index)| {
        (holds(found + stride).select(found + stride, found), stride >> 1)
    };
    repeat_while(u32::BITS, (beyond >> 1, beyond >> 2), |(_, stride)| stride.cmpgt(0), halve).0
}

/// Returns where a node of the radix tree over sorted keys starts, where its first child ends, and where it does.
///
/// This is Karras's numbering (2012): a node's number is that of its first or last key, and its children's are
/// those on either side of its cut. Equal keys are told apart by their slots.
pub fn radix_range(keys: GpuTable<u64>, node: Index) -> Vector<Index, 4> {
    let len = keys.entries.count().narrow;
    let own = keys.entries.read(node, IndexKind::Varying);
    // One more than the leading bits that they share, and zero where there is no such key.
    let shared = |other: Index| {
        let difference = own ^ keys.entries.read(other, IndexKind::Varying);
        let of_slots = (node ^ other).leading_zero_count() + 64;
        let bits =
            difference.cmpeq(0).select(of_slots, difference.leading_zero_count().cast::<u32>());
        other.cmplt(len).select(bits + 1, 0)
    };
    let (before, after) = (shared(node - 1), shared(node + 1));
    let goes_up = after.cmpge(before);
    let ahead = |steps: Index| goes_up.select(node + steps, node - steps);
    let sharing_more = |bits: Index| ahead(furthest(|steps| shared(ahead(steps)).cmpgt(bits)));
    let other_end = sharing_more(before.min(after));
    let last_alike = sharing_more(shared(other_end));
    let [start, middle, last] =
        goes_up.select([node, last_alike + 1, other_end], [other_end, last_alike, node]);
    // With fewer than two keys, the root has an empty child or two.
    Vector::from_array([start, middle.min(len), (last + 1).min(len), 0.into()])
}
