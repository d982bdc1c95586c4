//! `/` and `%`, which fail for integers where Rust's panic.

use core::ops::{Div, DivAssign, Rem, RemAssign};

use super::backend::FormulaBackend;
use super::work::Pending;
use crate::batch::error::panicking;
use crate::fuse::On;
use crate::fuse::fault::Site;
use crate::number::operation::Binary;
use crate::number::{Kind, LaneMask, Lanes, Mask, Number, Primitive, Scalar};
use crate::vector::{Operand, build_vector};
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
        // One test of the divisor, which a loop need not repeat, spares those of each dividend.
        if const { !B::RECORDS && R::LEN == 1 && matches!(R::Number::KIND, Kind::Signed) }
            && B::everywhere(right.number(0).cmpgt(R::Number::ZERO))
        {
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

/// Unoptimized, a division for each lane is the faster.
const fn has_faster_way<P: Primitive, B: FormulaBackend>() -> bool {
    cfg!(optimized) && !B::RECORDS && !matches!(P::KIND, Kind::Float)
}

#[inline(always)]
fn by_power_of_two<P: Primitive, B: FormulaBackend>(
    a: Lanes<P, B>,
    shift: u32,
) -> [Lanes<P, B>; 2] {
    let by = B::splat(shift.convert());
    let raised = a + P::from_i64((1 << shift) - 1);
    let towards_zero = if const { matches!(P::KIND, Kind::Signed) } {
        a.cmplt(P::ZERO).select(raised, a)
    } else {
        a
    };
    let quotient = Lanes::<P, B>(B::binary::<P>(Binary::Shr, &towards_zero.0, &by));
    [quotient, a - Lanes(B::binary::<P>(Binary::Shl, &quotient.0, &by))]
}

type Elements<P, B, const N: usize> = Vector<Lanes<P, B>, N>;

#[inline(always)]
fn euclid<P: Primitive, B: FormulaBackend, const N: usize, const IS_REMAINDER: bool>(
    on: On<B>,
    a: Elements<P, B, N>,
    b: Elements<P, B, N>,
) -> Elements<P, B, N> {
    (if IS_REMAINDER { Division::REMAINDER } else { Division::QUOTIENT }).check(on, &a, &b);
    if const { !has_faster_way::<P, B>() } {
        return if const { IS_REMAINDER } { a.rem_euclid(b) } else { a.div_euclid(b) };
    }
    build_vector!(|i| if const { IS_REMAINDER } {
        B::rem_euclid(a[i], b[i])
    } else {
        B::div_euclid(a[i], b[i])
    })
}

/// Declares a formula's `div_euclid` and `rem_euclid`, by the names that `hints.rs` gives them.
macro_rules! euclid_methods {
    ($($name:ident $is_remainder:literal),+) => {
        #[doc(hidden)]
        impl<P: Primitive, B: FormulaBackend> Lanes<P, B> {$(
            #[inline(always)]
            pub fn $name(self, divisor: impl Operand<Elements<P, B, 1>>) -> Pending<impl FnOnce(On<B>) -> Self> {
                Pending::new(#[inline(always)] move |on| {
                    euclid::<P, B, 1, $is_remainder>(on, Vector::splat(self), divisor.into_vector())[0]
                })
            }
        )+}

        #[doc(hidden)]
        impl<P: Primitive, B: FormulaBackend, const N: usize> Elements<P, B, N> {$(
            #[inline(always)]
            pub fn $name(self, divisor: impl Operand<Self>) -> Pending<impl FnOnce(On<B>) -> Self> {
                Pending::new(#[inline(always)] move |on| euclid::<P, B, N, $is_remainder>(on, self, divisor.into_vector()))
            }
        )+}
    };
}
euclid_methods!(__div_euclid false, __rem_euclid true);

pub struct Operands<L, R, B: FormulaBackend>(pub L, pub R, pub On<B>);

/// `VARIES` says that the divisor is no constant.
impl<L: Numbers<B>, R: Numbers<B>, B: FormulaBackend> Operands<L, R, B> {
    const HAS_FASTER_WAY: bool = has_faster_way::<L::Number, B>();

    /// A test for a power of two is free for a constant, but keeps the compiler from merging a `/` with a `%`.
    #[inline(always)]
    fn divided<V: Quotients<L::Number, B>, const MAY_BE_CONSTANT: bool>(
        &self,
        is_remainder: bool,
    ) -> Option<V> {
        V::from_numbers(
            #[inline(always)]
            |i| {
                let (a, b) = (self.0.number(i % L::LEN), self.1.number(i % R::LEN).cast_into());
                let [quotient, remainder] = if const { MAY_BE_CONSTANT }
                    && let Some(b @ 1..) = B::shared(b).map(Primitive::convert::<i64>)
                    && b.count_ones() == 1
                {
                    by_power_of_two(a, b.trailing_zeros())
                } else {
                    B::divide(a, b)
                };
                if is_remainder { remainder } else { quotient }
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
            && let Some(quotient) = self.divided::<_, false>(false)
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
            && let Some(remainder) = self.divided::<_, false>(true)
        {
            return remainder;
        }
        self.0 % self.1
    }

    /// Returns what is to stand on the right of a `/=` or a `%=`.
    #[inline(always)]
    pub fn divisor(self, is_remainder: bool) -> L::Right
    where
        L: Updated<R, B>,
    {
        let division = if is_remainder { Division::REMAINDER } else { Division::QUOTIENT };
        division.check(self.2, &self.0, &self.1);
        L::right(self, is_remainder)
    }
}

/// What stands on the left of a `/=` or a `%=`.
pub trait Updated<R, B: FormulaBackend>: Sized {
    type Right;

    fn right(operands: Operands<Self, R, B>, is_remainder: bool) -> Self::Right;
}

/// The result of a `/=` or a `%=`, which those operators then only assign.
pub struct Divided<V>(V);

macro_rules! updated {
    (by their own operators: $([$($generics:tt)*] $Type:ty),+) => {$(
        impl<P: Primitive, B: FormulaBackend, R, $($generics)*> Updated<R, B> for $Type {
            type Right = R;

            #[inline(always)]
            fn right(operands: Operands<Self, R, B>, _: bool) -> R {
                operands.1
            }
        }
    )+};
    ($([$($generics:tt)*] $Type:ty),+) => {$(
        impl<P: Primitive, B: FormulaBackend, R: Numbers<B>, $($generics)*> Updated<R, B> for $Type
        where
            Self: DivAssign<R> + RemAssign<R>,
        {
            type Right = Divided<Self>;

            #[inline(always)]
            fn right(operands: Operands<Self, R, B>, is_remainder: bool) -> Divided<Self> {
                if const { has_faster_way::<P, B>() }
                    && let Some(result) = operands.divided::<_, true>(is_remainder)
                {
                    return Divided(result);
                }
                let Operands(mut left, right, _) = operands;
                if is_remainder { left %= right } else { left /= right }
                Divided(left)
            }
        }

        updated!(@assign [$($generics)*] $Type, DivAssign div_assign);
        updated!(@assign [$($generics)*] $Type, RemAssign rem_assign);
    )+};
    (@assign [$($generics:tt)*] $Type:ty, $Trait:ident $name:ident) => {
        #[doc(hidden)]
        #[diagnostic::do_not_recommend]
        impl<P: Primitive, B: FormulaBackend, $($generics)*> $Trait<Divided<Self>> for $Type {
            #[inline(always)]
            fn $name(&mut self, result: Divided<Self>) {
                *self = result.0;
            }
        }
    };
}
updated!([] Lanes<P, B>, [const N: usize] Elements<P, B, N>);
updated! {
    by their own operators:
    [] P, [] Quaternion<Lanes<P, B>>, [const C: usize, const K: usize] Matrix<Lanes<P, B>, C, K>
}
