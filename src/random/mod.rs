//! Random numbers with the same bits on every CPU and GPU.
//!
//! ```
//! use alinea::random::Rng;
//!
//! let mut rng = Rng::new(7, 0);
//! let velocity = rng.on_sphere() * (5.0 + rng.normal() * 0.1);
//! assert!((4.0..6.0).contains(&velocity.length()));
//! assert!((1..=6).contains(&rng.range(1..=6)));
//! ```

pub(crate) mod draws;
mod generator;
mod philox;
pub(crate) mod range;

pub use generator::{Counter, Rng};
pub use range::Bounds;
