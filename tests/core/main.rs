//! Vectors, matrices, quaternions, transforms and the numbers under them.

#[path = "../support/mod.rs"]
mod support;

#[macro_use]
mod random;

mod against_glam;
mod cameras;
mod formulas;
mod inverse;
mod length;
mod rotations;
mod same_bits;
