//! Recording a function once, however often it is called.

use core::mem::replace;

use super::recording::{Frame, edit};
use super::variables::{numbers_of, rewrite};
use super::{Source, Tracer};
use crate::ir::passes::intern;
use crate::ir::{Op, Values};
use crate::number::Value;

#[inline(never)]
pub fn call<A: Value<Tracer>, V: Value<Tracer>, F: Fn(A) -> V>(arguments: A, function: F) -> V {
    const { assert!(size_of::<F>() == 0, "the function captures nothing") };
    let given = numbers_of(arguments);
    if given.iter().all(|number| number.value.literal().is_some()) {
        return function(arguments);
    }
    // The compiler may give two functions one address, but only if their code is the same.
    let code = define::<A, V, F> as *const () as usize;
    let known = edit(|recording| Some(recording.callees.get(&code).copied())).flatten();
    let callee = known.or_else(|| define(arguments, &function));
    let results = edit(|recording| {
        recording.callees.insert(code, callee?);
        let results = recording.program.functions[callee? as usize].body.results.clone();
        let results =
            recording.push(Op::Call(callee?), &given, results.iter().map(|value| value.ty()))?;
        Some((results, recording.innermost().number))
    });
    let ((results, scope), mut value) = (results.unwrap_or_default(), V::BLANK);
    let mut results = results.into_iter();
    rewrite(&mut value, |_, blank| results.next().map_or(blank, |value| Source { scope, value }));
    value
}

#[inline(never)]
fn define<A: Value<Tracer>, V: Value<Tracer>, F: Fn(A) -> V>(
    mut arguments: A,
    function: &F,
) -> Option<u32> {
    let caller = edit(|recording| Some(replace(&mut recording.frame, Frame::new())))?;
    let mut parameters = Values::new();
    rewrite(&mut arguments, |_, given| {
        let parameter = edit(|recording| {
            parameters.push(recording.frame.builder.local(given.value.ty()));
            Some(recording.scoped(*parameters.last()?))
        });
        parameter.unwrap_or(given)
    });
    let results = numbers_of(function(arguments));
    edit(|recording| {
        let results = recording.current_all(&results);
        let function = replace(&mut recording.frame, caller).builder.finish(parameters, results?);
        Some(intern(&mut recording.program.functions, function))
    })
}
