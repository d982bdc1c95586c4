//! What an `add` operand brings to a kernel, and how it receives its sorted terms.

use core::marker::PhantomData;
use std::boxed::Box;

use crate::batch::{Element, InLanes, Storage, ViewMut};
use crate::fuse;
use crate::fuse::error::Error;
use crate::fuse::scatter::{Adder, ScatterAdd};
use crate::ir::{Arithmetic, Input, Op, Type};
use crate::number::operation::Binary;
use crate::number::{LaneMask, Lanes, Mask, Number, repeat_while};
use crate::runtime::call::{Call, Declarations, Receiver, Scatter};
use crate::runtime::driver::{Bound, SegmentSums};
use crate::runtime::operand::{GpuOperand, GpuTable};
use crate::runtime::place::{GpuPlace, OnGpu, bind, binding};
use crate::runtime::queue::Role;
use crate::runtime::scratch::{GpuSlice, Temporary};
use crate::trace::{Symbol, Traced, Tracer, element, input, open_log, position_in_log, record};

// The bindings of a log, from that of its indices on.
pub const TERMS: u32 = 1;
/// Where each element's additions start, if they were counted.
pub const STARTS: u32 = 2;
pub const COUNTS: u32 = 3;

/// The uniforms `each`, `base` and `step` of a log: an element's first addition lies at
/// `its start + its index * each - base`, and each further one a step on. These count them.
const COUNTING: [u64; 3] = [0, 0, 1];

impl<'a, 'b: 'a, E: Element, S: Storage, P: GpuPlace<'a> + 'a> GpuOperand<'a>
    for ScatterAdd<'b, E, S, P>
{
    fn for_each_side(&self, visit: &mut impl FnMut(bool)) {
        visit(self.view.place().on_gpu().is_some());
    }

    fn bind(self, call: &mut Call<'a>) {
        let view = P::gpu_view_mut(self.view);
        let [bindings, ..] = [
            Call::unbound_table::<u32>,
            Call::unbound_table::<E>,
            Call::unbound_table::<u64>,
            Call::unbound_table::<u64>,
        ]
        .map(|add| add(call));
        let [uniforms, ..] = COUNTING.map(|word| call.uniform(word));
        call.uniform(view.len() as u64);
        call.access(view.view(), Role::AddedTo);
        call.scatters.push(Scatter {
            bindings,
            uniforms,
            target: Box::new(Target { view, terms: None }),
        });
    }

    fn declare(program: &mut Declarations<'_>) -> Adder<E, Tracer> {
        let [indices, ..] = [
            program.table::<u32>(),
            program.table::<E>(),
            program.table::<u64>(),
            program.table::<u64>(),
        ];
        let [each, base, step]: [Traced<u64>; 3] =
            COUNTING.map(|_| Lanes(Symbol::new(program.uniform(Type::U64))));
        let (len, index) = (Lanes(Symbol::new(program.uniform(Type::U32))), own_index());
        let first = element::gather::<u64>(indices + STARTS, index) + index * each - base;
        Adder { log: open_log(indices, first, step), len, site: None, element: PhantomData }
    }

    fn store(_: &mut Declarations<'_>, adder: Adder<E, Tracer>) {
        let (indices, count, _) = position_in_log(adder.log);
        element::put::<u64>(indices + COUNTS, LaneMask::TRUE, own_index(), count);
    }
}

fn own_index() -> Traced<u64> {
    Lanes(Symbol::new(input(Input::Index, Type::U64)))
}

struct Target<'a, E, S> {
    view: ViewMut<'a, E, S, OnGpu<'a>>,
    terms: Option<Temporary<'a, E>>,
}

impl<E: Element, S: Storage> Receiver for Target<'_, E, S> {
    fn len(&self) -> usize {
        self.view.len()
    }

    fn term_bytes(&self) -> usize {
        size_of::<E>()
    }

    fn allocate_terms(&mut self, count: usize) -> Result<(), Error> {
        self.terms = Some(Temporary::new(self.view.place().runtime, count)?);
        Ok(())
    }

    fn free_terms(&mut self) {
        self.terms = None;
    }

    fn terms(&self) -> Bound<'_> {
        self.terms.as_ref().map(Temporary::bound).unwrap_or_default()
    }

    fn receive(
        &mut self,
        order: GpuSlice<'_, u32>,
        starts: GpuSlice<'_, u32>,
    ) -> Result<(), Error> {
        let (mut totals, terms) =
            (self.view.view_mut(), self.terms.as_ref().expect("they are allocated").view());
        let all @ [own, numbers, _, whole] = [
            bind(totals.view(), false),
            bind(starts.view(), false),
            bind(order.view(), false),
            bind(terms, false),
        ];
        let numbers = || binding::<u32>(numbers.0, true);
        let bindings =
            [binding::<E>(own.0, true), numbers(), numbers(), binding::<E>(whole.0, true)];
        let sums = SegmentSums { bound: all.map(|(_, bound)| bound), bindings };
        totals.place().runtime.driver().add_segments(&sums).unwrap_or_else(|| {
            fuse!(|mut totals, index i, table starts, table order, table terms| {
                totals = with_segment::<E>(totals, i, starts, order, terms);
            })
        })
    }
}

fn with_segment<E: Element>(
    total: E::In<Tracer>,
    element: Traced<u32>,
    starts: GpuTable<u32>,
    order: GpuTable<u32>,
    terms: GpuTable<E>,
) -> E::In<Tracer> {
    let add = |(at, total): (Traced<u32>, E::In<Tracer>)| {
        let term = terms.gather(order.gather(at, 0), <E::In<Tracer> as InLanes<Tracer>>::ZERO);
        let (total, term) = (element::components::<E>(total), element::components::<E>(term));
        let add = Op::Arithmetic(Arithmetic::Binary(Binary::Add));
        (
            at + 1,
            element::assemble::<E>(|c, ty| record(add, ty, &[total[c as usize], term[c as usize]])),
        )
    };
    let (start, end) = (starts.gather(element, 0), starts.gather(element + 1, 0));
    repeat_while(u32::MAX, (start, total), |(at, _)| at.cmplt(end), add).1
}
