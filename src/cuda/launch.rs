//! One call's arguments, and queueing its kernel.
//!
//! This is where a kernel gets its addresses. It gets only those of borrowed views, a store only
//! for a mutable one, and the common length only for a view that has it.
#![allow(unsafe_code)]

use core::mem::take;
use core::ptr::{with_exposed_provenance, with_exposed_provenance_mut};
use core::sync::atomic::Ordering::SeqCst;
use std::collections::VecDeque;
use std::vec::Vec;

use cudarc::driver::result;

use super::card::Card;
use super::driver::{Allocation, in_order, lock};
use super::kernel::{CallSite, Loaded};
use super::place::{GpuPlace, OnGpu};
use super::ptx::{FAULT_ARGUMENTS, grain_of, is_one_access};
use super::{Error, Kernel};
use crate::batch::component::Component;
use crate::batch::element::Anatomy;
use crate::batch::strides::Arranged;
use crate::batch::{self, Element, Storage, View};
use crate::fuse::reduce::{Fold, TILE};
use crate::fuse::{Bits, Elements};
use crate::number::Primitive;
use crate::trace::{
    Addressing, Buffer, LEN, Memory, NodeRef, Op, Program, Session, Source, StoredComponent,
    TOTALS, Type, evaluate, record, to_bits,
};

/// The 64-bit words that every GPU takes as a kernel's arguments.
const ARGUMENT_LIMIT: usize = 512;

/// A `fuse!` body, which is recorded only if no kernel is known for it.
#[derive(Clone, Copy)]
pub struct Body<'r, 'a> {
    /// The same only for code that records the same.
    pub address: usize,
    pub record: &'r dyn Fn(&mut Launch<'a>),
}

/// A call being recorded, with the arguments and the memory that its operands bring.
pub struct Launch<'a> {
    session: Session,
    len: usize,
    arguments: Vec<u64>,
    buffers: Vec<Buffer>,
    places: Vec<OnGpu<'a>>,
    /// The mutable buffers whose stores are still to come.
    unstored: VecDeque<u32>,
}

impl<'a> Launch<'a> {
    pub(super) fn start(len: usize) -> Self {
        let mut arguments = Vec::with_capacity(64);
        arguments.extend([len as u64, 0]);
        Self {
            session: Session::start(),
            len,
            arguments,
            buffers: Vec::with_capacity(8),
            places: Vec::with_capacity(8),
            unstored: VecDeque::new(),
        }
    }

    /// Adds an argument, and returns its position.
    pub(super) fn argument(&mut self, bits: u64) -> u32 {
        self.arguments.push(bits);
        self.arguments.len() as u32 - 1
    }

    /// Adds elements to load, and to [`store`](Self::store) if `WRITE`. Returns their buffer.
    pub(super) fn elements<E: Element, S: Storage, const STARTS_BLOCK: bool, const WRITE: bool>(
        &mut self,
        Elements(view): Elements<'a, E, S, impl GpuPlace<'a>, STARTS_BLOCK, WRITE>,
    ) -> u32 {
        self.expect(view.len(), WRITE);
        self.add_view(view, true)
    }

    /// Adds elements to gather from, and records their number too.
    pub(super) fn table<E: Element, S: Storage>(
        &mut self,
        view: View<'a, E, S, impl GpuPlace<'a>>,
    ) -> (u32, NodeRef) {
        let buffer = self.add_view(view, false);
        (buffer, record(Op::Argument(self.buffers[buffer as usize].len_argument()), Type::U64, &[]))
    }

    /// Like [`elements`](Self::elements), for a mask.
    pub(super) fn bits<const WRITE: bool>(
        &mut self,
        Bits { words, len }: Bits<'a, impl GpuPlace<'a>, WRITE>,
    ) -> u32 {
        self.expect(len, WRITE);
        let buffer = Buffer {
            addressing: Addressing::Bits,
            components: std::vec![StoredComponent { ty: Type::Truth, offset: 0, row: 0 }],
            size: 0,
            argument: self.arguments.len() as u32,
        };
        self.add(words.place(), buffer, [words.span().base().addr(), 0, len])
    }

