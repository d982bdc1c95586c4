//! A program's pipelines, and launching them.

use core::ops::Range;
use std::string::String;
use std::sync::{Arc, Mutex};
use std::vec::Vec;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::api::Source;
use super::packing::{self, Plan, Slot, Used};
use super::queue::{Dispatch, MOST_ARGUMENT_BYTES, Pipeline, Queue};
use super::storage::{Allocation, Storage};
use super::wgsl::slots::Assignment;
use super::wgsl::{Printer, arguments, failure};
use crate::fuse::error::Error;
use crate::ir::{Extent, WIDEST_ACCESS};
use crate::runtime::{Bound, Buffer, Launch, lock};

/// WebGPU's default, along one axis.
pub const MOST_WORKGROUPS: usize = 65_535;
/// Slots are numbered by a byte.
const MOST_SLOTS: usize = u8::MAX as usize;
/// What the long arrays of a dispatch take, unless one workgroup needs more.
const MOST_SCRATCH_BYTES: usize = 1 << 27;
const ROW_BYTES: usize = 16;

/// One buffer for each slot, to pack operands in, for long arrays, or to bind where a table is empty.
#[derive(Default)]
pub struct Spares(Mutex<Vec<Option<Allocation>>>);

impl Spares {
    fn storage(&self, queue: &Queue, slot: usize, bytes: usize) -> Result<Storage, Error> {
        queue.check_size(bytes)?;
        let mut all = lock(&self.0);
        if all.len() <= slot {
            all.resize_with(slot + 1, || None);
        }
        let own = match all[slot].take().filter(|own| own.bytes() >= bytes) {
            Some(own) => own,
            None => {
                queue.allocate((bytes + bytes / 8).max(WIDEST_ACCESS).min(queue.size_limit().0))?
            }
        };
        Ok(all[slot].insert(own).storage())
    }
}

/// A printer, with a pipeline for each way in which its operands have shared slots.
pub struct Shader {
    pub printer: Printer,
    constants: Option<Allocation>,
    pipelines: Mutex<FxHashMap<Assignment, Arc<Pipeline>>>,
}

impl Shader {
    /// Also returns its text for operands that each have a slot, which is compiled if there are enough.
    pub fn new(queue: &Queue, printer: Printer) -> Result<(Self, String), Error> {
        let [needed, limit] = [ROW_BYTES * arguments::rows(&printer.program), MOST_ARGUMENT_BYTES]
            .map(|bytes| bytes / 8);
        let operands = printer.accesses.iter().flatten().count();
        if needed > limit || operands > MOST_SLOTS {
            return Err(Error::TooManyArguments { needed: needed.max(limit + 1), limit });
        }
        let upload = |bytes: &[u8]| {
            let constants = queue.allocate(bytes.len())?;
            queue.progress.checked(|api| api.write(&constants.handle, 0, bytes)).map(|()| constants)
        };
        let constants =
            Some(bytemuck::cast_slice(printer.constants())).filter(|bytes| !bytes.is_empty());
        let shader = Self {
            constants: constants.map(upload).transpose()?,
            printer,
            pipelines: Mutex::default(),
        };
        let mut slots = 0..=u8::MAX;
        let apart: Assignment = shader
            .printer
            .accesses
            .iter()
            .map(|access| access.and_then(|_| slots.next()))
            .collect();
        if operands <= shader.free_slots(queue) {
            shader.pipeline(queue, &apart)?;
        }
        let (text, _) = shader.printer.print(&apart);
        Ok((shader, text))
    }

    fn free_slots(&self, queue: &Queue) -> usize {
        let own = usize::from(self.printer.has_records) + usize::from(self.constants.is_some());
        queue.progress.description.storage_buffers
            - own
            - usize::from(self.printer.scratch_bytes() > 0)
    }

    fn pipeline(&self, queue: &Queue, assignment: &Assignment) -> Result<Arc<Pipeline>, Error> {
        let mut all = lock(&self.pipelines);
        if let Some(known) = all.get(assignment) {
            return Ok(known.clone());
        }
        let (text, are_written) = &self.printer.print(assignment);
        let argument_bytes = ROW_BYTES * arguments::rows(&self.printer.program);
        let new = queue.pipeline(Source { text, entry: "main", argument_bytes, are_written })?;
        Ok(all.entry(assignment.clone()).or_insert(new.into()).clone())
    }

