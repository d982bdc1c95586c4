//! What only CUDA has: its kernels, streams and contexts.
//!
//! Most tests run twice. On a simulated GPU they check the recorded program, and ptxas assembles
//! each kernel. On a real one, if there is any, they check the kernels themselves.
#![cfg(feature = "cuda")]

mod by_hand;
#[cfg(target_os = "linux")]
mod drivers;
mod huge;
mod kernels;
mod refusals;
mod streams;

use std::process::Command;

use support::gpus::{Outcome, count, on_both_gpus, random, real_gpu, upload};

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
