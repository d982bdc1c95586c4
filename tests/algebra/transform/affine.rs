//! Inverses of affine transforms.

use alinea::{Affine, Float, SmallLayout, Vector};
use fastrand::Rng;

use support::any_layout::{epsilons, regular, vector};
use support::{assert_near, for_each_float_and_layout};

fn affines_invert_or_give_nan<T: Float, L: SmallLayout<T>>() {
    let random = &mut Rng::with_seed(5);
    for _ in 0..100 {
        let a = Affine::<T, 3, L> { matrix: regular(random), translation: vector(random) };
        assert_near!(a * a.inverse(), Affine::IDENTITY, epsilons(8));
        assert_eq!(a.try_inverse(), Some(a.inverse_fast()));
        let a = Affine::<T, 2, L> { matrix: regular(random), translation: vector(random) };
        assert_near!(a.inverse() * a, Affine::IDENTITY, epsilons(8));
    }
    let flat = Affine::<T, 3, L>::from_scale(Vector::X + Vector::Y);
    for none in [flat, Affine::ZERO, Affine::from_translation(Vector::INFINITY)] {
        assert_eq!(none.try_inverse(), None);
        assert!(none.inverse().to_cols_array().iter().all(|element| element.is_nan()));
    }
}

for_each_float_and_layout!(affines_invert_or_give_nan);
