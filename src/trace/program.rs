//! A recorded body, with the addressing of its operands: all that decides a kernel's text.

use core::hash::{Hash, Hasher};
use std::vec::Vec;

use super::types::{Type, from_bits, to_bits, with_number};
use crate::batch::BLOCK;
use crate::batch::Error;
use crate::fuse::reduce::Fold;
use crate::number::Primitive;
use crate::number::operation::{Binary, Comparison, Logic, Unary};

/// A node's position in its program.
pub type Id = u32;

/// The argument that holds the number of elements.
pub const LEN: u32 = 0;
/// The argument that holds the address for the totals that a reduction leaves.
pub const TOTALS: u32 = 1;
/// In a program that puts, the same holds the first element to run, a multiple of 32.
pub const FIRST: u32 = TOTALS;

/// What a node does. The comments list its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    /// Has its value from the start, wherever it stands.
    Literal(u64),
    /// One of the kernel's 64-bit arguments.
    Argument(u32),
    /// The element's own index.
    Index,
    Load {
        buffer: u32,
        component: u32,
    },

    Unary(Unary),
    Binary(Binary),
    Fused,
    Compare(Comparison),
    Logic(Logic),
    /// Mask, if true, if false.
    Select,
    Convert,
    Reinterpret,

    /// A `u64` index into a table.
    Gather {
        buffer: u32,
    },
    /// A `Gather`. Gives one component of its element, or zero if there is none.
    Field(u32),

    /// An element for a table. Each `Part` follows it, and then the `Put`.
    Entry,
    /// An `Entry`, the value of this component.
    Part(u32),
    /// An `Entry`, a `u64` index, mask. Writes it if the mask is set and the table has such an element.
    Put {
        buffer: u32,
    },
    /// Two `u64`s: where it starts, and its step.
    Cursor,
    /// A `Cursor`, mask. Gives where that stands, and moves it a step on if the mask is set.
    Advance,

    /// Mask. A branch is `If`, an arm, `Else`, an arm, `EndIf`, and then each `Merge`.
    If,
    /// The `If`.
    Else,
    /// The `If`.
    EndIf,
    /// The `If`, the first arm's value, the second's.
    Merge,

    /// A loop is `Loop`, each `State`, `Head`, a test, `While`, a step, each `Next`, and `Repeat`.
    Loop,
    /// The `Loop`, the first value. After the loop it holds the last.
    State,
    /// The `Loop`. Leaves after this many rounds, if there is a limit.
    Head(Option<u32>),
    /// The `Loop`, mask.
    While,
    /// A `State`, the value that it takes at `Repeat`.
    Next,
    /// The `Loop`.
    Repeat,

    /// Room for `len` items in each thread. One that `is_constant` is written once, in order.
    Array {
        len: u32,
        is_constant: bool,
    },
    /// An `Array`, a `u32` index. Gives this number of that item.
    Read(u32),
    /// An `Array`, a `u32` index, value.
    Write(u32),

    /// The `Detail` before it or a literal, value. One number of this argument of a failure's message,
    /// or an index or a length. It has the value's type, and computes nothing.
    Detail(u8),
    /// Mask, the last `Detail` or a literal. Where the mask is set, plain code would panic: the call
    /// fails, and the element means nothing.
    Fault(&'static Error),

    /// Value.
    Store {
        buffer: u32,
        component: u32,
    },
    /// Value. These are the components of what a reduction combines, in order.
    Total,
}

impl Op {
    pub const fn input_count(self) -> usize {
        use Op::*;
        match self {
            Literal(_) | Argument(_) | Index | Load { .. } | Loop | Array { .. } | Entry => 0,
            Binary(_) | Compare(_) | Logic(_) | State | While | Next | Read(_) => 2,
            Part(_) | Cursor | Advance | Detail(_) | Fault(_) => 2,
            Fused | Select | Merge | Write(_) | Put { .. } => 3,
            _ => 1,
        }
    }

    /// Whether this is part of its first input, and needed whenever that is.
    pub const fn completes_its_input(self) -> bool {
        use Op::*;
        matches!(
            self,
            Else | EndIf | Head(_) | While | Next | Repeat | Write(_) | Part(_) | Advance
        )
    }

