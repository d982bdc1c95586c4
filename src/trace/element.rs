//! Recording what is done to each component of an element.

use std::vec::Vec;

use super::recording::edit;
use super::{Source, Symbol, Traced, Tracer};
use crate::batch::component::Position;
use crate::batch::element::{Anatomy, ComponentVisitor, LeafVisitor};
use crate::batch::{Element, InLanes, Numeric};
use crate::formula::involves;
use crate::fuse::reduce::Fold;
use crate::ir::{Op, Type};
use crate::number::{LaneMask, Lanes, Primitive};

/// A plain loop keeps large elements quick to compile.
struct Rewrite<'v>(&'v mut dyn FnMut(Source) -> Source);

impl LeafVisitor<Tracer> for Rewrite<'_> {
    fn leaf<N: Numeric>(
        &mut self,
        lanes: &mut N::In<Tracer>,
        _: Option<&N::In<Tracer>>,
        _: Position,
    ) {
        for c in 0..N::COMPONENTS {
            let Lanes(symbol) = lanes.component(c);
            *symbol = Symbol::new(self.0(symbol.source()));
        }
    }
}

/// Replaces each number that it is shown.
pub struct EachNumber<'v>(pub &'v mut dyn FnMut(Source) -> Source);

impl ComponentVisitor<Tracer> for EachNumber<'_> {
    fn component<P: Primitive>(&mut self, Lanes(symbol): &mut Traced<P>, _: Position) {
        *symbol = Symbol::new(self.0(symbol.source()));
    }
}

/// An element that is written by hand may have operators of its own.
struct FindForeign;

impl LeafVisitor<Tracer> for FindForeign {
    fn leaf<N: Numeric>(&mut self, _: &mut N::In<Tracer>, _: Option<&N::In<Tracer>>, _: Position) {
        involves::<Tracer, N::In<Tracer>>();
    }
}

/// Replaces each component, in order, by what `visit` makes of it.
pub fn rewrite<E: Element>(
    mut value: E::In<Tracer>,
    mut visit: impl FnMut(Source) -> Source,
) -> E::In<Tracer> {
    E::visit_leaves::<Tracer>(&mut value, &mut Rewrite(&mut visit));
    value
}

/// Returns the element whose components `make` gives, from their numbers and types.
pub fn assemble<E: Element>(mut make: impl FnMut(u32, Type) -> Source) -> E::In<Tracer> {
    let (mut value, mut count) = (E::In::<Tracer>::ZERO, 0);
    E::visit_leaves::<Tracer>(&mut value, &mut FindForeign);
    rewrite::<E>(value, |zero| {
        count += 1;
        make(count - 1, zero.value.ty())
    })
}

pub fn components<E: Element>(value: E::In<Tracer>) -> Vec<Source> {
    let mut all = Vec::with_capacity(E::COMPONENTS);
    rewrite::<E>(value, |component| *all.push_mut(component));
    all
}

/// Gives zero where the table has no such element.
pub fn gather<E: Element>(binding: u32, index: Traced<u64>) -> E::In<Tracer> {
    let types = components::<E>(E::In::<Tracer>::ZERO).into_iter().map(|zero| zero.value.ty());
    let gathered = edit(|recording| {
        let results =
            recording.push(Op::Gather { binding, checked: true }, &[index.0.source()], types)?;
        Some((results, recording.innermost().number))
    });
    assemble::<E>(|component, ty| match &gathered {
        Some((results, scope)) => Source { scope: *scope, value: results[component as usize] },
        None => Source::refused(ty),
    })
}

/// Writes an element of a table where `mask` is set, if it has one there. With a `fold` it is an atomic.
pub fn put<E: Element>(
    binding: u32,
    fold: Option<Fold>,
    mask: LaneMask<Tracer>,
    index: Traced<u64>,
    value: E::In<Tracer>,
) {
    let inputs = [&[mask.0.source(), index.0.source()][..], &components::<E>(value)].concat();
    edit(|recording| recording.push(Op::Put { binding, fold }, &inputs, []));
}
