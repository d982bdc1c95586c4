//! The list of operations that this thread's body has performed so far.
//!
//! Every body, arm and loop is a scope with a number that no other ever has. A value may be used
//! only while its scope is open, which refuses whatever left a body or an arm by a side door.

use core::cell::Cell;
use core::sync::atomic::{AtomicU64, Ordering};
use std::boxed::Box;
use std::vec::Vec;

use rustc_hash::FxHashMap;

use super::{Id, Node, Op, Type};

/// A node of some recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeRef {
    pub(super) scope: u64,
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

/// What a variable holds after an assignment. A scope that closes hands it on with a new value.
#[derive(Clone, Copy)]
pub(super) struct Version {
    pub scope: u64,
    /// This is no version itself.
    pub value: Source,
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

pub(super) struct Recording {
    pub nodes: Vec<Node>,
    pub open_scopes: Vec<u64>,
    pub versions: Vec<Version>,
    /// The scope of a [`NodeRef`] that names a version.
    pub version_mark: u64,
    /// One for each open arm or loop of a formula, with its scope.
    pub changes: Vec<(u64, Changes)>,
    /// Inner loops need no second pass while an outer one is in its first. This says that one skipped it.
    pub first_pass: Option<bool>,
    is_volatile: bool,
    is_spoiled: bool,
}

std::thread_local! {
    static CURRENT: Cell<Option<Box<Recording>>> = const { Cell::new(None) };
}

pub(super) fn new_scope() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Recording {
    #[inline(always)]
    pub fn push(&mut self, op: Op, ty: Type, inputs: [Id; 3]) -> Option<NodeRef> {
        let id = self.nodes.len().try_into().ok()?;
        self.nodes.push(Node { op, ty, inputs });
        Some(NodeRef { scope: *self.open_scopes.last()?, id })
    }

    /// Accepts a value of an open scope, and looks through a version.
    #[inline(always)]
    pub fn current(&self, source: Source) -> Option<Source> {
        let Source::Node(NodeRef { scope, id }) = source else { return Some(source) };
        if self.open_scopes.first() == Some(&scope) {
            return Some(source);
        }
        let Version { scope, value } = match scope == self.version_mark {
            true => self.versions[id as usize],
            false => Version { scope, value: source },
        };
        self.open_scopes.contains(&scope).then_some(value)
    }

    /// Returns the node of a value that is no version, whatever its scope.
    #[inline(always)]
    pub fn node_of(&mut self, value: Source) -> Option<Id> {
        match value {
            Source::Literal(ty, bits) => Some(self.push(Op::Literal(bits), ty, [0; 3])?.id),
            Source::Node(node) => Some(node.id),
        }
    }

    #[inline(always)]
    pub fn operate(&mut self, op: Op, ty: Type, sources: &[Source]) -> Option<NodeRef> {
        let mut inputs = [0; 3];
        for (input, &source) in inputs.iter_mut().zip(sources) {
            *input = self.node_of(self.current(source)?)?;
        }
        self.push(op, ty, inputs)
    }
}

/// Changes the current recording. If there is none the result is `None`, which also spoils one.
#[inline(always)]
pub(super) fn edit<R>(change: impl FnOnce(&mut Recording) -> Option<R>) -> Option<R> {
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

pub fn mark_volatile() {
    edit(|recording| {
        recording.is_volatile = true;
        Some(())
    });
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
            versions: Vec::new(),
            version_mark: new_scope(),
            changes: Vec::new(),
            first_pass: None,
            is_volatile: false,
            is_spoiled: false,
        };
        Self { interrupted: CURRENT.replace(Some(Box::new(recording))) }
    }

    /// Also says whether the body may record something else next time. Gives `None` if a value was
    /// used outside its scope.
    pub fn finish(self) -> Option<(Vec<Node>, bool)> {
        let Recording { nodes, open_scopes, is_spoiled, is_volatile, .. } = *CURRENT.take()?;
        (!is_spoiled && open_scopes.len() == 1).then_some((nodes, is_volatile))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        CURRENT.set(self.interrupted.take());
    }
}
