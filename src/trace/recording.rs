//! The program that this thread's body has recorded so far.
//!
//! Every body, arm and loop is a scope with a number that no other ever has. A value may be used
//! only while its scope is open, which refuses whatever escaped through a `Cell` or a `static`.

use core::cell::Cell;
use core::sync::atomic::{AtomicU64, Ordering};
use std::boxed::Box;
use std::vec::Vec;

use rustc_hash::FxHashMap;

use super::spill::spill;
use crate::ir::{Builder, Input, Op, Output, Program, Statement, Type, Value, Values};

/// A value, with the scope that made it. A literal needs none.
#[derive(Clone, Copy, PartialEq)]
pub struct Source {
    pub(super) scope: u64,
    pub value: Value,
}

impl Source {
    pub const fn literal(ty: Type, bits: u64) -> Self {
        Self { scope: 0, value: Value::Literal(ty, bits) }
    }

    /// What a refused operation gives. No scope has its number.
    pub(super) const fn refused(ty: Type) -> Self {
        Self { scope: 0, value: Value::Local(ty, 0) }
    }
}

/// The address and the type of one number of a variable.
pub(super) type Place = (usize, Type);

/// What a scope has done to one place.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub place: Place,
    pub before: Source,
    /// The position of the version that it now holds.
    pub latest: usize,
}

/// The changes of one arm or loop, in the order of their first assignments.
#[derive(Default)]
pub(super) struct Changes {
    pub all: Vec<Change>,
    pub by_place: FxHashMap<Place, usize>,
}

impl Changes {
    pub fn add(&mut self, change: Change) {
        let position = *self.by_place.entry(change.place).or_insert(self.all.len());
        match self.all.get_mut(position) {
            Some(earlier) => earlier.latest = change.latest,
            None => self.all.push(change),
        }
    }
}

/// A function's body, an arm or a loop that is being recorded.
pub(super) struct Scope {
    pub number: u64,
    /// The statements of the region around it.
    pub outer: Vec<Statement>,
    pub changes: Changes,
    /// The versions that an arm makes usable after it.
    pub exports: Vec<usize>,
}

impl Scope {
    pub fn new(outer: Vec<Statement>) -> Self {
        Self { number: new_scope_number(), outer, changes: Changes::default(), exports: Vec::new() }
    }
}

/// The function that is being recorded.
pub(super) struct Frame {
    pub builder: Builder,
    /// The function's own comes first.
    pub scopes: Vec<Scope>,
    /// Inner loops need no second pass while an outer one is in its first. This says that one skipped it.
    pub first_pass: Option<bool>,
}

impl Frame {
    pub fn new() -> Self {
        Self {
            builder: Builder::default(),
            scopes: std::vec![Scope::new(Vec::new())],
            first_pass: None,
        }
    }
}

/// Where a scatter records its writes.
pub(super) struct Log {
    /// The first of those that its route has.
    pub binding: u32,
    /// A variable: the position of the element's next write.
    pub cursor: Source,
    pub step: Source,
}

pub(super) struct Recording {
    /// All but its main function, of which it has the parameters.
    pub program: Program,
    pub frame: Frame,
    /// What each variable holds after an assignment. A scope that closes gives it a new value.
    pub versions: Vec<Source>,
    /// The scope of a [`Source`] that names a version.
    pub version_mark: u64,
    /// The number of the function that each piece of code has become.
    pub callees: FxHashMap<usize, u32>,
    pub logs: Vec<Log>,
    /// The numbers of a value that only its `blend` can reach, on their way out or in.
    pub blended: Vec<Source>,
    pub is_volatile: bool,
    is_invalid: bool,
}

std::thread_local! {
    static CURRENT: Cell<Option<Box<Recording>>> = const { Cell::new(None) };
}

fn new_scope_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Recording {
    pub fn innermost(&mut self) -> &mut Scope {
        self.frame.scopes.last_mut().expect("a function's own scope stays open")
    }

    /// Gives a value the innermost scope.
    pub fn scoped(&mut self, value: Value) -> Source {
        Source { scope: self.innermost().number, value }
    }

    /// Accepts a value of an open scope, and looks through a version.
    #[inline]
    pub fn current(&self, source: Source) -> Option<Value> {
        let Some(number) = source.value.local() else { return Some(source.value) };
        let Source { scope, value } =
            if source.scope == self.version_mark { self.versions[number] } else { source };
        self.frame.scopes.iter().any(|open| open.number == scope).then_some(value)
    }

    pub fn current_all(&self, sources: &[Source]) -> Option<Values> {
        sources.iter().map(|&source| self.current(source)).collect()
    }

    pub fn push(
        &mut self,
        op: Op,
        sources: &[Source],
        types: impl IntoIterator<Item = Type>,
    ) -> Option<Values> {
        let inputs = self.current_all(sources)?;
        Some(self.frame.builder.push(op, &inputs, types))
    }
}

/// Changes the current recording. If the result is `None`, the recording is invalid.
#[inline(always)]
pub(super) fn edit<R>(change: impl FnOnce(&mut Recording) -> Option<R>) -> Option<R> {
    // Within `with`, the change would not be inlined into its operation.
    let mut recording = CURRENT.take()?;
    let result = change(&mut recording);
    recording.is_invalid |= result.is_none();
    CURRENT.set(Some(recording));
    result
}

/// Appends a statement with one result. A refusal is reported when the recording ends.
pub fn record(op: Op, ty: Type, sources: &[Source]) -> Source {
    let result = edit(|recording| {
        let results = recording.push(op, sources, [ty])?;
        Some(recording.scoped(results[0]))
    });
    result.unwrap_or(Source::refused(ty))
}

/// Adds a parameter to the main function, before the body runs.
pub fn input(input: Input, ty: Type) -> Source {
    let parameter = edit(|recording| {
        let parameter = recording.frame.builder.local(ty);
        recording.program.inputs.push(input);
        recording.program.main.body.parameters.push(parameter);
        Some(recording.scoped(parameter))
    });
    parameter.unwrap_or(Source::refused(ty))
}

pub fn mark_volatile() {
    edit(|recording| {
        recording.is_volatile = true;
        Some(())
    });
}

/// Keeps a recording current until it is dropped, and then puts back the one that it interrupted.
pub struct Session {
    interrupted: Option<Box<Recording>>,
}

impl Session {
    pub fn start() -> Self {
        let recording = Recording {
            program: Program::default(),
            frame: Frame::new(),
            versions: Vec::new(),
            version_mark: new_scope_number(),
            callees: FxHashMap::default(),
            logs: Vec::new(),
            blended: Vec::new(),
            is_volatile: false,
            is_invalid: false,
        };
        Self { interrupted: CURRENT.replace(Some(Box::new(recording))) }
    }

    /// Returns a program that still lacks its bindings, and whether the body may record something else
    /// next time. Gives `None` if a value was used outside its scope.
    pub fn finish(self, outputs: &[(Output, Source)]) -> Option<(Program, bool)> {
        let recording =
            CURRENT.take().filter(|all| !all.is_invalid && all.frame.scopes.len() == 1)?;
        let results =
            outputs.iter().map(|&(_, source)| recording.current(source)).collect::<Option<_>>()?;
        let Recording { mut program, frame, is_volatile, .. } = *recording;
        let mut main = frame.builder.finish(program.main.body.parameters, results);
        spill(&mut main, &mut program.arrays);
        let outputs = outputs.iter().map(|&(output, _)| output).collect();
        Some((Program { main, outputs, ..program }, is_volatile))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        CURRENT.set(self.interrupted.take());
    }
}
