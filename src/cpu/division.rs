//! Dividing lanes of integers, for which no instruction set has an instruction.

use crate::number::lanes::isa::{Isa, all};
use crate::number::{Lanes, Mask, Number, Primitive, Real};

/// Returns `a / b`, about ten times as fast as a division for each lane. For a constant `b` the
/// compiler does better.
#[inline(always)]
pub fn quotient<T: Primitive, I: Isa>(a: Lanes<T, I>, b: Lanes<T, I>) -> Lanes<T, I> {
    if const { size_of::<T>() > 4 } {
        let fits = all((a.cast::<u64>() | b.cast::<u64>()).cmple(u64::from(u32::MAX)));
        return if fits {
            by_reciprocal::<I>(a.cast_into(), b.cast_into()).cast_into()
        } else {
            a / b
        };
    }
    let magnitude = by_reciprocal(magnitude(a), magnitude(b));
    (a.cmplt(T::ZERO) ^ b.cmplt(T::ZERO)).select(0 - magnitude, magnitude).cast_into()
}

#[inline(always)]
fn magnitude<T: Primitive, I: Isa>(x: Lanes<T, I>) -> Lanes<u32, I> {
    x.cmplt(T::ZERO).select(0 - x.cast::<u32>(), x.cast::<u32>())
}

/// `(a + 1/2) / b` is at least `1/2b` from a whole number, and rounding moves it by less than `2^-19/b`.
/// The reciprocal of a divisor that does not change is taken once, ahead of the loop.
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
    use crate::number::operation::Binary;

    fn check<T: Primitive>(random: &mut fastrand::Rng) {
        let bits = 8 * size_of::<T>() as u32;
        for _ in 0..20_000 {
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
            let right = core::array::from_fn(|lane| T::binary(Binary::Div, a[lane], b[lane]));
            assert_eq!(quotient::<T, _>(Lanes::<T>(a), Lanes(b)).0, right, "{a:?} / {b:?}");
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
