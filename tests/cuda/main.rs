//! `fuse!` on the GPU, against the plain loop.
//!
//! Most tests run twice. On a simulated GPU they check the recorded program, and ptxas assembles
//! each kernel. On a real one, if there is any, they check the kernels themselves.
#![cfg(feature = "cuda")]

#[path = "../support/elements.rs"]
mod elements;
#[path = "../support/integer_sums.rs"]
mod integer_sums;
#[path = "../support/mod.rs"]
mod support;

mod bodies;
mod by_hand;
mod huge;
mod kernels;
mod layouts;
mod primitives;
mod reductions;
mod refusals;
mod streams;

use std::process::Command;

use alinea::batch::{Batch, Element, Storage};
use alinea::cuda::{DeviceBatch, Error, Gpu};

type Outcome = Result<(), Error>;

/// Returns GPU 0, or says that the test's part on it was skipped.
fn real_gpu() -> Option<Gpu> {
    match Gpu::new(0) {
        Err(reason @ (Error::NoDriver | Error::NoDevice { .. })) => {
            support::skip_gpu(reason);
            None
        }
        gpu => Some(gpu.unwrap()),
    }
}

/// Tests whether [`run_alone`] started this process.
fn is_alone() -> bool {
    std::env::var_os("ALINEA_TEST_ALONE").is_some()
}

/// Runs the current test again, in a process of its own with these variables.
fn run_alone(variables: &[(&str, &str)]) {
    let mut again = Command::new(std::env::current_exe().unwrap());
    again.args(["--exact", std::thread::current().name().unwrap()]);
    let ran = again.env("ALINEA_TEST_ALONE", "1").envs(variables.iter().copied()).output().unwrap();
    let report = String::from_utf8_lossy(&ran.stdout);
    assert!(report.contains("ok. 1 passed"), "{report}");
}

fn on_both_gpus(test: impl Fn(&Gpu) -> Outcome) {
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
        let (directives, rest) = kernel.ptx().split_once(".visible .entry fused").unwrap();
        module += if number == 0 { directives } else { "" };
        module += &format!(".visible .entry kernel_{number}{rest}");
    }
    if module.is_empty() {
        return;
    }
    let test = std::thread::current().name().unwrap().replace("::", "-");
    let source = format!("{}/{test}.ptx", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&source, module).unwrap();
    let options = ["--gpu-name=sm_75", "--warning-as-error", "--opt-level=1", "--output-file"];
    match Command::new("ptxas").args(options).arg(format!("{source}.cubin")).arg(source).output() {
        Ok(ran) => assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr)),
        Err(error) => support::skip(&format!("ptxas could not be started: {error}")),
    }
}

fn upload<S: Storage, E: Element>(gpu: &Gpu, elements: &[E]) -> Result<DeviceBatch<E, S>, Error> {
    gpu.upload(&Batch::from_slice(elements))
}

fn random<E: Element>(seed: u64, len: usize) -> Vec<E> {
    elements::random_elements(&mut fastrand::Rng::with_seed(seed), len)
}

/// Counts the instructions of the latest kernel that start with `opcode`.
fn count(gpu: &Gpu, opcode: &str) -> usize {
    let kernel = gpu.last_kernel().unwrap();
    let opcodes = kernel
        .ptx()
        .lines()
        .filter_map(|line| line.split_whitespace().find(|word| !word.starts_with('@')));
    opcodes.filter(|found| found.starts_with(opcode)).count()
}
