//! What each operand of `fuse!` brings to a kernel.

use core::marker::PhantomData;

use super::call::{Call, Declarations};
use super::place::{GpuPlace, OnGpu};
use super::queue::Role;
use crate::batch::{Element, Storage, ViewMut};
use crate::fuse::bundle::{Bundle, Joined};
use crate::fuse::operand::{Broadcast, Index, Switch};
use crate::fuse::place::meets;
use crate::fuse::range::Counting;
use crate::fuse::{Anywhere, Bits, Elements, Lookup, Meets, Operand, Table, Target};
use crate::ir::{Input, Type, to_bits};
use crate::number::{Int, LaneMask, Lanes, Number};
use crate::trace::element::{assemble, components, rewrite};
use crate::trace::{Symbol, Traced, TracedEntries, Tracer, input};

meets!(OnGpu<'_>: Anywhere, OnGpu<'_>);

impl Target for OnGpu<'_> {
    type BackEnds = (Tracer,);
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

/// A table in one of the runtime's own bodies.
pub type GpuTable<E> = Table<TracedEntries<E>, Tracer>;

/// An operand that a kernel can reach, and whose memory is borrowed for `'a`.
pub trait GpuOperand<'a>: Operand {
    /// Tells of each batch or view whether it is on a GPU, and not on the CPU.
    fn for_each_side(&self, _: &mut impl FnMut(bool)) {}

    fn bind(self, call: &mut Call<'a>);

    /// Declares what `bind` adds, and returns the operand's value in the body.
    fn declare(program: &mut Declarations<'_>) -> Self::Value<Tracer>;

    /// Records what becomes of that value after the body.
    fn store(_: &mut Declarations<'_>, _: Self::Value<Tracer>) {}
}

impl GpuOperand<'_> for () {
    fn bind(self, _: &mut Call<'_>) {}

    fn declare(_: &mut Declarations<'_>) {}
}

impl<'a, First, Rest: GpuOperand<'a>> GpuOperand<'a> for (First, Rest)
where
    First: GpuOperand<'a, Place: Meets<Rest::Place>>,
{
    fn for_each_side(&self, visit: &mut impl FnMut(bool)) {
        self.0.for_each_side(visit);
        self.1.for_each_side(visit);
    }

    fn bind(self, call: &mut Call<'a>) {
        self.0.bind(call);
        self.1.bind(call);
    }

    fn declare(program: &mut Declarations<'_>) -> Self::Value<Tracer> {
        (First::declare(program), Rest::declare(program))
    }

    fn store(program: &mut Declarations<'_>, (first, rest): Self::Value<Tracer>) {
        First::store(program, first);
        Rest::store(program, rest);
    }
}

impl<E: Element> GpuOperand<'_> for Broadcast<E> {
    fn bind(self, call: &mut Call<'_>) {
        rewrite::<E>(self.0.in_every_lane(), |component| {
            call.uniform(component.value.literal().expect("a broadcast value is plain"));
            component
        });
    }

    fn declare(program: &mut Declarations<'_>) -> E::In<Tracer> {
        assemble::<E>(|_, ty| program.uniform(ty))
    }
}

impl GpuOperand<'_> for Switch {
    fn bind(self, call: &mut Call<'_>) {
        call.switches.push(self.0);
    }

    fn declare(program: &mut Declarations<'_>) -> bool {
        *program.switches.split_off_first().expect("each switch has been bound")
    }
}

impl GpuOperand<'_> for Index {
    fn bind(self, _: &mut Call<'_>) {}

    fn declare(_: &mut Declarations<'_>) -> Traced<u32> {
        Lanes(Symbol::new(input(Input::Index, Type::U32)))
    }
}

impl<I: Int> GpuOperand<'_> for Counting<I> {
    fn bind(self, call: &mut Call<'_>) {
        call.uniform(to_bits(self.start));
    }

    fn declare(program: &mut Declarations<'_>) -> Traced<I> {
        let index: Traced<u64> = Lanes(Symbol::new(input(Input::Index, Type::U64)));
        let start: Traced<I> = Lanes(Symbol::new(program.uniform(Type::of::<I>())));
        start + index.cast_into::<Traced<I>>()
    }
}

const fn role(is_mutable: bool) -> Role {
    if is_mutable { Role::Stored } else { Role::Read }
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

    fn bind(self, call: &mut Call<'a>) {
        call.view(self.0, role(WRITE), true);
    }

    fn declare(program: &mut Declarations<'_>) -> E::In<Tracer> {
        let binding = program.elements::<E>(WRITE);
        assemble::<E>(|component, ty| input(Input::Load { binding, component }, ty))
    }

    fn store(program: &mut Declarations<'_>, value: E::In<Tracer>) {
        if WRITE {
            program.store(&components::<E>(value));
        }
    }
}

impl<'a, 'b: 'a, P: GpuPlace<'a>, const WRITE: bool> GpuOperand<'a> for Bits<'b, P, WRITE> {
    fn for_each_side(&self, visit: &mut impl FnMut(bool)) {
        visit(self.words.place().on_gpu().is_some());
    }

    fn bind(self, call: &mut Call<'a>) {
        call.bits(self.words, self.len, role(WRITE));
    }

    fn declare(program: &mut Declarations<'_>) -> LaneMask<Tracer> {
        LaneMask(Symbol::new(input(
            Input::Load { binding: program.bits(WRITE), component: 0 },
            Type::Truth,
        )))
    }

    fn store(program: &mut Declarations<'_>, value: LaneMask<Tracer>) {
        if WRITE {
            program.store(&[value.0.source()]);
        }
    }
}

impl<'a, O: GpuOperand<'a>, K: Copy> GpuOperand<'a> for Bundle<O, K> {
    fn for_each_side(&self, visit: &mut impl FnMut(bool)) {
        self.0.for_each_side(visit);
    }

    fn bind(self, call: &mut Call<'a>) {
        self.0.bind(call);
    }

    fn declare(program: &mut Declarations<'_>) -> Self::Value<Tracer> {
        Joined(O::declare(program), PhantomData)
    }
}

impl<'a, 'b: 'a, E: Element, S: Storage, P: GpuPlace<'a>> GpuOperand<'a> for Lookup<'b, E, S, P> {
    fn for_each_side(&self, visit: &mut impl FnMut(bool)) {
        visit(self.0.place().on_gpu().is_some());
    }

    fn bind(self, call: &mut Call<'a>) {
        call.view(self.0, Role::Read, false);
    }

    fn declare(program: &mut Declarations<'_>) -> GpuTable<E> {
        Table::new(TracedEntries::new(program.table::<E>()))
    }
}
