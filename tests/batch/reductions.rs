//! Reductions follow the documented tree, whatever runs them.

use alinea::batch::{Batch, Blocked, Soa, View};
use alinea::number::Int;
use alinea::*;
use fastrand::Rng;

use crate::{assert_same, integer_sums, on_every_instruction_set, random_elements};

/// The tree, written from its description.
fn tree_sum(values: &[Vec3]) -> Vec3 {
    let tile = |tile: &[Vec3]| {
        let mut totals: Vec<Vec3> =
            (0..64).map(|s| tile.iter().skip(s).step_by(64).sum()).collect();
        while totals.len() > 1 {
            let (low, high) = totals.split_at(totals.len() / 2);
            totals = low.iter().zip(high).map(|(a, b)| a + b).collect();
        }
        totals[0]
    };
    let mut level: Vec<Vec3> = values.chunks(1024).map(tile).collect();
    while level.len() > 1 {
        level = level.chunks(2).map(|pair| pair.iter().sum()).collect();
    }
    level.first().copied().unwrap_or_default()
}

#[test]
fn sums_have_the_bits_of_the_tree_in_every_layout() {
    let mut random = Rng::with_seed(6);
    on_every_instruction_set(|| {
        for len in [0, 1, 5, 63, 65, 1023, 1024, 1025, 3000, 5133] {
            let plain: Vec<Vec3> = random_elements(&mut random, len + 3);
            let columns = Batch::<_, Soa>::from_slice(&plain[3..]);
            let blocks = Batch::<_, Blocked>::from_slice(&plain);
            let sums = [
                fuse!(sum | v = plain[3..] | v),
                fuse!(sum | columns | columns),
                fuse!(sum | v = blocks.slice(3..).unwrap() | v),
            ];
            assert_same(&sums.map(Result::unwrap), &[tree_sum(&plain[3..]); 3]);
        }
    });
}

#[test]
#[cfg(feature = "rayon")]
fn sums_have_the_same_bits_on_any_number_of_threads() {
    let points: Vec<Vec3> = random_elements(&mut Rng::with_seed(7), 70_001);
    for threads in [1, 2, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let sum = pool.install(|| fuse!(par sum |points| points)).unwrap();
        assert_same(&[sum], &[tree_sum(&points)]);
    }
}

fn check_integer_sums<I: Int>() {
    let cases = integer_sums::cases::<I>(&[1, 2, 3, 37, 1100]);
    on_every_instruction_set(|| {
        for (pairs, expected) in &cases {
            assert_eq!(fuse!(sum | pairs | pairs), *expected, "of {} elements", pairs.len());
        }
    });
}

#[test]
fn an_integer_sum_is_exact_or_an_error() {
    check_integer_sums::<u8>();
    check_integer_sums::<i8>();
    check_integer_sums::<u16>();
    check_integer_sums::<i16>();
    check_integer_sums::<u32>();
    check_integer_sums::<i32>();
    check_integer_sums::<u64>();
    check_integer_sums::<i64>();
    let error = fuse!(sum | bytes = [200_u8; 1000] | bytes).unwrap_err();
    assert_eq!(error.to_string(), "the sum does not fit in u8: cast to a wider type in the body");
}

#[test]
#[cfg(feature = "rayon")]
fn threads_give_an_integer_sum_the_same_verdict() {
    for (pairs, expected) in integer_sums::cases::<i32>(&[40_000]) {
        assert_eq!(fuse!(par sum |pairs| pairs), expected);
    }
}

#[test]
fn a_bounding_box_ignores_nan() {
    on_every_instruction_set(|| {
        let mut points: Vec<DVec3> = random_elements(&mut Rng::with_seed(8), 2077);
        (points[0].x, points[2076].y, points[1024]) = (f64::NAN, f64::NAN, DVec3::NAN);
        assert_eq!(fuse!(min | points | points).ok(), points.iter().copied().reduce(DVec3::min));
        assert_eq!(fuse!(max | points | points).ok(), points.iter().copied().reduce(DVec3::max));
    });
}

#[test]
fn no_elements_give_the_identity() {
    let (floats, integers) = (Vec::<f32>::new(), Vec::<i16>::new());
    assert_eq!(fuse!(sum | floats | floats).map(f32::to_bits), Ok(0));
    assert_eq!(fuse!(min | floats | floats), Ok(f32::INFINITY));
    assert_eq!(fuse!(max | floats | floats), Ok(f32::NEG_INFINITY));
    assert_eq!(fuse!(min | integers | integers), Ok(i16::MAX));
    assert_eq!(fuse!(max | integers | integers), Ok(i16::MIN));
}

#[test]
fn a_reduction_can_also_write_and_can_sum_matrices() {
    let mut x: Vec<i32> = (1..=100).collect();
    assert_eq!(fuse!(sum |mut x| { x *= 2; x }), Ok(10_100));
    assert_eq!(x[99], 200);
    let axes = [Vec3::X, Vec3::Y, Vec3::Y];
    let moments = fuse!(sum | axes | Matrix3::from_diagonal(axes) * 2.0);
    assert_eq!(moments, Ok(Mat3::from_diagonal(vec3(2.0, 4.0, 0.0))));
}

#[test]
fn a_long_sum_stays_accurate() {
    // A plain `f32` loop is 1% off after a million of these, and stops growing near 2^21.
    let len = if cfg!(debug_assertions) { 1_000_000 } else { 100_000_000 };
    let tenth = 0.1_f32.to_ne_bytes();
    let tenths = View::<f32, _>::from_bytes(&tenth, 0, 0, len).unwrap();
    let sum = f64::from(fuse!(sum | tenths | tenths).unwrap());
    assert!((sum / (f64::from(0.1_f32) * len as f64) - 1.0).abs() < 3e-7, "{sum}");
}
