//! The back end that computes nothing, and records what it is asked to compute.

use core::panic::Location;

use super::recording::{close_scope, for_each_pair, mark_volatile, open_scope, scoped};
use super::types::from_bits;
use super::{Node, NodeRef, Op, Source, Type, record, to_bits};
use crate::number::lanes::Contents;
use crate::number::operation::{Binary, Comparison, Constants, Logic, Unary, map_constants};
use crate::number::{Backend, Blend, LaneMask, Lanes, Mask, Primitive, Sealed};

/// The number that a `fuse!` body works on when its batches are on a GPU.
///
/// It stands for a value that the kernel will compute, so it means nothing outside the body, the
/// arm of a branch or the loop that made it. Using it elsewhere makes that `fuse!` return
/// [`Error::StrayValue`](crate::cuda::Error::StrayValue).
pub type Traced<T> = Lanes<T, Tracer>;

/// The back end of [`Traced`].
#[derive(Clone, Copy, Debug)]
pub struct Tracer;

/// A constant, or the result of a recorded operation.
#[derive(Clone, Copy, Debug)]
pub enum Symbol<T> {
    Literal(T),
    Node(NodeRef),
}

impl<T: Primitive> Contents<T> for Symbol<T> {
    const CONSTANTS: Constants<Self> = map_constants!(T, |value| Self::Literal(value));
}

impl<T: Primitive> Symbol<T> {
    #[inline(always)]
    pub(crate) fn source(self) -> Source {
        match self {
            Self::Literal(value) => Source::Literal(Type::of::<T>(), to_bits(value)),
            Self::Node(node) => Source::Node(node),
        }
    }

    #[inline(always)]
    pub(crate) fn record(op: Op, sources: &[Source]) -> Self {
        Self::Node(record(op, Type::of::<T>(), sources))
    }

    pub(super) fn from_source(source: Source) -> Self {
        match source {
            Source::Literal(_, bits) => Self::Literal(from_bits(bits)),
            Source::Node(node) => Self::Node(node),
        }
    }

    #[inline(always)]
    fn compute(op: Op, sources: &[Source]) -> Self {
        Self::from_source(compute(op, Type::of::<T>(), sources))
    }
}

impl<T: Copy> Symbol<T> {
    #[inline(always)]
    pub(super) fn literal(self) -> Option<T> {
        if let Self::Literal(value) = self { Some(value) } else { None }
    }
}

impl Symbol<bool> {
    #[inline(always)]
    pub(crate) fn truth_source(self) -> Source {
        match self {
            Self::Literal(value) => Source::Literal(Type::Truth, value.into()),
            Self::Node(node) => Source::Node(node),
        }
    }

    #[inline(always)]
    pub(crate) fn record_truth(op: Op, sources: &[Source]) -> Self {
        Self::Node(record(op, Type::Truth, sources))
    }

    pub(super) fn from_truth_source(source: Source) -> Self {
        match source {
            Source::Literal(_, bits) => Self::Literal(bits != 0),
            Source::Node(node) => Self::Node(node),
        }
    }
}

/// Records an arithmetic operation, unless its inputs are literals. The counters of unrolled loops
/// then stay literals, which a formula may need as plain numbers.
fn compute(op: Op, ty: Type, sources: &[Source]) -> Source {
    let (mut from, mut values) = (ty, [0; 3]);
    for (position, source) in sources.iter().enumerate().rev() {
        match *source {
            Source::Literal(ty, bits) => (from, values[position]) = (ty, bits),
            Source::Node(_) => return Source::Node(record(op, ty, sources)),
        }
    }
    Source::Literal(ty, op.apply(from, ty, values).expect("it is arithmetic"))
}

/// Records a part of a branch or a loop.
pub(super) fn mark(op: Op, owner: NodeRef) {
    record(op, Type::Truth, &[Source::Node(owner)]);
}

impl Sealed for Tracer {}

// Each operation stays a call, so that a long body is quick to compile.
impl Backend for Tracer {
    type Contents<T: Primitive> = Symbol<T>;
    type Mask = Symbol<bool>;
    type Either<Computed: Copy, Recorded: Copy> = Recorded;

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
    fn unary<T: Primitive>(operation: Unary, a: Symbol<T>) -> Symbol<T> {
        Symbol::compute(Op::Unary(operation), &[a.source()])
    }

    #[inline(never)]
    fn binary<T: Primitive>(operation: Binary, a: Symbol<T>, b: Symbol<T>) -> Symbol<T> {
        Symbol::compute(Op::Binary(operation), &[a.source(), b.source()])
    }

    #[inline(never)]
    fn fused<T: Primitive>(a: Symbol<T>, b: Symbol<T>, c: Symbol<T>) -> Symbol<T> {
        Symbol::compute(Op::Fused, &[a.source(), b.source(), c.source()])
    }

