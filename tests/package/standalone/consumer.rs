//! Opens a GPU if there is one, and asks NVRTC about a type.

use alinea::Vec3;
use alinea::cuda::{Error, Gpu};
use alinea::layout::GpuLayout;

// CubeCL does not compile unless these agree.
#[cfg(feature = "cubecl")]
const _: () = assert!(matches!(
    u32::from_str_radix(env!("BUILD_CUDA_VERSION"), 10),
    Ok(cudarc::driver::sys::CUDA_VERSION)
));

fn main() -> Result<(), Box<dyn std::error::Error>> {
    Vec3::check_cuda("", "float3")?;
    match Gpu::new(0) {
        Err(Error::NoDriver | Error::NoDevice { .. }) => Ok(()),
        gpu => Ok(gpu?.verify_layout::<Vec3>()?),
    }
}
