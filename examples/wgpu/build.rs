//! Declares the shared structs in WGSL.

#[path = "src/shared.rs"]
mod shared;

use alinea::layout::{GpuLayout, Rules};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let particle = shared::Particle::declaration(Rules::Wgsl)?;
    let step = shared::Step::declaration(Rules::WgslUniform)?;
    std::fs::write(format!("{}/shared.wgsl", std::env::var("OUT_DIR")?), particle + &step)?;
    println!("cargo::rerun-if-changed=src/shared.rs");
    Ok(())
}
