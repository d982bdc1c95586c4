//! Integer division by a variable, against Rust's own.

use alinea::batch::{Aos, Error};
use alinea::{Vector, formula, fuse};

use crate::on_every_device;

/// Returns bits of any length, with many near a power of two.
fn bits(random: &mut fastrand::Rng, width: u32) -> i64 {
    let len = random.u32(1..=width);
    let magnitude = match random.u8(..3) {
        0 => (1_i64 << (len - 1)).wrapping_add(random.i64(-2..=2)),
        _ => (random.u64(..) >> (64 - len)) as i64,
    };
    if random.u8(..4) == 0 { magnitude.wrapping_neg() } else { magnitude }
}

macro_rules! check_divisions {
    ($($name:ident $T:ty),+) => {$(
        #[test]
        fn $name() {
            #[formula]
            fn divided(a: $T, b: $T) -> Vector<$T, 6> {
                let (mut quotient, mut remainder) = (a, Vector::<$T, 2>::splat(a));
                quotient /= b;
                remainder %= b;
                Vector::<$T, 6>::from_array([a / b, a % b, a.div_euclid(b), a.rem_euclid(b), quotient, remainder.y])
            }

            on_every_device(|device| {
                let random = &mut fastrand::Rng::with_seed(7);
                for round in 0..if device.is_cpu() { 120 } else { 8 } {
                    // Numbers of 64 bits take another way if they all fit in 32.
                    let width = <$T>::BITS.min([31, 64][round % 2]);
                    let divisor = |random: &mut _| Some(bits(random, width) as $T).filter(|&b| b != 0).unwrap_or(1);
                    let shared = divisor(random);
                    let b: Vec<_> = (0..35).map(|_| if round % 8 < 6 { shared } else { divisor(random) }).collect();
                    let dividend = |&b: &$T| {
                        // Multiples of the divisor and their neighbours are the nearest to going wrong.
                        let any = bits(random, width) as $T;
                        let multiple = if round % 3 == 0 { b.wrapping_mul(random.i8(-1..=1) as $T) } else { any.wrapping_div(b).wrapping_mul(b) };
                        let a = multiple.wrapping_add(random.i8(-1..=1) as $T);
                        if a.checked_div(b).is_some() { a } else { 0 }
                    };
                    let a: Vec<_> = b.iter().map(dividend).collect();
                    let (lefts, rights) = (device.upload(&a)?, device.upload(&b)?);
                    let mut out = device.zeros::<Vector<$T, 6>, Aos>(a.len())?;
                    fuse!(|mut out, lefts, rights| out = divided(lefts, rights))?;
                    for ((got, &a), &b) in out.to_vec()?.iter().zip(&a).zip(&b) {
                        assert_eq!(*got, divided(a, b), "{a} by {b}");
                    }
                }
                Ok(())
            });
        }
    )+};
}
check_divisions!(of_u8 u8, of_i16 i16, of_u32 u32, of_i32 i32, of_usize usize, of_i64 i64);

#[test]
fn a_shared_divisor_fails_only_the_elements_that_reach_it() {
    on_every_device(|device| {
        let failure = |a: i32, b: i32, from: u32| {
            let mut out = device.zeros::<i32, Aos>(50)?;
            fuse!(|mut out, index i, a, b, from| if i >= from { out = a.rem_euclid(b) })?;
            out.to_vec().map(|_| ())
        };
        for (a, b, cause) in [(5, 0, "zero"), (i32::MIN, -1, "overflow")] {
            assert_eq!(failure(a, b, 50), Ok(()));
            let error = failure(a, b, 21).unwrap_err();
            assert!(error.to_string().contains(cause), "{error}");
            assert!(matches!(
                error,
                alinea::device::Error::Batch(Error::Panicked { element: 21, .. })
            ));
        }
        assert_eq!(failure(i32::MIN + 1, -1, 0), Ok(()));
        Ok(())
    });
}
