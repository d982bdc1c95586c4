//! Checking and timing one product: through `fuse!`, and in CubeCL.

use std::ops::Mul;
use std::time::Instant;

use alinea::batch::{Element, Soa};
use alinea::cuda::{DeviceBatch, Error, Gpu};
use alinea_gpu::fused::sample::{self, FUSED_TOLERANCE, random, repeated};
use anyhow::Result;
use cubecl::cuda::CudaRuntime;
use cubecl::prelude::{CubeCount, CubeDim, Float};

use crate::columns::{Client, Columns};
use crate::kernels::product;

pub struct Bench {
    pub gpu: Gpu,
    pub client: Client,
    pub elements: u32,
}

/// One operation's times, in milliseconds.
pub struct Row {
    pub copy: f64,
    pub fused: f64,
    /// At its best shape.
    pub cubecl: f64,
    /// CubeCL's time for a single block, below which the host would set the pace.
    pub launch: f64,
}

/// A `fuse!` of `out = a * b`.
type Fused<A, B> =
    fn(&mut DeviceBatch<B, Soa>, &DeviceBatch<A, Soa>, &DeviceBatch<B, Soa>) -> Result<(), Error>;

/// Returns the milliseconds of one `enqueue`: the median of several rounds, after one to warm up.
///
/// CubeCL keeps its stream to itself, so no event can be put on it. The host's clock times each
/// round instead, and a round is long enough to hide the wait at its end.
fn time(mut enqueue: impl FnMut() -> Result<()>, wait: impl Fn() -> Result<()>) -> Result<f64> {
    const ROUNDS: usize = 3;
    const CALLS_IN_A_ROUND: u32 = 200;

    let mut round = || -> Result<f64> {
        let start = Instant::now();
        (0..CALLS_IN_A_ROUND).try_for_each(|_| enqueue())?;
        wait()?;
        Ok(start.elapsed().as_secs_f64() * 1e3 / f64::from(CALLS_IN_A_ROUND))
    };
    round()?;
    let mut rounds = (0..ROUNDS).map(|_| round()).collect::<Result<Vec<_>>>()?;
    rounds.sort_by(f64::total_cmp);
    Ok(rounds[ROUNDS / 2])
}

pub fn measure<A, B>(bench: &Bench, fused: Fused<A, B>) -> Result<Row>
where
    A: Element<Scalar: Float> + Mul<B, Output = B>,
    B: Element<Scalar = A::Scalar>,
{
    let (a, b): (Vec<A>, Vec<B>) = (random(1), random(2));
    let expected: Vec<B> = a.iter().zip(&b).map(|(&a, &b)| a * b).collect();
    let (gpu, len) = (&bench.gpu, bench.elements);
    let wait = || Ok(gpu.synchronize()?);

    let copy = {
        let bytes = len as usize * (size_of::<A>() + 2 * size_of::<B>());
        time(alinea_gpu::device::copier(gpu.stream()?, bytes)?, wait)?
    };
    let fused = {
        let (a, b) = (repeated(gpu, len, &a)?, repeated(gpu, len, &b)?);
        let mut out = gpu.zeros(len as usize)?;
        let ms = time(|| Ok(fused(&mut out, &a, &b)?), wait)?;
        sample::check(&expected, out.len(), 0.0, |range| Ok(out.slice(range)?.to_vec()?))?;
        ms
    };
    let (cubecl, launch) = time_cubecl(bench, &a, &b, &expected)?;
    Ok(Row { copy, fused, cubecl, launch })
}

/// Returns the best time over each vector width and block size, and the time of a single block.
fn time_cubecl<A, B>(bench: &Bench, a: &[A], b: &[B], expected: &[B]) -> Result<(f64, f64)>
where
    A: Element<Scalar: Float>,
    B: Element<Scalar = A::Scalar>,
{
    let (client, len) = (&bench.client, bench.elements);
    let (a, b) = (Columns::repeated(client, len, a), Columns::repeated(client, len, b));
    let wait = || Ok(cubecl::future::block_on(client.sync())?);
    let (mut best, mut launch) = (f64::INFINITY, 0.0_f64);
    for width in client.io_optimized_vector_sizes(size_of::<A::Scalar>()) {
        for threads in [128, 256] {
            let out = Columns::repeated(client, len, &[B::zeroed()]);
            let stride = out.stride / width;
            let enqueue = |blocks| {
                // SAFETY: each array has a column of `stride` vectors for each of its components.
                unsafe {
                    product::launch_unchecked::<A::Scalar, CudaRuntime>(
                        client,
                        CubeCount::new_1d(blocks),
                        CubeDim::new_1d(threads),
                        width,
                        a.argument(),
                        b.argument(),
                        out.argument(),
                        stride,
                        A::ROWS,
                        B::COLUMNS,
                    );
                }
                Ok(())
            };
            best = best.min(time(|| enqueue((stride as u32).div_ceil(threads)), wait)?);
            sample::check(expected, len as usize, FUSED_TOLERANCE, |range| {
                out.read(client, range)
            })?;
            launch = launch.max(time(|| enqueue(1), wait)?);
        }
    }
    Ok((best, launch))
}
