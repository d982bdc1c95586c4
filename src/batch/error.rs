//! What can go wrong with a batch. Unless an error says otherwise, all data stays as it was.

use core::fmt::{self, Display, Formatter};

use super::message::{Details, Message, Template};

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
    /// There are too many elements for a `u32`, which an `index` operand or an `add` operand needs.
    TooManyToIndex {
        /// The number of elements.
        len: usize,
    },
    /// An integer `sum` does not fit its type. The body has run, and written its `mut` operands.
    SumOverflow {
        /// The type, such as `u8`.
        integer: &'static str,
    },
    /// A body or a formula indexed out of range. Its `mut` and `add` operands hold meaningless numbers.
    IndexOutOfRange {
        /// The name of the table or the array.
        table: &'static str,
        /// The lowest element that failed.
        element: usize,
        /// Its index. Of a range that does not fit, the end that is too far.
        index: usize,
        /// The length of the table.
        len: usize,
    },
    /// Plain code would have panicked. The body's `mut` operands hold meaningless numbers.
    Panicked {
        /// What `assert!` or its kin would have printed.
        message: Message,
        /// The lowest element that failed.
        element: usize,
    },
    /// A point of a grid or a tree has a coordinate that is infinite or NaN.
    NotFinite {
        /// The lowest index of such a point.
        index: usize,
    },
    /// A grid's radius is not positive, or its square is not a normal number.
    Radius {
        /// The radius, as from `f64::to_bits`.
        bits: u64,
    },
    /// A grid's period is not above twice its radius, or is NaN.
    Period {
        /// The first such axis: 0 is x.
        axis: usize,
        /// The period along it, as from `f64::to_bits`.
        bits: u64,
        /// The radius, in the same form.
        radius: u64,
    },
    /// A key is not below the number of groups.
    KeyOutOfRange {
        /// The lowest position of such a key.
        index: usize,
    },
    /// More keys, groups or points were given than can be sorted.
    TooManyToSort {
        /// Their number.
        len: usize,
    },
    /// More triangles, points or boxes were given than a tree can hold.
    TooManyForTree {
        /// Their number.
        len: usize,
    },
    /// A mesh's vertex has a coordinate that is infinite or NaN.
    VertexNotFinite {
        /// The lowest index of such a vertex.
        index: usize,
    },
    /// A corner of a mesh's triangle is past the last vertex.
    NoSuchVertex {
        /// The lowest index of such a triangle.
        triangle: usize,
        /// Its first such corner.
        index: usize,
        /// The number of vertices.
        len: usize,
    },
    /// A box for a tree has a coordinate that is NaN.
    BoxWithNan {
        /// The lowest index of such a box.
        index: usize,
    },
    /// A few elements made more additions than could be logged. On the CPU, the body's `mut` and `add`
    /// operands then hold meaningless numbers.
    TooManyAdditions,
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
    /// The allocator refused. In a call with `add` operands, those and its `mut` operands may then hold
    /// meaningless numbers.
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
                write!(f, "an index here is a u32, which cannot count {len} elements")
            }
            Self::SumOverflow { integer } => {
                write!(f, "the sum does not fit in {integer}: cast to a wider type in the body")
            }
            Self::IndexOutOfRange { table, element, index, len } => write!(
                f,
                "element {element} failed: the index {index} is out of range for `{table}`, whose length is {len}"
            ),
            Self::Panicked { message, element } => write!(f, "element {element} failed: {message}"),
            Self::NotFinite { index } => write!(f, "point {index} is not finite"),
            Self::Radius { bits } => match f64::from_bits(bits) {
                radius if radius > 0.0 => {
                    write!(f, "the square of the radius {radius:e} is out of range for its type")
                }
                radius => write!(f, "the radius {radius} is not positive"),
            },
            Self::Period { axis, bits, radius } => write!(
                f,
                "the period {} along axis {axis} is not above twice the radius {}",
                shortest(bits),
                shortest(radius)
            ),
            Self::KeyOutOfRange { index } => {
                write!(f, "the key at position {index} is not below the number of groups")
            }
            Self::TooManyToSort { len } => {
                write!(f, "cannot sort {len} keys, groups or points: there must be fewer than 2^30")
            }
            Self::TooManyForTree { len } => {
                write!(
                    f,
                    "a tree cannot hold {len} triangles, points or boxes: there must be fewer than 2^27"
                )
            }
            Self::VertexNotFinite { index } => write!(f, "vertex {index} is not finite"),
            Self::NoSuchVertex { triangle, index, len } => {
                write!(
                    f,
                    "triangle {triangle} has the vertex {index}, but there are only {len} vertices"
                )
            }
            Self::BoxWithNan { index } => write!(f, "box {index} has a NaN"),
            Self::TooManyAdditions => {
                f.write_str("a few elements make more additions than can be logged")
            }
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

