//! One `fuse!` on a GPU: find its kernel, queue that, and merge a reduction's totals.

use std::vec::Vec;

use super::call::{Body, Call, Declarations};
use super::operand::GpuOperand;
use super::place::OnGpu;
use super::scatter;
use super::scratch::Temporary;
use crate::batch::float_mode::in_default_mode;
use crate::fuse::error::Error;
use crate::fuse::reduce::{Partial, left_half};
use crate::fuse::{BackEnds, Bodies, Executes, Term, Threads};
use crate::ir::{Output, Reduction, to_bits};
use crate::number::Primitive;
use crate::trace::Tracer;

impl<'a, O: GpuOperand<'a>> Executes<O> for OnGpu<'_> {
    fn for_each<T: Threads>(
        operands: O,
        len: usize,
        bodies: impl Bodies<O, (Tracer,), ()>,
    ) -> Result<(), Error> {
        for_each(operands, len, bodies)
    }

    fn reduce<T: Threads, K: Partial>(
        operands: O,
        len: usize,
        bodies: impl Bodies<O, (Tracer,), Term<K::Element>>,
    ) -> Result<K, Error> {
        reduce(operands, len, bodies)
    }
}

// The address of each of these two names the body. The compiler may give two bodies one address,
// but only if their code is the same.

#[inline(never)]
pub fn for_each<'a, O: GpuOperand<'a>, L: BackEnds<First = Tracer>, B: Bodies<O, L, ()>>(
    operands: O,
    len: usize,
    bodies: B,
) -> Result<(), Error> {
    const { assert!(size_of::<B>() == 0, "a body captures nothing") };
    let mut call = Call::default();
    operands.bind(&mut call);
    let record = |program: &mut Declarations<'_>| {
        let (values, ()) = bodies.run(0, O::declare(program));
        O::store(program, values);
    };
    let address = for_each::<O, L, B> as *const () as usize;
    in_default_mode(|| run(call, len, Body { address, record: &record, reduction: None }))
}

fn run(call: Call<'_>, len: usize, body: Body<'_>) -> Result<(), Error> {
    if !call.scatters.is_empty() {
        return scatter::run(call, len, body);
    }
    let mut prepared = call.prepare(body)?;
    prepared.queue(0..len)?;
    prepared.finish()
}

#[inline(never)]
pub fn reduce<'a, O: GpuOperand<'a>, L: BackEnds<First = Tracer>, K: Partial, B>(
    operands: O,
    len: usize,
    bodies: B,
) -> Result<K, Error>
where
    B: Bodies<O, L, Term<K::Element>>,
{
    const { assert!(size_of::<B>() == 0, "a body captures nothing") };
    let mut call = Call::default();
    operands.bind(&mut call);
    let record = |program: &mut Declarations<'_>| {
        let (values, mut term) = bodies.run(0, O::declare(program));
        O::store(program, values);
        let column = |column| (Output::Term, K::column::<Tracer>(&mut term, column).0.source());
        program.outputs.extend((0..K::COLUMNS).map(column));
    };
    let reduction =
        Some(Reduction { fold: K::FOLD, identity: to_bits(K::FOLD.identity::<K::Number>()) });
    let body =
        Body { address: reduce::<O, L, K, B> as *const () as usize, record: &record, reduction };
    in_default_mode(|| Ok(merge_rows(&block_totals(call, len, body, K::COLUMNS)?)))
}

/// Runs a reduction, and returns the row of totals that each block leaves.
fn block_totals<P: Primitive>(
    call: Call<'_>,
    len: usize,
    body: Body<'_>,
    columns: usize,
) -> Result<Vec<P>, Error> {
    let prepared = call.prepare(body)?;
    let (runtime, blocks) =
        (prepared.runtime, len.div_ceil(prepared.kernel.0.compiled.elements_per_block));
    let totals = Temporary::<P>::new(runtime, blocks * columns)?;
    let mut prepared = prepared.with_totals(totals.bound());
    prepared.queue(0..len)?;
    let totals = totals.download()?;
    runtime.journal.check(&prepared.dependencies()).map(|()| totals)
}

fn merge_rows<K: Partial>(totals: &[K::Number]) -> K {
    match totals.len() / K::COLUMNS {
        0 => K::from_totals(|_| K::FOLD.identity()),
        1 => K::from_totals(|column| totals[column]),
        rows => {
            let (left, right) = totals.split_at(left_half(rows) * K::COLUMNS);
            merge_rows::<K>(left).merge(merge_rows(right))
        }
    }
}
