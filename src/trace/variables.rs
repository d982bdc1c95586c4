//! Mutable variables in a recording, and their conversion to SSA form.
//!
//! An assignment within an arm or a loop leaves a *version* in the variable, and is listed under the
//! variable's address. When that scope closes, each such version becomes a result of its statement.
//! So nothing has to list the variables, and one that is changed through a closure or a reference is
//! carried like any other.

use core::mem::take;
use std::vec::Vec;

use super::recording::{Change, Place, Recording, Scope, edit};
use super::{Source, Symbol, Tracer};
use crate::ir::{self, Region, Values};
use crate::number::{Blend, LaneMask, Lanes, Primitive, Value, Visitor};

/// The masks with which a `blend` only hands each number to the recording, or takes each from it.
pub const READING: Symbol<bool> = Symbol::Local { scope: 0, number: 1 };
pub const WRITING: Symbol<bool> = Symbol::Local { scope: 0, number: 2 };

/// What a selection by one of those masks gives.
pub fn blend_through(mask: Symbol<bool>, number: Source) -> Source {
    let exchanged = edit(|Recording { blended, .. }| {
        if mask == READING {
            blended.push(number);
            return Some(number);
        }
        blended.pop().filter(|new| new.value.ty() == number.value.ty())
    });
    exchanged.unwrap_or(number)
}

/// Gives `visit` the address and the value of each number, and puts what that returns in its place.
pub fn rewrite(value: &mut impl Value<Tracer>, mut visit: impl FnMut(usize, Source) -> Source) {
    value.visit_parts(&mut Rewrite(&mut visit));
}

pub fn numbers_of(mut value: impl Value<Tracer>) -> Vec<Source> {
    let mut numbers = Vec::new();
    rewrite(&mut value, |_, number| *numbers.push_mut(number));
    numbers
}

struct Rewrite<'v>(&'v mut dyn FnMut(usize, Source) -> Source);

impl Visitor<LaneMask<Tracer>> for Rewrite<'_> {
    #[inline(never)]
    fn number<P: Primitive>(&mut self, number: &mut Lanes<P, Tracer>) {
        number.0 = Symbol::new(self.0((&raw const *number).addr(), number.0.source()));
    }

    fn truth(&mut self, truth: &mut LaneMask<Tracer>) {
        truth.0 = Symbol::new(self.0((&raw const *truth).addr(), truth.0.source()));
    }

    /// Such a value is only ever assigned whole, so any address within it can stand for a number's own.
    fn opaque<V: Blend<Mask = LaneMask<Tracer>>>(&mut self, value: &mut V) {
        let start = (&raw const *value).addr();
        V::blend(LaneMask(READING), *value, *value);
        let old = edit(|recording| Some(take(&mut recording.blended))).unwrap_or_default();
        let mut new: Vec<_> =
            (start..).zip(old).map(|(address, old)| self.0(address, old)).collect();
        new.reverse();
        edit(|recording| {
            recording.blended.extend(new);
            Some(())
        });
        *value = V::blend(LaneMask(WRITING), *value, *value);
    }
}

#[inline(never)]
pub fn overwrite<V: Value<Tracer>>(variable: &mut V, value: V) {
    let mut old = numbers_of(core::mem::replace(variable, value)).into_iter();
    rewrite(variable, |address, new| {
        let assign = |recording: &mut Recording| {
            recording.assign((address, new.value.ty()), old.next()?, new)
        };
        edit(assign).unwrap_or(new)
    });
}

impl Recording {
    /// Returns what a place is to hold instead of `before`.
    pub fn assign(&mut self, place: Place, before: Source, new: Source) -> Option<Source> {
        let value = self.current(new)?;
        if self.frame.scopes.len() == 1 {
            return Some(self.scoped(value));
        }
        let (latest, version) = self.new_version(value);
        self.innermost().changes.add(Change { place, before, latest });
        Some(version)
    }

    /// Returns its position, and the source that names it.
    pub fn new_version(&mut self, value: ir::Value) -> (usize, Source) {
        let (position, source) = (self.versions.len(), self.scoped(value));
        self.versions.push(source);
        (
            position,
            Source {
                scope: self.version_mark,
                value: ir::Value::Local(value.ty(), position as u32),
            },
        )
    }

    /// Opens the scope of an arm or a loop, and returns its number.
    pub fn open_scope(&mut self) -> u64 {
        let scope = Scope::new(self.frame.builder.open());
        self.frame.scopes.push_mut(scope).number
    }

    /// Closes it. Returns its statements, its changes to variables that may be from outside it, and its exports.
    pub fn close_scope(&mut self, number: u64) -> Option<(Region, Vec<Change>, Vec<usize>)> {
        // After a panic that the body caught, an inner scope is still on top.
        let Scope { outer, mut changes, exports, .. } =
            self.frame.scopes.pop_if(|top| top.number == number)?;
        changes.all.retain(|change| self.current(change.before).is_some());
        Some((self.frame.builder.close(outer, Values::new(), Values::new()), changes.all, exports))
    }

    /// Gives a variable that a closed scope has changed its value in the innermost open one.
    pub fn hand_on(&mut self, change: Change, value: ir::Value) {
        self.versions[change.latest] = self.scoped(value);
        if self.frame.scopes.len() > 1 {
            self.innermost().changes.add(change);
        }
    }
}
