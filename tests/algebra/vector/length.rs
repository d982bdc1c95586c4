//! `length` and `normalize` of tiny, huge, zero and non-finite vectors.

use alinea::{Float, Layout, Packed, SmallLayout, Vector};
use fastrand::Rng;

use support::any_layout::{epsilons, least_exponent, two_to_the, vector};
use support::{assert_near, bits, for_each_float_and_layout};

fn at_every_scale<T: Float, const N: usize, L: Layout<T, N>>(elements: [i8; N], length: i8) {
    let whole = Vector::<T, N, L>::from_fn(|i| T::from_i64(elements[i].into()));
    let length = T::from_i64(length.into());
    for power in least_exponent::<T>()..=T::MAX_EXPONENT - 4 {
        let scale: T = two_to_the(power);
        let v = whole * scale;
        assert_eq!(v.length(), length * scale, "{v:?}");
        assert_eq!(v.distance(Vector::ZERO), length * scale, "{v:?}");
        assert_near!(v.normalize(), whole / length, epsilons(1));
        assert_eq!(v.try_normalize(), Some(v.normalize()));
        assert_eq!(v.normalize_or(Vector::X), v.normalize());
    }
}

fn length_and_direction_hold_at_every_scale<T: Float, L: SmallLayout<T>>() {
    at_every_scale::<T, 2, L>([3, -4], 5);
    at_every_scale::<T, 3, L>([2, 3, -6], 7);
    at_every_scale::<T, 3, L>([0, 0, -1], 1);
    at_every_scale::<T, 4, L>([-2, 4, 5, 6], 9);
    at_every_scale::<T, 6, Packed>([1, 1, -1, 2, 3, 3], 5);

    // Full mantissas show the digits that squares lose on the way into the subnormals.
    let random = &mut Rng::with_seed(1);
    for power in T::FRACTION_BITS as i32 - T::MAX_EXPONENT..T::MAX_EXPONENT {
        let (v, scale): (Vector<T, 3, L>, T) = (vector(random), two_to_the(power));
        assert!(((v * scale).length() / scale - v.length()).abs() <= epsilons(2), "{v:?} {power}");
        assert_near!((v * scale).normalize(), v.normalize(), epsilons(2));
    }
}

fn the_largest_vector_has_a_direction<T: Float, L: SmallLayout<T>>() {
    let largest = Vector::<T, 4, L>::MAX;
    assert_eq!(largest.length(), T::INFINITY);
    assert_near!(largest.normalize(), Vector::splat(T::from_f64(0.5)), epsilons(1));
    let lopsided = Vector::<T, 3, L>::new(T::MIN_POSITIVE, T::MIN, T::ONE);
    assert_eq!(lopsided.length(), T::MAX);
    assert_near!(lopsided.normalize(), Vector::NEG_Y, epsilons(1));
}

fn no_direction<T: Float, const N: usize, L: Layout<T, N>>() {
    let zero = Vector::<T, N, L>::ZERO;
    assert_eq!((zero.length(), zero.normalize(), zero.try_normalize()), (T::ZERO, zero, None));
    assert_eq!(zero.normalize_or(Vector::Y), Vector::Y);
    assert!(zero.normalize_fast().is_nan());
    for (index, bad) in (0..N).flat_map(|i| [T::NAN, T::INFINITY, T::NEG_INFINITY].map(|x| (i, x)))
    {
        let mut v = Vector::<T, N, L>::ONE;
        v[index] = bad;
        assert_eq!(bits(v.length()), bits(bad.abs()));
        assert!(v.normalize().is_nan(), "{v:?}");
        assert_eq!((v.try_normalize(), v.normalize_or_zero()), (None, zero));
    }
}

fn zero_and_non_finite_have_no_direction<T: Float, L: SmallLayout<T>>() {
    no_direction::<T, 2, L>();
    no_direction::<T, 3, L>();
    no_direction::<T, 4, L>();
    no_direction::<T, 9, Packed>();
}

fn twins<T: Float, const N: usize, L: Layout<T, N>>() {
    let random = &mut Rng::with_seed(2);
    // The documented range of lengths.
    let powers = if size_of::<T>() == 4 { -49..=63 } else { -485..=511 };
    for power in powers {
        let v = vector::<T, N, L>(random).normalize() * two_to_the::<T>(power);
        assert_eq!(bits(v.length()), bits(v.length_fast()), "{v:?}");
        assert_eq!(v.normalize().to_array().map(bits), v.normalize_fast().to_array().map(bits));
    }
}

fn fast_twins_have_the_same_bits<T: Float, L: SmallLayout<T>>() {
    twins::<T, 2, L>();
    twins::<T, 3, L>();
    twins::<T, 4, L>();
    twins::<T, 6, Packed>();
}

/// Without debug assertions, a vector that fills no register is scaled whether it needs it or not.
fn same_as_unscaled<T: Float, const N: usize, L: Layout<T, N>>() {
    let random = &mut Rng::with_seed(21);
    let floor: T = two_to_the(2 * T::FRACTION_BITS as i32 + 8 - T::MAX_EXPONENT);
    let mut compared = 0;
    for _ in 0..3000 {
        // Each element has its own size, so the lesser ones underflow when scaled or squared.
        let sizes = least_exponent::<T>()..T::MAX_EXPONENT / 2 + 2;
        let v = vector::<T, N, L>(random).map(|x| x * two_to_the(random.i32(sizes.clone())));
        if (floor..=T::MAX).contains(&v.length_squared()) {
            compared += 1;
            assert_eq!(bits(v.length()), bits(v.length_fast()), "{v:?}");
            let unscaled = v.normalize_fast().to_array().map(bits);
            assert_eq!(v.normalize().to_array().map(bits), unscaled, "{v:?}");
            assert_eq!(v.normalize_or_zero().to_array().map(bits), unscaled, "{v:?}");
        }
    }
    assert!(compared > 1500, "only {compared} vectors were in range");
}

fn scaling_changes_no_bit<T: Float, L: SmallLayout<T>>() {
    same_as_unscaled::<T, 2, L>();
    same_as_unscaled::<T, 3, L>();
    same_as_unscaled::<T, 4, L>();
}

for_each_float_and_layout!(
    length_and_direction_hold_at_every_scale,
    the_largest_vector_has_a_direction,
    zero_and_non_finite_have_no_direction,
    fast_twins_have_the_same_bits,
    scaling_changes_no_bit
);
