//! Removing what no result and no effect depends on.

use std::vec::Vec;

use rustc_hash::FxHashMap;

use crate::ir::{Function, Op, Program, Region, Statement, Subgroup, Value, Values};

impl Program {
    pub(super) fn remove_dead_code(&mut self) {
        let is_live = self.main.remove_dead_code();
        (self.inputs, self.main.body.parameters) = self
            .parameters()
            .filter(|(_, value)| value.local().is_some_and(|n| is_live[n]))
            .unzip();
    }

    pub(super) fn remove_dead_functions(&mut self) {
        let mut is_called = std::vec![false; self.functions.len()];
        for_each_callee(&mut self.main.body, &mut |callee| is_called[*callee as usize] = true);
        // Each calls only those before it.
        for (number, Function { body, .. }) in self.functions.iter_mut().enumerate().rev() {
            if is_called[number] {
                for_each_callee(body, &mut |callee| is_called[*callee as usize] = true);
            }
        }
        let mut is_kept = is_called.iter();
        self.functions.retain(|_| is_kept.next() == Some(&true));
        let mut renumber = |callee: &mut u32| {
            *callee =
                is_called[..*callee as usize].iter().filter(|&&is_kept| is_kept).count() as u32;
        };
        for function in self.functions.iter_mut().chain([&mut self.main]) {
            for_each_callee(&mut function.body, &mut renumber);
        }
    }
}

fn for_each_callee(region: &mut Region, visit: &mut dyn FnMut(&mut u32)) {
    for statement in &mut region.statements {
        if let Op::Call(callee) = &mut statement.op {
            visit(callee);
        }
        statement.region.iter_mut().for_each(|nested| for_each_callee(nested, visit));
    }
}

impl Function {
    /// Keeps its parameters, and tells which locals are live.
    pub fn remove_dead_code(&mut self) -> Vec<bool> {
        let root = self.locals as usize;
        let mut graph =
            Graph { needs: std::vec![Vec::new(); root + 1], root, stores: <_>::default() };
        graph.need_all(root, &self.body.results);
        let mut statements = Vec::new();
        graph.add_region(&self.body, root, &mut statements);
        let is_live = graph.reached();
        let mut is_kept = statements.into_iter().map(|node| is_live[node]);
        sweep(&mut self.body, &is_live, &mut is_kept);
        is_live
    }
}

/// What needs what. The nodes are the locals, the root, and then statements and arrays.
struct Graph {
    needs: Vec<Vec<usize>>,
    root: usize,
    /// The node that needs the writes of one number of an array's items.
    stores: FxHashMap<(u32, u32), usize>,
}

impl Graph {
    fn node(&mut self) -> usize {
        self.needs.push(Vec::new());
        self.needs.len() - 1
    }

    fn need_all(&mut self, node: usize, values: &[Value]) {
        self.needs[node].extend(values.iter().filter_map(|value| value.local()));
    }

    /// Has each of `values` need the one at its position in `needed`.
    fn need_each(&mut self, values: &[Value], needed: &[Value]) {
        for (value, &needed) in values.iter().zip(needed) {
            value.local().into_iter().for_each(|local| self.need_all(local, &[needed]));
        }
    }

    fn stored(&mut self, array: u32, number: u32) -> usize {
        let new = self.node();
        *self.stores.entry((array, number)).or_insert(new)
    }

    /// `owner` is the node of the region's statement. `nodes` gets that of each statement, in order.
    fn add_region(&mut self, region: &Region, owner: usize, nodes: &mut Vec<usize>) {
        for Statement { op, inputs, results, region: nested } in &region.statements {
            let node = self.node();
            nodes.push(node);
            self.needs[node].push(owner);
            for local in results.iter().filter_map(|result| result.local()) {
                self.needs[local].push(node);
            }
            match (*op, nested) {
                (Op::If { .. }, Some(arm)) => {
                    self.need_all(node, &inputs[..1]);
                    self.need_each(results, &inputs[1..]);
                    self.need_each(results, &arm.results);
                }
                (_, Some(body)) => {
                    // A state's parameter and its result stay or go together.
                    self.need_each(results, &body.parameters);
                    for needed in [results, inputs, &body.results] {
                        self.need_each(&body.parameters, needed);
                    }
                }
                (Op::While, _) => {
                    self.need_all(node, &inputs[..1]);
                    self.need_each(&region.parameters, &inputs[1..]);
                }
                _ => self.need_all(node, inputs),
            }
            let (user, used) = match *op {
                Op::While | Op::LeaveIfFailed => (owner, node),
                Op::Put { .. } | Op::Fail(_) => (self.root, node),
                Op::Subgroup(Subgroup::Publish | Subgroup::Release) => (self.root, node),
                Op::Write { array, number } => (self.stored(array, number), node),
                Op::Read { array, number } => (node, self.stored(array, number)),
                _ => (node, node),
            };
            self.needs[user].push(used);
            nested.iter().for_each(|nested| self.add_region(nested, node, nodes));
        }
    }

    fn reached(&self) -> Vec<bool> {
        let (mut is_reached, mut open) = (std::vec![false; self.needs.len()], std::vec![self.root]);
        while let Some(node) = open.pop() {
            if !core::mem::replace(&mut is_reached[node], true) {
                open.extend(&self.needs[node]);
            }
        }
        is_reached
    }
}

/// Keeps the values after the first `skipped` whose counterpart in `by` is live.
fn retain_live(values: &mut Values, skipped: usize, by: &[Value], is_live: &[bool]) {
    let kept = by.iter().map(|value| value.local().is_some_and(|local| is_live[local]));
    let mut kept = core::iter::repeat_n(true, skipped).chain(kept);
    values.retain(|_| kept.next() == Some(true));
}

/// `is_kept` has an entry for each statement, in order.
fn sweep(region: &mut Region, is_live: &[bool], is_kept: &mut dyn Iterator<Item = bool>) {
    let Region { parameters, statements, .. } = region;
    statements.retain_mut(|Statement { op, inputs, results, region: nested }| {
        let keeps = is_kept.next() == Some(true);
        match (*op, nested) {
            (_, Some(nested)) => {
                sweep(nested, is_live, is_kept);
                let all = results.clone();
                retain_live(inputs, matches!(op, Op::If { .. }).into(), &all, is_live);
                for values in [results, &mut nested.parameters, &mut nested.results] {
                    retain_live(values, 0, &all, is_live);
                }
            }
            (Op::While, _) => retain_live(inputs, 1, parameters, is_live),
            (Op::Gather { .. }, _) => {
                let is_dead = |result: &&mut Value| result.local().is_some_and(|n| !is_live[n]);
                for result in results.iter_mut().filter(is_dead) {
                    *result = Value::Literal(result.ty(), 0);
                }
            }
            _ => {}
        }
        keeps
    });
}
