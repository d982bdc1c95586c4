//! What a formula's arrays cost in a kernel.

use alinea::batch::Aos;
use alinea::device::Device;
use alinea::{formula, fuse};

use crate::{as_cuda, count, on_every_driver};

/// Returns the bytes that the latest kernel declares for its threads' arrays.
fn declared_bytes(gpu: &Device) -> usize {
    let bytes = |line: &str| {
        let (size, rest) = line.trim().strip_prefix(".local .align ")?.split_once(' ')?;
        let len = rest.split_once("array_")?.1.split(['[', ']']).nth(1)?;
        Some(size.parse::<usize>().ok()? * len.parse::<usize>().ok()?)
    };
    gpu.last_kernel().unwrap().ptx().lines().filter_map(bytes).sum()
}

const STEPS: [(i8, f32, i16); 3] = [(-3, 0.5, -300), (100, -2.0, 7), (-128, 1e9, i16::MIN)];

#[formula]
fn mixed(seed: u32) -> f64 {
    let mut items = [(-1_i8, 0.25_f64, false, 2.0_f32, -7_i16, 200_u8); 101];
    for k in 0..seed % 9 {
        let (narrow, float, half) = STEPS[(k % 3) as usize];
        items[((seed + 5 * k) % 101) as usize] = (narrow, k as f64, k > 2, float, half, k as u8);
    }
    let mut sum = 0.0;
    for k in 0..seed % 40 {
        let (a, b, c, d, e, f) = items[((seed + k) % 101) as usize];
        sum = sum * 0.5 + a as f64 + b + c as u32 as f64 + d as f64 + e as f64 + f as f64;
    }
    sum
}

#[test]
fn each_number_takes_its_own_size() {
    on_every_driver(|gpu| {
        let mut x = gpu.zeros::<f64, Aos>(300)?;
        fuse!(|mut x, index i| x = mixed(i))?;
        assert_eq!(x.to_vec()?, (0..300).map(mixed).collect::<Vec<_>>());
        let Some(gpu) = &as_cuda(gpu) else { return Ok(()) };
        let bytes = 101 * (1 + 8 + 1 + 4 + 2 + 1);
        assert_eq!(declared_bytes(gpu), bytes);
        assert!(gpu.last_kernel().unwrap().local_memory().is_none_or(|local| local < bytes + 128));
        Ok(())
    });
}

#[formula]
fn tally(seed: u32) -> u32 {
    let mut bins = [seed; 8195];
    for k in 0..seed % 5 {
        bins[((seed * 683 + k) % 8195) as usize] += k;
    }
    bins[((seed * 683 + 2) % 8195) as usize] + bins[(8194 - seed) as usize] + bins[seed as usize]
}

#[test]
fn equal_items_are_written_by_a_loop() {
    on_every_driver(|gpu| {
        let mut x = gpu.zeros::<u32, Aos>(13)?;
        fuse!(|mut x, index i| x = tally(i))?;
        assert_eq!(x.to_vec()?, (0..13).map(tally).collect::<Vec<_>>());
        let Some(gpu) = &as_cuda(gpu) else { return Ok(()) };
        assert!(count(gpu, "st.local") < 50 && count(gpu, "") < 1000);
        Ok(())
    });
}
