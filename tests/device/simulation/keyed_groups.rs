//! A group for each distinct key.

use std::cmp::Ordering;

use alinea::batch::{Groups, Soa};
use alinea::device::{Device, Error};
use alinea::number::Primitive;
use alinea::{formula, fuse};
use support::devices::{Outcome, on_every_driver};

use crate::order::{families, for_every_key, plain_order};
use crate::{assert_same_bits, lengths, on_every_device};

fn check<K: Primitive>(device: &Device, special: &[K], compare: fn(&K, &K) -> Ordering) -> Outcome {
    let mut groups = Groups::by_key(&device.upload(special)?)?;
    for keys in lengths(device).into_iter().chain([0, 2]).flat_map(|len| families(len, special)) {
        let (order, mut starts, mut distinct) = (plain_order(&keys, compare), vec![0], Vec::new());
        let plain = Groups::by_key(&keys)?;
        for run in order.chunk_by(|&a, &b| compare(&keys[a as usize], &keys[b as usize]).is_eq()) {
            let key = keys[run[0] as usize];
            assert_eq!(plain.find(key), Some(distinct.len()));
            assert_eq!(plain.group(distinct.len()), run);
            starts.push(starts[distinct.len()] + run.len() as u32);
            distinct.push(key);
        }
        for key in special {
            let is_there = keys.iter().any(|other| compare(key, other).is_eq());
            assert_eq!(plain.find(*key).is_some(), is_there);
        }

        groups.rebuild(&device.upload(&keys)?)?;
        assert_eq!([groups.len(), plain.len()], [distinct.len(); 2]);
        assert!(groups.order().to_vec()? == order && groups.starts().to_vec()? == starts);
        assert_same_bits(&groups.keys().to_vec()?, &distinct);
    }
    Ok(())
}

#[test]
fn each_distinct_key_has_a_group() -> Outcome {
    on_every_driver(|gpu| for_every_key!(check(gpu)));
    for_every_key!(check(&Device::cpu()))
}

#[formula]
fn digest(number: u32, key: u64, groups: &Groups) -> u64 {
    let mut hash = key;
    for &member in groups.group(number as usize) {
        hash = hash.wrapping_mul(31).wrapping_add(member as u64);
    }
    hash
}

#[test]
fn a_formula_takes_them_as_groups() {
    on_every_device(|device| {
        let keys = families(300, &[0_u64]).swap_remove(2);
        let (plain, uploaded) = (Groups::by_key(&keys)?, device.upload(&keys)?);
        let mut groups = Groups::by_key(&uploaded)?;
        if !device.is_cpu() {
            // Neither of these changes the groups.
            assert_eq!(groups.rebuild(&Device::cpu().upload(&[1])?), Err(Error::TwoDevices));
            assert!(groups.rebuild(&uploaded.take(&device.upload(&[300])?)?).is_err());
        }
        let mut hash = device.zeros::<u64, Soa>(groups.len())?;
        fuse!(|mut hash, index number, key = groups.keys(), table groups| {
            hash = digest(number, key, groups);
        })?;
        let expected = (0..).zip(plain.keys()).map(|(number, key)| digest(number, key, &plain));
        assert!(hash.to_vec()?.into_iter().eq(expected));
        Ok(())
    });
}
