//! What each operand of `fuse!` brings to a kernel.

use core::marker::PhantomData;
use std::vec::Vec;

use super::launch::Launch;
use super::place::{GpuPlace, OnGpu};
use crate::batch::component::Position;
use crate::batch::element::{Anatomy, LeafVisitor};
use crate::batch::{Arrangement, Element, InLanes, Numeric, Storage};
use crate::fuse::operand::{Broadcast, Flag, Index};
use crate::fuse::table::{Entries, Known};
use crate::fuse::{Anywhere, Bits, Elements, Lookup, Meets, Operand, Table, Target};
use crate::number::{Backend, Int, LaneMask, Lanes, Mask, Number};
use crate::trace::{NodeRef, Op, Source, Symbol, Traced, Tracer, Type, record};

impl Meets<Anywhere> for OnGpu<'_> {
    type Place = Self;
}

impl Meets<OnGpu<'_>> for OnGpu<'_> {
    type Place = Self;
}

impl Target for OnGpu<'_> {
    type BackEnds = (Tracer,);
    type Entries<'a, E: Element, S: Arrangement, B: Backend> = TracedEntries<E>;
}

impl<'a, 'b: 'a> GpuPlace<'a> for OnGpu<'b> {
    fn on_gpu(self) -> Option<OnGpu<'a>> {
        Some(self)
    }
}

/// An operand that a kernel can reach, and whose memory is borrowed for `'a`.
pub trait GpuOperand<'a>: Operand {
    /// Tells of each batch or view whether it is on a GPU, and not on the CPU.
    fn for_each_side(&self, _: &mut impl FnMut(bool)) {}

    /// Adds the operand to the launch, and records how its value is read.
    fn bind(self, launch: &mut Launch<'a>) -> Self::Value<Tracer>;

    /// Records the stores of a `mut` operand.
    fn store(_: &mut Launch<'a>, _: Self::Value<Tracer>) {}
}

impl GpuOperand<'_> for () {
    fn bind(self, _: &mut Launch<'_>) {}
}

impl<'a, First, Rest: GpuOperand<'a>> GpuOperand<'a> for (First, Rest)
where
    First: GpuOperand<'a, Place: Meets<Rest::Place>>,
{
    fn for_each_side(&self, visit: &mut impl FnMut(bool)) {
        self.0.for_each_side(visit);
        self.1.for_each_side(visit);
    }

    fn bind(self, launch: &mut Launch<'a>) -> Self::Value<Tracer> {
        (self.0.bind(launch), self.1.bind(launch))
    }

    fn store(launch: &mut Launch<'a>, (first, rest): Self::Value<Tracer>) {
        First::store(launch, first);
        Rest::store(launch, rest);
    }
}

/// Replaces each component of a value by what a function makes of its type and its present value.
/// A plain loop keeps large elements quick to compile.
struct Rewrite<F>(F);

impl<F: FnMut(Type, Source) -> Option<NodeRef>> LeafVisitor<Tracer> for Rewrite<F> {
    fn leaf<N: Numeric>(
        &mut self,
        lanes: &mut N::In<Tracer>,
        _: Option<&N::In<Tracer>>,
        _: Position,
    ) {
        for c in 0..N::COMPONENTS {
            let Lanes(symbol) = lanes.component(c);
            if let Some(node) = self.0(Type::of::<N::Scalar>(), symbol.source()) {
                *symbol = Symbol::Node(node);
            }
        }
    }
}

/// Records one operation for each component.
fn assemble<E: Element>(op: impl Fn(u32) -> Op, sources: &[Source]) -> E::In<Tracer> {
    let (mut value, mut components) = (E::In::<Tracer>::ZERO, 0..);
    E::visit_leaves(
        &mut value,
        &mut Rewrite(|ty, _| Some(record(op(components.next()?), ty, sources))),
    );
    value
}

impl<E: Element> GpuOperand<'_> for Broadcast<E> {
    fn bind(self, launch: &mut Launch<'_>) -> E::In<Tracer> {
        let mut value = self.0.in_every_lane();
        let as_argument = |ty, source| match source {
            Source::Literal(_, bits) => Some(record(Op::Argument(launch.argument(bits)), ty, &[])),
            Source::Node(_) => None,
        };
        E::visit_leaves::<Tracer>(&mut value, &mut Rewrite(as_argument));
        value
    }
}

