//! Verifying a layout on a real GPU.
#![allow(unsafe_code)]

use std::string::ToString;
use std::vec::Vec;

use cudarc::driver::{LaunchConfig, PushKernelArg};

use crate::cuda::{Error, Gpu};
use crate::layout::gpu::written::{device::DeviceProbe, nvrtc};
use crate::layout::{GpuLayout, SourceError};

impl Gpu {
    /// Verifies `T` on this device: a kernel compiled from its [declaration](GpuLayout::declaration)
    /// reads each scalar by name, and must find the bytes that lie at Rust's offset.
    ///
    /// Of a long array it reads the first three elements and the last. It needs NVRTC.
    ///
    /// ```no_run
    /// alinea::cuda::Gpu::new(0)?.verify_layout::<[alinea::Mat3; 2]>()?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The first difference, or why NVRTC or the device could not be used.
    pub fn verify_layout<T: GpuLayout>(&self) -> Result<(), SourceError> {
        let probe = DeviceProbe::new(T::LAYOUT)?;
        let ptx = nvrtc::compile(&probe.source)?;
        let answers = self.run_probe(&probe, &ptx);
        probe.compare(&answers.map_err(|error| SourceError::Unavailable(error.to_string()))?)
    }

    fn run_probe(&self, probe: &DeviceProbe, ptx: &str) -> Result<Vec<u64>, Error> {
        let stream = self.stream()?;
        let kernel =
            stream.context().load_module(ptx.into())?.load_function(DeviceProbe::KERNEL)?;
        let input = stream.clone_htod(&probe.input)?;
        let mut answers = stream.alloc_zeros::<u64>(probe.answer_count())?;
        let one_thread =
            LaunchConfig { grid_dim: (1, 1, 1), block_dim: (1, 1, 1), shared_mem_bytes: 0 };
        // SAFETY: the kernel takes these two pointers. It reads members of two values, whose size
        // its source asserts to be that of the input, and writes `answer_count` words.
        unsafe { stream.launch_builder(&kernel).arg(&input).arg(&mut answers).launch(one_thread) }?;
        Ok(stream.clone_dtoh(&answers)?)
    }
}