    /// Announces a buffer that the kernel will reach at each element's own index.
    fn expect(&mut self, len: usize, is_mutable: bool) {
        assert_eq!(len, self.len);
        self.unstored.extend(is_mutable.then_some(self.buffers.len() as u32));
    }

    /// Records the stores of the next mutable buffer.
    pub(super) fn store(&mut self, components: &[Source]) {
        let buffer = self.unstored.pop_front().expect("each store has a mutable operand");
        for (component, part) in (0..).zip(&self.buffers[buffer as usize].components) {
            record(Op::Store { buffer, component }, part.ty, &[components[component as usize]]);
        }
    }

    /// With `in_runs`, warps may copy many whole elements at once.
    fn add_view<E: Element, S: Storage>(
        &mut self,
        view: View<'a, E, S, impl GpuPlace<'a>>,
        in_runs: bool,
    ) -> u32 {
        let span = view.span();
        let (address, strides, size) = (span.base().addr(), span.strides(), size_of::<E>());
        let (addressing, shift) = match S::ARRANGED {
            Arranged::Soa => (Addressing::Soa { has_first: E::MIXES_WIDTHS }, strides.row),
            Arranged::Blocked => {
                (Addressing::Blocked { row: strides.row, block: strides.block }, span.positions().0)
            }
            _ => {
                // Telling only the best start from the worst keeps ranges to two kernels.
                let is_best = in_runs && !is_one_access(size) && grain_of(address) == grain_of(0);
                (Addressing::Aos { grain: grain_of(if is_best { 0 } else { address | size }) }, 0)
            }
        };
        let mut components = Vec::with_capacity(E::COMPONENTS);
        E::for_each_component(|Component { kind, size, at }| {
            let (offset, row) = (at.offset as u32, (at.before / E::SCALAR) as u32);
            components.push(StoredComponent { ty: Type::Number(kind, size as u8), offset, row });
        });
        let buffer = Buffer { addressing, components, size, argument: self.arguments.len() as u32 };
        let buffer = self.add(view.place(), buffer, [address, shift, span.len()]);
        if addressing == (Addressing::Soa { has_first: true }) {
            self.argument(span.positions().0 as u64);
        }
        buffer
    }

    fn add(&mut self, place: impl GpuPlace<'a>, buffer: Buffer, arguments: [usize; 3]) -> u32 {
        self.arguments.extend(arguments.map(|word| word as u64));
        self.places.push(place.on_gpu().expect("a launch has only operands on a GPU"));
        self.buffers.push(buffer);
        self.buffers.len() as u32 - 1
    }

    /// Queues the body's kernel.
    pub(super) fn run(self, body: Body<'_, 'a>) -> Result<(), Error> {
        let mut prepared = self.prepare(body, None)?;
        prepared.queue()?;
        // A wait for another `Device` of this GPU would not hear of a failure.
        let Prepared { card, kernel, places, .. } = prepared;
        if kernel.0.reports_as.is_some()
            && !places.iter().all(|place| core::ptr::eq(place.card, card))
        {
            card.synchronize()?;
        }
        Ok(())
    }

