//! Sorting by keys of any number type, against the standard library's stable sort.

use std::cmp::Ordering;

use alinea::batch::{Batch, Order};
use alinea::device::{Device, Error};
use alinea::number::Primitive;
use support::devices::{Outcome, on_every_driver};

use crate::{failure, lengths};

/// Returns lists of keys whose bits are spread in different ways, with `special` ones among them.
pub fn families<K: Primitive>(len: usize, special: &[K]) -> Vec<Vec<K>> {
    let mut random = fastrand::Rng::with_seed(len as u64);
    let of_bits = |bits: u64| bytemuck::pod_read_unaligned(&bits.to_le_bytes()[..size_of::<K>()]);
    let mut family = |key: &dyn Fn(usize, u64) -> K| -> Vec<K> {
        (0..len).map(|i| key(i, random.u64(..))).collect()
    };
    let mut all = vec![
        family(&|_, x| of_bits(x)),
        family(&|_, x| special[x as usize % special.len()]),
        family(&|_, x| of_bits(x >> (x % 64))),
        // Few upper halves, each with many lower ones.
        family(&|_, x| of_bits(x & 0x8000_0001_c000_0fff)),
        // Two fields, with bits between them that never change.
        family(&|_, x| of_bits(x & 0x7f00_0000_3fff_ffff | 0x0055_0000_0000_0000)),
        family(&|_, x| of_bits(x & 0xc000_0000_0000_000f | 0x1234_5678_0000)),
        family(&|i, x| if i == 5 { K::MAX } else { of_bits(x % 1000) }),
        family(&|_, x| K::from_f64((x % 2001) as f64 / 8.0 - 100.0)),
        family(&|i, _| K::from_f64((len - i) as f64)),
        family(&|i, _| K::from_f64((i / 3) as f64)),
        family(&|_, _| K::MAX),
    ];
    // The plain sorts of a real GPU's longest lists take seconds.
    all.truncate(if len > 100_000 { 4 } else { usize::MAX });
    all
}

pub fn plain_order<K>(keys: &[K], compare: impl Fn(&K, &K) -> Ordering) -> Vec<u32> {
    let mut order: Vec<_> = (0..keys.len() as u32).collect();
    order.sort_by(|&a, &b| compare(&keys[a as usize], &keys[b as usize]));
    order
}

/// Calls a generic `$check` with some special keys of each type, and their comparison.
macro_rules! for_every_key {
    ($check:ident($device:expr)) => {
        $crate::order::for_every_key!($check($device), [f32 f64], [u8 i16 u32 i32 u64 i64])
    };
    ($check:ident($device:expr), [$($F:ident)+], [$($I:ident)+]) => {{
        $({
            // The last is a signalling NaN.
            let special = [
                0.0, 1.0, $F::from_bits(1), $F::MAX, $F::INFINITY, $F::NAN, $F::from_bits($F::INFINITY.to_bits() + 1),
            ];
            fn plain(key: &$F) -> $F {
                if key.is_nan() { $F::NAN.abs() } else { *key }
            }
            $check($device, &[special, special.map(|key| -key)].concat(), |a, b| plain(a).total_cmp(&plain(b)))?;
        })+
        $($check($device, &[0, 1, !0, $I::MIN, $I::MAX, $I::MAX / 2, $I::MAX / 2 + 1], $I::cmp)?;)+
        Ok(())
    }};
}
pub(crate) use for_every_key;

fn check<K: Primitive>(device: &Device, special: &[K], compare: fn(&K, &K) -> Ordering) -> Outcome {
    let none = device.upload(&[0_u8; 0])?;
    let (mut rising, mut falling) = (Order::ascending(&none)?, Order::descending(&none)?);
    let long = [100, 1500, 40_000].into_iter().filter(|_| device.is_cpu());
    for len in lengths(device).into_iter().chain(long).chain([2]) {
        for (number, keys) in families(len, special).into_iter().enumerate() {
            let case = format!("family {number} of {len} {}", std::any::type_name::<K>());
            let uploaded = device.upload(&keys)?;
            rising.rebuild(&uploaded)?;
            falling.rebuild(&uploaded)?;
            let expected = plain_order(&keys, compare);
            assert!(rising.indices().to_vec()? == expected, "{case}");
            assert!(
                falling.indices().to_vec()? == plain_order(&keys, |a, b| compare(b, a)),
                "{case}"
            );
            assert!(Order::ascending(&keys)?.as_slice() == expected, "{case}");
        }
    }
    Ok(())
}

#[test]
fn an_order_is_a_stable_sort_in_either_direction() -> Outcome {
    on_every_driver(|gpu| for_every_key!(check(gpu)));
    for_every_key!(check(&Device::cpu()))
}

#[test]
fn an_order_is_taken_and_keeps_to_its_device() {
    crate::on_every_device(|device| {
        let depths = device.upload(&Batch::<f64>::from_slice(&[9.0, 0.5, 3.0, -2.0, 3.0]))?;
        let mut order = Order::descending(depths.slice(1..)?)?;
        assert_eq!(device.upload(&[10, 11, 12, 13])?.take(&order)?.to_vec()?, [11, 13, 10, 12]);
        if !device.is_cpu() {
            assert_eq!(order.rebuild(&Device::cpu().upload(&[1.0])?), Err(Error::TwoDevices));
            assert_eq!(order.indices().to_vec()?, [1, 3, 0, 2]);

            let spoiled = depths.take(&device.upload(&[0, 5])?)?;
            let error = failure(device, order.rebuild(&spoiled));
            assert_eq!(order.indices().check(), Err(error.into()));
            order.rebuild(&depths)?;
            assert_eq!(order.indices().to_vec()?, [0, 2, 4, 1, 3]);
        }
        Ok(())
    });
}
