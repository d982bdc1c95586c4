//! Unrolling the early iterations of a counted loop. The loop itself then takes the rest.
//!
//! Several iterations in a row make a *run*. Its sequential gathers need no check, and are issued
//! ahead. It may also speculate that no guard wants its slow path and no check fails, which costs one
//! operation on a mask for each. If that was wrong, the run is rolled back and done again in full.
//!
//! A load costs as much when all threads want one entry as when they differ. So where a whole subgroup
//! starts the loop together, each thread gathers one iteration's entries, and all read them from a
//! *window* in shared memory, which broadcasts.

use std::vec::Vec;

use crate::ir::analysis::{CountedLoop, Variations};
use crate::ir::{
    Builder, Input, Op, Program, Region, Renaming, Statement, Subgroup, Type, Value, Values,
};
use crate::number::operation::{Binary, Comparison, Logic};

const MOST_ITERATIONS: usize = 8;
/// A run has at most this many statements, and loads at most this many bytes ahead.
const MOST_STATEMENTS: usize = 512;
const MOST_BYTES: usize = 128;

impl Program {
    /// Loops get a window if the driver gives the size of its `subgroup`, a power of two from 16 on.
    pub fn unroll(&mut self, subgroup: Option<usize>) {
        let (variations, mut builder) = (Variations::new(self), Builder::within(&self.main));
        let lens: Vec<_> = self.bindings.iter().map(|_| builder.local(Type::U64)).collect();
        for ((binding, table), &len) in (0..).zip(&self.bindings).zip(&lens) {
            if table.is_table {
                self.inputs.push(Input::Len(binding));
                self.main.body.parameters.push(len);
            }
        }
        let renaming = Renaming::new(self.main.locals);
        let mut pass = Pass { builder, renaming, variations, lens, subgroup };
        pass.region(&mut self.main.body);
        self.main.locals = pass.builder.locals;
    }
}

struct Pass {
    builder: Builder,
    renaming: Renaming,
    variations: Variations,
    /// The length of each table.
    lens: Vec<Value>,
    subgroup: Option<usize>,
}

impl Pass {
    fn region(&mut self, region: &mut Region) {
        let outer = self.builder.open();
        for mut statement in core::mem::take(&mut region.statements) {
            let counted = CountedLoop::new(&statement, &self.variations);
            match counted.and_then(|counted| self.early_iterations(&counted, &statement.inputs)) {
                Some(states) => statement.inputs = states,
                None => statement.region.iter_mut().for_each(|nested| self.region(nested)),
            }
            self.builder.statements.push(statement);
        }
        region.statements = core::mem::replace(&mut self.builder.statements, outer);
    }

    /// Returns the states after them, unless the loop is too long to unroll.
    fn early_iterations(&mut self, counted: &CountedLoop<'_>, first: &[Value]) -> Option<Values> {
        let bytes: usize = used_results(counted).map(|entry| entry.ty().size().max(4)).sum();
        let repeated = counted.repeated();
        // Copies of arms overlap no better than iterations do, and crowd the instruction cache.
        let branches = repeated.iter().any(|inner| inner.op == Op::If { is_rare: false });
        let most = if branches { MOST_STATEMENTS / 2 } else { MOST_STATEMENTS };
        let fitting = (most / repeated.len()).min(MOST_BYTES / bytes.max(1));
        let run = 1 << fitting.min(MOST_ITERATIONS).checked_ilog2().filter(|&power| power > 0)?;

        let Self { builder, renaming, lens, subgroup, .. } = self;
        renaming.set(&counted.body.parameters, first);
        counted.hoisted.iter().for_each(|statement| builder.copy(statement, renaming));
        let sure = sure_iterations(builder, renaming, counted, lens);
        let indices =
            counted.sequential_gathers.iter().map(|gather| renaming.get(gather.inputs[0]));
        let mut carried: Values = first.iter().copied().chain(indices).collect();
        carried.push(Value::Literal(Type::U32, 0));

        let mut unroller = Unroller { builder, renaming, counted, sure, exit: Values::new() };
        if let (Some(entry), Some(size), 1..) = (&counted.entry, *subgroup, bytes) {
            // Entries from shared memory need no registers ahead of time, so runs can be longer.
            carried = unroller.through_window(&carried, 2 * run, entry, size);
        }
        carried = unroller.loading_ahead(&carried, run);
        carried.truncate(first.len());
        Some(carried)
    }
}

