//! Seeded inputs for each table.

use alinea::{DMat3, DQuat, DVec4};
use fastrand::Rng;

use super::case::Input;
use support::uniform;

fn word(random: &mut Rng) -> u64 {
    let near_power = (1_u64 << random.u32(..64)).wrapping_add_signed(random.i64(-1..2));
    let sparse = [
        0,
        1 << 31,
        1 << 63,
        near_power,
        random.u64(..) >> random.u32(..64),
        3 << random.u32(..30),
    ];
    let word = sparse.get(random.usize(..10)).copied().unwrap_or_else(|| random.u64(..));
    if random.bool() { word } else { word.wrapping_neg() }
}

/// Numbers from -1.2 to 1.2; every other time on a coarse grid, which gives zero and parallel
/// vectors, ties and gimbal lock. The last nine are a rotation matrix.
pub fn shape(random: &mut Rng) -> Input {
    let steps = [0, 0, 1, 2][random.usize(..4)];
    let mut numbers = [(); 24].map(|()| match steps {
        0 => uniform(random, -1.2, 1.2),
        _ => f64::from(random.i32(-steps..=steps)) / f64::from(steps),
    });
    let rotation = DQuat::from_vec4(DVec4::from_slice(&numbers[15..]).normalize_or(DVec4::W));
    numbers[15..].copy_from_slice(&DMat3::from_quat(rotation).to_cols_array());
    Input { words: [0; 4], numbers }
}

/// Ordinary numbers, ties, and the ends of both widths. The fourth is next to the first, at times.
pub fn edge(random: &mut Rng) -> Input {
    let mut numbers = [(); 24].map(|()| {
        let ends = [
            f32::from_bits(1),
            1e-40,
            f32::MIN_POSITIVE,
            0.5_f32.next_down(),
            1_f32.next_up(),
            f32::MAX,
        ];
        let wide_ends = [5e-324, 1e-310, 0.5_f64.next_down(), 1_f64.next_down(), f64::MAX];
        let magnitude = match random.u8(..12) {
            0 => random.choice([0.0, 1.0, f64::INFINITY, f64::NAN]).unwrap(),
            1 => random.choice(ends).unwrap().into(),
            2 => random.choice(wide_ends).unwrap(),
            3 => {
                random.choice([0.0, 89.5, 711.0, 2049.0, 65504.0, 65520.0, 8388609.0, 3e9]).unwrap()
            }
            4 | 5 => f64::from(random.u8(..12)) / 2.0,
            6 => uniform::<f64>(random, -40.0, 40.0).exp2(),
            7 => uniform(random, 0.0, 100.0),
            _ => uniform(random, 0.0, 1.2),
        };
        if random.u8(..3) == 0 { -magnitude } else { magnitude }
    });
    let (first, steps) = (numbers[0], random.u32(..4));
    numbers[3] = match random.u8(..6) {
        0 => f64::from_bits(first.to_bits() + u64::from(steps)),
        1 => f32::from_bits((first as f32).to_bits() + steps).into(),
        2 => -first,
        _ => numbers[3],
    };
    Input { words: [(); 4].map(|()| word(random)), numbers }
}
