//! Running short arms that gather without a jump, so that the loads of a stencil wait for memory together.

use crate::ir::{Arithmetic, Builder, Op, Program, Region, Statement, Type, Value};
use crate::number::operation::Logic;

const MOST_STATEMENTS: usize = 16;

impl Program {
    pub fn flatten_short_arms(&mut self) {
        let mut builder = Builder::within(&self.main);
        flatten(&mut self.main.body, &mut builder);
        self.main.locals = builder.locals;
    }
}

/// Loops stay as they are, since unrolling reads their shape.
fn flatten(region: &mut Region, builder: &mut Builder) {
    let outer = builder.open();
    for mut statement in core::mem::take(&mut region.statements) {
        if let (Op::If { is_rare: false }, Some(arm)) = (statement.op, &mut statement.region) {
            flatten(arm, builder);
            if is_worth_it(arm) {
                inline(statement, builder);
                continue;
            }
        }
        builder.statements.push(statement);
    }
    region.statements = core::mem::replace(&mut builder.statements, outer);
}

fn is_worth_it(arm: &Region) -> bool {
    let is_gather = |op| matches!(op, Op::Gather { checked: true, .. });
    arm.statements.len() <= MOST_STATEMENTS
        && arm.has(is_gather)
        && !arm.has(|op| !is_gather(op) && !matches!(op, Op::Arithmetic(_) | Op::Fail(_)))
}

/// Where the arm is not taken, nothing fails, and each gather gets an index that loads nothing.
fn inline(Statement { inputs, results, region, .. }: Statement, builder: &mut Builder) {
    let (is_taken, arm) = (inputs[0], region.expect("an arm has a region"));
    for mut inner in arm.statements {
        let (first, nowhere) = (inner.inputs[0], Value::Literal(Type::U64, u64::MAX));
        inner.inputs[0] = match inner.op {
            Op::Fail(_) => builder.logic(Logic::And, is_taken, first),
            Op::Gather { .. } => {
                builder.compute(Arithmetic::Select, Type::U64, &[is_taken, first, nowhere])
            }
            _ => first,
        };
        builder.statements.push(inner);
    }
    for ((result, taken), &otherwise) in results.into_iter().zip(arm.results).zip(&inputs[1..]) {
        let (inputs, results) = ([is_taken, taken, otherwise].into(), [result][..].into());
        builder.statements.push(Statement {
            op: Op::Arithmetic(Arithmetic::Select),
            inputs,
            results,
            region: None,
        });
    }
}
