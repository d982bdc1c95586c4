//! Gathering commands into submissions, since a launch on its own costs several times as much.

use core::any::Any;
use std::sync::{Arc, Mutex};
use std::vec::Vec;

use super::api::{Command, Handle, Position, Source, Usage};
use super::progress::{Progress, Reporter, Submission};
use super::storage::{Allocation, BindGroups, Storage, new_id};
use super::wgsl::arguments::RECORD_WORD;
use super::wgsl::failure::Record;
use crate::fuse::error::Error;
use crate::ir::WIDEST_ACCESS;
use crate::runtime::{Buffer, lock};

/// The dispatches of one submission.
const MOST_DISPATCHES: usize = 64;
/// So many elements are worth a submission to an idle GPU.
const MOST_ELEMENTS: usize = 1 << 20;
/// A loop that never waits runs no further ahead of the GPU.
const MOST_IN_FLIGHT: u64 = 16;
/// The bytes of one launch's arguments, which every device allows.
pub const MOST_ARGUMENT_BYTES: usize = 1 << 14;
const ARGUMENTS_BYTES: usize = 4 * MOST_ARGUMENT_BYTES;
/// What WebGPU's default asks of a dynamic offset, in words.
const ARGUMENTS_ALIGNMENT: usize = 64;
const RECORDS_BYTES: usize = MOST_DISPATCHES * size_of::<Record>();
/// A shader counts bytes in a `u32`.
const ADDRESSABLE: u64 = u32::MAX as u64;

pub struct Pipeline {
    handle: Handle,
    id: u64,
}

#[derive(Clone, Copy)]
pub struct Dispatch<'a> {
    pub pipeline: &'a Pipeline,
    pub buffers: &'a [Storage],
    pub arguments: &'a [u32],
    pub workgroups: [u32; 2],
    pub elements: usize,
    /// For a shader that has the records among its buffers.
    pub reporter: Option<Reporter>,
}

/// The commands that have not been submitted.
#[derive(Default)]
struct Pending {
    commands: Vec<Command>,
    arguments: Vec<u32>,
    reporters: Vec<Reporter>,
    dispatches: usize,
    elements: usize,
    /// Whether they use a buffer that the user's own commands can reach, and so must not fall behind those.
    is_shared: bool,
}

pub struct Queue {
    pub progress: Arc<Progress>,
    pub records: Allocation,
    arguments: Handle,
    groups: Arc<BindGroups>,
    pending: Mutex<Pending>,
}

impl Queue {
    pub fn new(progress: Progress) -> Result<Self, Error> {
        let [records, arguments] = progress.checked(|api| {
            [RECORDS_BYTES, ARGUMENTS_BYTES].map(|bytes| api.buffer(bytes, Usage::Any))
        })?;
        let (groups, pending) = <_>::default();
        let records = Allocation::new(records, RECORDS_BYTES, &groups);
        Ok(Self { progress: progress.into(), records, arguments, groups, pending })
    }

    /// Returns the size of the largest buffer, and the name of what limits it.
    pub fn size_limit(&self) -> (usize, &'static str) {
        let limits = [
            (self.progress.description.binding_bytes, "max_storage_buffer_binding_size"),
            (self.progress.description.buffer_bytes, "max_buffer_size"),
            (ADDRESSABLE, "a shader's 32-bit offsets"),
        ];
        let (bytes, name) = limits.into_iter().min_by_key(|limit| limit.0).expect("there are some");
        (bytes as usize / WIDEST_ACCESS * WIDEST_ACCESS, name)
    }

    pub fn check_size(&self, bytes: usize) -> Result<(), Error> {
        let (most, limit) = self.size_limit();
        (bytes <= most).then_some(()).ok_or(Error::TooLarge { bytes, limit, most })
    }

    pub fn buffer(&self, bytes: usize, usage: Usage) -> Result<Handle, Error> {
        self.progress.check_fault().and(self.check_size(bytes))?;
        let made = self
            .progress
            .watched(|api| api.buffer(bytes.max(1).next_multiple_of(WIDEST_ACCESS), usage));
        made.map_err(|refusal| match refusal.is_out_of_memory {
            true => Error::OutOfMemory { bytes },
            false => Error::of_wgpu(&refusal.message),
        })
    }

    pub fn allocate(&self, bytes: usize) -> Result<Allocation, Error> {
        Ok(Allocation::new(self.buffer(bytes, Usage::Any)?, bytes, &self.groups))
    }

    /// It is an error if it is a user's that no shader can bind.
    pub fn storage(&self, buffer: &dyn Buffer) -> Result<Storage, Error> {
        if let Some(own) = (buffer as &dyn Any).downcast_ref::<Allocation>() {
            return Ok(own.storage());
        }
        let foreign = self.progress.api.foreign(buffer).ok_or(Error::TwoDevices)?;
        if !foreign.is_storage || !buffer.bytes().is_multiple_of(4) {
            return Err(Error::Buffer(
                "an operand needs the usage `STORAGE`, and a size that is a multiple of 4",
            ));
        }
        self.check_size(buffer.bytes())?;
        let (is_source, is_destination) = (foreign.is_source, foreign.is_destination);
        Ok(Storage { handle: foreign.handle, id: None, is_shared: true, is_source, is_destination })
    }

