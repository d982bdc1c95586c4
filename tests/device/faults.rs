//! A body that fails on a GPU is reported by the next wait, once.

use alinea::batch::{self, Aos};
use alinea::device::{Device, DeviceBatch, Error};
use alinea::{Vec3, formula, fuse};

use crate::Outcome;
use crate::gpus::{count, on_both_gpus, real_gpu};

const fn out_of_range(table: &'static str, element: usize, index: usize, len: usize) -> Error {
    Error::Batch(batch::Error::IndexOutOfRange { table, element, index, len })
}

fn look_up(at: &mut DeviceBatch<u32, Aos>, list: &DeviceBatch<u32, Aos>) -> Outcome {
    fuse!(|mut at, table list| at = list[at as usize])
}

#[test]
fn every_wait_reports_a_failure_once() {
    on_both_gpus(|gpu| {
        let (list, other) = (gpu.upload(&[2_u32, 0, 1])?, gpu.upload(&[7_u32; 9])?);
        let (stream, mut pinned) = (gpu.new_stream()?, gpu.pinned_zeros(100)?);
        for wait in 0..7 {
            let mut at = gpu
                .upload(&(0..100).map(|i| if i == 77 { 3 } else { i % 3 }).collect::<Vec<u32>>())?;
            look_up(&mut at, &list)?;
            let outcome = match wait {
                0 => gpu.synchronize(),
                1 => at.to_vec().map(drop),
                2 => other.download().map(drop),
                3 => fuse!(sum | other | other).map(drop),
                4 => gpu.zero_mask(5)?.count_ones().map(drop),
                5 => stream.download(&at, &mut pinned).and_then(|()| stream.synchronize()),
                _ => stream.download(&at, &mut pinned).and_then(|()| pinned.view().map(drop)),
            };
            assert_eq!(outcome, Err(out_of_range("list", 77, 3, 3)), "wait {wait}");
            gpu.synchronize()?;
            assert_eq!(at.to_vec()?[75..77], [2, 0]);
            assert_eq!(list.to_vec()?, [2, 0, 1]);
        }
        Ok(())
    });
}

#[test]
fn the_first_failure_is_the_one_reported() {
    on_both_gpus(|gpu| {
        let (mut x, short) = (gpu.upload(&[9_u32; 40])?, gpu.upload(&[1_u32])?);
        fuse!(|mut x, table first = short, table second = short| {
            x = first[x as usize] + second[x as usize + 1];
        })?;
        look_up(&mut gpu.upload(&[5])?, &short)?;
        assert_eq!(gpu.synchronize(), Err(out_of_range("first")));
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
fn a_failed_element_ends_its_loops_and_stops_no_other_thread() {
    on_both_gpus(|gpu| {
        let links = gpu.upload(&[0_u32, 1, 1, 2, 99])?;
        let starts: Vec<u32> = (0..3000).map(|i| if i % 37 == 0 { 4 } else { 3 }).collect();
        let (from, mut out) = (gpu.upload(&starts)?, gpu.zeros::<Vec3, Aos>(3000)?);
        fuse!(|mut out, from, table links| out = Vec3::splat(follow(from, links) as f32))?;
        assert_eq!(gpu.synchronize(), Err(out_of_range("links")));
        assert!(
            out.to_vec()?
                .iter()
                .zip(&starts)
                .all(|(&out, &from)| from == 4 || out == Vec3::splat(2.0))
        );
        assert_eq!(fuse!(sum |from, table links| follow(from, links)), Err(out_of_range("links")));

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
        assert!(root >= 0.0, "a number is negative");
        sum += root;
    }
    sum
}

#[test]
fn rounds_that_are_taken_back_report_only_what_plain_code_would() {
    on_both_gpus(|gpu| {
        let mut all = [4.0_f32; 20];
        (all[2], all[11], all[19]) = (f32::INFINITY, 1e-42, -1.0);
        let (numbers, scale) = (gpu.upload(&all)?, gpu.upload(&[1.0_f32; 3])?);
        let roots = |count: u32| fuse!(max |scale, count, table numbers| checked_roots(scale, count, numbers));
        assert_eq!(roots(19), Ok(checked_roots(1.0, 19, &all)));
        assert!(gpu.last_kernel().unwrap().ptx().contains("again"));
        let message = "a number is negative";
        assert_eq!(roots(u32::MAX), Err(batch::Error::Panicked { message }.into()));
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

#[test]
fn a_call_over_two_devices_of_one_gpu_reports_at_once() -> Outcome {
    let (Some(a), Some(b)) = (real_gpu(), real_gpu()) else { return Ok(()) };
    assert_eq!(look_up(&mut a.upload(&[1])?, &b.upload(&[1])?), Err(out_of_range("list")));
    a.synchronize().and(b.synchronize())
}
