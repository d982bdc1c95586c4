//! Dropping dead, repeated and idle operations. No rule here changes a bit of any number.

use std::collections::HashMap;
use std::vec::Vec;

use super::{Id, Node, Op, Program, Type};
use crate::number::operation::{Binary, Logic, Unary};

impl Program {
    #[must_use]
    pub fn simplified(&self) -> Self {
        let mut rewriter = Rewriter::default();
        let mut new_ids: Vec<Id> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            new_ids.push(rewriter.add(node.renumbered(&new_ids)));
        }
        let rewritten = Self { nodes: rewriter.nodes, buffers: self.buffers.clone(), ..*self };
        Self { nodes: rewritten.live_nodes(), ..rewritten }
    }

    fn live_nodes(&self) -> Vec<Node> {
        let (mut is_live, enclosing) = (self.effects(), self.enclosing());
        // A loop's state depends on later nodes, so one backward pass may not find everything.
        let mut needs_pass = true;
        while needs_pass {
            for (id, node) in self.nodes.iter().enumerate().rev() {
                if is_live[id] {
                    node.used_inputs().iter().for_each(|&input| is_live[input as usize] = true);
                    enclosing[id].into_iter().for_each(|owner| is_live[owner] = true);
                }
            }
            needs_pass = false;
            for (id, node) in self.nodes.iter().enumerate() {
                if node.op.completes_its_input() && is_live[node.inputs[0] as usize] {
                    needs_pass |= !core::mem::replace(&mut is_live[id], true);
                }
            }
        }
        let (mut nodes, mut new_ids) = (Vec::new(), Vec::new());
        for (node, is_live) in self.nodes.iter().zip(is_live) {
            new_ids.push(nodes.len() as Id);
            if is_live {
                nodes.push(node.renumbered(&new_ids));
            }
        }
        nodes
    }

    /// Gives the branch or the loop around each node that acts, and not only computes.
    fn enclosing(&self) -> Vec<Option<usize>> {
        let mut open = Vec::new();
        let owner = |(id, node): (usize, &Node)| {
            let acts = matches!(
                node.op,
                Op::If | Op::Loop | Op::Write(_) | Op::Fault(_) | Op::Put { .. } | Op::Advance
            );
            let owner = open.last().copied().filter(|_| acts);
            match node.op {
                Op::If | Op::Loop => open.push(id),
                Op::EndIf | Op::Repeat => open.truncate(open.len() - 1),
                _ => {}
            }
            owner
        };
        self.nodes.iter().enumerate().map(owner).collect()
    }

    /// Marks the totals, the faults and puts that can happen, and the stores that change memory.
    fn effects(&self) -> Vec<bool> {
        let changes = |node: &Node| match node.op {
            Op::Store { buffer, component } => {
                self.nodes[node.inputs[0] as usize].op != Op::Load { buffer, component }
            }
            _ => false,
        };
        // Memory is written in sectors of 32 bytes, so part of a whole element costs more than all.
        let mut is_stored_whole = std::vec![false; self.buffers.len()];
        for node in &self.nodes {
            if let Op::Store { buffer, .. } = node.op {
                is_stored_whole[buffer as usize] |=
                    self.buffers[buffer as usize].is_aos() && changes(node);
            }
        }
        let has_effect = |node: &Node| match node.op {
            Op::Store { buffer, .. } => is_stored_whole[buffer as usize] || changes(node),
            Op::Fault(_) => self.nodes[node.inputs[0] as usize].op != Op::Literal(0),
            Op::Put { .. } => self.nodes[node.inputs[2] as usize].op != Op::Literal(0),
            op => op == Op::Total,
        };
        self.nodes.iter().map(has_effect).collect()
    }
}

#[derive(Default)]
struct Rewriter {
    nodes: Vec<Node>,
    /// The values that are sure to have been computed by this point.
    known: HashMap<Node, Id>,
    /// What each open arm or loop has added to `known`.
    scopes: Vec<Vec<Node>>,
}

