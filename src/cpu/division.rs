//! Dividing lanes of integers, for which no instruction set has an instruction.

use super::shuffle::Shuffles;
use crate::number::lanes::isa::{Isa, all};
use crate::number::{Backend, Integer, Kind, Lanes, Mask, Number, Primitive, Real};

type Divided<T, I> = [Lanes<T, I>; 2];

/// Returns `a / b` and `a % b`, at least ten times as fast as a division for each lane. For a constant
/// `b` the compiler does better.
#[inline(always)]
pub fn divide<T: Primitive, I: Shuffles>(a: Lanes<T, I>, b: Lanes<T, I>) -> Divided<T, I> {
    if const { !matches!(T::KIND, Kind::Signed) } {
        return of_magnitudes(a, b, Reciprocal::if_shared(b));
    }
    let (a, shared, b) = (Magnitude::of(a), Reciprocal::if_shared(b), Magnitude::of(b));
    let [quotient, remainder] = of_magnitudes(a.value, b.value, shared);
    [
        Magnitude { value: quotient, sign: a.sign.xor_bits(b.sign) }.signed(),
        Magnitude { value: remainder, ..a }.signed(),
    ]
}

/// Returns `a.div_euclid(b)` and `a.rem_euclid(b)`.
#[inline(always)]
pub fn divide_euclid<T: Primitive, I: Shuffles>(a: Lanes<T, I>, b: Lanes<T, I>) -> Divided<T, I> {
    if const { !matches!(T::KIND, Kind::Signed) } {
        return divide(a, b);
    }
    // Flipping the bits of a negative number before and after rounds its quotient down.
    let (flips, shared, b) = (Magnitude::of(a).sign, Reciprocal::if_shared(b), Magnitude::of(b));
    let down = of_magnitudes(a.xor_bits(flips), b.value, shared)[0].xor_bits(flips);
    [Magnitude { value: down, ..b }.signed(), a - down * b.value]
}

/// At the edge of a grid, each `a` is at most one `b` from its remainder, and needs no division.
#[inline(always)]
pub fn rem_euclid<T: Primitive, I: Shuffles>(a: Lanes<T, I>, b: Lanes<T, I>) -> Lanes<T, I> {
    if const { matches!(T::KIND, Kind::Signed) && size_of::<T>() <= 4 } {
        let (a, b) = (a.cast::<u32>(), b.cast::<u32>());
        let least = a.min_fast(a - b).min_fast(a + b);
        // With a divisor this small, no overflow can give a number below it.
        if I::simplified(
            #[inline(always)]
            move || all(least.cmplt(b.cmplt(1 << 30).select(b, 0))),
        ) {
            return least.cast_into();
        }
    }
    divide_euclid(a, b)[1]
}

/// A signed number as unsigned bits, and a sign that is all ones or all zeros.
struct Magnitude<T: Primitive, I: Isa> {
    value: Lanes<T, I>,
    sign: Lanes<T, I>,
}

impl<T: Primitive, I: Isa> Magnitude<T, I> {
    #[inline(always)]
    fn of(x: Lanes<T, I>) -> Self {
        let sign = I::simplified(
            #[inline(always)]
            move || {
                if const { size_of::<T>() > 4 } {
                    (0 - x.cast::<u64>().shr_by(63)).cast_into()
                } else {
                    x.cast::<i32>().shr_by(31).cast_into()
                }
            },
        );
        Self { value: Self { value: x, sign }.signed(), sign }
    }

    #[inline(always)]
    fn signed(self) -> Lanes<T, I> {
        self.value.xor_bits(self.sign) - self.sign
    }
}

