//! A traced number, and what it holds.

use super::Source;
use crate::ir::{Type, Value, from_bits, to_bits};
use crate::number::lanes::Contents;
use crate::number::operation::{Constants, map_constants};
use crate::number::{Lanes, Primitive};

/// The number that a `fuse!` body works on when its batches are on a GPU.
///
/// It stands for a value that the kernel will compute, so it means nothing outside the body, the
/// arm of a branch or the loop that made it. Using it elsewhere makes that `fuse!` return
/// [`Error::StrayValue`](crate::device::Error::StrayValue).
pub type Traced<T> = Lanes<T, Tracer>;

/// The back end of [`Traced`].
#[derive(Clone, Copy, Debug)]
pub struct Tracer;

/// A constant, or a local of some recording.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Symbol<T> {
    Literal(T),
    Local { scope: u64, number: u32 },
}

impl<T: Primitive> Contents<T> for Symbol<T> {
    const CONSTANTS: Constants<Self> = map_constants!(T, |value| Self::Literal(value));
}

/// A number, or `bool`.
pub(crate) trait Plain: Copy {
    const TYPE: Type;

    fn into_bits(self) -> u64;
    fn of_bits(bits: u64) -> Self;
}

impl<T: Primitive> Plain for T {
    const TYPE: Type = Type::of::<T>();

    fn into_bits(self) -> u64 {
        to_bits(self)
    }

    fn of_bits(bits: u64) -> Self {
        from_bits(bits)
    }
}

impl Plain for bool {
    const TYPE: Type = Type::Truth;

    fn into_bits(self) -> u64 {
        self.into()
    }

    fn of_bits(bits: u64) -> Self {
        bits != 0
    }
}

impl<T: Copy> Symbol<T> {
    #[inline(always)]
    pub(crate) fn literal(self) -> Option<T> {
        if let Self::Literal(value) = self { Some(value) } else { None }
    }

    #[inline]
    pub(crate) fn source(self) -> Source
    where
        T: Plain,
    {
        match self {
            Self::Literal(value) => Source::literal(T::TYPE, value.into_bits()),
            Self::Local { scope, number } => Source { scope, value: Value::Local(T::TYPE, number) },
        }
    }

    #[inline]
    pub(crate) fn new(Source { scope, value }: Source) -> Self
    where
        T: Plain,
    {
        match value {
            Value::Literal(_, bits) => Self::Literal(T::of_bits(bits)),
            Value::Local(_, number) => Self::Local { scope, number },
        }
    }
}
