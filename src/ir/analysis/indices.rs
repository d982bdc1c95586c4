//! What decides the indices that a program logs.

use std::collections::BTreeMap;
use std::vec::Vec;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Arithmetic, Input, Op, Program, Statement, Type, Value};
use crate::number::operation::Binary;

impl Program {
    /// Returns a program that only puts into this table, and cannot fail. Gives `None` if it needs a loop,
    /// which might then never end.
    pub fn only_putting(&self, binding: u32) -> Option<Self> {
        let mut only = Self { spreads_puts: true, ..self.clone() };
        only.retain_outputs(|_, _| false);
        only.retain_puts(&|other| other == binding);
        only.main.body.retain(&|op| !matches!(op, Op::Fail(_)));
        only.simplify();
        let is_loop = |op| matches!(op, Op::Loop { .. });
        let loops =
            only.functions.iter().chain([&only.main]).any(|function| function.body.has(is_loop));
        (!loops).then_some(only)
    }

    /// Tests whether the indices that it logs in this table are a stencil: those of any two elements that
    /// do not fail differ by one number, modulo 2^32. `len` is the uniform that stands for an index out of range.
    pub fn logs_a_stencil(&self, binding: u32, len: u32) -> bool {
        let mut algebra = Algebra::default();
        for (input, parameter) in self.parameters() {
            let is_uniform = matches!(input, Input::Uniform(_) | Input::Len(_));
            let atom = algebra.atom(Atom::Input(input), is_uniform);
            algebra.values.insert(parameter, atom);
            algebra.shared.extend(is_uniform.then_some(parameter));
        }
        let len = algebra.atom(Atom::Input(Input::Uniform(len)), true);
        let mut indices = Vec::new();
        for statement in &self.main.body.statements {
            algebra.define(statement);
            if statement.op == (Op::Put { binding, fold: None }) {
                let logged = algebra.of(statement.inputs[2]);
                let checked =
                    algebra.choices.get(&logged).filter(|[_, otherwise]| *otherwise == len);
                indices.push(algebra.varying(checked.map_or(&logged, |[index, _]| index)));
            }
        }
        self.puts(binding).is_exact && indices.windows(2).all(|pair| pair[0] == pair[1])
    }
}

/// The coefficient of each product of atoms. For an integer of 32 or 64 bits it gives the value modulo 2^32,
/// and any other value is one atom.
type Polynomial = BTreeMap<Vec<usize>, u32>;

/// A longer one is taken for an atom.
const MOST_TERMS: usize = 64;

/// A value that is not taken apart.
#[derive(PartialEq, Eq, Hash)]
enum Atom {
    Input(Input),
    /// The number of the first local that has it.
    Computed(usize),
}

/// A statement's operation and inputs, with the type and the position of one result.
type Expression = (Op, Vec<Value>, Type, usize);

#[derive(Default)]
struct Algebra {
    values: FxHashMap<Value, Polynomial>,
    atoms: FxHashMap<Atom, usize>,
    /// For each atom, whether all elements share it.
    is_uniform: Vec<bool>,
    /// The locals that they share.
    shared: FxHashSet<Value>,
    /// The first local that has each expression's value. A program may compute that again.
    expressions: FxHashMap<Expression, Value>,
    firsts: FxHashMap<Value, Value>,
    /// The two sides of each selection.
    choices: FxHashMap<Polynomial, [Polynomial; 2]>,
}

impl Algebra {
    fn atom(&mut self, atom: Atom, is_uniform: bool) -> Polynomial {
        let number = *self.atoms.entry(atom).or_insert_with(|| {
            self.is_uniform.push(is_uniform);
            self.is_uniform.len() - 1
        });
        [(std::vec![number], 1)].into()
    }

    fn of(&self, value: Value) -> Polynomial {
        match value {
            Value::Literal(_, bits) => sum([(Vec::new(), bits as u32)]),
            Value::Local(..) => self.values[&value].clone(),
        }
    }

    /// Leaves out the terms that all elements share.
    fn varying(&self, polynomial: &Polynomial) -> Polynomial {
        let varies =
            |(atoms, _): &(Vec<usize>, u32)| atoms.iter().any(|&atom| !self.is_uniform[atom]);
        polynomial.clone().into_iter().filter(varies).collect()
    }

    fn define(&mut self, statement @ Statement { op, inputs, results, .. }: &Statement) {
        let first = |value: &Value| *self.firsts.get(value).unwrap_or(value);
        let same: Vec<_> = inputs.iter().map(first).collect();
        let is_shared = |value: &Value| value.local().is_none() || self.shared.contains(value);
        let is_uniform = op.is_pure() && inputs.iter().all(is_shared);
        for (position, &result) in results.iter().enumerate() {
            let expression = (*op, same.clone(), result.ty(), position);
            let first = match op.is_pure() && result.local().is_some() {
                true => *self.expressions.entry(expression).or_insert(result),
                false => result,
            };
            let Some(number) = first.local() else { continue };
            let expanded = self.expanded(statement).filter(|terms| terms.len() <= MOST_TERMS);
            let polynomial =
                expanded.unwrap_or_else(|| self.atom(Atom::Computed(number), is_uniform));
            if *op == Op::Arithmetic(Arithmetic::Select) {
                self.choices.insert(polynomial.clone(), [self.of(inputs[1]), self.of(inputs[2])]);
            }
            self.firsts.insert(result, first);
            self.values.insert(result, polynomial);
            self.shared.extend(is_uniform.then_some(result));
        }
    }

    fn expanded(&self, Statement { op, inputs, results, .. }: &Statement) -> Option<Polynomial> {
        let Op::Arithmetic(op) = *op else { return None };
        inputs.iter().chain(results).all(|value| value.ty().has_atomics()).then_some(())?;
        let (a, b) = (self.of(inputs[0]), inputs[inputs.len() - 1]);
        let times = |all: Polynomial, by: u32| {
            all.into_iter().map(move |(atoms, n)| (atoms, n.wrapping_mul(by)))
        };
        Some(match op {
            Arithmetic::Convert | Arithmetic::Reinterpret => a,
            Arithmetic::Binary(Binary::Add) => sum(a.into_iter().chain(self.of(b))),
            Arithmetic::Binary(Binary::Sub) => {
                sum(a.into_iter().chain(times(self.of(b), u32::MAX)))
            }
            Arithmetic::Binary(Binary::Shl) => {
                sum(times(a, 1 << b.literal().filter(|&by| by < 32)?))
            }
            Arithmetic::Binary(Binary::Mul) => {
                sum(self.of(b).into_iter().flat_map(|(others, by)| {
                    times(a.clone(), by).map(move |(mut atoms, n)| {
                        atoms.extend(&others);
                        atoms.sort_unstable();
                        (atoms, n)
                    })
                }))
            }
            _ => return None,
        })
    }
}

fn sum(terms: impl IntoIterator<Item = (Vec<usize>, u32)>) -> Polynomial {
    let mut all = Polynomial::new();
    for (atoms, coefficient) in terms {
        let total = all.entry(atoms).or_default();
        *total = total.wrapping_add(coefficient);
    }
    all.retain(|_, coefficient| *coefficient != 0);
    all
}
