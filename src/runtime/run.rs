//! One `fuse!` on a GPU: find its kernel, and queue that.

use super::call::{Body, Call, Declarations};
use super::operand::GpuOperand;
use super::place::OnGpu;
use super::reduce::{self, GpuValue, MOST_MERGED_AT_ONCE};
use super::scatter;
use crate::batch::float_mode::in_default_mode;
use crate::fuse::columns::{Reducible, visit_columns};
use crate::fuse::error::Error;
use crate::fuse::reduce::Reduction;
use crate::fuse::{BackEnds, Bodies, Executes, Threads};
use crate::ir::{self, Output};
use crate::trace::Tracer;
use crate::trace::element::EachNumber;

impl<'a, O: GpuOperand<'a>> Executes<O> for OnGpu<'_> {
    fn for_each<T: Threads>(
        operands: O,
        len: usize,
        bodies: impl Bodies<O, (Tracer,), ()>,
    ) -> Result<(), Error> {
        for_each(operands, len, bodies)
    }

    fn reduce<T: Threads, M: Reduction, R: Reducible>(
        operands: O,
        len: usize,
        bodies: impl Bodies<O, (Tracer,), R>,
    ) -> Result<R::Plain, Error> {
        reduce::<M, R, _, _>(operands, len, bodies)
    }
}

// The address of `for_each` or `with_reduction` names the body. The compiler may give two bodies one address,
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

pub fn reduce<'a, M: Reduction, R: Reducible, O: GpuOperand<'a>, L: BackEnds<First = Tracer>>(
    operands: O,
    len: usize,
    bodies: impl Bodies<O, L, R>,
) -> Result<R::Plain, Error> {
    with_reduction::<M, R, _, _, _, _>(operands, bodies, false, &|call, body| {
        reduce::now::<R>(call, len, body, M::FOLD)
    })
}

pub fn reduce_later<
    'a,
    M: Reduction,
    R: Reducible,
    O: GpuOperand<'a>,
    L: BackEnds<First = Tracer>,
>(
    operands: O,
    len: usize,
    bodies: impl Bodies<O, L, R>,
) -> Result<GpuValue, Error> {
    with_reduction::<M, R, _, _, _, _>(
        operands,
        bodies,
        len <= MOST_MERGED_AT_ONCE,
        &|call, body| reduce::later::<M, R>(call, len, body),
    )
}

#[inline(never)]
fn with_reduction<
    'a,
    M: Reduction,
    R: Reducible,
    O: GpuOperand<'a>,
    L: BackEnds<First = Tracer>,
    B,
    V,
>(
    operands: O,
    bodies: B,
    merges: bool,
    run: &dyn Fn(Call<'_>, Body<'_>) -> Result<V, Error>,
) -> Result<V, Error>
where
    B: Bodies<O, L, R>,
{
    const { assert!(size_of::<B>() == 0, "a body captures nothing") };
    let mut call = Call::default();
    operands.bind(&mut call);
    let record = |program: &mut Declarations<'_>| {
        let (values, term) = bodies.run(0, O::declare(program));
        O::store(program, values);
        visit_columns::<R, M, Tracer>(
            term,
            &mut EachNumber(&mut |column| {
                program.outputs.push((Output::Term, column));
                column
            }),
        );
    };
    let address = with_reduction::<M, R, O, L, B, V> as *const () as usize;
    let reduction = Some(ir::Reduction { fold: M::FOLD, merges });
    in_default_mode(|| run(call, Body { address, record: &record, reduction }))
}
