//! What each operand of `fuse!` brings to a kernel.

use core::marker::PhantomData;
use std::vec::Vec;

use super::launch::Launch;
use super::place::{GpuPlace, OnGpu};
use crate::batch::element::Anatomy;
use crate::batch::{Arrangement, Element, Storage, ViewMut};
use crate::fuse::bundle::{Bundle, Column, Joined, Rows};
use crate::fuse::operand::{Broadcast, Flag, Index};
use crate::fuse::table::{Entries, Known, Length};
use crate::fuse::{Anywhere, Bits, Elements, Lookup, Meets, Operand, Table, Target};
use crate::number::{Backend, Int, LaneMask, Lanes, Mask, Number};
use crate::trace::element::{assemble, gather, rewrite};
use crate::trace::{NodeRef, Op, Source, Symbol, Traced, Tracer, record};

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

    fn gpu_view_mut<E: Element, S: Storage>(
        view: ViewMut<'a, E, S, Self>,
    ) -> ViewMut<'a, E, S, OnGpu<'a>> {
        view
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

impl<E: Element> GpuOperand<'_> for Broadcast<E> {
    fn bind(self, launch: &mut Launch<'_>) -> E::In<Tracer> {
        let as_argument = |ty, source| match source {
            Source::Literal(_, bits) => Some(record(Op::Argument(launch.argument(bits)), ty, &[])),
            Source::Node(_) => None,
        };
        rewrite::<E>(self.0.in_every_lane(), as_argument)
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

    fn store(launch: &mut Launch<'a>, value: E::In<Tracer>) {
        if WRITE {
            let mut components = Vec::with_capacity(E::COMPONENTS);
            let collect = |_, source| {
                components.push(source);
                None
            };
            rewrite::<E>(value, collect);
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

impl<'a, O: GpuOperand<'a>, K: Copy> GpuOperand<'a> for Bundle<O, K> {
    fn for_each_side(&self, visit: &mut impl FnMut(bool)) {
        self.0.for_each_side(visit);
    }

    fn bind(self, launch: &mut Launch<'a>) -> Self::Value<Tracer> {
        Joined(self.0.bind(launch), PhantomData)
    }
}

impl<'a, 'b: 'a, E: Element, P: GpuPlace<'a>> GpuOperand<'a> for Column<'b, E, P> {
    fn for_each_side(&self, visit: &mut impl FnMut(bool)) {
        visit(self.0.place().on_gpu().is_some());
    }

    fn bind(self, launch: &mut Launch<'a>) -> Rows<'b, E, Tracer> {
        let (source, len) = launch.table(self.0);
        Rows { source, len: Lanes::<u64, Tracer>(Symbol::Node(len)).cast_into() }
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

    fn count(self) -> Length<Tracer> {
        Lanes::<u64, Tracer>(Symbol::Node(self.len)).cast::<usize>().into()
    }

    fn read<I: Int>(self, index: Traced<I>, _: Known) -> E::In<Tracer> {
        gather::<E>(self.buffer, index)
    }

    fn gather<I: Int>(self, index: Traced<I>, otherwise: E::In<Tracer>) -> E::In<Tracer> {
        // A negative index becomes too large for any table.
        let index: Traced<u64> = index.cast::<u64>();
        let exists = index.cmplt(Lanes::<u64, Tracer>(Symbol::Node(self.len)));
        exists.select(self.read(index, Known::Nothing), otherwise)
    }
}
