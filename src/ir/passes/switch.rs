//! Letting a word in memory decide whether a kernel does anything.

use crate::ir::{Builder, Op, Program, Type, Value, Values};
use crate::number::operation::Comparison;

impl Program {
    /// Has it do nothing if this table of `u64` starts with zero. It must have no outputs.
    pub fn run_only_if_set(&mut self, binding: u32) {
        let (mut builder, zero) = (Builder::within(&self.main), Value::Literal(Type::U64, 0));
        let word = builder.push(Op::Gather { binding, checked: true }, &[zero], [Type::U64])[0];
        let is_set = builder.compare(Comparison::Less, zero, word);
        let mut body = core::mem::take(&mut self.main.body);
        let parameters = core::mem::take(&mut body.parameters);
        builder.push_nested(Op::If { is_rare: false }, &[is_set], body);
        self.main = builder.finish(parameters, Values::new());
    }
}