    #[inline(never)]
    fn compare<T: Primitive>(comparison: Comparison, a: Symbol<T>, b: Symbol<T>) -> Symbol<bool> {
        let sources = [a.source(), b.source()];
        Symbol::from_truth_source(compute(Op::Compare(comparison), Type::Truth, &sources))
    }

    #[inline(never)]
    fn select<T: Primitive>(mask: Symbol<bool>, a: Symbol<T>, b: Symbol<T>) -> Symbol<T> {
        match mask {
            Symbol::Literal(is_set) => {
                if is_set {
                    a
                } else {
                    b
                }
            }
            _ => Symbol::record(Op::Select, &[mask.truth_source(), a.source(), b.source()]),
        }
    }

    #[inline(never)]
    fn convert<A: Primitive, B: Primitive>(a: Symbol<A>) -> Symbol<B> {
        Symbol::compute(Op::Convert, &[a.source()])
    }

    #[inline(never)]
    fn reinterpret<A: Primitive, B: Primitive>(a: Symbol<A>) -> Symbol<B> {
        Symbol::compute(Op::Reinterpret, &[a.source()])
    }

    fn logic(operation: Logic, a: Symbol<bool>, b: Symbol<bool>) -> Symbol<bool> {
        // A formula skips an arm whose mask is known to be clear.
        match (operation, a, b) {
            (_, Symbol::Literal(a), Symbol::Literal(b)) => Symbol::Literal(operation.apply(a, b)),
            (_, Symbol::Literal(_), _) => Self::logic(operation, b, a),
            (Logic::And, _, Symbol::Literal(false)) | (Logic::Or, _, Symbol::Literal(true)) => b,
            (Logic::And, _, Symbol::Literal(true)) | (_, _, Symbol::Literal(false)) => a,
            _ => Symbol::record_truth(Op::Logic(operation), &[a.truth_source(), b.truth_source()]),
        }
    }

    fn select_mask(mask: Symbol<bool>, a: Symbol<bool>, b: Symbol<bool>) -> Symbol<bool> {
        match mask {
            Symbol::Literal(is_set) => {
                if is_set {
                    a
                } else {
                    b
                }
            }
            _ => Symbol::record_truth(Op::Select, &[mask, a, b].map(Symbol::truth_source)),
        }
    }

    fn branch<V: Blend<Mask = LaneMask<Self>>>(
        mask: LaneMask<Self>,
        if_true: impl Fn() -> V,
        if_false: impl Fn() -> V,
    ) -> V {
        if let Symbol::Literal(is_set) = mask.0 {
            return if is_set { if_true() } else { if_false() };
        }
        let branch = record(Op::If, Type::Truth, &[mask.0.truth_source()]);
        let (first, first_scope) = scoped(if_true);
        mark(Op::Else, branch);
        let (second, second_scope) = scoped(if_false);
        mark(Op::EndIf, branch);
        for_each_pair(
            &[first_scope, second_scope],
            || mask.select(first, second),
            |_, first, second| Some((Op::Merge, [branch.id, first, second])),
        )
    }

    fn keep_or<V: Blend<Mask = LaneMask<Self>>>(
        mask: LaneMask<Self>,
        usual: V,
        rare: impl Fn() -> V,
    ) -> V {
        Self::branch(mask, || usual, rare)
    }

    #[inline(never)]
    fn outlined<V>(formula: impl FnOnce() -> V) -> V {
        formula()
    }

    fn repeat_while<V: Blend<Mask = LaneMask<Self>>>(
        limit: u32,
        first: V,
        condition: impl Fn(V) -> LaneMask<Self>,
        step: impl Fn(V) -> V,
    ) -> V {
        let node = record(Op::Loop, Type::U32, &[]);
        // Unlike the constant, this mask makes every selection a node.
        let always = LaneMask(Symbol::record_truth(Op::Literal(1), &[]));
        let last = for_each_pair(
            &[],
            || V::blend(always, first, first),
            |_, first, _| Some((Op::State, [node.id, first, 0])),
        );
        let scope = open_scope();
        mark(Op::Head(Some(limit)), node);
        // The loop's own copy cannot be used after it.
        let state = V::blend(always, last, last);
        record(Op::While, Type::Truth, &[Source::Node(node), condition(state).0.truth_source()]);
        let next = step(state);
        for_each_pair(
            &[],
            || V::blend(always, next, last),
            |nodes, next, state| {
                let Node { op, inputs: [owner, ..], .. } = nodes[state as usize];
                ((op, owner) == (Op::State, node.id)).then_some((Op::Next, [state, next, 0]))
            },
        );
        close_scope(scope);
        mark(Op::Repeat, node);
        last
    }
}
