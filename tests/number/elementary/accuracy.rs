//! Errors against `f64` from `std`.

use alinea::Float;
use fastrand::Rng;

use super::functions::{Function, rounded};
use super::inputs::{random_pairs, special_pairs};
use support::bits;

/// The error allowed, in units in the last place.
pub fn bound<T: Float>() -> f64 {
    if size_of::<T>() == 4 { 2.0 } else { 4.0 }
}

/// Returns the error in units in the last place; infinite for a wrong sign of zero or a wrong NaN.
pub fn ulps<T: Float>(result: T, expected: f64) -> f64 {
    let result: f64 = result.convert();
    let rounded = T::from_f64(expected);
    if expected == 0.0 || expected.is_nan() || result.is_nan() {
        return if bits(result) == bits(expected) { 0.0 } else { f64::INFINITY };
    }
    if !rounded.is_finite() && bits(result) == bits(rounded) {
        return 0.0;
    }
    let binade = f64::from_bits(expected.to_bits() & f64::INFINITY.to_bits());
    let binade = binade.clamp(T::MIN_POSITIVE.convert(), T::MAX.convert());
    (result - expected).abs() / (binade * T::EPSILON.convert::<f64>())
}

/// Returns the largest error and the arguments that give it.
fn worst<T: Float>(
    function: &Function<T>,
    cases: impl Iterator<Item = ((T, T), T)>,
) -> (f64, (T, T)) {
    let is_periodic = ["sin", "cos", "tan"].contains(&function.name);
    let mut worst = (0.0, (T::ZERO, T::ZERO));
    for ((x, y), result) in cases {
        if is_periodic && x.is_finite() && x.abs() > T::from_f64(1e6) {
            continue;
        }
        let error = ulps(result, (function.reference)(x.convert(), y.convert()));
        if error > worst.0 {
            worst = (error, (x, y));
        }
    }
    worst
}

fn check_in_lanes_too<T: Float>(pairs: &[(T, T)]) {
    for function in rounded::<T>() {
        let (error, pair) = worst(&function, pairs.iter().copied().zip(function.results(pairs)));
        assert!(error <= bound::<T>(), "{} of {pair:?} is off by {error} ulp", function.name);
    }
}

#[test]
fn special_values_are_those_of_std() {
    check_in_lanes_too(&special_pairs::<f32>());
    check_in_lanes_too(&special_pairs::<f64>());
}

#[test]
fn random_arguments_are_within_the_bound() {
    check_in_lanes_too(&random_pairs::<f32>(&mut Rng::with_seed(1), 3000));
    check_in_lanes_too(&random_pairs::<f64>(&mut Rng::with_seed(2), 3000));
}

#[test]
fn huge_angles_are_off_by_less_than_their_own_last_place() {
    fn check<T: Float>() {
        let mut random = Rng::with_seed(3);
        for _ in 0..4000 {
            let reach = if random.bool() { 60.0 } else { T::MAX_EXPONENT as f64 };
            let angle = T::from_f64(support::uniform::<f64>(&mut random, 20.0, reach).exp2());
            let (sin, cos) = angle.sin_cos();
            let [sin, cos, tan, step] =
                [sin, cos, angle.tan(), angle.next_up() - angle].map(T::convert::<f64>);
            let (true_sin, true_cos) = angle.convert::<f64>().sin_cos();
            let rounding = 4.0 * T::EPSILON.convert::<f64>();
            assert!((sin - true_sin).hypot(cos - true_cos) <= step / 1000.0 + rounding, "{angle}");
            assert!((sin.hypot(cos) - 1.0).abs() <= rounding, "{angle}");
            assert!((tan * cos - sin).abs() <= rounding, "{angle}");
        }
    }
    check::<f32>();
    check::<f64>();
}

/// Returns the three `f32` around each zero of the sine and the cosine, up to a million.
fn beside_the_zeros() -> impl Iterator<Item = f32> {
    let zeros = (1..636_620).map(|n| (f64::from(n) * std::f64::consts::FRAC_PI_2) as f32);
    zeros.flat_map(|x| [x.next_down(), x, x.next_up()])
}

#[test]
fn angles_nearest_to_a_zero_are_within_the_bound() {
    let nearest = beside_the_zeros().filter(|&x| (2.0 * f64::from(x)).sin().abs() < 1e-5);
    let pairs: Vec<_> = nearest.map(|x| (x, x)).collect();
    assert!(pairs.len() > 500);
    check_in_lanes_too(&pairs);
}

/// Prints the errors in docs/elementary.md.
#[test]
#[ignore = "takes minutes, and needs --release"]
fn sweep() {
    sweep_one_in(1);
}

#[test]
#[cfg_attr(debug_assertions, ignore = "needs --release")]
fn short_sweep() {
    sweep_one_in(67);
}

fn sweep_one_in(step: usize) {
    fn sampled<T: Float>(function: &Function<T>, rounds: usize) -> (f64, (T, T)) {
        let mut random = Rng::with_seed(4);
        let pairs = (0..rounds).flat_map(|_| random_pairs::<T>(&mut random, 4096));
        worst(function, pairs.map(|(x, y)| ((x, y), (function.single)(x, y))))
    }
    let rounds = 1000 / step;
    let mut within_bounds = true;
    for (single, double) in rounded::<f32>().iter().zip(&rounded::<f64>()) {
        let narrow = if single.is_binary {
            sampled(single, 4 * rounds)
        } else {
            let dense = (0.125_f32.to_bits()..32_f32.to_bits()).step_by(step).map(f32::from_bits);
            let sparse = (0..=u32::MAX).step_by(61 * step).map(f32::from_bits);
            let every = dense.flat_map(|x| [x, -x]).chain(sparse).chain(beside_the_zeros());
            worst(single, every.map(|x| ((x, 0.0), (single.single)(x, 0.0))))
        };
        let wide = sampled(double, rounds);
        println!(
            "| `{}` | {:.2} | {:.0} | at {:?} and {:?}",
            single.name, narrow.0, wide.0, narrow.1, wide.1
        );
        within_bounds &= narrow.0 <= bound::<f32>() && wide.0 <= bound::<f64>();
    }
    assert!(within_bounds);
}
