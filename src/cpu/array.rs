//! Indexing an array of lanes, such as a formula's stack, at places that differ between the lanes.

use core::convert::identity;
use core::sync::atomic::{Ordering, compiler_fence};

use super::gather_indices::GatherIndices;
use super::index::Indices;
use super::shuffle::{Shuffles, lane_numbers};
use crate::formula::Subscript;
use crate::number::lanes::isa::{all, any};
use crate::number::{Backend, LaneMask, Lanes, Mask, Number, Value, unrolled};

/// Up to this many items, choosing among all costs less than finding those that are wanted.
const FEW: usize = 4;

/// Up to this many bytes, moving an item for each lane costs less than finding the lanes that share one.
const SMALL: usize = 16;

/// A short array is searched in groups of this many items. Both 4 and 16 are slower.
const GROUP: usize = 8;

/// Whether to choose among all items of each group that a lane wants. Those choices do not wait for
/// each other, and their number is easy to predict.
#[inline(always)]
fn is_searched<I: Shuffles, V>(len: usize) -> bool {
    len > FEW && len <= 8 * GROUP && size_of::<V>() <= 8 * I::WIDTH
}

#[cfg_attr(optimized, inline(always))]
pub fn read<I: Shuffles, V: Value<I>>(
    at: Subscript<I>,
    len: usize,
    item: impl Fn(usize) -> V,
) -> V {
    let mut value = V::BLANK;
    if let Some(index) = only_index(at, len) {
        return if index < len { item(index) } else { value };
    }
    if !is_searched::<I, V>(len) {
        for_each_index::<I, V>(
            at,
            len,
            #[inline(always)]
            |index, mask| value = V::choose(mask, item(index), value),
        );
        return value;
    }
    for group in 0..len.div_ceil(GROUP) {
        let wanted = in_group(at.index, group);
        if group == 0 || any(wanted & at.mask) {
            let mut items = [V::BLANK; GROUP];
            for (place, copy) in items.iter_mut().enumerate() {
                *copy = item((GROUP * group + place).min(len - 1));
            }
            let found = choose_by_bits(at.index, items);
            value = if group == 0 { found } else { V::choose(wanted, found, value) };
        }
    }
    value
}

#[cfg_attr(optimized, inline(always))]
pub fn write<I: Shuffles, V: Value<I>>(at: Subscript<I>, items: &mut [V], value: V) {
    let (len, only) = (items.len(), only_index(at, items.len()));
    let mut replace = identity(
        #[inline(always)]
        |index: usize, mask| {
            let old = items[index];
            // Past this the compiler cannot make a masked store of it. A load must wait for one of those
            // to end, and on AVX2 it is slow in itself. A few items may well lie in registers.
            if len > FEW {
                compiler_fence(Ordering::Acquire);
            }
            items[index] = V::choose(mask, value, old);
        },
    );
    match only {
        Some(index) if index < len => replace(index, at.mask),
        Some(_) => {}
        None => for_each_index::<I, V>(at, len, replace),
    }
}

/// Returns the index that the active lanes share, if they do and that is worth knowing.
#[inline(always)]
fn only_index<I: Shuffles>(at: Subscript<I>, len: usize) -> Option<usize> {
    if at.is_uniform {
        return Some(at.index.first() as usize);
    }
    if len <= FEW {
        return None;
    }
    let Subscript { index, mask, .. } = at;
    let (first, is_shared) = I::simplified(
        #[inline(always)]
        move || {
            let first = first_among(index, I::flags_to_bits(mask.0));
            (first, all(index.cmpeq(first) | !mask))
        },
    );
    if is_shared { Some(first as usize) } else { None }
}

/// Returns the index in the lane of the lowest bit of `lanes`.
#[inline(always)]
fn first_among<I: Shuffles>(index: Lanes<u32, I>, lanes: u16) -> u32 {
    GatherIndices::one_of(index, lanes.trailing_zeros() as usize % I::WIDTH)
}

