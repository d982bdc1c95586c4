//! The statements of a function.

use std::format;
use std::string::String;
use std::vec::Vec;

use super::access::{Accessor, Half};
use super::arithmetic::{name, type_name};
use super::arrays::Arrays;
use super::staging::Staging;
use super::text::{Text, emit, list};
use super::{Methods, arguments, failure};
use crate::ir::{Op, Program, Region, Statement, Value};

pub struct Context<'a> {
    pub program: &'a Program,
    pub methods: Methods,
    pub half: Half,
    pub threads: usize,
    pub elements_per_block: usize,
    pub staging: &'a Staging,
    /// A binding that is never reached has none.
    pub accessors: Vec<Option<Accessor<'a>>>,
    pub arrays: &'a Arrays,
}

pub fn declare(text: &mut Text, variables: &[Value]) {
    for &variable in variables.iter().filter(|value| value.local().is_some()) {
        emit!(text, "var {}: {};", name(variable), type_name(variable.ty()));
    }
}

fn assign(text: &mut Text, variables: &[Value], values: &[Value]) {
    for (&variable, &value) in variables.iter().zip(values) {
        emit!(text, "{} = {};", name(variable), name(value));
    }
}

impl Context<'_> {
    pub fn accessor(&self, binding: u32) -> &Accessor<'_> {
        self.accessors[binding as usize].as_ref().expect("what is reached has a slot")
    }

    /// `exits` are the results of the loop whose region it is.
    pub fn region(&self, text: &mut Text, region: &Region, exits: &[Value]) {
        region.statements.iter().for_each(|statement| self.statement(text, statement, exits));
    }

    fn statement(&self, text: &mut Text, statement: &Statement, exits: &[Value]) {
        let Statement { op, inputs, results, region } = statement;
        match (*op, region) {
            (Op::Arithmetic(op), _) => {
                let value = self.methods.expression_of(op, results[0].ty(), inputs);
                emit!(text, "let {} = {value};", name(results[0]));
            }
            (Op::Call(callee), _) => call(text, callee, inputs, results),
            (Op::Gather { binding, checked }, _) => {
                self.gather(text, binding, (&name(inputs[0]), checked), results);
            }
            (Op::Put { .. }, _) => self.put(text, statement),
            (Op::Read { array, number }, _) => {
                let item = self.arrays.read(self.program, [array, number], &name(inputs[0]));
                emit!(text, "let {} = {item};", name(results[0]));
            }
            (Op::Write { array, number }, _) => {
                self.arrays.write(
                    text,
                    self.program,
                    [array, number],
                    [&name(inputs[0]), &name(inputs[1])],
                );
            }
            (Op::Fail(number), _) => failure::check(text, number, inputs),
            (Op::If { .. }, Some(arm)) => {
                declare(text, results);
                assign(text, results, &inputs[1..]);
                emit!(text, "if {} {{", name(inputs[0]));
                self.region(text, arm, &[]);
                assign(text, results, &arm.results);
                emit!(text, "}}");
            }
            (Op::Loop { .. }, Some(body)) => self.repeat(text, body, inputs, results),
            (Op::While, _) => {
                emit!(text, "if !{} {{", name(inputs[0]));
                assign(text, exits, &inputs[1..]);
                emit!(text, "break;");
                emit!(text, "}}");
            }
            (Op::LeaveIfFailed, _) => emit!(text, "if failure != 0u {{ break; }}"),
            _ => unreachable!("an arm and a loop have a region, and no pass here uses subgroups"),
        }
    }

    fn repeat(&self, text: &mut Text, body: &Region, first: &[Value], results: &[Value]) {
        let carried = |parameter| format!("next_{}", name(parameter));
        declare(text, results);
        for (&parameter, &value) in body.parameters.iter().zip(first) {
            emit!(text, "var {} = {};", carried(parameter), name(value));
        }
        emit!(text, "loop {{");
        for &parameter in &body.parameters {
            emit!(text, "let {} = {};", name(parameter), carried(parameter));
        }
        self.region(text, body, results);
        for (&parameter, &value) in body.parameters.iter().zip(&body.results) {
            emit!(text, "{} = {};", carried(parameter), name(value));
        }
        emit!(text, "}}");
    }

    fn gather(
        &self,
        text: &mut Text,
        binding: u32,
        (index, checked): (&str, bool),
        results: &[Value],
    ) {
        let table = self.accessor(binding);
        let parts = table.binding.components.iter().zip(results);
        let used: Vec<_> = parts.filter(|(_, result)| result.local().is_some()).collect();
        let wanted: Vec<_> = used.iter().map(|&(&part, &result)| (part, name(result))).collect();
        declare(text, results);
        if !checked {
            return table.load(text, &format!("{index}.x"), &wanted);
        }
        for (_, &result) in used {
            assign(text, &[result], &[Value::Literal(result.ty(), 0)]);
        }
        emit!(text, "if {} {{", exists(binding, index));
        table.load(text, &format!("{index}.x"), &wanted);
        emit!(text, "}}");
    }

    fn put(&self, text: &mut Text, Statement { op, inputs, .. }: &Statement) {
        let Op::Put { binding, fold } = *op else { unreachable!("it is a put") };
        let (table, index) = (self.accessor(binding), name(inputs[1]));
        let parts = table.binding.components.iter().copied().zip(inputs[2..].iter().copied());
        emit!(text, "if {} & {} {{", name(inputs[0]), exists(binding, &index));
        emit!(text, "let at = {index}.x;");
        match fold {
            None => {
                table.store(text, &Vec::from_iter(parts.map(|(part, value)| (part, name(value)))))
            }
            Some(fold) => {
                let changes =
                    |&(_, term): &(_, Value)| term.literal() != Some(term.ty().identity(fold));
                for (part, term) in parts.filter(changes) {
                    table.combine(text, (fold, self.half), part, &name(term));
                }
            }
        }
        emit!(text, "}}");
    }
}

fn exists(binding: u32, index: &str) -> String {
    let [_, len, ..] = arguments::extent(binding as usize);
    format!("(({index}.y == 0u) & ({index}.x < {len}))")
}

fn call(text: &mut Text, callee: u32, inputs: &[Value], results: &[Value]) {
    declare(text, results);
    emit!(text, "{{");
    emit!(
        text,
        "let results = function{callee}({});",
        list(inputs.iter().map(|&input| name(input)))
    );
    for (number, &result) in
        results.iter().enumerate().filter(|(_, result)| result.local().is_some())
    {
        emit!(text, "{} = results.r{number};", name(result));
    }
    emit!(text, "}}");
}
