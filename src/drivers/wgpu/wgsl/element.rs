//! The function that loads one element's operands, runs the body and stores.

use std::format;
use std::string::String;
use std::vec::Vec;

use super::arguments::{self, START};
use super::arithmetic::{extended, name, type_name, unpacked};
use super::failure;
use super::statements::{Context, declare};
use super::text::{Text, emit, list};
use crate::ir::{Input, Output, Value};

/// Declares a struct in which a function returns these values.
pub fn declare_results(text: &mut Text, own_name: &str, values: impl Iterator<Item = Value>) {
    let field = |(number, value): (usize, Value)| format!("r{number}: {}", type_name(value.ty()));
    emit!(text, "struct {own_name} {{ {} }}", list(values.enumerate().map(field)));
}

/// It takes the element's position in the launch, and returns a reduction's terms.
pub fn print(text: &mut Text, context: &Context<'_>) {
    let program = context.program;
    if program.reduction.is_some() {
        declare_results(text, "Terms", program.terms());
    }
    emit!(text, "fn element(position: u32) {}{{", program.reduction.map_or("", |_| "-> Terms "));
    emit!(text, "let index = u64_add({START}, vec2(position, 0u));");
    failure::declare(text, program);
    context.arrays.declare(text, program, context.threads, context.elements_per_block);
    load(text, context);
    context.region(text, &program.main.body, &[]);
    store(text, context);
    if program.can_fail() {
        failure::report(text, program);
    }
    if program.reduction.is_some() {
        emit!(text, "return Terms({});", list(program.terms().map(name)));
    }
    emit!(text, "}}");
}

fn load(text: &mut Text, context: &Context<'_>) {
    let program = context.program;
    let mut loads = std::vec![Vec::new(); program.bindings.len()];
    for (input, parameter) in program.parameters() {
        let words: String = match input {
            Input::Load { binding, component } => {
                declare(text, &[parameter]);
                let part = program.bindings[binding as usize].components[component as usize];
                loads[binding as usize].push((part, name(parameter)));
                continue;
            }
            Input::Uniform(position) => arguments::uniform(program, position as usize),
            Input::Len(binding) => format!("vec2({}, 0u)", arguments::extent(binding as usize)[1]),
            Input::Index => "index".into(),
        };
        let ty = parameter.ty();
        emit!(text, "let {} = {};", name(parameter), extended(ty, &unpacked(ty, &words)));
    }
    for (binding, wanted) in (0..).zip(loads).filter(|(_, wanted)| !wanted.is_empty()) {
        context.accessor(binding).load(text, "index.x", &wanted);
    }
}

fn store(text: &mut Text, context: &Context<'_>) {
    let program = context.program;
    let mut stores = std::vec![Vec::new(); program.bindings.len()];
    for (output, value) in program.results() {
        if let Output::Store { binding, component } = output {
            let part = program.bindings[binding as usize].components[component as usize];
            stores[binding as usize].push((part, name(value)));
        }
    }
    for (binding, values) in (0..).zip(stores).filter(|(_, values)| !values.is_empty()) {
        let own = context.accessor(binding);
        emit!(text, "{{");
        if let Some(start) = context.staging.start(binding, context.threads) {
            emit!(text, "let start = {start};");
            (0..)
                .zip(own.words(&values))
                .for_each(|(at, word)| emit!(text, "staged[start + {at}u] = {word};"));
        } else {
            emit!(text, "let at = index.x;");
            own.store(text, &values);
        }
        emit!(text, "}}");
    }
}
