//! Turning the slow paths of guards into calls, so that each is compiled once and out of line.

use std::vec::Vec;

use crate::ir::{Builder, Function, Op, Program, Region, Renaming, Values};

/// A shorter path costs less in line than a call does.
const FEWEST_STATEMENTS: usize = 24;

impl Program {
    pub fn outline_rare_paths(&mut self) {
        let mut builder = Builder::within(&self.main);
        let mut renaming = Renaming::new(self.main.locals);
        outline(&mut self.main.body, &mut builder, &mut renaming, &mut self.functions);
        self.main.locals = builder.locals;
    }
}

/// Returns the number of a function, which is added unless an equal one is there.
pub fn intern(functions: &mut Vec<Function>, function: Function) -> u32 {
    let known = functions.iter().position(|known| *known == function);
    known.unwrap_or_else(|| {
        functions.push(function);
        functions.len() - 1
    }) as u32
}

fn outline(
    region: &mut Region,
    builder: &mut Builder,
    renaming: &mut Renaming,
    functions: &mut Vec<Function>,
) {
    for statement in &mut region.statements {
        let Some(arm) = &mut statement.region else { continue };
        if statement.op != (Op::If { is_rare: true }) || !is_worth_a_call(arm) {
            outline(arm, builder, renaming, functions);
            continue;
        }
        // Locals are numbered in order of their first use, so equal paths give equal functions.
        let (arguments, mut callee) = (arm.free_values(), Builder::default());
        let closed = Region { parameters: arguments.clone(), ..(**arm).clone() };
        let body = callee.copy_region(&closed, renaming);
        let callee = intern(functions, Function { body, locals: callee.locals });
        let results =
            builder.push(Op::Call(callee), &arguments, arm.results.iter().map(|v| v.ty()));
        **arm = builder.close(Vec::new(), Values::new(), results);
    }
}

fn is_worth_a_call(arm: &Region) -> bool {
    use Op::{Arithmetic, Call, If, Loop, While};
    !arm.has(|op| !matches!(op, Arithmetic(_) | Call(_) | If { .. } | Loop { .. } | While))
        && arm.walk().nth(FEWEST_STATEMENTS - 1).is_some()
}
