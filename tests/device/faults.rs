//! A body that fails on a GPU gives the CPU's error: that of its lowest failing element.

use alinea::batch::{self, Aos, Groups};
use alinea::device::{Device, DeviceBatch, Error};
use alinea::spatial::Grid;
use alinea::{Element, Vec3, formula, fuse};

use crate::{Outcome, points};
use support::devices::{is_real_gpu, on_every_driver};
use support::gpus::{as_cuda, count};

pub const fn out_of_range(table: &'static str, element: usize, index: usize, len: usize) -> Error {
    Error::Batch(batch::Error::IndexOutOfRange { table, element, index, len })
}

pub fn look_up(at: &mut DeviceBatch<u32, Aos>, list: &DeviceBatch<u32, Aos>) -> Outcome {
    fuse!(|mut at, table list| at = list[at as usize])
}

/// Checks that a GPU fails as the CPU does, whole and split into launches. Returns the message.
fn same_failure(call: impl Fn(&Device) -> Outcome) -> String {
    let expected = call(&Device::cpu()).unwrap_err();
    on_every_driver(|gpu| {
        for gpu in [gpu, &gpu.with_launch_limit(1000)] {
            assert_eq!(call(gpu).and_then(|()| gpu.synchronize()), Err(expected));
        }
        Ok(())
    });
    expected.to_string()
}

/// Returns indices into 10 entries. From 4321 on every third is out of range, each by another amount.
fn indices(device: &Device) -> Result<DeviceBatch<i64, Aos>, Error> {
    let len = if is_real_gpu(device) { 3_000_000 } else { 9000 };
    let index = |i: i64| if i >= 4321 && i % 3 == 1 { (i << 40) + 7 } else { i % 10 };
    device.upload(&(0..len).map(index).collect::<Vec<_>>())
}

#[test]
fn every_kind_of_call_names_the_lowest_element_its_index_and_the_length() {
    type Numbers = DeviceBatch<i64, Aos>;
    let calls: [fn(Numbers, Numbers) -> Outcome; 6] = [
        |mut at, list| fuse!(|mut at, table list| at = list[at as usize]),
        |at, list| fuse!(sum |at, table list| list[at as usize]).map(drop),
        |at, list| {
            fuse!(max |at, table list| {
                let mut sum = 0;
                for entry in list {
                    sum += entry + list[at as usize];
                }
                sum
            })
            .map(drop)
        },
        |at, mut list| fuse!(|at, add list| list[at as usize] += 1),
        |at, mut list| fuse!(|at, add list| for _ in 0..at % 4 { list[at as usize] += 1 }),
        |mut at, _| {
            fuse!(|mut at| {
                let list = [at; 10];
                at = list[at as usize];
            })
        },
    ];
    for call in calls {
        let message = same_failure(|device| call(indices(device)?, device.zeros(10)?));
        assert_eq!(message, out_of_range("list", 4321, (4321 << 40) + 7, 10).to_string());
    }
}

#[formula]
fn judged(i: u32, scale: f64, v: Vec3) -> f32 {
    let (narrow, root) = (-((i % 100) as i8), (v.x - i as f32).sqrt());
    assert!(i < 5000, "too late: {i}");
    assert!(
        i < 1234,
        "{} {} {} {} {} {}",
        narrow,
        i > 9,
        root,
        scale * i as f64,
        scale,
        v.extend(2.0)
    );
    assert!(i < 1234, "a later failure of the same element");
    root
}

#[test]
fn a_message_has_the_numbers_of_the_first_failure_of_the_lowest_element() {
    let message = same_failure(|device| {
        let mut x = device.zeros::<f32, Aos>(6000)?;
        fuse!(|mut x, index i, scale = 0.5, v = Vec3::X| x = judged(i, scale, v))
    });
    // The last number is one too many to keep.
    assert_eq!(message, "element 1234 failed: -34 true NaN 617 0.5 [1, 0, 0, ..]");
}

#[test]
fn sorting_and_taking_name_the_lowest_bad_input() {
    fn bad_from_777<E: Element>(device: &Device, good: E, bad: E) -> DeviceBatch<E, Aos> {
        device
            .upload(&(0..5000).map(|i| if i < 777 { good } else { bad }).collect::<Vec<_>>())
            .unwrap()
    }
    let key = same_failure(|device| Groups::new(&bad_from_777(device, 0, 2), 2).map(drop));
    assert_eq!(key, batch::Error::KeyOutOfRange { index: 777 }.to_string());
    let point =
        same_failure(|device| Grid::new(&bad_from_777(device, Vec3::X, Vec3::NAN), 1.0).map(drop));
    assert_eq!(point, batch::Error::NotFinite { index: 777 }.to_string());
    let taken =
        same_failure(|device| device.upload(&[1.0])?.take(bad_from_777(device, 0, 8)).map(drop));
    assert_eq!(taken, out_of_range("source", 777, 8, 1).to_string());
}

