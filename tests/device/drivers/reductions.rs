//! Reductions follow the CPU's tree.

use alinea::batch::{Aos, Blocked, Soa};
use alinea::device::Device;
use alinea::number::Int;
use alinea::*;

use crate::{Outcome, integer_sums, on_every_driver, random, upload};
use support::elements::assert_same;

/// Checks each reduction of `$elements`, stored as `$S`.
macro_rules! totals {
    ($gpu:ident, $S:ty, $elements:expr) => {{
        let host = $elements;
        let device = upload::<$S, _>($gpu, &host)?;
        assert_same(&totals!(device), &totals!(host));
    }};
    ($x:ident) => {
        [fuse! { sum |$x| $x }?, fuse! { min |$x| $x }?, fuse! { max |$x| $x }?]
    };
}

#[test]
fn every_length_gives_the_bits_of_the_cpu() {
    on_every_driver(|gpu| {
        for len in [0, 1, 33, 64, 97, 1024, 1025, 5 * 1024 + 7, 11_000, 43_000] {
            totals!(gpu, Soa, random::<f32>(len as u64, len));
        }
        Ok(())
    });
}

#[test]
fn every_shape_gives_the_bits_of_the_cpu() {
    on_every_driver(|gpu| {
        totals!(gpu, Aos, random::<DVec3>(1, 2100));
        totals!(gpu, Aos, random::<Mat4>(2, 1100));
        let bytes = random::<I8Vec2>(3, 1050);
        totals!(gpu, Blocked, Vec::from_iter(bytes.iter().flat_map(|&v| [v, -v])));
        totals!(gpu, Soa, random::<u64>(4, 2100));
        Ok(())
    });
}

fn check_integer_sums<I: Int>(gpu: &Device) -> Outcome {
    let longest = if support::devices::is_real_gpu(gpu) { 70_000 } else { 1100 };
    for (pairs, expected) in integer_sums::cases::<I>(&[1, 2, 37, longest]) {
        let pairs = gpu.upload(&pairs)?;
        assert_eq!(fuse!(sum | pairs | pairs), expected.map_err(Into::into));
    }
    Ok(())
}

#[test]
fn an_integer_sum_is_exact_or_an_error() {
    on_every_driver(|gpu| {
        check_integer_sums::<u8>(gpu).and(check_integer_sums::<i8>(gpu))?;
        check_integer_sums::<u16>(gpu).and(check_integer_sums::<i16>(gpu))?;
        check_integer_sums::<u32>(gpu).and(check_integer_sums::<i32>(gpu))?;
        check_integer_sums::<u64>(gpu).and(check_integer_sums::<i64>(gpu))
    });
}

#[test]
fn ties_between_zeros_fall_as_on_the_cpu_and_nan_is_ignored() {
    on_every_driver(|gpu| {
        let mut random = fastrand::Rng::with_seed(5);
        for len in [20, 33, 40, 70, 100, 1100, 2100] {
            let mut pick = |_| [0.0, -0.0, f32::NAN, f32::NAN][random.usize(..4)];
            let elements: Vec<_> = (0..len).map(|_| Vector::<f32, 9>::from_fn(&mut pick)).collect();
            totals!(gpu, Soa, elements);
        }
        Ok(())
    });
}

#[test]
fn a_reduction_can_write_too() {
    on_every_driver(|gpu| {
        let mut host = random::<Vec3>(6, 2500);
        let (mut device, mut mask) = (gpu.upload(&host)?, gpu.zero_mask(host.len())?);
        let expected: f32 = fuse!(sum |mut v = host| { v *= 0.3; v.length() })?;
        let actual: f32 = fuse!(sum |mut v = device, mut mask| {
            v *= 0.3;
            mask = v.x.cmpgt(0.0);
            v.length()
        })?;
        assert_same(&[actual], &[expected]);
        assert_same(&device.to_vec()?, &host);
        assert_eq!(mask.download()?, host.iter().map(|v| v.x > 0.0).collect());
        Ok(())
    });
}
