//! How much code a driver has to compile, and which functions it is spared by byte code.

use core::cell::RefCell;
use std::vec::Vec;

use rustc_hash::{FxHashMap, FxHashSet};

use super::byte_code::Operation;
use super::{Methods, library};
use crate::ir::{Function, Op, Statement};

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

    pub fn interprets(&self, function: u32) -> bool {
        self.interpreted(&self.of_functions[function as usize]).is_some()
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
