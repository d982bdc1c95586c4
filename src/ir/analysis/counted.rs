//! Finding the loops that count, whose early iterations need no test and can be unrolled.
//!
//! An *induction variable* here is an integer that grows by one each iteration, from a uniform start.
//! Before such a loop, a kernel works out for how many iterations every one stays below its bounds.

use std::vec::Vec;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Arithmetic, Input, Op, Program, Region, Statement, Type, Value};
use crate::number::operation::{Binary, Comparison, Logic};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Variation {
    /// The same for every element and iteration.
    Uniform,
    /// Uniform, and computed from the length of a table.
    Length,
    Varying,
}

/// How each local of a main function varies.
pub struct Variations(Vec<Variation>);

impl Variations {
    pub fn new(program: &Program) -> Self {
        let mut all = Self(std::vec![Variation::Varying; program.main.locals as usize]);
        for (input, parameter) in program.parameters() {
            match input {
                Input::Uniform(_) => all.set(parameter, Variation::Uniform),
                Input::Len(_) => all.set(parameter, Variation::Length),
                Input::Load { .. } | Input::Index => {}
            }
        }
        for statement in program.main.body.walk() {
            if let Op::Arithmetic(_) = statement.op {
                let inputs = statement.inputs.iter().map(|&input| all.of(input));
                all.set(statement.results[0], inputs.max().unwrap_or(Variation::Uniform));
            }
        }
        all
    }

    fn set(&mut self, value: Value, variation: Variation) {
        value.local().into_iter().for_each(|local| self.0[local] = variation);
    }

    fn of(&self, value: Value) -> Variation {
        value.local().map_or(Variation::Uniform, |local| self.0[local])
    }

    fn is_uniform(&self, value: Value) -> bool {
        self.of(value) != Variation::Varying
    }
}

/// A comparison whose result is known while `variable < bound`.
pub struct Fact {
    pub comparison: Value,
    pub result: bool,
    pub variable: Value,
    pub bound: Value,
}

/// An innermost loop that ends at a uniform bound, if not before.
pub struct CountedLoop<'a> {
    pub body: &'a Region,
    /// The statements whose first values can be computed before the loop.
    pub hoisted: Vec<&'a Statement>,
    pub induction_variables: Vec<Value>,
    pub facts: Vec<Fact>,
    /// The gathers whose index is an induction variable.
    pub sequential_gathers: Vec<&'a Statement>,
    /// If nothing but the count ends it: the masks from before it, without which an element skips it.
    pub entry: Option<Vec<Value>>,
    /// Whether iterations can be rolled back, and so may run on the assumption that all is usual.
    pub can_speculate: bool,
}

