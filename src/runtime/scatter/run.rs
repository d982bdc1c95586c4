//! Logging, sorting and adding, a chunk at a time.

use std::vec::Vec;

use super::operand::{STARTS, TERMS};
use super::plan::{Positions, SortSpace, plan};
use crate::fuse::error::Error;
use crate::runtime::call::{Body, Call, Scatter};
use crate::runtime::copy::fill;

/// Queues a body that has `add` operands. It has all its memory before it changes anything.
pub fn run(mut call: Call<'_>, len: usize, body: Body<'_>) -> Result<(), Error> {
    let mut scatters = core::mem::take(&mut call.scatters);
    let mut call = call.prepare(body)?;
    let positions = scatters.iter().map(|scatter| Positions::find(&call, len, scatter));
    let positions = positions.collect::<Result<Vec<_>, _>>()?;
    let (chunks, mut spaces) = plan(call.runtime, len, &mut scatters, &positions)?;
    for chunk in chunks {
        for (operand, space) in spaces.iter_mut().enumerate() {
            if let Positions::Even { is_exact: false, .. } = positions[operand] {
                // An index that no element has adds nothing.
                fill(
                    space.sorter.keys(chunk.count(operand)),
                    scatters[operand].target.len() as u32,
                )?;
            }
        }
        let mut logging = call.clone();
        for (operand, &Scatter { bindings, uniforms, ref target }) in scatters.iter().enumerate() {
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
            let (target, count) = (&mut scatters[operand].target, chunk.count(operand));
            let rows = match positions[operand] {
                Positions::Even { each, in_rows: true, .. } => each as usize,
                _ => 1,
            };
            sorter.sort(target.len() as u32, rows, order.first(count), starts.all())?;
            target.receive(order.first(count), starts.all())?;
        }
    }
    call.finish()
}
