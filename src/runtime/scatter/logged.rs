//! What an `add` operand with a log brings to a kernel, and how it receives its sorted terms.

use std::boxed::Box;

use crate::batch::{Element, InLanes, Storage, ViewMut};
use crate::fuse;
use crate::fuse::error::Error;
use crate::ir::{Arithmetic, Input, Op, Type};
use crate::number::operation::Binary;
use crate::number::{LaneMask, Lanes, Mask, Number, repeat_while};
use crate::runtime::call::{Call, Declarations, Log, Receiver};
use crate::runtime::driver::{Bound, SegmentSums};
use crate::runtime::operand::GpuTable;
use crate::runtime::place::{self, OnGpu, binding};
use crate::runtime::queue::Role;
use crate::runtime::scratch::{GpuSlice, Temporary};
use crate::trace::scatter::{open_log, position_in_log};
use crate::trace::{Symbol, Traced, Tracer, element, input, record};

// The bindings of a log, from that of its indices on.
pub const TERMS: u32 = 1;
/// Where each element's additions start, if they were counted.
pub const STARTS: u32 = 2;
pub const COUNTS: u32 = 3;

/// The uniforms `each`, `base` and `step` of a log: an element's first addition lies at
/// `its start + its index * each - base`, and each further one a step on. These count them.
const COUNTING: [u64; 3] = [0, 0, 1];

pub fn bind<'a, E: Element, S: Storage>(call: &mut Call<'a>, view: ViewMut<'a, E, S, OnGpu<'a>>) {
    let [bindings, ..] = [
        Call::unbound_table::<u32>,
        Call::unbound_table::<E>,
        Call::unbound_table::<u64>,
        Call::unbound_table::<u64>,
    ]
    .map(|add| add(call));
    let [uniforms, ..] = COUNTING.map(|word| call.uniform(word));
    call.access(view.view(), Role::Updated);
    let target = Box::new(Target { view, terms: None });
    call.scatters.logs.push(Log { bindings, uniforms, target });
}

/// Declares what `bind` adds, and returns the number of the log.
pub fn declare<E: Element>(program: &mut Declarations<'_>, writer: Traced<u64>) -> u32 {
    let [indices, ..] = [
        program.table::<u32>(),
        program.table::<E>(),
        program.table::<u64>(),
        program.table::<u64>(),
    ];
    let [each, base, step]: [Traced<u64>; 3] =
        COUNTING.map(|_| Lanes(Symbol::new(program.uniform(Type::U64))));
    let first = element::gather::<u64>(indices + STARTS, writer) + writer * each - base;
    open_log(indices, first, step)
}

/// Records how many additions the element has made.
pub fn count(log: u32) {
    let (indices, count, _) = position_in_log(log);
    let writer = Lanes(Symbol::new(input(Input::Index, Type::U64)));
    element::put::<u64>(indices + COUNTS, None, LaneMask::TRUE, writer, count);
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
            place::bind(totals.view(), false),
            place::bind(starts.view(), false),
            place::bind(order.view(), false),
            place::bind(terms, false),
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
