//! Claiming, and then logging, sorting and adding, a chunk at a time.

use std::vec::Vec;

use super::logged::{STARTS, TERMS};
use super::order::{Order, Part};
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
    let mut orders = Vec::new();
    for chunk in &chunks {
        let all = logs.iter_mut().zip(&positions).zip(&mut spaces).enumerate();
        let mut parts: Vec<_> = all
            .map(|(operand, ((log, positions), space))| Part {
                log,
                positions,
                space,
                chunk,
                operand,
            })
            .collect();
        orders = parts.iter_mut().map(|part| part.prepare(call, len)).collect::<Result<_, _>>()?;
        let mut logging: Prepared<'_> = call.clone();
        for (part, order) in parts.iter().zip(&orders) {
            let (&Log { bindings, uniforms, ref target, .. }, placement) =
                (&*part.log, part.placement());
            if let Order::Unknown = order {
                logging.bound[bindings as usize] = part.space.sorter.bound_keys();
            }
            if let Positions::Counted(starts) = part.positions {
                logging.bound[(bindings + STARTS) as usize] = starts.bound();
            }
            logging.bound[(bindings + TERMS) as usize] = target.terms();
            logging.uniforms[uniforms..][..placement.len()].copy_from_slice(&placement);
        }
        logging.queue(chunk.elements.clone())?;
        call.outcome = logging.outcome;
        parts.iter_mut().zip(&orders).try_for_each(|(part, order)| part.finish(order))?;
    }
    for (SortSpace { order: sorted, starts, .. }, order) in spaces.into_iter().zip(orders) {
        if let Order::Known(signature) = order {
            call.runtime.sorts.keep(signature, Some([sorted, starts].map(Temporary::into_buffer)));
        }
    }
    Ok(())
}
