//! One function on every device, against the plain loop.
//!
//! `every_function/on_gpu.rs` runs each operation on a GPU. Here it would compile them all a second time.
#![cfg(feature = "batch")]

mod choices;
#[cfg(feature = "cuda")]
mod faults;
#[cfg(feature = "cuda")]
mod launches;
mod loops;
mod results;
#[cfg(feature = "cuda")]
mod spoiled;
#[cfg(feature = "cuda")]
mod structs;
#[cfg(feature = "rayon")]
mod threads;

use alinea::batch::{Aos, Batch, BitMask, Blocked, Soa, Storage};
use alinea::device::{Device, DeviceBatch, Error};
use alinea::{Vec3, Vector, fuse};
use support::devices::{Outcome, on_every_device, on_every_driver};

fn points(len: usize) -> Vec<Vec3> {
    let mut rng = fastrand::Rng::with_seed(len as u64);
    (0..len).map(|_| Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 0.5).collect()
}

fn step<S: Storage>(pos: &mut DeviceBatch<Vec3, S>, pulls: &DeviceBatch<Vec3, Aos>) -> Outcome {
    let dt = 0.3;
    fuse!(|mut pos, table pulls, index i, dt| pos += pulls.gather(i & 7, Vector::ONE) * dt)
}

#[test]
fn one_function_gives_the_plain_loop_on_every_device() {
    fn check<S: Storage>(device: &Device, len: usize) -> Outcome {
        let (start, pulls) = (points(len), points(5));
        let mut pos = device.upload(&Batch::<_, S>::from_slice(&start))?;
        step(&mut pos, &device.upload(&pulls)?)?;
        let pull = |i: usize| pulls.get(i & 7).copied().unwrap_or(Vec3::ONE);
        let expected: Vec<_> = (0..len).map(|i| start[i] + pull(i) * 0.3).collect();
        assert_eq!(pos.to_vec()?, expected);
        device.synchronize()
    }
    on_every_device(|device| {
        [0, 1, 17, 1003].into_iter().try_for_each(|len| {
            check::<Aos>(device, len)?;
            check::<Blocked>(device, len)
        })
    });
}

#[test]
fn masks_reductions_ranges_and_copies_work_on_every_device() {
    on_every_device(|device| {
        let heights: Vec<f32> = points(5000).iter().map(|p| p.y).collect();
        let mut y = device.upload(&heights)?.to_batch::<Soa>()?;
        assert_eq!(fuse!(sum | y | y)?, fuse!(sum | heights | heights)?);

        let mut high = device.zero_mask(y.len())?;
        fuse!(|mut high, y| high = y.cmpgt(0.25))?;
        let expected: BitMask = heights.iter().map(|&y| y > 0.25).collect();
        assert_eq!(high.count_ones()?, expected.count_ones());
        assert_eq!(high.download()?, expected);

        y.slice_mut(3..)?.fill(2.0)?;
        assert_eq!(y.slice(2..5)?.to_vec()?, [heights[2], 2.0, 2.0]);
        let refusal = y.view_mut().copy_from(device.zeros::<f32, Aos>(1)?.view()).unwrap_err();
        assert_eq!(refusal.to_string(), "`target` has 5000 elements, but `source` has 1");
        let too_much = device.zeros::<u8, Aos>(isize::MAX as usize / 2).unwrap_err();
        assert!(matches!(too_much, Error::OutOfMemory { .. } | Error::TooLarge { .. }));
        Ok(())
    });
}

#[test]
fn the_cpu_mixes_with_itself_and_with_no_gpu() -> Outcome {
    let on = |device: &Device| device.upload(&[Vec3::X; 3]);
    step(&mut on(&Device::cpu())?, &on(&Device::cpu())?)?;
    assert_eq!(Device::cpu().name()?, "CPU");
    on_every_driver(|gpu| {
        assert_eq!(Device::best().is_cpu(), Device::cuda(0).is_err());
        let (mut here, mut there) = (on(&Device::cpu())?, on(gpu)?);
        assert_eq!(step(&mut here, &there), Err(Error::TwoDevices));
        assert_eq!(step(&mut there, &here), Err(Error::TwoDevices));
        assert_eq!(here.view_mut().copy_from(there.view()), Err(Error::TwoDevices));
        assert_eq!([here.to_vec()?, there.to_vec()?], [[Vec3::X; 3]; 2]);
        Ok(())
    });
    Ok(())
}
