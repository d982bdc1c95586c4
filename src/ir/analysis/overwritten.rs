//! Finding the operands that a program replaces without using their old values.
//!
//! `if c { x = a } else { x = b }` is recorded as two selections, which still name the old `x`. So
//! each local gets a truth table of the conditions under which it depends on that value.

use std::vec::Vec;

use rustc_hash::FxHashMap;

use crate::ir::{Arithmetic, Input, Op, Output, Program, Region, Statement, Value};
use crate::number::operation::Logic;

/// One bit for each combination of the first few conditions.
type TruthTable = u128;

impl Program {
    /// Tests whether every element of a binding is stored whole, and nothing depends on what it held.
    pub fn overwrites(&self, binding: u32) -> bool {
        let is_store = |output: &&Output| matches!(output, Output::Store { binding: to, .. } if *to == binding);
        if self.outputs.iter().filter(is_store).count()
            < self.bindings[binding as usize].components.len()
        {
            return false;
        }
        let mut search =
            Search { depends: std::vec![0; self.main.locals as usize], ..Search::default() };
        for (input, parameter) in self.parameters() {
            if matches!(input, Input::Load { binding: from, .. } if from == binding) {
                search.set(parameter, TruthTable::MAX);
            }
        }
        search.region(&self.main.body).is_some() && search.of_any(&self.main.body.results) == 0
    }
}

#[derive(Default)]
struct Search {
    /// When each local depends on the old value.
    depends: Vec<TruthTable>,
    definitions: FxHashMap<Value, (Arithmetic, [Value; 3])>,
    /// When each mask is set, or `None` if that takes more variables than a table has.
    tables: FxHashMap<Value, Option<TruthTable>>,
    variables: u32,
}

impl Search {
    fn of_any(&self, values: &[Value]) -> TruthTable {
        values.iter().filter_map(|value| value.local()).fold(0, |any, n| any | self.depends[n])
    }

    fn set(&mut self, value: Value, table: TruthTable) {
        value.local().into_iter().for_each(|local| self.depends[local] = table);
    }

    /// Gives `None` if the old value may reach anything but a local.
    fn region(&mut self, region: &Region) -> Option<()> {
        for Statement { op, inputs, results, region: nested } in &region.statements {
            nested.iter().try_for_each(|nested| self.region(nested))?;
            match (*op, nested) {
                (Op::Arithmetic(Arithmetic::Select), _) => {
                    self.select(results[0], [inputs[0], inputs[1], inputs[2]]);
                }
                (Op::Arithmetic(_) | Op::Call(_), _) => {
                    if let Op::Arithmetic(logic @ Arithmetic::Logic(_)) = *op {
                        self.definitions
                            .insert(results[0], (logic, [inputs[0], inputs[1], Value::FALSE]));
                    }
                    results.iter().for_each(|&result| self.set(result, self.of_any(inputs)));
                }
                (Op::If { .. }, Some(arm)) if self.of_any(&inputs[..1]) == 0 => {
                    for (k, &result) in results.iter().enumerate() {
                        self.select(result, [inputs[0], arm.results[k], inputs[1 + k]]);
                    }
                }
                _ => {
                    let next = nested.as_ref().map_or(0, |body| self.of_any(&body.results));
                    (self.of_any(inputs) | next == 0).then_some(())?;
                }
            }
        }
        Some(())
    }

    fn select(&mut self, result: Value, inputs @ [mask, a, b]: [Value; 3]) {
        self.definitions.insert(result, (Arithmetic::Select, inputs));
        let mut depends = self.of_any(&inputs);
        if depends != 0
            && let Some(is_set) = self.table(mask)
        {
            depends =
                self.of_any(&[mask]) | is_set & self.of_any(&[a]) | !is_set & self.of_any(&[b]);
        }
        self.set(result, depends);
    }

    fn table(&mut self, mask: Value) -> Option<TruthTable> {
        if let Some(&known) = self.tables.get(&mask) {
            return known;
        }
        let table = self.derive(mask);
        self.tables.insert(mask, table);
        table
    }

    fn derive(&mut self, mask: Value) -> Option<TruthTable> {
        Some(match (mask.literal(), self.definitions.get(&mask).copied()) {
            (Some(0), _) => 0,
            (Some(_), _) => TruthTable::MAX,
            (_, Some((Arithmetic::Logic(logic), [a, b, _]))) => {
                let (a, b) = (self.table(a)?, self.table(b)?);
                match logic {
                    Logic::And => a & b,
                    Logic::Or => a | b,
                    Logic::Xor => a ^ b,
                }
            }
            (_, Some((_, [mask, a, b]))) => {
                let is_set = self.table(mask)?;
                is_set & self.table(a)? | !is_set & self.table(b)?
            }
            _ if self.variables == TruthTable::BITS.ilog2() => return None,
            _ => {
                self.variables += 1;
                // Runs of ones and zeros alternate, twice as long as those of the variable before.
                TruthTable::MAX / ((1 << (1 << (self.variables - 1))) + 1)
            }
        })
    }
}
