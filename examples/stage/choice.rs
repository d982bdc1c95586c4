//! The device that a command line asks for.

use std::error::Error;

use alinea::device::Device;

#[derive(Clone, Copy)]
pub enum Choice {
    Best,
    Cpu,
    /// With the CPU's bits.
    Wgpu,
    /// Faster, but subnormals may become zero.
    WgpuFlush,
}

impl Choice {
    pub fn open(self) -> Result<Device, Box<dyn Error>> {
        match self {
            Self::Best => Ok(Device::best()),
            Self::Cpu => Ok(Device::cpu()),
            #[cfg(feature = "wgpu")]
            Self::Wgpu => Ok(Device::wgpu(alinea::device::Subnormals::Keep)?),
            #[cfg(feature = "wgpu")]
            Self::WgpuFlush => Ok(Device::wgpu(alinea::device::Subnormals::MayFlush)?),
            #[cfg(not(feature = "wgpu"))]
            Self::Wgpu | Self::WgpuFlush => {
                Err("this build has no wgpu: add `--features wgpu`".into())
            }
        }
    }
}
