//! Writing the statements of a function, and copying those of another.

use core::mem::{replace, take};
use std::boxed::Box;
use std::vec::Vec;

use super::{Arithmetic, Function, Op, Region, Statement, Type, Value, Values};
use crate::number::operation::{Binary, Comparison, Logic};

/// What stands for each local of the function that is being copied.
pub struct Renaming(Vec<Option<Value>>);

impl Renaming {
    pub fn new(locals: u32) -> Self {
        Self(std::vec![None; locals as usize])
    }

    /// A value that has not been renamed stands for itself.
    pub fn get(&self, value: Value) -> Value {
        value.local().and_then(|local| *self.0.get(local)?).unwrap_or(value)
    }

    pub fn all(&self, values: &[Value]) -> Values {
        values.iter().map(|&value| self.get(value)).collect()
    }

    pub fn set(&mut self, old: &[Value], new: &[Value]) {
        for (old, &new) in old.iter().zip(new) {
            old.local().into_iter().for_each(|local| self.0[local] = Some(new));
        }
    }
}

/// Appends statements to the innermost open region of one function.
#[derive(Default)]
pub struct Builder {
    pub locals: u32,
    pub statements: Vec<Statement>,
}

impl Builder {
    /// Starts a builder whose locals do not collide with those of `function`.
    pub fn within(function: &Function) -> Self {
        Self { locals: function.locals, statements: Vec::new() }
    }

    pub fn local(&mut self, ty: Type) -> Value {
        self.locals += 1;
        Value::Local(ty, self.locals - 1)
    }

    /// Returns a new local of the type of each value.
    pub fn locals_like(&mut self, values: &[Value]) -> Values {
        values.iter().map(|value| self.local(value.ty())).collect()
    }

    pub fn push(
        &mut self,
        op: Op,
        inputs: &[Value],
        types: impl IntoIterator<Item = Type>,
    ) -> Values {
        let results: Values = types.into_iter().map(|ty| self.local(ty)).collect();
        let inputs = Values::from_slice(inputs);
        self.statements.push(Statement { op, inputs, results: results.clone(), region: None });
        results
    }

    /// Appends an `If` or a `Loop`.
    pub fn push_nested(&mut self, op: Op, inputs: &[Value], region: Region) -> Values {
        let (results, inputs) = (self.locals_like(&region.results), Values::from_slice(inputs));
        let region = Some(Box::new(region));
        self.statements.push(Statement { op, inputs, results: results.clone(), region });
        results
    }

    /// Starts a region, and returns what [`close`](Self::close) takes.
    pub fn open(&mut self) -> Vec<Statement> {
        take(&mut self.statements)
    }

    pub fn close(&mut self, outer: Vec<Statement>, parameters: Values, results: Values) -> Region {
        Region { parameters, statements: replace(&mut self.statements, outer), results }
    }

    /// Ends the outermost region.
    pub fn finish(mut self, parameters: Values, results: Values) -> Function {
        Function { body: self.close(Vec::new(), parameters, results), locals: self.locals }
    }

    /// Appends a copy of a statement, with locals of its own.
    pub fn copy(&mut self, statement: &Statement, renaming: &mut Renaming) {
        let inputs = renaming.all(&statement.inputs);
        let results = match &statement.region {
            Some(region) => {
                let region = self.copy_region(region, renaming);
                self.push_nested(statement.op, &inputs, region)
            }
            None => self.push_like(statement.op, &inputs, &statement.results),
        };
        renaming.set(&statement.results, &results);
    }

    pub fn copy_region(&mut self, region: &Region, renaming: &mut Renaming) -> Region {
        let (outer, parameters) = (self.open(), self.locals_like(&region.parameters));
        renaming.set(&region.parameters, &parameters);
        region.statements.iter().for_each(|statement| self.copy(statement, renaming));
        self.close(outer, parameters, renaming.all(&region.results))
    }

    /// Appends a statement whose results are like `model`'s: of its types, and unused where they are.
    pub fn push_like(&mut self, op: Op, inputs: &[Value], model: &[Value]) -> Values {
        let like = |&value: &Value| value.local().map_or(value, |_| self.local(value.ty()));
        let (results, inputs): (Values, _) = (model.iter().map(like).collect(), inputs.into());
        self.statements.push(Statement { op, inputs, results: results.clone(), region: None });
        results
    }

    pub fn compute(&mut self, op: Arithmetic, ty: Type, inputs: &[Value]) -> Value {
        self.push(Op::Arithmetic(op), inputs, [ty])[0]
    }

    pub fn binary(&mut self, op: Binary, a: Value, b: Value) -> Value {
        self.compute(Arithmetic::Binary(op), a.ty(), &[a, b])
    }

    /// Adds a constant to an integer.
    pub fn offset(&mut self, a: Value, by: usize) -> Value {
        self.binary(Binary::Add, a, Value::Literal(a.ty(), by as u64))
    }

    pub fn compare(&mut self, comparison: Comparison, a: Value, b: Value) -> Value {
        self.compute(Arithmetic::Compare(comparison), Type::Truth, &[a, b])
    }

    pub fn convert(&mut self, a: Value, ty: Type) -> Value {
        self.compute(Arithmetic::Convert, ty, &[a])
    }

    pub fn logic(&mut self, logic: Logic, a: Value, b: Value) -> Value {
        self.compute(Arithmetic::Logic(logic), Type::Truth, &[a, b])
    }

    pub fn not(&mut self, mask: Value) -> Value {
        self.logic(Logic::Xor, mask, Value::TRUE)
    }

    /// Gives `if_less` where `a < b`, and else `otherwise`.
    pub fn select_less(&mut self, [a, b]: [Value; 2], if_less: Value, otherwise: Value) -> Value {
        let is_less = self.compare(Comparison::Less, a, b);
        self.compute(Arithmetic::Select, if_less.ty(), &[is_less, if_less, otherwise])
    }

    /// Leaves the innermost loop with `results`, unless `mask` is set.
    pub fn continue_while(&mut self, mask: Value, results: &[Value]) {
        self.push(Op::While, &[&[mask], results].concat(), []);
    }
}
