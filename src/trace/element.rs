//! Recording what is done to each component of an element.

use super::{NodeRef, Op, Source, Symbol, Tracer, Type, record};
use crate::batch::component::Position;
use crate::batch::element::{Anatomy, LeafVisitor};
use crate::batch::{Element, InLanes, Numeric};
use crate::number::{LaneMask, Lanes, Number, Primitive};

/// Replaces each component of a value by what a function makes of its type and its present value.
/// A plain loop keeps large elements quick to compile.
struct Rewrite<F>(F);

impl<F: FnMut(Type, Source) -> Option<NodeRef>> LeafVisitor<Tracer> for Rewrite<F> {
    fn leaf<N: Numeric>(
        &mut self,
        lanes: &mut N::In<Tracer>,
        _: Option<&N::In<Tracer>>,
        _: Position,
    ) {
        for c in 0..N::COMPONENTS {
            let Lanes(symbol) = lanes.component(c);
            if let Some(node) = self.0(Type::of::<N::Scalar>(), symbol.source()) {
                *symbol = Symbol::Node(node);
            }
        }
    }
}

/// Visits each component in order, and replaces it if `visit` gives a node.
pub fn rewrite<E: Element>(
    mut value: E::In<Tracer>,
    visit: impl FnMut(Type, Source) -> Option<NodeRef>,
) -> E::In<Tracer> {
    E::visit_leaves::<Tracer>(&mut value, &mut Rewrite(visit));
    value
}

/// Records one operation for each component.
pub fn assemble<E: Element>(op: impl Fn(u32) -> Op, sources: &[Source]) -> E::In<Tracer> {
    let mut components = 0..;
    rewrite::<E>(E::In::<Tracer>::ZERO, |ty, _| Some(record(op(components.next()?), ty, sources)))
}

/// Gives zero where the table has no such element.
pub fn gather<E: Element>(buffer: u32, index: Lanes<impl Primitive, Tracer>) -> E::In<Tracer> {
    let index: Lanes<u64, Tracer> = index.cast_into();
    let gather = record(Op::Gather { buffer }, Type::U64, &[index.0.source()]);
    assemble::<E>(Op::Field, &[Source::Node(gather)])
}

/// Writes an element of a table where `mask` is set, if it has one there.
pub fn put<E: Element>(
    buffer: u32,
    mask: LaneMask<Tracer>,
    index: Lanes<u64, Tracer>,
    value: E::In<Tracer>,
) {
    // The parts come first, so that they are all computed by the time of the write.
    let (mut components, start) = (0.., record(Op::Entry, Type::U64, &[]));
    rewrite::<E>(value, |ty, part| {
        record(Op::Part(components.next()?), ty, &[Source::Node(start), part]);
        None
    });
    record(
        Op::Put { buffer },
        Type::U64,
        &[Source::Node(start), index.0.source(), mask.0.truth_source()],
    );
}

/// Returns where a cursor stands, and moves it on where `mask` is set.
pub fn advance(cursor: Lanes<u64, Tracer>, mask: LaneMask<Tracer>) -> Lanes<u64, Tracer> {
    Lanes(Symbol::record(Op::Advance, &[cursor.0.source(), mask.0.truth_source()]))
}
