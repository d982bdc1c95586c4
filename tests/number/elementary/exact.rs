//! Results that have one right answer, to the bit.

use alinea::number::Lanes;
use alinea::{Float, Real};
use fastrand::Rng;

use super::functions::{Function, function};
use super::inputs::{random_pairs, special_pairs};
use support::bits;

macro_rules! in_both_widths {
    ($($(#[$attribute:meta])* fn $name:ident<$T:ident>() $body:block)+) => {$(
        $(#[$attribute])*
        #[test]
        fn $name() {
            fn check<$T: Float>() $body
            check::<f32>();
            check::<f64>();
        }
    )+};
}

fn pairs<T: Float>() -> Vec<(T, T)> {
    [special_pairs(), random_pairs(&mut Rng::with_seed(5), 4000)].concat()
}

/// Checks functions against the methods of the same name in `std`, in the same width.
macro_rules! same_as_std {
    ($T:ty: $(|$x:ident, $y:pat_param| $body:expr),+) => {$(
        let function: Function<$T> = function!(stringify!($body), true, |$x, $y| $body, |_, _| unreachable!());
        // On a concrete float the body finds the method of `std`; on lanes it finds ours.
        function.assert_same_in_lanes(&pairs::<$T>());
    )+};
}

#[test]
fn remainders_and_neighbours_are_those_of_std() {
    macro_rules! check {
        ($T:ty) => {
            same_as_std!($T: |x, y| x % y, |x, y| x.rem_euclid(y), |x, y| x.div_euclid(y));
            same_as_std!($T: |x, _| x.fract(), |x, _| x.next_up(), |x, _| x.next_down());
            same_as_std!($T: |x, _| x.floor(), |x, _| x.ceil(), |x, _| x.trunc());
            same_as_std!($T: |x, _| x.round(), |x, _| x.round_ties_even());
        };
    }
    check!(f32);
    check!(f64);
}

#[test]
fn the_remainder_operator_takes_plain_numbers() {
    let mut lanes = 17.5 % Lanes::from(5.0_f32);
    lanes %= 2.0;
    assert_eq!(lanes.to_array(), [0.5; 16]);
    assert_eq!((Lanes::from(-17_i32) % 5).to_array(), [-2; 16]);
}

in_both_widths! {
    fn modulo_stays_short_of_the_divisor<T>() {
        let modulo: Function<T> = function!("modulo", true, |x, y| Real::modulo(x, y), |x, y| x % y);
        let pairs = pairs::<T>();
        for (&(x, y), result) in pairs.iter().zip(modulo.results(&pairs)) {
            let rest = T::from_f64((modulo.reference)(x.convert(), y.convert()));
            if rest.is_nan() {
                assert!(result.is_nan(), "{x} mod {y}");
                continue;
            }
            let crosses = rest != T::ZERO && rest.is_sign_negative() != y.is_sign_negative();
            let expected = if crosses { rest + y } else { rest }.abs().min(y.abs().next_down());
            assert_eq!(bits(result), bits(expected.copysign(y)), "{x} mod {y}");
        }
    }

    fn the_fraction_stays_below_one<T>() {
        for (x, _) in pairs::<T>() {
            assert_eq!(bits(x.fract_gl()), bits(x.modulo(T::ONE)), "{x}");
        }
        assert_eq!((-T::MIN_POSITIVE).fract_gl(), T::ONE.next_down());
    }

    fn whole_answers_are_exact<T>() {
        for n in -(T::MAX_EXPONENT + T::FRACTION_BITS as i32 - 1)..=T::MAX_EXPONENT {
            let (exponent, power) = (T::from_i64(n as i64), T::from_f64(libm::ldexp(1.0, n)));
            assert_eq!((exponent.exp2(), power.log2()), (power, exponent));
            assert_eq!(T::from_f64(2.0).powf(exponent), power);
        }
        for n in 0..=10 {
            let (exponent, power) = (T::from_i64(n as i64), T::from_i64(10_i64.pow(n)));
            assert_eq!((power.log10(), T::from_f64(10.0).powf(exponent)), (exponent, power));
        }
        for n in (-200..200).map(T::from_i64) {
            assert_eq!((n * n * n).cbrt(), n);
            assert_eq!((n * T::from_f64(3.0)).hypot(n * T::from_f64(4.0)), n.abs() * T::from_f64(5.0));
        }
    }

    fn smoothstep_holds_on_any_edges<T>() {
        let at = |x, start, end| T::from_f64(x).smoothstep(T::from_f64(start), T::from_f64(end));
        let results = [at(0.0, 1.0, 5.0), at(2.0, 1.0, 5.0), at(9.0, 1.0, 5.0), at(2.0, 5.0, 1.0)];
        assert_eq!(results, [0.0, 0.15625, 1.0, 0.84375].map(T::from_f64));
        assert_eq!([at(0.5, 1.0, 1.0), at(1.0, 1.0, 1.0)], [T::ZERO, T::ONE]);
        assert_eq!(T::ZERO.smoothstep(T::MIN, T::MAX), T::from_f64(0.5));
        assert!(at(f64::NAN, 0.0, 1.0).is_nan());
    }
}
