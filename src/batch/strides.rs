//! Where each component of each element lies.

use super::element::{Anatomy, LINE};
use super::{Element, Error};
use crate::number::Sealed;

/// The number of elements in a block of [`Blocked`] storage, on every CPU and GPU.
pub const BLOCK: usize = 16;

/// An [`Arrangement`] as a value, to match on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arranged {
    Aos,
    Soa,
    Blocked,
    Strided,
    Scattered,
}

impl Arranged {
    /// Whether each element lies in one piece, as a value of its type.
    #[inline(always)]
    pub const fn keeps_elements_whole(self) -> bool {
        matches!(self, Self::Aos | Self::Strided)
    }
}

/// How the elements of a view lie: a [`Storage`], [`Strided`] or [`Scattered`].
pub trait Arrangement: Copy + Send + Sync + Sealed + 'static {
    #[doc(hidden)]
    const ARRANGED: Arranged;
    /// How every k-th element of this arrangement lies.
    type Stepped: Arrangement;
    /// How one field of each element of this arrangement lies.
    type Field: Arrangement;
}

/// An [`Arrangement`] that a batch can own: [`Aos`], [`Soa`] or [`Blocked`].
pub trait Storage: Arrangement {}

macro_rules! arrangements {
    ($($(#[$doc:meta])+ $Name:ident => $Stepped:ident, $Field:ident;)+) => {$(
        $(#[$doc])+
        #[derive(Clone, Copy, Debug)]
        pub struct $Name;

        impl Sealed for $Name {}

        impl Arrangement for $Name {
            const ARRANGED: Arranged = Arranged::$Name;
            type Stepped = $Stepped;
            type Field = $Field;
        }
    )+};
}
arrangements! {
    /// An array of structures: `x y z x y z ..`, as in a `Vec`.
    Aos => Strided, Strided;
    /// A structure of arrays: `x x .. y y .. z z ..`, one column for each component.
    Soa => Scattered, Soa;
    /// Blocks of 16 elements, each a small [`Soa`].
    Blocked => Scattered, Blocked;
    /// Whole elements at any distance: a field of structs, foreign bytes, or steps through [`Aos`].
    Strided => Strided, Strided;
    /// Steps through [`Soa`] or [`Blocked`].
    Scattered => Scattered, Scattered;
}

impl Storage for Aos {}
impl Storage for Soa {}
impl Storage for Blocked {}

/// The unused bytes that a batch leaves between its parts. [`Aos`] has no such parts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Padding {
    /// The bytes after each component's column, rounded up to 128 in [`Soa`] and 16 in [`Blocked`].
    ///
    /// With `None`, a block has none, and `Soa` has 0 or 128: whichever puts its columns an odd
    /// number of 128 bytes apart, so that they do not compete for cache sets.
    pub between_columns: Option<usize>,
    /// The bytes after each block of [`Blocked`], rounded up to 16.
    pub between_blocks: usize,
}

impl Padding {
    /// No padding beyond what starts each column of [`Soa`] on 128 bytes.
    pub const NONE: Self = Self::columns(0);

    /// Returns `bytes` of padding between columns, and none between blocks.
    #[must_use]
    pub const fn columns(bytes: usize) -> Self {
        Self { between_columns: Some(bytes), between_blocks: 0 }
    }

    /// Returns `bytes` of padding between blocks, and the default between columns.
    #[must_use]
    pub const fn blocks(bytes: usize) -> Self {
        Self { between_columns: None, between_blocks: bytes }
    }
}

/// The distances in bytes that place every component. See [`offset`](Self::offset).
///
/// "Row" and "column" are those of the element: a vector has one column, and `y` is its row 1.
/// For a derived struct they are those of its narrowest component: ask the view of a field instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Strides {
    /// From one element to the next within a block of 16.
    pub element: usize,
    /// From one block of 16 elements to the next.
    pub block: usize,
    /// From one row of an element to the next.
    pub row: usize,
    /// From one column of an element to the next.
    pub column: usize,
}

impl Strides {
    /// Returns the distance in bytes from the start of the storage to a component of an element.
    #[inline(always)]
    #[must_use]
    pub const fn offset(&self, index: usize, column: usize, row: usize) -> usize {
        index / BLOCK * self.block
            + index % BLOCK * self.element
            + column * self.column
            + row * self.row
    }

    /// Returns the strides of whole elements that lie `element` bytes apart.
    #[inline(always)]
    pub(crate) const fn of_whole<E: Element>(element: usize) -> Self {
        // The product can only wrap in a view too short to have a second block.
        Self {
            element,
            block: element.wrapping_mul(BLOCK),
            row: E::SCALAR,
            column: E::COLUMN_STRIDE,
        }
    }

    /// Returns the strides and the size in bytes of storage for `capacity` elements.
    pub(crate) fn plan<E: Element, S: Storage>(
        capacity: usize,
        padding: Padding,
    ) -> Result<(Self, usize), Error> {
        // No product of a few `usize` that is checked below can overflow this.
        let (count, depth) = (capacity as u128, E::DEPTH as u128);
        let (scalar, line) = (E::SCALAR as u128, LINE as u128);
        let fit =
            |bytes: u128| isize::try_from(bytes).map(isize::cast_unsigned).or(Err(Error::Overflow));
        let of_columns = |row: u128, block: u128| -> Result<Self, Error> {
            let column = fit(row * E::ROWS as u128)?;
            Ok(Self { element: E::SCALAR, block: fit(block)?, row: fit(row)?, column })
        };
        let gap = padding.between_columns.map(|bytes| bytes as u128);
        let (strides, bytes) = match S::ARRANGED {
            Arranged::Soa => {
                let used = (count * scalar).next_multiple_of(line);
                let pitch = gap.map_or(used | line, |gap| used + gap.next_multiple_of(line));
                (of_columns(pitch, scalar * BLOCK as u128)?, pitch * (depth - 1) + used)
            }
            Arranged::Blocked => {
                let pitch = scalar * BLOCK as u128 + gap.unwrap_or(0).next_multiple_of(16);
                let block = pitch * depth + (padding.between_blocks as u128).next_multiple_of(16);
                (of_columns(pitch, block)?, count.div_ceil(BLOCK as u128) * fit(block)? as u128)
            }
            _ => (Self::of_whole::<E>(size_of::<E>()), count * size_of::<E>() as u128),
        };
        Ok((strides, if capacity == 0 { 0 } else { fit(bytes + line)? - LINE }))
    }
}
