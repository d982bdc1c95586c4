//! Running a program, one element at a time.

use core::ops::ControlFlow::{self, Break, Continue};
use std::vec::Vec;

use smallvec::SmallVec;

use super::memory::{bound_contents, load, store, write_number};
use crate::batch::message::Details;
use crate::fuse::reduce::{ACCUMULATORS, Fold, TILE};
use crate::ir::{
    Function, Input, Op, Output, Program, Reduction, Region, Report, Statement, Subgroup, Type,
    Value, from_bits, to_bits, with_number,
};
use crate::number::Primitive;
use crate::number::operation::Binary;
use crate::runtime::Launch;

type Bits = SmallVec<[u64; 8]>;

/// Does what the program's kernel would, with a tile for each block. Returns the lowest element's failure.
pub fn evaluate(program: &Program, launch: &Launch<'_>) -> Option<Report> {
    let zeros = |len: u32, numbers: usize| std::vec![0; len as usize * numbers];
    let arrays = program
        .arrays
        .iter()
        .map(|array| array.contents.clone().unwrap_or_else(|| zeros(array.len, array.types.len())));
    let mut machine = Machine {
        program,
        launch,
        arrays: arrays.collect(),
        locals: zeros(program.main.locals, 1),
    };
    let (mut lowest, mut rows) = (None, Vec::new());
    for start in launch.elements.clone().step_by(TILE) {
        let mut columns = std::vec![Vec::new(); program.terms().count()];
        for element in start..launch.elements.end.min(start + TILE) {
            if let Break(Exit::Failed(failure, details)) = machine.run(element, &mut columns) {
                lowest = lowest.or(Some(Report { element, failure, details }));
            }
        }
        for ((column, term), reduction) in
            columns.iter().zip(program.terms()).zip(program.reduction.iter().cycle())
        {
            rows.push(
                with_number!(term.ty(), T => to_bits(tile_total::<T>(reduction.fold, column))),
            );
        }
    }
    if let Some(reduction) = program.reduction {
        leave_totals(program, reduction, launch, rows);
    }
    lowest
}

fn leave_totals(
    program: &Program,
    Reduction { fold, merges }: Reduction,
    launch: &Launch<'_>,
    mut rows: Vec<u64>,
) {
    let width = program.terms().count();
    if merges {
        let total = |(column, term): (_, Value)| {
            term.ty().total(fold).merge_rows(fold, &rows, column, width)
        };
        rows = program.terms().enumerate().map(total).collect();
    }
    let (mut bytes, first) = (bound_contents(&launch.totals), launch.elements.start / TILE * width);
    for (at, total) in (first..).zip(rows) {
        write_number(&mut bytes, launch.totals.extent.offset + 8 * at, Type::U64, total);
    }
}

fn tile_total<T: Primitive>(fold: Fold, terms: &[u64]) -> T {
    let mut totals = [fold.identity(); ACCUMULATORS];
    for (index, &bits) in terms.iter().enumerate() {
        totals[index % ACCUMULATORS] = fold.combine(totals[index % ACCUMULATORS], from_bits(bits));
    }
    fold.accumulators(totals)
}

/// Why a region was left early.
enum Exit {
    /// Its loop ends with these results.
    Loop(Bits),
    Failed(usize, [u64; Details::MOST]),
}

struct Machine<'a> {
    program: &'a Program,
    launch: &'a Launch<'a>,
    arrays: Vec<Vec<u64>>,
    /// Those of the function that is running.
    locals: Vec<u64>,
}

