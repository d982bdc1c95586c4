//! One `fuse!` on a GPU: record the body, find its kernel, and queue it.
#![allow(unsafe_code)]

use std::vec::Vec;

use super::gpu::lock;
use super::memory::{Home, Memory, in_order};
use super::operand::OnDevice;
use super::trace::{Op, Program, Session, Slot, Symbol, TOTALS, Tracer, to_bits};
use super::{Error, Gpu, Kernel};
use crate::batch::element::Shape;
use crate::batch::fuse::reduce::Fold;
use crate::batch::fuse::{Anywhere, Body, Checked, Meets, Place, Reduction, Runs, Threads};
use crate::batch::{Element, InLanes};
use crate::number::Primitive;

/// The 64-bit words that every GPU takes as a kernel's arguments.
const ARGUMENT_LIMIT: usize = 512;

/// The place of operands in a GPU's memory.
#[doc(hidden)]
pub struct Device;

impl Meets<Anywhere> for Device {
    type Place = Device;
}

impl Meets<Device> for Device {
    type Place = Device;
}

impl Place for Device {
    type Narrow = Tracer;
    type Medium = Tracer;
    type Wide = Tracer;
    type Error = Error;
}

impl<O: OnDevice> Runs<O> for Device {
    fn for_each<T: Threads>(
        Checked { operands, len }: Checked<O>,
        body: impl Body<O, Tracer, ()>,
        _: impl Body<O, Tracer, ()>,
        _: impl Body<O, Tracer, ()>,
    ) -> Result<(), Error> {
        Launch::record(&operands, len, body).0.prepare(None)?.run()
    }

    fn reduce<T: Threads, M: Reduction, E: Element, N, D, W>(
        Checked { operands, len }: Checked<O>,
        body: impl Body<O, Tracer, N>,
        _: impl Body<O, Tracer, D>,
        _: impl Body<O, Tracer, W>,
    ) -> Result<E, Error>
    where
        N: InLanes<Tracer, Scalar = E::Scalar, Plain = E>,
        D: InLanes<Tracer, Scalar = E::Scalar, Plain = E>,
        W: InLanes<Tracer, Scalar = E::Scalar, Plain = E>,
    {
        let (launch, mut result) = Launch::record(&operands, len, body);
        for component in 0..E::COMPONENTS {
            Symbol::<E::Scalar>::record(Op::Total, &[result.component(component).0.source()]);
        }
        let identity = M::identity::<E::Scalar>();
        let mut totals = launch.prepare(Some((M::FOLD, to_bits(identity))))?.run_for_totals()?;
        combine_neighbours::<M, _>(&mut totals, E::COMPONENTS);
        Ok(E::from_scalars(|component| totals.get(component).copied().unwrap_or(identity)))
    }
}

/// Combines neighbouring totals, then neighbouring pairs and so on, into the first.
fn combine_neighbours<M: Reduction, P: Primitive>(totals: &mut [P], components: usize) {
    let mut distance = components;
    while distance < totals.len() {
        for right in (distance..totals.len()).step_by(2 * distance) {
            for right in right..right + components {
                totals[right - distance] = M::combine(totals[right - distance], totals[right]);
            }
        }
        distance *= 2;
    }
}

/// A call being recorded, with the arguments and the memory that its operands bring.
pub struct Launch<'a> {
    session: Session,
    arguments: Vec<u64>,
    slots: Vec<Slot>,
    homes: Vec<Home<'a>>,
}

impl<'a> Launch<'a> {
    fn record<O: OnDevice, R>(
        operands: &'a O,
        len: usize,
        body: impl Body<O, Tracer, R>,
    ) -> (Self, R) {
        let mut launch = Self::start(len);
        let (values, result) = body(operands.bind(&mut launch));
        operands.store(&mut 0, values);
        (launch, result)
    }

    fn start(len: usize) -> Self {
        let mut arguments = Vec::with_capacity(64);
        arguments.extend([len as u64, 0]);
        Self {
            session: Session::start(),
            arguments,
            slots: Vec::with_capacity(8),
            homes: Vec::with_capacity(8),
        }
    }

    /// Adds an argument, and returns its position.
    pub(super) fn argument(&mut self, bits: u64) -> u32 {
        self.arguments.push(bits);
        self.arguments.len() as u32 - 1
    }

    /// Adds an operand with its address, shift and length, and returns the number of its slot.
    ///
    /// # Safety
    /// They must describe memory of `home` that the call may read, and write if it records a store.
    pub(super) unsafe fn slot(&mut self, home: Home<'a>, slot: Slot, words: [usize; 3]) -> u32 {
        self.slots.push(Slot { argument: self.arguments.len() as u32, ..slot });
        self.arguments.extend(words.map(|word| word as u64));
        self.homes.push(home);
        self.slots.len() as u32 - 1
    }

    pub(super) fn len_argument(&self, slot: u32) -> u32 {
        self.slots[slot as usize].len_argument()
    }

    /// Ends the recording, and finds or compiles its kernel.
    fn prepare(self, reduction: Option<(Fold, u64)>) -> Result<Prepared<'a>, Error> {
        let Self { session, arguments, slots, homes } = self;
        let gpu = homes.first().ok_or(crate::batch::Error::NoLength)?.gpu;
        homes.iter().try_for_each(|home| gpu.check_same_device(home.gpu))?;
        let (nodes, argument_count) = (session.finish()?, arguments.len());
        if argument_count > ARGUMENT_LIMIT {
            return Err(Error::TooManyArguments { needed: argument_count, limit: ARGUMENT_LIMIT });
        }
        let program = Program { nodes, slots, argument_count, reduction };
        let kernel = lock(&gpu.0.kernels).get_or_compile(program, gpu.0.stream.as_ref())?;
        Ok(Prepared { gpu, kernel, arguments, homes })
    }
}

/// A kernel with its arguments, whose memory is all on `gpu`.
struct Prepared<'a> {
    gpu: &'a Gpu,
    kernel: Kernel,
    arguments: Vec<u64>,
    homes: Vec<Home<'a>>,
}

impl Prepared<'_> {
    /// For a reduction, the argument `TOTALS` must have been set.
    fn run(&self) -> Result<(), Error> {
        let memories = self.homes.iter().map(|home| home.memory);
        // SAFETY: each slot was vouched for, and is on this device. Lengths were checked, and a
        // gather checks its index. Later uses of the memory, and freeing it, queue behind this.
        in_order(self.gpu.0.stream.as_deref(), memories, || unsafe {
            self.kernel.launch(&self.arguments)
        })
    }

    /// Runs a reduction over `P`, and returns the components of the totals that it leaves.
    fn run_for_totals<P: Primitive>(mut self) -> Result<Vec<P>, Error> {
        let mut totals = std::vec![P::ZERO; self.kernel.total_count(&self.arguments)];
        let (gpu, bytes): (_, &mut [u8]) = (self.gpu, bytemuck::cast_slice_mut(&mut totals));
        let kept = lock(&gpu.0.scratch).take().filter(|kept| kept.bytes >= bytes.len());
        let scratch = kept.map_or_else(|| Memory::zeros(gpu, bytes.len()), Ok)?;
        self.arguments[TOTALS as usize] = scratch.address as u64;
        self.run()?;
        // SAFETY: the scratch memory is large enough, and this call's alone.
        unsafe { Home { gpu, memory: &scratch }.read(scratch.address, bytes) }?;
        *lock(&gpu.0.scratch) = Some(scratch);
        Ok(totals)
    }
}
