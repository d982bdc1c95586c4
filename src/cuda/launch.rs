//! One call's arguments, and finding its kernel.
//!
//! This is where a kernel gets its addresses. It gets only those of borrowed views, a store only
//! for a mutable one, and the common length only for a view that has it.

use core::mem::take;
use std::boxed::Box;
use std::vec::Vec;

use super::Error;
use super::driver::lock;
use super::kernel::{CallSite, Printer};
use super::place::{Access, GpuPlace, Role};
use super::ptx::{self, grain_of, is_one_access};
use super::queue::{GpuSlice, Prepared, Temporary};
use crate::batch::component::Component;
use crate::batch::element::Anatomy;
use crate::batch::span::Span;
use crate::batch::strides::Arranged;
use crate::batch::{self, Aos, Element, Storage, Strides, View};
use crate::fuse::reduce::{Fold, TILE};
use crate::fuse::{Bits, Elements};
use crate::number::Primitive;
use crate::trace::{
    Addressing, Buffer, NodeRef, Op, Program, Session, Source, StoredComponent, TOTALS, Type,
    record, to_bits,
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
    accesses: Vec<Access<'a>>,
    /// How many `mut` operands have had their stores recorded.
    stored: usize,
    notes: Vec<Notes<'a>>,
}

/// Where a kernel notes its additions to one `add` operand.
pub(super) struct Notes<'a> {
    /// The first of their buffers.
    pub keys: u32,
    /// The arguments `each`, `base` and `step`: an element's first note lies at
    /// `its start + its index * each - base`, and each further one a step on.
    pub positions: [u32; 3],
    pub target: Box<dyn Receiver + 'a>,
}

/// The elements of an `add` operand.
pub(super) trait Receiver {
    fn len(&self) -> usize;
    fn term_bytes(&self) -> usize;
    fn free_terms(&mut self);
    /// Gives the call room for the terms of so many notes.
    fn make_room(&mut self, call: &mut Prepared<'_>, keys: u32, notes: usize) -> Result<(), Error>;
    /// Adds each element's terms, whose places are in `order` from its start to the next.
    fn receive(&mut self, order: GpuSlice<'_, u32>, starts: GpuSlice<'_, u32>)
    -> Result<(), Error>;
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
            accesses: Vec::with_capacity(8),
            stored: 0,
            notes: Vec::new(),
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
        self.expect(view.len(), Access::new(view, Role::Read), WRITE);
        self.add_span(view.span(), true)
    }

    /// Adds elements to gather from, and records their number too.
    pub(super) fn table<E: Element, S: Storage>(
        &mut self,
        view: View<'a, E, S, impl GpuPlace<'a>>,
    ) -> (u32, NodeRef) {
        self.accesses.push(Access::new(view, Role::Read));
        let buffer = self.add_span(view.span(), false);
        (buffer, record(Op::Argument(self.buffers[buffer as usize].len_argument()), Type::U64, &[]))
    }

    /// Adds a table that is empty until the call is prepared, and returns its buffer.
    pub(super) fn unbound_table<E: Element>(&mut self) -> u32 {
        self.add_span(
            Span::<E, Aos>::new(core::ptr::null_mut(), 0, Strides::of_whole::<E>(size_of::<E>())),
            false,
        )
    }

    pub(super) fn add_notes(&mut self, target: Access<'a>, notes: Notes<'a>) {
        self.accesses.push(target);
        self.notes.push(notes);
    }

    pub(super) fn has_notes(&self) -> bool {
        !self.notes.is_empty()
    }

