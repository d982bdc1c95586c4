//! The first error is that of plain Rust.

#[alinea::formula]
fn mistyped(x: f32, v: alinea::Vec3) -> f32 {
    if x > 0.0 { v } else { x }
}

fn main() {}
