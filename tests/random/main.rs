//! `Rng` on single values. `formulas/random.rs` holds lanes and GPUs to the same bits.

mod distributions;
mod ranges;

use alinea::random::Rng;

const DRAWS: usize = 8000;

/// Kolmogorov and Smirnov's test of numbers that should be even from 0 to 1. Chance fails it once in 100,000.
#[track_caller]
fn assert_even(values: impl IntoIterator<Item = f64>) {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    let count = values.len() as f64;
    let gaps = values.iter().enumerate().map(|(i, x)| (x - (i as f64 + 0.5) / count).abs());
    let score = gaps.max_by(f64::total_cmp).unwrap() * count.sqrt();
    assert!(score < 2.5, "{score}");
}

/// The known answers that Random123 publishes for Philox4x32-10.
#[test]
fn blocks_are_those_of_philox() {
    let digits_of_pi = Rng {
        seed: 0x299f_31d0_a409_3822,
        stream: 0x0370_7344_1319_8a2e,
        position: 0x85a3_08d3_243f_6a88,
    };
    let ones = Rng { seed: u64::MAX, stream: u64::MAX, position: u64::MAX };
    for (mut rng, expected) in [
        (Rng::new(0, 0), [0x6627_e8d5, 0xe169_c58d, 0xbc57_ac4c, 0x9b00_dbd8]),
        (ones, [0x408f_276d, 0x41c8_3b0e, 0xa20b_c7c6, 0x6d54_51fd]),
        (digits_of_pi, [0xd16c_fe09, 0x94fd_cceb, 0x5001_e420, 0x2412_6ea1]),
    ] {
        let start = rng;
        assert_eq!(rng.next_block().to_array(), expected);
        assert_eq!(rng, Rng { position: start.position.wrapping_add(1), ..start });
        assert_eq!({ start }.next_u32(), expected[0]);
        assert_eq!({ start }.next_u64(), u64::from(expected[1]) << 32 | u64::from(expected[0]));
        assert_eq!({ start }.uniform(), (expected[0] >> 8) as f32 / 2_f32.powi(24));
        let top_bits = u64::from(expected[1] >> 5) << 26 | u64::from(expected[0] >> 6);
        assert_eq!({ start }.uniform_f64(), top_bits as f64 / 2_f64.powi(53));
    }
}

#[test]
fn draws_take_the_blocks_that_the_docs_say() {
    let mut rng = Rng::new(1, 2);
    _ = (rng.uniform(), rng.normal(), rng.normal_vec3(), rng.on_circle(), rng.in_disc());
    _ = (rng.on_sphere(), rng.in_ball(), rng.rotation(), rng.range(0..9), rng.range(0.0..9.0));
    _ = (rng.uniform_f64(), rng.normal_f64(), rng.on_circle_f64(), rng.in_disc_f64());
    _ = rng.on_sphere_f64();
    assert_eq!(rng.position, 15);
    _ = (rng.in_ball_f64(), rng.rotation_f64(), rng.normal_vec3_f64());
    assert_eq!(rng.position, 21);
}

#[test]
fn neighbouring_seeds_and_streams_are_unrelated() {
    let first = |seed: usize, stream: usize| Rng::new(seed as u64, stream as u64).uniform_f64();
    assert_even((0..DRAWS).map(|i| (first(7, 2 * i) - first(7, 2 * i + 1)).rem_euclid(1.0)));
    assert_even((0..DRAWS).map(|i| (first(2 * i, 0) - first(2 * i + 1, 0)).rem_euclid(1.0)));
}
