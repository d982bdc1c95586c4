//! Rounding, signs, exponents, limits and casts: against `std`, and singly against lanes.

use alinea::number::{Integer, Lanes, Mask, Number, Primitive, Real, Signed};
use alinea::{Vec3, vec3};
use fastrand::Rng;

use support::bits;

/// Asserts that `$ours` gives `$expected` for each pair, as single values and in lanes.
macro_rules! check {
    ($pairs:expr, $key:expr, |$x:ident, $y:ident| $($ours:expr => $expected:expr;)+) => {
        for pairs in $pairs.as_chunks::<16>().0 {$(
            let ($x, $y) = (pairs.map(|pair| pair.0), pairs.map(|pair| pair.1));
            #[allow(unused_variables)]
            let ($x, $y) = (Lanes::from_array($x), Lanes::from_array($y));
            #[allow(unused_variables)]
            for (lane, &($x, $y)) in $ours.to_array().into_iter().zip(pairs) {
                let results = [$ours, lane].map($key);
                assert_eq!(results, [$key($expected); 2], "{}: {:?}, {:?}", stringify!($ours), $x, $y);
            }
        )+}
    };
}

/// Returns every pair of `edges`, and then pairs of `random` values.
fn pairs<T: Copy>(edges: &[T], mut random: impl FnMut() -> T) -> Vec<(T, T)> {
    let edges = edges.iter().flat_map(|x| edges.iter().map(|y| (*x, *y)));
    edges.chain(std::iter::repeat_with(|| (random(), random())).take(1000)).collect()
}

macro_rules! float_tests {
    ($($name:ident $T:ident $Int:ident $scale:path;)+) => {$(
        mod $name {
            use super::*;

            fn floats() -> Vec<($T, $T)> {
                let (mut random, whole) = (Rng::with_seed(12), 1.0 / $T::EPSILON);
                let edges = [
                    0.0, $T::from_bits(1), $T::MIN_POSITIVE, $T::next_down(0.5), 0.5, 1.0, 1.5, 2.5,
                    255.5, 2147483648.0, whole - 0.5, whole, whole + 1.0, $T::MAX, $T::INFINITY, $T::NAN,
                ];
                pairs(edges.map(|x| [x, -x]).as_flattened(), || match random.bool() {
                    true => $T::from_bits(random.u64(..) as _),
                    false => random.i16(..) as $T / 8.0,
                })
            }

            #[test]
            fn rounding_signs_and_arithmetic_match_std() {
                check!(floats(), bits, |x, y|
                    Real::floor(x) => x.floor();
                    Real::ceil(x) => x.ceil();
                    Real::trunc(x) => x.trunc();
                    Real::round(x) => x.round();
                    Real::round_ties_even(x) => x.round_ties_even();
                    Signed::abs(x) => x.abs();
                    Signed::signum(x) => x.signum();
                    Real::copysign(x, y) => x.copysign(if y.is_nan() { 0.0 } else { y });
                    Real::sqrt(x) => x.sqrt();
                    Real::recip(x) => 1.0 / x;
                    Real::mul_add(x, y, -x) => x.mul_add(y, -x);
                    (x + y) * x - y / x => (x + y) * x - y / x;
                );
            }

            // `std` is no reference here: on aarch64 its `min` lets a signalling NaN through.
            #[test]
            fn limits_ignore_nan_and_give_the_second_zero() {
                check!(floats(), bits, |x, y|
                    Real::min(x, y) => if y.is_nan() || x < y { x } else { y };
                    Real::max(x, y) => if y.is_nan() || x > y { x } else { y };
                    Real::clamp(x, 1.0, 2.0) => if x.is_nan() { 1.0 } else { x.clamp(1.0, 2.0) };
                );
            }

            #[test]
            fn comparisons_match_the_operators() {
                check!(floats(), bool::from, |x, y|
                    x.cmpeq(y) => x == y;
                    x.cmpne(y) => x != y;
                    x.cmplt(y) => x < y;
                    x.cmple(y) => x <= y;
                    x.cmpgt(y) => x > y;
                    x.cmpge(y) => x >= y;
                    Real::is_nan(x) => x.is_nan();
                    Real::is_finite(x) => x.is_finite();
                    Real::is_sign_negative(x) => x.is_sign_negative() && !x.is_nan();
                );
            }

            #[test]
            fn casts_match_as() {
                check!(floats(), i128::from, |x, y|
                    x.cast::<u8>() => x as u8;
                    x.cast::<i32>() => x as i32;
                    x.cast::<u32>() => x as u32;
                    x.cast::<i64>() => x as i64;
                    Real::to_bits(x) => x.to_bits();
                );
                check!(floats(), bits, |x, y| x.cast::<f32>() => f64::from(x) as f32;);
            }

            #[test]
            fn exponents_read_and_scale_exactly() {
                let mut random = Rng::with_seed(13);
                let reach = 3 * $T::MAX_EXP as $Int;
                let extremes = [$Int::MIN, $Int::MAX];
                let cases: Vec<($T, $Int)> = floats()
                    .into_iter()
                    .enumerate()
                    .map(|(i, (x, _))| (x, *extremes.get(i % 50).unwrap_or(&random.$Int(-reach..reach))))
                    .collect();
                check!(cases, bits, |x, power|
                    x.ldexp(power) => $scale(x, power.clamp(-9999, 9999) as _);
                );

                let finite: Vec<_> =
                    cases.into_iter().filter(|(x, _)| x.is_finite() && *x != 0.0).collect();
                check!(finite, i128::from, |x, y| x.exponent() => libm::ilogb(x.into()););
                let least = $T::from_bits(1).exponent();
                assert!(<$T>::exponent(0.0) < least && $T::INFINITY.exponent() > $T::MAX.exponent());
            }
        }
    )+};
}
float_tests! {
    single f32 i32 libm::scalbnf;
    double f64 i64 libm::scalbn;
}

