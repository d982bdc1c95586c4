//! Checking that a program is well formed: scopes, types, and what may stand where.

use std::string::String;
use std::vec::Vec;

use super::{Function, Input, Op, Output, Program, Region, Statement, Subgroup, Type, Value};

fn types(values: &[Value]) -> Vec<Type> {
    values.iter().map(|value| value.ty()).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Local {
    Undefined,
    InScope(Type),
    OutOfScope,
}

struct Verifier<'a> {
    program: &'a Program,
    /// The functions that this one may call.
    callees: &'a [Function],
    is_main: bool,
    locals: Vec<Local>,
}

impl Program {
    /// Says what is wrong with it, if anything. That is a fault of the tracer or of a pass.
    pub fn verify(&self) -> Result<(), String> {
        let all = self.functions.iter().chain([&self.main]);
        for (number, function) in all.enumerate() {
            let mut verifier = Verifier {
                program: self,
                callees: &self.functions[..number],
                is_main: number == self.functions.len(),
                locals: std::vec![Local::Undefined; function.locals as usize],
            };
            verifier.region(&function.body, false)?;
        }
        self.has_valid_interface().then_some(()).ok_or("main does not fit its bindings".into())
    }

    fn has_valid_interface(&self) -> bool {
        let component = |binding: u32, component: u32| {
            let binding = self.bindings.get(binding as usize).filter(|binding| !binding.is_table);
            Some(binding?.components.get(component as usize)?.ty)
        };
        let is_table =
            |binding: u32| self.bindings.get(binding as usize).is_some_and(|b| b.is_table);
        self.inputs.len() == self.main.body.parameters.len()
            && self.outputs.len() == self.main.body.results.len()
            && self.parameters().all(|(input, value)| match input {
                Input::Load { binding, component: c } => component(binding, c) == Some(value.ty()),
                Input::Uniform(position) => position < self.uniforms,
                Input::Len(binding) => is_table(binding) && value.ty() == Type::U64,
                Input::Index => [Type::U32, Type::U64].contains(&value.ty()),
            })
            && self.results().all(|(output, value)| match output {
                Output::Store { binding, component: c } => {
                    component(binding, c) == Some(value.ty())
                }
                Output::Term => self.reduction.is_some(),
            })
    }
}

impl Verifier<'_> {
    fn define(&mut self, values: &[Value]) -> Result<(), String> {
        for value in values {
            match value.local().map(|local| self.locals.get_mut(local)) {
                Some(Some(local @ Local::Undefined)) => *local = Local::InScope(value.ty()),
                Some(_) => return Err(std::format!("{value} is defined twice, or has no number")),
                None => {}
            }
        }
        Ok(())
    }

    fn use_all(&self, values: &[Value]) -> Result<(), String> {
        let is_missing = |value: &&Value| {
            value.local().is_some_and(|n| self.locals.get(n) != Some(&Local::InScope(value.ty())))
        };
        let missing = values.iter().find(is_missing);
        missing.map_or(Ok(()), |value| {
            Err(std::format!("no {value}: {} is in scope", value.ty().name()))
        })
    }

    fn region(&mut self, region: &Region, is_loop: bool) -> Result<(), String> {
        self.define(&region.parameters)?;
        let states = is_loop.then(|| types(&region.parameters));
        for statement in &region.statements {
            self.use_all(&statement.inputs)?;
            if self.is_well_typed(statement, states.as_deref()) != Some(true) {
                return Err(std::format!("`{statement}` has wrong types, or may not stand there"));
            }
            if let Some(nested) = &statement.region {
                self.region(nested, matches!(statement.op, Op::Loop { .. }))?;
            }
            self.define(&statement.results)?;
        }
        self.use_all(&region.results)?;
        let defined = region.statements.iter().flat_map(|statement| &statement.results);
        for local in defined.chain(&region.parameters).filter_map(|value| value.local()) {
            self.locals[local] = Local::OutOfScope;
        }
        Ok(())
    }

    /// `states` are those of the loop in whose region it stands.
    fn is_well_typed(&self, statement: &Statement, states: Option<&[Type]>) -> Option<bool> {
        use Type::Truth;
        let Program { bindings, arrays, failures, .. } = self.program;
        let (inputs, results) = (&types(&statement.inputs)[..], &types(&statement.results)[..]);
        let table = |binding: u32| bindings.get(binding as usize).filter(|table| table.is_table);
        let number = |array: u32, n: u32| arrays.get(array as usize)?.types.get(n as usize);
        let maps = |region: &Region, from: &[Type], to: &[Type]| {
            types(&region.parameters) == from && types(&region.results) == to
        };
        Some(match (statement.op, inputs, results, statement.region.as_deref()) {
            (Op::Arithmetic(op), _, &[result], None) => op.accepts(inputs, result),
            (Op::Call(callee), _, _, None) => {
                maps(&self.callees.get(callee as usize)?.body, inputs, results)
            }
            (Op::If { .. }, [Truth, rest @ ..], _, Some(arm)) => {
                rest == results && maps(arm, &[], results)
            }
            (Op::Loop { .. }, _, _, Some(body)) => inputs == results && maps(body, inputs, results),
            (Op::While, [Truth, rest @ ..], [], None) => rest == states?,
            _ if !self.is_main => false,
            (Op::LeaveIfFailed, [], [], None) => states.is_some(),
            (Op::Gather { binding, .. }, [Type::U64], _, None) => {
                table(binding)?.types().eq(results.iter().copied())
            }
            (Op::Put { binding, fold }, [Truth, Type::U64, parts @ ..], [], None) => {
                table(binding)?.types().eq(parts.iter().copied())
                    && (fold.is_none() || parts.iter().all(|ty| ty.has_atomics()))
            }
            (Op::Read { array, number: n }, [Type::U32], [ty], None) => number(array, n)? == ty,
            (Op::Write { array, number: n }, [Type::U32, ty], [], None) => {
                number(array, n)? == ty && arrays[array as usize].contents.is_none()
            }
            (Op::Fail(failure), [Truth, details @ ..], [], None) => {
                failures.get(failure as usize)?.details.iter().map(|(_, ty)| ty).eq(details)
            }
            (Op::Subgroup(op), _, _, None) => matches!(
                (op, inputs, results),
                (Subgroup::IsConverged, [Truth], [Truth])
                    | (Subgroup::Lane, [], [Type::U32])
                    | (Subgroup::AnyFailed, [], [Truth])
                    | (Subgroup::Publish, [_, ..], [])
                    | (Subgroup::Fetch(_), [Type::U32], [_, ..])
                    | (Subgroup::Release, [], [])
            ),
            _ => false,
        })
    }
}

