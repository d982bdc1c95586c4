//! Numbers in few bits: fixed point, small floats, and several of them in one word.
//!
//! [`glm`](crate::glm) gives each format its name.

pub mod hdr;
pub mod normalized;
pub mod small_float;
pub mod word;
