//! What each operand of `fuse!` brings to a kernel.

use core::marker::PhantomData;

use super::launch::Launch;
use super::memory::OnGpu;
use super::{DeviceBatch, DeviceMask};
use crate::batch::element::Components;
use crate::batch::{Arrangement, Element, InLanes, Storage};
use crate::fuse::elements::borrows_as_views;
use crate::fuse::operand::{Broadcast, Extent, Flag, Index, becomes_operand, operand};
use crate::fuse::table::Rows;
use crate::fuse::{Anywhere, Lookup, Meets, Operand, Reader, Table, Target, Writer};
use crate::number::{Int, LaneMask, Lanes, Mask, Number};
use crate::trace::{Handle, Op, Source, Symbol, Traced, Tracer, Type, record, to_bits};

impl Meets<Anywhere> for OnGpu<'_> {
    type Place = Self;
}

impl Meets<OnGpu<'_>> for OnGpu<'_> {
    type Place = Self;
}

impl Target for OnGpu<'_> {
    type BackEnds = (Tracer,);
    type Rows<'a, E: Element, S: Arrangement> = TracedRows<E>;
}

borrows_as_views!([E: Element, S: Storage] DeviceBatch<E, S>, in OnGpu<'a>, starts a block: true);

operand!(['a] &'a DeviceMask, in OnGpu<'a>, as LaneMask<B>, |mask| Extent::Exactly(mask.len()));
operand!(['a] &'a mut DeviceMask, in OnGpu<'a>, as LaneMask<B>, |mask| Extent::Exactly(mask.len()));
becomes_operand!([] Read |mask: DeviceMask| -> &'a DeviceMask { mask });
becomes_operand!([] Write |mask: DeviceMask| -> &'a mut DeviceMask { mask });

/// An operand that a kernel can reach, and whose memory is borrowed for `'a`.
pub trait GpuOperand<'a>: Operand {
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
    fn bind(self, launch: &mut Launch<'a>) -> Self::Value<Tracer> {
        (self.0.bind(launch), self.1.bind(launch))
    }

    fn store(launch: &mut Launch<'a>, (first, rest): Self::Value<Tracer>) {
        First::store(launch, first);
        Rest::store(launch, rest);
    }
}

/// Records one operation for each component. A plain loop keeps large elements quick to compile.
fn assemble<E: Element>(mut op: impl FnMut(u32) -> Op, sources: &[Source]) -> E::In<Tracer> {
    let mut value = E::In::<Tracer>::ZERO;
    for component in 0..E::COMPONENTS {
        *value.component(component) = Lanes(Symbol::record(op(component as u32), sources));
    }
    value
}

impl<E: Element> GpuOperand<'_> for Broadcast<E> {
    fn bind(self, launch: &mut Launch<'_>) -> E::In<Tracer> {
        assemble::<E>(|c| Op::Argument(launch.argument(to_bits(self.0.scalar(c as usize)))), &[])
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

impl<'a, 'b: 'a, 'c: 'a, E: Element, S: Storage, const STARTS_BLOCK: bool> GpuOperand<'a>
    for Reader<'b, E, S, OnGpu<'c>, STARTS_BLOCK>
{
    fn bind(self, launch: &mut Launch<'a>) -> E::In<Tracer> {
        let buffer = launch.elements(self.0);
        assemble::<E>(|component| Op::Load { buffer, component }, &[])
    }
}

impl<'a, 'b: 'a, 'c: 'a, E: Element, S: Storage, const STARTS_BLOCK: bool> GpuOperand<'a>
    for Writer<'b, E, S, OnGpu<'c>, STARTS_BLOCK>
{
    fn bind(self, launch: &mut Launch<'a>) -> E::In<Tracer> {
        let buffer = launch.elements_mut(self.0);
        assemble::<E>(|component| Op::Load { buffer, component }, &[])
    }

    fn store(launch: &mut Launch<'a>, mut value: E::In<Tracer>) {
        launch.store(|component| value.component(component).0.source());
    }
}

fn load_bit(buffer: u32) -> LaneMask<Tracer> {
    LaneMask(Symbol::record_truth(Op::Load { buffer, component: 0 }, &[]))
}

impl<'a, 'b: 'a> GpuOperand<'a> for &'b DeviceMask {
    fn bind(self, launch: &mut Launch<'a>) -> LaneMask<Tracer> {
        load_bit(launch.bits(self.words.view()))
    }
}

impl<'a, 'b: 'a> GpuOperand<'a> for &'b mut DeviceMask {
    fn bind(self, launch: &mut Launch<'a>) -> LaneMask<Tracer> {
        load_bit(launch.bits_mut(self.words.view_mut()))
    }

    fn store(launch: &mut Launch<'a>, value: LaneMask<Tracer>) {
        launch.store(|_| value.0.truth_source());
    }
}

/// The [`Table`] in a body on a GPU.
pub type DeviceTable<E> = Table<TracedRows<E>, Tracer>;

#[derive(Clone, Copy)]
pub struct TracedRows<E> {
    buffer: u32,
    /// Being a traced value, it also ties the table to its own body.
    len: Handle,
    element: PhantomData<E>,
}

impl<'a, 'b: 'a, 'c: 'a, E: Element, S: Storage> GpuOperand<'a> for Lookup<'b, E, S, OnGpu<'c>> {
    fn bind(self, launch: &mut Launch<'a>) -> DeviceTable<E> {
        let (buffer, len) = launch.table(self.0);
        Table::new(TracedRows { buffer, len, element: PhantomData })
    }
}

impl<E: Element> Rows<Tracer> for TracedRows<E> {
    type Element = E;

    fn gather<I: Int>(self, index: Traced<I>, otherwise: E::In<Tracer>) -> E::In<Tracer> {
        // A negative index becomes too large for any table.
        let index: Traced<u64> = index.cast::<u64>();
        let exists = index.cmplt(Lanes::<u64, Tracer>(Symbol::Node(self.len)));
        let gather = record(Op::Gather { buffer: self.buffer }, Type::U64, &[index.0.source()]);
        exists.select(assemble::<E>(Op::Field, &[Source::Node(gather)]), otherwise)
    }
}
