//! Running a program on the CPU, one element at a time, for a simulated device.

use core::ops::Range;
use std::collections::HashMap;
use std::vec::Vec;

use bytemuck::{bytes_of, bytes_of_mut};

use super::types::{Type, from_bits, to_bits, with_number};
use super::{Addressing, Buffer, Op, Program, Report, TOTALS};
use crate::batch::message::Details;
use crate::fuse::reduce::{Fold, STRANDS, TILE};
use crate::number::Primitive;

/// The memory that a program's arguments point into.
pub trait Memory {
    fn read(&self, address: usize, target: &mut [u8]);
    fn write(&self, address: usize, source: &[u8]);
}

/// Does what the program's kernel would for some elements, which in a reduction start a tile.
/// Returns the failure of the lowest.
pub fn evaluate(
    program: &Program,
    arguments: &[u64],
    elements: Range<usize>,
    memory: &dyn Memory,
) -> Option<Report> {
    let literal = |op| if let Op::Literal(bits) = op { bits } else { 0 };
    let mut machine = Machine {
        program,
        arguments,
        memory,
        followers: program.followers(),
        arrays: HashMap::new(),
        fault: None,
        values: program.nodes.iter().map(|node| literal(node.op)).collect(),
    };
    let row: usize = program.totals().map(|node| node.ty.size()).sum();
    let mut next_total = arguments[TOTALS as usize] as usize + elements.start / TILE * row;
    for start in elements.clone().step_by(TILE) {
        let mut results = std::vec![Vec::new(); program.totals().count()];
        for index in start..elements.end.min(start + TILE) {
            machine.run(index, &mut results);
        }
        let Some((fold, _)) = program.reduction else { continue };
        for (results, node) in results.iter().zip(program.totals()) {
            with_number!(node.ty, T => memory.write(next_total, bytes_of(&tile_total::<T>(fold, results))));
            next_total += node.ty.size();
        }
    }
    machine.fault
}

fn tile_total<T: Primitive>(fold: Fold, results: &[u64]) -> T {
    let mut totals = [fold.identity(); STRANDS];
    for (index, &bits) in results.iter().enumerate() {
        totals[index % STRANDS] = fold.combine(totals[index % STRANDS], from_bits(bits));
    }
    fold.strands(totals)
}

struct Machine<'a> {
    program: &'a Program,
    arguments: &'a [u64],
    memory: &'a dyn Memory,
    followers: Vec<Vec<usize>>,
    values: Vec<u64>,
    /// What has been written, by array, index and number.
    arrays: HashMap<(usize, u64, u32), u64>,
    fault: Option<Report>,
}

impl Machine<'_> {
    fn run(&mut self, index: usize, results: &mut [Vec<u64>]) {
        let Program { nodes, buffers, .. } = self.program;
        let mut results = results.iter_mut();
        let mut next = 0;
        while let Some(node) = nodes.get(next) {
            let (id, owner) = (next, node.inputs[0] as usize);
            let [a, b, c] = node.inputs.map(|input| self.values[input as usize]);
            next += 1;
            match node.op {
                Op::If if a == 0 => next = self.after(id, |op| op == Op::Else),
                Op::Else => next = self.after(owner, |op| op == Op::EndIf),
                Op::Head(Some(limit)) if a == u64::from(limit) => next = self.after_loop(owner),
                Op::While if b == 0 => next = self.after_loop(owner),
                Op::Repeat => {
                    self.advance(owner);
                    next = self.after(owner, |op| matches!(op, Op::Head(_))) - 1;
                }
                Op::Write(number) => drop(self.arrays.insert((owner, b, number), c)),
                Op::Fault(_) if a != 0 => {
                    return self.fault = self.fault.take().or_else(|| Some(self.report(id, index)));
                }
                Op::Store { buffer, component } => {
                    self.store(&buffers[buffer as usize], index, component, a);
                }
                Op::Put { buffer } if c != 0 => self.put(&buffers[buffer as usize], b, owner),
                Op::Advance if b != 0 => {
                    self.values[owner] =
                        a.wrapping_add(self.values[nodes[owner].inputs[1] as usize])
                }
                Op::Total => results.next().into_iter().for_each(|results| results.push(a)),
                _ => {}
            }
            self.values[id] = match node.op {
                Op::Literal(bits) => bits,
                Op::Argument(position) => self.arguments[position as usize],
                Op::Index => index as u64,
                Op::Load { buffer, component } => {
                    self.load(&buffers[buffer as usize], index, component)
                }
                Op::Field(component) => self.gather(nodes[owner].op, a, component),
                Op::Read(number) => self.arrays.get(&(owner, b, number)).copied().unwrap_or(0),
                Op::If | Op::Gather { .. } | Op::Cursor | Op::Advance => a,
                Op::Merge => [c, b][usize::from(a != 0)],
                Op::State | Op::Next | Op::Part(_) => b,
                op => op.apply(nodes[owner].ty, node.ty, [a, b, c]).unwrap_or(0),
            };
        }
    }

    fn report(&self, node: usize, element: usize) -> Report {
        let mut values = [0; Details::MOST];
        for (bits, (_, value)) in values.iter_mut().zip(self.program.details(node)) {
            *bits = self.values[value];
        }
        Report { element, node, values }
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

    fn read<T: Primitive>(&self, address: usize) -> T {
        let mut value = T::ZERO;
        self.memory.read(address, bytes_of_mut(&mut value));
        value
    }

    fn load(&self, buffer: &Buffer, index: usize, component: u32) -> u64 {
        let part = buffer.components[component as usize];
        let address = buffer.address(self.arguments, index, part);
        match part.ty {
            Type::Truth => (self.read::<u8>(address) >> (index % 8) & 1).into(),
            number => with_number!(number, T => to_bits(self.read::<T>(address))),
        }
    }

    fn gather(&self, gather: Op, index: u64, component: u32) -> u64 {
        let Op::Gather { buffer } = gather else { unreachable!("a field belongs to a gather") };
        let buffer = &self.program.buffers[buffer as usize];
        let exists = index < self.arguments[buffer.len_argument() as usize];
        if exists { self.load(buffer, index as usize, component) } else { 0 }
    }

    fn put(&self, buffer: &Buffer, index: u64, entry: usize) {
        for &part in &self.followers[entry] {
            if let Op::Part(component) = self.program.nodes[part].op
                && index < self.arguments[buffer.len_argument() as usize]
            {
                self.store(buffer, index as usize, component, self.values[part]);
            }
        }
    }

    fn store(&self, buffer: &Buffer, index: usize, component: u32, bits: u64) {
        let part = buffer.components[component as usize];
        let address = buffer.address(self.arguments, index, part);
        if buffer.addressing == Addressing::Bits {
            let others = self.read::<u8>(address) & !(1 << (index % 8));
            return self.memory.write(address, &[others | (bits as u8) << (index % 8)]);
        }
        // A whole element is stored with zeros for padding, and component 0 comes first.
        if buffer.is_aos() && component == 0 {
            self.memory.write(address - part.offset as usize, &std::vec![0; buffer.size]);
        }
        with_number!(part.ty, T => self.memory.write(address, bytes_of(&from_bits::<T>(bits))));
    }
}
