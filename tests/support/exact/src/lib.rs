//! The reference of the tests of accuracy: a float of 512 bits with no limit of range.
//!
//! Sums and products of a few `f64` are exact in it. It shares no code with alinea.

mod elementary;
mod linear;
mod number;

pub use linear::{Exacts, Square};
pub use number::Exact;
