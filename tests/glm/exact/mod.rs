//! Each formula of `glm` against exact arithmetic, on seeded input from all over both widths.
//!
//! `ALINEA_ROUNDS=100` draws a hundred times as many inputs.

mod components;
mod integers;
mod noise;
mod packing;
mod transforms;

use std::fmt::Debug;

use alinea::{Float, Vector};
use alinea_exact::{Exact, Exacts};
use fastrand::Rng;

use support::uniform;

/// Declares a test of each generic function in each width, on so many draws.
macro_rules! in_both_widths {
    ($($name:ident $draws:literal),+ $(,)?) => {$(
        mod $name {
            #[test]
            fn single() {
                $crate::exact::repeat($draws, super::$name::<f32>);
            }

            #[test]
            fn double() {
                $crate::exact::repeat($draws, super::$name::<f64>);
            }
        }
    )+};
}
use in_both_widths;

fn repeat(draws: u32, mut test: impl FnMut(&mut Rng)) {
    let rounds = std::env::var("ALINEA_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let mut random = Rng::with_seed(5);
    (0..draws * rounds).for_each(|_| test(&mut random));
}

fn wide<T: Float>(x: T) -> f64 {
    x.convert()
}

fn exact<T: Float>(x: T) -> Exact {
    wide(x).into()
}

fn exacts<T: Float, const N: usize>(v: Vector<T, N>) -> Exacts<N> {
    Exacts(v.to_array().map(exact))
}

fn smallest<T: Float>() -> f64 {
    wide(T::ZERO.next_up())
}

/// Returns a power of two from anywhere in the range, subnormals included.
fn any_scale<T: Float>(random: &mut Rng) -> T {
    let (lowest, highest) = (smallest::<T>().log2() as i32, wide(T::MAX).log2() as i32 - 1);
    T::from_f64(f64::from(random.i32(lowest..=highest)).exp2())
}

/// Returns a finite number: ordinary, a tie, next to 1, of any size, or at an end of the range.
fn number<T: Float>(random: &mut Rng) -> T {
    let mantissa: T = uniform(random, 1.0, 1.999);
    let magnitude = match random.u8(..10) {
        0 => T::from_f64(f64::from(random.u8(..8)) / 2.0),
        1 => T::from_f64(1.0 + uniform::<f64>(random, -1.0, 1.0) * (-random.f64() * 55.0).exp2()),
        2 => T::MAX / T::from_f64(1.0 + f64::from(random.u8(..3)) * random.f64()),
        3 => T::from_f64(smallest::<T>() * (random.f64() * 26.0).exp2()),
        4 | 5 => any_scale::<T>(random) * mantissa,
        6 => T::from_f64((random.f64() * 11.0).exp2()),
        _ => uniform(random, 0.0, 2.0),
    };
    if random.bool() { magnitude } else { -magnitude }
}

fn ordinary<T: Float, const N: usize>(random: &mut Rng) -> Vector<T, N> {
    Vector::from_fn(|_| uniform(random, -1.0, 1.0))
}

/// Returns a vector whose elements are ordinary, share one size, or each have their own.
fn vector<T: Float, const N: usize>(random: &mut Rng) -> Vector<T, N> {
    match random.u8(..3) {
        0 => ordinary(random),
        1 => ordinary(random) * number::<T>(random),
        _ => Vector::from_fn(|_| number(random)),
    }
}

/// Asserts an error of at most `bound` epsilons, and four of the smallest subnormals.
///
/// Infinity is right if that much error leads out of range. With no answer, the result must not be
/// finite.
#[track_caller]
fn assert_within<T: Float>(ours: T, answer: Exact, bound: Exact, case: impl Debug) {
    let allowed = bound.abs() * wide(T::epsilon()) + 4.0 * smallest::<T>();
    let holds = match wide(ours) {
        ours if answer.is_undefined() => !ours.is_finite(),
        ours if ours.is_infinite() => answer * ours.signum() + allowed > exact(T::MAX),
        ours => (answer - ours).abs() <= allowed,
    };
    assert!(holds, "{:e} is not within {allowed:?} of {answer:?}: {case:?}", wide(ours));
}
