//! A shader's storage buffers. Several bindings of a program may share one *slot*.

use std::vec::Vec;

use crate::ir::{Addressing, Binding, Input, Op, Output, Program, alignment_of};

/// How a program reaches some memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub is_written: bool,
    /// The words of each item of the array that stands for it: 1, 2 or 4.
    pub width: usize,
    pub is_atomic: bool,
}

impl Access {
    pub const TOTALS: Self = Self { is_written: true, width: 2, is_atomic: false };

    /// Returns one that serves both.
    pub fn and(self, other: Self) -> Self {
        Self {
            is_written: self.is_written | other.is_written,
            width: self.width.min(other.width),
            is_atomic: self.is_atomic | other.is_atomic,
        }
    }

    /// Lists that of each binding, and then of a reduction's totals. What is never reached has none.
    pub fn all(program: &Program) -> Vec<Option<Self>> {
        let mut all = std::vec![None; program.bindings.len()];
        let mut add = |number: u32, is_written: bool, is_folded: bool| {
            let binding = &program.bindings[number as usize];
            // Other threads own the rest of a word.
            let shares_words =
                whole_width(binding).is_none() && binding.types().any(|ty| ty.size() < 4);
            let is_atomic = is_folded || (is_written && shares_words);
            let in_columns = if binding.types().all(|ty| ty.size() == 8) { 2 } else { 1 };
            let width = if is_atomic { 1 } else { whole_width(binding).unwrap_or(in_columns) };
            let (new, old) = (Self { is_written, width, is_atomic }, &mut all[number as usize]);
            *old = Some(old.map_or(new, |old| new.and(old)));
        };
        for input in &program.inputs {
            if let Input::Load { binding, .. } = *input {
                add(binding, false, false);
            }
        }
        for output in &program.outputs {
            if let Output::Store { binding, .. } = *output {
                add(binding, true, false);
            }
        }
        for statement in program.main.body.walk() {
            match statement.op {
                Op::Gather { binding, .. } => add(binding, false, false),
                Op::Put { binding, fold } => add(binding, true, fold.is_some()),
                _ => {}
            }
        }
        all.push(program.reduction.map(|_| Self::TOTALS));
        all
    }
}

/// If each element is whole words of its own, returns how many of them one access can move.
pub fn whole_width(binding: &Binding) -> Option<usize> {
    let Addressing::Aos { alignment } = binding.addressing else { return None };
    Some(alignment.min(alignment_of(binding.size)) / 4).filter(|&words| words > 0)
}

/// The slot of each binding, and of the totals. They are numbered in order of their first use.
pub type Assignment = smallvec::SmallVec<[Option<u8>; 16]>;

/// Returns the access to each slot.
pub fn merged(accesses: &[Option<Access>], assignment: &Assignment) -> Vec<Access> {
    let mut slots: Vec<Access> = Vec::new();
    for (&access, &slot) in accesses.iter().flatten().zip(assignment.iter().flatten()) {
        match slots.get_mut(usize::from(slot)) {
            Some(shared) => *shared = shared.and(access),
            None => slots.push(access),
        }
    }
    slots
}
