//! Turning the slow paths of guards, or long runs, into calls, so that each is compiled once and out of line.

use std::vec::Vec;

use rustc_hash::FxHashMap;

use crate::ir::{Builder, Function, Op, Program, Region, Renaming, Statement, Value, Values};

/// A shorter path costs less in line than a call does.
const FEWEST_STATEMENTS: usize = 24;

impl Program {
    pub fn outline_rare_paths(&mut self) {
        self.outline(false);
    }

    /// Gives a slow path within a slow path a function of its own too.
    pub fn outline_nested_rare_paths(&mut self) {
        self.outline(true);
    }

    fn outline(&mut self, nests: bool) {
        let mut builder = Builder::within(&self.main);
        outline(&mut self.main.body, &mut builder, &mut self.functions, nests);
        self.main.locals = builder.locals;
    }

    /// Turns into calls the longest runs of statements that only compute, where they are `worth` it.
    pub fn outline_runs(&mut self, is_worth: &dyn Fn(&[Statement]) -> bool) {
        let uses = count_uses(&self.main.body);
        let mut call = |statements| {
            let mut run = Region { statements, ..Region::default() };
            let (own_uses, defined) =
                (count_uses(&run), run.statements.iter().flat_map(|own| &own.results));
            let is_needed =
                |value: &&Value| value.local().is_some() && uses.get(value) != own_uses.get(value);
            let results: Values = defined.filter(is_needed).copied().collect();
            run.results = results.clone();
            let (callee, inputs) = function_of(&run, self.main.locals, &mut self.functions);
            Statement { op: Op::Call(callee), inputs, results, region: None }
        };
        replace_runs(&mut self.main.body, is_worth, &mut call);
    }
}

fn count_uses(region: &Region) -> FxHashMap<Value, usize> {
    let nested =
        region.walk().flat_map(|statement| &statement.region).flat_map(|nested| &nested.results);
    let mut uses = FxHashMap::default();
    for &value in
        region.walk().flat_map(|statement| &statement.inputs).chain(nested).chain(&region.results)
    {
        *uses.entry(value).or_default() += 1;
    }
    uses
}

fn replace_runs(
    region: &mut Region,
    is_worth: &dyn Fn(&[Statement]) -> bool,
    call: &mut dyn FnMut(Vec<Statement>) -> Statement,
) {
    let computes = |own: &Statement| match &own.region {
        Some(nested) => only_computes(nested),
        None => matches!(own.op, Op::Arithmetic(_) | Op::Call(_)),
    };
    for run in core::mem::take(&mut region.statements).chunk_by(|a, b| computes(a) && computes(b)) {
        if computes(&run[0]) && is_worth(run) {
            region.statements.push(call(run.into()));
            continue;
        }
        for statement in run {
            let own = region.statements.push_mut(statement.clone());
            own.region.iter_mut().for_each(|nested| replace_runs(nested, is_worth, call));
        }
    }
}

/// Returns a function that does what a region does, and its arguments. The region's own function has so many `locals`.
fn function_of(region: &Region, locals: u32, functions: &mut Vec<Function>) -> (u32, Values) {
    // Locals are numbered in order of their first use, so equal paths give equal functions.
    let (arguments, mut callee) = (region.free_values(), Builder::default());
    let closed = Region { parameters: arguments.clone(), ..region.clone() };
    let body = callee.copy_region(&closed, &mut Renaming::new(locals));
    (intern(functions, Function { body, locals: callee.locals }), arguments)
}

/// Returns the number of a function, which is added unless an equal one is there.
pub fn intern(functions: &mut Vec<Function>, function: Function) -> u32 {
    let known = functions.iter().position(|known| *known == function);
    known.unwrap_or_else(|| {
        functions.push(function);
        functions.len() - 1
    }) as u32
}

fn outline(region: &mut Region, builder: &mut Builder, functions: &mut Vec<Function>, nests: bool) {
    for statement in &mut region.statements {
        let Some(arm) = &mut statement.region else { continue };
        let is_outlined = statement.op == (Op::If { is_rare: true }) && is_worth_a_call(arm);
        if nests || !is_outlined {
            outline(arm, builder, functions, nests);
        }
        if !is_outlined {
            continue;
        }
        let (callee, arguments) = function_of(arm, builder.locals, functions);
        let results =
            builder.push(Op::Call(callee), &arguments, arm.results.iter().map(|v| v.ty()));
        **arm = builder.close(Vec::new(), Values::new(), results);
    }
}

fn only_computes(region: &Region) -> bool {
    use Op::{Arithmetic, Call, If, Loop, While};
    !region.has(|op| !matches!(op, Arithmetic(_) | Call(_) | If { .. } | Loop { .. } | While))
}

fn is_worth_a_call(arm: &Region) -> bool {
    only_computes(arm) && arm.walk().nth(FEWEST_STATEMENTS - 1).is_some()
}
