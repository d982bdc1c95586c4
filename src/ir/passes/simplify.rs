//! Folding constants, forwarding arrays' items from writes to reads, and dropping repeated and idle operations.

use std::vec::Vec;

use rustc_hash::FxHashMap;

use super::items::Items;
use crate::ir::{
    Arithmetic, Array, Builder, Function, Input, Op, Output, Program, Region, Renaming, Statement,
    Type, Value, Values,
};
use crate::number::operation::{Binary, Logic, Unary};

/// A float or an entry from more locals ago is computed again, which costs less than to keep it in a register.
const MOST_AGE: usize = 1000;

impl Program {
    /// Also removes dead code, and numbers the locals in order.
    pub fn simplify(&mut self) {
        // Only the first pass shows which states a loop leaves as they are.
        for _ in 0..2 {
            self.main = self.main.simplified(&self.arrays);
            self.drop_idle_stores();
            self.remove_dead_code();
        }
        self.remove_dead_functions();
        for function in &mut self.functions {
            *function = function.simplified(&[]);
            function.remove_dead_code();
        }
    }

    fn drop_idle_stores(&mut self) {
        let loaded: FxHashMap<_, _> = self.parameters().collect();
        let changes = |output, value| match output {
            Output::Store { binding, component } => {
                loaded.get(&Input::Load { binding, component }) != Some(&value)
            }
            Output::Term => true,
        };
        // Memory is written in sectors, so part of a whole element costs more than all of it.
        let mut is_stored_whole = std::vec![false; self.bindings.len()];
        for (output, value) in self.results() {
            if let Output::Store { binding, .. } = output {
                is_stored_whole[binding as usize] |=
                    self.bindings[binding as usize].is_aos() && changes(output, value);
            }
        }
        self.retain_outputs(|output, value| {
            matches!(output, Output::Store { binding, .. } if is_stored_whole[binding as usize])
                || changes(output, value)
        });
    }
}

impl Function {
    fn simplified(&self, arrays: &[Array]) -> Self {
        let mut simplifier = Simplifier {
            builder: Builder::default(),
            renaming: Renaming::new(self.locals),
            computed: FxHashMap::default(),
            definitions: FxHashMap::default(),
            truths: FxHashMap::default(),
            learned: Vec::new(),
            items: Items::new(arrays),
        };
        let parameters = simplifier.builder.locals_like(&self.body.parameters);
        simplifier.renaming.set(&self.body.parameters, &parameters);
        let results = simplifier.statements(&self.body, &[]);
        simplifier.builder.finish(parameters, results)
    }
}

/// A pure operation, its inputs, and the type of its first result.
type Expression = (Op, Values, Option<Type>);

/// What holds until the end of the region in which it was learned.
enum Fact {
    Computed(Expression),
    Truth(Value),
}

struct Simplifier<'a> {
    builder: Builder,
    renaming: Renaming,
    computed: FxHashMap<Expression, Values>,
    definitions: FxHashMap<Value, (Arithmetic, Values)>,
    /// The masks whose value is known here, from the `If` or the `While` that tested them.
    truths: FxHashMap<Value, bool>,
    learned: Vec<Fact>,
    items: Items<'a>,
}

