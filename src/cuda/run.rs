//! One `fuse!` on a GPU: find its kernel, queue that, and merge a reduction's totals.

use super::Error;
use super::launch::{Body, Launch};
use super::operand::GpuOperand;
use super::place::OnGpu;
use super::scatter;
use crate::batch::float_mode::in_default_mode;
use crate::fuse::reduce::{Tally, left_half};
use crate::fuse::{BackEnds, Bodies, Executes, Term, Threads};
use crate::trace::{Op, Symbol, Tracer};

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

// The address of each of these two names the body. The compiler may give two bodies one address,
// but only if their code is the same.

#[inline(never)]
pub fn for_each<'a, O: GpuOperand<'a>, L: BackEnds<First = Tracer>, B: Bodies<O, L, ()>>(
    operands: O,
    len: usize,
    bodies: B,
) -> Result<(), Error> {
    const { assert!(size_of::<B>() == 0, "a body captures nothing") };
    let mut launch = Launch::start(len);
    let values = operands.bind(&mut launch);
    let record = |launch: &mut Launch<'a>| O::store(launch, bodies.run(0, values).0);
    let body = Body { address: for_each::<O, L, B> as *const () as usize, record: &record };
    in_default_mode(
        || if launch.has_notes() { scatter::run(launch, body) } else { launch.run(body) },
    )
}

#[inline(never)]
pub fn reduce<'a, O: GpuOperand<'a>, L: BackEnds<First = Tracer>, K: Tally, B>(
    operands: O,
    len: usize,
    bodies: B,
) -> Result<K, Error>
where
    B: Bodies<O, L, Term<K::Element>>,
{
    const { assert!(size_of::<B>() == 0, "a body captures nothing") };
    let mut launch = Launch::start(len);
    let values = operands.bind(&mut launch);
    let record = |launch: &mut Launch<'a>| {
        let (values, mut term) = bodies.run(0, values);
        O::store(launch, values);
        for column in 0..K::COLUMNS {
            Symbol::<K::Number>::record(
                Op::Total,
                &[K::column::<Tracer>(&mut term, column).0.source()],
            );
        }
    };
    let body = Body { address: reduce::<O, L, K, B> as *const () as usize, record: &record };
    in_default_mode(|| {
        Ok(merge_rows(&launch.run_for_totals::<K::Number>(body, K::FOLD, K::COLUMNS)?))
    })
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
