//! Storing long `Aos` elements through the workgroup's memory, so that neighbouring threads write side by side.

use std::format;
use std::string::String;
use std::vec::Vec;

use super::access::Accessor;
use super::arguments::{self, COUNT, START};
use super::slots::whole_width;
use super::text::{Text, emit};
use crate::ir::{Output, Program, WIDEST_ACCESS};

/// What WebGPU promises.
const MOST_BYTES: usize = 1 << 14;
/// Fewer threads would leave a GPU idle.
const FEWEST_THREADS: usize = 32;

#[derive(Default)]
pub struct Staging {
    /// Each binding, with the position of its words among a thread's.
    bindings: Vec<(u32, usize)>,
    /// The words of one thread. An odd number spreads the threads over the memory's banks.
    stride: usize,
}

impl Staging {
    /// Takes the bindings that fit.
    pub fn new(program: &Program) -> Self {
        let mut staging = Self::default();
        for output in program.outputs.iter().filter(|_| program.reduction.is_none()) {
            let Output::Store { binding, component: 0 } = *output else { continue };
            let own = &program.bindings[binding as usize];
            let stride = (staging.stride + own.size / 4) | 1;
            if whole_width(own).is_some()
                && own.size > WIDEST_ACCESS
                && 4 * stride * FEWEST_THREADS <= MOST_BYTES
            {
                staging.bindings.push((binding, staging.stride));
                staging.stride = stride;
            }
        }
        staging
    }

    pub fn most_threads(&self) -> usize {
        1 << (MOST_BYTES / self.bytes(1).max(1)).ilog2()
    }

    pub fn bytes(&self, threads: usize) -> usize {
        4 * self.stride * threads
    }

    pub fn declare(&self, text: &mut Text, threads: usize) {
        if self.stride > 0 {
            emit!(text, "var<workgroup> staged: array<u32, {}>;", self.stride * threads);
        }
    }

    /// Returns where the thread's element of a binding starts, if it is staged.
    pub fn start(&self, binding: u32, threads: usize) -> Option<String> {
        let &(_, first) = self.bindings.iter().find(|own| own.0 == binding)?;
        Some(format!("position % {threads}u * {}u + {first}u", self.stride))
    }

    /// Copies the workgroup's elements to their buffers.
    pub fn flush<'a>(
        &self,
        text: &mut Text,
        threads: usize,
        accessor: impl Fn(u32) -> &'a Accessor<'a>,
    ) {
        for &(binding, first) in &self.bindings {
            let own = accessor(binding);
            let ([offset, ..], width) = (arguments::extent(binding as usize), own.access.width);
            let items = own.binding.size / 4 / width;
            emit!(text, "workgroupBarrier();");
            emit!(
                text,
                "for (var item = thread; item < min({COUNT} - group.x * {threads}u, {threads}u) * {items}u; item += {threads}u) {{"
            );
            emit!(
                text,
                "let word = item / {items}u * {}u + item % {items}u * {width}u + {first}u;",
                self.stride
            );
            let words =
                Vec::from_iter((0..width).map(|number| format!("staged[word + {number}u]")));
            let position = format!(
                "{offset} / {}u + ({START}.x + group.x * {threads}u) * {items}u + item",
                4 * width
            );
            own.write_words(text, &position, words);
            emit!(text, "}}");
        }
    }
}
