//! Where plain code panics, `fuse!` gives an error.

use alinea::batch::{Aos, Error as Refusal};
use alinea::device::{Device, DeviceBatch, Error};
use alinea::{formula, fuse, ivec2, vec2};

use crate::on_every_device;

#[formula]
fn looked_up(i: i32, rows: &[f32]) -> f32 {
    match i {
        1000 => [1.0, 2.0][rows.len()],
        1001 => panic!("the key {i} is reserved"),
        1002 => i.checked_sub(i32::MIN).unwrap() as f32,
        1003 => rows[2..i as usize].len() as f32,
        // This would never end on the zero that stands in for a missing row.
        1004 => {
            let mut x = rows[i as usize];
            while x < 1.0 {
                x *= 2.0;
            }
            x
        }
        2000.. => 0.0,
        _ => rows[i as usize],
    }
}

/// Runs 50 elements, of which one has `key`.
fn run(device: &Device, key: i32) -> Result<Vec<f32>, Error> {
    let keys: Vec<i32> = (0..50).map(|i| if i == 37 { key } else { [1, 2000][i % 2] }).collect();
    let (keys, prices) = (device.upload(&keys[..])?, device.upload(&[4.0, 5.0, 6.0f32][..])?);
    let mut out = device.zeros::<f32, Aos>(50)?;
    fuse!(|mut out, keys, table prices| out = looked_up(keys, prices))?;
    out.to_vec()
}

#[test]
fn one_failing_element_fails_the_call_and_the_next_call_works() {
    on_every_device(|device| {
        let missing = |index: usize| {
            format!("the index {index} is out of range for `prices`, whose length is 3")
        };
        for (key, expected) in [
            (3, missing(3)),
            (-1, missing(usize::MAX)),
            (1000, "the index 3 is out of range for `[1.0,2.0]`, whose length is 2".into()),
            (1001, "the key 1001 is reserved".into()),
            (1002, "called `Option::unwrap()` on a `None` value".into()),
            (1003, "the index 1003 is out of range for `rows`, whose length is 3".into()),
            (1004, missing(1004)),
        ] {
            assert!(std::panic::catch_unwind(|| looked_up(key, &[4.0, 5.0, 6.0])).is_err());
            assert_eq!(
                run(device, key).unwrap_err().to_string(),
                format!("element 37 failed: {expected}")
            );
            assert_eq!(run(device, 2)?[36..39], [5.0, 6.0, 5.0]);
        }
        Ok(())
    });
}

#[test]
fn a_reduction_and_an_empty_table_fail_too() {
    on_every_device(|device| {
        let (keys, empty) = (device.zeros::<u32, Aos>(5000)?, device.zeros::<f32, Aos>(0)?);
        let sum = fuse!(sum |keys, table empty| empty[keys as usize]);
        assert_eq!(
            sum,
            Err(Error::Batch(Refusal::IndexOutOfRange {
                table: "empty",
                element: 0,
                index: 0,
                len: 0
            }))
        );
        assert_eq!(fuse!(sum |keys, table empty| if keys > 0 { empty[0] } else { 1.0 })?, 5000.0);
        Ok(())
    });
}

#[cfg(feature = "rayon")]
#[test]
fn a_failure_on_another_thread_reaches_the_call() {
    let (mut out, rows) = (vec![0.0f32; 1 << 20], vec![1.0f32; (1 << 20) - 1]);
    let result = fuse!(par |mut out, table rows, index i| out = rows[i as usize]);
    let last = rows.len();
    assert_eq!(
        result,
        Err(Refusal::IndexOutOfRange { table: "rows", element: last, index: last, len: last })
    );
}

/// Fails in the way that `kind` chooses if `n` is 0.
#[formula]
fn checked(kind: u32, n: i32) -> i32 {
    match kind {
        0 => 7 / n,
        1 => 7 % n,
        2 => i32::MIN / (n - 1).min(1),
        3 => n.ilog2() as i32 + n.ilog10() as i32,
        4 => (n - 1).isqrt(),
        5 => 7_i32.rem_euclid(n) + 7_i32.wrapping_div(n),
        6 => (ivec2(8, 9) / ivec2(1, n)).x,
        7 => ivec2(8, 9).div_euclid(ivec2(n, 1)).y,
        8 => 7_u32.div_ceil(n as u32).next_multiple_of(n as u32) as i32,
        9 => 7_i32.clamp(1, n),
        10 => 7.0_f32.clamp(1.0, n as f32) as i32,
        11 => (0..9).step_by(n as usize).count() as i32,
        12 => (n > 0).then_some(1).expect("it is positive"),
        _ => {
            let mut quotient = 7;
            quotient /= n;
            quotient
        }
    }
}

#[test]
fn what_panics_in_every_profile_fails_the_lowest_such_element() {
    on_every_device(|device| {
        let numbers: Vec<i32> = (0..70).map(|i| if i == 21 || i == 40 { 0 } else { 3 }).collect();
        for kind in 0..14_u32 {
            assert!(std::panic::catch_unwind(|| checked(kind, 0)).is_err(), "for {kind}");
            let (mut n, mut sound) = (device.upload(&numbers)?, device.upload(&[3; 5])?);
            let run = |n: &mut DeviceBatch<i32, Aos>| {
                fuse!(|mut n, kind| n = checked(kind, n)).and_then(|()| n.to_vec())
            };
            assert_eq!(run(&mut sound)?, [checked(kind, 3); 5]);
            let failed = run(&mut n);
            assert!(
                matches!(failed, Err(Error::Batch(Refusal::Panicked { element: 21, .. }))),
                "{failed:?} for {kind}"
            );
        }
        Ok(())
    });
}

/// A lower element fails later, and each would loop for a long time after its failure.
#[formula]
fn late(i: u32, rows: &[f32]) -> f32 {
    let mut sum = 0.0;
    for j in 0..rows.len().wrapping_sub(1) {
        let position = vec2(i as f32, 0.5);
        assert!(
            i < 3 || j < 40_usize.saturating_sub(i as usize),
            "particle {i} at {position:.1}: {:#x}",
            j * 2
        );
        sum += position.y;
        if i < 3 {
            break;
        }
    }
    sum
}

#[test]
fn a_message_holds_the_values_of_the_lowest_failing_element() {
    on_every_device(|device| {
        let (mut out, rows) = (device.zeros::<f32, Aos>(5000)?, device.zeros::<f32, Aos>(0)?);
        let failed =
            fuse!(|mut out, index i, table rows| out = late(i, rows)).and_then(|()| out.to_vec());
        assert_eq!(
            failed.unwrap_err().to_string(),
            "element 3 failed: particle 3 at [3.0, 0.5]: 0x4a"
        );
        Ok(())
    });
}

#[test]
fn an_element_that_has_failed_stops_and_an_endless_count_is_refused() {
    on_every_device(|device| {
        let (keys, rows) = (device.upload(&[1_u32; 40])?, device.zeros::<f32, Aos>(0)?);
        let sum = fuse!(sum |keys, table rows| (0..rows.len() - keys as usize).map(|j| rows[j + 1]).sum::<f32>());
        assert_eq!(
            sum,
            Err(Refusal::IndexOutOfRange { table: "rows", element: 0, index: 1, len: 0 }.into())
        );
        let count =
            fuse!(sum | keys = keys.view().slice(..1)? | (0..(keys as u64) << 40).count() as u32);
        assert!(count.unwrap_err().to_string().contains("2^32 iterations"));
        Ok(())
    });
}
