//! The type of a value, and its contents as 64 bits.

use std::string::{String, ToString};

use crate::batch::message::DetailType;
pub use crate::batch::message::to_bits;
use crate::fuse::reduce::Fold;
use crate::number::{Kind, Primitive};

/// A number type chosen at run time, or a truth value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Truth,
    /// The family, and the size in bytes.
    Number(Kind, u8),
}

/// Evaluates `$body` with `$T` as the number that `$type` names.
macro_rules! with_number {
    ($type:expr, $T:ident => $body:expr) => {
        with_number!($type, $T, $body;
            Float 4 f32, Float 8 f64, Signed 1 i8, Signed 2 i16, Signed 4 i32, Signed 8 i64,
            Unsigned 1 u8, Unsigned 2 u16, Unsigned 4 u32, Unsigned 8 u64
        )
    };
    ($type:expr, $T:ident, $body:expr; $($kind:ident $size:literal $Number:ty),+) => {
        match $type {
            $($crate::ir::Type::Number($crate::number::Kind::$kind, $size) => {
                type $T = $Number;
                $body
            })+
            other => unreachable!("{other:?} is not a number"),
        }
    };
}
pub(crate) use with_number;

impl Type {
    pub const U32: Self = Self::of::<u32>();
    pub const U64: Self = Self::of::<u64>();

    pub const fn of<T: Primitive>() -> Self {
        Self::Number(T::KIND, size_of::<T>() as u8)
    }

    /// In bytes. A truth value has none of its own.
    pub const fn size(self) -> usize {
        match self {
            Self::Truth => 0,
            Self::Number(_, size) => size as usize,
        }
    }

    pub const fn is_float(self) -> bool {
        matches!(self, Self::Number(Kind::Float, _))
    }

    pub const fn has_atomics(self) -> bool {
        !self.is_float() && self.size() >= 4
    }

    pub const fn is_signed(self) -> bool {
        matches!(self, Self::Number(Kind::Signed, _))
    }

    pub const fn as_detail(self) -> DetailType {
        match self {
            Self::Truth => DetailType::TRUTH,
            Self::Number(kind, size) => DetailType::number(kind, size as usize),
        }
    }

    /// Returns Rust's name for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Truth => "bool",
            number => with_number!(number, T => core::any::type_name::<T>()),
        }
    }

    /// Returns the bits of `value as Self`.
    pub fn bits_of(self, value: f64) -> u64 {
        with_number!(self, T => to_bits(value.convert::<T>()))
    }

    /// Returns the bits that a fold starts from.
    pub fn identity(self, fold: Fold) -> u64 {
        with_number!(self, T => to_bits(fold.identity::<T>()))
    }

    /// Returns the value with these bits, as Rust prints it.
    pub fn describe(self, bits: u64) -> String {
        match self {
            Self::Truth => (bits != 0).to_string(),
            _ => with_number!(self, T => std::format!("{:?}", from_bits::<T>(bits))),
        }
    }
}

/// Undoes [`to_bits`], ignoring the bits beyond the size of `T`.
pub fn from_bits<T: Primitive>(bits: u64) -> T {
    match (T::KIND, size_of::<T>()) {
        (Kind::Float, 4) => bytemuck::cast(bits as u32),
        (Kind::Float, _) => bytemuck::cast(bits),
        _ => bits.convert(),
    }
}