/// Shows the bits of an `f64`. If it is an `f32` too, it gets no more digits than that has.
fn shortest(bits: u64) -> impl Display {
    fmt::from_fn(move |f| match f64::from_bits(bits) {
        wide if f64::from(wide as f32) == wide => write!(f, "{:?}", wide as f32),
        wide => write!(f, "{wide:?}"),
    })
}

impl core::error::Error for Error {}

impl Error {
    /// Returns the error of an index into `table`, for [`at`](Self::at) to complete.
    #[doc(hidden)]
    #[must_use]
    pub const fn indexing(table: &'static str) -> Self {
        Self::IndexOutOfRange { table, element: 0, index: 0, len: 0 }
    }

    /// Returns the error of a panic, for [`at`](Self::at) to complete.
    #[doc(hidden)]
    #[must_use]
    pub const fn panicking(template: &'static Template) -> Self {
        Self::Panicked { message: Message { template, details: Details::NONE }, element: 0 }
    }

    /// Returns the error as this element causes it. The details of an index are it and the length.
    pub(crate) const fn at(self, element: usize, details: Details) -> Self {
        match self {
            Self::IndexOutOfRange { table, .. } => Self::IndexOutOfRange {
                table,
                element,
                index: details.index(0),
                len: details.index(1),
            },
            Self::Panicked { message, .. } => Self::Panicked {
                message: Message { details: details.with_one_nan(), ..message },
                element,
            },
            Self::NotFinite { .. } => Self::NotFinite { index: element },
            Self::VertexNotFinite { .. } => Self::VertexNotFinite { index: element },
            Self::NoSuchVertex { .. } => Self::NoSuchVertex {
                triangle: element,
                index: details.index(0),
                len: details.index(1),
            },
            Self::BoxWithNan { .. } => Self::BoxWithNan { index: element },
            Self::KeyOutOfRange { .. } => Self::KeyOutOfRange { index: element },
            other => other,
        }
    }
}

/// Gives the failure site of a panic whose message has no arguments.
#[cfg(feature = "batch")]
macro_rules! panicking {
    ($text:expr) => {
        const {
            &$crate::batch::Error::panicking(&$crate::batch::message::Template {
                text: $text,
                write: None,
            })
        }
    };
}
#[cfg(feature = "batch")]
pub(crate) use panicking;

/// Refuses two lengths that differ.
pub(crate) fn equal_lengths(names: [&'static str; 2], lengths: [usize; 2]) -> Result<(), Error> {
    if lengths[0] == lengths[1] { Ok(()) } else { Err(Error::UnequalLengths { names, lengths }) }
}

/// A sort keeps two flags beside each count.
pub(crate) const MOST_SORTED: usize = (1 << 30) - 1;

pub(crate) fn sortable(len: usize) -> Result<usize, Error> {
    if len <= MOST_SORTED { Ok(len) } else { Err(Error::TooManyToSort { len }) }
}

/// Refuses a length at which some `u32` would not be past the end.
pub(crate) fn indexable(len: usize) -> Result<(), Error> {
    if len <= (u32::MAX - 64) as usize { Ok(()) } else { Err(Error::TooManyToIndex { len }) }
}