#[test]
fn integers_match_std() {
    let mut random = Rng::with_seed(14);
    let integers = pairs(&[0, 1, -1, 31, 32, 33, i32::MAX, i32::MIN], || random.i32(..));
    check!(integers, i128::from, |x, y|
        Integer::wrapping_add(x, y) => x.wrapping_add(y);
        Integer::wrapping_sub(x, y) => x.wrapping_sub(y);
        Integer::wrapping_mul(x, y) => x.wrapping_mul(y);
        (x & y) ^ (!x | y) => !x;
        x.bit_count() => x.count_ones();
        x.leading_zero_count() => x.leading_zeros();
        x.reversed_bits() => x.reverse_bits();
        x.shl_by(3) => x << 3;
        x.shr_by(3) => x >> 3;
        x.min_num(y) => x.min(y);
        Signed::signum(x) => x.signum();
        x.cast::<u64>() => x as u64;
        x.cast::<i8>() => x as i8;
        x.cast::<u32>().shr_by(31) => x < 0;
    );
    // Going through `f64` would round twice.
    let tie = (1_u64 << 60) + (1 << 36) + 1;
    assert_eq!(tie.convert::<f32>(), tie as f32);
}

#[test]
fn integer_lanes_never_panic() {
    let [zero, seven, least, minus_one] = [0, 7, i32::MIN, -1].map(Lanes::<i32>::from);
    let results =
        [seven / zero, seven % zero, least / minus_one, least % minus_one, -least, seven << 33];
    assert_eq!(results.map(|lanes| lanes.to_array()[5]), [0, 7, i32::MIN, 0, i32::MIN, 14]);
}

#[test]
fn a_nan_has_no_sign() {
    for nan in [f32::NAN, -f32::NAN] {
        assert_eq!(Real::copysign(-2.0, nan), 2.0);
        assert!(!Real::is_sign_negative(nan));
        assert_eq!(Vec3::ONE.copysign(vec3(nan, -0.0, -1.0)), vec3(1.0, -1.0, -1.0));
        assert_eq!(vec3(nan, -0.0, 0.0).is_negative_bitmask(), 0b010);
        let lanes = Lanes::<f32>::from(nan);
        assert_eq!(
            lanes.is_sign_negative().select(lanes, Lanes::from(-2.0).copysign(lanes)).to_array(),
            [2.0; 16]
        );
    }
}
