//! What each operand of `fuse!` brings to a kernel.
#![allow(unsafe_code)]

use core::marker::PhantomData;

use super::launch::{Device, Launch};
use super::ptx::{grain_of, is_one_access};
use super::trace::{Handle, Layout, Op, Slot, Source, Symbol, Type, record, to_bits};
use super::{DeviceBatch, DeviceMask, DeviceView, DeviceViewMut, KernelView, Traced, Tracer};
use crate::batch::element::Shape;
use crate::batch::fuse::operand::{Broadcast, Extent, Flag, becomes_operand, operand};
use crate::batch::fuse::{Index, Meets, Operand};
use crate::batch::strides::Pattern;
use crate::batch::{Element, InLanes, Storage};
use crate::number::{Int, LaneMask, Lanes, Mask, Number, Splat};

/// An operand that a kernel can reach.
pub trait OnDevice: Operand {
    /// Adds the operand to the launch, and records how its value is read.
    fn bind<'a>(&'a self, launch: &mut Launch<'a>) -> Self::Value<Tracer>;

    /// Records the stores of a `mut` operand. `slot` counts those that `bind` added.
    fn store(&self, _slot: &mut u32, _value: Self::Value<Tracer>) {}
}

impl OnDevice for () {
    fn bind(&self, _: &mut Launch<'_>) {}
}

impl<First: OnDevice<Place: Meets<Rest::Place>>, Rest: OnDevice> OnDevice for (First, Rest) {
    fn bind<'a>(&'a self, launch: &mut Launch<'a>) -> Self::Value<Tracer> {
        (self.0.bind(launch), self.1.bind(launch))
    }

    fn store(&self, slot: &mut u32, (first, rest): Self::Value<Tracer>) {
        self.0.store(slot, first);
        self.1.store(slot, rest);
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

impl<E: Element> OnDevice for Broadcast<E> {
    fn bind(&self, launch: &mut Launch<'_>) -> E::In<Tracer> {
        assemble::<E>(|c| Op::Argument(launch.argument(to_bits(self.0.scalar(c as usize)))), &[])
    }
}

impl OnDevice for Flag {
    fn bind(&self, launch: &mut Launch<'_>) -> LaneMask<Tracer> {
        LaneMask(Symbol::record_truth(Op::Argument(launch.argument(self.0.into())), &[]))
    }
}

impl OnDevice for Index {
    fn bind(&self, _: &mut Launch<'_>) -> Traced<u32> {
        Lanes(Symbol::record(Op::Index, &[]))
    }
}

/// Adds a view's slot. With `in_runs`, warps may copy many whole elements at once.
fn add_view<'a, E: Element, S: Storage>(
    launch: &mut Launch<'a>,
    DeviceView { span, home }: DeviceView<'a, E, S>,
    in_runs: bool,
) -> u32 {
    let (strides, size) = (span.strides(), size_of::<E>());
    let (address, first) = KernelView::new(span).origin();
    let (layout, shift) = match S::PATTERN {
        Pattern::Soa => (Layout::Soa, strides.row),
        Pattern::Blocked => (Layout::Blocked { row: strides.row, block: strides.block }, first),
        _ => {
            // Telling only the best start from the worst keeps ranges to two kernels.
            let is_best = in_runs && !is_one_access(size) && grain_of(address) == grain_of(0);
            (Layout::Aos { grain: grain_of(if is_best { 0 } else { address | size }) }, 0)
        }
    };
    let slot = Slot {
        layout,
        scalar: Type::of::<E::Scalar>(),
        rows: E::ROWS,
        components: E::COMPONENTS,
        column_places: E::COLUMN_SLOTS,
        size,
        argument: 0,
    };
    // SAFETY: the view may read these elements, and only a mutable one leads to stores.
    unsafe { launch.slot(home, slot, [address, shift, span.len()]) }
}

/// The elements of a view, borrowed mutably if `WRITE`.
pub struct Elements<'a, E, S, const WRITE: bool>(DeviceView<'a, E, S>);

operand!(
    [E: Element, S: Storage, const WRITE: bool] Elements<'_, E, S, WRITE>,
    in Device, as E::In<B>, |elements| Extent::Exactly(elements.0.len())
);

impl<E: Element, S: Storage, const WRITE: bool> OnDevice for Elements<'_, E, S, WRITE> {
    fn bind<'a>(&'a self, launch: &mut Launch<'a>) -> E::In<Tracer> {
        let slot = add_view(launch, self.0, true);
        assemble::<E>(|component| Op::Load { slot, component }, &[])
    }

    fn store(&self, slot: &mut u32, mut value: E::In<Tracer>) {
        for component in (0..E::COMPONENTS).filter(|_| WRITE) {
            let op = Op::Store { slot: *slot, component: component as u32 };
            Symbol::<E::Scalar>::record(op, &[value.component(component).0.source()]);
        }
        *slot += 1;
    }
}

