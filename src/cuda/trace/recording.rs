//! The list of operations that this thread's body has performed so far.
//!
//! Every body, arm and loop is a scope with a number that no other ever has. A value may be used
//! only while its scope is open, which refuses whatever left a body or an arm by a side door.

use core::cell::RefCell;
use core::sync::atomic::{AtomicU64, Ordering};
use std::vec::Vec;

use super::{Id, Node, Op, Type};
use crate::cuda::Error;

/// A node of some recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle {
    scope: u64,
    id: Id,
}

impl Handle {
    /// What a refused operation gives. No scope has its number.
    const REFUSED: Self = Self { scope: 0, id: 0 };
    /// The mask that turns `Blend::blend` into a visit of each scalar.
    pub const VISITOR: Self = Self { scope: 0, id: 1 };
}

/// An input of an operation.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Literal(Type, u64),
    Node(Handle),
}

/// What a visit makes of each pair of scalars.
#[derive(Clone, Copy)]
pub enum Visit {
    /// The results of the two arms of `branch`, whose scopes have just closed.
    Merge { branch: Handle, arms: [u64; 2] },
    /// The first value of a loop's state.
    Enter { looped: Handle },
    /// A loop's state, and its value after a step.
    Advance { looped: Handle },
}

struct Recording {
    nodes: Vec<Node>,
    open_scopes: Vec<u64>,
    visit: Option<Visit>,
    is_spoiled: bool,
}

std::thread_local! {
    static CURRENT: RefCell<Option<Recording>> = const { RefCell::new(None) };
}

fn new_scope() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

// Every call of a `fuse!` records its body again, so the usual path is inlined into each operation.
impl Recording {
    #[inline(always)]
    fn push(&mut self, op: Op, ty: Type, inputs: [Id; 3]) -> Option<Handle> {
        let id = self.nodes.len().try_into().ok()?;
        self.nodes.push(Node { op, ty, inputs });
        Some(Handle { scope: *self.open_scopes.last()?, id })
    }

    /// Accepts a value of an open scope, or of `closed_scope`.
    #[inline(always)]
    fn resolve(&mut self, source: Source, closed_scope: Option<u64>) -> Option<Id> {
        match source {
            Source::Literal(ty, bits) => Some(self.push(Op::Literal(bits), ty, [0; 3])?.id),
            Source::Node(Handle { scope, id }) if self.open_scopes.first() == Some(&scope) => {
                Some(id)
            }
            Source::Node(Handle { scope, id }) => {
                (self.open_scopes.contains(&scope) || closed_scope == Some(scope)).then_some(id)
            }
        }
    }

    #[inline(always)]
    fn operate(&mut self, op: Op, ty: Type, sources: &[Source]) -> Option<Handle> {
        if let Some(visit) = self.visit {
            return match (op, sources) {
                (Op::Select, &[Source::Node(Handle::VISITOR), a, b]) => {
                    self.visit_pair(visit, ty, a, b)
                }
                _ => None,
            };
        }
        let mut inputs = [0; 3];
        for (input, &source) in inputs.iter_mut().zip(sources) {
            *input = self.resolve(source, None)?;
        }
        self.push(op, ty, inputs)
    }

    #[inline(never)]
    fn visit_pair(&mut self, visit: Visit, ty: Type, a: Source, b: Source) -> Option<Handle> {
        match visit {
            Visit::Merge { branch, arms } => {
                let (a, b) = (self.resolve(a, Some(arms[0]))?, self.resolve(b, Some(arms[1]))?);
                self.push(Op::Merge, ty, [branch.id, a, b])
            }
            Visit::Enter { looped } => {
                let first = self.resolve(a, None)?;
                self.push(Op::State, ty, [looped.id, first, 0])
            }
            Visit::Advance { looped } => {
                let (state, next) = (self.resolve(a, None)?, self.resolve(b, None)?);
                let Node { op, inputs: [owner, ..], .. } = self.nodes[state as usize];
                ((op, owner) == (Op::State, looped.id)).then_some(())?;
                self.push(Op::Next, ty, [state, next, 0])?;
                Some(Handle { scope: looped.scope, id: state })
            }
        }
    }
}

/// Changes the current recording. If there is none the result is `None`, which also spoils one.
#[inline(always)]
fn edit<R>(change: impl FnOnce(&mut Recording) -> Option<R>) -> Option<R> {
    CURRENT.with(
        #[inline(always)]
        |current| {
            let mut current = current.borrow_mut();
            let recording = current.as_mut()?;
            let result = change(recording);
            recording.is_spoiled |= result.is_none();
            result
        },
    )
}

/// Appends an operation. A failure is reported when the recording ends.
#[inline(always)]
pub fn record(op: Op, ty: Type, sources: &[Source]) -> Handle {
    edit(
        #[inline(always)]
        |recording| recording.operate(op, ty, sources),
    )
    .unwrap_or(Handle::REFUSED)
}

/// Runs `code` in a scope of its own, and returns that scope's number too.
pub fn scoped<R>(code: impl FnOnce() -> R) -> (R, u64) {
    let scope = new_scope();
    edit(|recording| {
        recording.open_scopes.push(scope);
        Some(())
    });
    let result = code();
    // After a panic that the body caught, an inner scope is still on top.
    edit(|recording| recording.open_scopes.pop_if(|top| *top == scope));
    (result, scope)
}

/// Runs `blend`, which must blend with [`Handle::VISITOR`] and do nothing else.
pub fn visiting<R>(visit: Visit, blend: impl FnOnce() -> R) -> R {
    edit(|recording| recording.visit.replace(visit).is_none().then_some(()));
    let result = blend();
    edit(|recording| recording.visit.take());
    result
}

/// Keeps a recording current until it is dropped, and then puts back the one that it interrupted.
pub struct Session {
    interrupted: Option<Recording>,
}

impl Session {
    pub fn start() -> Self {
        let recording = Recording {
            nodes: Vec::with_capacity(256),
            open_scopes: std::vec![new_scope()],
            visit: None,
            is_spoiled: false,
        };
        Self { interrupted: CURRENT.replace(Some(recording)) }
    }

    pub fn finish(self) -> Result<Vec<Node>, Error> {
        match CURRENT.take() {
            Some(Recording { nodes, open_scopes, visit: None, is_spoiled: false })
                if open_scopes.len() == 1 =>
            {
                Ok(nodes)
            }
            _ => Err(Error::StrayValue),
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        CURRENT.set(self.interrupted.take());
    }
}