impl Machine<'_> {
    fn run(&mut self, element: usize, columns: &mut [Vec<u64>]) -> ControlFlow<Exit> {
        let (program @ Program { bindings, .. }, Launch { bound, uniforms, .. }) =
            (self.program, self.launch);
        for (input, parameter) in program.parameters() {
            let bits = match input {
                Input::Load { binding: n, component } => {
                    load(&bindings[n as usize], &bound[n as usize], element, component as usize)
                }
                Input::Uniform(position) => uniforms[position as usize],
                Input::Len(binding) => bound[binding as usize].extent.len as u64,
                Input::Index => element as u64,
            };
            self.set(&[parameter], &[bits]);
        }
        let (results, mut columns) = (self.region(&program.main.body)?, columns.iter_mut());
        for (&output, bits) in program.outputs.iter().zip(results) {
            match output {
                Output::Store { binding: n, component } => {
                    store(
                        &bindings[n as usize],
                        &bound[n as usize],
                        element,
                        component as usize,
                        bits,
                    );
                }
                Output::Term => columns.next().expect("each term has a column").push(bits),
            }
        }
        Continue(())
    }

    fn get(&self, value: Value) -> u64 {
        match value {
            Value::Literal(_, bits) => bits,
            Value::Local(_, number) => self.locals[number as usize],
        }
    }

    fn all(&self, values: &[Value]) -> Bits {
        values.iter().map(|&value| self.get(value)).collect()
    }

    fn set(&mut self, values: &[Value], bits: &[u64]) {
        for (value, &bits) in values.iter().zip(bits) {
            value.local().into_iter().for_each(|local| self.locals[local] = bits);
        }
    }

    fn region(&mut self, region: &Region) -> ControlFlow<Exit, Bits> {
        for statement in &region.statements {
            // Most statements are these, and an unoptimized build would spend its time on their lists.
            if let (Op::Arithmetic(op), &[Value::Local(ty, result)]) =
                (statement.op, statement.results.as_slice())
            {
                let inputs = statement.inputs.as_slice();
                let (a, b, c) = (inputs[0], inputs[inputs.len() / 2], inputs[inputs.len() - 1]);
                self.locals[result as usize] =
                    op.apply(a.ty(), ty, [self.get(a), self.get(b), self.get(c)]);
            } else {
                let results = self.statement(statement)?;
                self.set(&statement.results, &results);
            }
        }
        Continue(self.all(&region.results))
    }

    fn statement(&mut self, statement: &Statement) -> ControlFlow<Exit, Bits> {
        let (Program { bindings, arrays, functions, .. }, bound) =
            (self.program, self.launch.bound);
        let (inputs, mut results) = (self.all(&statement.inputs), Bits::new());
        let slot = |array: u32, number: u32| {
            let array = &arrays[array as usize];
            inputs[0].min(u64::from(array.len) - 1) as usize * array.types.len() + number as usize
        };
        match (statement.op, statement.region.as_deref()) {
            (Op::If { .. }, Some(arm)) if inputs[0] != 0 => return self.region(arm),
            (Op::If { .. }, _) => results.extend_from_slice(&inputs[1..]),
            (Op::Loop { .. }, Some(body)) => return self.repeat(body, inputs),
            (Op::While, _) if inputs[0] == 0 => return Break(Exit::Loop(inputs[1..].into())),
            (Op::Call(callee), _) => return self.call(&functions[callee as usize], &inputs),
            (Op::Gather { binding: n, checked }, _) => {
                let (table, bound) = (&bindings[n as usize], &bound[n as usize]);
                let exists = inputs[0] < bound.extent.len as u64;
                assert!(exists || checked, "a gather with no check is out of range");
                let component =
                    |c| if exists { load(table, bound, inputs[0] as usize, c) } else { 0 };
                results.extend((0..table.components.len()).map(component));
            }
            (Op::Put { binding: n, fold }, _)
                if inputs[0] != 0 && inputs[1] < bound[n as usize].extent.len as u64 =>
            {
                let (table, bound, at) =
                    (&bindings[n as usize], &bound[n as usize], inputs[1] as usize);
                let combined = |((component, ty), &bits): ((usize, Type), &u64)| {
                    let Some(fold) = fold else { return bits };
                    let old = load(table, bound, at, component);
                    with_number!(ty, T => match fold {
                        Fold::Sum => to_bits(T::binary(Binary::Add, from_bits(old), from_bits(bits))),
                        _ => to_bits(fold.combine::<T>(from_bits(old), from_bits(bits))),
                    })
                };
                // Storing the first component clears the others.
                let new: Bits = table.types().enumerate().zip(&inputs[2..]).map(combined).collect();
                (0..)
                    .zip(new)
                    .for_each(|(component, bits)| store(table, bound, at, component, bits));
            }
            (Op::Read { array, number }, _) => {
                results.push(self.arrays[array as usize][slot(array, number)])
            }
            (Op::Write { array, number }, _) => {
                self.arrays[array as usize][slot(array, number)] = inputs[1]
            }
            (Op::Fail(failure), _) if inputs[0] != 0 => {
                let details = core::array::from_fn(|n| inputs.get(1 + n).copied().unwrap_or(0));
                return Break(Exit::Failed(failure as usize, details));
            }
            // An element runs alone here, so it reaches no other operation of a subgroup.
            (Op::Subgroup(Subgroup::IsConverged), _) => results.push(0),
            _ => {}
        }
        Continue(results)
    }

    fn repeat(&mut self, body: &Region, mut states: Bits) -> ControlFlow<Exit, Bits> {
        loop {
            self.set(&body.parameters, &states);
            states = match self.region(body) {
                Break(Exit::Loop(results)) => return Continue(results),
                other => other?,
            };
        }
    }

    fn call(&mut self, function: &Function, arguments: &[u64]) -> ControlFlow<Exit, Bits> {
        let caller = core::mem::replace(&mut self.locals, std::vec![0; function.locals as usize]);
        self.set(&function.body.parameters, arguments);
        let results = self.region(&function.body);
        self.locals = caller;
        results
    }
}