    /// Runs a reduction, and returns the totals that it leaves: a row for each part of the elements.
    pub(super) fn run_for_totals<P: Primitive>(
        self,
        body: Body<'_, 'a>,
        fold: Fold,
        columns: usize,
    ) -> Result<Vec<P>, Error> {
        let len = self.len;
        let mut prepared = self.prepare(body, Some((fold, to_bits(fold.identity::<P>()))))?;
        let (card, compiled) = (prepared.card, &prepared.kernel.0);
        let part = if compiled.loaded.is_some() {
            compiled.launch_shape.elements_per_block()
        } else {
            TILE
        };
        let mut totals = std::vec![P::ZERO; len.div_ceil(part) * columns];
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut totals);
        let Some(stream) = card.stream.as_ref().filter(|_| len > 0) else {
            prepared.arguments[TOTALS as usize] = bytes.as_mut_ptr().expose_provenance() as u64;
            prepared.queue()?;
            return card.report_fault().map(|()| totals);
        };
        let kept = lock(&card.scratch).take().filter(|kept| kept.bytes >= bytes.len());
        let scratch = kept.map_or_else(|| Allocation::zeros(stream, bytes.len()), Ok)?;
        prepared.arguments[TOTALS as usize] = scratch.address as u64;
        prepared.queue()?;
        // SAFETY: the scratch is large enough, this call's alone, and used on one stream only.
        unsafe { result::memcpy_dtoh_sync(bytes, scratch.address as u64) }?;
        *lock(&card.scratch) = Some(scratch);
        card.report_fault().map(|()| totals)
    }

    /// Finds the body's kernel, or else records and compiles it.
    fn prepare(
        mut self,
        body: Body<'_, 'a>,
        reduction: Option<(Fold, u64)>,
    ) -> Result<Prepared<'a>, Error> {
        let card = self.places.first().ok_or(batch::Error::NoLength)?.card;
        if !self.places.iter().all(|place| card.is_same_gpu(place.card)) {
            return Err(Error::TwoDevices);
        }
        let argument_count = self.arguments.len();
        let site =
            CallSite { body: body.address, buffers: take(&mut self.buffers), argument_count };
        // The body may call `fuse!` itself, so it runs with nothing locked.
        let known = lock(&card.kernels).find(&site);
        let kernel = match known {
            Some(kernel) => kernel,
            None => {
                self.buffers.clone_from(&site.buffers);
                (body.record)(&mut self);
                let nodes = self.session.finish().ok_or(Error::StrayValue)?;
                let program = Program { nodes, buffers: self.buffers, argument_count, reduction };
                let needed = argument_count + program.first_fault().map_or(0, |_| FAULT_ARGUMENTS);
                if needed > ARGUMENT_LIMIT {
                    return Err(Error::TooManyArguments { needed, limit: ARGUMENT_LIMIT });
                }
                lock(&card.kernels).add(site, &program, card.stream.as_ref())?
            }
        };
        Ok(Prepared { card, kernel, arguments: self.arguments, places: self.places })
    }
}

/// A kernel with its arguments, whose memory is all on `card`.
struct Prepared<'a> {
    card: &'a Card,
    kernel: Kernel,
    arguments: Vec<u64>,
    places: Vec<OnGpu<'a>>,
}

impl Prepared<'_> {
    /// For a reduction, the argument `TOTALS` must have been set.
    fn queue(&mut self) -> Result<(), Error> {
        let (compiled, len) = (&self.kernel.0, self.arguments[LEN as usize]);
        if len == 0 {
            return Ok(());
        }
        let reports_as = compiled.reports_as.map(|number| (number as u64) << 32);
        let Some(Loaded { function, stream, .. }) = &compiled.loaded else {
            let fault = evaluate(&compiled.program, &self.arguments, &Simulated);
            if let Some((kernel, node)) = reports_as.zip(fault) {
                _ = self.card.simulated_mailbox.compare_exchange(
                    0,
                    kernel | node as u64,
                    SeqCst,
                    SeqCst,
                );
            }
            return Ok(());
        };
        if let Some(kernel) = reports_as {
            self.arguments.extend([self.card.mailbox_address(stream)? as u64, kernel]);
        }
        let blocks = len.div_ceil(compiled.launch_shape.elements_per_block() as u64);
        let blocks = i32::try_from(blocks).or(Err(batch::Error::Overflow))?.cast_unsigned();
        // SAFETY: the kernel's one parameter is this array, which the driver copies at once. It
        // stays within the buffers, as a gather checks its index. Later uses of the memory, and
        // freeing it, queue behind this.
        in_order(stream, self.places.iter().map(|place| place.memory), || unsafe {
            Ok(result::launch_kernel(
                function.cu_function(),
                (blocks, 1, 1),
                (self.kernel.threads_per_block() as u32, 1, 1),
                0,
                stream.cu_stream(),
                &mut [self.arguments.as_ptr().cast_mut().cast()],
            )?)
        })
    }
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
