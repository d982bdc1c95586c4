//! Tells `consumer.rs` which CUDA version a build script sees.

fn main() {
    #[cfg(feature = "cubecl")]
    println!("cargo::rustc-env=BUILD_CUDA_VERSION={}", cudarc::driver::sys::CUDA_VERSION);
}