/// Lists the entries that one iteration's sequential gathers give.
fn used_results<'a>(counted: &'a CountedLoop<'_>) -> impl Iterator<Item = Value> + 'a {
    let results = counted.sequential_gathers.iter().flat_map(|gather| &gather.results);
    results.copied().filter(|result| result.local().is_some())
}

fn table_of(gather: &Statement) -> u32 {
    let Op::Gather { binding, .. } = gather.op else { unreachable!("it is a gather") };
    binding
}

/// Computes a number of iterations in which every fact holds, every sequential gather stays in its
/// table, and no induction variable is negative or wraps.
fn sure_iterations(
    builder: &mut Builder,
    first: &Renaming,
    counted: &CountedLoop<'_>,
    lens: &[Value],
) -> Value {
    let greatest =
        |&variable: &Value| (variable, Value::Literal(Type::U64, variable.ty().bits_of(f64::MAX)));
    let mut bounds: Vec<_> = counted.induction_variables.iter().map(greatest).collect();
    for fact in &counted.facts {
        let (bound, zero) = (first.get(fact.bound), Value::Literal(fact.bound.ty(), 0));
        let at_least_zero = builder.select_less([bound, zero], zero, bound);
        bounds.push((fact.variable, builder.convert(at_least_zero, Type::U64)));
    }
    for gather in &counted.sequential_gathers {
        bounds.push((gather.inputs[0], lens[table_of(gather) as usize]));
    }
    let mut sure = Value::Literal(Type::U64, u32::MAX.into());
    for (variable, bound) in bounds {
        // A negative start becomes larger than its type's bound.
        let start = builder.convert(first.get(variable), Type::U64);
        let start = builder.select_less([start, bound], start, bound);
        let left = builder.binary(Binary::Sub, bound, start);
        sure = builder.select_less([left, sure], left, sure);
    }
    builder.convert(sure, Type::U32)
}

/// Writes loops over runs. They carry the loop's own states, the index of each sequential gather, and
/// the iterations so far.
struct Unroller<'a> {
    builder: &'a mut Builder,
    renaming: &'a mut Renaming,
    counted: &'a CountedLoop<'a>,
    sure: Value,
    /// The results of the innermost new loop, if it ends in the iteration that is being copied.
    exit: Values,
}

