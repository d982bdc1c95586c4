//! One `fuse!` on a GPU: record the body, queue its kernel, and merge a reduction's totals.

use std::vec::Vec;

use super::Error;
use super::launch::Launch;
use super::operand::GpuOperand;
use super::place::OnGpu;
use crate::fuse::reduce::{Tally, left_half};
use crate::fuse::{BackEnds, Bodies, Ending, Executes, Term, Threads};
use crate::trace::Tracer;

impl<'a, O: GpuOperand<'a>> Executes<O> for OnGpu<'_> {
    fn for_each<T: Threads>(
        operands: O,
        len: usize,
        bodies: impl Bodies<O, (Tracer,), ()>,
        _overwritten: u64,
    ) -> Result<(), Error> {
        for_each(operands, len, bodies)
    }

    fn reduce<T: Threads, K: Tally>(
        operands: O,
        len: usize,
        bodies: impl Bodies<O, (Tracer,), Term<K::Element>>,
    ) -> Result<K, Error> {
        reduce(operands, len, bodies)
    }
}

pub fn for_each<'a, O: GpuOperand<'a>, L: BackEnds<First = Tracer>>(
    operands: O,
    len: usize,
    bodies: impl Bodies<O, L, ()>,
) -> Result<(), Error> {
    record(operands, len, bodies).0.run()
}

pub fn reduce<'a, O: GpuOperand<'a>, L: BackEnds<First = Tracer>, K: Tally>(
    operands: O,
    len: usize,
    bodies: impl Bodies<O, L, Term<K::Element>>,
) -> Result<K, Error> {
    let (launch, mut term) = record(operands, len, bodies);
    let row = (0..K::COLUMNS).map(|column| K::column::<Tracer>(&mut term, column).0.source());
    let totals: Vec<K::Number> = launch.run_for_totals(K::FOLD, row.collect())?;
    Ok(merge_rows(&totals))
}

fn record<'a, O: GpuOperand<'a>, L: BackEnds<First = Tracer>, R: Ending>(
    operands: O,
    len: usize,
    bodies: impl Bodies<O, L, R>,
) -> (Launch<'a>, R::Value<Tracer>) {
    let mut launch = Launch::start(len);
    let (values, ending) = bodies.run(operands.bind(&mut launch));
    O::store(&mut launch, values);
    (launch, ending)
}

fn merge_rows<K: Tally>(totals: &[K::Number]) -> K {
    match totals.len() / K::COLUMNS {
        0 => K::from_totals(|_| K::FOLD.identity()),
        1 => K::from_totals(|column| totals[column]),
        rows => {
            let (left, right) = totals.split_at(left_half(rows) * K::COLUMNS);
            merge_rows::<K>(left).merge(merge_rows(right))
        }
    }
}