/// The bits of a mask, borrowed mutably if `WRITE`.
pub struct Bits<'a, const WRITE: bool>(&'a DeviceMask);

operand!([const WRITE: bool] Bits<'_, WRITE>, in Device, as LaneMask<B>, |bits| Extent::Exactly(bits.0.len()));

impl<const WRITE: bool> OnDevice for Bits<'_, WRITE> {
    fn bind<'a>(&'a self, launch: &mut Launch<'a>) -> LaneMask<Tracer> {
        let DeviceView { span, home } = self.0.words.view();
        let slot = Slot {
            layout: Layout::Bits,
            scalar: Type::Truth,
            rows: 1,
            components: 1,
            column_places: 1,
            size: 0,
            argument: 0,
        };
        // SAFETY: the words hold this many bits, and only a mutable borrow leads to a store.
        let slot = unsafe { launch.slot(home, slot, [span.address(0).addr(), 0, self.0.len()]) };
        LaneMask(Symbol::record_truth(Op::Load { slot, component: 0 }, &[]))
    }

    fn store(&self, slot: &mut u32, value: LaneMask<Tracer>) {
        if WRITE {
            Symbol::record_truth(
                Op::Store { slot: *slot, component: 0 },
                &[value.0.truth_source()],
            );
        }
        *slot += 1;
    }
}

/// A view to gather from.
pub struct Lookup<'a, E, S>(DeviceView<'a, E, S>);

/// What a `table` operand of [`fuse!`](crate::fuse) is in the body, on a GPU.
#[derive(Clone, Copy)]
pub struct DeviceTable<E> {
    slot: u32,
    /// Being a traced value, it also ties the table to its own body.
    len: Handle,
    element: PhantomData<E>,
}

impl<E: Element> DeviceTable<E> {
    /// Returns the element at `index`, or `otherwise` where that is negative or past the end.
    #[must_use]
    pub fn gather<I: Int>(
        self,
        index: Traced<I>,
        otherwise: impl Splat<E::In<Tracer>>,
    ) -> E::In<Tracer> {
        // A negative index becomes too large for any table.
        let index: Traced<u64> = index.cast::<u64>();
        let exists = index.cmplt(Lanes::<u64, Tracer>(Symbol::Node(self.len)));
        let gather = record(Op::Gather { slot: self.slot }, Type::U64, &[index.0.source()]);
        exists.select(assemble::<E>(Op::Field, &[Source::Node(gather)]), otherwise)
    }

    /// See [`Table::gather_weighted`](crate::batch::Table::gather_weighted).
    #[must_use]
    pub fn gather_weighted<I: Int, const K: usize>(
        self,
        indices: crate::Vector<Traced<I>, K>,
        weights: crate::Vector<Traced<E::Scalar>, K>,
        otherwise: impl Splat<E::In<Tracer>>,
    ) -> E::In<Tracer> {
        E::weighted_sum(weights.to_array(), |k| self.gather(indices[k], otherwise))
    }
}

operand!([E: Element, S: Storage] Lookup<'_, E, S>, in Device, as DeviceTable<E>, |_| Extent::Any);

impl<E: Element, S: Storage> OnDevice for Lookup<'_, E, S> {
    fn bind<'a>(&'a self, launch: &mut Launch<'a>) -> DeviceTable<E> {
        let slot = add_view(launch, self.0, false);
        let len = record(Op::Argument(launch.len_argument(slot)), Type::U64, &[]);
        DeviceTable { slot, len, element: PhantomData }
    }

    fn store(&self, slot: &mut u32, _: DeviceTable<E>) {
        *slot += 1;
    }
}

macro_rules! readable {
    ($($Type:ty),+) => {$(
        becomes_operand!([E: Element, S: Storage] Read |source: $Type| -> Elements<'a, E, S, false> {
            Elements(source.view())
        });
        becomes_operand!([E: Element, S: Storage] ReadTable |source: $Type| -> Lookup<'a, E, S> {
            Lookup(source.view())
        });
    )+};
}
readable!(DeviceBatch<E, S>, DeviceView<'_, E, S>, DeviceViewMut<'_, E, S>);

becomes_operand!([E: Element, S: Storage] Write |batch: DeviceBatch<E, S>| -> Elements<'a, E, S, true> {
    Elements(batch.view())
});
becomes_operand!([E: Element, S: Storage] Write |view: DeviceViewMut<'_, E, S>| -> Elements<'a, E, S, true> {
    Elements(view.view())
});
becomes_operand!([] Read |mask: DeviceMask| -> Bits<'a, false> { Bits(mask) });
becomes_operand!([] Write |mask: DeviceMask| -> Bits<'a, true> { Bits(mask) });
