//! A program as text.

use core::fmt::{self, Display, Formatter};

use super::{Arithmetic, Input, Op, Output, Program, Region, Statement, Value};

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Literal(ty, bits) => f.write_str(&ty.describe(bits)),
            Self::Local(_, number) => write!(f, "%{number}"),
        }
    }
}

/// Values that are used, or with `true`, defined.
struct List<'a>(&'a [Value], bool);

impl Display for List<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (position, value) in self.0.iter().enumerate() {
            f.write_str(if position > 0 { ", " } else { "" })?;
            match (self.1, value) {
                (true, Value::Literal(..)) => f.write_str("_"),
                (true, _) => write!(f, "{value}: {}", value.ty().name()),
                (false, _) => value.fmt(f),
            }?;
        }
        Ok(())
    }
}

impl Display for Op {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let name = match *self {
            Self::Arithmetic(Arithmetic::Unary(op)) => std::format!("{op:?}"),
            Self::Arithmetic(Arithmetic::Binary(op)) => std::format!("{op:?}"),
            Self::Arithmetic(Arithmetic::Compare(op)) => std::format!("{op:?}"),
            Self::Arithmetic(Arithmetic::Logic(op)) => std::format!("{op:?}"),
            Self::Arithmetic(op) => std::format!("{op:?}"),
            Self::Subgroup(op) => std::format!("subgroup.{op:?}"),
            Self::Call(function) => std::format!("call function{function}"),
            Self::Gather { binding, checked: true } => std::format!("gather binding{binding}"),
            Self::Gather { binding, .. } => std::format!("gather_unchecked binding{binding}"),
            Self::Put { binding, fold: None } => std::format!("put binding{binding}"),
            Self::Put { binding, fold: Some(fold) } => {
                std::format!("atomic_{fold:?} binding{binding}")
            }
            Self::Read { array, number } => std::format!("read array{array}.{number}"),
            Self::Write { array, number } => std::format!("write array{array}.{number}"),
            Self::Fail(failure) => std::format!("fail failure{failure}"),
            Self::If { is_rare } => if is_rare { "if_rarely" } else { "if" }.into(),
            Self::Loop { bound: Some(bound) } => std::format!("loop at most {bound}"),
            Self::Loop { bound: None } => "loop".into(),
            Self::While => "while".into(),
            Self::LeaveIfFailed => "leave_if_failed".into(),
        };
        f.write_str(&name.to_lowercase())
    }
}

/// Its first line, without what is nested in it.
impl Display for Statement {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.results.is_empty() {
            write!(f, "{} = ", List(&self.results, true))?;
        }
        write!(f, "{}({})", self.op, List(&self.inputs, false))
    }
}

fn write_region(f: &mut Formatter<'_>, region: &Region, depth: usize) -> fmt::Result {
    let (outer, inner) = ("    ".repeat(depth), "    ".repeat(depth + 1));
    if !region.parameters.is_empty() {
        write!(f, " |{}|", List(&region.parameters, true))?;
    }
    writeln!(f, " {{")?;
    for statement in &region.statements {
        write!(f, "{inner}{statement}")?;
        match &statement.region {
            Some(nested) => write_region(f, nested, depth + 1),
            None => writeln!(f),
        }?;
    }
    writeln!(f, "{inner}yield({})\n{outer}}}", List(&region.results, false))
}

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (number, binding) in self.bindings.iter().enumerate() {
            let kind = if binding.is_table { "table" } else { "elements" };
            writeln!(
                f,
                "binding{number}: {kind} of {} bytes, {:?}",
                binding.size, binding.addressing
            )?;
        }
        for (number, array) in self.arrays.iter().enumerate() {
            let kind = if array.contents.is_some() { "constant" } else { "local" };
            writeln!(
                f,
                "array{number}: {} {kind} items of {} numbers",
                array.len,
                array.types.len()
            )?;
        }
        for (number, failure) in self.failures.iter().enumerate() {
            // A message is the user's text, and may have line breaks.
            writeln!(f, "failure{number}: {:?}", std::format!("{}", failure.site))?;
        }
        for (number, function) in self.functions.iter().enumerate() {
            write!(f, "function{number}")?;
            write_region(f, &function.body, 0)?;
        }
        for (input, parameter) in self.parameters() {
            match input {
                Input::Load { binding, component } => {
                    writeln!(f, "{parameter} <- binding{binding}.{component}")
                }
                Input::Uniform(position) => writeln!(f, "{parameter} <- uniform{position}"),
                Input::Len(binding) => writeln!(f, "{parameter} <- len of binding{binding}"),
                Input::Index => writeln!(f, "{parameter} <- index"),
            }?;
        }
        f.write_str("main")?;
        write_region(f, &self.main.body, 0)?;
        for (output, result) in self.results() {
            match (output, self.reduction) {
                (Output::Store { binding, component }, _) => {
                    writeln!(f, "{result} -> binding{binding}.{component}")
                }
                (Output::Term, Some(reduction)) => writeln!(f, "{result} -> {:?}", reduction.fold),
                (Output::Term, None) => writeln!(f, "{result} -> nowhere"),
            }?;
        }
        Ok(())
    }
}
