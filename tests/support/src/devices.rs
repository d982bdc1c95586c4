//! Running one test on the CPU and on every driver.

use alinea::device::{Device, Error};

pub type Outcome = Result<(), Error>;

/// Runs `test` on each instruction set of this CPU, and on each driver that is compiled in.
pub fn on_every_device(test: impl Fn(&Device) -> Outcome) {
    crate::instruction_sets::on_every_instruction_set(|| test(&Device::cpu()).unwrap());
    on_every_driver(test);
}

/// Runs `test` on each driver. A new driver is added here, and so meets every suite.
#[cfg_attr(not(any(feature = "cuda", feature = "wgpu")), expect(unused_variables))]
pub fn on_every_driver(test: impl Fn(&Device) -> Outcome) {
    #[cfg(feature = "cuda")]
    crate::gpus::on_both_gpus(|gpu| test(gpu));
    #[cfg(feature = "wgpu")]
    crate::adapters::on_wgpu(test);
}

/// Tests for a device that is fast enough for millions of elements, and has many threads.
#[inline]
pub fn is_real_gpu(device: &Device) -> bool {
    let name = device.name().unwrap();
    !device.is_cpu() && name != "simulated GPU" && !name.contains("llvmpipe")
}
