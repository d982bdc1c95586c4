//! The operations that a back end supplies. Every formula is built from these.
//!
//! [`Primitive::unary`](super::Primitive::unary) and its siblings define each one's result; a
//! back end must match them bit for bit.

/// An operation on one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    /// Flips a float's sign bit; wraps for integers.
    Neg,
    /// Clears a float's sign bit; wraps for integers.
    Abs,
    /// Floats only, correctly rounded.
    Sqrt,
    /// Integers only.
    Not,
    /// Integers only.
    BitCount,
    /// Integers only.
    LeadingZeros,
    /// Integers only.
    ReverseBits,
}

/// An operation on two numbers. Integer results wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    /// An integer divided by zero gives zero.
    Div,
    /// Integers only; the remainder by zero is the dividend.
    Rem,
    /// Integers only.
    Logic(Logic),
    /// Integers only; the count is taken modulo the width.
    Shl,
    /// Integers only; the count is taken modulo the width.
    Shr,
}

/// An operation on two masks, or on the bits of two integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Logic {
    And,
    Or,
    Xor,
}

impl Logic {
    #[inline(always)]
    pub fn apply<T>(self, a: T, b: T) -> T
    where
        T: core::ops::BitAnd<Output = T> + core::ops::BitOr<Output = T>,
        T: core::ops::BitXor<Output = T>,
    {
        match self {
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
        }
    }
}

/// A test of two numbers, false if either is NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    Less,
    LessOrEqual,
}

impl Comparison {
    #[inline(always)]
    pub fn apply<T: PartialOrd>(self, a: T, b: T) -> bool {
        match self {
            Self::Equal => a == b,
            Self::Less => a < b,
            Self::LessOrEqual => a <= b,
        }
    }
}

/// Which of two numbers to take. If they are equal, or either is NaN, it is the second.
#[derive(Clone, Copy, Debug)]
pub enum Extreme {
    Least,
    Greatest,
}

impl Extreme {
    #[inline(always)]
    pub fn choose<T: super::Number>(self, a: T, b: T) -> T {
        match self {
            Self::Least => T::blend(a.cmplt(b), a, b),
            Self::Greatest => T::blend(b.cmplt(a), a, b),
        }
    }
}

/// The values that need to exist at compile time, for one number or a register of them.
///
/// An integer type has the `as` cast of the values that it lacks.
#[derive(Clone, Copy)]
pub struct Constants<R> {
    pub zero: R,
    pub one: R,
    pub neg_one: R,
    pub min: R,
    pub max: R,
    pub nan: R,
    pub infinity: R,
    pub neg_infinity: R,
}

/// Builds the [`Constants`] of a register from those of the number `$T`.
macro_rules! map_constants {
    ($T:ty, |$value:ident| $register:expr) => {
        $crate::number::operation::map_constants!(
            @fields $T, $value, $register, zero one neg_one min max nan infinity neg_infinity
        )
    };
    (@fields $T:ty, $value:ident, $register:expr, $($field:ident)+) => {
        $crate::number::operation::Constants {
            $($field: {
                let $value = <$T as $crate::number::Primitive>::CONSTANTS.$field;
                $register
            }),+
        }
    };
}
pub(crate) use map_constants;