    pub fn pipeline(&self, source: Source<'_>) -> Result<Pipeline, Error> {
        if let Ok(folder) = std::env::var("DUMP") {
            std::fs::write(std::format!("{folder}/{}.wgsl", new_id()), source.text).unwrap();
        } // EXPERIMENT
        self.progress.check_fault()?;
        Ok(Pipeline { handle: self.progress.checked(|api| api.pipeline(source))?, id: new_id() })
    }

    /// Has `work` append commands, which no other thread's come between.
    pub fn record<T>(
        &self,
        work: impl FnOnce(&mut Recorder<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.progress.check_fault()?;
        let mut recorder = Recorder { queue: self, pending: &mut lock(&self.pending) };
        let made = work(&mut recorder)?;
        // A GPU pauses between submissions, so the busier it is, the longer they get.
        let work = recorder.pending.elements / MOST_ELEMENTS;
        if recorder.pending.is_shared || (work > 0 && work.ilog2() >= 3 * self.progress.in_flight())
        {
            recorder.flush()?;
        }
        Ok(made)
    }
}

pub struct Recorder<'a> {
    queue: &'a Queue,
    pending: &'a mut Pending,
}

impl Recorder<'_> {
    pub fn dispatch(&mut self, dispatch: Dispatch<'_>) -> Result<(), Error> {
        let (Dispatch { pipeline, buffers, arguments, .. }, queue) = (dispatch, self.queue);
        let group = queue.groups.find_or(pipeline.id, buffers, || {
            let handles: Vec<_> = buffers.iter().map(|buffer| &buffer.handle).collect();
            queue
                .progress
                .checked(|api| api.bind_group(&pipeline.handle, &queue.arguments, &handles))
        })?;
        let is_full = 4 * (self.pending.arguments.len() + arguments.len()) > ARGUMENTS_BYTES;
        if is_full || self.pending.dispatches == MOST_DISPATCHES {
            self.flush()?;
        }
        let (at, pending) = (self.pending.arguments.len(), &mut *self.pending);
        pending.arguments.extend(arguments);
        pending.arguments.resize(pending.arguments.len().next_multiple_of(ARGUMENTS_ALIGNMENT), 0);
        if let Some(reporter) = dispatch.reporter {
            pending.arguments[at + RECORD_WORD] =
                (pending.reporters.len() * size_of::<Record>() / 4) as u32;
            pending.reporters.push(reporter);
        }
        let (pipeline, workgroups) = (pipeline.handle.clone(), dispatch.workgroups);
        pending.commands.push(Command::Dispatch {
            pipeline,
            group,
            arguments_at: 4 * at as u32,
            workgroups,
        });
        pending.dispatches += 1;
        pending.elements += dispatch.elements;
        pending.is_shared |= buffers.iter().any(|buffer| buffer.is_shared);
        Ok(())
    }

    pub fn copy(&mut self, from: (&Storage, usize), to: (&Storage, usize), bytes: usize) {
        self.pending.is_shared |= from.0.is_shared | to.0.is_shared;
        let [from, to] = [from, to].map(|(buffer, offset)| (buffer.handle.clone(), offset));
        self.pending.commands.push(Command::Copy { from, to, bytes });
    }

    /// Submits the commands so far, if there are any.
    pub fn flush(&mut self) -> Result<(), Error> {
        if self.pending.commands.is_empty() { Ok(()) } else { self.submit(None).map(drop) }
    }

    /// Returns the submission's number. It ends by copying so many bytes to a readback buffer, if one is given.
    pub fn submit(&mut self, download: Option<(Position, &Handle, usize)>) -> Result<u64, Error> {
        let Queue { progress, records, .. } = self.queue;
        let receipt = progress
            .spare_receipt()
            .map_or_else(|| self.queue.buffer(RECORDS_BYTES, Usage::Readback), Ok)?;
        let Pending { mut commands, arguments, reporters, .. } = core::mem::take(self.pending);
        let mut readbacks = Vec::new();
        let mut read_back = |(from, to, bytes): (Position, &Handle, usize)| {
            commands.push(Command::Copy { from, to: (to.clone(), 0), bytes });
            readbacks.push(to.clone());
        };
        let used = reporters.len() * size_of::<Record>();
        read_back(((records.handle.clone(), 0), &receipt, used.max(4)));
        download.into_iter().for_each(read_back);
        commands.extend(
            (used > 0).then(|| Command::Clear { buffer: records.handle.clone(), bytes: used }),
        );
        let index = progress.checked(|api| {
            if !arguments.is_empty() {
                api.write(&self.queue.arguments, 0, bytemuck::cast_slice(&arguments));
            }
            api.submit(&commands)
        });
        // Calls that have returned would silently be missing.
        let number =
            index.and_then(|index| progress.follow(Submission { index, readbacks, reporters }));
        let number = number.map_err(|error| progress.fail(error))?;
        if progress.description.can_wait {
            progress.wait(number.saturating_sub(MOST_IN_FLIGHT))?;
        }
        Ok(number)
    }
}
