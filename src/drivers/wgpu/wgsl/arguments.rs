//! The words that a launch passes in a uniform buffer, in rows of four.

use std::format;
use std::string::String;
use std::vec::Vec;

use crate::ir::{Extent, Program};

/// The position of the word that tells where a failure is reported. The queue fills it in.
pub const RECORD_WORD: usize = 1;

pub const ZERO: &str = "arguments[0].x";
pub const RECORD: &str = "arguments[0].y";
/// The launch's first element, a `u64`.
pub const START: &str = "arguments[0].zw";
/// The number of its elements.
pub const COUNT: &str = "arguments[1].x";
const FIRST_EXTENT: usize = 2;

/// Returns the offset, the length, the pitch and the first position of a binding, or of the totals after them.
pub fn extent(binding: usize) -> [String; 4] {
    ['x', 'y', 'z', 'w'].map(|word| format!("arguments[{}].{word}", FIRST_EXTENT + binding))
}

fn first_uniform(program: &Program) -> usize {
    FIRST_EXTENT + program.bindings.len() + 1
}

/// Returns the two words of a uniform.
pub fn uniform(program: &Program, position: usize) -> String {
    format!("arguments[{}].{}", first_uniform(program) + position / 2, ["xy", "zw"][position % 2])
}

pub fn rows(program: &Program) -> usize {
    first_uniform(program) + (program.uniforms as usize).div_ceil(2)
}

/// No buffer is so large that an extent would not fit.
pub fn pack(start: u64, count: usize, extents: &[Extent], uniforms: &[u64]) -> Vec<u32> {
    let halves = |number: u64| [number as u32, (number >> 32) as u32];
    let mut words = Vec::with_capacity(4 * (FIRST_EXTENT + extents.len() + 1) + 2 * uniforms.len());
    words.extend([0, start, count as u64, 0].into_iter().flat_map(halves));
    for &Extent { offset, len, pitch, first } in extents {
        words.extend([offset, len, pitch, first].map(|number| number as u32));
    }
    words.extend(uniforms.iter().copied().flat_map(halves));
    words.resize(words.len().next_multiple_of(4), 0);
    words
}
