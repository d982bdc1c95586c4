//! Running a test on a simulated GPU, and then on a real one or through ptxas.

use std::process::Command;

use alinea::batch::{Batch, Element, Numeric, Storage};
use alinea::cuda::{Error, Gpu};
use alinea::device::{Device, DeviceBatch};

pub use crate::devices::Outcome;

/// Returns GPU 0, or says that the test's part on it was skipped.
pub fn real_gpu() -> Option<Gpu> {
    match Gpu::new(0) {
        Err(reason @ (Error::NoDriver | Error::NoDevice { .. })) => {
            crate::skip_gpu(reason);
            None
        }
        gpu => Some(gpu.unwrap()),
    }
}

/// Gives `None` for a device of another driver, which has no PTX and no streams.
pub fn as_cuda(device: &Device) -> Option<Gpu> {
    device.clone().try_into().ok()
}

pub fn on_both_gpus(test: impl Fn(&Gpu) -> Outcome) {
    let simulated = Gpu::simulated();
    test(&simulated).unwrap();
    match real_gpu() {
        Some(gpu) => test(&gpu).and_then(|()| gpu.synchronize()).unwrap(),
        None => assemble(&simulated),
    }
}

/// Fails unless ptxas takes every kernel of `gpu`, for the oldest GPU that it knows.
fn assemble(gpu: &Gpu) {
    let mut module = String::new();
    for (number, kernel) in gpu.kernels().iter().enumerate() {
        let (directives, rest) = kernel.ptx().split_once("\n\n").unwrap();
        module += if number == 0 { directives } else { "" };
        let entry = format!(".entry kernel_{number}");
        module += &format!("\n{rest}")
            .replace(".entry fused", &entry)
            .replace("function_", &format!("function_{number}_"));
    }
    if module.is_empty() {
        return;
    }
    let test = std::thread::current().name().unwrap().replace("::", "-");
    // Cargo gives a library no folder for temporary files, so these lie beside the test program.
    let folder = std::env::current_exe().unwrap().with_extension("kernels");
    std::fs::create_dir_all(&folder).unwrap();
    let source = format!("{}/{test}.ptx", folder.display());
    std::fs::write(&source, module).unwrap();
    let options = ["--gpu-name=sm_75", "--warning-as-error", "--opt-level=1", "--output-file"];
    match Command::new("ptxas").args(options).arg(format!("{source}.cubin")).arg(source).output() {
        Ok(ran) => assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr)),
        Err(error) => crate::skip(&format!("ptxas could not be started: {error}")),
    }
}

/// Counts the instructions of the latest kernel that start with `opcode`.
pub fn count(gpu: &Device, opcode: &str) -> usize {
    let kernel = gpu.last_kernel().unwrap();
    let opcodes = kernel
        .ptx()
        .lines()
        .filter_map(|line| line.split_whitespace().find(|word| !word.starts_with('@')));
    opcodes.filter(|found| found.starts_with(opcode)).count()
}

pub fn upload<S: Storage, E: Element>(
    gpu: &Device,
    elements: &[E],
) -> Result<DeviceBatch<E, S>, Error> {
    gpu.upload(&Batch::from_slice(elements))
}

pub fn random<E: Numeric>(seed: u64, len: usize) -> Vec<E> {
    crate::elements::random_elements(&mut fastrand::Rng::with_seed(seed), len)
}
