//! Checking and timing kernels over one representation of a workload.
#![allow(unsafe_code)]

use alinea::Mat4;
use anyhow::Result;
use cudarc::driver::{CudaFunction, CudaSlice, PushKernelArg};

use super::kernel::Language;
use super::operation::Left;
use super::representation::Representation;
use super::workload::{POISON, Workload, lay_out};
use crate::device::{self, Device};

enum LeftArgument {
    /// The driver copies an argument's bytes to its place, so one type serves every alignment.
    Matrix(Mat4),
    Array(CudaSlice<u32>),
}

/// One kernel at one block size.
#[derive(Clone, Copy)]
pub struct Run {
    pub ms: f64,
    /// How many threads fit on a multiprocessor at once.
    pub resident_threads: u32,
}

/// A workload on the device. Both languages' kernels run over the same buffers.
pub struct Uploaded<'a> {
    device: &'a Device,
    workload: &'a Workload,
    representation: Representation,
    left: LeftArgument,
    right: CudaSlice<u32>,
    out: CudaSlice<u32>,
}

impl<'a> Uploaded<'a> {
    pub fn new(
        device: &'a Device,
        workload: &'a Workload,
        representation: Representation,
    ) -> Result<Self> {
        let operation = workload.operation;
        let upload =
            |words, contents| device.stream.clone_htod(&*lay_out(words, contents, representation));
        let left = match operation.left {
            Left::OneMatrix => LeftArgument::Matrix(bytemuck::cast_slice(&workload.left)[0]),
            Left::Each(contents) => LeftArgument::Array(upload(&workload.left, contents)?),
        };
        let right = upload(&workload.right, operation.right)?;
        let out_words = workload.count as usize * representation.type_of(operation.out).words();
        let out = device.stream.alloc_zeros(out_words)?;
        Ok(Self { device, workload, representation, left, right, out })
    }

    /// Times the kernel in blocks of each size, if its output is right.
    ///
    /// `out` is a buffer on the host, which is slow to get anew for each kernel.
    pub fn measure(
        &mut self,
        kernel: &CudaFunction,
        language: Language,
        block_sizes: &[u32],
        out: &mut Vec<u32>,
    ) -> Result<Vec<Run>> {
        let stream = &self.device.stream;
        out.clear();
        out.resize(self.out.len(), POISON);
        stream.memcpy_htod(out, &mut self.out)?;
        let mut runs = Vec::new();
        for &threads in block_sizes {
            let ms = device::time(stream, || self.launch(kernel, threads))?;
            let blocks = kernel.occupancy_max_active_blocks_per_multiprocessor(threads, 0, None)?;
            runs.push(Run { ms, resident_threads: blocks * threads });
        }
        stream.memcpy_dtoh(&self.out, out)?;
        self.workload.check(out, self.representation, language)?;
        Ok(runs)
    }

    fn launch(&mut self, kernel: &CudaFunction, threads: u32) -> Result<()> {
        let count = u64::from(self.workload.count);
        let mut launch = self.device.stream.launch_builder(kernel);
        match &self.left {
            LeftArgument::Matrix(matrix) => launch.arg(matrix),
            LeftArgument::Array(array) => launch.arg(array),
        };
        launch.arg(&self.right).arg(&mut self.out).arg(&count);
        // SAFETY: the kernel takes these arguments; each array has `count` elements of the type
        // that it reads, and any indices are below `count`.
        unsafe { launch.launch(device::thread_per_element(self.workload.count, threads)) }?;
        Ok(())
    }
}
