//! The type of a value, and its contents as 64 bits.

use std::string::{String, ToString};

use crate::batch::message::DetailType;
pub use crate::batch::message::to_bits;
pub use crate::fuse::columns::from_bits;
use crate::fuse::columns::merge;
use crate::fuse::reduce::{Fold, left_half};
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
        $crate::fuse::columns::with_primitive!($crate::ir::Type::number($type), $T => $body)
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

    /// Returns the family and the size. Panics for a truth value.
    #[inline(always)]
    pub const fn number(self) -> (Kind, usize) {
        match self {
            Self::Truth => panic!("a truth value is not a number"),
            Self::Number(kind, size) => (kind, size as usize),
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

    /// Returns the type in which a block leaves the total of a reduction's column.
    pub const fn total(self, fold: Fold) -> Self {
        if fold.cuts(self.number().0) { Self::of::<i64>() } else { self }
    }

    /// Merges one column of such totals, which has this type, in rows of `width`.
    pub fn merge_rows(self, fold: Fold, rows: &[u64], column: usize, width: usize) -> u64 {
        match rows.len() / width {
            0 => self.identity(fold),
            1 => rows[column],
            count => {
                let (left, right) = rows.split_at(left_half(count) * width);
                let [left, right] =
                    [left, right].map(|rows| self.merge_rows(fold, rows, column, width));
                merge(fold, self.number(), left, right)
            }
        }
    }

    /// Returns the value with these bits, as Rust prints it.
    pub fn describe(self, bits: u64) -> String {
        match self {
            Self::Truth => (bits != 0).to_string(),
            _ => with_number!(self, T => std::format!("{:?}", from_bits::<T>(bits))),
        }
    }
}
