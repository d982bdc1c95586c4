//! Every kind of batch call on subnormal numbers, and a thread that flushes those.

use std::hint::black_box;

use alinea::batch::{Batch, EncodedView, Encoding};
use alinea::device::{Device, Error};
use alinea::{Vec2, fuse, spatial::Grid};

/// Names, each with the bits of some results.
pub type Results = Vec<(&'static str, Vec<u32>)>;

fn numbers(len: usize) -> Vec<f32> {
    (0..len as u32).map(|i| f32::from_bits(i % 11 + 2)).collect()
}

fn bits(numbers: &[f32]) -> Vec<u32> {
    numbers.iter().map(|x| x.to_bits()).collect()
}

#[inline]
pub fn on_host(len: usize) -> Result<Results, Error> {
    let (x, third) = (numbers(len), 1.0_f32 / 3.0);
    let (mut alone, mut shared, mut bins) = (x.clone(), x.clone(), [0.0_f32; 5]);
    let tiny = x[9];
    fuse!(|mut alone, third, tiny| alone = alone * third + tiny * third)?;
    fuse!(par |mut shared, third| shared *= third)?;
    fuse!(par |x, index i, add bins| bins[i as usize % 5] += x)?;
    let (index, greatest) = fuse!(par argmax |x| x)?.unwrap();
    let encoded = EncodedView::<f64>::new(bytemuck::cast_slice(&x), 0, 4, 11, Encoding::F32)?;
    let decoded: Batch<f64> = encoded.to_batch();
    let widened = decoded.iter().chain(encoded.iter()).chain(encoded.get(3));
    Ok(vec![
        ("alone", bits(&alone)),
        ("shared", bits(&shared)),
        ("add", bits(&bins)),
        ("sum", bits(&[fuse!(sum | x | x)?, fuse!(par sum |x| x)?])),
        ("argmax", vec![index as u32, greatest.to_bits()]),
        ("prefix sums", bits(&Batch::<f32>::from_slice(&x).prefix_sums()?.to_vec())),
        ("decoded", widened.map(|x| (x.to_bits() >> 32) as u32).collect()),
    ])
}

#[inline]
pub fn on_device(device: &Device, len: usize) -> Result<Results, Error> {
    const TINY: f32 = f32::from_bits(10);
    let (x, mut y) = (device.upload(&numbers(len))?, device.upload(&numbers(len))?);
    let mut bins = device.upload(&[0.0_f32; 5])?;
    fuse!(|mut y| y = y / 3.0 + TINY / 3.0)?;
    fuse!(|x, index i, add bins| bins[i as usize % 5] += x)?;
    // A point just below zero has another cell than zero has.
    let points: Vec<Vec2> = numbers(len)
        .into_iter()
        .zip([1.0_f32, -1.0].repeat(len))
        .map(|(x, sign)| Vec2::splat(x.copysign(sign)))
        .collect();
    Ok(vec![
        ("elements on a device", bits(&y.to_vec()?)),
        ("add on a device", bits(&bins.to_vec()?)),
        ("sum on a device", bits(&[fuse!(sum | x | x)?, fuse!(max | x | x)?])),
        ("prefix sums on a device", bits(&x.prefix_sums()?.to_vec()?)),
        ("grid", Grid::new(&device.upload(&points)?, 0.3)?.order().to_vec()?),
    ])
}

/// Returns what this thread's mode does to a subnormal input, a subnormal result and a rounding.
#[inline(never)]
pub fn mode() -> [u32; 3] {
    let [tiny, least, one] = black_box([f32::from_bits(8), f32::MIN_POSITIVE, 1.0]);
    black_box([tiny * 1e30, least / 4.0, one / 3.0]).map(f32::to_bits)
}

/// Has this thread flush subnormals and round toward zero from now on, if the CPU can.
#[inline(never)]
pub fn flush() {
    // SAFETY: each only sets the mode, as the host of an audio plug-in does.
    cfg_select! {
        any(target_arch = "x86_64", target_arch = "x86") => unsafe {
            std::arch::asm!("ldmxcsr [{}]", in(reg) &0xffc0_u32);
        }
        target_arch = "aarch64" => unsafe {
            std::arch::asm!("msr fpcr, {}", in(reg) 0b111_u64 << 22);
        }
        _ => {}
    }
    assert!(cfg!(target_family = "wasm") || mode() == [0, 0, 0x3eaa_aaaa]);
}
