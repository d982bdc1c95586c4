//! Running glslang.

use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

const PROGRAM: &str = "glslangValidator";

pub fn is_present() -> bool {
    Command::new(PROGRAM).arg("--version").output().is_ok()
}

/// Compiles a compute shader to SPIR-V, or returns the log.
pub fn compile(source: &str) -> Result<Vec<u32>, String> {
    static RUNS: AtomicUsize = AtomicUsize::new(0);
    let run = RUNS.fetch_add(1, Ordering::Relaxed);
    let input = format!("{}/shader-{run}.comp", env!("CARGO_TARGET_TMPDIR"));
    let output = format!("{input}.spv");
    std::fs::write(&input, source).unwrap();
    let arguments = ["-V", "--target-env", "vulkan1.2", "-o", &output, &input];
    let run = Command::new(PROGRAM).args(arguments).output().unwrap();
    if !run.status.success() {
        return Err(String::from_utf8_lossy(&run.stdout).into_owned());
    }
    let bytes = std::fs::read(output).unwrap();
    Ok(bytes.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word)).collect())
}
