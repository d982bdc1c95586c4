//! The operations that compute one value from their inputs alone.

use super::Value;
use super::types::{Type, from_bits, to_bits, with_number};
use crate::number::Primitive;
use crate::number::operation::{Binary, Comparison, Logic, Unary};

/// `Primitive` defines each one's exact result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Unary(Unary),
    Binary(Binary),
    /// `a * b + c`, rounded once.
    Fused,
    Compare(Comparison),
    /// Combines two masks.
    Logic(Logic),
    /// Takes a mask, the value where it is set, and the value elsewhere.
    Select,
    /// Casts by value, as `as` does.
    Convert,
    /// Casts by bits.
    Reinterpret,
}

impl Arithmetic {
    /// Computes it on bits. The first input is a `from`, and the result a `to`.
    pub fn apply(self, from: Type, to: Type, [a, b, c]: [u64; 3]) -> u64 {
        match self {
            Self::Unary(op) => with_number!(to, T => to_bits(T::unary(op, from_bits(a)))),
            Self::Binary(op) => {
                with_number!(to, T => to_bits(T::binary(op, from_bits(a), from_bits(b))))
            }
            Self::Fused => {
                with_number!(to, T => to_bits(T::fused(from_bits(a), from_bits(b), from_bits(c))))
            }
            Self::Compare(test) => {
                with_number!(from, T => test.apply::<T>(from_bits(a), from_bits(b)).into())
            }
            Self::Logic(logic) => logic.apply(a, b),
            Self::Select => [c, b][usize::from(a != 0)],
            Self::Convert => with_number!(from, A => {
                with_number!(to, B => to_bits(from_bits::<A>(a).convert::<B>()))
            }),
            Self::Reinterpret => with_number!(to, T => to_bits(from_bits::<T>(a))),
        }
    }

    /// Returns its result, if every input is a literal.
    #[inline]
    pub fn fold(self, ty: Type, inputs: &[Value]) -> Option<Value> {
        let mut bits = [0; 3];
        for (bits, input) in bits.iter_mut().zip(inputs) {
            *bits = input.literal()?;
        }
        Some(Value::Literal(ty, self.apply(inputs[0].ty(), ty, bits)))
    }

    /// Tests whether it takes inputs of these types to that `result`.
    pub fn accepts(self, inputs: &[Type], result: Type) -> bool {
        let is_number = |ty| ty != Type::Truth;
        match (self, inputs) {
            (Self::Unary(_), [_]) | (Self::Binary(_), [_, _]) | (Self::Fused, [_, _, _]) => {
                is_number(result) && inputs.iter().all(|&ty| ty == result)
            }
            (Self::Compare(_), &[a, b]) => a == b && is_number(a) && result == Type::Truth,
            (Self::Logic(_), [Type::Truth, Type::Truth]) => result == Type::Truth,
            (Self::Select, &[Type::Truth, a, b]) => a == result && b == result,
            (Self::Convert, &[a]) => is_number(a) && is_number(result),
            (Self::Reinterpret, &[a]) => is_number(a) && a.size() == result.size(),
            _ => false,
        }
    }

    pub const fn commutes(self) -> bool {
        matches!(self, Self::Binary(Binary::Add | Binary::Mul | Binary::Logic(_)) | Self::Logic(_))
    }
}
