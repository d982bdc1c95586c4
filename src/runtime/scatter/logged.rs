//! What an `add` operand with a log brings to a kernel, and how it receives its sorted terms.

use std::boxed::Box;

use crate::batch::{Element, Storage, ViewMut};
use crate::fuse::error::Error;
use crate::ir::{Input, Type};
use crate::number::{LaneMask, Lanes, Mask};
use crate::runtime::call::{Call, Declarations, Log, Numbers, Receiver};
use crate::runtime::driver::{Bound, SegmentSums};
use crate::runtime::place::{self, OnGpu, binding};
use crate::runtime::queue::Role;
use crate::runtime::scratch::Temporary;
use crate::runtime::sums::Sums;
use crate::trace::scatter::{open_log, position_in_log};
use crate::trace::{Symbol, Traced, element, input};

// The bindings of a log, from that of its indices on.
pub const TERMS: u32 = 1;
/// Where each element's additions start, if they were counted.
pub const STARTS: u32 = 2;
pub const COUNTS: u32 = 3;

/// The uniforms `each`, `base` and `step` of a log: an element's first addition lies at
/// `its start + its index * each - base`, and each further one a step on. These count them.
const COUNTING: [u64; 3] = [0, 0, 1];

/// `len` is the uniform that holds the view's length.
pub fn bind<'a, E: Element, S: Storage>(
    call: &mut Call<'a>,
    view: ViewMut<'a, E, S, OnGpu<'a>>,
    len: usize,
) {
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
    call.scatters.logs.push(Log { bindings, uniforms, len, target });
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
        sums: Sums,
        tables: &[Numbers<'_>],
        uniforms: [u64; 3],
    ) -> Result<(), Error> {
        let (mut call, (first, rest)) = (Call::default(), tables.split_at(2));
        call.view(self.view.view(), Role::Stored, true);
        first.iter().for_each(|&table| call.view(table, Role::Read, false));
        call.view(self.terms.as_ref().expect("they are allocated").view(), Role::Read, false);
        rest.iter().for_each(|&table| call.view(table, Role::Read, false));
        uniforms.into_iter().for_each(|word| _ = call.uniform(word));
        let mut prepared = call.prepare_sums(sums, binding::<E>)?;
        prepared.queue(0..self.view.len())
    }

    fn receive_by_driver(
        &mut self,
        [starts, order]: [Numbers<'_>; 2],
    ) -> Option<Result<(), Error>> {
        let terms = self.terms.as_ref().expect("they are allocated").view();
        let all @ [own, numbers, _, whole] = [
            place::bind(self.view.view(), false),
            place::bind(starts, false),
            place::bind(order, false),
            place::bind(terms, false),
        ];
        let numbers = || binding::<u32>(numbers.0, true);
        let bindings =
            [binding::<E>(own.0, true), numbers(), numbers(), binding::<E>(whole.0, true)];
        let sums = SegmentSums { bound: all.map(|(_, bound)| bound), bindings };
        self.view.place().runtime.driver().add_segments(&sums)
    }
}
