//! The fused multiply-add rounds once.

use alinea::Real;
use alinea::number::{Lanes, Number};

use support::accuracy::{Width, cases, two_to_the};
use support::for_each_width;

/// Sums whose last bit hangs on what lies far below it, in the subnormals too.
fn mul_add_rounds_once<T: Width>() {
    let random = &mut fastrand::Rng::with_seed(1);
    let digits = T::FRACTION_BITS as i32;
    for case in 0..cases() * 20 {
        // The product is half a step of the addend, less or more a trifle.
        let step = if case % 2 == 0 { 1 - T::MAX_EXPONENT - digits } else { random.i32(-90..60) };
        let trifle = f64::from(random.i32(0..2048)) * two_to_the(-digits);
        let sign = [1.0, -1.0][random.usize(..2)];
        let (first, second) = [(trifle, -trifle), (trifle, 0.0), (0.0, 0.0)][random.usize(..3)];
        let a = T::from_f64(sign * (1.0 + first) * two_to_the(step / 2));
        let b = T::from_f64((1.0 + second) * two_to_the(step - step / 2 - 1));
        let count = 2 + (random.u64(..) >> (64 - random.i32(1..digits)));
        let c = T::from_f64((count | u64::from(case % 2 == 1) << digits) as f64 * two_to_the(step));

        let (found, exact) = (a.mul_add(b, c), a.into() * b.into() + c.into());
        let error = |x: T| (x.into() - exact).abs();
        let nearest = [found.next_up(), found.next_down()].into_iter().all(|other| {
            let even = found.to_bits().cast::<u64>() % 2 == 0;
            error(found) < error(other) || error(found) == error(other) && even
        });
        assert!(nearest, "{a:?} * {b:?} + {c:?} gave {found:?}");
        assert_eq!(
            Lanes::<T>::from(a).mul_add(Lanes::from(b), Lanes::from(c)).to_array()[0],
            found
        );
    }
}

#[test]
fn a_subnormal_mul_add_is_not_rounded_twice() {
    let [a, b, c] = [0x9700_0800, 0x1cff_f001, 0x0001_0002].map(f32::from_bits);
    assert_eq!(Real::mul_add(a, b, c).to_bits(), 0x10001);
}

for_each_width!(mul_add_rounds_once);
