//! A program: all that decides a kernel's text. `verify.rs` checks what the comments here state.

use std::boxed::Box;
use std::vec::Vec;

use rustc_hash::FxHashSet;

use super::{Arithmetic, Binding, Failure, Type, Value, Values};
use crate::fuse::reduce::Fold;

/// What a statement does. The comments list its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Arithmetic(Arithmetic),
    /// The arguments of this function, which only computes.
    Call(u32),

    /// A `u64` index. Gives each component of a table's element, or zeros if there is none; one that is
    /// not `checked` must be in range. A literal stands for a result that nothing uses.
    Gather {
        binding: u32,
        checked: bool,
    },
    /// A mask, a `u64` index, and each component. Writes if the mask is set and the table has such an element.
    /// With a `fold`, it combines each component atomically instead. Those are integers of 32 or 64 bits.
    Put {
        binding: u32,
        fold: Option<Fold>,
    },
    /// A `u32` index. Gives one number of an array's item, or of another item if there is none.
    Read {
        array: u32,
        number: u32,
    },
    /// A `u32` index, and the value.
    Write {
        array: u32,
        number: u32,
    },
    /// A mask, and the details of this failure. Where the mask is set, plain code would panic: the call
    /// fails, and the element's results mean nothing.
    Fail(u32),

    /// A mask, and the results for when it is clear. Where it is set, they are those of the region.
    /// One that `is_rare` is the slow path of a guard.
    If {
        is_rare: bool,
    },
    /// The first values of the region's parameters. The region's results are the next ones, and a
    /// `While` gives the loop's own. It takes at most `bound` iterations, if that is known.
    Loop {
        bound: Option<u32>,
    },
    /// A mask, and the loop's results for when it is clear. It stands directly in a loop's region.
    While,
    /// Leaves the loop in whose region it stands, if the element has failed or lies past the last.
    LeaveIfFailed,

    Subgroup(Subgroup),
}

/// What the threads that run in lockstep do together, for a driver that asks for it.
///
/// All but the first stand only where that has given true, and every thread reaches them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subgroup {
    /// A mask. It may give true only if the whole subgroup has reached it, with the mask set.
    IsConverged,
    /// Gives the thread's number in the subgroup, a `u32`.
    Lane,
    /// Gives whether any element of the subgroup has failed.
    AnyFailed,
    /// Values, which replace this thread's entry in the subgroup's shared memory.
    Publish,
    /// A `u32` lane. Gives what the thread so many after that one has published.
    Fetch(u32),
    /// Frees the shared memory for other uses.
    Release,
}

