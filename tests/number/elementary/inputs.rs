//! Arguments that reach every branch and the places where errors peak.

use std::f64::consts::FRAC_PI_2;

use alinea::Float;
use alinea::number::Number;
use fastrand::Rng;

use support::uniform;

/// Returns every pair of zeros, infinities, NaN, extremes and small whole numbers.
pub fn special_pairs<T: Float>() -> Vec<(T, T)> {
    let tiny = T::ZERO.next_up();
    let edges = [T::ZERO, tiny, T::MIN_POSITIVE, T::ONE.next_down(), T::MAX, T::INFINITY, T::NAN];
    let magnitudes = edges.into_iter().chain([0.5, 1.0, 2.0, 3.0].map(T::from_f64));
    let values: Vec<T> = magnitudes.flat_map(|x| [x, -x]).collect();
    values.iter().flat_map(|&x| values.iter().map(move |&y| (x, y))).collect()
}

fn any_value<T: Float>(random: &mut Rng) -> T {
    let small = uniform::<f64>(random, -40.0, 0.0).exp2() * if random.bool() { 1.0 } else { -1.0 };
    match random.u8(0..8) {
        // The product makes a signalling NaN quiet: `powf` in some C libraries tells them apart.
        0 => T::from_bits(random.u64(..).cast_into()) * std::hint::black_box(T::ONE),
        1 => T::from_f64(small),
        2 => T::from_f64(1.0 + small),
        3 => T::from_f64(small * 1e6),
        4 => T::from_f64((small * 6e5).round() * FRAC_PI_2),
        5 => uniform(random, -1.1 * T::MAX_EXPONENT as f64, 1.1 * T::MAX_EXPONENT as f64),
        6 => uniform(random, -1.0, 1.0),
        _ => uniform(random, -4.0, 4.0),
    }
}

pub fn random_pairs<T: Float>(random: &mut Rng, count: usize) -> Vec<(T, T)> {
    let pair = |_| {
        let x = any_value::<T>(random);
        // A power that takes `x` anywhere in the range of floats.
        let reach = 1.1 * T::MAX_EXPONENT as f64 / x.convert::<f64>().abs().log2();
        let y = match random.u8(0..5) {
            0 => x * uniform(random, -3.0, 3.0),
            1 => uniform(random, -reach, reach),
            2 => uniform::<T>(random, -reach, reach).round(),
            _ => any_value(random),
        };
        (x, y)
    };
    (0..count).map(pair).collect()
}