impl Simplifier<'_> {
    fn values(&self, old: &[Value]) -> Values {
        let known = |value: Value| match value.ty() {
            Type::Truth => self.truths.get(&value).map_or(value, |&is_set| truth(is_set)),
            _ => value,
        };
        old.iter().map(|&value| known(self.renaming.get(value))).collect()
    }

    /// Appends the statements of a region, and returns its results. A loop's drops the `invariant` states.
    fn statements(&mut self, region: &Region, invariant: &[bool]) -> Values {
        for statement in &region.statements {
            let results = self.statement(statement, invariant);
            self.renaming.set(&statement.results, &results);
        }
        self.values(&region.results)
    }

    fn statement(&mut self, statement: &Statement, invariant: &[bool]) -> Values {
        let (op, inputs) = (statement.op, self.values(&statement.inputs));
        let types = statement.results.iter().map(|result| result.ty());
        match (op, statement.region.as_deref()) {
            (Op::If { .. }, Some(arm)) => self.branch(op, &inputs, arm),
            (_, Some(body)) => self.repeat(op, &inputs, body),
            (Op::Arithmetic(op), _) => {
                Values::from_elem(self.arithmetic(op, statement.results[0].ty(), &inputs), 1)
            }
            _ if op.is_pure() => self.expression(op, inputs, types),
            (Op::Put { .. } | Op::Fail(_), _) if inputs[0] == Value::FALSE => Values::new(),
            (Op::Fail(_), _) => {
                // Only an element's first failure counts, so a second check of one mask is idle.
                let check = (Op::Fail(0), inputs[..1].into(), None);
                if !self.computed.contains_key(&check) {
                    self.builder.push(op, &inputs, []);
                    self.learn(check, Values::new());
                }
                Values::new()
            }
            (Op::Read { array, number }, _) => {
                let item = (op, self.items.name((array, number), inputs[0]), None);
                self.computed.get(&item).cloned().unwrap_or_else(|| {
                    let value = self.builder.push(op, &inputs, types);
                    self.learn(item, value.clone());
                    value
                })
            }
            (Op::Write { array, number }, _) => {
                self.items.write((array, number), Some(inputs[0]));
                let name = self.items.name((array, number), inputs[0]);
                self.learn((Op::Read { array, number }, name, None), inputs[1..].into());
                self.builder.push(op, &inputs, types)
            }
            (Op::While, _) => {
                if inputs[0] != Value::TRUE {
                    self.builder.continue_while(inputs[0], &varying(&inputs[1..], invariant));
                    self.assume(inputs[0], true);
                }
                Values::new()
            }
            _ => self.builder.push(op, &inputs, types),
        }
    }

    fn assume(&mut self, mask: Value, is_set: bool) {
        if mask.local().is_none() || self.truths.contains_key(&mask) {
            return;
        }
        self.truths.insert(mask, is_set);
        self.learned.push(Fact::Truth(mask));
        if let Some(negated) = self.negated(mask) {
            self.assume(negated, !is_set);
        }
    }

    /// Builds a region, and then forgets what holds only within it.
    fn nested(&mut self, parameters: Values, build: impl FnOnce(&mut Self) -> Values) -> Region {
        let (outer, learned) = (self.builder.open(), self.learned.len());
        let results = build(self);
        for fact in self.learned.drain(learned..) {
            match fact {
                Fact::Computed(expression) => drop(self.computed.remove(&expression)),
                Fact::Truth(mask) => drop(self.truths.remove(&mask)),
            }
        }
        self.builder.close(outer, parameters, results)
    }

    fn branch(&mut self, op: Op, inputs: &[Value], arm: &Region) -> Values {
        match inputs[0].literal() {
            Some(0) => return inputs[1..].into(),
            Some(_) => return self.statements(arm, &[]),
            None => {}
        }
        let arm = self.nested(Values::new(), |this| {
            this.assume(inputs[0], true);
            this.statements(arm, &[])
        });
        let taken = arm.results.clone();
        let mut results = self.builder.push_nested(op, inputs, arm);
        for ((result, taken), &skipped) in results.iter_mut().zip(taken).zip(&inputs[1..]) {
            if taken == skipped {
                *result = taken;
            } else if [taken, skipped] == [Value::TRUE, Value::FALSE] {
                *result = inputs[0];
            }
        }
        results
    }

    fn repeat(&mut self, op: Op, inputs: &[Value], body: &Region) -> Values {
        let exits = || body.statements.iter().filter(|statement| statement.op == Op::While);
        let stays = |(k, &state): (usize, &Value)| {
            body.results[k] == state && exits().all(|exit| exit.inputs[1 + k] == state)
        };
        let invariant: Vec<bool> = body.parameters.iter().enumerate().map(stays).collect();
        let with_invariant = |varying: &[Value]| -> Values {
            let mut varying = varying.iter();
            let state = |(input, &stays)| if stays { Some(input) } else { varying.next() };
            inputs.iter().zip(&invariant).filter_map(state).copied().collect()
        };
        for statement in body.walk() {
            if let Op::Write { array, number } = statement.op {
                self.items.write((array, number), None);
            }
        }
        let first = varying(inputs, &invariant);
        let parameters = self.builder.locals_like(&first);
        self.renaming.set(&body.parameters, &with_invariant(&parameters));
        let body =
            self.nested(parameters, |this| varying(&this.statements(body, &invariant), &invariant));
        with_invariant(&self.builder.push_nested(op, &first, body))
    }

    fn expression(&mut self, op: Op, inputs: Values, types: impl Iterator<Item = Type>) -> Values {
        let mut types = types.peekable();
        let expression = (op, inputs, types.peek().copied());
        let is_recent = |value: &Value| {
            let is_data = value.ty().is_float() || matches!(op, Op::Gather { .. });
            !is_data || value.local().is_none_or(|n| self.builder.locals as usize - n < MOST_AGE)
        };
        if let Some(earlier) =
            self.computed.get(&expression).filter(|all| all.iter().all(is_recent))
        {
            return earlier.clone();
        }
        let results = self.builder.push(op, &expression.1, types);
        self.learn(expression, results.clone());
        results
    }

    fn learn(&mut self, expression: Expression, results: Values) {
        self.computed.insert(expression.clone(), results);
        self.learned.push(Fact::Computed(expression));
    }

    fn arithmetic(&mut self, op: Arithmetic, ty: Type, inputs: &[Value]) -> Value {
        let mut inputs = Values::from_slice(inputs);
        if op.commutes() {
            // A literal goes second, where the rules look for it.
            inputs.sort_by_key(|input| input.local().unwrap_or(usize::MAX));
        }
        if let Some(simpler) = op.fold(ty, &inputs).or_else(|| self.by_identity(op, ty, &inputs)) {
            return simpler;
        }
        let result = self.expression(Op::Arithmetic(op), inputs.clone(), [ty].into_iter())[0];
        self.definitions.insert(result, (op, inputs));
        result
    }

    /// Returns the input of the operation `op`, if that is what gives `value`.
    fn input_of(&self, value: Value, op: Arithmetic) -> Option<Value> {
        self.definitions.get(&value).filter(|(own, _)| *own == op).map(|(_, inputs)| inputs[0])
    }

    /// Returns the mask whose opposite this one is.
    fn negated(&self, mask: Value) -> Option<Value> {
        let (op, inputs) = self.definitions.get(&mask)?;
        (*op == Arithmetic::Logic(Logic::Xor) && inputs[1] == Value::TRUE).then_some(inputs[0])
    }

    fn by_identity(&mut self, op: Arithmetic, ty: Type, inputs: &[Value]) -> Option<Value> {
        use Arithmetic::{Convert, Reinterpret, Select};
        match (op, inputs) {
            (Arithmetic::Binary(binary), &[a, b]) => self.by_algebra(binary, a, b),
            (Arithmetic::Unary(Unary::Neg | Unary::Not), &[a]) => self.input_of(a, op),
            (Convert | Reinterpret, &[a]) if a.ty() == ty => Some(a),
            (Reinterpret, &[a]) => Some(self.arithmetic(op, ty, &[self.input_of(a, op)?])),
            (Select, &[_, a, b]) if a == b => Some(a),
            (Select, &[mask, a, b]) => Some(if mask.literal()? != 0 { a } else { b }),
            (Arithmetic::Logic(logic), &[a, b]) => match (logic, b.literal()? != 0) {
                (Logic::And, true) | (Logic::Or | Logic::Xor, false) => Some(a),
                (Logic::And, false) | (Logic::Or, true) => Some(b),
                (Logic::Xor, true) => self.negated(a),
            },
            _ => None,
        }
    }

    fn by_algebra(&mut self, op: Binary, a: Value, b: Value) -> Option<Value> {
        const NEG: Arithmetic = Arithmetic::Unary(Unary::Neg);
        let ty = a.ty();
        let is = |number: f64| b == Value::Literal(ty, ty.bits_of(number));
        let (op, inputs) = match op {
            // Adding a float's positive zero is not idle: it turns -0 into 0.
            Binary::Add if is(-0.0) => return Some(a),
            Binary::Sub | Binary::Shl | Binary::Shr if is(0.0) => return Some(a),
            Binary::Logic(Logic::Or | Logic::Xor) if is(0.0) => return Some(a),
            Binary::Mul | Binary::Div if is(1.0) => return Some(a),
            Binary::Mul if ty.is_float() && is(-1.0) => {
                return Some(self.arithmetic(NEG, ty, &[a]));
            }
            Binary::Add => match (self.input_of(a, NEG), self.input_of(b, NEG)) {
                (_, Some(b)) => (Binary::Sub, [a, b]),
                (a, None) => (Binary::Sub, [b, a?]),
            },
            Binary::Sub => (Binary::Add, [a, self.input_of(b, NEG)?]),
            _ => return None,
        };
        Some(self.arithmetic(Arithmetic::Binary(op), ty, &inputs))
    }
}

const fn truth(is_set: bool) -> Value {
    if is_set { Value::TRUE } else { Value::FALSE }
}

fn varying(states: &[Value], invariant: &[bool]) -> Values {
    states.iter().zip(invariant).filter(|(_, stays)| !**stays).map(|(&state, _)| state).collect()
}
