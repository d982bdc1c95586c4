//! Estimates of a program's size, time and registers. They steer launches, and decide no result.

use std::vec::Vec;

use rustc_hash::FxHashSet;

use crate::ir::{Op, Program, Region, Statement, Value};

impl Program {
    /// Returns about how many instructions it has, in all its functions.
    pub fn size(&self) -> usize {
        let statements = || self.functions.iter().chain([&self.main]).flat_map(|f| f.body.walk());
        let inputs = statements().flat_map(|statement| &statement.inputs);
        let literals: FxHashSet<_> = inputs.filter(|value| value.literal().is_some()).collect();
        let results: usize = statements().map(|statement| statement.results.len().max(1)).sum();
        self.inputs.len() + literals.len() + results + self.outputs.len()
    }

    /// Returns the most operations of one element, which saturates if a loop has no bound.
    pub fn most_operations(&self) -> usize {
        self.operations_in(&self.main.body).saturating_add(self.inputs.len() + self.outputs.len())
    }

    fn operations_in(&self, region: &Region) -> usize {
        let within =
            region.statements.iter().map(|statement| match (statement.op, &statement.region) {
                (Op::Call(callee), _) => self.operations_in(&self.functions[callee as usize].body),
                (Op::Loop { bound }, Some(body)) => self
                    .operations_in(body)
                    .saturating_mul(bound.map_or(usize::MAX, |n| n as usize)),
                (_, Some(arm)) => self.operations_in(arm),
                _ => 0,
            });
        within.fold(region.statements.len(), usize::saturating_add)
    }

    /// Tests for an open-ended loop that reads tables and writes an array, as a walk through a tree does with
    /// its stack. Its threads mostly wait for memory, each at another place.
    pub fn walks(&self) -> bool {
        let loops =
            self.main.body.usual_path().filter(|inner| inner.op == Op::Loop { bound: None });
        loops.flat_map(|looped| &looped.region).any(|body| {
            body.has(|op| matches!(op, Op::Gather { .. }))
                && body.has(|op| matches!(op, Op::Write { .. }))
        })
    }

    /// Returns the most 32-bit words that are live at once, outside the slow paths of guards.
    pub fn register_pressure(&self) -> usize {
        self.liveness().most
    }

    /// Lists the slow paths of guards, each with the values that are needed after it, besides its own results.
    pub fn live_across_guards(&self) -> Vec<(&Statement, Vec<Value>)> {
        self.liveness().across_guards
    }

    fn liveness(&self) -> Live<'_> {
        let mut live = Live::default();
        live.add(&self.main.body.results);
        live.backward(&self.main.body);
        live
    }
}

#[derive(Default)]
struct Live<'a> {
    values: FxHashSet<Value>,
    words: usize,
    most: usize,
    across_guards: Vec<(&'a Statement, Vec<Value>)>,
}

impl<'a> Live<'a> {
    fn add(&mut self, values: &[Value]) {
        for &value in values.iter().filter(|value| value.local().is_some()) {
            self.words += usize::from(self.values.insert(value)) * value.ty().size().div_ceil(4);
        }
        self.most = self.most.max(self.words);
    }

    fn remove(&mut self, values: &[Value]) {
        for value in values {
            self.words -= usize::from(self.values.remove(value)) * value.ty().size().div_ceil(4);
        }
    }

    fn backward(&mut self, region: &'a Region) {
        for statement in region.statements.iter().rev() {
            self.remove(&statement.results);
            if statement.op == (Op::If { is_rare: true }) {
                self.across_guards.push((statement, self.values.iter().copied().collect()));
            }
            if let Some(nested) = &statement.region {
                // What a loop reads from outside is live throughout, as is what a slow path needs.
                if statement.op != (Op::If { is_rare: false }) {
                    self.add(&nested.free_values());
                }
                if statement.op != (Op::If { is_rare: true }) {
                    self.add(&nested.results);
                    self.backward(nested);
                    self.remove(&nested.parameters);
                }
            }
            self.add(&statement.inputs);
        }
    }
}