impl Rewriter {
    fn add(&mut self, mut node: Node) -> Id {
        use Op::*;
        if matches!(node.op, Else | EndIf | Repeat) {
            for forgotten in self.scopes.pop().into_iter().flatten() {
                self.known.remove(&forgotten);
            }
        }
        if matches!(node.op, If | Else | Loop) {
            self.scopes.push(Vec::new());
        }
        if node.op.completes_its_input()
            || matches!(
                node.op,
                If | Loop | State | Total | Array { .. } | Read(_) | Entry | Put { .. } | Cursor
            )
        {
            return self.push(node);
        }
        if commutes(node.op) {
            // A literal goes second, where the rules look for it.
            node.inputs[..2].sort_by_key(|&input| (self.literal(input).is_some(), input));
        }
        if let Some(simpler) = self.folded(node).or_else(|| self.by_identity(node)) {
            return simpler;
        }
        if let Some(&earlier) = self.known.get(&node) {
            return earlier;
        }
        if let Some(scope) = self.scopes.last_mut().filter(|_| !matches!(node.op, Literal(_))) {
            scope.push(node);
        }
        let id = self.push(node);
        self.known.insert(node, id);
        id
    }

    fn push(&mut self, node: Node) -> Id {
        self.nodes.push(node);
        self.nodes.len() as Id - 1
    }

    fn literal(&self, id: Id) -> Option<u64> {
        match self.nodes[id as usize].op {
            Op::Literal(bits) => Some(bits),
            _ => None,
        }
    }

    fn folded(&mut self, node: Node) -> Option<Id> {
        let from = self.nodes[*node.used_inputs().first()? as usize].ty;
        let mut values = [0; 3];
        for (value, &input) in values.iter_mut().zip(node.used_inputs()) {
            *value = self.literal(input)?;
        }
        let op = Op::Literal(node.op.apply(from, node.ty, values)?);
        Some(self.add(Node { op, ty: node.ty, inputs: [0; 3] }))
    }

    fn by_identity(&mut self, node: Node) -> Option<Id> {
        let Node { op, ty, inputs: [a, b, c] } = node;
        let first = *self.nodes.get(a as usize)?;
        match op {
            Op::Binary(binary) => self.by_arithmetic(binary, ty, a, b),
            Op::Unary(Unary::Neg | Unary::Not) if first.op == op => Some(first.inputs[0]),
            Op::Convert | Op::Reinterpret if first.ty == ty => Some(a),
            Op::Reinterpret if first.op == op => {
                Some(self.add(Node { inputs: first.inputs, ..node }))
            }
            Op::Select | Op::Merge if b == c => Some(b),
            Op::Select => Some(if self.literal(a)? != 0 { b } else { c }),
            Op::Logic(logic) => match (logic, self.literal(b)? != 0) {
                (Logic::And, true) | (Logic::Or | Logic::Xor, false) => Some(a),
                (Logic::And, false) | (Logic::Or, true) => Some(b),
                (Logic::Xor, true) => {
                    (first.op == op && first.inputs[1] == b).then_some(first.inputs[0])
                }
            },
            _ => None,
        }
    }

    fn by_arithmetic(&mut self, op: Binary, ty: Type, a: Id, b: Id) -> Option<Id> {
        let constant = self.literal(b);
        let is = |value: f64| constant == Some(ty.bits_of(value));
        let negated = |id: Id| {
            let node = self.nodes[id as usize];
            (node.op == Op::Unary(Unary::Neg)).then_some(node.inputs[0])
        };
        let (op, inputs) = match op {
            // Adding a float's positive zero is not idle: it turns -0 into 0.
            Binary::Add if is(-0.0) => return Some(a),
            Binary::Sub | Binary::Shl | Binary::Shr if is(0.0) => return Some(a),
            Binary::Logic(Logic::Or | Logic::Xor) if is(0.0) => return Some(a),
            Binary::Mul | Binary::Div if is(1.0) => return Some(a),
            Binary::Mul if ty.is_float() && is(-1.0) => (Op::Unary(Unary::Neg), [a, 0, 0]),
            Binary::Add => match (negated(a), negated(b)) {
                (_, Some(b)) => (Op::Binary(Binary::Sub), [a, b, 0]),
                (a, None) => (Op::Binary(Binary::Sub), [b, a?, 0]),
            },
            Binary::Sub => (Op::Binary(Binary::Add), [a, negated(b)?, 0]),
            _ => return None,
        };
        Some(self.add(Node { op, ty, inputs }))
    }
}

fn commutes(op: Op) -> bool {
    matches!(op, Op::Binary(Binary::Add | Binary::Mul | Binary::Logic(_)) | Op::Logic(_))
}
