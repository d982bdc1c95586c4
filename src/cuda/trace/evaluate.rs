//! Running a program on the CPU, one element at a time, for a simulated GPU.
#![allow(unsafe_code)]

use std::vec::Vec;

use super::types::{Type, from_bits, to_bits, with_number};
use super::{LEN, Layout, Op, Program, Slot, TOTALS};
use crate::batch::BLOCK;
use crate::batch::fuse::reduce::{Fold, STRANDS, TILE, fold_strands};
use crate::batch::fuse::{Max, Min, Reduction, Sum};
use crate::number::Primitive;

/// Does what the program's kernel would.
///
/// # Safety
/// As for a launch, but with addresses in the CPU's memory.
pub unsafe fn evaluate(program: &Program, arguments: &[u64]) {
    let literal = |op| if let Op::Literal(bits) = op { bits } else { 0 };
    let mut machine = Machine {
        program,
        arguments,
        followers: program.followers(),
        values: program.nodes.iter().map(|node| literal(node.op)).collect(),
    };
    let len = arguments[LEN as usize] as usize;
    let mut next_total = arguments[TOTALS as usize] as usize;
    for start in (0..len).step_by(TILE) {
        let mut results = std::vec![Vec::new(); program.totals().count()];
        for index in start..len.min(start + TILE) {
            // SAFETY: the index is below the length, and the caller vouches for the rest.
            unsafe { machine.run(index, &mut results) };
        }
        let Some((fold, _)) = program.reduction else { continue };
        for (results, node) in results.iter().zip(program.totals()) {
            let total = with_number!(node.ty, T => to_bits(match fold {
                Fold::Sum => tile_total::<Sum, T>(results),
                Fold::Min => tile_total::<Min, T>(results),
                Fold::Max => tile_total::<Max, T>(results),
            }));
            // SAFETY: there is room for each component of each tile.
            unsafe { write(node.ty, next_total, total) };
            next_total += node.ty.size();
        }
    }
}

fn tile_total<M: Reduction, T: Primitive>(results: &[u64]) -> T {
    let mut totals = [M::identity(); STRANDS];
    for (index, &bits) in results.iter().enumerate() {
        totals[index % STRANDS] = M::combine(totals[index % STRANDS], from_bits(bits));
    }
    fold_strands::<M, T>(totals)
}

fn pointer<T>(address: usize) -> *mut T {
    core::ptr::with_exposed_provenance_mut(address)
}

/// # Safety
/// A `ty` at `address` must be writable.
unsafe fn write(ty: Type, address: usize, bits: u64) {
    // SAFETY: the caller vouches for it.
    with_number!(ty, T => unsafe { pointer::<T>(address).write(from_bits(bits)) });
}

struct Machine<'a> {
    program: &'a Program,
    arguments: &'a [u64],
    followers: Vec<Vec<usize>>,
    values: Vec<u64>,
}

impl Machine<'_> {
    /// # Safety
    /// `index` must be below the length.
    unsafe fn run(&mut self, index: usize, results: &mut [Vec<u64>]) {
        let Program { nodes, slots, .. } = self.program;
        let mut results = results.iter_mut();
        let mut next = 0;
        while let Some(node) = nodes.get(next) {
            let (id, owner) = (next, node.inputs[0] as usize);
            let [a, b, c] = node.inputs.map(|input| self.values[input as usize]);
            next += 1;
            match node.op {
                Op::If if a == 0 => next = self.after(id, |op| op == Op::Else),
                Op::Else => next = self.after(owner, |op| op == Op::EndIf),
                Op::Head(limit) if a == limit.into() => next = self.after_loop(owner),
                Op::While if b == 0 => next = self.after_loop(owner),
                Op::Repeat => {
                    self.advance(owner);
                    next = self.after(owner, |op| matches!(op, Op::Head(_))) - 1;
                }
                // SAFETY: every operand but a table has the common length.
                Op::Store { slot, component } => unsafe {
                    self.store(&slots[slot as usize], index, component, a);
                },
                Op::Total => results.next().into_iter().for_each(|results| results.push(a)),
                _ => {}
            }
            self.values[id] = match node.op {
                Op::Literal(bits) => bits,
                Op::Argument(position) => self.arguments[position as usize],
                Op::Index => index as u64,
                // SAFETY: as for a store.
                Op::Load { slot, component } => unsafe {
                    self.load(&slots[slot as usize], index, component)
                },
                Op::Field(component) => self.gather(nodes[owner].op, a as usize, component),
                Op::If | Op::Gather { .. } => a,
                Op::Merge => [c, b][usize::from(a != 0)],
                Op::State | Op::Next => b,
                op => op.apply(nodes[owner].ty, node.ty, [a, b, c]).unwrap_or(0),
            };
        }
    }

    /// Returns the position after the part of `owner` that `is_wanted` picks.
    fn after(&self, owner: usize, is_wanted: impl Fn(Op) -> bool) -> usize {
        let part = self.followers[owner].iter().find(|&&id| is_wanted(self.program.nodes[id].op));
        part.expect("a recorded branch or loop has every part") + 1
    }

    fn after_loop(&self, looped: usize) -> usize {
        self.after(looped, |op| op == Op::Repeat)
    }

    /// Counts a round, and gives each state its next value.
    fn advance(&mut self, looped: usize) {
        self.values[looped] += 1;
        for (state, next) in self.program.updates(&self.followers, looped) {
            self.values[state] = self.values[next];
        }
    }

    fn address(&self, slot: &Slot, index: usize, component: u32) -> usize {
        let [base, shift] = [slot.address_argument(), slot.shift_argument()]
            .map(|position| self.arguments[position as usize] as usize);
        let (component, scalar) = (component as usize, slot.scalar.size());
        base + match slot.layout {
            Layout::Bits => index / 8,
            Layout::Aos { .. } => index * slot.size + slot.place_of(component) * scalar,
            Layout::Soa => index * scalar + component * shift,
            Layout::Blocked { row, block } => {
                let position = shift + index;
                position / BLOCK * block + position % BLOCK * scalar + component * row
            }
        }
    }

    /// # Safety
    /// `index` must be below the operand's length.
    unsafe fn load(&self, slot: &Slot, index: usize, component: u32) -> u64 {
        let address = self.address(slot, index, component);
        // SAFETY: the element exists.
        unsafe {
            match slot.scalar {
                Type::Truth => (*pointer::<u8>(address) >> (index % 8) & 1).into(),
                number => with_number!(number, T => to_bits(*pointer::<T>(address))),
            }
        }
    }

    fn gather(&self, gather: Op, index: usize, component: u32) -> u64 {
        let Op::Gather { slot } = gather else { unreachable!("a field belongs to a gather") };
        let slot = &self.program.slots[slot as usize];
        let exists = (index as u64) < self.arguments[slot.len_argument() as usize];
        // SAFETY: the index was just checked.
        if exists { unsafe { self.load(slot, index, component) } } else { 0 }
    }

    /// # Safety
    /// As for `load`, and the operand must be writable.
    unsafe fn store(&self, slot: &Slot, index: usize, component: u32, bits: u64) {
        let address = self.address(slot, index, component);
        // SAFETY: the element exists. Component 0 starts a whole one, and the others follow it.
        unsafe {
            if slot.layout == Layout::Bits {
                let byte = pointer::<u8>(address);
                return *byte = *byte & !(1 << (index % 8)) | (bits as u8) << (index % 8);
            }
            if slot.is_aos() && component == 0 {
                pointer::<u8>(address).write_bytes(0, slot.size);
            }
            write(slot.scalar, address, bits);
        }
    }
}
