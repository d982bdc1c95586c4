//! Verifying a layout on a real GPU.

use std::string::{String, ToString};

use super::Gpu;
use crate::gpu_layout::{DeviceProbe, GpuLayout, SourceError};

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
        let stream = self.stream().map_err(|error| SourceError::Unavailable(error.to_string()))?;
        probe.compare(&probe.run(stream)?)
    }

    /// Returns the PTX that [`verify_layout`](Self::verify_layout) hands to the driver.
    ///
    /// It needs NVRTC but no GPU, and compiles only if CUDA gives `T` Rust's size and alignment.
    ///
    /// # Errors
    /// A mismatch under [`Rules::Cuda`](crate::layout::Rules::Cuda), or NVRTC's message.
    pub fn layout_ptx<T: GpuLayout>() -> Result<String, SourceError> {
        DeviceProbe::new(T::LAYOUT)?.compile()
    }
}
