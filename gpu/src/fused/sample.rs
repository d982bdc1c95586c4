//! Random inputs that repeat, so that the host need compute only one period of results.

use std::ops::Range;

use alinea::batch::{Numeric, Storage};
use alinea::cuda::{DeviceBatch, Gpu};
use alinea::fuse;
use alinea::number::{Number, Primitive};
use anyhow::{Result, ensure};

/// The inputs repeat after this many random elements, a prime.
pub const PERIOD: u32 = 4099;

/// How far a kernel that fuses multiplies and adds may be from the host.
pub const FUSED_TOLERANCE: f64 = 1e-5;

/// Returns one period of elements, with each number within ±1.
pub fn random<E: Numeric>(seed: u64) -> Vec<E> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut elements = bytemuck::zeroed_vec(PERIOD as usize);
    let scalars: &mut [E::Scalar] = bytemuck::cast_slice_mut(&mut elements);
    scalars.fill_with(|| E::Scalar::from_f64(random.f64() * 2.0 - 1.0));
    elements
}

/// Returns `len` elements on the device that repeat `period`.
pub fn repeated<E: Numeric, S: Storage>(
    gpu: &Gpu,
    len: u32,
    period: &[E],
) -> Result<DeviceBatch<E, S>> {
    let (mut all, period) = (gpu.zeros::<E, S>(len as usize)?, gpu.upload(period)?);
    fuse!(|mut all, index i, table period| all = period.gather(i % PERIOD, all))?;
    Ok(all)
}

/// Fails unless the first and the last period of `len` results are within `tolerance` of `period`.
pub fn check<E: Numeric>(
    period: &[E],
    len: usize,
    tolerance: f64,
    read: impl Fn(Range<usize>) -> Result<Vec<E>>,
) -> Result<()> {
    let scalars = |element: &E| -> Vec<f64> {
        let scalars: &[E::Scalar] = bytemuck::cast_slice(bytemuck::bytes_of(element));
        scalars.iter().map(|scalar| scalar.convert()).collect()
    };
    for range in [0..len.min(period.len()), len.saturating_sub(period.len())..len] {
        for (index, found) in range.clone().zip(read(range)?) {
            let (found, expected) = (scalars(&found), scalars(&period[index % period.len()]));
            let agrees = found.iter().zip(&expected).all(|(a, b)| (a - b).abs() <= tolerance);
            ensure!(agrees, "element {index} is {found:?}, not {expected:?}");
        }
    }
    Ok(())
}
