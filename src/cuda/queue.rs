//! Queueing a kernel with its arguments, and the scratch memory that they may point into.
#![allow(unsafe_code)]

use core::ops::Range;
use core::ptr::{with_exposed_provenance, with_exposed_provenance_mut};
use core::sync::atomic::Ordering::Relaxed;
use std::sync::Arc;
use std::vec::Vec;

use cudarc::driver::result;

use super::card::Card;
use super::driver::{flush, in_order, lock};
use super::journal::{Dependencies, Outcome};
use super::kernel::{Compiled, Loaded};
use super::place::{Access, OnGpu, Role};
use super::ptx::fault::MOST_ELEMENTS;
use super::scratch::Scratch;
use super::status::Status;
use super::{Error, Kernel};
use crate::batch::span::Span;
use crate::batch::view::{Host, zeroed_vec};
use crate::batch::{self, Aos, Element, Storage, Strides, ViewMut};
use crate::number::Primitive;
use crate::trace::{FIRST, LEN, Memory, Report, evaluate};

/// Elements that lie whole, for alinea's own kernels.
pub type GpuSlice<'a, E> = ViewMut<'a, E, Aos, OnGpu<'a>>;

/// A kernel with its arguments, whose memory is all on `card`.
///
/// Whoever makes one gives the kernel only the addresses and the lengths of the views in `accesses`,
/// and of scratch memory that outlives the call.
#[derive(Clone)]
pub(super) struct Prepared<'a> {
    pub card: &'a Card,
    pub kernel: Kernel,
    pub arguments: Vec<u64>,
    accesses: Vec<Access<'a>>,
    /// That of its launches so far, and of their inputs.
    outcome: Option<Arc<Outcome>>,
}

impl<'a> Prepared<'a> {
    /// There must be an access.
    pub fn new(kernel: Kernel, arguments: Vec<u64>, accesses: Vec<Access<'a>>) -> Self {
        Self { card: accesses[0].place.card, kernel, arguments, accesses, outcome: None }
    }

    /// Queues the kernel. Its outputs are spoiled if it fails, or if an input was.
    pub fn queue(&mut self) -> Result<(), Error> {
        self.queue_dry_run()?;
        self.mark_outputs()
    }

    /// Queues a kernel that leaves the call's outputs as they are.
    pub fn queue_dry_run(&mut self) -> Result<(), Error> {
        let Self { card, kernel, arguments, accesses, outcome } = self;
        let compiled = &*kernel.0;
        let first = if compiled.can_start_later { arguments[FIRST as usize] } else { 0 };
        let elements = first as usize..arguments[LEN as usize] as usize;
        if elements.is_empty() {
            return Ok(());
        }
        let mut dependencies = Dependencies::of(outcome.as_ref());
        let inputs = accesses.iter().filter(|access| access.role != Role::Overwritten);
        inputs.flat_map(|access| &access.status).for_each(|part| part.add_to(&mut dependencies));
        let mut launch_with = |for_faults: &[u64]| {
            arguments.truncate(compiled.program.argument_count);
            arguments.extend(for_faults);
            launch_all(compiled, arguments, accesses, elements.clone())
        };
        *outcome = if compiled.can_fail {
            Some(card.journal.launch(kernel, dependencies, |slot| launch_with(&slot))?)
        } else {
            launch_with(&[])?;
            card.journal.join(dependencies)?
        };
        Ok(())
    }

    fn outputs(&self) -> impl Iterator<Item = &Access<'a>> {
        self.accesses.iter().filter(|access| access.role != Role::Read)
    }

    /// Gives the outputs the outcome of the launches so far.
    pub fn mark_outputs(&self) -> Result<(), Error> {
        // With no elements, an `add` operand is as it was.
        if self.arguments[LEN as usize] == 0 {
            return Ok(());
        }
        let mut parts = self.outputs().flat_map(|access| &access.status);
        parts.try_for_each(|part| part.set(self.outcome.as_ref(), &self.card.journal))
    }

    pub fn dependencies(&self) -> Dependencies {
        Dependencies::of(&self.outcome)
    }

    /// Ends a call. Memory that other code owns cannot keep a failure, so a call that may spoil
    /// any waits, and returns the failure itself.
    pub fn finish(self) -> Result<(), Error> {
        if self.outputs().any(|access| access.status.is_none()) {
            self.card.journal.wait_and_check(&self.dependencies())?;
        }
        Ok(())
    }
}

