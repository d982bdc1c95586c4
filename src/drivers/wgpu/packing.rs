//! Fitting a launch's buffers into a shader's slots.
//!
//! A buffer that is written has one slot, however many bindings lie in it. If slots are short, the bytes
//! that the smallest operands use are copied to a *pack*, and back if they are written.

use core::cmp::Reverse;
use core::ops::Range;
use std::vec::Vec;

use smallvec::SmallVec;

use super::api::Api;
use super::storage::Storage;
use super::wgsl::slots::Assignment;
use crate::fuse::error::Error;
use crate::ir::WIDEST_ACCESS;

/// Some bytes that a launch uses. An empty table has no buffer.
#[derive(Clone)]
pub struct Used {
    pub storage: Option<Storage>,
    pub bytes: Range<usize>,
    pub is_written: bool,
}

impl Used {
    fn shares_buffer(&self, other: &Self, api: &dyn Api) -> bool {
        self.storage.as_ref().zip(other.storage.as_ref()).is_some_and(|(a, b)| match (a.id, b.id) {
            (Some(a), Some(b)) => a == b,
            _ => api.is_same_buffer(&a.handle, &b.handle),
        })
    }

    /// Returns the bytes to copy, which keep their alignment in a pack.
    pub fn copied(&self) -> Range<usize> {
        self.bytes.start / WIDEST_ACCESS * WIDEST_ACCESS..self.bytes.end.next_multiple_of(4)
    }

    fn packed_size(&self) -> usize {
        match &self.storage {
            Some(own) if !own.is_source || (self.is_written && !own.is_destination) => usize::MAX,
            _ => self.copied().len().next_multiple_of(WIDEST_ACCESS),
        }
    }
}

pub enum Slot {
    Whole(Used),
    /// Its size, and each part with its offset.
    Pack(usize, Vec<(Used, usize)>),
}

pub struct Plan {
    pub assignment: Assignment,
    pub slots: SmallVec<[Slot; 8]>,
    /// For each binding, what is added to its offset, with wrapping.
    pub moves: SmallVec<[usize; 16]>,
}

/// `used` has an entry for each binding. `limits` are the slots, and the bytes of a pack.
pub fn plan(api: &dyn Api, used: &[Option<Used>], limits: (usize, usize)) -> Result<Plan, Error> {
    let is_short = used.iter().flatten().count() > limits.0;
    let mut buffers: SmallVec<[Used; 8]> = SmallVec::new();
    let mut add = |own: &Used| {
        let is_alike = |other: &Used| other.shares_buffer(own, api);
        let must_share =
            is_short || used.iter().flatten().any(|other| other.is_written && is_alike(other));
        let Some(known) = buffers.iter().position(|other| must_share && is_alike(other)) else {
            buffers.push(own.clone());
            return buffers.len() - 1;
        };
        let Used { bytes, is_written, .. } = &mut buffers[known];
        *bytes = bytes.start.min(own.bytes.start)..bytes.end.max(own.bytes.end);
        *is_written |= own.is_written;
        known
    };
    let owners: SmallVec<[_; 16]> = used.iter().map(|own| own.as_ref().map(&mut add)).collect();
    let packed = if buffers.len() > limits.0 { pack(&buffers, limits)? } else { Vec::new() };

    let (mut slots, mut slots_of_packs) = (SmallVec::new(), Vec::new());
    let mut place = |(number, own): (usize, Used)| {
        let Some(&Some(pack)) = packed.get(number) else {
            slots.push(Slot::Whole(own));
            return (slots.len() - 1, 0);
        };
        slots_of_packs.resize(slots_of_packs.len().max(pack + 1), None);
        let slot = *slots_of_packs[pack].get_or_insert_with(|| {
            slots.push(Slot::Pack(0, Vec::new()));
            slots.len() - 1
        });
        let Slot::Pack(size, parts) = &mut slots[slot] else { unreachable!("it is a pack's") };
        let (offset, start) = (*size, own.copied().start);
        *size += own.packed_size();
        parts.push((own, offset));
        (slot, offset.wrapping_sub(start))
    };
    let places: SmallVec<[_; 8]> = buffers.into_iter().enumerate().map(&mut place).collect();
    let of_bindings = || owners.iter().map(|owner| owner.map(|owner| places[owner]));
    let assignment = of_bindings().map(|place| place.map(|(slot, _)| slot as u8)).collect();
    Ok(Plan {
        assignment,
        slots,
        moves: of_bindings().map(|place| place.map_or(0, |place| place.1)).collect(),
    })
}

/// Returns the pack of each buffer that has one. It takes as few packs as it can, and leaves the largest buffers out.
fn pack(buffers: &[Used], (slots, most): (usize, usize)) -> Result<Vec<Option<usize>>, Error> {
    let mut by_size: Vec<_> = buffers.iter().map(Used::packed_size).enumerate().collect();
    by_size.sort_by_key(|&(_, size)| Reverse(size));
    let attempt = |packs: usize| {
        let (mut rooms, mut chosen) = (std::vec![most; packs], std::vec![None; buffers.len()]);
        for &(number, size) in &by_size[slots - packs..] {
            let pack = rooms.iter().position(|&room| size <= room)?;
            rooms[pack] -= size;
            chosen[number] = Some(pack);
        }
        Some(chosen)
    };
    (1..=slots).find_map(attempt).ok_or_else(|| match by_size[slots - 1].1 {
        usize::MAX => Error::Buffer("more operands than `max_storage_buffers_per_shader_stage` need the usages `COPY_SRC` and `COPY_DST`"),
        _ => Error::TooLarge {
            bytes: buffers.iter().map(|own| own.bytes.len()).fold(0, usize::saturating_add),
            limit: "max_storage_buffers_per_shader_stage, with operands packed into each",
            most: slots.saturating_mul(most),
        },
    })
}
