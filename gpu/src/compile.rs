//! CUDA C++ and Rust to PTX. Neither needs a GPU.
#![allow(unsafe_code)]

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};
use cudarc::nvrtc::{self, CompileError, CompileOptions};

/// Whether the compiler may join a product and a sum into one rounding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MultiplyAdd {
    /// Round each operation, as alinea does.
    Separate,
    /// CUDA's default.
    Fused,
}

/// Fails unless NVRTC can be loaded, since cudarc would panic on first use.
pub fn require_nvrtc() -> Result<()> {
    // SAFETY: this only loads NVIDIA's library, if there is one.
    let is_present = unsafe { nvrtc::sys::is_culib_present() };
    ensure!(is_present, "NVRTC is not on the library path; `source .ci/cuda-tools.sh` installs it");
    Ok(())
}

/// Compiles CUDA C++ to PTX. An error holds the compiler's log.
pub fn cuda(source: &str, multiply_add: MultiplyAdd) -> Result<String> {
    require_nvrtc()?;
    let options = CompileOptions {
        fmad: Some(multiply_add == MultiplyAdd::Fused),
        // As in kernels/.cargo/config.toml.
        arch: Some("compute_75"),
        options: vec!["--std=c++17".into()],
        ..CompileOptions::default()
    };
    match nvrtc::compile_ptx_with_opts(source, options) {
        Ok(ptx) => Ok(ptx.to_src()),
        Err(CompileError::CompileError { log, .. }) => Err(anyhow!("{}", log.to_string_lossy())),
        Err(other) => Err(other.into()),
    }
}

/// Fails unless the toolchain has the sources of `core`, which [`rust_kernels`] builds for the GPU.
pub fn require_rust_src() -> Result<()> {
    let rustc = Command::new("rustc").args(["--print", "sysroot"]).output();
    let sysroot = String::from_utf8(rustc.context("rustc could not be started")?.stdout)?;
    ensure!(
        Path::new(sysroot.trim()).join("lib/rustlib/src/rust/library").exists(),
        "rust-src is missing; `rustup component add rust-src` installs it"
    );
    Ok(())
}

/// Builds the crate in `kernels/`, as its README does, and returns the PTX.
pub fn rust_kernels() -> Result<String> {
    require_rust_src()?;
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("kernels");
    let cargo = Command::new("cargo")
        .args(["rustc", "--quiet", "--release", "--target-dir", "target"])
        .args(["--", "--emit", "asm=target/kernels.ptx"])
        .current_dir(&folder)
        .env("RUSTC_BOOTSTRAP", "1")
        // Flags meant for the host would replace those for the GPU.
        .env_remove("RUSTFLAGS")
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .status()
        .with_context(|| format!("cargo could not be started in {}", folder.display()))?;
    ensure!(cargo.success(), "{} did not build", folder.display());
    read_ptx(&folder.join("target/kernels.ptx"))
}

/// Reads a file of PTX text.
pub fn read_ptx(path: &Path) -> Result<String> {
    let ptx =
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(ptx.contains(".entry") && !ptx.contains('\0'), "{} is not PTX", path.display());
    Ok(ptx)
}