impl GpuOperand<'_> for Flag {
    fn bind(self, launch: &mut Launch<'_>) -> LaneMask<Tracer> {
        LaneMask(Symbol::record_truth(Op::Argument(launch.argument(self.0.into())), &[]))
    }
}

impl GpuOperand<'_> for Index {
    fn bind(self, _: &mut Launch<'_>) -> Traced<u32> {
        Lanes(Symbol::record(Op::Index, &[]))
    }
}

impl<
    'a,
    'b: 'a,
    E: Element,
    S: Storage,
    P: GpuPlace<'a>,
    const STARTS_BLOCK: bool,
    const WRITE: bool,
> GpuOperand<'a> for Elements<'b, E, S, P, STARTS_BLOCK, WRITE>
{
    fn for_each_side(&self, visit: &mut impl FnMut(bool)) {
        visit(self.0.place().on_gpu().is_some());
    }

    fn bind(self, launch: &mut Launch<'a>) -> E::In<Tracer> {
        let buffer = launch.elements(self);
        assemble::<E>(|component| Op::Load { buffer, component }, &[])
    }

    fn store(launch: &mut Launch<'a>, mut value: E::In<Tracer>) {
        if WRITE {
            let mut components = Vec::with_capacity(E::COMPONENTS);
            let collect = |_, source| {
                components.push(source);
                None
            };
            E::visit_leaves::<Tracer>(&mut value, &mut Rewrite(collect));
            launch.store(&components);
        }
    }
}

impl<'a, 'b: 'a, P: GpuPlace<'a>, const WRITE: bool> GpuOperand<'a> for Bits<'b, P, WRITE> {
    fn for_each_side(&self, visit: &mut impl FnMut(bool)) {
        visit(self.words.place().on_gpu().is_some());
    }

    fn bind(self, launch: &mut Launch<'a>) -> LaneMask<Tracer> {
        LaneMask(Symbol::record_truth(Op::Load { buffer: launch.bits(self), component: 0 }, &[]))
    }

    fn store(launch: &mut Launch<'a>, value: LaneMask<Tracer>) {
        if WRITE {
            launch.store(&[value.0.truth_source()]);
        }
    }
}

/// The [`Table`] in a body on a GPU.
pub type DeviceTable<E> = Table<TracedEntries<E>, Tracer>;

#[derive(Clone, Copy)]
pub struct TracedEntries<E> {
    buffer: u32,
    /// Being a traced value, it also ties the table to its own body.
    len: NodeRef,
    element: PhantomData<E>,
}

impl<'a, 'b: 'a, E: Element, S: Storage, P: GpuPlace<'a>> GpuOperand<'a> for Lookup<'b, E, S, P>
where
    P: Target<Entries<'b, E, S, Tracer> = TracedEntries<E>>,
{
    fn for_each_side(&self, visit: &mut impl FnMut(bool)) {
        visit(self.0.place().on_gpu().is_some());
    }

    fn bind(self, launch: &mut Launch<'a>) -> DeviceTable<E> {
        let (buffer, len) = launch.table(self.0);
        Table::new(TracedEntries { buffer, len, element: PhantomData })
    }
}

impl<E: Element> Entries<Tracer> for TracedEntries<E> {
    type Element = E;

    fn count(self) -> Traced<usize> {
        Lanes::<u64, Tracer>(Symbol::Node(self.len)).cast::<usize>()
    }

    fn read<I: Int>(self, index: Traced<I>, _: Known) -> E::In<Tracer> {
        let index: Traced<u64> = index.cast::<u64>();
        let gather = record(Op::Gather { buffer: self.buffer }, Type::U64, &[index.0.source()]);
        assemble::<E>(Op::Field, &[Source::Node(gather)])
    }

    fn gather<I: Int>(self, index: Traced<I>, otherwise: E::In<Tracer>) -> E::In<Tracer> {
        // A negative index becomes too large for any table.
        let index: Traced<u64> = index.cast::<u64>();
        let exists = index.cmplt(Lanes::<u64, Tracer>(Symbol::Node(self.len)));
        exists.select(self.read(index, Known::Nothing), otherwise)
    }
}
