//! The first error is that of plain Rust. `main.rs` checks the order, and allows one more.
//@require-annotations-for-level: ICE

#[alinea::formula]
fn mistyped(x: f32, v: alinea::Vec3) -> f32 {
    if x > 0.0 { v } else { x } //~ ERROR: expected `f32`, found `Vector<f32, 3>`
}

fn main() {}
