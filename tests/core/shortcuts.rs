//! Paths that exist for speed give the answers of the plain ones.

use alinea::{Float, Layout, Quaternion, SmallLayout};
use fastrand::Rng;

use crate::random::{epsilons, least_exponent, two_to_the, vector};
use crate::support::{bits, uniform};

for_each_float_and_layout!(scaling_changes_no_bit, slerp_weights_are_sines);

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

fn slerp_weights_are_sines<T: Float, L: SmallLayout<T>>() {
    let random = &mut Rng::with_seed(22);
    let turned = |arc: f64| {
        Quaternion::<T, L>::from_array([arc.sin(), 0.0, 0.0, arc.cos()].map(T::from_f64))
    };
    for step in 0..1570 {
        let (arc, t) = (f64::from(step) / 1000.0, uniform::<T>(random, 0.0, 1.0));
        let between = Quaternion::IDENTITY.slerp(turned(arc), t);
        assert_near!(between, turned(arc * t.convert::<f64>()), epsilons(3));
    }
}
