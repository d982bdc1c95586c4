//! What can go wrong with a batch. Unless an error says otherwise, all data stays as it was.

use core::fmt::{self, Display, Formatter};

/// Why a view, a batch or a `fuse!` call was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// Two operands have different numbers of elements.
    UnequalLengths {
        /// The names of the operands.
        names: [&'static str; 2],
        /// Their lengths.
        lengths: [usize; 2],
    },
    /// Every operand is a single value, a table or an index, so nothing gives a length.
    NoLength,
    /// An `index` operand is a `u32`, and the operands have more than 2^32 elements.
    TooManyToIndex {
        /// The number of elements.
        len: usize,
    },
    /// An integer `sum` does not fit its type. The body has run, and written its `mut` operands.
    SumOverflow {
        /// The type, such as `u8`.
        integer: &'static str,
    },
    /// A body or a formula indexed out of range. Its `mut` operands hold meaningless numbers.
    IndexOutOfRange {
        /// The name of the table or the array.
        table: &'static str,
    },
    /// Plain code would have panicked. The body's `mut` operands hold meaningless numbers.
    Panicked {
        /// What `assert!` or its kin was given, unformatted.
        message: &'static str,
    },
    /// A range of elements is reversed, or ends past the last element.
    Range {
        /// The first element of the range.
        start: usize,
        /// One past its last element.
        end: usize,
        /// The number of elements that there are.
        len: usize,
    },
    /// A view would reach past the end of its bytes.
    OutOfBounds {
        /// The number of bytes that it needs.
        needed: usize,
        /// The number of bytes that there are.
        available: usize,
    },
    /// The elements of a mutable view would share bytes.
    Overlap {
        /// The distance between elements, in bytes.
        stride: usize,
        /// The size of an element, in bytes.
        size: usize,
    },
    /// A step of zero was asked for.
    ZeroStep,
    /// Normalized integers were asked for as something other than floats.
    NormalizedAsInteger,
    /// A size in bytes does not fit the address space.
    Overflow,
    /// The allocator refused.
    OutOfMemory {
        /// The size asked for.
        bytes: usize,
    },
}

impl Display for Error {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::UnequalLengths { names: [a, b], lengths: [a_len, b_len] } => {
                write!(f, "`{a}` has {a_len} elements, but `{b}` has {b_len}")
            }
            Self::NoLength => f.write_str("no operand is a batch, view or slice to run over"),
            Self::TooManyToIndex { len } => {
                write!(f, "an `index` operand is a u32, which cannot count {len} elements")
            }
            Self::SumOverflow { integer } => {
                write!(f, "the sum does not fit in {integer}: cast to a wider type in the body")
            }
            Self::IndexOutOfRange { table } => write!(f, "an index into `{table}` is out of range"),
            Self::Panicked { message } => write!(f, "a formula failed: {message}"),
            Self::Range { start, end, len } => {
                write!(f, "the range {start}..{end} does not lie within {len} elements")
            }
            Self::OutOfBounds { needed, available } => {
                write!(f, "the view needs {needed} bytes, but there are only {available}")
            }
            Self::Overlap { stride, size } => {
                write!(f, "mutable elements of {size} bytes would overlap at a stride of {stride}")
            }
            Self::ZeroStep => f.write_str("the step must be at least 1"),
            Self::NormalizedAsInteger => {
                f.write_str("normalized integers can only be read as floats")
            }
            Self::Overflow => f.write_str("the size in bytes overflows the address space"),
            Self::OutOfMemory { bytes } => write!(f, "cannot allocate {bytes} bytes"),
        }
    }
}

impl core::error::Error for Error {}

/// Refuses two lengths that differ.
pub(crate) fn equal_lengths(names: [&'static str; 2], lengths: [usize; 2]) -> Result<(), Error> {
    if lengths[0] == lengths[1] { Ok(()) } else { Err(Error::UnequalLengths { names, lengths }) }
}
