//! How much code a driver has to compile, and which functions it is spared by byte code.

use core::cell::RefCell;
use std::collections::BTreeMap;
use std::vec::Vec;

use rustc_hash::{FxHashMap, FxHashSet};

use super::byte_code::Operation;
use super::{Methods, library};
use crate::ir::{Function, Op, Program, Statement};

/// An interpreter's own instructions.
const INTERPRETER: usize = 100;
/// A function that is lighter than this is always compiled.
const LIGHT: usize = 600;

/// What some statements compute, calls included.
#[derive(Default)]
pub struct Load {
    /// The instructions, if they are compiled.
    pub compiled: usize,
    operations: FxHashSet<Operation>,
}

pub struct Weights {
    methods: Methods,
    of_operations: RefCell<FxHashMap<Operation, usize>>,
    of_functions: Vec<Load>,
}

impl Weights {
    pub fn new(methods: Methods, functions: &[Function]) -> Self {
        let mut weights =
            Self { methods, of_operations: RefCell::default(), of_functions: Vec::new() };
        for function in functions {
            weights.of_functions.push(weights.load(&function.body.statements));
        }
        weights
    }

    fn of_operation(&self, operation @ (op, from, to): Operation) -> usize {
        let weigh = || library::weight(&self.methods.expression(op, from, to, ["a", "b", "c"]));
        *self.of_operations.borrow_mut().entry(operation).or_insert_with(weigh)
    }

    pub fn load(&self, statements: &[Statement]) -> Load {
        let mut load = Load::default();
        for statement in everything_in(statements) {
            match statement.op {
                Op::Arithmetic(op) => {
                    let operation = (op, statement.inputs[0].ty(), statement.results[0].ty());
                    load.compiled = load.compiled.saturating_add(self.of_operation(operation));
                    load.operations.insert(operation);
                }
                Op::Call(callee) => {
                    let Load { compiled, operations } = &self.of_functions[callee as usize];
                    load.compiled = load.compiled.saturating_add(*compiled);
                    load.operations.extend(operations);
                }
                _ => {}
            }
        }
        load
    }

    /// Returns the instructions of an interpreter for it, if they are far fewer.
    pub fn interpreted(&self, load: &Load) -> Option<usize> {
        let cases = load.operations.iter().map(|&operation| self.of_operation(operation));
        Some(INTERPRETER + cases.sum::<usize>()).filter(|&own| load.compiled > LIGHT.max(2 * own))
    }

    /// Returns the functions that compiled code calls, and whether each is interpreted.
    ///
    /// A light one is compiled, and so are the cheapest others while the `budget` lasts.
    pub fn plan(&self, program: &Program, mut budget: usize) -> BTreeMap<u32, bool> {
        // A function's cost is that of its usual path, since its own slow paths are decided apart.
        let mut costs = Vec::new();
        for Function { body, .. } in &program.functions {
            let called = callees(body.usual_path()).map(|callee| costs[callee as usize]);
            costs.push(called.fold(self.own(&body.statements), usize::saturating_add));
        }
        // The calls that a driver would inline, of each function that is not decided yet.
        let (mut plan, mut sites) = (BTreeMap::new(), BTreeMap::<u32, usize>::new());
        callees(program.main.body.walk()).for_each(|callee| *sites.entry(callee).or_default() += 1);
        let cost = |(&callee, &count): (&u32, &usize)| {
            (costs[callee as usize].saturating_mul(count), callee, count)
        };
        while let Some((cost, callee, count)) = sites.iter().map(cost).min() {
            sites.remove(&callee);
            let is_light = self.interpreted(&self.of_functions[callee as usize]).is_none();
            if !is_light && cost > budget {
                plan.entry(callee).or_insert(true);
                continue;
            }
            budget -= if is_light { 0 } else { cost };
            let mut compiled = std::vec![callee];
            while let Some(number) = compiled.pop() {
                if plan.insert(number, false) != Some(false) {
                    let body = &program.functions[number as usize].body;
                    compiled.extend(callees(body.usual_path()));
                    callees(body.walk())
                        .for_each(|inner| *sites.entry(inner).or_default() += count);
                }
            }
            sites.retain(|number, _| plan.get(number) != Some(&false));
        }
        if std::env::var("SAY").is_ok() {
            std::eprintln!(
                "own {} costs {costs:?} {plan:?}",
                self.own(&program.main.body.statements)
            );
        } // EXPERIMENT
        plan
    }

    /// Returns the instructions of the statements without their calls.
    pub fn own(&self, statements: &[Statement]) -> usize {
        let own = everything_in(statements).map(|statement| match statement.op {
            Op::Arithmetic(op) => {
                self.of_operation((op, statement.inputs[0].ty(), statement.results[0].ty()))
            }
            _ => 1,
        });
        own.sum()
    }
}

fn everything_in(statements: &[Statement]) -> impl Iterator<Item = &Statement> {
    let nested = statements.iter().flat_map(|statement| &statement.region);
    statements.iter().chain(nested.flat_map(|region| region.walk()))
}

fn callees<'a>(statements: impl Iterator<Item = &'a Statement>) -> impl Iterator<Item = u32> {
    statements.filter_map(
        |statement| if let Op::Call(callee) = statement.op { Some(callee) } else { None },
    )
}
