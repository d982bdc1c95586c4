//! A formula's loop in a recording.
//!
//! The variables that a loop changes are known only at its end, but they need a `State` from its
//! start. So the body is recorded again, with a `State` for each that the passes so far have found,
//! until a pass finds no more. That is nearly always the second.

use std::vec::Vec;

use super::recording::{Change, Changes, Recording, Version, edit};
use super::variables::Branch;
use super::{NodeRef, Op, Source, Symbol, Tracer, Type, record};
use crate::formula::Plan;
use crate::number::{LaneMask, Lanes, Mask, Number};

type Truth = LaneMask<Tracer>;

/// Each pass finds a variable, so only ones that move in memory could need more. The recording then fails.
const MOST_PASSES: u32 = 1 << 14;

pub struct Looping {
    pub iteration: Lanes<u32, Tracer>,
    /// The lanes that come to the test.
    pub survivors: Truth,
    entry: Truth,
    plan: Plan<Tracer>,
    /// The arm that holds the body, if one does.
    arm: Option<Branch>,
    /// `None` if the loop is unrolled.
    passes: Option<Passes>,
}

struct Passes {
    number: u32,
    /// The length of the recording before the loop.
    start: usize,
    /// Whether an outer loop is in its first pass, whose recording is dropped anyway.
    is_provisional: bool,
    /// A loop keeps nothing of what its test does, so a test that acts moves into the body.
    tests_in_body: bool,
    carried: Changes,
    pass: Option<Pass>,
}

struct Pass {
    looped: NodeRef,
    scope: u64,
    /// The length of the recording after the `Head`.
    head: usize,
    /// Whether the thread has come to the test.
    has_survived: NodeRef,
    /// One for each carried variable.
    states: Vec<NodeRef>,
    has_acting_test: bool,
}

impl Looping {
    pub fn open(entry: Truth, plan: Plan<Tracer>) -> Self {
        let mut looping =
            Self { iteration: 0.into(), survivors: entry, entry, plan, arm: None, passes: None };
        if plan.unrolled.is_none() {
            looping.passes = edit(|recording| {
                let is_provisional = recording.first_pass.is_some();
                recording.first_pass.get_or_insert(false);
                let (start, carried) = (recording.nodes.len(), Changes::default());
                Some(Passes {
                    number: 0,
                    start,
                    is_provisional,
                    tests_in_body: false,
                    carried,
                    pass: None,
                })
            });
            looping.start_pass();
        }
        looping
    }

    fn start_pass(&mut self) {
        let Some(passes) = &mut self.passes else { return };
        passes.pass = edit(|recording| passes.start_pass(recording, self.entry.0.truth_source()));
        let Some(pass) = &passes.pass else { return };
        let has_survived = LaneMask(Symbol::Node(pass.has_survived));
        self.iteration = Lanes(Symbol::Node(pass.looped));
        self.survivors = if self.plan.has_exit { has_survived } else { self.entry };
        if passes.tests_in_body {
            Self::test(pass, has_survived);
            self.survivors = Truth::TRUE;
        }
    }

    fn test(pass: &Pass, goes_on: Truth) {
        record(Op::While, Type::Truth, &[Source::Node(pass.looped), goes_on.0.truth_source()]);
    }

    pub fn open_iteration(&mut self, condition: Truth) -> Option<Truth> {
        let has_more = self.plan.count.map_or(Truth::TRUE, |count| self.iteration.cmplt(count));
        let goes_on = self.survivors & condition & has_more;
        match &mut self.passes {
            Some(passes) if !passes.tests_in_body => {
                let pass = passes.pass.as_mut()?;
                pass.has_acting_test =
                    edit(|recording| Some(has_acted(recording, pass, &passes.carried)))?;
                Self::test(pass, goes_on);
                Some(Truth::TRUE)
            }
            Some(_) => {
                // The loop must still be closed if the arm is skipped.
                let (inner, arm) = Branch::open(goes_on);
                self.arm = Some(arm);
                inner.or(Some(Truth::FALSE))
            }
            None => {
                (self.iteration.0.literal()? < self.plan.unrolled?).then_some(())?;
                let (inner, arm) = Branch::open(goes_on);
                self.arm = Some(arm);
                inner
            }
        }
    }

