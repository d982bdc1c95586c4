//! Ranges of floats and integers.

use std::collections::BTreeSet;
use std::panic::catch_unwind;

use alinea::random::Rng;

use crate::{DRAWS, assert_even};

/// Returns the whole part of `count` times the fraction in the next block.
fn exact_offset(mut rng: Rng, count: u128) -> i128 {
    let [a, b, c, d] = rng.next_block().to_array().map(u128::from);
    let below = ((b << 32 | a) * count) >> 64;
    (((d << 32 | c) * count + below) >> 64) as i128
}

#[test]
fn integers_are_the_exact_product() {
    let (mut rng, mut random) = (Rng::new(5, 0), fastrand::Rng::with_seed(5));
    macro_rules! check {
        ($($T:ident)+) => {$(
            let ends = (0..300).map(|_| [(); 2].map(|()| random.$T(..) >> random.u32(..$T::BITS)));
            for [a, b] in ends.chain([[$T::MIN, $T::MAX], [$T::MAX; 2], [$T::MIN; 2]]) {
                let (start, end) = (a.min(b), a.max(b));
                let count = (end as i128 - start as i128) as u128;
                let expected = start as i128 + exact_offset(rng, count + 1);
                assert_eq!(rng.range(start..=end) as i128, expected, "{start}..={end}");
                if start < end {
                    let expected = start as i128 + exact_offset(rng, count);
                    assert_eq!(rng.range(start..end) as i128, expected, "{start}..{end}");
                }
            }
        )+};
    }
    check!(i8 u8 i16 u16 i32 u32 i64 u64 isize usize);
}

#[test]
fn floats_are_even_at_any_size() {
    let mut rng = Rng::new(6, 0);
    assert_even((0..DRAWS).map(|_| (f64::from(rng.range(-3.0..5.0_f32)) + 3.0) / 8.0));
    assert_even((0..DRAWS).map(|_| rng.range(1e-310..=2e-310) / 1e-310 - 1.0));
    assert_even((0..DRAWS).map(|_| rng.range(f64::MIN..f64::MAX) / f64::MAX / 2.0 + 0.5));
}

#[test]
fn rounding_never_leaves_a_range() {
    let (mut rng, start) = (Rng::new(7, 0), 1000.1_f32);
    let steps = |x: f32| x.to_bits() - start.to_bits();
    let end = f32::from_bits(start.to_bits() + 3);
    assert!(
        (0..200)
            .map(|_| steps(rng.range(start..end)))
            .collect::<BTreeSet<_>>()
            .into_iter()
            .eq(0..3)
    );
    assert!(
        (0..200)
            .map(|_| steps(rng.range(start..=end)))
            .collect::<BTreeSet<_>>()
            .into_iter()
            .eq(0..=3)
    );
    assert_eq!(rng.range(start..=start), start);
}

#[test]
fn a_range_with_nothing_to_draw_panics() {
    for (start, end) in
        [(1.0, 1.0), (2.0, 1.0), (0.0, f32::INFINITY), (f32::NEG_INFINITY, 0.0), (0.0, f32::NAN)]
    {
        assert!(catch_unwind(|| Rng::new(0, 0).range(start..end)).is_err(), "{start}..{end}");
    }
    for (start, end) in [(3, 2), (i32::MAX, i32::MIN)] {
        assert!(catch_unwind(|| Rng::new(0, 0).range(start..=end)).is_err(), "{start}..={end}");
    }
}