// Every read of an array has a copy of the code around these, even if its index is a loop's counter.
// So that copy is kept small: the compiler simplifies each of these once.

#[inline(always)]
fn equal_to<I: Shuffles>(index: Lanes<u32, I>, number: u32) -> LaneMask<I> {
    I::simplified(
        #[inline(always)]
        move || index.cmpeq(number),
    )
}

#[inline(always)]
fn below<I: Shuffles>(index: Lanes<u32, I>, len: usize) -> LaneMask<I> {
    I::simplified(
        #[inline(always)]
        move || index.cmplt(len as u32),
    )
}

#[inline(always)]
fn in_group<I: Shuffles>(index: Lanes<u32, I>, group: usize) -> LaneMask<I> {
    I::simplified(
        #[inline(always)]
        move || (index >> GROUP.ilog2()).cmpeq(group as u32),
    )
}

#[inline(always)]
fn or_greatest<I: Shuffles>(mask: LaneMask<I>, index: Lanes<u32, I>) -> Lanes<u32, I> {
    I::simplified(
        #[inline(always)]
        move || mask.select(index, u32::MAX),
    )
}

#[inline(always)]
fn low_bits<I: Shuffles>(index: Lanes<u32, I>) -> [LaneMask<I>; GROUP.ilog2() as usize] {
    I::simplified(
        #[inline(always)]
        move || {
            [
                (index << 31).cast::<i32>().cmplt(0),
                (index << 30).cast::<i32>().cmplt(0),
                (index << 29).cast::<i32>().cmplt(0),
            ]
        },
    )
}

/// Chooses by the low bits of `index`, as a tree: in a chain each choice would wait for the last.
#[cfg_attr(optimized, inline(always))]
fn choose_by_bits<I: Shuffles, V: Value<I>>(index: Lanes<u32, I>, mut items: [V; GROUP]) -> V {
    let bits = low_bits(index);
    // The remainder is for the copies that `unrolled!` makes beyond the end, which never run.
    unrolled!(few bit in 0..GROUP.ilog2() as usize => {
        for pair in 0..GROUP >> (bit + 1) {
            items[pair] = V::choose(bits[bit % bits.len()], items[2 * pair + 1], items[2 * pair]);
        }
    });
    items[0]
}

/// Visits each index below `len` that an active lane may have, with some or all of those that have it.
#[cfg_attr(optimized, inline(always))]
fn for_each_index<I: Shuffles, V>(
    at @ Subscript { mask, .. }: Subscript<I>,
    len: usize,
    mut visit: impl FnMut(usize, LaneMask<I>),
) {
    if len <= FEW {
        for index in 0..len {
            visit(index, mask & at.index.cmpeq(index as u32));
        }
    } else if is_searched::<I, V>(len) {
        let indices = or_greatest(mask, at.index);
        for group in 0..len.div_ceil(GROUP) {
            if any(in_group(indices, group)) {
                let places = I::simplified(
                    #[inline(always)]
                    move || indices - (GROUP * group) as u32,
                );
                for place in 0..GROUP.min(len - GROUP * group) {
                    visit(GROUP * group + place, equal_to(places, place as u32));
                }
            }
        }
    } else if size_of::<V>() <= SMALL * I::WIDTH {
        // These steps do not wait for each other, and their number is known.
        let mut memory = GatherIndices::new();
        let indices = memory.up_to(len - 1, [at.index])(0);
        let lanes = or_greatest(mask & below(at.index, len), lane_numbers::<I>());
        for lane in 0..I::WIDTH {
            visit(indices.index(lane).min(len - 1), equal_to(lanes, lane as u32));
        }
    } else {
        let mut waiting = I::flags_to_bits((mask & below(at.index, len)).0);
        while waiting != 0 {
            let index = first_among(at.index, waiting);
            let alike = mask & equal_to(at.index, index);
            visit(index as usize, alike);
            waiting &= !I::flags_to_bits(alike.0);
        }
    }
}
