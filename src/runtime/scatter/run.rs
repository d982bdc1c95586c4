//! Claiming, and then logging, sorting and adding, a chunk at a time.

use std::vec::Vec;

use super::logged::{STARTS, TERMS};
use super::plan::{Positions, SortSpace, plan};
use crate::fuse::error::Error;
use crate::number::Primitive;
use crate::runtime::call::{Body, Call, Claims, Log, Ranks, Scatters};
use crate::runtime::copy::fill;
use crate::runtime::gpu::Runtime;
use crate::runtime::queue::Prepared;
use crate::runtime::scratch::Temporary;

/// Queues a body whose scatters need scratch memory. It has all of that before it changes anything.
pub fn run(mut call: Call<'_>, len: usize, body: Body<'_>) -> Result<(), Error> {
    let Scatters { mut logs, claims, mut ranks } = core::mem::take(&mut call.scatters);
    let call = call.prepare(body)?;
    let owners = zeros::<u32>(call.runtime, claims.iter().map(|claims| claims.len))?;
    let ranked = zeros::<u64>(call.runtime, ranks.iter().map(|ranks| ranks.len))?;
    let mut call: Prepared<'_> = call;
    if !claims.is_empty() {
        let tables: Vec<_> = claims.iter().map(|claims| claims.binding).collect();
        let mut claiming = call.rehearsal(&tables)?;
        for (&Claims { binding, .. }, owners) in claims.iter().zip(&owners) {
            claiming.bound[binding as usize] = owners.bound();
            call.bound[binding as usize + 1] = owners.bound();
        }
        claiming.queue_dry_run(0..len)?;
        call.outcome = claiming.outcome;
    }
    for (&Ranks { binding, .. }, ranked) in ranks.iter().zip(&ranked) {
        call.bound[binding as usize] = ranked.bound();
    }
    queue_with_logs(&mut call, len, &mut logs)?;
    ranks.iter_mut().zip(&ranked).try_for_each(|(ranks, ranked)| (ranks.receive)(ranked.view()))?;
    call.finish()
}

fn zeros<P: Primitive>(
    runtime: &Runtime,
    lens: impl Iterator<Item = usize>,
) -> Result<Vec<Temporary<'_, P>>, Error> {
    let zeros = |len| {
        let mut numbers = Temporary::new(runtime, len)?;
        fill(numbers.all(), P::ZERO).map(|()| numbers)
    };
    lens.map(zeros).collect()
}

fn queue_with_logs(call: &mut Prepared<'_>, len: usize, logs: &mut [Log<'_>]) -> Result<(), Error> {
    let positions = logs.iter().map(|log| Positions::find(call, len, log));
    let positions = positions.collect::<Result<Vec<_>, _>>()?;
    let (chunks, mut spaces) = plan(call.runtime, len, logs, &positions)?;
    for chunk in chunks {
        for (operand, space) in spaces.iter_mut().enumerate() {
            if let Positions::Even { is_exact: false, .. } = positions[operand] {
                // An index that no element has adds nothing.
                fill(space.sorter.keys(chunk.count(operand)), logs[operand].target.len() as u32)?;
            }
        }
        let mut logging = call.clone();
        for (operand, &Log { bindings, uniforms, ref target }) in logs.iter().enumerate() {
            let (elements, base) = (&chunk.elements, chunk.additions[operand].start);
            logging.bound[bindings as usize] = spaces[operand].sorter.bound_keys();
            logging.bound[(bindings + TERMS) as usize] = target.terms();
            let words = match &positions[operand] {
                Positions::Even { in_rows: true, .. } => {
                    [1, elements.start as u64, elements.len() as u64]
                }
                Positions::Even { each, .. } => [*each, base, 1],
                Positions::Counted(starts) => {
                    logging.bound[(bindings + STARTS) as usize] = starts.bound();
                    [0, base, 1]
                }
            };
            logging.uniforms[uniforms..][..words.len()].copy_from_slice(&words);
        }
        logging.queue(chunk.elements.clone())?;
        call.outcome = logging.outcome;
        for (operand, SortSpace { sorter, order, starts }) in spaces.iter_mut().enumerate() {
            let (target, count) = (&mut logs[operand].target, chunk.count(operand));
            let rows = match positions[operand] {
                Positions::Even { each, in_rows: true, .. } => each as usize,
                _ => 1,
            };
            sorter.sort(target.len() as u32, rows, order.first(count), starts.all())?;
            target.receive(order.first(count), starts.all())?;
        }
    }
    Ok(())
}
