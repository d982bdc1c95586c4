//! The numbers in an element: where each lies, and what they come to.

use crate::number::{Kind, Primitive};

/// Where a component, or the first of a field, stands among those of its element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// The bytes from the start of a whole element.
    pub(crate) offset: usize,
    /// The bytes that the earlier components take, without padding. They place its column.
    pub(crate) before: usize,
}

impl Position {
    pub(crate) const FIRST: Self = Self { offset: 0, before: 0 };

    /// Returns the start of a struct's next field, which lies `offset` bytes in, and steps past it.
    #[inline(always)]
    pub const fn next_field(&mut self, offset: usize, field: Census) -> Self {
        let start = Self { offset: self.offset + offset, before: self.before };
        self.before += field.bytes;
        start
    }
}

/// One number of an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Component {
    pub(crate) kind: Kind,
    pub(crate) size: usize,
    pub(crate) at: Position,
}

/// What the components of an element or a field come to.
#[derive(Clone, Copy)]
pub struct Census {
    pub(crate) count: usize,
    /// Their sizes added up.
    pub(crate) bytes: usize,
    /// The bytes that always have a value: those, and padding that is a real field.
    pub(crate) initialized: usize,
    pub(crate) narrowest: usize,
    pub(crate) widest: usize,
}

impl Census {
    const NOTHING: Self = Self { count: 0, bytes: 0, initialized: 0, narrowest: 8, widest: 1 };

    /// Counts a `Pod` value of `size` bytes that holds `count` numbers `P`.
    pub(crate) const fn of_numbers<P: Primitive>(count: usize, size: usize) -> Self {
        let width = size_of::<P>();
        Self { count, bytes: count * width, initialized: size, narrowest: width, widest: width }
    }

    /// Counts a struct.
    pub const fn of_fields(fields: &[Self]) -> Self {
        let [first, rest @ ..] = fields else { return Self::NOTHING };
        let (mut all, mut next) = (*first, 0);
        while next < rest.len() {
            let Self { count, bytes, initialized, narrowest, widest } = rest[next];
            all = Self {
                count: all.count + count,
                bytes: all.bytes + bytes,
                initialized: all.initialized + initialized,
                narrowest: if narrowest < all.narrowest { narrowest } else { all.narrowest },
                widest: if widest > all.widest { widest } else { all.widest },
            };
            next += 1;
        }
        all
    }

    /// Counts an array.
    pub(crate) const fn times(self, len: usize) -> Self {
        let Self { count, bytes, initialized, .. } = self;
        match len {
            0 => Self::NOTHING,
            _ => Self {
                count: count * len,
                bytes: bytes * len,
                initialized: initialized * len,
                ..self
            },
        }
    }

    /// Returns the number of components.
    pub const fn count(self) -> usize {
        self.count
    }
}
