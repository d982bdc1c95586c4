//! A body with a long loop: the pull of every body on every other, beside tiled CUDA.
#![allow(unsafe_code)]

use alinea::batch::{Aos, Batch, Soa};
use alinea::device::{DeviceBatch, Error};
use alinea::{Vec3, Vec4, fuse};
use alinea_gravity::{gravity, gravity_tuned};
use anyhow::{Result, ensure};
use cudarc::driver::{CudaFunction, PushKernelArg};

use crate::compile::{self, MultiplyAdd};
use crate::device::{self, Device};
use crate::report::{Page, Table};
use crate::settings::Settings;

/// The kernels written by hand.
pub const CUDA_SOURCE: &str = include_str!("../cuda/gravity.cu");
/// Their block's size, which divides the number of bodies.
const TILE: u32 = 256;
const MOST_BODIES: u32 = 1 << 17;
/// One result in this many is checked against the plain loop.
const CHECKED: usize = 1021;

struct Bench<'a> {
    device: &'a Device,
    all: Vec<Vec4>,
    points: DeviceBatch<Vec3, Soa>,
    bodies: DeviceBatch<Vec4, Aos>,
}

/// Times both formulas and both kernels, and prints the table. Fails on any wrong result.
pub fn run(device: &Device, settings: &Settings) -> Result<Page> {
    let count = settings.elements.min(MOST_BODIES).next_multiple_of(TILE);
    let mut random = fastrand::Rng::with_seed(1);
    let all: Vec<_> =
        (0..count).map(|_| Vec4::from_array([(); 4].map(|()| random.f32()))).collect();
    let points =
        device.gpu.upload(&all.iter().map(|body| body.truncate()).collect::<Batch<_>>())?;
    let bench = Bench { device, points, bodies: device.gpu.upload(&all)?, all };
    let Bench { points, bodies, .. } = &bench;

    let module = device.load(&compile::cuda(CUDA_SOURCE, MultiplyAdd::Separate)?)?;
    let by_hand = bench.by_hand(&module.load_function("exact")?, gravity, 0.0)?;
    let fast_math = bench.by_hand(&module.load_function("fast")?, gravity_tuned, 1e-3)?;
    let plain = bench.fused(
        gravity,
        |pull| fuse!(|mut pull, points, table bodies| pull = gravity(points, bodies)),
    )?;
    let tuned = bench.fused(
        gravity_tuned,
        |pull| fuse!(|mut pull, points, table bodies| pull = gravity_tuned(points, bodies)),
    )?;

    let mut table = Table::new(["formula", "ms", "tiled CUDA with", "ms", "ratio"]);
    for (name, ours, kernel, theirs) in [
        ("`gravity`", plain, "the same operations and bits", by_hand),
        ("`gravity_tuned`", tuned, "the hardware's approximate `rsqrt`", fast_math),
    ] {
        let [ours, theirs, ratio] =
            [ours, theirs, ours / theirs].map(|figure| format!("{figure:.2}"));
        table.push([name.into(), ours, kernel.into(), theirs, ratio]);
    }
    let text = format!("{}\n\n{table}", device.describe(count)?);
    println!("{text}");
    Ok(Page { file: "cuda.md", parts: vec![("gravity", text)], charts: vec![] })
}

type Formula = fn(Vec3, &[Vec4]) -> Vec3;

impl Bench<'_> {
    fn fused(
        &self,
        plain: Formula,
        call: impl Fn(&mut DeviceBatch<Vec3>) -> Result<(), Error>,
    ) -> Result<f64> {
        let mut pull = self.device.gpu.zeros(self.all.len())?;
        let ms = device::time(&self.device.stream, || Ok(call(&mut pull)?))?;
        let pull = pull.to_vec()?;
        self.check(plain, 0.0, |i| pull[i])?;
        Ok(ms)
    }

    fn by_hand(&self, kernel: &CudaFunction, plain: Formula, tolerance: f32) -> Result<f64> {
        let (stream, len) = (&self.device.stream, self.all.len());
        let bodies = stream.clone_htod(bytemuck::cast_slice::<_, f32>(&self.all))?;
        let (mut pull, count) = (stream.alloc_zeros::<f32>(3 * len)?, len as u32);
        let ms = device::time(stream, || {
            let mut launch = stream.launch_builder(kernel);
            // SAFETY: the kernel takes these arrays, and stays within `count` bodies.
            unsafe {
                launch
                    .arg(&mut pull)
                    .arg(&bodies)
                    .arg(&count)
                    .launch(device::thread_per_element(count, TILE))
            }?;
            Ok(())
        })?;
        let pull = stream.clone_dtoh(&pull)?;
        self.check(plain, tolerance, |i| Vec3::new(pull[i], pull[len + i], pull[2 * len + i]))?;
        Ok(ms)
    }

    fn check(&self, plain: Formula, tolerance: f32, pull: impl Fn(usize) -> Vec3) -> Result<()> {
        for i in (0..self.all.len()).step_by(CHECKED) {
            let (found, expected) = (pull(i), plain(self.all[i].truncate(), &self.all));
            ensure!(
                found.distance(expected) <= tolerance * expected.length(),
                "the pull on body {i} is {found}, and not {expected}"
            );
        }
        Ok(())
    }
}
