//! Mutable variables in a recording.
//!
//! An assignment within an arm or a loop leaves a *version* in the variable, and is noted under the
//! variable's address. When that scope closes, each such version gets the value of a `Merge` or a
//! `State`. So nothing has to list the variables, and one that is changed through a closure or a
//! reference is carried like any other.

use std::vec::Vec;

use super::recording::{Change, Changes, Place, Recording, Version, edit, new_scope};
use super::tracer::mark;
use super::{NodeRef, Op, Source, Symbol, Tracer, Type, record};
use crate::formula::{Value, Visitor};
use crate::number::{LaneMask, Lanes, Mask, Primitive};

type Truth = LaneMask<Tracer>;

/// Gives `visit` the type, the address and the value of each number, and replaces those that it returns.
pub fn for_each_number(
    value: &mut impl Value<Tracer>,
    mut visit: impl FnMut(Type, usize, Source) -> Option<Source>,
) {
    value.visit(&mut Rewrite(&mut visit));
}

struct Rewrite<'v>(&'v mut dyn FnMut(Type, usize, Source) -> Option<Source>);

impl Visitor<Tracer> for Rewrite<'_> {
    #[inline(never)]
    fn number<P: Primitive>(&mut self, number: &mut Lanes<P, Tracer>) {
        if let Some(new) = self.0(Type::of::<P>(), (&raw const *number).addr(), number.0.source()) {
            number.0 = Symbol::from_source(new);
        }
    }

    fn truth(&mut self, truth: &mut Truth) {
        if let Some(new) = self.0(Type::Truth, (&raw const *truth).addr(), truth.0.truth_source()) {
            truth.0 = Symbol::from_truth_source(new);
        }
    }
}

#[inline(never)]
pub fn overwrite<V: Value<Tracer>>(variable: &mut V, mut value: V) {
    let mut numbers = Vec::new();
    value.visit(&mut Rewrite(&mut |_, _, number| {
        numbers.push(number);
        None
    }));
    let mut numbers = numbers.into_iter();
    variable
        .visit(&mut Rewrite(&mut |ty, address, old| replace((address, ty), old, numbers.next()?)));
}

/// Returns what a place is to hold in place of `old`.
fn replace(place: Place, old: Source, new: Source) -> Option<Source> {
    edit(|recording| {
        let value = recording.current(new)?;
        if recording.changes.is_empty() {
            return Some(value);
        }
        let latest = recording.versions.len();
        recording.versions.push(Version { scope: *recording.open_scopes.last()?, value });
        recording.note(Change { place, before: old, latest });
        Some(recording.version(latest))
    })
}

impl Changes {
    pub fn note(&mut self, change: Change) {
        let position = *self.by_place.entry(change.place).or_insert(self.all.len());
        match self.all.get_mut(position) {
            Some(earlier) => earlier.latest = change.latest,
            None => self.all.push(change),
        }
    }
}

impl Recording {
    pub fn version(&self, position: usize) -> Source {
        Source::Node(NodeRef { scope: self.version_mark, id: position as u32 })
    }

    fn note(&mut self, change: Change) {
        if let Some((_, changes)) = self.changes.last_mut() {
            changes.note(change);
        }
    }

    /// Opens the scope of an arm or a loop.
    pub fn open_region(&mut self) -> u64 {
        let scope = new_scope();
        self.open_scopes.push(scope);
        self.changes.push((scope, Changes::default()));
        scope
    }

    /// Closes it, and returns its changes to the variables that may be from outside it.
    pub fn close_region(&mut self, scope: u64) -> Option<Vec<Change>> {
        // After a panic that the body caught, an inner scope is still on top.
        self.open_scopes.pop_if(|top| *top == scope)?;
        let (_, Changes { mut all, .. }) = self.changes.pop_if(|(top, _)| *top == scope)?;
        all.retain(|change| self.current(change.before).is_some());
        Some(all)
    }

    /// Gives a variable that a closed scope has changed its value in the innermost open one.
    pub fn hand_on(&mut self, change: Change, value: Source) -> Option<()> {
        self.versions[change.latest] = Version { scope: *self.open_scopes.last()?, value };
        self.note(change);
        Some(())
    }

    fn merge(
        &mut self,
        branch: NodeRef,
        ty: Type,
        inside: Source,
        before: Source,
    ) -> Option<Source> {
        let inputs = [branch.id, self.node_of(inside)?, self.node_of(self.current(before)?)?];
        self.push(Op::Merge, ty, inputs).map(Source::Node)
    }
}

/// An arm of a formula: its mask and, unless that is a literal, its `If` and its scope.
pub struct Branch(Truth, Option<(NodeRef, u64)>);

impl Branch {
    pub fn open(mask: Truth) -> (Option<Truth>, Self) {
        if let Symbol::Literal(is_set) = mask.0 {
            return (is_set.then_some(mask), Self(mask, None));
        }
        let node = record(Op::If, Type::Truth, &[mask.0.truth_source()]);
        let scope = edit(|recording| Some(recording.open_region()));
        (Some(Truth::TRUE), Self(mask, scope.map(|scope| (node, scope))))
    }

    pub fn close(self, reached: Truth) -> Truth {
        let Self(mask, Some((node, scope))) = self else { return reached };
        let closed = edit(|recording| {
            Some((recording.current(reached.0.truth_source())?, recording.close_region(scope)?))
        });
        mark(Op::Else, node);
        mark(Op::EndIf, node);
        let merged = edit(|recording| {
            let (reached, changes) = closed?;
            for change in changes {
                let inside = recording.versions[change.latest].value;
                let merged = recording.merge(node, change.place.1, inside, change.before)?;
                recording.hand_on(change, merged)?;
            }
            recording.merge(node, Type::Truth, reached, Source::Literal(Type::Truth, 0))
        });
        match (reached.0, merged) {
            (Symbol::Node(_), Some(merged)) => LaneMask(Symbol::from_truth_source(merged)),
            _ => mask & reached,
        }
    }
}
