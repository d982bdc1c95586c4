//! Vectors, matrices, quaternions, transforms and the numbers under them.

#[path = "../support/mod.rs"]
mod support;

#[macro_use]
mod random;

mod cameras;
mod formulas;
mod from_glam;
mod inverse;
mod layouts;
mod length;
mod misuse;
mod numbers;
mod operators;
mod registers;
mod rotations;
mod same_bits;
mod shortcuts;
mod storage;
mod values;