impl Unroller<'_> {
    fn state_count(&self) -> usize {
        self.counted.body.parameters.len()
    }

    /// The position of the iterations so far, among the carried values.
    fn done(&self) -> usize {
        self.state_count() + self.counted.sequential_gathers.len()
    }

    fn may_have_failed(&self) -> bool {
        self.counted.body.statements.iter().any(|statement| statement.op == Op::LeaveIfFailed)
    }

    fn nested(
        &mut self,
        op: Op,
        inputs: &[Value],
        build: impl FnOnce(&mut Self, &[Value]) -> Values,
    ) -> Values {
        let is_loop = matches!(op, Op::Loop { .. });
        let parameters = self.builder.locals_like(if is_loop { inputs } else { &[] });
        let outer = self.builder.open();
        let results = build(self, &parameters);
        let region = self.builder.close(outer, parameters, results);
        self.builder.push_nested(op, inputs, region)
    }

    fn only_if(
        &mut self,
        mask: Value,
        otherwise: &[Value],
        build: impl FnOnce(&mut Self) -> Values,
    ) -> Values {
        self.nested(Op::If { is_rare: false }, &[&[mask], otherwise].concat(), |this, _| {
            build(this)
        })
    }

    /// Writes a loop over the whole runs among the sure iterations. `step` writes one.
    fn runs(
        &mut self,
        first: &[Value],
        run: usize,
        step: impl FnOnce(&mut Self, &[Value]) -> Values,
    ) -> Values {
        let whole = Value::Literal(Type::U32, (run as u32).wrapping_neg().into());
        let end = self.builder.binary(Binary::Logic(Logic::And), self.sure, whole);
        self.nested(Op::Loop { bound: None }, first, |this, carried| {
            let has_more = this.builder.compare(Comparison::Less, carried[this.done()], end);
            this.builder.continue_while(has_more, carried);
            step(this, carried)
        })
    }

    /// Issues the sequential gathers at their carried indices plus `offset`, and returns the used results.
    fn gather(&mut self, carried: &[Value], offset: Value, checked: bool) -> Values {
        let mut entries = Values::new();
        for (gather, &index) in
            self.counted.sequential_gathers.iter().zip(&carried[self.state_count()..])
        {
            let index = self.builder.binary(Binary::Add, index, offset);
            let op = Op::Gather { binding: table_of(gather), checked };
            let results = self.builder.push_like(op, &[index], &gather.results);
            entries.extend(results.into_iter().filter(|result| result.local().is_some()));
        }
        entries
    }

    fn loading_ahead(&mut self, first: &[Value], run: usize) -> Values {
        self.runs(first, run, |this, carried| {
            if this.may_have_failed() {
                this.builder.push(Op::LeaveIfFailed, &[], []);
            }
            let offsets = (0..run as u64).map(|offset| Value::Literal(Type::U64, offset));
            let entries: Vec<_> =
                offsets.map(|offset| this.gather(carried, offset, false)).collect();
            this.run(carried, run, &[], |_, iteration| entries[iteration].clone())
        })
    }

    fn through_window(
        &mut self,
        first: &[Value],
        run: usize,
        entry: &[Value],
        size: usize,
    ) -> Values {
        let subgroup = |builder: &mut Builder, op, inputs: &[Value], types: &[Type]| {
            builder.push(Op::Subgroup(op), inputs, types.iter().copied())
        };
        let enters =
            entry.iter().fold(Value::TRUE, |all, &mask| self.builder.logic(Logic::And, all, mask));
        let is_converged =
            subgroup(self.builder, Subgroup::IsConverged, &[enters], &[Type::Truth])[0];
        self.only_if(is_converged, first, |this| {
            let lane = subgroup(this.builder, Subgroup::Lane, &[], &[Type::U32])[0];
            let lane = this.builder.convert(lane, Type::U64);
            let ahead = this.builder.offset(lane, size);
            let fetched = this.gather(first, lane, true);
            let types: Vec<_> = fetched.iter().map(|entry| entry.ty()).collect();
            let mut last = this.runs(&[first, &fetched].concat(), run, |this, carried| {
                let (own, fetched) = carried.split_at(first.len());
                let [zero, last_lane] = [0, size as u64 - 1].map(|n| Value::Literal(Type::U32, n));
                let position =
                    this.builder.binary(Binary::Logic(Logic::And), own[this.done()], last_lane);
                let is_empty = this.builder.compare(Comparison::Equal, position, zero);
                if this.may_have_failed() {
                    // Filling takes the whole subgroup, so all go on without the window once one has failed.
                    let any = |this: &mut Self| {
                        subgroup(this.builder, Subgroup::AnyFailed, &[], &[Type::Truth])
                    };
                    let has_failed = this.only_if(is_empty, &[Value::FALSE], any)[0];
                    let goes_on = this.builder.not(has_failed);
                    this.builder.continue_while(goes_on, carried);
                }
                let fetched = this.only_if(is_empty, fetched, |this| {
                    subgroup(this.builder, Subgroup::Publish, fetched, &[]);
                    this.gather(own, ahead, true)
                });
                let mut next = this.run(carried, run, entry, |builder, iteration| {
                    subgroup(builder, Subgroup::Fetch(iteration as u32), &[position], &types)
                });
                next[first.len()..].copy_from_slice(&fetched);
                next
            });
            subgroup(this.builder, Subgroup::Release, &[], &[]);
            last.truncate(first.len());
            last
        })
    }

    /// Writes one run, and returns the carried values after it. The masks of `set` are known to be so.
    fn run(
        &mut self,
        carried: &[Value],
        run: usize,
        set: &[Value],
        entries: impl Fn(&mut Builder, usize) -> Values,
    ) -> Values {
        let (count, entry_names) =
            (self.state_count(), used_results(self.counted).collect::<Vec<_>>());
        self.renaming.set(set, &std::vec![Value::TRUE; set.len()]);
        let (mut next, mut is_usual) = (Values::from_slice(carried), Value::TRUE);
        for iteration in 0..run {
            self.renaming.set(&entry_names, &entries(self.builder, iteration));
            let states = self.iteration(&next, Some(&mut is_usual));
            next[..count].copy_from_slice(&states);
        }
        if is_usual != Value::TRUE {
            let is_unusual = self.builder.not(is_usual);
            let inputs = [&[is_unusual], &next[..count]].concat();
            let redone = self.nested(Op::If { is_rare: true }, &inputs, |this, _| {
                this.redo(&carried[..count], run)
            });
            next[..count].copy_from_slice(&redone);
        }
        self.renaming.set(set, set);
        for position in count..=self.done() {
            next[position] = self.builder.offset(next[position], run);
        }
        next
    }

    /// Writes a run as a loop that assumes nothing.
    fn redo(&mut self, states: &[Value], run: usize) -> Values {
        let [zero, end] = [0, run as u64].map(|n| Value::Literal(Type::U32, n));
        let first = [states, &[zero]].concat();
        let mut last =
            self.nested(Op::Loop { bound: Some(run as u32) }, &first, |this, carried| {
                let has_more = this.builder.compare(Comparison::Less, carried[states.len()], end);
                this.builder.continue_while(has_more, carried);
                let mut next = this.iteration(carried, None);
                next.push(this.builder.offset(carried[states.len()], 1));
                next
            });
        last.pop();
        last
    }

    /// Copies the loop's body, and returns its next states. Given `is_usual`, this is an iteration of a
    /// run, whose entries have been renamed already.
    fn iteration(&mut self, carried: &[Value], mut is_usual: Option<&mut Value>) -> Values {
        let body = self.counted.body;
        self.renaming.set(&body.parameters, carried);
        self.exit = carried.into();
        body.statements.iter().for_each(|inner| self.statement(inner, is_usual.as_deref_mut()));
        self.renaming.all(&body.results)
    }

    fn statement(&mut self, statement: &Statement, is_usual: Option<&mut Value>) {
        let (CountedLoop { facts, sequential_gathers, can_speculate, .. }, op) =
            (self.counted, statement.op);
        let inputs = self.renaming.all(&statement.inputs);
        if let Some(fact) = facts.iter().find(|fact| statement.results[..] == [fact.comparison]) {
            return self
                .renaming
                .set(&statement.results, &[Value::Literal(Type::Truth, fact.result.into())]);
        }
        match (op, is_usual) {
            (Op::While, _) => self.builder.continue_while(inputs[0], &self.exit),
            (Op::LeaveIfFailed, Some(_)) => {}
            (Op::Gather { .. }, Some(_)) if sequential_gathers.contains(&statement) => {}
            (Op::If { is_rare: true } | Op::Fail(_), Some(is_usual)) if *can_speculate => {
                let is_skipped = self.builder.not(inputs[0]);
                *is_usual = self.builder.logic(Logic::And, *is_usual, is_skipped);
                self.renaming.set(&statement.results, &inputs[1..]);
            }
            (Op::If { .. }, Some(is_usual)) => {
                let (arm, before) =
                    (statement.region.as_deref().expect("it has an arm"), *is_usual);
                let results = self.nested(op, &[&inputs[..], &[before]].concat(), |this, _| {
                    arm.statements.iter().for_each(|inner| this.statement(inner, Some(is_usual)));
                    this.renaming.all(&arm.results).into_iter().chain([*is_usual]).collect()
                });
                *is_usual = if *is_usual == before { before } else { results[results.len() - 1] };
                self.renaming.set(&statement.results, &results);
            }
            _ => self.builder.copy(statement, self.renaming),
        }
    }
}
