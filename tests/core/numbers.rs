//! Rounding, exponents, limits, casts and control flow: against `std`, and singly against lanes.

use std::cell::Cell;

use alinea::number::{
    Blend, Integer, LaneMask, Lanes, Mask, Number, Primitive, Real, Signed, repeat_while,
};
use fastrand::Rng;

use crate::support::bits;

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

fn counting() -> Lanes<f32> {
    Lanes::from_array(std::array::from_fn(|lane| lane as f32))
}

#[test]
fn masks_combine_lane_by_lane() {
    let (a, b) = (counting().cmplt(8.0), (counting() % 2.0).cmpeq(0.0));
    let masks = [a & b, a | b, a ^ b, !a, LaneMask::blend(a, b, !b)].map(LaneMask::to_array);
    for (lane, (a, b)) in (0..16).map(|lane| (lane < 8, lane % 2 == 0)).enumerate() {
        assert_eq!(masks.map(|mask| mask[lane]), [a & b, a | b, a ^ b, !a, a == b]);
    }
}

#[test]
fn a_branch_runs_only_the_arms_that_are_needed() {
    for (limit, arms) in [(0.0, [false, true]), (5.0, [true, true]), (16.0, [true, false])] {
        let (x, ran) = (counting(), [Cell::new(false), Cell::new(false)]);
        let arm = |index: usize, value: Lanes<f32>| {
            ran[index].set(true);
            value
        };
        let expected = x.to_array().map(|x| if x < limit { x + 100.0 } else { -x });
        let mask = x.cmplt(limit);
        assert_eq!(mask.branch(|| arm(0, x + 100.0), || arm(1, -x)).to_array(), expected);
        assert_eq!([ran[0].take(), ran[1].take()], arms);
        assert_eq!(mask.keep_or(x + 100.0, || arm(1, -x)).to_array(), expected);
        assert_eq!(ran[1].take(), arms[1]);
    }
    assert_eq!((true.branch(|| 1, || unreachable!()), false.keep_or(1, || 2)), (1, 2));
}

#[test]
fn each_lane_leaves_a_loop_on_its_own() {
    fn halvings<T: Real>(x: T) -> T {
        let half = T::from_f64(0.5);
        repeat_while(3, (x, T::ZERO), |(x, _)| x.cmpgt(T::ONE), |(x, n)| (x * half, n + T::ONE)).1
    }
    let expected = [0, 0, 1, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3].map(|count| count as f32);
    assert_eq!(halvings(counting()).to_array(), expected);
    assert_eq!(counting().to_array().map(halvings), expected);
}