    /// Computes an arithmetic operation whose first input is a `from`. Gives `None` for the others.
    pub fn apply(self, from: Type, to: Type, [a, b, c]: [u64; 3]) -> Option<u64> {
        Some(match self {
            Self::Unary(op) => with_number!(to, T => to_bits(T::unary(op, from_bits(a)))),
            Self::Binary(op) => {
                with_number!(to, T => to_bits(T::binary(op, from_bits(a), from_bits(b))))
            }
            Self::Fused => {
                with_number!(to, T => to_bits(T::fused(from_bits(a), from_bits(b), from_bits(c))))
            }
            Self::Compare(test) => {
                with_number!(from, T => test.apply::<T>(from_bits(a), from_bits(b)).into())
            }
            Self::Logic(logic) => logic.apply(a, b),
            Self::Select => [c, b][usize::from(a != 0)],
            Self::Convert => with_number!(from, A => {
                with_number!(to, B => to_bits(from_bits::<A>(a).convert::<B>()))
            }),
            Self::Reinterpret => with_number!(to, T => to_bits(from_bits::<T>(a))),
            _ => return None,
        })
    }
}

/// One step of a program. Its inputs are earlier nodes; unused ones are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node {
    pub op: Op,
    pub ty: Type,
    pub inputs: [Id; 3],
}

/// One word is enough. Equality tells the few that share it apart.
impl Hash for Node {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(match self.op {
            Op::Literal(bits) => bits,
            Op::Argument(number) | Op::Field(number) | Op::Load { component: number, .. } => {
                number.into()
            }
            _ => u64::from(self.inputs[0]) << 32 | u64::from(self.inputs[1]),
        });
    }
}

impl Node {
    pub fn used_inputs(&self) -> &[Id] {
        &self.inputs[..self.op.input_count()]
    }

    /// Returns the node for a program in which each earlier one has moved to its `new_ids`.
    #[must_use]
    pub fn renumbered(&self, new_ids: &[Id]) -> Self {
        let mut new = *self;
        for (new, &old) in new.inputs.iter_mut().zip(self.used_inputs()) {
            *new = new_ids[old as usize];
        }
        new
    }
}

/// How an operand lies in memory, less what changes with its length and its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Addressing {
    Bits,
    /// `grain` divides the address of the first element, and is at most 16.
    Aos {
        grain: usize,
    },
    /// Columns of mixed widths start at a position, which is one more argument.
    Soa {
        has_first: bool,
    },
    Blocked {
        row: usize,
        block: usize,
    },
}

/// One component of a buffer's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StoredComponent {
    pub ty: Type,
    /// The bytes from the start of a whole element.
    pub offset: u32,
    /// The strides of a row from the start of `Soa`, or of a block, to its column.
    pub row: u32,
}

/// An operand in the device's memory.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Buffer {
    pub addressing: Addressing,
    pub components: Vec<StoredComponent>,
    /// The bytes of a whole element, with padding.
    pub size: usize,
    /// The first of its arguments.
    pub argument: u32,
}

impl Buffer {
    pub const fn address_argument(&self) -> u32 {
        self.argument
    }

    /// Holds the bytes between the columns of `Soa`, or where in its block `Blocked` starts.
    pub const fn shift_argument(&self) -> u32 {
        self.argument + 1
    }

    pub const fn len_argument(&self) -> u32 {
        self.argument + 2
    }

    /// Holds the position of element 0, where [`Addressing::Soa`] says so.
    pub const fn first_argument(&self) -> u32 {
        self.argument + 3
    }

    /// Returns the type of every component, if they have one.
    pub fn scalar(&self) -> Option<Type> {
        let ty = self.components[0].ty;
        self.components.iter().all(|part| part.ty == ty).then_some(ty)
    }

