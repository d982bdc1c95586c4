//! Finding that a call logs the same indices as an earlier one, as along the edges of a mesh.

use std::vec::Vec;

use crate::ir::{Input, Op, Program};
use crate::runtime::queue::Prepared;

/// Returns words that are equal only for calls in which `indices`, a part of the kernel, does the same.
/// Gives `None` if it reads memory that may change unseen.
pub fn signature(call: &Prepared<'_>, indices: &Program, len: usize) -> Option<Vec<u64>> {
    let gathered = indices.main.body.walk().filter_map(|statement| match statement.op {
        Op::Gather { binding, .. } => Some(Input::Load { binding, component: 0 }),
        _ => None,
    });
    let mut words = std::vec![core::ptr::from_ref(indices).addr() as u64, len as u64];
    for input in indices.inputs.iter().copied().chain(gathered) {
        match input {
            Input::Uniform(position) => words.push(call.uniforms[position as usize]),
            Input::Len(binding) => words.push(call.bound[binding as usize].extent.len as u64),
            Input::Load { binding, .. } => {
                let bound = call.bound[binding as usize];
                let extent = bound.extent;
                words.push(bound.buffer.map_or(Some(0), |_| bound.version)?);
                words.extend(
                    [extent.offset, extent.len, extent.pitch, extent.first].map(|n| n as u64),
                );
            }
            Input::Index => {}
        }
    }
    Some(words)
}
