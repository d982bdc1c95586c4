//! The everyday methods of Rust's integers, on lanes. They fail where those panic in every profile,
//! and wrap where those panic only with overflow checks.

use super::backend::FormulaBackend;
use super::divide::Division;
use super::maybe::Maybe;
use super::work::Pending;
use crate::batch::error::panicking;
use crate::fuse::On;
use crate::fuse::fault::Site;
use crate::number::{
    Backend, Counterparts, Integer, LaneMask, Lanes, Mask, Number, Primitive, Real, Scalar, Splat,
    repeat_while,
};
use crate::vector::integer::Outcome;
use crate::vector::{Operand, Vector};

type Count<B> = Lanes<u32, B>;
type Unsigned<I, B> = Lanes<<I as Counterparts>::Unsigned, B>;
type Signed<I, B> = Lanes<<I as Counterparts>::Signed, B>;

/// Declares the methods once, in the trait and for lanes.
macro_rules! methods {
    (|$this:ident| $(fn $name:ident($($argument:ident: $Type:ty),*) -> $Output:ty = $body:expr;)+) => {
        pub trait IntegerMethods<I: Counterparts, B: Backend>: Sized {
            $(fn $name(self, $($argument: $Type),*) -> $Output;)+
        }

        impl<I: Counterparts, B: Backend> IntegerMethods<I, B> for Lanes<I, B> {$(
            #[inline(always)]
            fn $name(self, $($argument: $Type),*) -> $Output {
                let $this = self;
                $body
            }
        )+}
    };
}
methods! {
    |x|
    fn is_positive() -> LaneMask<B> = x.cmpgt(I::ZERO);
    fn is_negative() -> LaneMask<B> = x.cmplt(I::ZERO);
    fn cast_signed() -> Signed<I, B> = x.cast_into();
    fn cast_unsigned() -> Unsigned<I, B> = x.cast_into();
    fn abs_diff(other: Self) -> Unsigned<I, B> = (x.max(other) - x.min(other)).cast_into();
    fn unsigned_abs() -> Unsigned<I, B> = x.abs_diff(Self::ZERO);

    fn count_ones() -> Count<B> = x.bit_count().cast_into();
    fn count_zeros() -> Count<B> = (!x).count_ones();
    fn leading_zeros() -> Count<B> = x.leading_zero_count().cast_into();
    fn leading_ones() -> Count<B> = (!x).leading_zeros();
    fn trailing_zeros() -> Count<B> = (!x & (x - I::ONE)).count_ones();
    fn trailing_ones() -> Count<B> = (!x).trailing_zeros();
    fn reverse_bits() -> Self = x.reversed_bits();
    fn rotate_left(count: Count<B>) -> Self = {
        let (bits, count): (_, Unsigned<I, B>) = (x.cast_unsigned(), count.cast_into());
        (bits << count | bits >> (Unsigned::<I, B>::ZERO - count)).cast_into()
    };
    fn rotate_right(count: Count<B>) -> Self = x.rotate_left(0 - count);
    fn swap_bytes() -> Self = {
        let mut swapped = Self::ZERO;
        for byte in 0..size_of::<I>() as u32 {
            let low = x.shr_by(8 * byte) & I::from_i64(0xff);
            swapped |= low.shl_by(8 * (size_of::<I>() as u32 - 1 - byte));
        }
        swapped
    };

    fn is_power_of_two() -> LaneMask<B> = x.count_ones().cmpeq(1);
    fn next_power_of_two() -> Self =
        x.cmple(I::ONE).select(Self::ONE, Self::from(I::from_i64(2)).wrapping_shl(highest_bit(x - I::ONE)));
    fn is_multiple_of(other: Self) -> LaneMask<B> = (x % other).cmpeq(I::ZERO);
    fn pow(power: Count<B>) -> Self = power_by(x, power, #[inline(always)] |a, b| a * b);
    fn midpoint(other: Self) -> Self = {
        // Halving rounds down, and `std` rounds towards zero.
        let (down, is_odd) = ((x & other) + (x ^ other).shr_by(1), ((x ^ other) & I::ONE).cmpeq(I::ONE));
        (is_odd & down.is_negative()).select(down + I::ONE, down)
    };

    fn wrapping_neg() -> Self = Self::ZERO - x;
    fn wrapping_abs() -> Self = x.unsigned_abs().cast_into();
    fn wrapping_pow(power: Count<B>) -> Self = x.pow(power);
    fn wrapping_shl(count: Count<B>) -> Self = x << count.cast_into::<Self>();
    fn wrapping_shr(count: Count<B>) -> Self = x >> count.cast_into::<Self>();
    fn wrapping_add_signed(other: Signed<I, B>) -> Self = Outcome::add(x, other).wrapped;
    fn wrapping_add_unsigned(other: Unsigned<I, B>) -> Self = Outcome::add(x, other).wrapped;

    fn saturating_add(other: Self) -> Self = Outcome::add(x, other).saturated();
    fn saturating_sub(other: Self) -> Self = Outcome::sub(x, other).saturated();
    fn saturating_mul(other: Self) -> Self = Outcome::mul(x, other).saturated();
    fn saturating_pow(power: Count<B>) -> Self = power_by(x, power, #[inline(always)] |a, b| a.saturating_mul(b));
    fn saturating_neg() -> Self = Self::ZERO.saturating_sub(x);
    fn saturating_abs() -> Self = x.max(x.saturating_neg());
    fn saturating_add_signed(other: Signed<I, B>) -> Self = Outcome::add(x, other).saturated();
    fn saturating_add_unsigned(other: Unsigned<I, B>) -> Self = Outcome::add(x, other).saturated();

    fn overflowing_add(other: Self) -> (Self, LaneMask<B>) = flagged(Outcome::add(x, other));
    fn overflowing_sub(other: Self) -> (Self, LaneMask<B>) = flagged(Outcome::sub(x, other));
    fn overflowing_mul(other: Self) -> (Self, LaneMask<B>) = flagged(Outcome::mul(x, other));
    fn checked_add(other: Self) -> Maybe<Self, B> = unless(x.overflowing_add(other));
    fn checked_sub(other: Self) -> Maybe<Self, B> = unless(x.overflowing_sub(other));
    fn checked_mul(other: Self) -> Maybe<Self, B> = unless(x.overflowing_mul(other));
    fn checked_neg() -> Maybe<Self, B> = Self::ZERO.checked_sub(x);
    fn checked_shl(count: Count<B>) -> Maybe<Self, B> = unless((x.wrapping_shl(count), count.cmpge(8 * size_of::<I>() as u32)));
    fn checked_shr(count: Count<B>) -> Maybe<Self, B> = unless((x.wrapping_shr(count), count.cmpge(8 * size_of::<I>() as u32)));
    fn checked_rem(other: Self) -> Maybe<Self, B> = Maybe { value: x % other, ..x.checked_div(other) };
    fn checked_div(other: Self) -> Maybe<Self, B> =
        unless((x / other, Outcome::div(x, other).overflowed | other.cmpeq(I::ZERO)));
}

/// The same for the methods that can fail.
macro_rules! fallible_methods {
    (|$this:ident, $on:ident| $(fn $name:ident($($argument:ident)?) -> $Output:ty = $body:expr;)+) => {
        pub trait FallibleMethods<I: Counterparts, B: FormulaBackend>: Splat<Lanes<I, B>> {$(
            #[inline(always)]
            fn $name(self $(, $argument: Lanes<I, B>)?) -> Pending<impl FnOnce(On<B>) -> $Output> {
                let $this = self.into_lanes();
                Pending::new(#[inline(always)] move |$on: On<B>| $body)
            }
        )+}

        impl<I: Counterparts, B: FormulaBackend> FallibleMethods<I, B> for Lanes<I, B> {}
    };
}
fallible_methods! {
    |x, on|
    fn div_ceil(other) -> Lanes<I, B> = {
        Division::QUOTIENT.check(on, &x, &other);
        x / other + (x % other).min(I::ONE)
    };
    fn next_multiple_of(other) -> Lanes<I, B> = {
        Division::REMAINDER.check(on, &x, &other);
        x + (other - x % other) % other
    };
    fn wrapping_rem(other) -> Lanes<I, B> = {
        Division::REMAINDER.wrapping().check(on, &x, &other);
        x % other
    };
    fn isqrt() -> Lanes<I, B> = {
        on.fail(x.is_negative(), panicking!("argument of integer square root cannot be negative"));
        // The float's root is at most one off, and its square cannot overflow.
        let (x, root) = (x.cast::<u64>(), x.cast::<f64>().sqrt().cast::<u32>().cast::<u64>());
        let root = (root * root).cmpgt(x).select(root - 1, root);
        (x - root * root).cmpgt(2 * root).select(root + 1, root).cast_into()
    };
    fn ilog2() -> Count<B> = {
        on.fail(!x.is_positive(), NO_LOGARITHM);
        highest_bit(x)
    };
    fn ilog10() -> Count<B> = {
        on.fail(!x.is_positive(), NO_LOGARITHM);
        let mut digits = Count::<B>::ZERO;
        for power in 1..=I::MAX.convert::<u64>().ilog10() {
            digits += x.cmpge(10_u64.pow(power).convert::<I>()).select(Count::<B>::ONE, 0);
        }
        digits
    };
}

const NO_LOGARITHM: Site = panicking!("argument of integer logarithm must be positive");

#[inline(always)]
fn highest_bit<I: Counterparts, B: Backend>(x: Lanes<I, B>) -> Count<B> {
    8 * size_of::<I>() as u32 - 1 - x.leading_zeros()
}

/// Forwards a vector's `checked_` methods to those of its elements.
macro_rules! vector_methods {
    ($($name:ident)+) => {
        pub trait IntegerVectorMethods<B: Backend>: Sized {
            $(fn $name(self, other: impl Operand<Self>) -> Maybe<Self, B>;)+
        }

        impl<I: Counterparts, B: Backend, const N: usize> IntegerVectorMethods<B> for Vector<Lanes<I, B>, N> {$(
            #[inline(always)]
            fn $name(mut self, other: impl Operand<Self>) -> Maybe<Self, B> {
                let (other, mut exists) = (other.into_vector(), LaneMask::TRUE);
                for i in 0..N {
                    let element = self[i].$name(other[i]);
                    (self[i], exists) = (element.value, exists & element.exists);
                }
                Maybe { value: self, exists }
            }
        )+}
    };
}
vector_methods!(checked_add checked_sub checked_mul checked_div);

#[inline(always)]
fn unless<V, B: Backend>((value, failed): (V, LaneMask<B>)) -> Maybe<V, B> {
    Maybe { value, exists: !failed }
}

#[inline(always)]
fn flagged<T: Integer>(outcome: Outcome<T>) -> (T, T::Mask) {
    (outcome.wrapped, outcome.overflowed)
}

#[inline(always)]
fn power_by<T: Integer<Mask = LaneMask<B>>, B: Backend>(
    base: T,
    power: Count<B>,
    times: impl Fn(T, T) -> T,
) -> T {
    let (product, _, _) = repeat_while(
        u32::BITS,
        (T::ONE, base, power),
        #[inline(always)]
        |(_, _, power)| power.cmpne(0),
        #[inline(always)]
        |(product, base, power)| {
            (
                (power & 1).cmpeq(1).select(times(product, base), product),
                times(base, base),
                power >> 1,
            )
        },
    );
    product
}
