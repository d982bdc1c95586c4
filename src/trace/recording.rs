//! The list of operations that this thread's body has performed so far.
//!
//! Every body, arm and loop is a scope with a number that no other ever has. A value may be used
//! only while its scope is open, which refuses whatever left a body or an arm by a side door.

use core::cell::Cell;
use core::sync::atomic::{AtomicU64, Ordering};
use std::boxed::Box;
use std::vec::Vec;

use super::{Id, Node, Op, Type};

/// A node of some recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeRef {
    scope: u64,
    pub id: Id,
}

impl NodeRef {
    /// What a refused operation gives. No scope has its number.
    const REFUSED: Self = Self { scope: 0, id: 0 };
}

/// An input of an operation.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Literal(Type, u64),
    Node(NodeRef),
}

struct Recording {
    nodes: Vec<Node>,
    open_scopes: Vec<u64>,
    is_spoiled: bool,
}

std::thread_local! {
    static CURRENT: Cell<Option<Box<Recording>>> = const { Cell::new(None) };
}

fn new_scope() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Recording {
    #[inline(always)]
    fn push(&mut self, op: Op, ty: Type, inputs: [Id; 3]) -> Option<NodeRef> {
        let id = self.nodes.len().try_into().ok()?;
        self.nodes.push(Node { op, ty, inputs });
        Some(NodeRef { scope: *self.open_scopes.last()?, id })
    }

    /// Accepts a value of an open scope.
    #[inline(always)]
    fn resolve(&mut self, source: Source) -> Option<Id> {
        match source {
            Source::Literal(ty, bits) => Some(self.push(Op::Literal(bits), ty, [0; 3])?.id),
            Source::Node(NodeRef { scope, id }) => {
                let is_outermost = self.open_scopes.first() == Some(&scope);
                (is_outermost || self.open_scopes.contains(&scope)).then_some(id)
            }
        }
    }

    #[inline(always)]
    fn operate(&mut self, op: Op, ty: Type, sources: &[Source]) -> Option<NodeRef> {
        let mut inputs = [0; 3];
        for (input, &source) in inputs.iter_mut().zip(sources) {
            *input = self.resolve(source)?;
        }
        self.push(op, ty, inputs)
    }
}

/// Changes the current recording. If there is none the result is `None`, which also spoils one.
#[inline(always)]
fn edit<R>(change: impl FnOnce(&mut Recording) -> Option<R>) -> Option<R> {
    // Within `with`, the change would not be inlined into its operation.
    let mut recording = CURRENT.take()?;
    let result = change(&mut recording);
    recording.is_spoiled |= result.is_none();
    CURRENT.replace(Some(recording));
    result
}

/// Appends an operation. A failure is reported when the recording ends.
#[inline(always)]
pub fn record(op: Op, ty: Type, sources: &[Source]) -> NodeRef {
    edit(
        #[inline(always)]
        |recording| recording.operate(op, ty, sources),
    )
    .unwrap_or(NodeRef::REFUSED)
}

/// Runs `code` in a scope of its own, and returns that scope's number too.
pub fn scoped<R>(code: impl FnOnce() -> R) -> (R, u64) {
    let scope = open_scope();
    let result = code();
    close_scope(scope);
    (result, scope)
}

pub fn open_scope() -> u64 {
    let scope = new_scope();
    edit(|recording| {
        recording.open_scopes.push(scope);
        Some(())
    });
    scope
}

pub fn close_scope(scope: u64) {
    // After a panic that the body caught, an inner scope is still on top.
    edit(|recording| recording.open_scopes.pop_if(|top| *top == scope));
}

/// Visits the numbers of two values in pairs, and returns the value made of what `visit` gives.
///
/// `select` must record one selection for each pair, and nothing else. `visit` gets the nodes so
/// far and a pair, and gives the operation that takes the selection's place. The numbers may
/// belong to the `closed` scopes.
pub fn for_each_pair<V>(
    closed: &[u64],
    select: impl FnOnce() -> V,
    visit: impl Fn(&[Node], Id, Id) -> Option<(Op, [Id; 3])>,
) -> V {
    // The innermost scope stays so, since the result belongs to it.
    let start = edit(|Recording { nodes, open_scopes, .. }| {
        let innermost = open_scopes.pop()?;
        open_scopes.extend(closed.iter().chain([&innermost]));
        Some(nodes.len())
    });
    let result = select();
    edit(|Recording { nodes, open_scopes, .. }| {
        open_scopes.retain(|scope| !closed.contains(scope));
        for id in start?..nodes.len() {
            match nodes[id] {
                Node { op: Op::Literal(_), .. } => {}
                Node { op: Op::Select, ty, inputs: [_, a, b] } => {
                    let (op, inputs) = visit(nodes, a, b)?;
                    nodes[id] = Node { op, ty, inputs };
                }
                _ => return None,
            }
        }
        Some(())
    });
    result
}

/// Keeps a recording current until it is dropped, and then puts back the one that it interrupted.
pub struct Session {
    interrupted: Option<Box<Recording>>,
}

impl Session {
    pub fn start() -> Self {
        let recording = Recording {
            nodes: Vec::with_capacity(64),
            open_scopes: std::vec![new_scope()],
            is_spoiled: false,
        };
        Self { interrupted: CURRENT.replace(Some(Box::new(recording))) }
    }

    /// Gives `None` if a value was used outside its scope.
    pub fn finish(self) -> Option<Vec<Node>> {
        let Recording { nodes, open_scopes, is_spoiled } = *CURRENT.take()?;
        (!is_spoiled && open_scopes.len() == 1).then_some(nodes)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        CURRENT.set(self.interrupted.take());
    }
}
