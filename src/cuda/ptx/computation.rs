//! The instructions between one element's loads and its stores.

use std::collections::HashMap;
use std::vec::Vec;

use super::access::{Accessor, Direction};
use super::array::Array;
use super::counted::CountedLoop;
use super::fault::{self, Fault};
use super::listing::{Guard, Listing, Register, compute, emit};
use super::notes::Collected;
use super::staging::Stage;
use super::unrolled::Unrolled;
use crate::number::operation::Unary;
use crate::trace::{Node, Op, Program, Type};

/// One of a thread's elements.
pub struct Task {
    /// Its index, or the last one if it lies past the end: idle threads keep in step with the warp.
    pub index: Register,
    pub exists: Register,
    pub stage: Stage,
    /// The register of each node.
    pub values: Vec<Register>,
}

pub struct Computation<'a> {
    program: &'a Program,
    accessors: &'a [Accessor<'a>],
    followers: Vec<Vec<usize>>,
    arrays: HashMap<usize, Array>,
    counted: &'a [CountedLoop],
    collected: Vec<Collected>,
    /// The registers of the nodes that are the same for every element.
    uniform: Vec<Option<Register>>,
}

impl<'a> Computation<'a> {
    /// Emits the literals and the broadcast values.
    pub fn new(
        listing: &mut Listing,
        program: &'a Program,
        accessors: &'a [Accessor<'a>],
        counted: &'a [CountedLoop],
        collected: Vec<Collected>,
    ) -> Self {
        fault::declare(listing, program);
        let followers = program.followers();
        let declare = |(id, accesses): (usize, &Vec<usize>)| {
            Some((id, Array::declare(listing, program, id, accesses)?))
        };
        let arrays: HashMap<_, _> = followers.iter().enumerate().filter_map(declare).collect();
        // The contents of a constant array are in its declaration.
        let mut is_used = std::vec![false; program.nodes.len()];
        for node in &program.nodes {
            if !matches!(node.op, Op::Write(n) if !arrays[&(node.inputs[0] as usize)].stores(n)) {
                node.used_inputs().iter().for_each(|&input| is_used[input as usize] = true);
            }
        }
        let uniform = program.nodes.iter().zip(is_used).map(|(node, is_used)| match node.op {
            Op::Literal(bits) if is_used => Some(listing.constant(node.ty, bits)),
            Op::Argument(position) => Some(listing.argument(node.ty, position)),
            _ => None,
        });
        let uniform = uniform.collect();
        Self { program, accessors, uniform, followers, arrays, counted, collected }
    }

    pub fn new_values(&self, listing: &mut Listing) -> Vec<Register> {
        let nodes = self.program.nodes.iter().zip(&self.uniform);
        nodes.map(|(node, uniform)| uniform.unwrap_or_else(|| listing.register(node.ty))).collect()
    }

    pub fn emit(&self, listing: &mut Listing, task: &Task) {
        let count = task.values.len();
        let fault = Fault::new(listing, self.program, task.exists);
        self.emit_nodes(listing, task, fault, &mut std::vec![0; count], &mut (0..count));
        for collected in &self.collected {
            collected.write(
                listing,
                (&task.stage, &self.collected),
                &self.accessors[collected.buffer as usize],
            );
        }
        fault.into_iter().for_each(|fault| fault.report(listing, self.program, task.index));
    }

    fn emit_nodes(
        &self,
        listing: &mut Listing,
        task: &Task,
        fault: Option<Fault>,
        labels: &mut [usize],
        ids: &mut dyn Iterator<Item = usize>,
    ) {
        let Task { index, values, .. } = task;
        for id in ids {
            let node = &self.program.nodes[id];
            let (out, owner) = (values[id], node.inputs[0] as usize);
            let inputs @ [a, b, c] =
                node.inputs.map(|input| self.input(listing, node.op, input as usize, values));
            let label = labels[owner];
            match node.op {
                Op::Index => listing.convert(out, *index),
                Op::Unary(op) => listing.unary(op, out, a),
                Op::Binary(op) => listing.binary(op, out, a, b),
                Op::Fused => listing.fused(out, inputs),
                Op::Compare(comparison) => listing.compare(comparison, out, a, b),
                Op::Logic(logic) => listing.logic(logic, out, a, b),
                Op::Select => listing.select(out, inputs),
                Op::Convert => listing.convert(out, a),
                Op::Reinterpret => listing.copy(out, a),
                Op::Gather { buffer } => self.gather(listing, buffer, a, id, values),
                Op::Put { buffer } => self.put(listing, buffer, id, task),
                Op::Cursor => listing.copy(out, a),
                Op::Advance => {
                    listing.copy(out, a);
                    let step = values[self.program.nodes[owner].inputs[1] as usize];
                    emit!(listing, "@{b} add.u64 {a}, {a}, {step}");
                }

                Op::If => {
                    labels[id] = listing.new_label();
                    emit!(listing, "@!{a} bra else_{}", labels[id]);
                }
                Op::Else => {
                    listing.leave_arm(self.program, &self.followers[owner], 1, values);
                    emit!(listing, "bra end_if_{label}");
                    listing.label("else", label);
                }
                Op::EndIf => {
                    listing.leave_arm(self.program, &self.followers[owner], 2, values);
                    listing.label("end_if", label);
                }

                Op::Loop => {
                    labels[id] = listing.new_label();
                    listing.set(out, 0);
                }
                Op::State | Op::Next => listing.copy(out, b),
                Op::Head(limit) => {
                    if let Some(counted) = self.counted.iter().find(|counted| counted.head == id) {
                        let Self { program, accessors, followers, .. } = self;
                        Unrolled {
                            counted,
                            program,
                            followers,
                            accessors,
                            values,
                            stage: &task.stage,
                            fault,
                            label,
                        }
                        .emit(listing, &mut |listing, ids| {
                            self.emit_nodes(listing, task, fault, labels, ids)
                        });
                    }
                    listing.loop_head("loop", label);
                    if let Some(fault) = fault {
                        let is_end = |&&id: &&usize| self.program.nodes[id].op == Op::Repeat;
                        let repeat =
                            self.followers[owner].iter().find(is_end).expect("a loop has an end");
                        fault.leave(listing, *repeat, label);
                    }
                    if let Some(limit) = limit {
                        emit!(listing, "setp.eq.u32 {out}, {a}, {limit}");
                        emit!(listing, "@{out} bra end_loop_{label}");
                    }
                }
                Op::While => emit!(listing, "@!{b} bra end_loop_{label}"),
                Op::Repeat => {
                    listing.end_round(self.program, &self.followers, owner, values);
                    emit!(listing, "bra loop_{label}");
                    listing.label("end_loop", label);
                }

                Op::Read(number) => self.arrays[&owner].read(listing, number, b, out),
                Op::Write(number) => self.arrays[&owner].write(listing, number, b, c),
                Op::Fault(_) => {
                    fault.expect("the program can fail").check(listing, self.program, id, values)
                }

                Op::Literal(_) | Op::Argument(_) | Op::Field(_) | Op::Merge | Op::Detail(_) => {}
                Op::Load { .. } | Op::Store { .. } | Op::Total | Op::Entry | Op::Part(_) => {}
                Op::Array { .. } => {}
            }
        }
    }

    /// Returns the register from which `user` reads a node.
    ///
    /// Arithmetic can change an input's sign for free, though not exactly that of a NaN.
    fn input(&self, listing: &mut Listing, user: Op, id: usize, values: &[Register]) -> Register {
        let Node { op, ty, inputs: [unsigned, ..] } = self.program.nodes[id];
        let name = match op {
            Op::Unary(Unary::Neg) => "neg",
            Op::Unary(Unary::Abs) => "abs",
            _ => return values[id],
        };
        if ty.is_float() && matches!(user, Op::Binary(_) | Op::Fused | Op::Compare(_)) {
            compute!(listing, ty, "{name}.{ty}", "{}", values[unsigned as usize])
        } else {
            values[id]
        }
    }

    fn put(
        &self,
        listing: &mut Listing,
        buffer: u32,
        id: usize,
        Task { exists, values, stage, .. }: &Task,
    ) {
        let (table, [entry, index, mask]) =
            (&self.accessors[buffer as usize], self.program.nodes[id].inputs.map(|id| id as usize));
        let mut components = std::vec![None; table.buffer.components.len()];
        for part in self.followers[entry].iter().map(|&id| self.program.nodes[id]) {
            if let Op::Part(component) = part.op {
                components[component as usize] = Some(values[part.inputs[1] as usize]);
            }
        }
        if let Some(collected) = self.collected.iter().find(|collected| collected.buffer == buffer)
        {
            let earlier =
                self.program.nodes[..id].iter().filter(|node| node.op == Op::Put { buffer });
            return collected.keep(
                listing,
                (stage, &self.collected),
                table,
                earlier.count(),
                &components,
            );
        }
        let len = listing.argument(Type::U64, table.buffer.len_argument());
        let wants = compute!(listing, Type::Truth, "and.pred", "{}, {exists}", values[mask]);
        let writes =
            compute!(listing, Type::Truth, "setp.lt.and.u64", "{}, {len}, {wants}", values[index]);
        table.transfer(listing, Direction::Store, values[index], Guard(Some(writes)), &components);
    }

    /// Loads every `Field` of a gather at once, so that neighbours share an instruction.
    fn gather(
        &self,
        listing: &mut Listing,
        buffer: u32,
        index: Register,
        id: usize,
        values: &[Register],
    ) {
        let table = &self.accessors[buffer as usize];
        let mut components = std::vec![None; table.buffer.components.len()];
        for &field in &self.followers[id] {
            if let Op::Field(component) = self.program.nodes[field].op {
                listing.set(values[field], 0);
                components[component as usize] = Some(values[field]);
            }
        }
        let len = listing.argument(Type::U64, table.buffer.len_argument());
        let exists = compute!(listing, Type::Truth, "setp.lt.u64", "{index}, {len}");
        table.load(listing, index, Guard(Some(exists)), &components);
    }
}
