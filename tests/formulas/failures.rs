//! Where plain code panics, `fuse!` gives an error.

use alinea::batch::{Aos, Error as Refusal};
use alinea::device::{Device, Error};
use alinea::{formula, fuse};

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
