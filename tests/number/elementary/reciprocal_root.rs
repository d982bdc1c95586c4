//! `rsqrt` against exact arithmetic.

use alinea::{Float, fuse};
use alinea_exact::Exact;
use fastrand::Rng;

use super::accuracy::ulps;
use support::bits;

/// Tests whether the true root lies strictly between the neighbours of the result.
fn is_within_one_ulp<T: Float>(x: T) -> bool {
    let exact = |value: T| Exact::from(value.convert::<f64>());
    let product = |root: T| exact(x) * exact(root) * exact(root);
    product(x.rsqrt().next_down()) < exact(T::ONE) && exact(T::ONE) < product(x.rsqrt().next_up())
}

#[test]
fn positive_numbers_are_within_one_ulp() {
    fn check<T: Float>(random: &mut Rng) {
        let (epsilon, reach) = (T::EPSILON.convert::<f64>(), T::MAX_EXPONENT as f64);
        let mut cases = vec![T::MAX, T::MIN_POSITIVE, T::ZERO.next_up(), T::ONE];
        for _ in 0..3000 {
            cases.push(T::from_f64((reach * (2.0 * random.f64() - 1.0)).exp2()));
            // The error is greatest just above a power of four.
            cases.push(T::from_f64(1.0 + epsilon.powf(random.f64())));
            cases.push(T::from_f64(epsilon.powf(random.f64())) * T::MIN_POSITIVE);
        }
        cases.into_iter().for_each(|x| assert!(is_within_one_ulp(x), "{x:?}"));

        let special = [0.0, -0.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN, -1.0, -1e-40];
        let tiniest = -T::ZERO.next_up();
        for x in special.map(T::from_f64).into_iter().chain([T::MIN, tiniest]) {
            assert_eq!(bits(x.rsqrt()), bits(x.sqrt().recip()), "{x:?}");
        }
    }
    check::<f32>(&mut Rng::with_seed(6));
    check::<f64>(&mut Rng::with_seed(7));
}

#[test]
#[ignore = "takes a minute, and needs --release"]
fn every_f32_is_within_one_ulp() {
    let (mut roots, mut worst) = (vec![0.0_f32; 1 << 16], 0.0_f64);
    for high in 0..1 << 16 {
        let x: Vec<f32> = (0..1 << 16).map(|low| f32::from_bits(high << 16 | low)).collect();
        fuse!(|mut roots, x| roots = x.rsqrt()).unwrap();
        let error = |(&x, &root)| ulps(root, f64::from(x).sqrt().recip());
        worst = x.iter().zip(&roots).map(error).fold(worst, f64::max);
    }
    println!("`rsqrt` is within {worst:.4} ulp");
    // The reference's own error is below a millionth of that unit.
    assert!(worst < 1.0 - 1e-6);
}
