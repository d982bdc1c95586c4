//! Finding the operands that a program replaces without using their old values.
//!
//! `if c { x = a } else { x = b }` is recorded as two selections, which still name the old `x`. So
//! each node gets a truth table of the conditions under which it depends on that value.

use std::collections::HashMap;
use std::vec::Vec;

use super::{Node, Op, Program};

/// One bit for each combination of the first few conditions.
type TruthTable = u128;

impl Program {
    /// Tests whether every element of a buffer is stored whole, and nothing depends on what it held.
    pub fn overwrites(&self, buffer: u32) -> bool {
        let is_store =
            |node: &&Node| matches!(node.op, Op::Store { buffer: to, .. } if to == buffer);
        let components = self.buffers[buffer as usize].components.len();
        self.nodes.iter().filter(is_store).count() == components && !self.depends_on(buffer)
    }

    fn depends_on(&self, buffer: u32) -> bool {
        let mut conditions = Conditions { program: self, tables: HashMap::new(), variables: 0 };
        let mut depends: Vec<TruthTable> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            use Op::*;
            let of = |input: u32| depends[input as usize];
            let of_any = node.used_inputs().iter().fold(0, |any, &input| any | of(input));
            let [mask, a, b] = node.inputs;
            depends.push(match node.op {
                Load { buffer: from, .. } if from == buffer => TruthTable::MAX,
                _ if of_any == 0 => 0,
                Select | Merge => match conditions.table(mask) {
                    Some(is_set) => of(mask) | is_set & of(a) | !is_set & of(b),
                    None => of_any,
                },
                Unary(_) | Binary(_) | Fused | Compare(_) | Logic(_) | Convert | Reinterpret => {
                    of_any
                }
                _ => return true,
            });
        }
        false
    }
}

struct Conditions<'a> {
    program: &'a Program,
    tables: HashMap<u32, Option<TruthTable>>,
    variables: u32,
}

impl Conditions<'_> {
    /// Returns when a mask is set, or `None` if it takes more variables than a table has.
    fn table(&mut self, mask: u32) -> Option<TruthTable> {
        if let Some(&known) = self.tables.get(&mask) {
            return known;
        }
        let table = self.derive(self.program.nodes[mask as usize]);
        self.tables.insert(mask, table);
        table
    }

    fn derive(&mut self, Node { op, inputs: [a, b, c], .. }: Node) -> Option<TruthTable> {
        use crate::number::operation::Logic::*;
        Some(match op {
            Op::Literal(0) => 0,
            Op::Literal(_) => TruthTable::MAX,
            Op::If => self.table(a)?,
            Op::Logic(And) => self.table(a)? & self.table(b)?,
            Op::Logic(Or) => self.table(a)? | self.table(b)?,
            Op::Logic(Xor) => self.table(a)? ^ self.table(b)?,
            Op::Select | Op::Merge => {
                let is_set = self.table(a)?;
                is_set & self.table(b)? | !is_set & self.table(c)?
            }
            _ if self.variables == TruthTable::BITS.ilog2() => return None,
            _ => {
                self.variables += 1;
                // Runs of ones and zeros alternate, twice as long as those of the variable before.
                TruthTable::MAX / ((1 << (1 << (self.variables - 1))) + 1)
            }
        })
    }
}