impl<'a> CountedLoop<'a> {
    pub fn new(looped: &'a Statement, variations: &Variations) -> Option<Self> {
        let body = looped.region.as_deref().filter(|_| matches!(looped.op, Op::Loop { .. }))?;
        let is_write = |op| matches!(op, Op::Write { .. });
        // After the unrolled iterations the test runs again, so it must do nothing.
        let tests = body.statements.iter().rposition(|statement| statement.op == Op::While)?;
        let test = Region { statements: body.statements[..tests].into(), ..Region::default() };
        if test.has(is_write) || body.has(|op| matches!(op, Op::Put { .. })) {
            return None;
        }
        let definitions: FxHashMap<Value, &Statement> =
            body.walk().flat_map(|inner| inner.results.iter().map(move |&v| (v, inner))).collect();
        let induction_variables = induction_variables(looped, body, &definitions, variations);
        let counts = |value: &Value| induction_variables.contains(value);
        let conditions = conjuncts(body, &definitions);

        let fact = |statement: &Statement| {
            let (
                Op::Arithmetic(Arithmetic::Compare(Comparison::Less | Comparison::LessOrEqual)),
                &[a, b],
            ) = (statement.op, &statement.inputs[..])
            else {
                return None;
            };
            let (result, variable, bound) = if counts(&a) { (true, a, b) } else { (false, b, a) };
            let comparison = statement.results[0];
            // Any other comparison may turn early, and would end the unrolled iterations there.
            let is_lasting = match variations.of(bound) {
                Variation::Uniform => result && conditions.contains(&comparison),
                variation => variation == Variation::Length,
            };
            (counts(&variable) && is_lasting).then_some(Fact {
                comparison,
                result,
                variable,
                bound,
            })
        };
        let facts: Vec<_> = body.walk().filter_map(fact).collect();
        let is_sure =
            |mask: &Value| facts.iter().any(|fact| fact.comparison == *mask && fact.result);
        conditions.iter().any(is_sure).then_some(())?;

        let entry: Vec<_> = conditions.iter().copied().filter(|mask| !is_sure(mask)).collect();
        let is_outer = |mask| !definitions.contains_key(mask) && !body.parameters.contains(mask);
        let ends_by_count = entry.iter().all(is_outer);
        // An element that skips the loop still runs its test, and must keep a failure there.
        let can_speculate =
            ends_by_count && !test.has(|op| matches!(op, Op::Fail(_))) && !body.has(is_write);
        let is_hoisted = |statement: &&Statement| match (statement.op, &statement.results[..]) {
            (Op::Arithmetic(_), [result]) => counts(result) || variations.is_uniform(*result),
            _ => false,
        };
        let is_sequential =
            |inner: &&Statement| matches!(inner.op, Op::Gather { .. }) && counts(&inner.inputs[0]);
        let counted = Self {
            body,
            hoisted: body.walk().filter(is_hoisted).collect(),
            sequential_gathers: body.usual_path().filter(is_sequential).collect(),
            entry: ends_by_count.then_some(entry),
            induction_variables,
            facts,
            can_speculate,
        };
        let is_innermost =
            !counted.repeated().iter().any(|inner| matches!(inner.op, Op::Loop { .. }));
        is_innermost.then_some(counted)
    }

    /// Lists the statements that unrolling repeats.
    pub fn repeated(&self) -> Vec<&'a Statement> {
        if self.can_speculate {
            self.body.usual_path().collect()
        } else {
            self.body.walk().collect()
        }
    }
}

/// Returns the masks whose `and` keeps a loop going.
fn conjuncts(body: &Region, definitions: &FxHashMap<Value, &Statement>) -> Vec<Value> {
    let tests = body.statements.iter().filter(|statement| statement.op == Op::While);
    let mut open: Vec<Value> = tests.map(|test| test.inputs[0]).collect();
    let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
    while let Some(mask) = open.pop() {
        match definitions.get(&mask) {
            _ if !seen.insert(mask) => {}
            Some(and) if and.op == Op::Arithmetic(Arithmetic::Logic(Logic::And)) => {
                open.extend_from_slice(&and.inputs);
            }
            _ => found.push(mask),
        }
    }
    found
}

fn induction_variables(
    looped: &Statement,
    body: &Region,
    definitions: &FxHashMap<Value, &Statement>,
    variations: &Variations,
) -> Vec<Value> {
    const ADD: Op = Op::Arithmetic(Arithmetic::Binary(Binary::Add));
    let is_wide_integer = |ty: Type| !ty.is_float() && ty.size() >= 4;
    let mut found = Vec::new();
    for ((&state, next), &first) in body.parameters.iter().zip(&body.results).zip(&looped.inputs) {
        let step = [state, Value::Literal(state.ty(), 1)];
        let steps =
            definitions.get(next).is_some_and(|add| add.op == ADD && add.inputs[..] == step);
        if steps && is_wide_integer(state.ty()) && variations.is_uniform(first) {
            found.push(state);
        }
    }
    for Statement { op, inputs, results, .. } in body.walk() {
        let is_shifted = |a, b| found.contains(a) && variations.is_uniform(b);
        let counts = match (*op, &inputs[..]) {
            (Op::Arithmetic(Arithmetic::Convert), [a]) => found.contains(a),
            (ADD, [a, b]) => is_shifted(a, *b) || is_shifted(b, *a),
            _ => false,
        };
        if counts && is_wide_integer(results[0].ty()) {
            found.push(results[0]);
        }
    }
    found
}
