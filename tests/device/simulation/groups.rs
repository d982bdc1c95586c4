//! Sorting by key.

use alinea::batch::{Error, Groups, Soa};
use alinea::{formula, fuse};

use crate::{failure, lengths, on_every_device};

#[formula]
fn digest(key: u32, groups: &Groups) -> u32 {
    let members = groups.group(key as usize);
    let mut hash = (members.len() + groups.len()) as u32;
    for &member in members {
        hash = hash.wrapping_mul(31).wrapping_add(member);
    }
    for (rank, member) in groups.group(0).iter().enumerate().take(3) {
        hash ^= member << rank;
    }
    hash
}

#[test]
fn groups_are_a_stable_sort() {
    on_every_device(|device| {
        let mut groups = Groups::new(&device.upload(&[0_u32; 0])?, 0)?;
        for (len, count) in lengths(device)
            .into_iter()
            .flat_map(|len| [1, 7, 257, 2 * len + 3].map(|count| (len, count)))
        {
            let mut random = fastrand::Rng::with_seed(len as u64);
            let keys: Vec<_> =
                (0..len).map(|_| random.u32(..count as u32) >> random.u32(..3)).collect();
            let mut order: Vec<_> = (0..len as u32).collect();
            order.sort_by_key(|&index| keys[index as usize]);
            let starts: Vec<_> = (0..=count as u32)
                .map(|key| order.partition_point(|&index| keys[index as usize] < key) as u32)
                .collect();

            groups.rebuild(&device.upload(&keys)?, count)?;
            assert!(groups.order().to_vec()? == order, "{len} keys in {count} groups");
            assert!(groups.starts().to_vec()? == starts, "{len} keys in {count} groups");

            let (plain, mut hash) = (Groups::new(&keys, count)?, device.zeros::<u32, Soa>(count)?);
            assert!((0..count).flat_map(|key| plain.group(key)).eq(&order));
            fuse!(|mut hash, index key, table groups| hash = digest(key, groups))?;
            assert!(
                hash.to_vec()?.into_iter().eq((0..count as u32).map(|key| digest(key, &plain)))
            );
        }
        Ok(())
    });
}

#[test]
fn a_key_out_of_range_is_named() {
    on_every_device(|device| {
        let keys = device.upload(&[0, 2, 3, 1])?;
        assert_eq!(Groups::new(&keys, 3).unwrap_err(), Error::KeyOutOfRange { index: 2 }.into());
        assert_eq!(
            Groups::new(&keys, 1 << 30).unwrap_err(),
            Error::TooManyToSort { len: 1 << 30 }.into()
        );
        let (mut groups, mut hash) = (Groups::new(&keys, 4)?, device.zeros::<u32, Soa>(5)?);
        let call = fuse!(|mut hash, index key, table groups| hash = digest(key, groups));
        assert_eq!(
            failure(device, call),
            Error::IndexOutOfRange { table: "groups", element: 4, index: 4, len: 4 }
        );
        assert_eq!(failure(device, groups.rebuild(&keys, 3)), Error::KeyOutOfRange { index: 2 });
        Ok(())
    });
}
