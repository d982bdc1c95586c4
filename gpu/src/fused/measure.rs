//! Checking and timing one operation: by hand, and through `fuse!` in each storage.
#![allow(unsafe_code)]

use std::time::Instant;

use alinea::batch::{Aos, Blocked, Element, Soa, Storage};
use alinea::cuda::{DeviceBatch, Gpu, Kernel};
use anyhow::Result;
use cudarc::driver::{CudaFunction, PushKernelArg};

use super::formula::Formula;
use super::sample::{self, FUSED_TOLERANCE, random, repeated};
use crate::compile::{self, MultiplyAdd};
use crate::device::{self, Device};

pub struct Bench<'a> {
    pub device: &'a Device,
    pub elements: u32,
}

/// One operation's times, in milliseconds.
pub struct Row {
    pub title: &'static str,
    pub bytes: usize,
    pub copy: f64,
    /// By reference, and by value.
    pub naive: [f64; 2],
    pub tuned: f64,
    /// In `Aos`, `Soa` and `Blocked`.
    pub fused: [Fused; 3],
}

pub struct Fused {
    pub ms: f64,
    pub first_call_ms: f64,
    pub kernel: Kernel,
}

/// One period of an operation's inputs, with the results of the plain formula.
struct Sample<F: Formula> {
    a: Vec<F::A>,
    b: Vec<F::B>,
    out: Vec<F::Out>,
}

pub fn measure<F: Formula>(
    bench: &Bench<'_>,
    title: &'static str,
    cuda_source: &str,
) -> Result<Row> {
    let (a, b): (Vec<_>, _) = (random(1).into_iter().map(F::prepare).collect(), random(2));
    let out = a.iter().zip(&b).map(|(&a, &b)| F::plain(a, b)).collect();
    let sample = Sample::<F> { a, b, out };
    let module = bench.device.load(&compile::cuda(cuda_source, MultiplyAdd::Fused)?)?;
    let bytes =
        bench.elements as usize * (size_of::<F::A>() + size_of::<F::B>() + size_of::<F::Out>());
    let copy = bench.device.time_copy(bytes)?;

    let mut arrays = Arrays::<F, Aos>::new(bench, &sample)?;
    let mut time_naive = |name| arrays.by_hand(&module.load_function(name)?, 1, 256);
    let naive = [time_naive("naive_by_reference")?, time_naive("naive_by_value")?];
    let aos = arrays.fused()?;
    drop(arrays);

    let mut arrays = Arrays::<F, Soa>::new(bench, &sample)?;
    let mut tuned = f64::INFINITY;
    let widest = 16 / size_of::<<F::A as Element>::Scalar>() as u32;
    for width in [1, 2, 4].into_iter().filter(|&width| width <= widest) {
        let kernel = module.load_function(&format!("tuned_{width}"))?;
        for threads in [128, 256] {
            tuned = tuned.min(arrays.by_hand(&kernel, width, threads)?);
        }
    }
    let soa = arrays.fused()?;
    drop(arrays);

    let blocked = Arrays::<F, Blocked>::new(bench, &sample)?.fused()?;
    Ok(Row { title, bytes, copy, naive, tuned, fused: [aos, soa, blocked] })
}

/// An operation's operands on the device.
struct Arrays<'a, F: Formula, S> {
    gpu: &'a Gpu,
    sample: &'a Sample<F>,
    a: DeviceBatch<F::A, S>,
    b: DeviceBatch<F::B, S>,
    out: DeviceBatch<F::Out, S>,
}

impl<'a, F: Formula, S: Storage> Arrays<'a, F, S> {
    fn new(bench: &Bench<'a>, sample: &'a Sample<F>) -> Result<Self> {
        let (gpu, len) = (&bench.device.gpu, bench.elements);
        let (a, b) = (repeated(gpu, len, &sample.a)?, repeated(gpu, len, &sample.b)?);
        Ok(Self { gpu, sample, a, b, out: gpu.zeros(len as usize)? })
    }

    fn fused(&mut self) -> Result<Fused> {
        let gpu = self.gpu;
        gpu.synchronize()?;
        let start = Instant::now();
        F::fused(&mut self.out, &self.a, &self.b)?;
        let first_call_ms = start.elapsed().as_secs_f64() * 1e3;
        let kernel = gpu.last_kernel().expect("a kernel has just run");
        let ms = device::time(gpu.stream()?, || Ok(F::fused(&mut self.out, &self.a, &self.b)?))?;
        self.check_and_clear(0.0)?;
        Ok(Fused { ms, first_call_ms, kernel })
    }

    /// Times a kernel whose threads each take `width` elements.
    fn by_hand(&mut self, kernel: &CudaFunction, width: u32, threads: u32) -> Result<f64> {
        let stream = self.gpu.stream()?;
        let shape = device::thread_per_element((self.out.len() as u32).div_ceil(width), threads);
        let ms = device::time(stream, || {
            let (a, b) = (self.a.view().lend(), self.b.view().lend());
            let out = self.out.view_mut().lend_mut();
            // SAFETY: the kernel takes these views, in this storage, and stays within their capacity.
            unsafe { stream.launch_builder(kernel).arg(&*out).arg(&*a).arg(&*b).launch(shape) }?;
            Ok(())
        })?;
        self.check_and_clear(FUSED_TOLERANCE)?;
        Ok(ms)
    }

    /// Compares the first and the last period with the plain formula.
    fn check_and_clear(&mut self, tolerance: f64) -> Result<()> {
        let read = |range| Ok(self.out.slice(range)?.to_vec()?);
        sample::check(&self.sample.out, self.out.len(), tolerance, read)?;
        Ok(self.out.view_mut().fill(bytemuck::Zeroable::zeroed())?)
    }
}