    /// Returns where a component of an element lies.
    pub fn address(&self, arguments: &[u64], index: usize, part: StoredComponent) -> usize {
        let argument = |position: u32| arguments[position as usize] as usize;
        let (shift, size) = (argument(self.shift_argument()), part.ty.size());
        argument(self.address_argument())
            + match self.addressing {
                Addressing::Bits => index / 8,
                Addressing::Aos { .. } => index * self.size + part.offset as usize,
                Addressing::Soa { has_first } => {
                    let first = if has_first { argument(self.first_argument()) } else { 0 };
                    part.row as usize * shift + (first + index) * size
                }
                Addressing::Blocked { row, block } => {
                    let position = shift + index;
                    position / BLOCK * block + part.row as usize * row + position % BLOCK * size
                }
            }
    }

    pub const fn is_aos(&self) -> bool {
        matches!(self.addressing, Addressing::Aos { .. })
    }
}

/// What one kernel does for each element. Equal programs, and no others, share a kernel.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    pub nodes: Vec<Node>,
    pub buffers: Vec<Buffer>,
    pub argument_count: usize,
    /// How a reduction combines, and the bits that it starts from.
    pub reduction: Option<(Fold, u64)>,
}

#[derive(Clone, Copy)]
pub struct Puts {
    /// Outside loops, the most.
    pub count: u64,
    /// Whether no element skips any.
    pub is_exact: bool,
    pub is_in_loop: bool,
}

impl Program {
    /// Lists, for each node, those that have it as their first input.
    pub fn followers(&self) -> Vec<Vec<usize>> {
        let mut followers = std::vec![Vec::new(); self.nodes.len()];
        for (id, node) in self.nodes.iter().enumerate() {
            if let Some(&first) = node.used_inputs().first() {
                followers[first as usize].push(id);
            }
        }
        followers
    }

    /// Pairs each `State` of a loop with its `Next`.
    pub fn updates(&self, followers: &[Vec<usize>], looped: usize) -> Vec<(usize, usize)> {
        let with = |op, owner: usize| {
            followers[owner].iter().copied().filter(move |&id| self.nodes[id].op == op)
        };
        let pairs = |state| with(Op::Next, state).map(move |next| (state, next));
        with(Op::State, looped).flat_map(pairs).collect()
    }

    /// Returns the position of the first `Fault`, if the program can fail.
    pub fn first_fault(&self) -> Option<usize> {
        self.nodes.iter().position(|node| matches!(node.op, Op::Fault(_)))
    }

    /// Lists the details of a `Fault` in order: the argument that each belongs to, and its value.
    pub fn details(&self, fault: usize) -> Vec<(u8, usize)> {
        let (mut details, mut last) = (Vec::new(), self.nodes[fault].inputs[1]);
        while let Node { op: Op::Detail(argument), inputs: [before, value, _], .. } =
            self.nodes[last as usize]
        {
            details.push((argument, value as usize));
            last = before;
        }
        details.reverse();
        details
    }

    pub fn has_puts(&self) -> bool {
        self.nodes.iter().any(|node| matches!(node.op, Op::Put { .. }))
    }

    /// Tells how often an element puts into a buffer.
    pub fn puts(&self, buffer: u32) -> Puts {
        let (mut puts, mut branches, mut loops) =
            (Puts { count: 0, is_exact: true, is_in_loop: false }, 0, 0);
        for node in &self.nodes {
            branches += i32::from(node.op == Op::If) - i32::from(node.op == Op::EndIf);
            loops += i32::from(node.op == Op::Loop) - i32::from(node.op == Op::Repeat);
            if node.op == (Op::Put { buffer }) {
                puts.count += 1;
                puts.is_exact &=
                    branches == 0 && self.nodes[node.inputs[2] as usize].op == Op::Literal(1);
                puts.is_in_loop |= loops > 0;
            }
        }
        puts
    }

    /// Returns a program that leaves its `mut` operands as they are.
    #[must_use]
    pub fn without_stores(&self) -> Self {
        let mut program = self.clone();
        for node in program.nodes.iter_mut().filter(|node| matches!(node.op, Op::Store { .. })) {
            *node = Node { op: Op::Literal(0), inputs: [0; 3], ..*node };
        }
        program
    }

    pub fn totals(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(|node| node.op == Op::Total)
    }
}
