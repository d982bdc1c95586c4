//! `/` and `%`, which fail for integers where Rust's panic.

use core::ops::{Div, Rem};

use super::backend::FormulaBackend;
use crate::batch::error::panicking;
use crate::fuse::On;
use crate::fuse::fault::Site;
use crate::number::{Kind, LaneMask, Lanes, Mask, Number, Primitive, Scalar};
use crate::vector::build_vector;
use crate::{Matrix, Quaternion, Vector};

/// An operand of a division. A single number stands for as many as the other operand has.
pub trait Numbers<B: FormulaBackend> {
    type Number: Primitive;
    const LEN: usize;

    fn number(&self, index: usize) -> Lanes<Self::Number, B>;
}

macro_rules! numbers {
    ($([$($generics:tt)*] $Type:ty, $len:expr, |$this:ident, $index:pat_param| $number:expr;)+) => {$(
        impl<P: Primitive, B: FormulaBackend, $($generics)*> Numbers<B> for $Type {
            type Number = P;
            const LEN: usize = $len;

            #[inline(always)]
            fn number(&self, $index: usize) -> Lanes<P, B> {
                let $this = self;
                $number
            }
        }
    )+};
}
numbers! {
    [] P, 1, |x, _| (*x).into();
    [] Lanes<P, B>, 1, |x, _| *x;
    [const N: usize] Vector<Lanes<P, B>, N>, N, |v, i| v[i];
    [const C: usize, const R: usize] Matrix<Lanes<P, B>, C, R>, C * R, |m, i| m[i / R][i % R];
    [] Quaternion<Lanes<P, B>>, 4, |q, i| q[i];
    [] &Lanes<P, B>, 1, |x, _| **x;
    [const N: usize] &Vector<Lanes<P, B>, N>, N, |v, i| v[i];
}

/// What a division gives.
pub trait Quotients<P: Primitive, B: FormulaBackend>: Sized {
    /// Builds one from its numbers, if it is a kind that integer division is worth speeding up for.
    #[inline(always)]
    fn from_numbers(_: impl Fn(usize) -> Lanes<P, B>) -> Option<Self> {
        None
    }
}

impl<P: Primitive, B: FormulaBackend> Quotients<P, B> for P {}
impl<P: Primitive, B: FormulaBackend> Quotients<P, B> for Quaternion<Lanes<P, B>> {}
impl<P: Primitive, B: FormulaBackend, const C: usize, const R: usize> Quotients<P, B>
    for Matrix<Lanes<P, B>, C, R>
{
}

impl<P: Primitive, B: FormulaBackend> Quotients<P, B> for Lanes<P, B> {
    #[inline(always)]
    fn from_numbers(number: impl Fn(usize) -> Self) -> Option<Self> {
        Some(number(0))
    }
}

impl<P: Primitive, B: FormulaBackend, const N: usize> Quotients<P, B> for Vector<Lanes<P, B>, N> {
    #[inline(always)]
    fn from_numbers(number: impl Fn(usize) -> Lanes<P, B>) -> Option<Self> {
        Some(build_vector!(|i| number(i)))
    }
}

/// The messages of a zero divisor and, unless it wraps, of `MIN / -1`.
#[derive(Clone, Copy)]
pub struct Division(Site, Option<Site>);

impl Division {
    pub const QUOTIENT: Self = Self(
        panicking!("attempt to divide by zero"),
        Some(panicking!("attempt to divide with overflow")),
    );
    pub const REMAINDER: Self = Self(
        panicking!("attempt to calculate the remainder with a divisor of zero"),
        Some(panicking!("attempt to calculate the remainder with overflow")),
    );

    #[must_use]
    pub const fn wrapping(self) -> Self {
        Self(self.0, None)
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn check<L: Numbers<B>, R: Numbers<B>, B: FormulaBackend>(
        self,
        on: On<B>,
        left: &L,
        right: &R,
    ) {
        if const { matches!(R::Number::KIND, Kind::Float) } {
            return;
        }
        let (mut is_zero, mut overflows) = (LaneMask::FALSE, LaneMask::FALSE);
        for i in 0..L::LEN.max(R::LEN) {
            let (left, right) = (left.number(i % L::LEN), right.number(i % R::LEN));
            is_zero |= right.cmpeq(R::Number::ZERO);
            if const { matches!(R::Number::KIND, Kind::Signed) } {
                overflows |= left.cmpeq(L::Number::MIN) & right.cmpeq(R::Number::from_i64(-1));
            }
        }
        on.fail(is_zero, self.0);
        if let (Kind::Signed, Some(site)) = (R::Number::KIND, self.1) {
            on.fail(overflows, site);
        }
    }
}

pub struct Operands<L, R, B: FormulaBackend>(pub L, pub R, pub On<B>);

/// The operands of a type of the user's own.
pub trait Unchecked<L, R>: Sized {
    fn operands(self) -> (L, R);

    #[inline(always)]
    fn quotient<const VARIES: bool>(self) -> L::Output
    where
        L: Div<R>,
    {
        let (left, right) = self.operands();
        left / right
    }

    #[inline(always)]
    fn remainder<const VARIES: bool>(self) -> L::Output
    where
        L: Rem<R>,
    {
        let (left, right) = self.operands();
        left % right
    }

    /// Returns the divisor of a `/=` or a `%=`.
    #[inline(always)]
    fn divisor(self, _is_remainder: bool) -> R {
        self.operands().1
    }
}

impl<L, R, B: FormulaBackend> Unchecked<L, R> for Operands<L, R, B> {
    #[inline(always)]
    fn operands(self) -> (L, R) {
        (self.0, self.1)
    }
}

/// `VARIES` says that the divisor is no constant.
impl<L: Numbers<B>, R: Numbers<B>, B: FormulaBackend> Operands<L, R, B> {
    /// Unoptimized, a division for each lane is the faster.
    const HAS_FASTER_WAY: bool =
        cfg!(optimized) && !B::RECORDS && !matches!(L::Number::KIND, Kind::Float);

    #[inline(always)]
    fn divided<V: Quotients<L::Number, B>>(&self, is_remainder: bool) -> Option<V> {
        V::from_numbers(
            #[inline(always)]
            |i| {
                let (a, b) = (self.0.number(i % L::LEN), self.1.number(i % R::LEN).cast_into());
                let quotient = B::quotient(a, b);
                if is_remainder { a - quotient * b } else { quotient }
            },
        )
    }

    #[inline(always)]
    pub fn quotient<const VARIES: bool>(self) -> L::Output
    where
        L: Div<R, Output: Quotients<L::Number, B>>,
    {
        Division::QUOTIENT.check(self.2, &self.0, &self.1);
        if const { VARIES && Self::HAS_FASTER_WAY }
            && let Some(quotient) = self.divided(false)
        {
            return quotient;
        }
        self.0 / self.1
    }

    #[inline(always)]
    pub fn remainder<const VARIES: bool>(self) -> L::Output
    where
        L: Rem<R, Output: Quotients<L::Number, B>>,
    {
        Division::REMAINDER.check(self.2, &self.0, &self.1);
        if const { VARIES && Self::HAS_FASTER_WAY }
            && let Some(remainder) = self.divided(true)
        {
            return remainder;
        }
        self.0 % self.1
    }

    #[inline(always)]
    pub fn divisor(self, is_remainder: bool) -> R {
        let division = if is_remainder { Division::REMAINDER } else { Division::QUOTIENT };
        division.check(self.2, &self.0, &self.1);
        self.1
    }
}
