//! The functions that a kernel calls.

use core::fmt::Write;
use std::string::String;

use super::call::{declaration, load, store};
use super::listing::{Listing, emit};
use super::statements::{Printer, Registers};
use crate::ir::Function;

pub fn print_functions(functions: &[Function]) -> String {
    let mut text = String::new();
    for (number, function) in functions.iter().enumerate() {
        let (listing, registers) = (&mut Listing::default(), &mut Registers::new(function));
        let parameters = registers.define(listing, &function.body.parameters);
        load(listing, "parameters", &parameters);
        Printer { listing, registers, effects: None }.region(&function.body, None);
        let results = registers.all(listing, &function.body.results);
        store(listing, "results", &results);
        emit!(listing, "ret");
        let (results, parameters) =
            (declaration("results", &results), declaration("parameters", &parameters));
        writeln!(text, ".func ({results}) function_{number}({parameters})\n{{\n{listing}}}\n")
            .expect("a string takes any text");
    }
    text
}
