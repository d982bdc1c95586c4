//! Draws `dam_break` from the buffers that its formulas write: in a window, on a web page, or in a PNG file.
//!
//!     cargo run --release --manifest-path examples/wgpu/Cargo.toml --bin live

mod adapter;
#[path = "../../../stage/checksum.rs"]
mod checksum;
mod options;
#[cfg(target_family = "wasm")]
mod page;
#[path = "../../../dam_break/physics.rs"]
mod physics;
#[cfg(not(target_family = "wasm"))]
mod picture;
mod renderer;
mod screen;
mod simulation;
mod sprites;
#[cfg(not(target_family = "wasm"))]
mod window;

#[cfg(target_family = "wasm")]
use page::{main as start, say};

type Error = Box<dyn std::error::Error>;

fn main() {
    start();
}

#[cfg(not(target_family = "wasm"))]
fn start() {
    let words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let outcome = options::Options::parse(words).and_then(|options| match &options.picture {
        Some(path) => pollster::block_on(picture::draw(&options, path)),
        None => window::show(options),
    });
    if let Err(error) = outcome {
        eprintln!("live: {error}");
        std::process::exit(1);
    }
}

#[cfg(not(target_family = "wasm"))]
fn say(line: &str) {
    println!("{line}");
}
