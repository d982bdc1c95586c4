//! Arithmetic and control flow on traced numbers.

use core::panic::Location;

use super::branch::{self, Branch};
use super::looping::Looping;
use super::recording::mark_volatile;
use super::symbol::Plain;
use super::variables::{self, READING, WRITING};
use super::{Source, Symbol, Traced, Tracer, call, record};
use crate::ir::{self, Arithmetic, Op, Type};
use crate::number::operation::{Binary, Comparison, Logic, Unary};
use crate::number::{Backend, LaneMask, Likelihood, Plan, Primitive, Sealed, Value};

type Truth = LaneMask<Tracer>;

/// Records an operation, unless its inputs are literals. The counters of unrolled loops then stay
/// literals, which a formula may need as plain numbers.
fn compute(op: Arithmetic, ty: Type, sources: &[Source]) -> Source {
    let values = [0, 1, 2].map(|position| sources[position.min(sources.len() - 1)].value);
    match op.fold(ty, &values) {
        Some(ir::Value::Literal(ty, bits)) => Source::literal(ty, bits),
        _ => record(Op::Arithmetic(op), ty, sources),
    }
}

#[inline(always)]
fn computed<T: Plain>(op: Arithmetic, sources: &[Source]) -> Symbol<T> {
    Symbol::new(compute(op, T::TYPE, sources))
}

#[inline(never)]
fn select<T: Plain>(mask: Symbol<bool>, a: Symbol<T>, b: Symbol<T>) -> Symbol<T> {
    match mask {
        Symbol::Literal(true) => a,
        Symbol::Literal(false) => b,
        READING | WRITING => Symbol::new(variables::blend_through(mask, a.source())),
        _ => computed(Arithmetic::Select, &[mask.source(), a.source(), b.source()]),
    }
}

impl Sealed for Tracer {}

// Each operation stays a call, so that a long body is quick to compile.
impl Backend for Tracer {
    type Contents<T: Primitive> = Symbol<T>;
    type Mask = Symbol<bool>;
    type Arm = Branch;
    type Loop = Looping;

    const TRUE: Symbol<bool> = Symbol::Literal(true);
    const FALSE: Symbol<bool> = Symbol::Literal(false);
    const RECORDS: bool = true;

    /// Generic code from outside this library may have read the number from a `static`.
    fn number_comes_from(source: &Location<'_>) {
        const LIBRARY: &str = file!().split_at(file!().len() - "trace/tracer.rs".len()).0;
        if !source.file().starts_with(LIBRARY) {
            mark_volatile();
        }
    }

    #[inline]
    fn splat<T: Primitive>(value: T) -> Symbol<T> {
        Symbol::Literal(value)
    }

    #[inline(never)]
    fn unary<T: Primitive>(operation: Unary, a: &Symbol<T>) -> Symbol<T> {
        computed(Arithmetic::Unary(operation), &[a.source()])
    }

    #[inline(never)]
    fn binary<T: Primitive>(operation: Binary, a: &Symbol<T>, b: &Symbol<T>) -> Symbol<T> {
        computed(Arithmetic::Binary(operation), &[a.source(), b.source()])
    }

    #[inline(never)]
    fn fused<T: Primitive>(a: &Symbol<T>, b: &Symbol<T>, c: &Symbol<T>) -> Symbol<T> {
        computed(Arithmetic::Fused, &[a.source(), b.source(), c.source()])
    }

    #[inline(never)]
    fn compare<T: Primitive>(comparison: Comparison, a: &Symbol<T>, b: &Symbol<T>) -> Symbol<bool> {
        computed(Arithmetic::Compare(comparison), &[a.source(), b.source()])
    }

    #[inline(always)]
    fn select<T: Primitive>(mask: Symbol<bool>, a: &Symbol<T>, b: &Symbol<T>) -> Symbol<T> {
        select(mask, *a, *b)
    }

    #[inline(never)]
    fn convert<A: Primitive, B: Primitive>(a: Symbol<A>) -> Symbol<B> {
        computed(Arithmetic::Convert, &[a.source()])
    }

    #[inline(never)]
    fn reinterpret<A: Primitive, B: Primitive>(a: Symbol<A>) -> Symbol<B> {
        computed(Arithmetic::Reinterpret, &[a.source()])
    }

    fn logic(operation: Logic, a: Symbol<bool>, b: Symbol<bool>) -> Symbol<bool> {
        // A formula skips an arm whose mask is known to be clear.
        match (operation, a.literal(), b.literal()) {
            (_, Some(_), None) => Self::logic(operation, b, a),
            (Logic::And, _, Some(false)) | (Logic::Or, _, Some(true)) => b,
            (Logic::And, _, Some(true)) | (_, _, Some(false)) => a,
            _ => computed(Arithmetic::Logic(operation), &[a.source(), b.source()]),
        }
    }

    fn select_mask(mask: Symbol<bool>, a: Symbol<bool>, b: Symbol<bool>) -> Symbol<bool> {
        select(mask, a, b)
    }

    fn assign<V: Value<Self>>(mask: Truth, variable: &mut V, value: V) {
        match mask.0.literal() {
            Some(false) => {}
            Some(true) => variables::overwrite(variable, value),
            None => variables::overwrite(variable, V::choose(mask, value, *variable)),
        }
    }

    fn overwrite<V: Value<Self>>(variable: &mut V, value: V) {
        variables::overwrite(variable, value);
    }

    fn open_arm(mask: Truth, likelihood: Likelihood) -> (Option<Truth>, Branch) {
        Branch::open(mask, likelihood)
    }

    fn export<V: Value<Self>>(value: V) -> V {
        branch::export(value)
    }

    fn close_arm(arm: Branch, reached: Truth) -> Truth {
        arm.close(reached)
    }

    /// A pass makes a failed element leave its loops.
    fn open_loop(mask: Truth, plan: Plan<Self>, _: impl FnOnce() -> Option<usize>) -> Looping {
        Looping::open(mask, plan)
    }

    fn iteration(looped: &Looping) -> Traced<u32> {
        looped.iteration
    }

    fn survivors(looped: &Looping) -> Truth {
        looped.survivors
    }

    fn may_be_last(_: &Looping) -> bool {
        true
    }

    fn open_iteration(
        looped: &mut Looping,
        condition: impl FnOnce() -> Truth,
        _: impl FnOnce() -> Option<usize>,
    ) -> Option<Truth> {
        looped.open_iteration(condition)
    }

    fn close_iteration(looped: &mut Looping, mask: Truth) -> bool {
        looped.close_iteration(mask)
    }

    #[inline(never)]
    fn outlined<V>(formula: impl FnOnce() -> V) -> V {
        formula()
    }

    fn subroutine<A: Value<Self>, V: Value<Self>>(arguments: A, function: impl Fn(A) -> V) -> V {
        call::call(arguments, function)
    }
}
