//! GPUs and drivers that are not at hand, through a stand-in for the driver's library.

use alinea::batch::Aos;
use alinea::cuda::{Error, Gpu};
use alinea::fuse;

use crate::Outcome;

/// Starts the test again, with the stand-in first on the library path. Only that run gets `true`.
fn with_mock(kind: &str) -> bool {
    if crate::is_alone() {
        return true;
    }
    let folder = format!("{}/driver-{kind}", env!("CARGO_TARGET_TMPDIR"));
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/device/cuda/mock_driver.rs");
    let options = ["--crate-type=cdylib", "--crate-name=cuda", "--out-dir", &folder, source];
    match std::process::Command::new("rustc").args(options).status() {
        Ok(compiled) => {
            assert!(compiled.success());
            crate::run_alone(&[("LD_LIBRARY_PATH", &folder), ("MOCK_GPU", kind)]);
        }
        Err(_) => support::skip("rustc could not be started"),
    }
    false
}

#[test]
fn a_gpu_below_7_0_is_refused_by_name() {
    if with_mock("old") {
        let message = "GeForce GTX 1080 has compute capability 6.1, and alinea needs 7.0";
        assert_eq!([0, 0].map(|gpu| Gpu::new(gpu).unwrap_err().to_string()), [message; 2]);
    }
}

#[test]
fn the_best_device_is_the_cpu_if_the_driver_cannot_compile() {
    if with_mock("no compiler") || with_mock("only a cache") {
        assert!(matches!(Gpu::new(0), Err(Error::CannotCompile(_))));
        assert!(alinea::device::Device::best().is_cpu());
    }
}

/// Returns the launches of a light body over a million elements, and of one with an open-ended loop.
fn launches() -> Result<[usize; 2], Error> {
    let gpu = Gpu::new(0)?;
    let mut x = gpu.zeros::<u32, Aos>(1 << 20)?;
    fuse!(|mut x| x += 1)?;
    fuse!(|mut x| while x > 1 {
        x >>= 1
    })?;
    Ok([0, 1].map(|kernel| gpu.kernels()[kernel].launches()))
}

#[test]
fn a_watchdog_splits_the_calls_that_may_be_long() -> Outcome {
    if with_mock("display") {
        assert_eq!(launches()?, [1, (1 << 20) / (4 * 1024)]);
    }
    Ok(())
}

#[test]
fn without_a_watchdog_a_call_is_one_launch() -> Outcome {
    if with_mock("headless") {
        assert_eq!(launches()?, [1, 1]);
    }
    Ok(())
}