/// Launches a kernel over `elements`, in pieces if its GPU has a watchdog. A simulated GPU returns
/// the failure.
fn launch_all(
    compiled: &Compiled,
    arguments: &mut Vec<u64>,
    accesses: &[Access<'_>],
    elements: Range<usize>,
) -> Result<Option<Report>, Error> {
    let blocks = elements.len().div_ceil(compiled.launch_shape.elements_per_block());
    if i32::try_from(blocks).is_err() || elements.end as u64 > MOST_ELEMENTS {
        return Err(batch::Error::Overflow.into());
    }
    let Some(splitter) = &compiled.splitter else {
        return launch(compiled, arguments, accesses, elements);
    };
    let (mut lowest, own) = (None, arguments[..compiled.program.argument_count].to_vec());
    lock(splitter).split(blocks, &own, |at_a_time| {
        let per_block = compiled.launch_shape.elements_per_block();
        for block in (0..blocks).step_by(at_a_time) {
            let start = elements.start + block * per_block;
            let end = elements.end.min(start + at_a_time.min(blocks) * per_block);
            arguments.push(block as u64);
            let report = launch(compiled, arguments, accesses, start..end)?;
            arguments.pop();
            lowest = lowest.take().or(report);
            compiled.loaded.iter().filter(|_| at_a_time < blocks).for_each(|on| flush(&on.stream));
        }
        Ok(())
    })?;
    Ok(lowest)
}

/// A kernel finds the start of `elements` in its arguments.
fn launch(
    compiled: &Compiled,
    arguments: &[u64],
    accesses: &[Access<'_>],
    elements: Range<usize>,
) -> Result<Option<Report>, Error> {
    compiled.launches.fetch_add(1, Relaxed);
    let Some(Loaded { function, stream, .. }) = &compiled.loaded else {
        return Ok(evaluate(&compiled.program, arguments, elements, &Simulated));
    };
    let shape = compiled.launch_shape;
    let blocks = elements.len().div_ceil(shape.elements_per_block());
    // SAFETY: the kernel's one parameter is this array, which the driver copies at once. It
    // stays within the buffers, as a gather and a put check their index. Later uses of the
    // memory, and freeing it, queue behind this.
    in_order(stream, accesses.iter().map(|access| access.place.memory), || unsafe {
        result::launch_kernel(
            function.cu_function(),
            (blocks as u32, 1, 1),
            (shape.threads_per_block() as u32, 1, 1),
            0,
            stream.cu_stream(),
            &mut [arguments.as_ptr().cast_mut().cast()],
        )?;
        Ok(None)
    })
}

/// The memory of a simulated GPU, for a [`Prepared`] program alone.
struct Simulated;

impl Memory for Simulated {
    fn read(&self, address: usize, target: &mut [u8]) {
        // SAFETY: the program stays within its buffers, as its kernel would.
        unsafe { with_exposed_provenance::<u8>(address).copy_to(target.as_mut_ptr(), target.len()) }
    }

    fn write(&self, address: usize, source: &[u8]) {
        // SAFETY: as above.
        unsafe {
            with_exposed_provenance_mut::<u8>(address).copy_from(source.as_ptr(), source.len())
        }
    }
}

/// Scratch memory with the GPU that it is on.
pub struct Temporary<'a, E> {
    card: &'a Card,
    #[expect(dead_code, reason = "reached by its address")]
    scratch: Scratch<'a, E>,
    span: Span<E, Aos>,
    status: Status,
}

impl<'a, E: Element> Temporary<'a, E> {
    pub fn new(card: &'a Card, len: usize) -> Result<Self, Error> {
        let mut scratch = card.scratch.lend(card.stream.as_ref(), len)?;
        let address = scratch.memory.as_mut().expect("only dropping takes it").address();
        let strides = Strides::of_whole::<E>(size_of::<E>());
        let span = Span::new(with_exposed_provenance_mut(address), len, strides);
        Ok(Self { card, scratch, span, status: Status::new(span) })
    }

    pub fn all(&mut self) -> GpuSlice<'_, E> {
        let place = OnGpu { card: self.card, memory: &(), status: Some(&self.status) };
        // SAFETY: the memory holds that many elements, which take any bits, and is borrowed.
        unsafe { ViewMut::from_span(self.span, place) }
    }

    /// Panics if there are fewer than `len`.
    pub fn first(&mut self, len: usize) -> GpuSlice<'_, E> {
        self.all().slice(..len).expect("there is room")
    }
}

impl<P: Primitive> Temporary<'_, P> {
    /// Waits for the kernels so far, and copies the numbers to the CPU.
    pub fn download(&mut self) -> Result<Vec<P>, Error> {
        let (card, mut all) = (self.card, self.all());
        if let Some(numbers) = all.simulated() {
            return Ok(numbers.view().try_to_vec()?);
        }
        let mut numbers = zeroed_vec(all.len())?;
        if let Some(stream) = card.stream.as_ref().filter(|_| !numbers.is_empty()) {
            stream.context().bind_to_thread()?;
            // SAFETY: both sides have that many, and the scratch is used on one stream only.
            unsafe { result::memcpy_dtoh_sync(&mut numbers, all.span().base().addr() as u64) }?;
        }
        Ok(numbers)
    }
}

impl<E: Element, S: Storage> ViewMut<'_, E, S, OnGpu<'_>> {
    /// Borrows the elements as the CPU's, if the GPU is simulated.
    pub(super) fn simulated(&mut self) -> Option<ViewMut<'_, E, S>> {
        // SAFETY: the borrow moves, and such a GPU's memory is the CPU's.
        self.place().card.stream.is_none().then(|| unsafe { ViewMut::from_span(self.span(), Host) })
    }
}
