//! Layout never changes a result: packed, aligned, with garbage in the padding, or in lanes.

use std::convert::identity;

use alinea::layout::Stored;
use alinea::number::Lanes;
use alinea::{Aligned, Float, Packed, Vector};

use support::bits;
use support::catalog::formulas::{self, inputs, run};

#[track_caller]
fn assert_same<T: Float>(actual: &[(&str, T)], expected: &[(&str, T)], seed: u64) {
    assert_eq!(actual.len(), expected.len());
    for (&(name, actual), &(_, expected)) in actual.iter().zip(expected) {
        assert_eq!(bits(actual), bits(expected), "`{name}`, seed {seed}: {actual:?}, {expected:?}");
    }
}

/// Puts NaN or an ordinary number in the padding, by the sign of `x`.
fn soiled<T: Float + Stored>(vector: Vector<T, 3, Aligned>) -> Vector<T, 3, Aligned> {
    bytemuck::cast(vector.extend(if vector.x < T::ZERO { T::NAN } else { T::from_f64(-7.5) }))
}

fn aligned_equals_packed<T: Float + Stored>() {
    for seed in 0..350 {
        let packed = run::<T, Packed>(&inputs(seed), identity);
        for prepare in [identity, soiled] {
            let aligned = run::<T, Aligned>(&inputs(seed), prepare);
            assert_same(&aligned.numbers, &packed.numbers, seed);
            assert!(aligned.triples.len() > 50);
            for (name, triple) in aligned.triples {
                let [.., padding]: [T; 4] = bytemuck::cast(triple);
                assert_eq!(bits(padding), 0, "`{name}` left {padding} in the padding, seed {seed}");
            }
        }
    }
}

#[test]
fn aligned_equals_packed_whatever_the_padding_holds() {
    aligned_equals_packed::<f32>();
    aligned_equals_packed::<f64>();
}

fn lanes_equal_single_values<T: Float>() {
    // A step of 7 gives every lane the same kind of case, so that branches skip an arm.
    for (first, step) in (0..7).map(|kind| (kind, 7)).chain((10..20).map(|n| (16 * n, 1))) {
        let seeds: [u64; 16] = std::array::from_fn(|lane| first + step * lane as u64);
        let cases = seeds.map(inputs::<T>);
        let together: [Lanes<T>; formulas::INPUTS] =
            std::array::from_fn(|i| Lanes::from_array(cases.map(|case| case[i])));
        let results = run::<Lanes<T>, Packed>(&together, identity).numbers;
        for (lane, case) in cases.iter().enumerate() {
            let mine: Vec<_> =
                results.iter().map(|(name, x)| (*name, x.to_array()[lane])).collect();
            assert_same(&mine, &run::<T, Packed>(case, identity).numbers, seeds[lane]);
        }
    }
}

#[test]
fn each_lane_equals_the_single_value() {
    lanes_equal_single_values::<f32>();
    lanes_equal_single_values::<f64>();
}

#[test]
fn equality_and_printing_ignore_the_padding() {
    let clean = alinea::aligned_vec3(-1.0, 2.0, 3.0);
    assert_eq!(soiled(clean), clean);
    assert_eq!(format!("{0} {0:?}", soiled(clean)), "[-1, 2, 3] Vec3A(-1.0, 2.0, 3.0)");
}
