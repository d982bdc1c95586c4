//! The elementary functions, built from operations that every back end rounds alike.

pub mod exponential;
mod huge_angle;
pub mod hyperbolic;
pub mod inverse_trigonometric;
pub mod logarithm;
pub mod parts;
pub mod polynomial;
pub mod power;
pub mod precision;
pub mod reciprocal_root;
pub mod remainder;
pub mod steps;
pub mod trigonometric;
