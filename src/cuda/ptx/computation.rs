//! The instructions between one element's loads and its stores.

use std::vec::Vec;

use super::access::Accessor;
use super::listing::{Guard, Listing, Register, compute, emit};
use crate::trace::{Op, Program, Type};

/// One of a thread's elements.
pub struct Task {
    /// Its index, or the last one if it lies past the end: idle threads keep in step with the warp.
    pub index: Register,
    pub exists: Register,
    /// The register of each node.
    pub values: Vec<Register>,
}

pub struct Computation<'a> {
    program: &'a Program,
    accessors: &'a [Accessor<'a>],
    followers: Vec<Vec<usize>>,
    /// The registers of the nodes that are the same for every element.
    uniform: Vec<Option<Register>>,
}

impl<'a> Computation<'a> {
    /// Emits the literals and the broadcast values.
    pub fn new(listing: &mut Listing, program: &'a Program, accessors: &'a [Accessor<'a>]) -> Self {
        let uniform = program.nodes.iter().map(|node| match node.op {
            Op::Literal(bits) => Some(listing.constant(node.ty, bits)),
            Op::Argument(position) => Some(listing.argument(node.ty, position)),
            _ => None,
        });
        Self { program, accessors, uniform: uniform.collect(), followers: program.followers() }
    }

    pub fn new_values(&self, listing: &mut Listing) -> Vec<Register> {
        let nodes = self.program.nodes.iter().zip(&self.uniform);
        nodes.map(|(node, uniform)| uniform.unwrap_or_else(|| listing.register(node.ty))).collect()
    }

    pub fn emit(&self, listing: &mut Listing, Task { index, values, .. }: &Task) {
        let mut labels = std::vec![0; values.len()];
        for (id, node) in self.program.nodes.iter().enumerate() {
            let (out, owner) = (values[id], node.inputs[0] as usize);
            let inputs @ [a, b, _] = node.inputs.map(|input| values[input as usize]);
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

                Op::If => {
                    labels[id] = listing.new_label();
                    emit!(listing, "@!{a} bra else_{}", labels[id]);
                }
                Op::Else => {
                    self.leave_arm(listing, owner, 1, values);
                    emit!(listing, "bra end_if_{label}");
                    listing.label("else", label);
                }
                Op::EndIf => {
                    self.leave_arm(listing, owner, 2, values);
                    listing.label("end_if", label);
                }

                Op::Loop => {
                    labels[id] = listing.new_label();
                    listing.set(out, 0);
                }
                Op::State | Op::Next => listing.copy(out, b),
                Op::Head(limit) => {
                    listing.loop_head("loop", label);
                    emit!(listing, "setp.eq.u32 {out}, {a}, {limit}");
                    emit!(listing, "@{out} bra end_loop_{label}");
                }
                Op::While => emit!(listing, "@!{b} bra end_loop_{label}"),
                Op::Repeat => {
                    for (state, next) in self.program.updates(&self.followers, owner) {
                        listing.copy(values[state], values[next]);
                    }
                    emit!(listing, "add.u32 {a}, {a}, 1");
                    emit!(listing, "bra loop_{label}");
                    listing.label("end_loop", label);
                }

                Op::Literal(_) | Op::Argument(_) | Op::Field(_) | Op::Merge => {}
                Op::Load { .. } | Op::Store { .. } | Op::Total => {}
            }
        }
    }

    /// Gives each `Merge` of a branch its input number `arm`.
    fn leave_arm(&self, listing: &mut Listing, branch: usize, arm: usize, values: &[Register]) {
        for &id in &self.followers[branch] {
            let node = self.program.nodes[id];
            if node.op == Op::Merge {
                listing.copy(values[id], values[node.inputs[arm] as usize]);
            }
        }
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