    pub fn close_iteration(&mut self, mask: Truth) -> bool {
        let reached = self.arm.take().map_or(mask, |arm| arm.close(mask));
        let Some(passes) = &mut self.passes else {
            self.iteration += 1;
            if self.plan.has_exit {
                self.survivors = reached;
            }
            return true;
        };
        let is_final = edit(|recording| passes.end_pass(recording, reached.0.truth_source()));
        if is_final == Some(false) {
            self.start_pass();
        }
        is_final == Some(false)
    }
}

/// Whether the loop's test has changed a carried variable or memory.
fn has_acted(recording: &Recording, pass: &Pass, carried: &Changes) -> bool {
    let is_carried = |change: &Change| {
        let known = carried.by_place.get(&change.place);
        known.is_some_and(|&known| recording.version(carried.all[known].latest) == change.before)
    };
    recording.changes.last().is_some_and(|(_, changes)| changes.all.iter().any(is_carried))
        || recording.nodes[pass.head..]
            .iter()
            .any(|node| matches!(node.op, Op::Write(_) | Op::Advance))
}

impl Passes {
    fn start_pass(&mut self, recording: &mut Recording, entry: Source) -> Option<Pass> {
        self.number += 1;
        (self.number <= MOST_PASSES).then_some(())?;
        recording.nodes.truncate(self.start);
        let looped = recording.operate(Op::Loop, Type::U32, &[])?;
        let mut state =
            |ty, first| recording.operate(Op::State, ty, &[Source::Node(looped), first]);
        let has_survived = state(Type::Truth, entry)?;
        let states: Option<Vec<_>> =
            self.carried.all.iter().map(|change| state(change.place.1, change.before)).collect();
        let (states, scope) = (states?, recording.open_region());
        for (change, &state) in self.carried.all.iter().zip(&states) {
            // This is the outer scope, so that the next change counts as one to an outer variable.
            recording.versions[change.latest] =
                Version { scope: looped.scope, value: Source::Node(state) };
        }
        recording.operate(Op::Head(None), Type::Truth, &[Source::Node(looped)])?;
        let head = recording.nodes.len();
        Some(Pass { looped, scope, head, has_survived, states, has_acting_test: false })
    }

    /// Says whether the loop is complete.
    fn end_pass(&mut self, recording: &mut Recording, reached: Source) -> Option<bool> {
        let Pass { looped, scope, has_survived, states, has_acting_test, .. } = self.pass.take()?;
        let reached = recording.current(reached)?;
        for change in recording.close_region(scope)? {
            // A variable that started as one of this pass's own nodes was declared within the loop.
            let before = recording.current(change.before)?;
            let is_outer = !matches!(before, Source::Node(node) if node.id as usize >= self.start);
            if is_outer || self.carried.by_place.contains_key(&change.place) {
                self.carried.note(change);
            }
        }
        let mut is_complete = self.carried.all.len() == states.len() && !has_acting_test;
        self.tests_in_body |= has_acting_test;
        if self.is_provisional {
            recording.first_pass = recording.first_pass.map(|skipped| skipped || !is_complete);
        } else {
            is_complete &= recording.first_pass.take() != Some(true);
            if !is_complete {
                return Some(false);
            }
        }
        let values = self.carried.all.iter().map(|change| recording.versions[change.latest].value);
        let values: Vec<_> = values.collect();
        for (state, value) in states.iter().zip(values).chain([(&has_survived, reached)]) {
            let (ty, value) = (recording.nodes[state.id as usize].ty, recording.node_of(value)?);
            recording.push(Op::Next, ty, [state.id, value, 0])?;
        }
        recording.operate(Op::Repeat, Type::Truth, &[Source::Node(looped)])?;
        for (position, &change) in self.carried.all.iter().enumerate() {
            // In a provisional pass, any value that is no literal will do.
            let last = match states.get(position) {
                Some(&state) => state,
                None => recording.operate(
                    Op::State,
                    change.place.1,
                    &[Source::Node(looped), change.before],
                )?,
            };
            recording.hand_on(change, Source::Node(last))?;
        }
        Some(true)
    }
}