/// Divides the bits of two numbers as if they were unsigned.
#[inline(always)]
fn of_magnitudes<T: Primitive, I: Shuffles>(
    a: Lanes<T, I>,
    b: Lanes<T, I>,
    shared: Option<Reciprocal>,
) -> Divided<T, I> {
    if const { size_of::<T>() > 4 } {
        let [quotient, remainder] = of_long::<I>(a.cast_into(), b.cast_into(), shared);
        return [quotient.cast_into(), remainder.cast_into()];
    }
    let (mut a, mut b) = (a.cast::<u32>(), b.cast::<u32>());
    if const { size_of::<T>() < 4 } {
        let bits = const { u64::MAX >> (64 - 8 * size_of::<T>()) } as u32;
        (a, b) = (a & bits, b & bits);
    }
    let quotient = match shared {
        Some(reciprocal) => reciprocal.times(a),
        None => I::simplified(
            #[inline(always)]
            move || by_reciprocal(a, b),
        ),
    };
    [quotient.cast_into(), (a - quotient * b).cast_into()]
}

#[cfg_attr(optimized, inline(always))]
fn of_long<I: Shuffles>(
    a: Lanes<u64, I>,
    b: Lanes<u64, I>,
    shared: Option<Reciprocal>,
) -> Divided<u64, I> {
    if !I::simplified(
        #[inline(always)]
        move || all((a | b).shr_by(32).cmpeq(0)),
    ) {
        core::hint::cold_path();
        let quotient = a / b;
        return [quotient, a - quotient * b];
    }
    let quotient = match shared {
        Some(reciprocal) => I::simplified(
            #[inline(always)]
            move || reciprocal.times_long(a),
        ),
        None => I::simplified(
            #[inline(always)]
            move || by_reciprocal::<I>(a.cast_into(), b.cast_into()).cast_into(),
        ),
    };
    [quotient, a - Lanes(I::long_products(quotient.0, b.0))]
}

/// For every `a` of 32 bits, `a / divisor` is `(a * factor + addend) >> 32 >> shift`.
///
/// The factor is `2^(32 + shift) / divisor`, rounded whichever way misses `2^(32 + shift)` by at most `2^shift`.
/// If that is down, the addend makes `a` one greater.
#[derive(Clone, Copy)]
struct Reciprocal {
    factor: u32,
    addend: u32,
    shift: u32,
}

impl Reciprocal {
    /// Returns that of the low 32 bits of a divisor's magnitude, if every lane has that divisor. Four
    /// lanes do not repay it where it is found anew for each set.
    #[inline(always)]
    fn if_shared<T: Primitive, I: Isa>(divisor: Lanes<T, I>) -> Option<Self> {
        if const { I::WIDTH <= 4 } {
            return None;
        }
        // Ahead of the test, it is found once for all divisions by one number.
        let reciprocal = Self::of(divisor.first().convert::<i64>().unsigned_abs() as u32);
        if I::simplified(
            #[inline(always)]
            move || all(divisor.cmpeq(divisor.first())),
        ) {
            Some(reciprocal)
        } else {
            None
        }
    }

    /// Nothing here can trap, as a division of integers might, so the compiler does it ahead of the loop.
    #[inline]
    fn of(divisor: u32) -> Self {
        /// From here on a float's low bits count whole numbers.
        const WHOLE: f64 = (1_u64 << 52) as f64;
        let shift = (divisor | 1).ilog2();
        let power = f64::from_bits(u64::from(1023 + 32 + shift) << 52);
        // This is rounded down, but for a hair either way. For a power of two it saturates.
        let whole = (power / f64::from(divisor) + (WHOLE - 0.5)).to_bits() - WHOLE.to_bits();
        let factor = whole.min(u32::MAX.into()) as u32;
        let shortfall =
            (1_u64 << 32 << shift).wrapping_sub(u64::from(factor) * u64::from(divisor)) as i64;
        let rounds_up = shortfall > 1 << shift;
        // A divisor of zero wraps the factor to zero.
        let factor = factor.wrapping_add(rounds_up.into());
        let is_low = shortfall > if rounds_up { divisor.into() } else { 0 };
        Self { factor, addend: if is_low { factor } else { 0 }, shift }
    }

    #[inline(always)]
    fn times<I: Shuffles>(self, a: Lanes<u32, I>) -> Lanes<u32, I> {
        I::simplified(
            #[inline(always)]
            move || {
                Lanes::<u32, I>(I::high_words(a.0, self.factor, self.addend)).shr_by(self.shift)
            },
        )
    }