    pub(super) fn take_notes(&mut self) -> Vec<Notes<'a>> {
        take(&mut self.notes)
    }

    /// Like [`elements`](Self::elements), for a mask.
    pub(super) fn bits<const WRITE: bool>(
        &mut self,
        Bits { words, len }: Bits<'a, impl GpuPlace<'a>, WRITE>,
    ) -> u32 {
        self.expect(len, Access::new(words, Role::Read), WRITE);
        let buffer = Buffer {
            addressing: Addressing::Bits,
            components: std::vec![StoredComponent { ty: Type::Truth, offset: 0, row: 0 }],
            size: 0,
            argument: self.arguments.len() as u32,
        };
        self.add(buffer, [words.span().base().addr(), 0, len])
    }

    /// Announces a buffer that the kernel will reach at each element's own index.
    fn expect(&mut self, len: usize, mut access: Access<'a>, is_mutable: bool) {
        assert_eq!(len, self.len);
        if is_mutable {
            access.role = Role::Updated;
            access.stored_in = Some(self.buffers.len() as u32);
        }
        self.accesses.push(access);
    }

    /// Records the stores of the next mutable buffer.
    pub(super) fn store(&mut self, components: &[Source]) {
        let mut mutable = self.accesses.iter().filter_map(|access| access.stored_in);
        let buffer = mutable.nth(self.stored).expect("each store has a mutable operand");
        self.stored += 1;
        for (component, part) in (0..).zip(&self.buffers[buffer as usize].components) {
            record(Op::Store { buffer, component }, part.ty, &[components[component as usize]]);
        }
    }

    /// With `in_runs`, warps may copy many whole elements at once.
    fn add_span<E: Element, S: Storage>(&mut self, span: Span<E, S>, in_runs: bool) -> u32 {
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
        let buffer = self.add(buffer, [address, shift, span.len()]);
        if addressing == (Addressing::Soa { has_first: true }) {
            self.argument(span.positions().0 as u64);
        }
        buffer
    }

    fn add(&mut self, buffer: Buffer, arguments: [usize; 3]) -> u32 {
        self.arguments.extend(arguments.map(|word| word as u64));
        self.buffers.push(buffer);
        self.buffers.len() as u32 - 1
    }

    /// Queues the body's kernel.
    pub(super) fn run(self, body: Body<'_, 'a>) -> Result<(), Error> {
        let mut prepared = self.prepare(body, None)?;
        prepared.queue()?;
        prepared.finish()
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
        let mut totals = Temporary::<P>::new(card, len.div_ceil(part) * columns)?;
        prepared.arguments[TOTALS as usize] = totals.all().span().base().addr() as u64;
        prepared.queue()?;
        let totals = totals.download()?;
        card.journal.check(&prepared.dependencies()).map(|()| totals)
    }

    /// Queues a kernel that is written by hand. It may write to the first buffer, whose view must be
    /// mutable. On a simulated GPU it does nothing.
    pub(super) fn run_written(self, print: Printer) -> Result<(), Error> {
        let Self { arguments, buffers, accesses, .. } = self;
        let card = accesses[0].place.card;
        let kernel =
            lock(&card.kernels).written(print, (buffers, arguments.len()), card.stream.as_ref())?;
        Prepared::new(kernel, arguments, accesses).queue()
    }

    /// Finds the body's kernel, or else records and compiles it.
    pub(super) fn prepare(
        mut self,
        body: Body<'_, 'a>,
        reduction: Option<(Fold, u64)>,
    ) -> Result<Prepared<'a>, Error> {
        let card = self.accesses.first().ok_or(batch::Error::NoLength)?.place.card;
        if !self.accesses.iter().all(|access| card.is_same_gpu(access.place.card)) {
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
                let (nodes, is_volatile) = self.session.finish().ok_or(Error::StrayValue)?;
                let program = Program { nodes, buffers: self.buffers, argument_count, reduction };
                let needed = ptx::argument_count(&program, card.watchdog.is_some());
                if needed > ARGUMENT_LIMIT {
                    return Err(Error::TooManyArguments { needed, limit: ARGUMENT_LIMIT });
                }
                lock(&card.kernels).add(
                    (!is_volatile).then_some(site),
                    &program,
                    card.stream.as_ref(),
                )?
            }
        };
        for access in &mut self.accesses {
            if access.stored_in.is_some_and(|buffer| kernel.0.overwrites[buffer as usize]) {
                access.role = Role::Overwritten;
            }
        }
        Ok(Prepared::new(kernel, self.arguments, self.accesses))
    }
}

impl Prepared<'_> {
    /// Gives a table that was left unbound its elements, which must outlive the call.
    pub(super) fn bind<E: Element>(&mut self, buffer: u32, elements: GpuSlice<'_, E>) {
        let (buffer, address) =
            (&self.kernel.0.program.buffers[buffer as usize], elements.span().base().addr());
        assert!(buffer.size == size_of::<E>() && grain_of(address) == grain_of(0));
        self.arguments[buffer.address_argument() as usize] = address as u64;
        self.arguments[buffer.len_argument() as usize] = elements.len() as u64;
    }
}
