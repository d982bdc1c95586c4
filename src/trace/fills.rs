//! Turning the writes of many equal items of an array, as in `[0; 8192]`, into a loop.

use std::vec::Vec;

use super::{Id, Node, Op, Program, Type};
use crate::number::operation::Binary;

/// Fewer equal items stay as they are.
const FEWEST: usize = 64;
/// The items that one iteration writes.
const UNROLLED: usize = 8;

/// The writes of one item at a constant index.
struct Item {
    array: Id,
    index: u64,
    writes: Vec<usize>,
}

impl Program {
    /// Takes a simplified program, in which equal values are one node, and gives another.
    #[must_use]
    pub fn with_fill_loops(self) -> Self {
        let items = self.items();
        let runs = items.chunk_by(|a, b| self.repeats(a, b)).filter(|run| run.len() >= FEWEST);
        let mut runs = runs.map(|run| &run[..run.len() / UNROLLED * UNROLLED]).peekable();
        if runs.peek().is_none() {
            return self;
        }
        let (mut nodes, mut new_ids) = (Vec::new(), Vec::new());
        for (id, node) in self.nodes.iter().enumerate() {
            new_ids.push(nodes.len() as Id);
            let is_filled = matches!(node.op, Op::Write(_))
                && runs.peek().is_some_and(|run| run[0].writes[0] <= id);
            if !is_filled {
                nodes.push(node.renumbered(&new_ids));
            } else if let Some(run) = runs.next_if(|run| run[run.len() - 1].last_write() == id) {
                let writes = run[0].writes.iter().map(|&id| self.nodes[id].renumbered(&new_ids));
                push_loop(&mut nodes, &writes.collect::<Vec<_>>(), run.len());
            }
        }
        Self { nodes, ..self }.simplified()
    }

    /// Lists the items that are written to arrays in a thread's own memory.
    fn items(&self) -> Vec<Item> {
        let mut items: Vec<Item> = Vec::new();
        for (id, node) in self.nodes.iter().enumerate() {
            let [array, index, _] = node.inputs;
            if let Op::Write(number) = node.op
                && let Op::Array { is_constant: false, .. } = self.nodes[array as usize].op
                && let Op::Literal(index) = self.nodes[index as usize].op
            {
                match items.last_mut() {
                    Some(item) if number > 0 && (item.array, item.index) == (array, index) => {
                        item.writes.push(id);
                    }
                    _ => items.push(Item { array, index, writes: std::vec![id] }),
                }
            }
        }
        items
    }

    /// Tests whether `next` writes the same values one item further on, with nothing else between.
    fn repeats(&self, item: &Item, next: &Item) -> bool {
        let written = |&id: &usize| (self.nodes[id].op, self.nodes[id].inputs[2]);
        let acts = |id: &usize| !matches!(self.nodes[*id].op, Op::Literal(_));
        (item.array, item.index + 1) == (next.array, next.index)
            && item.writes.iter().map(written).eq(next.writes.iter().map(written))
            && (item.writes[0]..=next.last_write()).filter(acts).count() == 2 * item.writes.len()
    }
}

impl Item {
    fn last_write(&self) -> usize {
        self.writes[self.writes.len() - 1]
    }
}

/// Appends a loop that repeats the `writes` of one item for `count` items from that one on.
fn push_loop(nodes: &mut Vec<Node>, writes: &[Node], count: usize) {
    let mut push = |op, ty, inputs| {
        nodes.push(Node { op, ty, inputs });
        nodes.len() as Id - 1
    };
    let [one, unrolled] = [1, UNROLLED as u64].map(|n| push(Op::Literal(n), Type::U32, [0; 3]));
    let always = push(Op::Literal(1), Type::Truth, [0; 3]);
    let looped = push(Op::Loop, Type::U32, [0; 3]);
    push(Op::Head(Some((count / UNROLLED) as u32)), Type::Truth, [looped, 0, 0]);
    push(Op::While, Type::Truth, [looped, always, 0]);
    let mut index = push(Op::Fused, Type::U32, [looped, unrolled, writes[0].inputs[1]]);
    for _ in 0..UNROLLED {
        for &Node { op, ty, inputs: [array, _, value] } in writes {
            push(op, ty, [array, index, value]);
        }
        index = push(Op::Binary(Binary::Add), Type::U32, [index, one, 0]);
    }
    push(Op::Repeat, Type::Truth, [looped, 0, 0]);
}