    #[inline(always)]
    fn times_long<I: Shuffles>(self, a: Lanes<u64, I>) -> Lanes<u64, I> {
        let product =
            Lanes::<u64, I>(I::long_products(a.0, Lanes::<u64, I>::splat(self.factor.into()).0));
        (product + u64::from(self.addend)).shr_by(32 + self.shift)
    }
}

/// `(a + 1/2) / b` is at least `1/2b` from a whole number, and rounding moves it by less than `2^-19/b`.
#[inline(always)]
fn by_reciprocal<I: Isa>(a: Lanes<u32, I>, b: Lanes<u32, I>) -> Lanes<u32, I> {
    /// Adding this leaves the nearest whole number in the low bits.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    let (x, y) = (a.cast::<f64>(), b.cast::<f64>());
    // For `b` = 0 this is infinite, and the low bits of that are 0.
    let halfway = (x + (0.5 - y * 0.5)) * y.recip();
    (halfway + ROUNDER).to_bits().cast_into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Vector;
    use crate::number::operation::Binary;

    fn check<T: Primitive>(random: &mut fastrand::Rng) {
        let bits = 8 * size_of::<T>() as u32;
        for _ in 0..8_000 {
            let (is_shared, most) = (random.bool(), [bits, bits.min(32)][random.usize(..2)]);
            let mut number = || match random.u8(..8) {
                0 => [T::MIN, T::MAX, T::ZERO, T::from_i64(-1)][random.usize(..4)],
                1 => T::from_i64(1 << random.u32(..most)),
                _ => T::from_i64((random.u64(..) >> (64 - random.u32(1..=most))) as i64),
            };
            let (divisor, times) = (number(), number());
            let b = [(); 16].map(|()| if is_shared { divisor } else { number() });
            // Multiples of the divisor and their neighbours are the nearest to going wrong.
            let a: [T; 16] = core::array::from_fn(|lane| match lane {
                ..3 => T::binary(
                    Binary::Add,
                    T::binary(Binary::Mul, b[lane], times),
                    T::from_i64(lane as i64 - 1),
                ),
                _ => number(),
            });
            let a = if most < bits { a.map(|a| a.convert::<u32>().convert()) } else { a };
            let right = [Binary::Div, Binary::Rem]
                .map(|way| core::array::from_fn(|lane| T::binary(way, a[lane], b[lane])));
            let (a, b) = (Lanes::<T>(a), Lanes(b));
            assert_eq!(divide(a, b).map(|lanes| lanes.0), right, "{a:?} / {b:?}");
            let (vector, divisor) =
                (Vector::<_, 1>::splat(a), b.cmpeq(T::ZERO).select(Lanes::ONE, b));
            let right = [vector.div_euclid(divisor)[0].0, vector.rem_euclid(divisor)[0].0];
            assert_eq!(
                [divide_euclid(a, divisor)[0].0, rem_euclid(a, divisor).0],
                right,
                "{a:?} / {b:?}"
            );
        }
    }

    /// The error grows with the dividend, so the last multiple and the number before it are the first to go wrong.
    #[test]
    fn a_reciprocal_holds_for_the_greatest_dividends() {
        let near_powers = (1..=32).flat_map(|bits| {
            (0..2200).flat_map(move |k| [(1_u64 << bits) + k, (1_u64 << bits).saturating_sub(k)])
        });
        for divisor in near_powers
            .filter_map(|divisor| u32::try_from(divisor).ok())
            .filter(|&divisor| divisor > 0)
        {
            let (Reciprocal { factor, addend, shift }, last) =
                (Reciprocal::of(divisor), u32::MAX / divisor * divisor);
            for a in [last - 1, last, u32::MAX] {
                let product = u64::from(a) * u64::from(factor) + u64::from(addend);
                assert_eq!(product >> 32 >> shift, u64::from(a / divisor), "{a} / {divisor}");
            }
        }
    }

    #[test]
    fn quotients_are_those_of_single_integers() {
        let checks = [
            check::<u8>,
            check::<i8>,
            check::<i16>,
            check::<u32>,
            check::<i32>,
            check::<u64>,
            check::<i64>,
        ];
        checks.iter().for_each(|check| check(&mut fastrand::Rng::with_seed(1)));
    }
}