    /// Returns the most elements of one dispatch.
    pub fn most_elements(&self, queue: &Queue) -> usize {
        let (per_block, room) =
            (self.printer.elements_per_block(), MOST_SCRATCH_BYTES.min(queue.size_limit().0));
        let fitting = (room / self.printer.scratch_bytes().max(1)).max(1);
        MOST_WORKGROUPS.min(fitting).min(failure::MOST_ELEMENTS / per_block) * per_block
    }

    /// Returns where each binding and the totals lie, and the bytes that they use.
    fn operands(
        &self,
        queue: &Queue,
        launch: &Launch<'_>,
        elements: &Range<usize>,
    ) -> Result<Operands, Error> {
        let (program, per_block) = (&self.printer.program, self.printer.elements_per_block());
        let row = size_of::<u64>() * program.terms().count();
        let mut totals = launch.totals;
        totals.extent.offset += elements.start / per_block * row;
        let ends = program
            .bindings
            .iter()
            .zip(launch.bound)
            .map(|(binding, bound)| (bound, binding.end_of(bound.extent)));
        let all = ends
            .chain([(&totals, totals.extent.offset + elements.len().div_ceil(per_block) * row)]);
        let (mut extents, mut used) = (SmallVec::new(), SmallVec::new());
        for ((&Bound { buffer, extent, .. }, end), access) in all.zip(&self.printer.accesses) {
            let buffer = buffer.filter(|_| end > 0 && access.is_some());
            let bytes = buffer.map_or(0..0, |_| extent.offset..end);
            let storage = buffer.map(|buffer| queue.storage(buffer)).transpose()?;
            used.push(access.map(|access| Used { storage, bytes, is_written: access.is_written }));
            extents.push(extent);
        }
        Ok((extents, used))
    }

    pub fn launch(
        &self,
        queue: &Queue,
        spares: &Spares,
        launch: &Launch<'_>,
        elements: Range<usize>,
    ) -> Result<(), Error> {
        let (mut extents, used) = self.operands(queue, launch, &elements)?;
        let limits = (self.free_slots(queue), queue.size_limit().0);
        let Plan { assignment, slots, moves } = packing::plan(&*queue.progress.api, &used, limits)?;
        extents
            .iter_mut()
            .zip(moves)
            .for_each(|(extent, by)| extent.offset = extent.offset.wrapping_add(by));
        let storage = |(number, slot): (usize, &Slot)| match slot {
            Slot::Whole(Used { storage: Some(own), .. }) => Ok(own.clone()),
            Slot::Whole(_) => spares.storage(queue, number, 0),
            Slot::Pack(bytes, _) => spares.storage(queue, number, *bytes),
        };
        let mut buffers: SmallVec<[_; 10]> =
            slots.iter().enumerate().map(storage).collect::<Result<_, _>>()?;
        let records = self.printer.has_records.then_some(&queue.records);
        buffers.extend(records.into_iter().chain(&self.constants).map(Allocation::storage));
        let workgroups = elements.len().div_ceil(self.printer.elements_per_block());
        if let bytes @ 1.. = workgroups * self.printer.scratch_bytes() {
            buffers.push(spares.storage(queue, slots.len(), bytes)?);
        }
        let dispatch = Dispatch {
            pipeline: &*self.pipeline(queue, &assignment)?,
            buffers: &buffers,
            arguments: &arguments::pack(
                elements.start as u64,
                elements.len(),
                &extents,
                launch.uniforms,
            ),
            workgroups: [workgroups as u32, 1],
            elements: elements.len(),
            reporter: records.map(|_| (launch.failure_slot, elements.start)),
        };
        let packs = slots.iter().zip(&buffers).flat_map(|(slot, pack)| {
            let parts = if let Slot::Pack(_, parts) = slot { &parts[..] } else { &[] };
            parts.iter().filter_map(move |(part, at)| {
                Some((part, (part.storage.as_ref()?, part.copied().start), (pack, *at)))
            })
        });
        queue.record(|recorder| {
            packs
                .clone()
                .for_each(|(part, own, packed)| recorder.copy(own, packed, part.copied().len()));
            recorder.dispatch(dispatch)?;
            let written = packs.filter(|(part, ..)| part.is_written);
            written.for_each(|(part, own, packed)| recorder.copy(packed, own, part.copied().len()));
            Ok(())
        })
    }
}

type Operands = (SmallVec<[Extent; 16]>, SmallVec<[Option<Used>; 12]>);
