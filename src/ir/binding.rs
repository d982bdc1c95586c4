//! How the memory that a program reaches is laid out.

use std::vec::Vec;

use super::Type;
use crate::batch::BLOCK;

/// The most bytes that one instruction moves for a thread.
pub const WIDEST_ACCESS: usize = 16;

/// Returns the largest power of two up to [`WIDEST_ACCESS`] that divides `bytes`.
pub const fn alignment_of(bytes: usize) -> usize {
    1 << (bytes | WIDEST_ACCESS).trailing_zeros()
}

/// How elements lie, less what changes with their number and their start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Addressing {
    Bits,
    /// `alignment` is that of the first element.
    Aos {
        alignment: usize,
    },
    /// Columns of mixed widths start at a position, [`Extent::first`].
    Soa {
        has_first: bool,
    },
    /// The bytes from one row of a block to the next, and from one block to the next.
    Blocked {
        row: usize,
        block: usize,
    },
}

/// One component of a binding's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StoredComponent {
    pub ty: Type,
    /// The bytes from the start of a whole element.
    pub offset: u32,
    /// The rows from the start of `Soa`, or of a block, to its column.
    pub row: u32,
}

/// A slot for elements in memory. Each launch binds a part of some buffer to it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Binding {
    pub addressing: Addressing,
    pub components: Vec<StoredComponent>,
    /// The bytes of a whole element, with padding.
    pub size: usize,
    /// Whether it is gathered from or put into, and not reached at each element's own index.
    pub is_table: bool,
}

/// Where the elements of a binding lie in their buffer, in one launch.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    /// The bytes from the start of the buffer.
    pub offset: usize,
    pub len: usize,
    /// The bytes between the rows of `Soa`.
    pub pitch: usize,
    /// The position of element 0 in its column or its block.
    pub first: usize,
}

impl Binding {
    /// Returns the type of every component, if they have one.
    pub fn scalar(&self) -> Option<Type> {
        let ty = self.components[0].ty;
        self.components.iter().all(|part| part.ty == ty).then_some(ty)
    }

    pub fn types(&self) -> impl Iterator<Item = Type> {
        self.components.iter().map(|part| part.ty)
    }

    pub const fn is_aos(&self) -> bool {
        matches!(self.addressing, Addressing::Aos { .. })
    }

    /// Returns the bytes from the start of the buffer to a component of an element.
    pub fn offset_of(&self, extent: Extent, index: usize, part: StoredComponent) -> usize {
        let (position, size) = (extent.first + index, part.ty.size());
        extent.offset
            + match self.addressing {
                Addressing::Bits => index / 8,
                Addressing::Aos { .. } => index * self.size + part.offset as usize,
                Addressing::Soa { .. } => part.row as usize * extent.pitch + position * size,
                Addressing::Blocked { row, block } => {
                    position / BLOCK * block + part.row as usize * row + position % BLOCK * size
                }
            }
    }

    /// Returns the bytes that the buffer must have.
    pub fn end_of(&self, extent: Extent) -> usize {
        let last = self.components[self.components.len() - 1];
        match self.addressing {
            _ if extent.len == 0 => 0,
            Addressing::Bits => extent.offset + extent.len.div_ceil(64) * 8,
            Addressing::Aos { .. } => extent.offset + extent.len * self.size,
            _ => self.offset_of(extent, extent.len - 1, last) + last.ty.size(),
        }
    }
}
