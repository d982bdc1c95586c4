//! Arithmetic operators. One that is a formula needs the mask, for which Rust's traits have no place.
//!
//! So each operator is a method of its [`Operands`]: that of `std`'s trait if there is one, and else a formula.

use core::ops::*;

use super::backend::FormulaBackend;
use super::divide::Operands;

pub mod traits {
    pub use super::of_places::*;
    pub use super::of_values::*;
}

/// A formula for an operator, implemented by its operands on lanes. `L` and `R` are their plain types.
/// A unary one has `()` on the right.
pub trait Operator<const SIGN: char, L, R> {
    type Output;

    fn operate(self) -> Self::Output;
}

/// Declares a method's second and third meanings: a formula, and the operator as rustc takes it.
macro_rules! fallbacks {
    ($($Formula:ident $sign:literal $name:ident[$($generics:tt)*]: $Trait:path, |$left:ident, $right:pat_param| $applied:expr;)+) => {
        $(
            pub trait $Formula<L, R>: Operator<$sign, L, R> + Sized {
                #[inline(always)]
                fn $name<$($generics)*>(self) -> Self::Output {
                    self.operate()
                }
            }

            impl<O: Operator<$sign, L, R>, L, R> $Formula<L, R> for O {}
        )+

        /// Its bounds are on the methods, so that a mismatch gets the usual error.
        pub trait AsWritten<L: Copy, R: Copy> {
            fn operands(&self) -> (L, R);

            $(
                #[inline(always)]
                fn $name<$($generics)*>(&self) -> <L as $Trait>::Output
                where
                    L: $Trait,
                {
                    let ($left, $right) = self.operands();
                    $applied
                }
            )+
        }

        mod of_values {
            pub use super::{AsWritten as _, $($Formula as _),+};
        }
    };
}

/// Declares all three. `divide.rs` has the first meaning of a division.
macro_rules! operators {
    ($($Formula:ident $sign:literal $name:ident: $Trait:path, |$left:ident, $right:pat_param| $applied:expr;)+) => {
        $(
            impl<L: $Trait, R, B: FormulaBackend> Operands<L, R, B> {
                #[inline(always)]
                pub fn $name(self) -> L::Output {
                    let Self($left, $right, _) = self;
                    $applied
                }
            }
        )+

        fallbacks! {
            $($Formula $sign $name[]: $Trait, |$left, $right| $applied;)+
            Divides '/' quotient[const VARIES: bool]: Div<R>, |a, b| a / b;
            LeavesRemainder '%' remainder[const VARIES: bool]: Rem<R>, |a, b| a % b;
        }
    };
}
operators! {
    Adds '+' added: Add<R>, |a, b| a + b;
    Subtracts '-' subtracted: Sub<R>, |a, b| a - b;
    Multiplies '*' multiplied: Mul<R>, |a, b| a * b;
    Ands '&' anded: BitAnd<R>, |a, b| a & b;
    Ors '|' ored: BitOr<R>, |a, b| a | b;
    Xors '^' xored: BitXor<R>, |a, b| a ^ b;
    Negates '-' negated: Neg, |a, _| -a;
    Inverts '!' inverted: Not, |a, _| !a;
}

impl<L: Copy, R: Copy, B: FormulaBackend> AsWritten<L, R> for Operands<L, R, B> {
    #[inline(always)]
    fn operands(&self) -> (L, R) {
        (self.0, self.1)
    }
}

/// The same for `+=` and its kin, whose left operand is a `&mut`.
macro_rules! assignments {
    ($($Formula:ident $sign:literal $name:ident: $Trait:ident $method:ident;)+) => {
        $(
            impl<L: $Trait<R>, R, B: FormulaBackend> Operands<&mut L, R, B> {
                #[inline(always)]
                pub fn $name(self) {
                    self.0.$method(self.1);
                }
            }

            pub trait $Formula<L, R>: Operator<$sign, L, R, Output = ()> + Sized {
                #[inline(always)]
                fn $name(self) {
                    self.operate();
                }
            }

            impl<O: Operator<$sign, L, R, Output = ()>, L, R> $Formula<L, R> for O {}
        )+

        /// It is chosen only where its bound fails, for the usual error.
        pub trait Mismatched<L, R> {$(
            fn $name(&self)
            where
                L: $Trait<R>,
            {
                unreachable!("the inherent method comes first")
            }
        )+}

        mod of_places {
            pub use super::{Mismatched as _, OtherDivisor as _, $($Formula as _),+};
        }
    };
}
assignments! {
    AddsTo '+' add_to: AddAssign add_assign;
    SubtractsFrom '-' subtract_from: SubAssign sub_assign;
    MultipliesBy '*' multiply_by: MulAssign mul_assign;
    DividesBy '/' divide_by: DivAssign div_assign;
    ReducesBy '%' reduce_by: RemAssign rem_assign;
    AndsWith '&' and_with: BitAndAssign bitand_assign;
    OrsWith '|' or_with: BitOrAssign bitor_assign;
    XorsWith '^' xor_with: BitXorAssign bitxor_assign;
}

impl<L, R, B: FormulaBackend> Mismatched<L, R> for Operands<&mut L, R, B> {}

/// The divisor of a `/=` or a `%=` that is not one of numbers.
pub trait OtherDivisor<R> {
    fn divisor(self, _is_remainder: bool) -> R;
}

impl<L, R, B: FormulaBackend> OtherDivisor<R> for Operands<L, R, B> {
    #[inline(always)]
    fn divisor(self, _: bool) -> R {
        self.1
    }
}
