//! Compiling, assembling and reading PTX.

use std::path::Path;
use std::process::Command;

use alinea_gpu::compile::{self, MultiplyAdd};

use crate::support::skip;

/// Compiles CUDA C++, or skips the test without NVRTC.
pub fn from_cuda(source: &str) -> Option<anyhow::Result<String>> {
    compile::require_nvrtc().map_err(|reason| skip(&reason.to_string())).ok()?;
    Some(compile::cuda(source, MultiplyAdd::Separate))
}

/// Fails unless ptxas turns `ptx` into machine code without a warning.
pub fn assemble(name: &str, ptx: &str) {
    let source = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name).with_extension("ptx");
    std::fs::write(&source, ptx).unwrap();
    let mut ptxas = Command::new("ptxas");
    ptxas.args(["--gpu-name=sm_90", "--warning-as-error", "--output-file"]);
    match ptxas.arg(source.with_extension("cubin")).arg(&source).output() {
        Ok(ran) => assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr)),
        Err(error) => skip(&format!("ptxas could not be started: {error}")),
    }
}

/// Returns the opcodes of one kernel, such as `ld.global.v4.f32`.
pub fn instructions<'a>(ptx: &'a str, kernel: &str) -> Vec<&'a str> {
    let (_, rest) = ptx.split_once(&format!(".entry {kernel}(")).expect(kernel);
    let lines = rest.lines().take_while(|line| *line != "}");
    lines.filter_map(|line| line.split_whitespace().find(|word| !word.starts_with('@'))).collect()
}
