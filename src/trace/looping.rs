//! A loop in a recording.
//!
//! The variables that a loop changes are known only at its end, but each needs a parameter from its
//! start. So the body is recorded again, with a parameter for each that the passes so far have found,
//! until a pass finds no more. That is nearly always the second.

use super::branch::Branch;
use super::recording::{Changes, Recording, edit};
use super::{Source, Symbol, Tracer};
use crate::ir::{Op, Type, Value, Values};
use crate::number::{LaneMask, Lanes, Likelihood, Mask, Number, Plan};

type Truth = LaneMask<Tracer>;

/// Each pass finds a variable, so only ones that move in memory could need more. The recording then fails.
const MOST_PASSES: u32 = 1 << 14;
/// The states before those of the variables: the iterations so far, and whether the element has come to the test.
const OWN_STATES: usize = 2;

pub struct Looping {
    pub iteration: Lanes<u32, Tracer>,
    /// The lanes that come to the test.
    pub survivors: Truth,
    entry: Truth,
    plan: Plan<Tracer>,
    /// The arm that holds one iteration of an unrolled loop.
    arm: Option<Branch>,
    /// `None` if the loop is unrolled.
    passes: Option<Passes>,
}

struct Passes {
    number: u32,
    /// The locals, the arrays and the failures that were recorded before the loop.
    before: (u32, usize, usize),
    /// Whether an outer loop is in its first pass, whose recording is dropped anyway.
    is_provisional: bool,
    carried: Changes,
    /// The scope and the parameters of the present pass.
    scope: u64,
    states: Values,
}

impl Looping {
    pub fn open(entry: Truth, plan: Plan<Tracer>) -> Self {
        let passes =
            plan.unrolled.map_or_else(|| edit(|recording| Some(Passes::new(recording))), |_| None);
        let mut looping =
            Self { iteration: 0.into(), survivors: entry, entry, plan, arm: None, passes };
        looping.start_pass();
        looping
    }

    fn start_pass(&mut self) {
        let own = self.passes.as_mut().and_then(|passes| edit(|recording| passes.start(recording)));
        own.into_iter().for_each(|own| self.show(own));
    }

    fn show(&mut self, [iteration, has_survived]: [Source; OWN_STATES]) {
        self.iteration = Lanes(Symbol::new(iteration));
        if self.plan.has_exit {
            self.survivors = LaneMask(Symbol::new(has_survived));
        }
    }

    pub fn open_iteration(&mut self, condition: impl FnOnce() -> Truth) -> Option<Truth> {
        if self.passes.is_none() {
            (self.iteration.0.literal()? < self.plan.unrolled?).then_some(())?;
        }
        let has_more = self.plan.count.map_or(Truth::TRUE, |count| self.iteration.cmplt(count));
        let goes_on = self.survivors & condition() & has_more;
        let Some(passes) = &self.passes else {
            let (inner, arm) = Branch::open(goes_on, Likelihood::Usual);
            self.arm = Some(arm);
            return inner;
        };
        edit(|recording| passes.test(recording, goes_on.0.source())).map(|()| Truth::TRUE)
    }

    pub fn close_iteration(&mut self, mask: Truth) -> bool {
        let Some(passes) = &mut self.passes else {
            let reached = self.arm.take().map_or(mask, |arm| arm.close(mask));
            self.iteration += 1;
            if self.plan.has_exit {
                self.survivors = reached;
            }
            return true;
        };
        let op = Op::Loop { bound: self.plan.count.and_then(|count| count.0.literal()) };
        let survival = [self.entry, mask].map(|mask| mask.0.source());
        match edit(|recording| passes.end(recording, op, survival)) {
            Some(Some(own)) => self.show(own),
            Some(None) => {
                self.start_pass();
                return true;
            }
            None => {}
        }
        false
    }
}

impl Passes {
    fn new(Recording { frame, program, .. }: &mut Recording) -> Self {
        let is_provisional = frame.first_pass.is_some();
        frame.first_pass.get_or_insert(false);
        let before = (frame.builder.locals, program.arrays.len(), program.failures.len());
        Self {
            number: 0,
            before,
            is_provisional,
            carried: Changes::default(),
            scope: 0,
            states: Values::new(),
        }
    }

    fn start(&mut self, recording: &mut Recording) -> Option<[Source; OWN_STATES]> {
        self.number += 1;
        (self.number <= MOST_PASSES).then_some(())?;
        recording.program.arrays.truncate(self.before.1);
        recording.program.failures.truncate(self.before.2);
        let types = [Type::U32, Type::Truth]
            .into_iter()
            .chain(self.carried.all.iter().map(|change| change.place.1));
        self.states = types.map(|ty| recording.frame.builder.local(ty)).collect();
        for (change, &state) in self.carried.all.iter().zip(&self.states[OWN_STATES..]) {
            // This is the outer scope, so that the next change counts as one to an outer variable.
            recording.versions[change.latest] = recording.scoped(state);
        }
        self.scope = recording.open_scope();
        Some([0, 1].map(|own| recording.scoped(self.states[own])))
    }

    /// Records the `While`. The test may have changed some variables.
    fn test(&self, recording: &mut Recording, goes_on: Source) -> Option<()> {
        let (goes_on, mut results) = (recording.current(goes_on)?, self.states.clone());
        for change in &recording.frame.scopes.last()?.changes.all {
            if let Some(&position) = self.carried.by_place.get(&change.place) {
                results[OWN_STATES + position] = recording.versions[change.latest].value;
            }
        }
        recording.frame.builder.continue_while(goes_on, &results);
        Some(())
    }

    /// Records the `Loop` and returns its own results, unless another pass is needed. `survival` is the
    /// lanes that start the loop, and those that end an iteration.
    fn end(
        &mut self,
        recording: &mut Recording,
        op: Op,
        [entry, reached]: [Source; 2],
    ) -> Option<Option<[Source; OWN_STATES]>> {
        let mut next = Values::from_slice(&[
            recording.frame.builder.offset(self.states[0], 1),
            recording.current(reached)?,
        ]);
        let (mut body, changes, _) = recording.close_scope(self.scope)?;
        for change in changes {
            // A variable that started as one of the loop's own locals was declared within the loop.
            let is_outer = recording
                .current(change.before)?
                .local()
                .is_none_or(|n| n < self.before.0 as usize);
            if is_outer || self.carried.by_place.contains_key(&change.place) {
                self.carried.add(change);
            }
        }
        let is_complete = OWN_STATES + self.carried.all.len() == self.states.len();
        let first_pass = &mut recording.frame.first_pass;
        if self.is_provisional {
            *first_pass = first_pass.map(|skipped| skipped || !is_complete);
        } else if first_pass.take() == Some(true) || !is_complete {
            return Some(None);
        }
        let mut first =
            Values::from_slice(&[Value::Literal(Type::U32, 0), recording.current(entry)?]);
        for change in &self.carried.all {
            first.push(recording.current(change.before)?);
            next.push(recording.versions[change.latest].value);
        }
        // After a provisional pass the parameters may be too few, but any results will do.
        (body.parameters, body.results) = (self.states.clone(), next);
        let results = recording.frame.builder.push_nested(op, &first, body);
        for (&change, &last) in self.carried.all.iter().zip(&results[OWN_STATES..]) {
            recording.hand_on(change, last);
        }
        Some(Some([0, 1].map(|own| recording.scoped(results[own]))))
    }
}
