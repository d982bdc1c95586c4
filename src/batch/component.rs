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
    /// Whether there is a `bool` or an enum, for which not all bits are valid.
    pub(crate) has_choices: bool,
    /// Whether there is an enum with fields, whose components a plain value may leave uninitialized.
    pub(crate) has_unions: bool,
}

impl Census {
    const NOTHING: Self = Self {
        count: 0,
        bytes: 0,
        initialized: 0,
        narrowest: 8,
        widest: 1,
        has_choices: false,
        has_unions: false,
    };

    /// Counts a `Pod` value of `size` bytes that holds `count` numbers `P`.
    pub(crate) const fn of_numbers<P: Primitive>(count: usize, size: usize) -> Self {
        let width = size_of::<P>();
        Self {
            count,
            bytes: count * width,
            initialized: size,
            narrowest: width,
            widest: width,
            ..Self::NOTHING
        }
    }

    /// Counts a struct.
    pub const fn of_fields(fields: &[Self]) -> Self {
        let [first, rest @ ..] = fields else { return Self::NOTHING };
        let (mut all, mut next) = (*first, 0);
        while next < rest.len() {
            let Self { count, bytes, initialized, narrowest, widest, has_choices, has_unions } =
                rest[next];
            all = Self {
                count: all.count + count,
                bytes: all.bytes + bytes,
                initialized: all.initialized + initialized,
                narrowest: if narrowest < all.narrowest { narrowest } else { all.narrowest },
                widest: if widest > all.widest { widest } else { all.widest },
                has_choices: all.has_choices || has_choices,
                has_unions: all.has_unions || has_unions,
            };
            next += 1;
        }
        all
    }

    /// Counts a `bool` or an enum that is stored as these numbers.
    pub(crate) const fn of_choice(self, has_unions: bool) -> Self {
        let initialized = if has_unions { 0 } else { self.initialized };
        Self { initialized, has_choices: true, has_unions, ..self }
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