#[cfg(test)]
mod tests {
    use std::string::ToString;

    use super::*;
    use crate::ir::{Builder, Values};
    use crate::number::operation::{Binary, Comparison};

    /// Counts up to the element's index, and doubles that where it is above 3.
    fn sample() -> Program {
        let mut builder = Builder::default();
        let [index, count] = [(); 2].map(|()| builder.local(Type::U32));
        let outer = builder.open();
        let goes_on = builder.compare(Comparison::Less, count, index);
        builder.continue_while(goes_on, &[count]);
        let next = builder.offset(count, 1);
        let body = builder.close(outer, [count][..].into(), [next][..].into());
        let last =
            builder.push_nested(Op::Loop { bound: None }, &[Value::Literal(Type::U32, 0)], body)[0];
        let is_large = builder.compare(Comparison::Less, Value::Literal(Type::U32, 3), last);
        let outer = builder.open();
        let doubled = builder.binary(Binary::Add, last, last);
        let arm = builder.close(outer, Values::new(), [doubled][..].into());
        builder.push_nested(Op::If { is_rare: false }, &[is_large, last], arm);
        let main = builder.finish([index][..].into(), Values::new());
        Program { inputs: std::vec![Input::Index], main, ..Program::default() }
    }

    #[test]
    fn a_dump_shows_the_nesting() {
        let lines = [
            "%0 <- index",
            "main |%0: u32| {",
            "    %4: u32 = loop(0) |%1: u32| {",
            "        %2: bool = less(%1, %0)",
            "        while(%2, %1)",
            "        %3: u32 = add(%1, 1)",
            "        yield(%3)",
            "    }",
            "    %5: bool = less(3, %4)",
            "    %7: u32 = if(%5, %4) {",
            "        %6: u32 = add(%4, %4)",
            "        yield(%6)",
            "    }",
            "    yield()",
            "}",
        ];
        assert_eq!(sample().to_string().lines().collect::<Vec<_>>(), lines);
    }

    #[test]
    fn each_kind_of_fault_is_named() {
        assert_eq!(sample().verify(), Ok(()));
        let verdict = |damage: fn(&mut Vec<Statement>)| {
            let mut program = sample();
            damage(&mut program.main.body.statements);
            program.verify().unwrap_err()
        };
        let escaped = verdict(|all| all[1].inputs[1] = Value::Local(Type::U32, 3));
        assert_eq!(escaped, "no %3: u32 is in scope");
        assert!(verdict(|all| all.swap(0, 1)).contains("no %4"));
        assert!(verdict(|all| all.push(all[1].clone())).contains("%5 is defined twice"));
        assert!(verdict(|all| all[1].inputs[0] = Value::TRUE).contains("less(true, %4)"));
        assert!(verdict(|all| all[2].inputs.truncate(1)).contains("if(%5)"));
        let stray = verdict(|all| {
            let inputs = [Value::TRUE][..].into();
            all.push(Statement { op: Op::While, inputs, results: Values::new(), region: None });
        });
        assert!(stray.contains("while(true)"));
        assert!(Program { inputs: std::vec![Input::Uniform(0)], ..sample() }.verify().is_err());
    }
}
