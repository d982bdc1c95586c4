//! Foreign bytes whose number format is known only at run time, as in a glTF vertex buffer.

use core::marker::PhantomData;

use super::element::{Anatomy, Slots};
use super::float_mode::in_default_mode;
use super::span::check_extent;
use super::{Batch, Error, Numeric, Storage};
use crate::number::{Cast, Kind, Number, Primitive};

/// How each component is stored, in the CPU's byte order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the plain ones are Rust's types")]
pub enum Encoding {
    F32,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    /// An `i8` that stands for `max(n / 127, -1)`.
    Snorm8,
    /// A `u8` that stands for `n / 255`.
    Unorm8,
    /// An `i16` that stands for `max(n / 32767, -1)`.
    Snorm16,
    /// A `u16` that stands for `n / 65535`.
    Unorm16,
}

/// Evaluates `$body` with `$Stored` as the type of one stored component.
macro_rules! with_stored_type {
    ($encoding:expr, $Stored:ident => $body:expr) => {
        with_stored_type!($encoding, $Stored, $body;
            f32: F32, i8: I8 | Snorm8, u8: U8 | Unorm8, i16: I16 | Snorm16, u16: U16 | Unorm16,
            i32: I32, u32: U32
        )
    };
    ($encoding:expr, $Stored:ident, $body:expr; $($Type:ty: $($variant:ident)|+),+) => {
        match $encoding {
            $($($crate::batch::Encoding::$variant)|+ => {
                type $Stored = $Type;
                $body
            })+
        }
    };
}
pub(crate) use with_stored_type;

impl Encoding {
    /// Returns the size of one component in bytes.
    #[must_use]
    pub const fn size(self) -> usize {
        with_stored_type!(self, Stored => size_of::<Stored>())
    }

    pub(crate) const fn is_normalized(self) -> bool {
        matches!(self, Self::Snorm8 | Self::Unorm8 | Self::Snorm16 | Self::Unorm16)
    }
}

/// Turns a stored number, or lanes of them, into what it stands for.
#[inline(always)]
pub(crate) fn decode<T: Number, P: Primitive>(stored: T, normalized: bool) -> Cast<T, P> {
    let value = stored.cast::<P>();
    if const { matches!(P::KIND, Kind::Float) } && normalized {
        (value / T::MAX.cast::<P>()).max_fast(Cast::<T, P>::from_i64(-1))
    } else {
        value
    }
}

/// A read-only view that converts each component as it reads it.
///
/// One `fuse!` body serves every [`Encoding`]. Plain numbers convert as with `as`.
///
/// ```
/// use alinea::batch::{EncodedView, Encoding};
/// use alinea::{Vec2, vec2};
///
/// let bytes = [9, 0, 255, 9, 51, 102];
/// let uv = EncodedView::<Vec2>::new(&bytes, 1, 3, 2, Encoding::Unorm8)?;
/// assert_eq!(alinea::fuse!(max |uv| uv)?, vec2(0.2, 1.0));
/// # Ok::<(), alinea::batch::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct EncodedView<'a, E> {
    bytes: &'a [u8],
    stride: usize,
    len: usize,
    encoding: Encoding,
    marker: PhantomData<E>,
}

impl<'a, E: Numeric> EncodedView<'a, E> {
    /// Views `len` elements that start `offset` bytes in and lie `stride` bytes apart, each with
    /// its components side by side. Nothing needs to be aligned.
    ///
    /// It is an error if they reach past the end, or if `E` is an integer type and the encoding
    /// is normalized.
    pub fn new(
        bytes: &'a [u8],
        offset: usize,
        stride: usize,
        len: usize,
        encoding: Encoding,
    ) -> Result<Self, Error> {
        if encoding.is_normalized() && E::Scalar::KIND != Kind::Float {
            return Err(Error::NormalizedAsInteger);
        }
        check_extent(bytes.len(), offset, stride, len, E::COMPONENTS * encoding.size())?;
        Ok(Self { bytes: &bytes[offset..], stride, len, encoding, marker: PhantomData })
    }

    /// Returns the number of elements.
    #[must_use]
    pub const fn len(&self) -> usize {
        self.len
    }

    /// Tests for having no elements.
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Returns the stored bytes of one element.
    #[inline(always)]
    fn record<Stored>(&self, index: usize) -> &'a [u8] {
        &self.bytes[index * self.stride..][..E::COMPONENTS * size_of::<Stored>()]
    }

    fn element(&self, index: usize) -> E {
        with_stored_type!(self.encoding, Stored => {
            let (components, _) = self.record::<Stored>(index).as_chunks();
            E::from_scalars(|c| {
                decode::<_, E::Scalar>(Stored::from_ne_bytes(components[c]), self.encoding.is_normalized())
                    .cast_into()
            })
        })
    }

    /// Returns an element, or `None` past the end.
    #[must_use]
    pub fn get(&self, index: usize) -> Option<E> {
        (index < self.len).then(|| in_default_mode(|| self.element(index)))
    }

    /// Iterates over the elements.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = E> + ExactSizeIterator + use<'a, E> {
        let view = *self;
        (0..self.len).map(move |index| in_default_mode(|| view.element(index)))
    }

    /// Converts the elements into a batch of any storage. Panics if the memory cannot be had.
    #[must_use]
    pub fn to_batch<S: Storage>(&self) -> Batch<E, S> {
        in_default_mode(|| (0..self.len).map(|index| self.element(index)).collect())
    }

    /// Returns the bytes from element 0 on, which hold every element, the stride and the encoding.
    #[inline(always)]
    pub(crate) const fn parts(&self) -> (&'a [u8], usize, Encoding) {
        (self.bytes, self.stride, self.encoding)
    }
}
