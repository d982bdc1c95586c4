//! Within WebGPU's default limits.

use alinea::batch::{Aos, Blocked, Soa};
use alinea::device::DeviceBatch;
use alinea::{Vec3, fuse};
use fastrand::Rng;

use crate::{on_wgpu, with_host};

#[test]
fn a_body_has_more_operands_than_a_shader_has_buffers() {
    on_wgpu(|device| {
        for len in [1_u32, 37, 5000] {
            let numbers = |seed: u32| {
                Vec::from_iter((0..len + 3).map(|i| i.wrapping_mul(2_654_435_761) >> seed))
            };
            let all: Vec<DeviceBatch<u32, Aos>> =
                (0..8).map(|seed| device.upload(&numbers(seed + 4))).collect::<Result<_, _>>()?;
            let [a, b, c, d, e, f, g, h] = [0, 1, 2, 3, 4, 5, 6, 7]
                .map(|at| all[at].slice(at % 4..at % 4 + len as usize).unwrap());
            let (mut wide, mut bytes, mut points) = (
                device.zeros::<u64, Soa>(len as usize)?,
                device.upload(&vec![9_u8; len as usize + 2])?,
                device.zeros::<Vec3, Blocked>(len as usize)?,
            );
            let (mut odd, mut counts, empty) = (
                device.zero_mask(len as usize)?,
                device.zeros::<u32, Aos>(2)?,
                device.zeros::<u32, Aos>(0)?,
            );
            let mut inner = bytes.slice_mut(1..=len as usize)?;
            fuse!(|mut wide, mut inner, mut points, mut odd, add counts, a, b, c, d, e, f, g, h, table empty| {
                let sum = a + b + c + d + e + f + g + h + empty.gather(a, 0);
                (wide, inner, points.y, odd) = ((sum as u64) << 20, sum as u8, sum as f32, sum % 2 == 1);
                counts[(sum % 2) as usize] += 1;
            })?;
            let inputs: Vec<_> = (0..8).map(|seed| numbers(seed + 4)).collect();
            let sums = Vec::from_iter(
                (0..len as usize).map(|i| (0..8).map(|at| inputs[at][i + at % 4]).sum::<u32>()),
            );
            let odds = sums.iter().filter(|&sum| sum % 2 == 1).count();
            assert!(wide.to_vec()?.into_iter().eq(sums.iter().map(|&sum| u64::from(sum) << 20)));
            assert!(
                bytes
                    .to_vec()?
                    .into_iter()
                    .eq([9].into_iter().chain(sums.iter().map(|&sum| sum as u8)).chain([9]))
            );
            assert!(points.to_vec()?.into_iter().eq(sums.iter().map(|&sum| Vec3::Y * sum as f32)));
            assert_eq!(
                (odd.count_ones()?, counts.to_vec()?),
                (odds, vec![len - odds as u32, odds as u32])
            );
        }
        Ok(())
    });
}

#[test]
fn one_buffer_is_read_and_written_in_one_call() {
    on_wgpu(|device| {
        let mut all = device.upload(&Vec::from_iter(0..14_u16))?;
        let (mut low, high) = all.view_mut().split_at(7)?;
        fuse!(|mut low, high = high.view()| low += 10 * high)?;
        assert!(all.to_vec()?.into_iter().eq((0..14).map(|i| if i < 7 { 11 * i + 70 } else { i })));
        Ok(())
    });
}

#[test]
fn bytes_are_copied_to_and_from_any_offset() {
    on_wgpu(|device| {
        let (mut rng, mut expected) = (Rng::with_seed(3), vec![0_u8; 23]);
        let mut bytes = device.upload(&expected)?;
        for _ in 0..60 {
            let start = rng.usize(..23);
            let range = start..rng.usize(start..=23);
            rng.fill(&mut expected[range.clone()]);
            bytes.slice_mut(range.clone())?.upload_from(expected[range].into())?;
            fuse!(|mut bytes| bytes ^= 1)?;
            expected.iter_mut().for_each(|byte| *byte ^= 1);
            assert_eq!(bytes.slice(start / 2..)?.to_vec()?, expected[start / 2..]);
        }
        Ok(())
    });
}

#[test]
fn a_call_has_more_elements_than_one_dispatch() {
    on_wgpu(|device| {
        let len = (1 << 24) + 1000;
        let mut x = device.zeros::<u32, Aos>(len)?;
        fuse!(|mut x, index i| x = i)?;
        assert_eq!(
            (fuse!(max | x | x)?, x.get(len - 999)?),
            (len as u32 - 1, Some(len as u32 - 999))
        );
        fuse!(|x| assert!(x < 1 << 24, "{x} is late"))?;
        assert_eq!(
            device.synchronize().unwrap_err().to_string(),
            "element 16777216 failed: 16777216 is late"
        );
        Ok(())
    });
}

#[test]
fn a_batch_that_is_too_large_names_the_limit() {
    with_host(|host| {
        assert_eq!(host.device.zeros::<u32, Aos>(1 << 25)?.len(), 1 << 25);
        let refusal = host.device.zeros::<u32, Aos>((1 << 25) + 1).unwrap_err().to_string();
        assert_eq!(
            refusal,
            "134217732 bytes are beyond the device's limit of 134217728: max_storage_buffer_binding_size"
        );
        Ok(())
    });
}

#[alinea::formula]
fn tally(seed: u32) -> u64 {
    let mut bins = [(false, u64::from(seed) << 31, -1_i8); 1500];
    for k in 0..seed % 5 {
        bins[((seed * 683 + k) % 1500) as usize] = (true, u64::from(k) << 40, k as i8 - 2);
    }
    let (is_set, wide, narrow) = bins[((seed * 683 + 1) % 1500) as usize];
    wide ^ (narrow as u64) ^ is_set as u64
}

#[test]
fn long_arrays_take_several_dispatches() {
    on_wgpu(|device| {
        let mut x = device.zeros::<u64, Soa>(6000)?;
        fuse!(|mut x, index i| x = tally(i))?;
        assert!(x.to_vec()?.into_iter().eq((0..6000).map(tally)));
        assert_eq!(
            fuse!(min |x, index i| tally(i) / 2 + x / 2)?,
            (0..6000).map(|i| tally(i) / 2 * 2).min().unwrap()
        );
        Ok(())
    });
}
