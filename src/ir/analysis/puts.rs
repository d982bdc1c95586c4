//! How often an element puts into a table, atomics aside.

use crate::ir::{Op, Program, Region, Value};

#[derive(Clone, Copy)]
pub struct Puts {
    /// Outside loops, the most.
    pub count: u64,
    /// Whether no element skips any.
    pub is_exact: bool,
    pub is_in_loop: bool,
}

impl Program {
    pub fn puts(&self, binding: u32) -> Puts {
        let is_put = |op| op == Op::Put { binding, fold: None };
        let count = |region: &Region| region.walk().filter(|inner| is_put(inner.op)).count();
        let body = &self.main.body;
        let sure =
            body.statements.iter().filter(|put| is_put(put.op) && put.inputs[0] == Value::TRUE);
        let mut loops = body.walk().filter(|statement| matches!(statement.op, Op::Loop { .. }));
        Puts {
            count: count(body) as u64,
            is_exact: sure.count() == count(body),
            is_in_loop: loops.any(|looped| looped.region.iter().any(|inner| inner.has(is_put))),
        }
    }
}
