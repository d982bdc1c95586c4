//! A shader's text, line by line.

use core::fmt::{Arguments, Write};
use std::string::String;

#[derive(Default)]
pub struct Text {
    pub lines: String,
    depth: usize,
}

impl Text {
    /// Indents it by the braces that are open.
    pub fn line(&mut self, line: Arguments<'_>) {
        let line = std::fmt::format(line);
        self.depth -= usize::from(line.starts_with('}'));
        writeln!(self.lines, "{:1$}{line}", "", 4 * self.depth).expect("a string takes any text");
        self.depth += usize::from(line.ends_with('{'));
    }
}

macro_rules! emit {
    ($text:expr, $($line:tt)+) => { $text.line(format_args!($($line)+)) };
}
pub(super) use emit;

/// Joins items with commas.
pub fn list(items: impl IntoIterator<Item = String>) -> String {
    std::vec::Vec::from_iter(items).join(", ")
}
