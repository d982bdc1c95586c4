//! Any number as the low bits of a `u64`.

use super::{Source, Symbol, Traced, record};
use crate::ir::{Arithmetic, Op, Type};
use crate::number::{Kind, Lanes};

fn cast(by: Arithmetic, ty: Type, number: Source) -> Source {
    record(Op::Arithmetic(by), ty, &[number])
}

fn unsigned(ty: Type) -> Type {
    Type::Number(Kind::Unsigned, ty.size() as u8)
}

pub fn from_word(ty: Type, word: Traced<u64>) -> Source {
    cast(Arithmetic::Reinterpret, ty, cast(Arithmetic::Convert, unsigned(ty), word.0.source()))
}

pub fn to_word(number: Source) -> Traced<u64> {
    let bits = cast(Arithmetic::Reinterpret, unsigned(number.value.ty()), number);
    Lanes(Symbol::new(cast(Arithmetic::Convert, Type::U64, bits)))
}