/// Walks its table through a window, while its warp is whole.
#[formula]
fn sum_below(limit: f32, numbers: &[f32]) -> f32 {
    let mut sum = 0.0;
    for number in numbers {
        sum += number;
        assert!(sum < limit, "{sum} reaches {limit}");
    }
    sum
}

#[test]
fn a_warp_gives_up_its_window_when_an_element_fails() {
    let message = same_failure(|device| {
        // The lowest fails last, long after its warp has left the window.
        let mut limits = [1e9_f32; 64];
        (limits[3], limits[4], limits[40]) = (901.0, 5.0, 70.0);
        let (mut x, numbers) = (device.upload(&limits)?, device.upload(&points(1000))?);
        let mut ramp = device.zeros::<f32, Aos>(1000)?;
        fuse!(|mut ramp, numbers| ramp = 1.0 + numbers.x)?;
        fuse!(|mut x, table ramp| x = sum_below(x, ramp))?;
        assert!(as_cuda(device).is_none_or(|gpu| count(&gpu, "vote.sync.any") == 1));
        Ok(())
    });
    assert!(message.starts_with("element 3 failed: 901."), "{message}");
}

#[test]
fn the_first_failure_is_the_one_reported() {
    on_every_driver(|gpu| {
        let (mut x, short) = (gpu.upload(&[9_u32; 40])?, gpu.upload(&[1_u32])?);
        fuse!(|mut x, table first = short, table second = short| {
            x = first[x as usize] + second[x as usize + 1];
        })?;
        look_up(&mut gpu.upload(&[5])?, &short)?;
        assert_eq!(gpu.synchronize(), Err(out_of_range("first", 0, 9, 1)));
        gpu.synchronize()
    });
}

/// Never ends if an index out of range gives zero.
#[formula]
fn follow(start: u32, links: &[u32]) -> u32 {
    let (mut at, mut steps) = (start, 0);
    while at != 1 {
        at = links[at as usize];
        steps += 1;
    }
    steps
}

#[test]
fn a_failed_element_ends_its_loops() {
    on_every_driver(|gpu| {
        let links = gpu.upload(&[0_u32, 1, 1, 2, 99])?;
        let starts: Vec<u32> = (0..3000).map(|i| if i % 37 == 0 { 4 } else { 3 }).collect();
        let (from, mut out) = (gpu.upload(&starts)?, gpu.zeros::<Vec3, Aos>(3000)?);
        fuse!(|mut out, from, table links| out = Vec3::splat(follow(from, links) as f32))?;
        assert_eq!(gpu.synchronize(), Err(out_of_range("links", 0, 99, 5)));
        assert_eq!(
            fuse!(sum |from, table links| follow(from, links)),
            Err(out_of_range("links", 0, 99, 5))
        );

        // Spare threads must not take up the last element after it has changed.
        let mut from = gpu.upload(&[3_u32; 5])?;
        let total = fuse!(sum |mut from, table links| {
            let steps = follow(from, links);
            from = 0;
            steps
        });
        assert_eq!(total, Ok(10));
        gpu.synchronize()
    });
}

#[formula]
fn checked_roots(scale: f32, count: u32, numbers: &[f32]) -> f32 {
    let mut sum = 0.0;
    for j in 0..count {
        let root = (scale * numbers[j as usize]).rsqrt();
        assert!(root >= 0.0, "number {j} is negative");
        sum += root;
    }
    sum
}

#[test]
fn iterations_that_are_rolled_back_report_only_what_plain_code_would() {
    on_every_driver(|gpu| {
        let mut all = [4.0_f32; 20];
        (all[2], all[11], all[19]) = (f32::INFINITY, 1e-42, -1.0);
        let (numbers, scale) = (gpu.upload(&all)?, gpu.upload(&[1.0_f32; 3])?);
        let roots = |count: u32| fuse!(max |scale, count, table numbers| checked_roots(scale, count, numbers));
        assert_eq!(roots(19), Ok(checked_roots(1.0, 19, &all)));
        let has_runs = as_cuda(gpu).is_none_or(|gpu| count(&gpu, ".pragma") >= 3);
        assert!(has_runs, "loops take the runs, a run again, and the rest");
        let message = roots(u32::MAX).unwrap_err().to_string();
        assert_eq!(message, "element 0 failed: number 19 is negative");
        Ok(())
    });
}

#[test]
fn a_kernel_that_cannot_fail_has_no_code_for_it() -> Outcome {
    let gpu = Device::simulated();
    let (mut x, list) = (gpu.upload(&[0_u32])?, gpu.upload(&[1_u32])?);
    look_up(&mut x, &list)?;
    assert!(count(&gpu, "st.volatile") > 0);
    fuse!(|mut x, table list| for entry in list { x ^= entry })?;
    assert_eq!(count(&gpu, "st.volatile"), 0);
    Ok(())
}