impl Op {
    /// Whether equal inputs give equal results, and nothing else happens.
    pub const fn is_pure(self) -> bool {
        matches!(self, Self::Arithmetic(_) | Self::Call(_) | Self::Gather { .. })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Statement {
    pub op: Op,
    pub inputs: Values,
    pub results: Values,
    /// Only an `If` and a `Loop` have one.
    pub region: Option<Box<Region>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Region {
    pub parameters: Values,
    pub statements: Vec<Statement>,
    pub results: Values,
}

impl Region {
    /// Lists its statements in order, each before those nested in it.
    pub fn walk(&self) -> impl Iterator<Item = &Statement> {
        self.walk_where(|_| true)
    }

    /// Like [`walk`](Self::walk), without what only the slow path of a guard runs.
    pub fn usual_path(&self) -> impl Iterator<Item = &Statement> {
        self.walk_where(|op| op != Op::If { is_rare: true })
    }

    fn walk_where(&self, enters: fn(Op) -> bool) -> impl Iterator<Item = &Statement> {
        let mut open = std::vec![self.statements.iter()];
        core::iter::from_fn(move || {
            loop {
                let Some(statement) = open.last_mut()?.next() else {
                    open.pop();
                    continue;
                };
                let inner = statement.region.as_ref().filter(|_| enters(statement.op));
                open.extend(inner.map(|inner| inner.statements.iter()));
                return Some(statement);
            }
        })
    }

    pub fn has(&self, is_wanted: impl Fn(Op) -> bool) -> bool {
        self.walk().any(|statement| is_wanted(statement.op))
    }

    /// Removes statements at any depth. They must have no results.
    pub fn retain(&mut self, is_kept: &dyn Fn(Op) -> bool) {
        self.statements.retain(|statement| is_kept(statement.op));
        let nested = self.statements.iter_mut().flat_map(|statement| &mut statement.region);
        nested.for_each(|region| region.retain(is_kept));
    }

    /// Lists the locals that it uses but does not define.
    pub fn free_values(&self) -> Values {
        let regions = || self.walk().filter_map(|inner| inner.region.as_deref()).chain([self]);
        let results = self.walk().flat_map(|statement| &statement.results);
        let mut seen: FxHashSet<Value> =
            results.chain(regions().flat_map(|region| &region.parameters)).copied().collect();
        let inputs = self.walk().flat_map(|statement| &statement.inputs);
        let used = inputs.chain(regions().flat_map(|region| &region.results));
        used.copied().filter(|&value| value.local().is_some() && seen.insert(value)).collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Function {
    pub body: Region,
    /// Its locals are numbered below this.
    pub locals: u32,
}

/// Where a parameter of a program's main function comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// A component of the element at its own index.
    Load { binding: u32, component: u32 },
    /// One of the launch's 64-bit words, which are the same for every element.
    Uniform(u32),
    /// The number of a table's elements, a `u64`.
    Len(u32),
    /// The element's own index.
    Index,
}

/// Where a result of a program's main function goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Output {
    Store {
        binding: u32,
        component: u32,
    },
    /// One column of what the reduction combines.
    Term,
}

/// Items in each thread's own memory, which the main function indexes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    pub len: u32,
    /// The type of each number of an item.
    pub types: Vec<Type>,
    /// The bits of a constant array, item by item. No statement writes one.
    pub contents: Option<Vec<u64>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reduction {
    pub fold: Fold,
    /// Whether the kernel goes on to merge its blocks' rows of totals into the first. It is then one launch.
    pub merges: bool,
}

/// What one kernel does for each element. Equal programs, and no others, share a kernel.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Program {
    pub bindings: Vec<Binding>,
    pub uniforms: u32,
    /// One for each parameter of `main`.
    pub inputs: Vec<Input>,
    /// One for each result of `main`.
    pub outputs: Vec<Output>,
    pub reduction: Option<Reduction>,
    /// Whether an element's puts into a table may lie apart, whatever a driver would prefer.
    pub spreads_puts: bool,
    pub main: Function,
    /// Each calls only those before it.
    pub functions: Vec<Function>,
    pub arrays: Vec<Array>,
    pub failures: Vec<Failure>,
}

impl Program {
    pub fn parameters(&self) -> impl Iterator<Item = (Input, Value)> {
        self.inputs.iter().copied().zip(self.main.body.parameters.iter().copied())
    }

    pub fn results(&self) -> impl Iterator<Item = (Output, Value)> {
        self.outputs.iter().copied().zip(self.main.body.results.iter().copied())
    }

    /// Lists the columns of a reduction.
    pub fn terms(&self) -> impl Iterator<Item = Value> {
        self.results().filter(|&(output, _)| output == Output::Term).map(|(_, value)| value)
    }

    pub fn merges(&self) -> bool {
        self.reduction.is_some_and(|reduction| reduction.merges)
    }

    pub fn can_fail(&self) -> bool {
        self.main.body.has(|op| matches!(op, Op::Fail(_)))
    }

    /// Removes the puts into any other table than those that are kept.
    pub fn retain_puts(&mut self, is_kept: &dyn Fn(u32) -> bool) {
        self.main.body.retain(&|op| !matches!(op, Op::Put { binding, .. } if !is_kept(binding)));
    }

    pub fn retain_outputs(&mut self, mut is_kept: impl FnMut(Output, Value) -> bool) {
        (self.outputs, self.main.body.results) =
            self.results().filter(|&(output, value)| is_kept(output, value)).unzip();
    }
}
